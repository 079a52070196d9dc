// Package prove is the verb that shows a change's tests to fail without the change, each for its own reason.
//
//   - select.go finds the tests. unnamed.go adds those that only a run shows to be touched, and embedded.go those
//     inside the product's files. newcode.go and oldcode.go run them on each version, as often as repeat.go says.
//   - cause.go reads from a stack whose failure it is, and status.go gives the statuses, with the help of stubs.go
//     for tests that ran against stubs. subtests.go does the same for their subtests. findings.go reports them.
//   - hunks.go, revert.go and dependencies.go revert each hunk by itself, and find the tests that then fail.
//   - waive.go takes out the findings that the user has accepted.
//   - red.go and frozen.go are the two modes for tests that are written first.
//   - stage.go is the same work in parts, for check. oldtree.go runs the old tree for that, and oldtests.go the old
//     tests on the new code, as far as salvage.go can make them load. oldreds.go judges those that fail there, and
//     dropped.go reports them.
package prove

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/engine/branch"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// Options are what the user asked for.
type Options struct {
	engine.Options
	Base     string
	Pattern  *regexp.Regexp // nil for all tests
	Runs     int            // on each side; 0 for three, and more while they are cheap
	Red      bool
	Refactor bool
	Frozen   string
	NoHunks  bool
	Exact    bool // leave no slow suite out
	// MayRefactor is set if unpinned hunks are only notes where no test is proven.
	MayRefactor bool
	// NoTestIsFine is set if only the hunks matter where the change has no test, or is empty.
	NoTestIsFine bool
	Effort       int // of the search for witnesses to unpinned hunks
}

// A Proof is the work on one change.
type Proof struct {
	Options
	engine        *engine.Engine
	branch        *branch.Branch
	groups        []*group
	dropped       []droppedTest
	oldPlain      *oldCode       // with no stubs
	oldRenamed    layout.Variant // the old code after the change's renames; stubs are added to it
	undecided     bool           // some test of the change has been kept from a verdict, and a problem says why
	finished      bool           // Tests has come to its end
	editsUnneeded bool           // it edits old declarations, and no test needs any of those hunks
	byRuns        bool           // no outline shows a new test, so those count as new that the old tree's run lacks
	mu            sync.Mutex     // for what the work on several groups reports
}

// Run proves. Its only error is a [*report.UsageError].
func Run(ctx context.Context, o Options, observer report.Observer) (*report.Report, error) {
	return engine.RunVerb(ctx, "prove", o.Options, observer, func(e *engine.Engine) error {
		p := New(e, nil, o)
		e.Report.Tests, e.Report.Hunks = []report.Test{}, []report.Hunk{}
		defer p.conclude()
		if err := e.Repo.CheckNoMerge(ctx, e.Keeper); err != nil {
			return err
		}
		if o.Frozen != "" {
			onlyFrozen := o.Base == "" && !o.Red && !o.Refactor
			if err := p.checkFrozen(ctx); err != nil || onlyFrozen {
				return err
			}
		}
		err := p.prove(ctx)
		if p.branch == nil {
			return err
		}
		return cmp.Or(p.Waive(e.Report, false), err)
	})
}

func (p *Proof) prove(ctx context.Context) (err error) {
	if p.branch, err = p.engine.Branch(ctx, p.Base); err != nil {
		return err
	}
	if len(p.branch.Changes) == 0 && p.NoTestIsFine {
		return nil
	} else if len(p.branch.Changes) == 0 && (!p.Red || p.Pattern == nil) {
		return p.engine.NoChange()
	}
	if err := p.start(ctx); err != nil {
		return err
	}
	if p.Red {
		return errors.Join(p.proveRed(ctx), p.requireTests())
	}
	if err := p.assignStatuses(ctx); err != nil {
		return err
	}
	p.noteFaults()
	if p.Refactor && p.Pattern == nil && !p.has(notGreen) {
		if err := p.checkOldTests(ctx); err != nil {
			return err
		}
	}
	var meanwhile errgroup.Group
	meanwhile.Go(func() error { return p.tryInversions(ctx) })
	hunks, hunksErr := p.checkHunks(ctx)
	if err := meanwhile.Wait(); err != nil {
		return err
	}
	p.reportFindings()
	p.reportHunks(hunks)
	return errors.Join(hunksErr, p.requireTests())
}

// start finds the tests, and runs them on the new code.
func (p *Proof) start(ctx context.Context) error {
	p.noteUnreverted()
	p.noteUnparsed()
	code, err := p.engine.Code(p.branch.OldCode())
	if err != nil {
		return err
	}
	p.oldPlain, p.oldRenamed = &oldCode{code: code}, p.branch.OldCodeRenamed()
	return p.runOnNew(ctx)
}

// requireTests returns an error if no test was looked at.
func (p *Proof) requireTests() error {
	switch {
	case len(p.tests()) > 0 || p.undecided || p.NoTestIsFine:
		return nil
	case p.Pattern != nil:
		return errors.New("no test matches --run")
	case p.Refactor:
		return errors.New("no test reaches the change")
	}
	return errors.New("the change adds or alters no test that can run here, so there is nothing to prove; " +
		"--run names others")
}

// noteUnreverted lists the parts of the change that the old side keeps as they are now.
func (p *Proof) noteUnreverted() {
	for d := range p.oldTests {
		if p.Refactor && p.branch.Current(d) == nil {
			p.problem("%s has been removed from %s, so nothing shows that what it checked still holds.", d.Name, d.File.Path)
		}
	}
	for _, c := range p.branch.Changes {
		switch file := branch.Path(c); {
		case p.branch.IsBump(c):
			p.engine.NoteUncheckedFile(file, report.SettingsHunk)
		case c.Special:
			p.engine.NoteUncheckedFile(file, report.LinkOrSubmodule)
		case file == config.Name || strings.HasPrefix(file, ".plumbline/"): // no test depends on these
		case p.branch.RoleOf(c) == layout.Manifest:
			p.engine.NoteUncheckedFile(file, report.SettingsHunk)
		}
	}
}

// noteUnparsed lists the changed files that have no outline, so that their tests and stubs may be missed.
// A compiler reports such a file better.
func (p *Proof) noteUnparsed() {
	for _, c := range p.branch.Changes {
		if l := lang.Of(c.New); l == nil || l.Compiled() || c.Special {
			continue
		}
		if f := p.branch.New.Source(c.New); f != nil && f.Broken {
			p.engine.NoteUncheckedFile(c.New, report.NoOutline.With(f.Err))
		}
	}
}

// problem adds a reason why the change can get no pass.
func (p *Proof) problem(format string, args ...any) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.engine.Report.Problems = append(p.engine.Report.Problems, fmt.Sprintf(format, args...))
}

// giveUp adds a problem that has kept some test of the change from a verdict.
func (p *Proof) giveUp(format string, args ...any) {
	p.problem(format, args...)
	p.mu.Lock()
	defer p.mu.Unlock()
	p.undecided = true
}

// command returns the one that repeats the proof, with more flags.
func (p *Proof) command(flags ...string) report.Command {
	args := []string{"prove"}
	if p.Base != "" {
		args = append(args, "--base", p.Base)
	}
	if p.Red {
		args = append(args, "--red")
	} else if p.Refactor {
		args = append(args, "--refactor")
	}
	return p.engine.Command(append(args, flags...)...)
}
