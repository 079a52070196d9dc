package prove

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/engine/branch"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// A droppedTest is one that passed on the old tree, and does not run on the new, or may check less there.
type droppedTest struct {
	suite  *lang.Suite
	name   string
	edited bool   // it still runs, and passes on both sides
	broken *cause // how it fails on the new code, if it does
	denied string // why the sandbox has kept it from telling
}

// addsFocus reports whether the change adds such a mark, and so may drop tests that it does not touch.
func (p *Proof) addsFocus() bool {
	return slices.ContainsFunc(p.branch.Changes, func(c workspace.Change) bool {
		l, ok := lang.Of(c.New).(lang.Focuser)
		if !ok || c.Special || !p.branch.RoleOf(c).Testing() {
			return false
		}
		before := 0
		if c.Old != "" {
			before = l.FocusMarks(p.branch.Old.Source(c.Old))
		}
		return l.FocusMarks(p.branch.New.Source(c.New)) > before
	})
}

// tryDropped runs those on the new code, as they were written and with their old settings.
func (p *Proof) tryDropped(ctx context.Context, g *group, oldRun runner.Result) ([]droppedTest, error) {
	dropped := append(droppedIn(g, oldRun), p.editedTests(g.suite, oldRun)...)
	if len(dropped) == 0 || !p.branch.HasCode() {
		return dropped, nil
	}
	code, err := p.engine.Code(p.branch.OldTests())
	if err != nil {
		return nil, err
	}
	defer code.Close()
	results, err := p.confirmReds(ctx, code, g.suite, oldRun.Usage)
	if err != nil {
		return nil, err
	}
	for i := range dropped {
		dropped[i].diagnose(code.Layout, results)
	}
	return dropped, nil
}

// confirmReds runs a whole suite, and again while it fails, since one red could be chance.
func (p *Proof) confirmReds(
	ctx context.Context, code *engine.Code, s *lang.Suite, usual proc.Usage,
) ([]runner.Result, error) {
	return p.engine.Repeat(ctx, code, s, p.wholeSuite(usual), untilLast(func(r runner.Result) bool { return r.Passed }))
}

// droppedIn returns the tests that passed in a run of the old tree, and did not run in the group's first.
func droppedIn(g *group, oldRun runner.Result) (dropped []droppedTest) {
	for _, test := range oldRun.Tests {
		old := engine.Outcome(g.suite, oldRun, test.Name)
		if (old.Green() || old.Denied != "") && engine.Outcome(g.suite, *g.firstRun, test.Name).Runs == 0 {
			dropped = append(dropped, droppedTest{suite: g.suite, name: test.Name})
		}
	}
	return dropped
}

// editedTests returns the old tests that the change has touched, and that pass on both of its sides.
func (p *Proof) editedTests(s *lang.Suite, oldRun runner.Result) (dropped []droppedTest) {
	for _, t := range slices.Concat(p.withStatus(neverRed), p.withStatus(guard)) {
		if t.suite == s && t.touch.Level != branch.Untouched && engine.Outcome(s, oldRun, t.name).Green() {
			dropped = append(dropped, droppedTest{suite: s, name: t.name, edited: true})
		}
	}
	return dropped
}

// diagnose reads the test's runs on the new code. One that fails for want of a name has gone with the code that it
// was for, and an edited one that crashes may only have been fitted to new shapes.
func (d *droppedTest) diagnose(tree *layout.Layout, results []runner.Result) {
	tally := engine.Outcomes(d.suite, results, d.name)
	d.denied = tally.Denied
	c := bestCause(tree, nil, tally)
	if tally.Red() && c.own() && c.Kind != runner.Missing && (!d.edited || c.Kind == runner.Check) {
		d.broken = &c
	}
}

// reportDropped names the tests that are gone or turned off. One that the new code fails is a failure.
func (p *Proof) reportDropped() {
	var covered, harmless []string
	for _, d := range p.dropped {
		short := d.suite.Short(d.name)
		covered = append(covered, short)
		switch {
		case d.broken != nil:
			p.reportBroken(d)
		case p.hasMoved(short):
		case d.denied != "":
			p.problem("%s is removed, turned off or edited, and could not be tried as it was: %s.", short, d.denied)
		case !d.edited:
			harmless = append(harmless, short)
		}
	}
	for d := range p.oldTests {
		if p.branch.Current(d) == nil && !slices.ContainsFunc(covered, func(short string) bool { return isNamed(short, d) }) {
			harmless = append(harmless, d.Name)
		}
	}
	if len(harmless) > 0 {
		p.engine.Report.Add(report.Finding{
			Kind: testDropped, Level: report.LevelNote, Command: p.oldTestsCommand(),
			Message: "Removed or turned off: " + report.List(harmless) + ".",
		}, "")
	}
}

// oldTestsCommand runs the old tests on the new code.
func (p *Proof) oldTestsCommand() report.Command {
	return p.engine.Command("prove", "--frozen", p.engine.Report.Base[:12])
}

func (p *Proof) reportBroken(d droppedTest) {
	what := "is removed or turned off, and would fail on the new code. Keep it"
	if d.edited {
		what = "has lost a case or a check, and as it was written it fails on the new code. Put that back"
	}
	p.engine.Report.Add(report.Finding{
		Kind: testDropped, Level: report.LevelFail, File: d.broken.at.File, Tests: []string{d.name},
		Command: p.oldTestsCommand(),
		Message: fmt.Sprintf("%s %s; or, if the change is meant, make it expect what is right now.\n%s",
			d.suite.Short(d.name), what, report.Gist(d.broken.Message)),
	}, "")
}

// reportUnrun is reportDropped for a refactoring, which has no verdict without them.
func (p *Proof) reportUnrun() {
	var unrun []string
	for _, d := range p.dropped {
		if short := d.suite.Short(d.name); d.edited && d.broken != nil {
			p.reportBroken(d)
		} else if !d.edited && !p.accountedFor(short) {
			unrun = append(unrun, short)
		}
	}
	if len(unrun) > 0 {
		p.problem("These passed on the old tree and do not run on the new, "+
			"so nothing shows that what they checked still holds: %s.", report.List(unrun))
	}
}

// oldTests yields the old versions of the tests in changed files.
func (p *Proof) oldTests(yield func(*source.Decl) bool) {
	for _, c := range p.branch.Changes {
		if c.Old == "" || c.Special || !p.branch.Old.IsTest(c.Old) {
			continue
		}
		for d := range p.branch.Old.Source(c.Old).Root.All() {
			if d.Role == source.Test && !yield(d) {
				return
			}
		}
	}
}

// isNamed reports whether a test's short name may come from a declaration.
func isNamed(short string, d *source.Decl) bool {
	return slices.Contains(source.Words(short), d.Name) || strings.HasSuffix(short, d.Name)
}

// accountedFor reports whether a test is gone from the source, which is reported elsewhere, or has run in a new place.
func (p *Proof) accountedFor(short string) bool {
	moved := p.hasMoved(short)
	for old := range p.oldTests {
		current := p.branch.Current(old)
		ran := slices.ContainsFunc(p.tests(), func(t *testCase) bool { return t.decl == current })
		if isNamed(short, old) && (current == nil || moved && ran) {
			return true
		}
	}
	return false
}

// hasMoved reports whether a test has only got another name or file.
func (p *Proof) hasMoved(short string) bool {
	for old := range p.oldTests {
		if !isNamed(short, old) {
			continue
		}
		if d := p.branch.Current(old); d != nil && (d.Name != old.Name || d.File.Path != old.File.Path) {
			return true
		}
	}
	return false
}
