package prove

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/engine/branch"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// A droppedTest is an old one that does not run on the new tree, or that fails there as it was written.
type droppedTest struct {
	suite  *lang.Suite
	name   string
	edit   *branch.TestEdit // what the change does to it, if that is known
	edited bool             // it still runs
	broken *cause           // how it fails on the new code, if the change hides that
	// updated is set if it fails on the new code, and today's tests expect what that does.
	updated bool
	denied  string // why the sandbox has kept it from telling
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

// drop adds to the dropped tests, in place of what was known of one.
func (p *Proof) drop(d droppedTest) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.dropped = append(filter(p.dropped, func(other droppedTest) bool { return other.name != d.name }), d)
}

// reportDropped names the tests that are gone or turned off. One that the new code fails is a failure.
func (p *Proof) reportDropped() {
	var covered, harmless []string
	p.reportBroken(p.dropped)
	for _, same := range byEdit(filter(p.dropped, func(d droppedTest) bool { return d.updated })) {
		p.reportUpdated(same)
	}
	for _, d := range p.dropped {
		short := d.suite.Short(d.name)
		covered = append(covered, short)
		switch {
		case d.broken != nil, d.updated, p.hasMoved(short):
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

// byEdit parts some tests by what the change does to them.
func byEdit(tests []droppedTest) [][]droppedTest {
	return partition(tests, func(a, b droppedTest) bool {
		return a.edit != nil && a.edit == b.edit && a.edited == b.edited
	})
}

// droppedFinding returns a finding about some tests that have one edit, and their names for its message.
func (p *Proof) droppedFinding(tests []droppedTest, level report.Level) (f report.Finding, list string) {
	f = report.Finding{Kind: testDropped, Level: level, Command: p.oldTestsCommand()}
	if e := tests[0].edit; e != nil {
		f.File, f.Line, f.Diff = p.branch.Excerpt(e)
	}
	for _, d := range tests {
		f.Tests = append(f.Tests, d.name)
	}
	if list = tests[0].suite.Short(tests[0].name); len(tests) > 1 {
		list += " (and " + report.Count(len(tests)-1, "more test") + ")"
	}
	return f, list
}

// reportBroken reports the failures that the change hides.
func (p *Proof) reportBroken(dropped []droppedTest) {
	for _, tests := range byEdit(filter(dropped, func(d droppedTest) bool { return d.broken != nil })) {
		what := "is removed or turned off, and would fail on the new code. Keep it"
		if tests[0].edited {
			what = "has lost a case or a check, and as it was written it fails on the new code. Put that back"
		}
		f, list := p.droppedFinding(tests, report.LevelFail)
		f.File = cmp.Or(f.File, tests[0].broken.at.File)
		f.Message = fmt.Sprintf("%s %s; or, if the change is meant, make it expect what is right now.\n%s",
			list, what, report.Gist(tests[0].broken.Message))
		p.engine.Report.Add(f, "")
	}
}

// maxSwaps is how many changed values a note quotes. Its lines show the rest.
const maxSwaps = 3

// reportUpdated shows the reviewer that some tests have changed together with the code.
func (p *Proof) reportUpdated(tests []droppedTest) {
	f, list := p.droppedFinding(tests, report.LevelNote)
	var values, quotes []string
	if e := tests[0].edit; e != nil {
		for _, swap := range p.branch.Swaps(e) {
			if len(values) < maxSwaps {
				values, quotes = append(values, "was "+swap.Was+", now "+swap.Now), append(quotes, swap.Was, swap.Now)
			}
		}
	}
	f.Message = strings.TrimSuffix("The change alters what "+list+" expects: "+strings.Join(values, "; "), ": ") +
		". As it was written, it fails on the new code."
	if !tests[0].edited {
		f.Message = list + " is removed, and would fail on the new code. Its feature is gone, or a new test has its inputs."
	}
	f.Quote(quotes...)
	p.engine.Report.Add(f, "refitted")
}

// reportUnrun is reportDropped for a refactoring, which has no verdict without them.
func (p *Proof) reportUnrun() {
	var unrun []string
	p.reportBroken(filter(p.dropped, func(d droppedTest) bool { return d.edited }))
	for _, d := range p.dropped {
		if short := d.suite.Short(d.name); !d.edited && !p.accountedFor(short) {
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
