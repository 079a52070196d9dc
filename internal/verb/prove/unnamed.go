package prove

import (
	"context"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/engine/branch"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/lang/stub"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// hasUnnamed reports whether the change has test code or data in a group's package that no test names.
func (p *Proof) hasUnnamed(g *group) bool {
	return !g.whole && g.suite.Compiled() && len(g.files) > 0 && p.branch.Unnamed(g.suite.Dir).Any()
}

// addUnnamed asks runs which tests use that, as the one test that starts Ginkgo uses each spec.
func (p *Proof) addUnnamed(ctx context.Context, g *group) error {
	if !p.hasUnnamed(g) || g.firstRun != nil && len(g.firstRun.Tests) == 0 {
		return nil
	}
	unnamed := p.branch.Unnamed(g.suite.Dir)
	found, err := p.addReaching(ctx, g, unnamed)
	if err != nil || found && !unnamed.Data {
		return err
	}
	return p.addDiffering(ctx, g)
}

// runPackage runs all of a group's suite once, before the group has limits of its own.
func (p *Proof) runPackage(ctx context.Context, g *group, code *engine.Code) (runner.Result, error) {
	var usual proc.Usage
	if g.firstRun != nil {
		usual = g.firstRun.Usage
	}
	return p.engine.Run(ctx, code, g.suite, p.wholeSuite(usual))
}

// addReaching adds the tests that die when each changed spec is made to end the process.
func (p *Proof) addReaching(ctx context.Context, g *group, unnamed branch.Unnamed) (found bool, _ error) {
	aborting := abortIn(unnamed.Specs)
	if len(aborting) == 0 {
		return false, nil
	}
	code, err := p.engine.Code(aborting)
	if err != nil {
		return false, err
	}
	defer code.Close()
	result, err := p.runPackage(ctx, g, code)
	if err != nil {
		return false, err
	}
	inSpec := func(frame runner.Frame) bool {
		return slices.ContainsFunc(unnamed.Specs, func(d *source.Decl) bool { return d.Holds(frame.File, frame.Line) })
	}
	isAbort := func(f runner.Failure) bool { return f.Kind == runner.Crash && slices.ContainsFunc(f.Stack, inSpec) }
	for _, test := range result.Tests {
		if slices.ContainsFunc(test.Failures, isAbort) {
			found = true
			if err := p.addSpecRunner(g, test, unnamed); err != nil {
				return true, err
			}
		}
	}
	return found, nil
}

func abortIn(specs []*source.Decl) layout.Variant {
	editors := map[*source.File]*stub.Editor{}
	for _, d := range specs {
		bodies := d.Callbacks
		if d.Func && d.Body > 0 {
			bodies = []int{d.Body}
		}
		for _, body := range bodies {
			if editors[d.File] == nil {
				editors[d.File] = stub.Edit(d.File)
			}
			editors[d.File].InsertAfter(body, lang.ConventionsOf(d.File.Path).AbortStatement)
		}
	}
	v := layout.Variant{}
	for f, editor := range editors {
		v[f.Path] = editor.Bytes()
	}
	return v
}

// addSpecRunner takes up a test that runs the changed specs. If it is untouched itself, it is shown at the first spec.
func (p *Proof) addSpecRunner(g *group, test runner.Test, unnamed branch.Unnamed) error {
	if g.test(test.Name) == nil {
		at := max(0, slices.IndexFunc(unnamed.Specs, (*source.Decl).IsTestMethod))
		if err := p.add(g, test.Name, unnamed.Specs[at], branch.Touch{Level: unnamed.Level}); err != nil {
			return err
		}
	}
	t := g.test(test.Name)
	if t == nil { // --run leaves it out
		return nil
	}
	t.specs, t.touch.Level = unnamed.Specs, max(t.touch.Level, unnamed.Level)
	delete(g.narrowed, t.name)
	if len(test.Subtests) == 0 && unnamed.Level == branch.Altered {
		p.engine.NoteUnchecked("each new spec of "+t.name+" by itself", report.RunAsOne)
	}
	return nil
}

// addDiffering runs the old tests and today's on the old code, and adds those that now fail or have more subtests.
func (p *Proof) addDiffering(ctx context.Context, g *group) error {
	oldTree, err := p.engine.Code(p.branch.OldTree())
	if err != nil {
		return err
	}
	defer oldTree.Close()
	before, err := p.runPackage(ctx, g, oldTree)
	if err != nil {
		return err
	}
	code := p.engine.Current // with --red, that is the code which lacks the fix
	if g.old != nil {
		code = g.old.code
	}
	after, err := p.runPackage(ctx, g, code)
	if err != nil {
		return err
	}
	for _, test := range after.Tests {
		old := before.Test(test.Name)
		if old == nil || g.test(test.Name) != nil {
			continue
		}
		if test.Status == runner.Failed && old.Status != runner.Failed || len(test.Subtests) > len(old.Subtests) {
			decl := g.suite.Locate(p.engine.Layout, test)
			if err := p.add(g, test.Name, decl, branch.Touch{Level: branch.TouchedUp}); err != nil {
				return err
			}
		}
	}
	return nil
}
