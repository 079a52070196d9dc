package prove

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/engine/branch"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// maxCommand is the length above which a finding's command does not name its tests.
const maxCommand = 300

// sameTable reports whether two tests are rows of one table.
func sameTable(a, b *testCase) bool {
	// A statement such as an exported object can declare tests too.
	isDeclared := func(t *testCase) bool { return t.decl != nil && t.decl.Parent != nil && t.decl.Role != source.Group }
	if isDeclared(a) && isDeclared(b) { // a title may have brackets that are no parameters
		return a.group == b.group && a.decl == b.decl
	}
	return a.group == b.group && lang.WithoutParameters(a.name) == lang.WithoutParameters(b.name)
}

func byTable(tests []*testCase) [][]*testCase { return partition(tests, sameTable) }

// byCause parts red tests by where and why they failed.
func byCause(tests []*testCase) [][]*testCase {
	return partition(tests, func(a, b *testCase) bool {
		return a.cause.at.String() == b.cause.at.String() && a.cause.reason == b.cause.reason
	})
}

// listOf names some tests in a message.
func listOf(tests []*testCase) string {
	var shorts []string
	for _, rows := range byTable(tests) {
		short := rows[0].short()
		if len(rows) > 1 {
			short += " (and " + report.Count(len(rows)-1, "more row") + ")"
		}
		shorts = append(shorts, short)
	}
	return report.List(shorts)
}

// addFinding adds one about some tests. With no place, it is at the first of them.
func (p *Proof) addFinding(kind string, level report.Level, at runner.Frame, tests []*testCase, message string) {
	first := tests[0]
	if at.File == "" && first.decl != nil {
		at = placeOf(first.decl)
	}
	var tops []string
	for _, t := range tests {
		tops = append(tops, t.top().name)
	}
	command := p.command("--run", first.suite.Pattern(tops...))
	isUnloadedFile := first.decl != nil && first.decl.Parent == nil && first.onNew.Faulted
	if len(command.String()) > maxCommand || isUnloadedFile || first.needsOthers {
		command = p.command()
	}
	p.engine.Report.Add(report.Finding{
		Kind: kind, Level: level, File: at.File, Line: at.Line, Tests: names(tests), Command: command,
		Message: strings.TrimSpace(message),
	}, "")
}

// addFailure adds a finding at the place where some tests failed, and quotes the failure after the message.
func (p *Proof) addFailure(kind string, level report.Level, tests []*testCase, message string) {
	c := tests[0].cause
	message += "\n" + report.Gist(c.Message)
	if kind == notGreen {
		message += lang.Advice(c.Message)
	}
	p.addFinding(kind, level, c.at, tests, message)
}

// toReport returns the tests and methods of some statuses that findings are about.
func (p *Proof) toReport(statuses ...string) []*testCase {
	return filter(findingSubjects(p.tests()), func(t *testCase) bool { return slices.Contains(statuses, t.status) })
}

func (p *Proof) reportFindings() {
	p.dropDenied()
	for _, tests := range byCause(redsToBlame(p.toReport(notGreen))) {
		p.addFailure(notGreen, report.LevelFail, tests, "Not passing on the new code: "+listOf(tests)+"."+tests[0].orderNote)
	}
	for _, rows := range byTable(p.toReport(flaky)) {
		t := rows[0]
		rates := fmt.Sprintf("%d of %d runs on the new code", t.onNew.Reds, t.onNew.Runs)
		if !p.Red {
			rates += fmt.Sprintf(", and %d of %d on the old", t.onOld.Reds, t.onOld.Runs)
		}
		p.addFailure(flaky, report.LevelFail, rows, listOf(rows)+" failed "+rates+", so neither result shows anything.")
	}
	for _, tests := range byCause(p.toReport(wrongReason)) {
		p.reportWrongReason(tests)
	}
	if p.Refactor {
		for _, rows := range byTable(p.toReport(red)) {
			message := listOf(rows) + " fails on the old code, so this is more than a refactoring."
			p.addFailure("behaviour-changed", report.LevelFail, rows, message)
		}
	}
	p.reportNeverRed()
	p.reportSubtests()
	p.reportChance()
	crashing := filter(p.toReport(proven, red), func(t *testCase) bool { return t.cause.reason == codeCrash })
	for _, tests := range byCause(crashing) {
		if len(byTable(tests)) > 1 && !p.Red && !p.usesStubs(tests[0]) {
			message := listOf(tests) + " crash at this one place of the old code, so they are one proof, not several."
			p.addFinding("one-proof", report.LevelNote, tests[0].cause.at, tests, message)
		}
	}
	for _, rows := range byTable(p.toReport(proven)) {
		// The comment may be meant for one of its subtests or specs.
		t := rows[0]
		hasParts := len(t.specs) > 0 || slices.ContainsFunc(t.subtests, func(s *testCase) bool { return s.status == guard })
		if t.guard != "" && t.ranOn.stubs == nil && !hasParts {
			message := listOf(rows) + " is marked as a guard, but fails on the old code. Remove the comment."
			p.addFinding("stale-guard", report.LevelNote, runner.Frame{}, rows, message)
		}
	}
}

