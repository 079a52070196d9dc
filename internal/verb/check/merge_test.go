package check

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/plumbline-dev/plumbline/internal/engine/enginetest"
	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

// ended gives a run the outcome of a stage.
func (r *run) ended(name, status string, reason report.Reason, part report.Report) {
	r.outcomes = append(r.outcomes, &outcome{report.Stage{Name: name, Status: status, Reason: reason}, &part})
}

func TestTheStagesMakeOneReportThatRepeatsNothing(t *testing.T) {
	r, rep := &run{Options: Options{Budget: time.Second}}, report.New("check")
	both, other := report.NotChecked{What: "a", Reason: report.Generated},
		report.NotChecked{What: "a", Reason: report.OverBudget}
	r.ended(mutateStage, report.StagePartial, report.OverBudget,
		report.Report{Problems: []string{"one", "two"}, NotChecked: []report.NotChecked{both, other},
			Mutation: &report.Mutation{}, Mutants: make([]report.Mutant, 1), Request: &report.Request{},
			Sources: map[string]string{"": ""}, Accepted: make([]report.Acceptance, 1)})
	r.ended(proveStage, report.StagePartial, report.CouldNotTell, report.Report{Problems: []string{"one"},
		NotChecked: []report.NotChecked{{What: "b", Reason: report.Generated}, both},
		Tests:      make([]report.Test, 1), Hunks: make([]report.Hunk, 2), Probes: make([]report.Probe, 3),
		Checks: make([]report.Check, 4), Reviews: make([]report.Review, 5)})
	for _, name := range append(shortcutStages, baselineStage, hunksStage, probeStage, blindspotsStage, auditStage, gateStage) {
		r.ended(name, report.StageRan, report.Reason{}, report.Report{})
	}
	r.merge(rep)
	lines(t, fmt.Sprint(rep.Problems), "[one two The budget of 1s ran out before all was checked.]")
	enginetest.Codes(t, rep, "the rest of prove: problem", "b: generated", "a: generated", "a: budget", "review: problem")
	for i, stage := range []string{"", proveStage, "", mutateStage, ""} {
		enginetest.Same(t, rep.NotChecked[i].Stage, stage)
	}
	lines(t, fmt.Sprint(len(rep.Tests), len(rep.Hunks), len(rep.Probes), len(rep.Checks), len(rep.Reviews),
		len(rep.Stages), len(rep.Mutants), len(rep.Sources), len(rep.Accepted),
		rep.Mutation != nil && rep.Request != nil), "1 2 3 4 5 13 1 1 1 true")
}

func TestWhatShowsTheCodeToBeWrongComesFirst(t *testing.T) {
	r, rep, part := &run{}, report.New("check"), report.Report{}
	for kind := range strings.FieldsSeq("survived never-ran! not-green survived! flaky! uncovered! failed! empty!") {
		part.Findings = append(part.Findings, finding(kind, "", 0))
	}
	part.Findings[5].Claim = "a promise"
	r.ended(gateStage, report.StageRan, report.Reason{}, part)
	r.merge(rep)
	lines(t, kinds(rep)+" "+rep.Findings[0].Stage,
		"failed! flaky! empty! uncovered! survived! never-ran! survived not-green gate")
}

func TestTwoFindingsThatOneChangeSettlesAreOne(t *testing.T) {
	const file = "go/low/a.go"
	with := func(f report.Finding, before, after string) report.Finding {
		f.Diff = &report.Diff{Before: strings.Split(before, "\n"), After: strings.Split(after, "\n")}
		return f
	}
	hunk, probe, survivor := finding("unpinned-hunk!", file, 3), with(finding("probe-unmet!", file, 0), "> 1", ">2"),
		with(finding("survived!", file, 4), "if n >\n1 {", "if n > 2 {")
	hunk.Last = 4
	for fact, c := range map[string]struct {
		all  []report.Finding
		want string
	}{
		"one test": {[]report.Finding{
			finding("dead-assertion", "", 0, "A"), finding("never-red!", "", 0, "B", "A"),
		}, "never-red+dead-assertion"},
		"more tests than that": {[]report.Finding{
			finding("never-red!", "", 0, "A"), finding("dead-assertion", "", 0, "A", "B"),
		}, "never-red dead-assertion"},
		"another test": {[]report.Finding{
			finding("never-red!", file, 2, "A"), finding("dead-assertion", file, 3, "B"),
		}, "never-red dead-assertion"},
		"one function": {[]report.Finding{finding("never-red", file, 3), finding("dead-assertion", file, 4)},
			"never-red+dead-assertion"},
		"no function": {[]report.Finding{finding("wrong-reason!", file, 1), finding("asserting-fake", file, 1)},
			"wrong-reason asserting-fake"},
		"another file": {[]report.Finding{finding("wrong-reason!", file, 3), finding("asserting-fake", "other", 3)},
			"wrong-reason asserting-fake"},
		"no file": {[]report.Finding{finding("wrong-reason!", "", 3), finding("asserting-fake", "", 3)},
			"wrong-reason asserting-fake"},
		"no edit is shown": {[]report.Finding{finding("unfixed!", file, 0), survivor}, "unfixed survived"},
		"another result":   {[]report.Finding{with(probe, "> 1", "> 3"), survivor}, "probe-unmet survived"},
		"a note is settled once": {[]report.Finding{finding("never-red", "", 0, "A"), finding("dead-assertion!", "", 0, "A"),
			finding("dead-assertion!", "", 0, "A")}, "dead-assertion dead-assertion"},
		"no such file": {[]report.Finding{
			finding("wrong-reason!", "none", 3), finding("asserting-fake", "none", 3),
		}, "wrong-reason asserting-fake"},
		"only the second fails": {[]report.Finding{
			finding("never-red", "", 0, "A"), finding("dead-assertion!", "", 0, "A"), finding("dead-assertion", "", 0, "B"),
		},
			"dead-assertion dead-assertion"},
		"within a hunk": {[]report.Finding{hunk, finding("uncovered!", file, 3), survivor}, "unpinned-hunk+uncovered"},
		"outside it": {[]report.Finding{hunk, finding("uncovered!", file, 2), finding("survived!", file, 5),
			finding("survived!", "other", 3)}, "unpinned-hunk uncovered survived survived"},
		"one edit": {[]report.Finding{hunk, probe, survivor}, "unpinned-hunk probe-unmet+survived"},
		"another edit": {[]report.Finding{
			with(probe, "> 1", "> 3"), with(probe, "none", "x"), with(survivor, "n", "n"),
		}, "probe-unmet probe-unmet survived"},
		"no edit, or not in": {[]report.Finding{probe, finding("unfixed!", file, 0), finding("uncovered!", file, 0),
			with(finding("survived!", "other", 0), ">1", ">2")}, "probe-unmet unfixed uncovered survived"},
	} {
		rep := &report.Report{Findings: c.all}
		newScene("").dropDuplicates(rep)
		var got []string
		for _, f := range rep.Findings {
			got = append(got, strings.ReplaceAll(f.Message, "\n", "+"))
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s: %q", fact, got)
		}
	}
	survivor.Claim, survivor.Mutants = "a promise", []string{"m1"}
	rep := &report.Report{Findings: []report.Finding{hunk, survivor}}
	newScene("").dropDuplicates(rep)
	lines(t, fmt.Sprint(rep.Findings[0].Claim, rep.Findings[0].Mutants), "a promise[m1]")
}

