package prove

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/engine/branch"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// formGroups gives a group to each suite that may have subjects: in the touched files, or with all set in any.
func (r *run) formGroups(touched []string, all bool) error {
	r.groups = nil
	for _, s := range r.t.Suites {
		g := &group{suite: s, files: s.Files, whole: all || r.Refactor && r.reached(s), rows: map[string][]string{}}
		if !g.whole {
			g.files = slices.DeleteFunc(slices.Clone(s.Files), func(file string) bool { return !slices.Contains(touched, file) })
		}
		if s.Compiled() {
			if err := r.chooseGo(g); err != nil {
				return err
			}
		}
		broken := slices.ContainsFunc(g.files, func(file string) bool { return r.t.Layout.Source(file).Broken })
		if len(g.subjects) > 0 || broken || !s.Compiled() && len(g.files) > 0 || !s.Selects() {
			r.groups = append(r.groups, g)
		}
	}
	return nil
}

// takeFromFirst adds the subjects that only a group's first run can show.
func (r *run) takeFromFirst(ctx context.Context, g *group) error {
	if !g.suite.Compiled() {
		if err := r.choose(ctx, g); err != nil {
			return err
		}
	}
	err := r.addUnloaded(g)
	if !r.Red && r.Pattern == nil && g.first != nil && len(g.subjects) > 0 {
		r.addBystanders(g)
	}
	return err
}

// reached reports whether a suite's tests could depend on the change.
func (r *run) reached(s *lang.Suite) bool {
	return slices.ContainsFunc(r.branch.Hunks, func(h *branch.Hunk) bool { return h.Used && r.built(h) && r.t.Reaches(s, h.File) })
}

// built reports whether a hunk's file is part of the program here, on either side.
func (r *run) built(h *branch.Hunk) bool {
	return r.t.Built(r.t.Layout, h.File) || r.branch.Old.Has(h.File) && r.t.Built(r.branch.Old, h.File)
}

func (r *run) add(g *group, name string, decl *source.Decl, touch branch.Touch) error {
	if touch.Level == branch.Untouched && !g.whole || !g.suite.Matches(r.Pattern, name) {
		return nil
	}
	s := &subject{group: g, name: name, decl: decl, touch: touch}
	if decl != nil {
		var line int
		if s.guard, line = decl.Guard(); line > 0 && s.guard == "" {
			return report.Usagef("%s:%d: plumbline:guard needs a reason: say what must stay as it is", decl.File.Path, line)
		}
	}
	if g.subjects = append(g.subjects, s); len(touch.Rows) > 0 && !g.whole && g.suite.Compiled() {
		g.rows[name] = touch.Rows
	}
	return nil
}

func (r *run) chooseGo(g *group) error {
	if len(g.files) == 0 {
		return nil
	}
	declared := g.suite.Declared(r.t.Layout)
	for _, name := range slices.SortedFunc(maps.Keys(declared), func(a, b string) int {
		return cmp.Or(strings.Compare(declared[a].File.Path, declared[b].File.Path), declared[a].From-declared[b].From)
	}) {
		if d := declared[name]; slices.Contains(g.files, d.File.Path) {
			if err := r.add(g, name, d, r.branch.Touch(d)); err != nil {
				return err
			}
		}
	}
	return nil
}

// choose picks the subjects from a first run, since only the runner knows their names.
func (r *run) choose(ctx context.Context, g *group) error {
	var before runner.Result
	if !g.suite.Selects() {
		code, err := r.t.Code(r.branch.OldTree())
		// A run that dies by chance would make every test look new.
		for n := 0; err == nil && n < leastRuns && len(before.Tests) == 0 && before.End == proc.Exited; n++ {
			before, err = r.t.Run(ctx, code, g.suite, engine.Scenario{Limits: r.t.Limits(g.first.Usage), Alone: true})
		}
		if err != nil && ctx.Err() != nil {
			return err
		}
	}
	for _, test := range g.first.Tests {
		decl := g.suite.Locate(r.t.Layout, test)
		if err := r.add(g, test.Name, decl, r.touchOf(g, test.Name, decl, before)); err != nil {
			return err
		}
	}
	return nil
}

// touchOf returns what the change does to a test. A command's test with no declaration of its own is new if a run of the old tree lacks it.
func (r *run) touchOf(g *group, name string, decl *source.Decl, before runner.Result) (touch branch.Touch) {
	if decl != nil && (g.suite.Selects() || slices.Contains(g.files, decl.File.Path)) {
		touch = r.branch.Touch(decl)
	}
	if !g.suite.Selects() && before.Test(name) == nil && (decl == nil || decl.Role != source.Test && (len(before.Tests) > 0 || touch.Level > branch.Untouched)) {
		touch.Level = branch.Added
	}
	return touch
}

// addUnloaded makes subjects of the tests in files that did not load, and lists the new tests that the runner passed by.
func (r *run) addUnloaded(g *group) error {
	for _, file := range g.files {
		f, before := r.t.Layout.Source(file), len(g.subjects)
		faulted := g.first != nil && len(engine.FaultsOf(*g.first, file)) > 0
		ran := func(holds func(*source.Decl) bool) bool {
			return slices.ContainsFunc(g.subjects, func(s *subject) bool { return s.decl != nil && holds(s.decl) })
		}
		for d := range f.Root.All() {
			if d.Role != source.Test || g.suite.Compiled() || !g.suite.Selects() || ran(func(other *source.Decl) bool { return other == d }) {
				continue
			}
			if name, level := g.suite.NameOf(d), r.branch.Touch(d).Level; faulted && (level > branch.Untouched || g.whole) {
				if err := r.add(g, name, d, r.branch.Touch(d)); err != nil {
					return err
				}
			} else if level == branch.Added && r.Pattern == nil && !ran(func(other *source.Decl) bool { return other.File == f && other.Role != source.Test }) {
				r.t.Note(name, report.NotATest)
			}
		}
		if faulted && before == len(g.subjects) && !ran(func(d *source.Decl) bool { return d.File == f }) && (!g.suite.Compiled() || f.Broken) && len(g.first.Tests) == 0 {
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
