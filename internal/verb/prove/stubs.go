package prove

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/engine/branch"
	"github.com/plumbline-dev/plumbline/internal/engine/pool"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/lang/stub"
)

// maxInversions bounds those that are tried for one test.
const maxInversions = 12

// stubsNamedBy returns the new declarations of a set, which may be nil, that a test names.
func (p *Proof) stubsNamedBy(t *testCase, stubs *stub.Set) []*source.Decl {
	if t.decl == nil || stubs == nil {
		return nil
	}
	used := p.namesUsedBy(t)
	return filter(stubs.Added, func(d *source.Decl) bool {
		return used[d.Short()] && (t.embedded != nil || !meansNamesake(p.engine.Layout, t.decl, d)) ||
			usedValue(d, used) != ""
	})
}

// namesUsedBy returns the names in a test that has a declaration, and in the test code that it depends on.
func (p *Proof) namesUsedBy(t *testCase) map[string]bool {
	used := map[string]bool{}
	if t.embedded != nil {
		for _, word := range source.Words(t.embedded.Key) {
			used[word] = true
		}
		return used
	}
	for _, d := range append([]*source.Decl{t.decl}, t.specs...) {
		maps.Copy(used, lang.NamesUsedBy(p.engine.Layout, d))
	}
	return used
}

// meansNamesake reports whether a test writes a function's name only as other.name, where other is a module that it
// imports and that has its own function of that name.
func meansNamesake(tree *layout.Layout, test, d *source.Decl) bool {
	if !d.Func || d.Parent != d.File.Root {
		return false
	}
	var others []string
	for _, file := range tree.Imported(test.File.Path) {
		f, module := tree.Source(file), layout.Stem(file)
		isNamesake := func(other *source.Decl) bool { return other.Func && other.Name == d.Name }
		mayBeOwn := slices.Contains(source.Words(d.File.Path), module)
		if f != nil && !mayBeOwn && slices.ContainsFunc(f.Root.Children, isNamesake) {
			others = append(others, module)
		}
	}
	return len(others) > 0 && every(tree.Closure(test), func(user *source.Decl) bool {
		f := user.File
		for i := user.Own().From; i < user.Own().To; i++ {
			qualified := i >= 2 && f.At(i-1) == "." && slices.Contains(others, f.At(i-2))
			if !qualified && slices.Contains(f.Mentions(i), d.Short()) {
				return false
			}
		}
		return true
	})
}

// usedValue returns the first of the names that a declaration of values binds and that is used, or "".
func usedValue(d *source.Decl, used map[string]bool) string {
	if at := slices.IndexFunc(d.Binds, func(name string) bool { return used[name] }); at >= 0 && !d.Func {
		return d.Binds[at]
	}
	return ""
}

// stubsOf returns the new declarations that a test names, and that its old code had stubs of.
func (p *Proof) stubsOf(t *testCase) []*source.Decl {
	if t.ranOn == nil {
		return nil
	}
	return p.stubsNamedBy(t, t.ranOn.stubs)
}

func (p *Proof) usesStubs(t *testCase) bool { return len(p.stubsOf(t)) > 0 }

// stubNames names them as the test does.
func (p *Proof) stubNames(t *testCase) (list []string) {
	for _, d := range p.stubsOf(t) {
		name := cmp.Or(usedValue(d, p.namesUsedBy(t)), d.Name)
		if !slices.Contains(list, name) {
			list = append(list, name)
		}
	}
	return list
}

// ranOnReplacedCode reports whether an old test, only fitted to new shapes, ran with stubs for some of the old code.
func (t *testCase) ranOnReplacedCode() bool {
	return t.touch.Level < branch.Altered && t.ranOn != nil && t.ranOn.stubs != nil && len(t.ranOn.stubs.Replaced) > 0
}

// onlyCrashesOnStub reports whether a test is red for using a stub's result, which none of its checks looks at.
func (p *Proof) onlyCrashesOnStub(t *testCase) bool {
	if t.cause.Kind != runner.Crash || !p.usesStubs(t) {
		return false
	}
	return !p.hasCheck(t) || t.cause.reason == ownCheck && !leadsToCheck(t.decl, t.cause.at)
}

// setupCrashesOnStub reports whether a test's set-up only fails on what a stub returns.
func (p *Proof) setupCrashesOnStub(t *testCase) bool {
	c := t.cause
	return c.reason == inSetup && c.Kind == runner.Crash && lang.IsEmptyResult(c.Failure) && p.usesStubs(t)
}