// redsToBlame leaves out the tests that are red only because their run is, if a test of that run has itself failed.
func redsToBlame(reds []*testCase) []*testCase {
	return filter(reds, func(t *testCase) bool {
		return t.cause.reason != outsideTest ||
			!slices.ContainsFunc(reds, func(other *testCase) bool { return other.group == t.group && !other.onNew.Faulted })
	})
}

// reportChance notes the tests that have a steady status, but may owe it to luck.
func (p *Proof) reportChance() {
	for _, rows := range byTable(p.toReport(proven, guard, neverRed)) {
		if retried := filter(rows, func(t *testCase) bool { return len(t.onNew.Retried) > 0 }); len(retried) > 0 {
			p.addFinding(flaky, report.LevelNote, runner.Frame{}, retried, listOf(retried)+
				" passes, but at times only when the runner tries it again.\n"+report.Gist(retried[0].onNew.Retried[0].Message))
		}
		if t := rows[0]; t.status == proven && p.Runs == 0 && t.mayBeChance(t.onOld) && t.onOld.Runs < rateRuns {
			p.engine.NoteUnchecked("whether "+t.name+" always fails on the old code", report.FewRuns.With(t.onOld.Runs))
		}
	}
}

// reportWrongReason is for tests with the same cause.
func (p *Proof) reportWrongReason(tests []*testCase) {
	t, list, where, level := tests[0], listOf(tests), " on the old code", report.LevelFail
	needsNoRed := func(t *testCase) bool { return t.touch.Level == branch.TouchedUp || t.guard != "" }
	if p.Red {
		where = ""
	} else if !p.Refactor && every(tests, needsNoRed) {
		level = report.LevelNote
	}
	why := reasonWords[t.cause.reason]
	switch {
	case !p.Refactor && every(tests, p.setupCrashesOnStub):
		p.addFinding(wrongReason, report.LevelNote, t.cause.at, tests,
			"Not proven, since their set-up needs more than a stub of "+report.List(p.stubNames(t))+" gives: "+list+".")
	case !p.Refactor && every(tests, (*testCase).stubsDoNotLoad):
		p.addFinding(wrongReason, report.LevelNote, runner.Frame{}, tests,
			"Not proven, since the old code does not load with stubs of the new names: "+list+".\n"+
				report.Gist(t.cause.Message))
	case !p.Refactor && every(tests, p.lacksStub):
		p.addFailure(wrongReason, report.LevelNote, tests,
			"Not proven, since the old code lacks a name that no stub could be made of: "+list+".")
	case t.cause.own() && t.ranOnReplacedCode():
		p.addFinding(wrongReason, level, runner.Frame{}, tests, list+" could only run with "+
			report.List(t.ranOn.stubs.Replaced)+" of the old code replaced by a stub, so its red shows nothing.")
	case t.cause.own():
		p.addFinding(wrongReason, level, runner.Frame{}, tests,
			list+" uses names that the old code lacks, so it cannot show that the two behave alike.")
	case len(byTable(tests)) > 1 && t.cause.reason != loadFailure && !t.onOld.Faulted && !t.onNew.Faulted:
		p.addFailure(sharedFailure, level, tests, list+" all die here"+where+", before their own checks: each "+why+
			". Let the scaffolding carry on, and have each test check for itself.")
	default:
		p.addFailure(wrongReason, level, tests, list+" is red"+where+", but not for its own reason: it "+why+".")
	}
}