func TestAHunkWhoseMutantsAllDieSuitsARefactoringThatDrawsAHelperOut(t *testing.T) {
	const head, tests = "-- a.go --\npackage m\n", "-- a_test.go --\npackage m\nimport \"testing\"\nfunc TestOld(t " +
		"*testing.T) { if Old() != 2 { t.Error() } }\n"
	root := enginetest.Repo(t, enginetest.Go+head+"func Old() int { return 2 }\n"+tests,
		head+"func Old() int { return two() }\n-- b.go --\npackage m\nfunc two() int { return 2 }\n"+tests+
			"func TestTwo(t *testing.T) { if two() != 2 { t.Error() } }")
	r := &run{Options: options(root, Options{})}
	rep, _ := r.check(t.Context(), &enginetest.Observer{})
	lines(t, course(rep), "pass [unpinned-hunk]", "baseline: 2 tests: 2 passed", "prove: 1 test: 1 proven",
		"hunks: 2 hunks: 1 unpinned, 1 pinned", "mutate: * mutants: * killed", "blindspots: 0 findings", "audit: 0 findings")

	at := func(file string, line int, status mutant.Status, accepted string) report.Mutant {
		return report.Mutant{
			Mutant: mutant.Mutant{File: file, Line: line}, Verdict: mutant.Verdict{Status: status}, Accepted: accepted,
		}
	}
	killed := at("a.go", 2, mutant.Killed, "")
	for i, c := range []struct {
		mutants []report.Mutant
		fix     bool
		want    string
	}{
		{[]report.Mutant{killed, at("a.go", 3, mutant.Survived, "why"), at("a.go", 1, mutant.Survived, ""),
			at("a.go", 4, mutant.Survived, ""), at("b.go", 2, mutant.Survived, "")}, false, "other! unpinned-hunk"},
		{[]report.Mutant{killed, at("a.go", 3, mutant.Survived, "")}, false, "other! unpinned-hunk!"},
		{nil, false, "other! unpinned-hunk!"},
		{[]report.Mutant{killed}, true, "other! unpinned-hunk!"},
	} {
		rep := &report.Report{
			Findings: []report.Finding{finding("other!", "a.go", 2), finding("unpinned-hunk!", "a.go", 2)}, Mutants: c.mutants,
		}
		rep.Findings[0].Last, rep.Findings[1].Last, r.Fix = 3, 3, c.fix
		if r.excuseHunks(rep); kinds(rep) != c.want {
			t.Errorf("case %d: %s", i, kinds(rep))
		}
	}
}

func TestAMergedReportHasTheProofsLevelsAndNoFindingTwice(t *testing.T) {
	r, rep := newScene(""), report.New("check")
	hunk, note := finding("unpinned-hunk!", "a.go", 1), report.NotChecked{What: "a", Reason: report.Generated}
	hunk.Last, r.Fix = 1, true
	r.ended(baselineStage, report.StageRan, report.Reason{}, report.Report{NotChecked: []report.NotChecked{note}})
	r.ended(proveStage, report.StageRan, report.Reason{}, report.Report{
		Findings: []report.Finding{hunk, finding("survived!", "a.go", 1)}, NotChecked: []report.NotChecked{note},
	})
	r.merge(rep)
	lines(t, fmt.Sprint(kinds(rep), rep.NotChecked[:2]),
		"unpinned-hunk![{a {generated *}  } {hunks {nothing-to-check there is no change}  }]")
	rep.Findings, rep.Mutants, r.Fix = []report.Finding{hunk}, []report.Mutant{
		{Mutant: mutant.Mutant{File: "a.go", Line: 1}, Verdict: mutant.Verdict{Status: mutant.Killed}},
	}, false
	r.excuseHunks(rep)
	lines(t, kinds(rep), "unpinned-hunk!")
	empty, bare := report.New("check"), newScene("")
	bare.outcomes = []*outcome{
		{report.Stage{Name: baselineStage}, report.New("")}, {report.Stage{Name: proveStage}, report.New("")},
	}
	bare.merge(empty)
	enginetest.Same(t, empty.Findings != nil, true)
}
