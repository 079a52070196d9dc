package prove

import (
	"context"
	"fmt"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/layout"
	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/runner"
	"github.com/plumbline-dev/plumbline/internal/source"
	"github.com/plumbline-dev/plumbline/internal/trial"
)

const testDropped = "test-dropped"

// A drop is a test that passed on the old tree, and does not run on the new.
type drop struct {
	suite  *trial.Suite
	name   string
	broken *cause // how it fails on the new code, if it does
}

// tryDropped runs those on the new code, as they were written and with their old settings.
func (p *Proof) tryDropped(ctx context.Context, g *group, before runner.Result) (drops []drop, err error) {
	drops = dropsOf(g, before)
	if len(drops) == 0 || !p.branch.HasCode() {
		return drops, nil
	}
	code, err := p.t.Code(p.branch.OldTests())
	if err != nil {
		return nil, err
	}
	defer code.Close()
	var results []runner.Result
	for len(results) < leastRuns && (len(results) == 0 || !results[0].Passed) {
		result, err := p.t.Run(ctx, code, g.suite, trial.Request{Limits: p.t.Limits(before.Usage), Alone: true})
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
		if trial.Outcome(g.suite, before, test.Name).Green() && trial.Outcome(g.suite, *g.first, test.Name).Runs == 0 {
			drops = append(drops, drop{suite: g.suite, name: test.Name})
		}
	}
	return drops
}

// blame reads a drop's runs on the new code. One that fails for want of a name has gone with the code that it was for.
func (d *drop) blame(l *layout.Layout, results []runner.Result) {
	if tally := trial.Outcomes(d.suite, results, d.name); tally.Red() {
		if c := bestCause(l, nil, tally); c.own() && c.Kind != runner.Missing {
			d.broken = &c
		}
	}
}

// reportDropped names the tests that are gone or turned off. One that the new code fails is a failure.
func (p *Proof) reportDropped() {
	var told, quiet []string
	for _, d := range p.dropped {
		short := d.suite.Short(d.name)
		if told = append(told, short); d.broken != nil {
			p.t.Report.Add(report.Finding{Kind: testDropped, Level: report.LevelFail, File: d.broken.at.File, Tests: []string{d.name}, Repro: p.t.Command("prove", "--frozen", p.t.Report.Base[:12]),
				Message: fmt.Sprintf("%s is removed or turned off, and would fail on the new code. Keep it; or, if the change is meant, make it expect what is right now.\n%s", short, report.Gist(d.broken.Message))}, "")
		} else if !p.movedAway(short) {
			quiet = append(quiet, short)
		}
	}
	for d := range p.oldTests {
		if p.branch.Now(d) == nil && !slices.ContainsFunc(told, func(short string) bool { return isNamed(short, d) }) {
			quiet = append(quiet, d.Name)
		}
	}
	if len(quiet) > 0 {
		p.t.Report.Add(report.Finding{Kind: testDropped, Level: report.LevelNote, Repro: p.t.Command("prove", "--frozen", p.t.Report.Base[:12]), Message: "Removed or turned off: " + report.List(quiet) + "."}, "")
	}
}

// oldTests yields the old versions of the tests in changed files.
func (p *Proof) oldTests(yield func(*source.Decl) bool) {
	for _, c := range p.branch.Changes {
		if c.Old == "" || c.Special || p.branch.Old.RoleOf(c.Old) != layout.Test {
			continue
		}
		for d := range p.branch.Old.Source(c.Old).Root.All() {
			if d.Role == source.Test && !yield(d) {
				return
			}
		}
	}
}

func isNamed(short string, d *source.Decl) bool {
	return slices.Contains(source.Words(short), d.Name) || len(short) >= len(d.Name) && short[len(short)-len(d.Name):] == d.Name
}

// movedAway reports whether a test has only got another name or file.
func (p *Proof) movedAway(short string) bool {
	for d := range p.oldTests {
		if today := p.branch.Now(d); isNamed(short, d) && today != nil && (today.Name != d.Name || today.File.Path != d.File.Path) {
			return true
		}
	}
	return false
}