func (p *Proof) reportNeverRed() {
	reds := except(findingSubjects(p.tests()), p.toReport(neverRed, guard))
	var touchedUp, noCode, extraRows []*testCase
	for _, rows := range byTable(p.toReport(neverRed)) {
		t := rows[0]
		sharesData := func(other *testCase) bool { return len(common(t.touch.Via, other.touch.Via)) > 0 }
		switch {
		case slices.ContainsFunc(reds, func(other *testCase) bool { return sameTable(t, other) }):
		case !p.Red && !p.branch.HasCode():
			noCode = append(noCode, rows...)
		case !p.mustBeRed(t) && !p.Refactor || slices.ContainsFunc(reds, sharesData):
			touchedUp = append(touchedUp, rows...)
		case t.touch.OnlyRows && !p.Red && t.onOld.Runs > 0 && !p.usesStubs(t):
			extraRows = append(extraRows, rows...)
		case p.has(proven) && t.suite.Conventions().IsGeneral(t.short()):
			p.addFinding(neverRed, report.LevelNote, runner.Frame{}, rows, listOf(rows)+" passes on the old code too.")
		default:
			level, words := p.explainNeverRed(rows)
			p.addFinding(neverRed, level, runner.Frame{}, rows, listOf(rows)+" "+words)
		}
	}
	p.reportExtraRows(extraRows)
	if len(touchedUp) > 0 {
		p.addFinding(neverRed, report.LevelNote, runner.Frame{}, touchedUp,
			"Moved or edited with no new check, and passing on the old code too: "+listOf(touchedUp)+".")
	}
	if len(noCode) > 0 {
		p.addFinding(neverRed, report.LevelNote, runner.Frame{}, noCode, "The change has no production code, "+
			"so nothing shows that these can fail: "+listOf(noCode)+". plumbline mutate or probe can.")
	}
}

// reportExtraRows gives one finding in each file for the old tests that have only gained rows, none of them red.
// Beside a proven test those are welcome: they show that the change leaves such cases alone.
func (p *Proof) reportExtraRows(tests []*testCase) {
	sameFile := func(a, b *testCase) bool {
		return a.decl == b.decl || a.decl != nil && b.decl != nil && a.decl.File == b.decl.File
	}
	for _, same := range partition(tests, sameFile) {
		level, words := p.explainNeverRed(same)
		message := listOf(same) + " " + words
		if len(byTable(same)) > 1 {
			message = "The new rows of " + listOf(same) + " pass on the old code too. Add one that the old code gets wrong."
		}
		if p.has(proven) {
			level, message = report.LevelNote, "The new rows of "+listOf(same)+" hold on the old code too."
		}
		p.addFinding(neverRed, level, runner.Frame{}, same, message)
	}
}

// explainNeverRed returns the words that follow the name of a table which ought to have been red.
func (p *Proof) explainNeverRed(rows []*testCase) (report.Level, string) {
	t, stubs := rows[0], report.List(p.stubNames(rows[0]))
	canFail := filter(rows, func(t *testCase) bool { return t.failsIf != "" })
	switch {
	case p.Red:
		return report.LevelFail, "passes already, so it asks nothing of the code that is to come."
	case t.onOld.Runs == 0:
		return report.LevelFail, "does not run on the old code, so it was never seen to fail. " + report.Gist(t.onOld.Reason)
	case len(canFail) > 0:
		return report.LevelNote, "expects just what a stub gives, but it can fail: it does if " + canFail[0].failsIf + "."
	case p.declarationsOnly(t):
		return report.LevelNote, "cannot run without " + stubs + ", which a stub has to keep as it is."
	case p.usesStubs(t):
		return report.LevelFail, "passes against a stub of " + stubs + " that does nothing, " +
			"and no mutant fails a check of it. Check what the new code does."
	}
	return report.LevelFail, "passes on the old code too." + t.orderNote + " Give it a case that the old code gets " +
		`wrong; or, if it is meant to hold on both, put the comment "plumbline:guard reason" above it.`
}

// conclude lists the tests, and puts the worst findings first.
func (p *Proof) conclude() {
	r := p.engine.Report
	var statuses, parts []string
	for _, t := range filter(p.withSubtests(), func(t *testCase) bool { return t.status != "" }) {
		test := report.Test{Name: t.name, Status: t.status, Package: t.suite.Name, Stubs: p.stubNames(t)}
		if t.decl != nil {
			test.File, test.Line = t.decl.File.Path, t.decl.Line()
		}
		if t.onOld.Runs > 0 {
			test.Repeats = &report.Repeats{Runs: t.onOld.Runs, Failures: t.onOld.Reds}
		}
		if t.cause.reason != 0 {
			test.FailedAt, test.Message = t.cause.at.String(), cmp.Or(t.cause.Message, "it failed with no message")
		}
		r.Tests = append(r.Tests, test)
		statuses = append(statuses, t.status)
	}
	if r.Conclusion != "" {
		parts = append(parts, r.Conclusion)
	}
	if len(statuses) > 0 {
		parts = append(parts, report.Tally("test", statuses))
	}
	if len(r.Hunks) > 0 {
		parts = append(parts, HunkTally(r))
	}
	r.Conclusion = strings.Join(parts, "; ")
	slices.SortStableFunc(r.Findings, func(a, b report.Finding) int { return cmp.Compare(a.Level, b.Level) })
}
