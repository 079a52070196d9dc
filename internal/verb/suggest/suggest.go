// Package suggest is the verb that writes the missing tests, and proves each before it is shown.
//
// A round has these steps. Each opens the repository anew, since the second and the last see it with tests added.
//
//  1. The languages draft tests for the failing mutants, and those that pass on the real code are kept (draft.go).
//  2. Each is tried against all those mutants, and the fewest that catch the most are chosen (choose.go).
//  3. They are written as the user will get them, and must pass alone, in the suite and shuffled (assemble.go).
//  4. The mutants are judged again, with just those files (confirm.go).
//
// New tests give the search new inputs to start from. So rounds follow until one adds nothing, as a second run would.
//
// For a branch's change, its unpinned hunks get tests too (hunks.go), and prove must accept them all (guard.go).
package suggest

import (
	"context"
	"slices"
	"time"

	"github.com/plumbline-dev/plumbline/internal/config/secret"
	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/verb/mutate"
)

const mostRounds = 5

// Options are what the user asked for.
type Options struct {
	// Mutation chooses the mutants and judges them. With nothing chosen, they are those of the branch's change;
	// and if that writes no code, all in and below the user's folder.
	Mutation mutate.Options
	// Hunks holds the ids of findings on unpinned hunks, or their starts. They choose the mutants on their lines too.
	Hunks []string
	// TestTime is what a run of the unchanged code may take.
	TestTime time.Duration
	Write    bool
}

// A run is one command's work.
type run struct {
	Options
	observer report.Observer
	report   *report.Report
	secrets  *secret.Set

	before *report.Report // on the mutants, with the user's tests
	after  *report.Report // on those that were missed, with the chosen tests too
	proof  *report.Report // on the change, if there is one, with the user's tests
	hunks  []*hunk

	folders     map[string]*lang.FolderIndex
	offered     map[offer]bool
	reasons     map[string]report.Reason // why a mutant has no test, by its id
	drafts      int
	spare       []*candidate // they kill their mutants, and have never been chosen
	chosen      []*candidate
	confirmed   []*candidate    // those that after was judged with
	passedAlone map[string]bool // by the file and the text of a test
	files       layout.Variant  // the test files with all that are chosen
	saved       layout.Variant  // the user's own, for each that a draft goes in; nil if there is none
}

// A candidate is a draft, with what is known of it.
type candidate struct {
	lang.Draft
	kills []string // the ids of the mutants that it fails with
	// catches are those that it stands for, once it is chosen. The first is the one that Mutated is about.
	catches []string
	patch   string
}

// Run suggests tests. Its only error is a [*report.UsageError].
func Run(ctx context.Context, o Options, observer report.Observer) (*report.Report, error) {
	ctx = lang.RememberSearches(ctx)
	r := &run{
		Options: o, observer: observer, report: report.New("suggest"), secrets: secret.Load(o.Mutation.Dir),
		offered: map[offer]bool{}, reasons: map[string]report.Reason{}, saved: layout.Variant{},
		folders: map[string]*lang.FolderIndex{}, passedAlone: map[string]bool{},
	}
	r.report.Root, r.report.Suggestions = o.Mutation.Dir, []report.Suggestion{}
	return r.report.End(ctx, r.suggest(ctx))
}

func (r *run) suggest(ctx context.Context) error {
	if err := r.findMissed(ctx); err != nil || r.before.Incomplete {
		return err
	} else if err := r.findHunks(ctx); err != nil {
		return err
	}
	for range mostRounds {
		passing, err := r.draft(ctx)
		if err != nil {
			return err
		}
		if err := r.findKills(ctx, passing); err != nil {
			return err
		} else if !r.choose() {
			break
		} else if err := r.keepSound(ctx); err != nil {
			return err
		}
	}
	if err := r.proveAgain(ctx); err != nil {
		return err
	}
	r.describe()
	if r.Write && ctx.Err() == nil {
		return r.write()
	}
	return nil
}

// onWorkingTree opens the repository as it is, for runs of tests.
func (r *run) onWorkingTree(ctx context.Context, work func(*engine.Engine) error) error {
	own := report.New("suggest") // what these runs leave unchecked is about drafts
	quiet := report.Quiet{Observer: r.observer}
	err := engine.WithEngine(ctx, own, r.testOptions(), quiet, func(e *engine.Engine) error {
		for file, text := range r.saved {
			if err := checkUnchanged(file, text, e.Layout.Text(file)); err != nil {
				return err
			}
		}
		return work(e)
	})
	r.report.Problems = append(r.report.Problems, own.Problems...)
	return err
}

func (r *run) engineOptions() engine.Options {
	m := r.Mutation
	return engine.Options{
		Dir: m.Dir, Outputs: m.Outputs, Jobs: m.Jobs, Memory: m.Memory, Skip: m.Filter.Skip, Tags: m.Tags, Race: m.Race,
	}
}

func (r *run) testOptions() engine.Options {
	o := r.engineOptions()
	o.Dir, o.Timeout = r.report.Root, r.TestTime
	return o
}

// writerOf returns the one for a file, or nil.
func writerOf(file string) lang.TestWriter {
	writer, _ := lang.Of(file).(lang.TestWriter)
	return writer
}

// reject gives the mutants of a draft the reason why it is dropped.
func (r *run) reject(c *candidate, reason report.Reason) {
	for _, id := range slices.Concat(c.catches, c.Mutants) {
		r.reasons[id] = reason
	}
}