// lacksStub reports whether a test's own code fails on the old code for want of a name that no declaration shows,
// as one that is made at run time.
func (p *Proof) lacksStub(t *testCase) bool {
	if t.ranOn == nil || t.suite.Compiled() || t.cause.Kind != runner.Missing {
		return false
	}
	tree := t.ranOn.code.Layout
	at := engine.Place(tree, t.cause.Failure)
	return t.suite.Selects() && at.File != "" && tree.RoleOf(at.File).Testing()
}

// stubsDoNotLoad reports whether a test could not start on the old code because loading a stub failed,
// as a new model does under the old settings of its framework.
func (t *testCase) stubsDoNotLoad() bool {
	if t.ranOn == nil || t.ranOn.stubs == nil {
		return false
	}
	c, tree := t.causeOnOld(), t.ranOn.code.Layout
	// The innermost frame outside any function is the statement that was being loaded.
	at := slices.IndexFunc(c.Stack, func(frame runner.Frame) bool {
		return tree.Has(frame.File) && !tree.Source(frame.File).Around(frame.Line).Func
	})
	return c.reason == loadFailure && at >= 0 && t.ranOn.stubs.Wrote(c.Stack[at])
}

// declarationsOnly reports whether a test names new types and values, which stubs keep, and no new function.
func (p *Proof) declarationsOnly(t *testCase) bool {
	if !p.usesStubs(t) || !p.hasCheck(t) {
		return false
	}
	used := p.namesUsedBy(t)
	isUsedMethod := func(member *source.Decl) bool { return member.Func && used[member.Name] }
	return every(p.stubsOf(t), func(d *source.Decl) bool {
		return !d.Func && !slices.ContainsFunc(d.Children, isUsedMethod)
	})
}

// hasCheck reports whether a test, or test code that it depends on, may have an assertion.
func (p *Proof) hasCheck(t *testCase) bool {
	if t.decl == nil || t.decl.Role != source.Test || lang.IsExample(t.decl) || len(t.specs) > 0 {
		return true
	}
	return slices.ContainsFunc(p.engine.Layout.Closure(t.decl), func(d *source.Decl) bool {
		return d.Role != source.Group && d.Role != source.Import && d.Checks() > 0
	})
}

// leadsToCheck reports whether a line of a test shares a variable with one of its checks, if only through other lines.
func leadsToCheck(test *source.Decl, at runner.Frame) bool {
	if test == nil || test.Role != source.Test || !test.Holds(at.File, at.Line) || lang.IsExample(test) {
		return true
	}
	f := test.File
	variables := slices.DeleteFunc(append(test.Locals(), test.Parameters()...), lang.IsTestHandle)
	variablesOn := func(line int) []string {
		span := f.On(line, line+1)
		return filter(variables, func(name string) bool { return stub.HasToken(f.Tokens[span.From:span.To], name) })
	}
	first, last := test.Lines()
	for lines, i := []int{at.Line}, 0; i < len(lines); i++ {
		span := f.On(lines[i], lines[i]+1)
		if (&source.Decl{File: f, Span: span}).Checks() > 0 || f.At(span.From) == "if" {
			return true
		}
		for line := first; line <= last; line++ {
			if !slices.Contains(lines, line) && len(common(variablesOn(line), variablesOn(lines[i]))) > 0 {
				lines = append(lines, line)
			}
		}
	}
	return false
}

// tryInversions finds out whether the tests that pass against stubs can fail at all.
func (p *Proof) tryInversions(ctx context.Context) error {
	return pool.Each(ctx, p.engine.Pool, p.groups, func(ctx context.Context, g *group) error {
		tests := filter(findingSubjects(g.tests), func(t *testCase) bool {
			return t.status == neverRed && t.onOld.Runs > 0 && p.mustBeRed(t)
		})
		tried := map[string]bool{}
		for _, t := range filter(tests, p.hasCheck) {
			inversions := lang.Inversions(p.stubsOf(t))
			for _, inversion := range inversions[:min(len(inversions), maxInversions)] {
				if t.failsIf != "" || tried[inversion.What] {
					continue
				}
				tried[inversion.What] = true
				if err := p.tryInversion(ctx, inversion, tests); err != nil {
					return err
				}
			}
		}
		return nil
	})
}

// tryInversion marks the tests of which an inversion fails a check, unless an earlier one has.
func (p *Proof) tryInversion(ctx context.Context, inversion lang.Inversion, tests []*testCase) error {
	tests = filter(tests, func(t *testCase) bool { return t.failsIf == "" })
	result, tree, err := p.runVariant(ctx, inversion.Variant, tests)
	if err != nil {
		return err
	}
	for _, t := range tests {
		outcome := t.outcome(result)
		if c := bestCause(tree, t.decl, outcome); c.reason == ownCheck && c.Kind == runner.Check {
			t.failsIf = inversion.What
		} else if outcome.Denied != "" {
			t.denied = outcome.Denied
		}
	}
	return nil
}
