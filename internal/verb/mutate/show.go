package mutate

import (
	"context"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/repo/store"
	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

// A lastRun is what show and accept need of the last mutation run in a working tree.
type lastRun struct {
	Judging VerdictOptions
	Tree    string
	Files   string // a digest of the files' names: a sparse checkout can change those, and keep its tree
	Request *report.Request
	Mutants []report.Mutant
	Sources map[string]string
}

func (r *run) lastRunStore() (lastRunStore store.Cache[lastRun], key string) {
	return store.Cache[lastRun]{Dir: filepath.Join(r.store, "latest")}, fmt.Sprintf("%.6x",
		sha256.Sum256([]byte(r.report.Root)))
}

func (r *run) fileNames() string {
	return fmt.Sprintf("%x", sha256.Sum256([]byte(strings.Join(r.engine.Layout.Files, "\x00"))))
}

func (r *run) saveLastRun() {
	if runs, key := r.lastRunStore(); len(r.results.Verdicts) > 0 && r.engine.Files == nil {
		request := *r.report.Request
		request.Narrowed = request.Narrowed || r.report.Shard != nil
		tree := r.report.Tree
		if r.report.Incomplete || len(r.report.Problems) > 0 { // its latest kills may have had no control
			tree = ""
		}
		// Without it, show judges the mutant again.
		_ = runs.Put(key, lastRun{r.VerdictOptions, tree, r.fileNames(), &request, r.report.Mutants, r.report.Sources})
		runs.Trim()
	}
}

// loadLastRun returns the last run if it has the mutants that were asked for. Its
// flags then apply, unless the user gave some.
func (r *run) loadLastRun() (last lastRun, ok bool) {
	runs, key := r.lastRunStore()
	last, ok = runs.Get(key)
	for _, id := range r.Mutants {
		ok = ok && len(last.named(id)) == 1
	}
	if ok = ok && last.Request != nil && (len(r.Flags) == 0 || slices.Equal(r.Flags, last.Judging.Flags)); ok {
		r.VerdictOptions = last.Judging
		for _, id := range r.Mutants {
			m := last.named(id)[0]
			if m.Package == m.File {
				m.Package = r.engine.Repo.Path(m.File)
			} else if r.engine.Module == nil { // its module lies below
				r.Packages = nil
				break
			}
			r.Packages = append(r.Packages, m.Package)
		}
		r.report.Request = r.request()
	}
	return last, ok
}

// WithWholeFindings returns options in which the id of one of the last run's findings stands for all of its mutants.
func WithWholeFindings(e *engine.Engine, o Options) (Options, error) {
	r := newRun(o, e.Observer, "mutate")
	r.report.Root = e.Report.Root
	err := r.enter(e, func() error {
		last, ok := r.loadLastRun()
		if r.Mutants = slices.Clone(o.Mutants); !ok || len(o.Mutants) == 0 {
			r.Options = o
			return nil
		}
		for _, f := range last.findings() {
			named := func(id string) bool { return strings.HasPrefix(f.ID, id) }
			if last.Tree == e.Report.Tree && slices.ContainsFunc(o.Mutants, named) {
				r.Mutants = append(r.Mutants, f.Mutants...)
			}
		}
		return nil
	})
	return r.Options, err
}

func (l lastRun) findings() []report.Finding {
	if l.Request == nil {
		return nil
	}
	return survivorFindings(&report.Report{Request: l.Request, Mutants: l.Mutants})
}

func (l lastRun) named(id string) []report.Mutant {
	return slices.DeleteFunc(slices.Clone(l.Mutants), func(m report.Mutant) bool {
		return len(id) < shortestID || !strings.HasPrefix(m.ID, id)
	})
}

// Show reports on the one mutant in o.Mutants. Its verdict is the last run's, if
// no file has changed since, and is otherwise reached again. With rebuild it is
// reached on a build of the mutant's own, even if it is accepted, and a survivor fails the command.
func Show(ctx context.Context, o Options, rebuild bool, observer report.Observer) (*report.Report, error) {
	if rebuild {
		o.rebuild, o.NoCache, o.asked = true, true, allAccepted
	}
	r := newRun(o, observer, "show")
	var group []string
	err := r.within(ctx, func() error {
		last, ok := r.loadLastRun()
		if err := r.engine.Identified(); err != nil {
			return err
		}
		changed := last.Tree != r.report.Tree || last.Files != r.fileNames()
		if !ok || r.NoCache || r.List || changed || !settled(last.named(r.Mutants[0])[0]) {
			return r.mutate(ctx)
		}
		r.mutants = last.named(r.Mutants[0])
		m := &r.mutants[0]
		m.Cached, r.report.Sources = true, map[string]string{m.File: last.Sources[m.File]}
		for _, f := range last.findings() {
			if slices.Contains(f.Mutants, m.ID) {
				group = slices.DeleteFunc(f.Mutants, func(id string) bool { return id == m.ID })
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	rep := r.report
	rep.Findings = slices.DeleteFunc(rep.Findings, func(f report.Finding) bool { return f.Kind == "stale-accept" })
	if !rebuild && rep.AllConfined { // to explain a confined mutant is all that was asked
		rep.Problems = rep.Problems[1:]
	}
	for i := range rep.Findings {
		if f := &rep.Findings[i]; len(f.Mutants) > 0 {
			if f.Mutants = append(f.Mutants, group...); !rebuild {
				f.Level = report.LevelNote
			}
		}
	}
	rep.Conclude()
	return rep, nil
}

// settled reports whether another run would say the same of a mutant.
func settled(m report.Mutant) bool { return m.Status != mutant.Skipped || keptBack(m) }

// showFlags returns a run's flags as show takes them. There, --run means something else.
func showFlags(flags []string) []string {
	flags = slices.Clone(flags)
	for i, flag := range flags {
		if pattern, ok := strings.CutPrefix(flag, "--run="); ok {
			flags[i] = "--tests=" + pattern
		}
	}
	return flags
}

// Patch returns a mutant's edits as a patch for git apply.
func Patch(r *report.Report, m mutant.Mutant) string {
	source := r.Sources[m.File]
	return report.Patch(m.File, []byte(source), udiff.Lines(source, string(mutant.Apply([]byte(source), m.Edits))))
}
