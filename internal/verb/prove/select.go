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

// makeGroups gives a group to each suite that may have tests to prove: in the touched files, or with all set in any.
func (p *Proof) makeGroups(touched []string, all bool) error {
	p.groups = nil
	isBroken := func(file string) bool { return p.engine.Layout.Source(file).Broken }
	for _, s := range p.engine.Suites {
		g := &group{suite: s, files: s.Files, whole: all || p.Refactor && p.reaches(s), narrowed: map[string][]string{}}
		if !g.whole {
			g.files = common(s.Files, touched)
		}
		if err := p.addDeclared(g); err != nil {
			return err
		}
		needsRun := !s.Selects() || !s.Traits().StaticTests && len(g.files) > 0 || p.hasUnnamed(g)
		if len(g.tests) > 0 || needsRun || slices.ContainsFunc(g.files, isBroken) {
			p.groups = append(p.groups, g)
		}
	}
	return nil
}

// reaches reports whether a suite's tests could depend on the change.
func (p *Proof) reaches(s *lang.Suite) bool {
	return slices.ContainsFunc(p.branch.Hunks, func(h *branch.Hunk) bool {
		return h.Used && p.built(h) && p.engine.Reaches(s, h.File)
	})
}

// built reports whether a hunk's file is part of the program here, on either side.
func (p *Proof) built(h *branch.Hunk) bool {
	old := p.branch.Old
	return p.engine.InBuild(p.branch.New, h.File) || old.Has(h.File) && p.engine.InBuild(old, h.File)
}

// add takes a test into its group, if it is wanted.
func (p *Proof) add(g *group, name string, decl *source.Decl, touch branch.Touch) error {
	if touch.Level == branch.Untouched && !g.whole || !g.suite.Matches(p.Pattern, name) {
		return nil
	}
	guard, err := guardOf(decl)
	if err != nil {
		return err
	}
	g.tests = append(g.tests, &testCase{group: g, name: name, decl: decl, touch: touch, guard: guard})
	if len(touch.Rows) > 0 && !g.whole && g.suite.Traits().Subtests {
		g.narrowed[name] = touch.Rows
	}
	return nil
}

// guardOf returns the reason in the guard comment of a declaration, which may be nil.
func guardOf(d *source.Decl) (string, error) {
	if d == nil {
		return "", nil
	}
	reason, line := d.Guard()
	if line > 0 && reason == "" {
		return "", report.Usagef("%s:%d: plumbline:guard needs a reason: say what must stay as it is", d.File.Path, line)
	}
	return reason, nil
}

// test returns one of the group's by its name, or nil.
func (g *group) test(name string) *testCase {
	if at := slices.IndexFunc(g.tests, func(t *testCase) bool { return t.name == name }); at >= 0 {
		return g.tests[at]
	}
	return nil
}

// addDeclared adds the tests that are known without a run, in the order of their source.
func (p *Proof) addDeclared(g *group) error {
	if len(g.files) == 0 {
		return nil
	}
	declared := slices.SortedFunc(maps.Values(g.suite.Declared(p.engine.Layout)), func(a, b *source.Decl) int {
		return cmp.Or(strings.Compare(a.File.Path, b.File.Path), a.From-b.From)
	})
	for _, d := range declared {
		if slices.Contains(g.files, d.File.Path) {
			if err := p.add(g, g.suite.NameOf(d), d, p.branch.Touch(d)); err != nil {
				return err
			}
		}
	}
	return nil
}

// addAfterFirstRun adds the tests that only a group's first run can show.
func (p *Proof) addAfterFirstRun(ctx context.Context, g *group) error {
	add := p.addFromRun
	if g.suite.Traits().StaticTests {
		add = p.addUnnamed
	}
	if err := add(ctx, g); err != nil {
		return err
	}
	err := p.addUnloaded(g)
	if !p.Red && p.Pattern == nil && g.firstRun != nil && len(g.tests) > 0 {
		p.addUnrelated(g)
	}
	return err
}

