package prove

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/plumbline-dev/plumbline/internal/branch"
	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/lab"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/runner"
	"github.com/plumbline-dev/plumbline/internal/runner/node"
	"github.com/plumbline-dev/plumbline/internal/source"
	"github.com/plumbline-dev/plumbline/internal/trial"
)

const (
	leastRuns = 3
	// rateRuns is how many runs a side gets while they are cheap, or once they disagree.
	rateRuns  = 10
	cheapTime = 300 * time.Millisecond
	// slowSuite is how long the tests that the change leaves alone may take, without --exact.
	slowSuite = 15 * time.Second
)

// survey finds the subjects, and runs them on the new code.
func (r *run) survey(ctx context.Context) error {
	touched := r.branch.TestFiles()
	for _, file := range touched {
		if !slices.ContainsFunc(r.t.Suites, func(s *trial.Suite) bool { return slices.Contains(s.Files, file) }) {
			r.t.NoteFile(file, trial.NoRunner)
			r.t.Report.Problems = append(r.t.Report.Problems, "The tests in "+file+" did not run: "+trial.NoRunner+".")
		}
	}
	r.t.Observer.Stage("running the tests on the new code")
	err := r.find(ctx, touched, false)
	if err == nil && r.Pattern != nil && len(r.subjects()) == 0 {
		err = r.find(ctx, nil, true)
	}
	if err != nil {
		return err
	}
	return lab.Each(ctx, r.t.Lab, r.groups, r.tryNew)
}

// find makes each group's first run. With all set, it takes tests that the change leaves alone too.
func (r *run) find(ctx context.Context, touched []string, all bool) error {
	r.groups = nil
	whole := map[*group]bool{}
	for _, s := range r.t.Suites {
		g := &group{suite: s, files: s.Files, rows: map[string][]string{}}
		if whole[g] = all || r.Refactor && r.reached(s); !whole[g] {
			g.files = slices.DeleteFunc(slices.Clone(s.Files), func(file string) bool { return !slices.Contains(touched, file) })
		}
		if s.Runner == config.Go {
			if err := r.chooseGo(g, whole[g]); err != nil {
				return err
			}
		}
		broken := slices.ContainsFunc(g.files, func(file string) bool { return r.t.Layout.Source(file).Broken })
		if len(g.subjects) > 0 || broken || s.Runner != config.Go && len(g.files) > 0 || !s.Selects() {
			r.groups = append(r.groups, g)
		}
	}
	err := r.t.Sealed(r.branch.CodeFiles(), func() error {
		return lab.Each(ctx, r.t.Lab, r.groups, func(ctx context.Context, g *group) error {
			var both errgroup.Group
			if !r.Red && g.suite.Runner == config.Go {
				both.Go(func() error { return r.buildOld(ctx, g) })
			}
			return errors.Join(r.runFirst(ctx, g, whole[g]), both.Wait())
		})
	})
	for _, g := range r.groups {
		if err == nil && g.suite.Runner != config.Go {
			err = r.choose(ctx, g, whole[g])
		}
		if err == nil {
			err = r.addUnloaded(g)
		}
		if err == nil && !r.Red && r.Pattern == nil && g.first != nil && len(g.subjects) > 0 {
			r.addBystanders(g)
		}
	}
	return err
}

// reached reports whether a suite's tests could depend on the change.
func (r *run) reached(s *trial.Suite) bool {
	return slices.ContainsFunc(r.branch.Hunks, func(h *branch.Hunk) bool { return h.Used && r.t.Reaches(s, h.File) })
}

func (r *run) add(g *group, name string, decl *source.Decl, touch branch.Touch, whole bool) error {
	if touch.Level == branch.Untouched && !whole || !g.suite.Matches(r.Pattern, name) {
		return nil
	}
	s := &subject{group: g, name: name, decl: decl, touch: touch}
	if decl != nil {
		var line int
		if s.guard, line = decl.Guard(); line > 0 && s.guard == "" {
			return report.Usagef("%s:%d: plumbline:guard needs a reason: say what must stay as it is", decl.File.Path, line)
		}
	}
	if g.subjects = append(g.subjects, s); len(touch.Rows) > 0 && !whole && g.suite.Runner == config.Go {
		g.rows[name] = touch.Rows
	}
	return nil
}

func (r *run) chooseGo(g *group, whole bool) error {
	if len(g.files) == 0 {
		return nil
	}
	declared := g.suite.Declared(r.t.Layout)
	for _, name := range slices.SortedFunc(maps.Keys(declared), func(a, b string) int {
		return cmp.Or(strings.Compare(declared[a].File.Path, declared[b].File.Path), declared[a].From-declared[b].From)
	}) {
		if d := declared[name]; slices.Contains(g.files, d.File.Path) {
			if err := r.add(g, name, d, r.branch.Touch(d), whole); err != nil {
				return err
			}
		}
	}
	return nil
}

