package prove

import (
	"context"
	"fmt"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/engine/branch"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/report"
)

const testDropped = "test-dropped"

// A drop is a test that passed on the old tree, and does not run on the new, or may check less there.
type drop struct {
	suite  *lang.Suite
	name   string
	edited bool   // it still runs, and passes on both sides
	broken *cause // how it fails on the new code, if it does
	denied string // why the sandbox has kept it from telling
}

// tryDropped runs those on the new code, as they were written and with their old settings.
func (r *run) tryDropped(ctx context.Context, g *group, before runner.Result) (drops []drop, err error) {
	drops = append(dropsOf(g, before), r.edited(g.suite, before)...)
	if len(drops) == 0 || !r.branch.HasCode() {
		return drops, nil
	}
	code, err := r.t.Code(r.branch.OldTests())
	if err != nil {
		return nil, err
	}
	defer code.Close()
	var results []runner.Result
	for len(results) < leastRuns && (len(results) == 0 || !results[0].Passed) {
		result, err := r.t.Run(ctx, code, g.suite, engine.Scenario{Limits: r.t.Limits(before.Usage), Alone: true})
		if err != nil {
			return nil, err
		}
		results = append(results, result)
	}
	for i := range drops {
		drops[i].blame(code.Layout, results)
	}
	return drops, nil
}

func dropsOf(g *group, before runner.Result) (drops []drop) {
	for _, test := range before.Tests {
		if old := engine.Outcome(g.suite, before, test.Name); (old.Green() || old.Denied != "") && engine.Outcome(g.suite, *g.first, test.Name).Runs == 0 {
			drops = append(drops, drop{suite: g.suite, name: test.Name})
		}
	}
	return drops
}

// edited returns the old tests that the change has touched, and that do not tell its two sides apart.
func (r *run) edited(suite *lang.Suite, before runner.Result) (drops []drop) {
	for _, s := range slices.Concat(r.with(neverRed), r.with(guard)) {
		if s.suite == suite && s.touch.Level != branch.Untouched && engine.Outcome(suite, before, s.name).Green() {
			drops = append(drops, drop{suite: suite, name: s.name, edited: true})
		}
	}
	return drops
}

// blame reads a drop's runs on the new code. One that fails for want of a name has gone with the code that it was for,
// and an edited one that crashes may only have been fitted to new shapes.
func (d *drop) blame(l *layout.Layout, results []runner.Result) {
	tally := engine.Outcomes(d.suite, results, d.name)
	if d.denied = tally.Denied; tally.Red() {
		if c := bestCause(l, nil, tally); c.own() && c.Kind != runner.Missing && (!d.edited || c.Kind == runner.Check) {
			d.broken = &c
		}
	}
}

// reportDropped names the tests that are gone or turned off. One that the new code fails is a failure.
func (r *run) reportDropped() {
	var told, quiet []string
	for _, d := range r.dropped {
		short := d.suite.Short(d.name)
		if told = append(told, short); d.broken != nil {
			r.reportBroken(d)
		} else if d.denied != "" && !r.movedAway(short) {
			r.t.Report.Problems = append(r.t.Report.Problems, fmt.Sprintf("%s is removed, turned off or edited, and could not be tried as it was: %s.", short, d.denied))
		} else if !d.edited && !r.movedAway(short) {
			quiet = append(quiet, short)
		}
	}
	for d := range r.oldTests {
		if r.branch.Now(d) == nil && !slices.ContainsFunc(told, func(short string) bool { return isNamed(short, d) }) {
			quiet = append(quiet, d.Name)
		}
	}
	if len(quiet) > 0 {
		r.t.Report.Add(report.Finding{Kind: testDropped, Level: report.LevelNote, Command: r.frozenCommand(), Message: "Removed or turned off: " + report.List(quiet) + "."}, "")
	}
}

// frozenCommand runs the old tests on the new code.
func (r *run) frozenCommand() report.Command {
	return r.t.Command("prove", "--frozen", r.t.Report.Base[:12])
}

func (r *run) reportBroken(d drop) {
	what := "is removed or turned off, and would fail on the new code. Keep it"
	if d.edited {
		what = "has lost a case or a check, and as it was written it fails on the new code. Put that back"
	}
	r.t.Report.Add(report.Finding{Kind: testDropped, Level: report.LevelFail, File: d.broken.at.File, Tests: []string{d.name}, Command: r.frozenCommand(),
		Message: fmt.Sprintf("%s %s; or, if the change is meant, make it expect what is right now.\n%s", d.suite.Short(d.name), what, report.Gist(d.broken.Message))}, "")
}

// reportUnrun is reportDropped for a refactoring, which has no verdict without them.
func (r *run) reportUnrun() {
	var unrun []string
	for _, d := range r.dropped {
		if short := d.suite.Short(d.name); d.edited && d.broken != nil {
			r.reportBroken(d)
		} else if !d.edited && !r.accountedFor(short) {
			unrun = append(unrun, short)
		}
	}
	if len(unrun) > 0 {
		r.t.Report.Problems = append(r.t.Report.Problems, "These passed on the old tree and do not run on the new, so nothing shows that what they checked still holds: "+report.List(unrun)+".")
	}
}

// oldTests yields the old versions of the tests in changed files.
func (r *run) oldTests(yield func(*source.Decl) bool) {
	for _, c := range r.branch.Changes {
		if c.Old == "" || c.Special || r.branch.Old.RoleOf(c.Old) != layout.Test {
			continue
		}
		for d := range r.branch.Old.Source(c.Old).Root.All() {
			if d.Role == source.Test && !yield(d) {
				return
			}
		}
	}
}

func isNamed(short string, d *source.Decl) bool {
	return slices.Contains(source.Words(short), d.Name) || len(short) >= len(d.Name) && short[len(short)-len(d.Name):] == d.Name
}

// accountedFor reports whether a test is gone from the source, which is told elsewhere, or has run in another place.
func (r *run) accountedFor(short string) bool {
	moved := r.movedAway(short)
	for d := range r.oldTests {
		today := r.branch.Now(d)
		if isNamed(short, d) && (today == nil || moved && slices.ContainsFunc(r.subjects(), func(s *subject) bool { return s.decl == today })) {
			return true
		}
	}
	return false
}

// movedAway reports whether a test has only got another name or file.
func (r *run) movedAway(short string) bool {
	for d := range r.oldTests {
		if today := r.branch.Now(d); isNamed(short, d) && today != nil && (today.Name != d.Name || today.File.Path != d.File.Path) {
			return true
		}
	}
	return false
}