// addFromRun picks the tests from the first run, since only the runner knows their names.
func (p *Proof) addFromRun(ctx context.Context, g *group) error {
	var oldRun runner.Result
	if !g.suite.Selects() || p.byRuns {
		var err error
		if oldRun, err = p.listOldTests(ctx, g); err != nil && ctx.Err() != nil {
			return err
		}
		g.brokenBefore = len(oldRun.Faults) > 0 && len(g.firstRun.Faults) > 0
	}
	var decls []*source.Decl
	for _, test := range g.firstRun.Tests {
		decls = append(decls, g.suite.Locate(p.engine.Layout, test))
	}
	for i, test := range g.firstRun.Tests {
		var err error
		if decl := decls[i]; p.branch.HasEmbedded(g.suite.FileOf(test.Name)) {
			err = p.addEmbedded(g, test.Name)
		} else {
			if g.suite.Selects() {
				decl = p.likeliestIn(decl, decls)
			}
			err = p.add(g, test.Name, decl, p.touchOf(g, test.Name, decl, oldRun))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// likeliestIn is for a test that was traced only to a group or a file, as one with a computed title may be. Of the
// declarations there that no test was traced to, it returns the one that the change touches most, or else the group.
func (p *Proof) likeliestIn(group *source.Decl, traced []*source.Decl) *source.Decl {
	if group == nil || group.Role == source.Test || lang.ConventionsOf(group.File.Path).InheritsTests {
		return group
	}
	best := group
	for d := range group.All() {
		if d.Role == source.Test && !slices.Contains(traced, d) && p.branch.Touch(d).Level > p.branch.Touch(best).Level {
			best = d
		}
	}
	return best
}

// listOldTests runs a suite on the old tree; again if no test ran, since a crash by chance makes every test look new.
func (p *Proof) listOldTests(ctx context.Context, g *group) (runner.Result, error) {
	code, err := p.engine.Code(p.branch.OldTree())
	if err != nil {
		return runner.Result{}, err
	}
	defer code.Close()
	hasTests := stopWhen(func(r runner.Result) bool { return len(r.Tests) > 0 || r.End != proc.Exited })
	results, err := p.engine.Repeat(ctx, code, g.suite, p.wholeSuite(g.firstRun.Usage), hasTests)
	if err != nil {
		return runner.Result{}, err
	}
	return results[len(results)-1], nil
}

// touchOf returns what the change does to a test. Decl may be nil.
func (p *Proof) touchOf(g *group, name string, decl *source.Decl, oldRun runner.Result) (touch branch.Touch) {
	if decl != nil && (g.suite.Selects() || slices.Contains(g.files, decl.File.Path)) {
		touch = p.branch.Touch(decl)
	}
	if g.suite.Selects() {
		// Rows may be named by their numbers, so any of a table that has grown could be the new one.
		isNew := func(t runner.Test) bool {
			return lang.WithoutParameters(t.Name) == lang.WithoutParameters(name) && oldRun.Test(t.Name) == nil
		}
		if len(oldRun.Tests) > 0 && len(oldRun.Faults) == 0 && slices.ContainsFunc(g.firstRun.Tests, isNew) {
			touch.Level = branch.Added
		}
		return touch
	}
	if old := oldRun.Test(name); old != nil {
		// With no outline, nothing says that the change has touched a test which is red on both sides.
		staysRed := old.Status == runner.Failed && !p.Red && engine.Outcome(g.suite, *g.firstRun, name).Red()
		if staysRed && decl != nil && decl.Role != source.Test {
			return branch.Touch{}
		}
		return touch
	}
	// A test of the user's own command, with no declaration of its own, is new if the old tree's run lacks it.
	if decl == nil || decl.Role != source.Test && (len(oldRun.Tests) > 0 || touch.Level > branch.Untouched) {
		touch.Level = branch.Added
	}
	return touch
}

// addUnloaded adds the tests in files that did not load, or else a placeholder for the file or the suite.
func (p *Proof) addUnloaded(g *group) error {
	addPlaceholder := func(name string, decl *source.Decl) {
		added := branch.Touch{Level: branch.Added}
		g.tests = append(g.tests, &testCase{group: g, name: name, decl: decl, touch: added, placeholder: true})
	}
	static := g.suite.Traits().StaticTests
	for _, file := range g.files {
		f := p.engine.Layout.Source(file)
		faulted := g.firstRun != nil && len(engine.FaultsOf(*g.firstRun, file)) > 0
		if g.suite.Selects() && !static && !p.branch.HasEmbedded(file) {
			if err := p.addUnrun(g, f, faulted); err != nil {
				return err
			}
		}
		inFile := func(d *source.Decl) bool { return d.File == f }
		hasTest := g.hasDecl(inFile)
		hasSpec := static && slices.ContainsFunc(p.branch.Unnamed(g.suite.Dir).Specs, inFile)
		if faulted && !hasTest && (!static || f.Broken || hasSpec) && len(g.firstRun.Tests) == 0 {
			addPlaceholder(file, f.Root)
		}
	}
	if !g.suite.Selects() && len(g.tests) == 0 && len(g.firstRun.Faults) > 0 {
		addPlaceholder(g.suite.Name, nil)
	}
	return nil
}

// addUnrun adds a file's declared tests if a fault has kept them from running.
// Otherwise it lists the new ones that the runner did not collect.
func (p *Proof) addUnrun(g *group, f *source.File, faulted bool) error {
	// A test that was traced only to a group or to the file could be any of those in it.
	hasUntraced := g.hasDecl(func(d *source.Decl) bool { return d.File == f && d.Role != source.Test })
	for d := range f.Root.All() {
		if d.Role != source.Test || g.hasDecl(func(other *source.Decl) bool { return other == d }) {
			continue
		}
		name, touch := g.suite.NameOf(d), p.branch.Touch(d)
		if faulted {
			if err := p.add(g, name, d, touch); err != nil {
				return err
			}
		} else if touch.Level == branch.Added && p.Pattern == nil && !hasUntraced {
			p.engine.NoteUnchecked(name, report.NotATest)
		}
	}
	return nil
}

func (g *group) hasDecl(wanted func(*source.Decl) bool) bool {
	return slices.ContainsFunc(g.tests, func(t *testCase) bool { return t.decl != nil && wanted(t.decl) })
}

// addUnrelated adds the other tests that failed in the first run, since the change may have broken them.
func (p *Proof) addUnrelated(g *group) {
	for _, test := range g.firstRun.Tests {
		if test.Status == runner.Failed && !slices.Contains(names(g.tests), test.Name) {
			decl := g.suite.Locate(p.engine.Layout, test)
			g.tests = append(g.tests, &testCase{group: g, name: test.Name, decl: decl, unrelated: true})
		}
	}
}