// runQuick runs a whole suite on the new code, unless the trial has. One that is too slow does not exit by itself.
func (r *run) runQuick(ctx context.Context, s *trial.Suite) (runner.Result, error) {
	if result, known := r.t.Baseline(s); known {
		if !r.Exact && max(result.Usage.CPU, result.Usage.Wall) > slowSuite {
			result.End = proc.Stalled
		}
		return result, nil
	}
	limits := r.t.Limits(proc.Usage{})
	if !r.Exact {
		limits.CPU, limits.Idle = slowSuite, slowSuite
	}
	return r.t.Once(ctx, r.t.Now, s, trial.Request{Limits: limits, Alone: true})
}

func (r *run) runFirst(ctx context.Context, g *group, whole bool) error {
	if g.suite.Runner == config.Go {
		first, err := r.runQuick(ctx, g.suite)
		if g.first = &first; first.End != proc.Exited {
			g.first = nil
			r.t.Note("the other tests of "+g.suite.Name, slowReason)
		}
		return err
	}
	if first, known := r.t.Baseline(g.suite); known {
		g.first = &first
		return nil
	}
	request := trial.Request{Limits: r.t.Limits(proc.Usage{}), Alone: true}
	if !whole && g.suite.Selects() {
		request.Files = g.files
	}
	first, err := r.t.Run(ctx, r.t.Now, g.suite, request)
	g.first = &first
	return err
}

var slowReason = "they take more than " + slowSuite.String() + "; --exact runs them"

// choose picks the subjects from a first run, since only the runner knows their names.
func (r *run) choose(ctx context.Context, g *group, whole bool) error {
	var before runner.Result
	if !g.suite.Selects() {
		code, err := r.t.Code(r.branch.OldTree())
		if err == nil {
			before, err = r.t.Run(ctx, code, g.suite, trial.Request{Limits: r.t.Limits(g.first.Usage), Alone: true})
		}
		if err != nil && ctx.Err() != nil {
			return err
		}
	}
	for _, test := range g.first.Tests {
		var touch branch.Touch
		decl := g.suite.Locate(r.t.Layout, test)
		if decl != nil && (g.suite.Selects() || slices.Contains(g.files, decl.File.Path)) {
			touch = r.branch.Touch(decl)
		}
		if !g.suite.Selects() && before.Test(test.Name) == nil && (len(before.Tests) > 0 || touch.Level > branch.Untouched || decl == nil) && (decl == nil || decl.Role != source.Test) {
			touch.Level = branch.Added
		}
		if err := r.add(g, test.Name, decl, touch, whole); err != nil {
			return err
		}
	}
	return nil
}

// addUnloaded makes subjects of the tests in files that did not load, and lists the new tests that the runner passed by.
func (r *run) addUnloaded(g *group) error {
	for _, file := range g.files {
		f, before := r.t.Layout.Source(file), len(g.subjects)
		faulted := g.first != nil && len(trial.FaultsOf(*g.first, file)) > 0
		ran := func(holds func(*source.Decl) bool) bool {
			return slices.ContainsFunc(g.subjects, func(s *subject) bool { return s.decl != nil && holds(s.decl) })
		}
		for d := range f.Root.All() {
			if d.Role != source.Test || g.suite.Runner == config.Go || !g.suite.Selects() || ran(func(other *source.Decl) bool { return other == d }) {
				continue
			}
			if name := staticName(d); faulted {
				if err := r.add(g, name, d, r.branch.Touch(d), false); err != nil {
					return err
				}
			} else if r.branch.Touch(d).Level == branch.Added && r.Pattern == nil && !ran(func(other *source.Decl) bool { return other.File == f && other.Role != source.Test }) {
				r.t.Note(name, "the runner did not take it for a test")
			}
		}
		if faulted && before == len(g.subjects) && !ran(func(d *source.Decl) bool { return d.File == f }) && (g.suite.Runner != config.Go || f.Broken) && len(g.first.Tests) == 0 {
			g.subjects = append(g.subjects, &subject{group: g, name: file, decl: f.Root, touch: branch.Touch{Level: branch.Added}, standIn: true})
		}
	}
	if !g.suite.Selects() && len(g.subjects) == 0 && len(g.first.Faults) > 0 {
		g.subjects = append(g.subjects, &subject{group: g, name: g.suite.Name, touch: branch.Touch{Level: branch.Added}, standIn: true})
	}
	return nil
}

// addBystanders takes up the other tests that failed in the first run, since the change may have broken them.
func (r *run) addBystanders(g *group) {
	for _, test := range g.first.Tests {
		if test.Status == runner.Failed && !slices.Contains(names(g.subjects), test.Name) {
			g.subjects = append(g.subjects, &subject{group: g, name: test.Name, decl: g.suite.Locate(r.t.Layout, test), bystander: true})
		}
	}
}

// staticName returns the name that a runner would give a test that is not parametrised.
func staticName(d *source.Decl) string {
	if d.Parent == nil {
		return d.File.Path
	} else if d.File.Language == source.Python {
		return staticName(d.Parent) + "::" + d.Name
	}
	return staticName(d.Parent) + node.Separator + d.Name
}
