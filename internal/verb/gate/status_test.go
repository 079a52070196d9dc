package gate

import (
	"context"
	"slices"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/repo/receipt"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// reportOf returns a new report of a gate.
func (p project) reportOf(g *gate, a scope) *report.Report {
	p.t.Helper()
	g.report = report.New("test")
	if err := g.fillReport(p.t.Context(), a); err != nil {
		p.t.Fatal(err)
	}
	g.report.Conclude()
	return g.report
}

// owing returns a gate with a check of each status that is owed, which has that for its name.
func owing(t *testing.T) (project, *gate) {
	p := newProjectEvenIfShort(t, check(neverRan, "x")+check(skipped, "x")+check(stale, "x")+check(empty, "x")+
		check(flaky, "x")+check(failed, "x"), "")
	g := p.look("")
	p.ran(g, skipped, receipt.Skipped)
	p.ran(g, stale, receipt.Void)
	p.ran(g, empty, receipt.Empty)
	p.ran(g, flaky, receipt.Failed, receipt.Passed)
	p.ran(g, failed, receipt.Failed)
	return p, g
}

func TestEachOwedCheckFailsTheGateAndSaysWhatToDo(t *testing.T) {
	p, _ := owing(t)
	r := p.status()
	same(t, r.Command+" "+statuses(r), "gate status fail: never-ran=never-ran skipped=skipped stale=stale empty=empty "+
		"flaky=flaky failed=failed")
	sameLines(t, describe(r),
		"plumbline.toml:16 fail failed: failed: its note.", "$ plumbline gate run failed",
		"plumbline.toml:13 fail flaky: flaky: it has both passed and failed *",
		"Find the cause: one more pass does not clear it.", "$ plumbline gate run flaky --runs 9",
		"plumbline.toml:10 fail empty: empty: its note.", "Look at its filter, and at what makes its tests skip.",
		"$ plumbline gate run empty",
		"plumbline.toml:1 fail never-ran: never-ran: there is no receipt for it.", "$ plumbline gate run never-ran",
		"plumbline.toml:4 fail skipped: skipped: its note *", "$ plumbline gate run skipped",
		"plumbline.toml:7 fail stale: stale: its note.", "$ plumbline gate run stale")
	same(t, r.Conclusion, "6 checks: 1 never-ran, 1 skipped, 1 stale, 1 empty, 1 flaky, 1 failed; still owed: never-ran, "+
		"skipped, stale and 3 more")
}

func TestAReportFailsOnlyForWhatIsInItsScope(t *testing.T) {
	p, g := owing(t)
	for fact, c := range map[string]struct {
		a    scope
		want string
	}{
		"nothing":            {scope{}, "never-ran skipped stale empty flaky failed"},
		"what was asked for": {scope{asked: g.config.Checks[2:4]}, "empty! stale! never-ran skipped flaky failed"},
		"only reds, if cut short": {scope{asked: g.config.Checks, cutShort: true},
			"failed! flaky! empty! never-ran skipped stale"},
	} {
		if got := kinds(p.reportOf(g, c.a)); got != c.want {
			t.Errorf("%s: got %q, want %q", fact, got, c.want)
		}
	}
}

func TestTheGatePassesWhenNothingIsOwed(t *testing.T) {
	p := newProjectEvenIfShort(t, check("a", "x")+manual("b")+check("c", "x")+deferring("a")+deferring("c"), commit)
	g := p.look("")
	p.ran(g, "a", receipt.Passed)
	p.ran(g, "b", receipt.Attested)
	r := must(Status(t.Context(), p.options(), "HEAD"))
	same(t, statuses(r), "pass: a=passed b=attested c=deferred")
	same(t, describe(r), "not checked: c: deferred until 2999-01-01: no board; evidence: ask Ann")
	same(t, r.Conclusion, "Commit "+g.current.commit[:12]+", 3 checks: 1 passed, 1 attested, 1 deferred")
}

func TestADeferralDoesNotApplyToACheckThatIsNamed(t *testing.T) {
	p := newProjectEvenIfShort(t, check("a", "x")+check("b", "x")+deferring("a")+deferring("b"), commit)
	g := p.look("")
	same(t, statuses(p.reportOf(g, scope{asked: g.config.Checks[:1]})), "pass: a=deferred b=deferred")
	r := p.reportOf(g, scope{asked: g.config.Checks[:1], byName: true})
	same(t, statuses(r), "fail: a=never-ran b=deferred")
	same(t, r.Conclusion, "2 checks: 1 never-ran, 1 deferred; still owed: a")
}

func TestAManualCheckSaysWhatAPersonMustDo(t *testing.T) {
	sameLines(t, describe(newProjectEvenIfShort(t, manual("c"), "").status()),
		"plumbline.toml:1 fail never-ran: c: nobody has attested it.", "A person must: look at it",
		"$ plumbline gate attest c --note 'what you saw'")
}

func TestAGateWithNoCheckCannotTell(t *testing.T) {
	r := newProjectEvenIfShort(t, "", commit+"git sparse-checkout set --no-cone '/*' '!a.txt'").status()
	same(t, statuses(r)+r.Conclusion, "unverified:")
	same(t, describe(r), "problem: "+noChecks)
}

func TestStatusPassesAUsageErrorOn(t *testing.T) {
	sameLines(t, usage(Status(t.Context(), newProjectEvenIfShort(t, "", "").options(), "nowhere")),
		"nowhere is not a commit here; *")
}

func TestARunOfThisCommandThatDidNotPassIsNotHiddenByAnEarlierPass(t *testing.T) {
	p := newProjectEvenIfShort(t,
		check("killed", "x")+check("moved", "x")+check("red", "x")+check("first", "x")+check("gone", "x"), "")
	g := p.look("")
	failedRuns := map[string]receipt.Receipt{}
	for _, c := range g.config.Checks {
		r := g.newReceipt(c)
		r.Outcome, r.Note, r.ExitCode = receipt.Failed, "just now", new(3)
		switch c.Name {
		case "killed":
			r.Outcome = receipt.Void
		case "moved", "gone":
			r.Key = listed("", nil).key(c)
		}
		if c.Name != "first" && c.Name != "gone" {
			p.ran(g, c.Name, receipt.Passed)
		}
		same(t, g.store.Put(r), nil)
		failedRuns[c.Name] = r
	}
	r := p.reportOf(g, scope{asked: g.config.Checks, failedRuns: failedRuns})
	same(t, statuses(r), "fail: killed=failed moved=failed red=flaky first=failed gone=failed")
	same(t, r.Checks[0].Reason, "just now")
	same(t, *r.Checks[0].ExitCode, 3)
}

func TestARedPointsToItsLogWhileThatIsKept(t *testing.T) {
	p := newProjectEvenIfShort(t, check("red", "x")+check("void", "x")+check("lost", "x"), "")
	g := p.look("")
	log := must(g.store.KeepLog(nil))
	for i, outcome := range []receipt.Outcome{receipt.Failed, receipt.Void, receipt.Failed} {
		r := g.newReceipt(g.config.Checks[i])
		r.Outcome, r.Note, r.Log = outcome, "note", []string{log, log, "lost.log"}[i]
		same(t, g.store.Put(r), nil)
	}
	r := p.reportOf(g, scope{})
	sameLines(t, describe(r), "* red: note.", "Its output is in .git/plumbline/logs/"+log, "$ *", "* void: note.", "$ *",
		"* lost: note.", "$ *")
	same(t, r.Checks[1].Log, ".git/plumbline/logs/"+log)
	same(t, r.Checks[2].Log, "")
}

func TestWhatDoesNotShutTheGateIsANote(t *testing.T) {
	p := newProjectEvenIfShort(t, check("dead", "x", `inputs = ["gone"]`)+check("half", "x", `inputs = ["gone", "a.txt"]`)+
		check("once", "x")+deferral("general"),
		commit+"mkdir .git/info; cp .gitignore .git/info/exclude; git sparse-checkout set --no-cone '/*' '!.gitignore'")
	g := p.look("")
	p.ran(g, "dead", receipt.Passed)
	p.ran(g, "half", receipt.Passed)
	p.ran(g, "once", receipt.Failed)
	p.ran(g, "once", slices.Repeat([]receipt.Outcome{receipt.Passed}, 10)...)
	p.write(".git/plumbline/receipts/odd.receipt.json", "")
	same(t, g.openStore(), nil)
	r := p.reportOf(g, scope{whole: true})
	same(t, r.Verdict, report.Pass)
	sameLines(t, describe(r),
		"plumbline.toml:1 note dead-glob: The inputs of dead match no file, so its receipts are bound to all files.",
		"$ plumbline gate status",
		"plumbline.toml:5 note dead-glob: Among the inputs of half, no file matches gone.", "$ plumbline gate status",
		"plumbline.toml:9 note once-red: once failed on these same files *", "$ plumbline gate run --again once",
		":0 note damaged-receipt: The receipt .git/plumbline/receipts/odd.receipt.json counts for no pass: its name is not "+
			"that of a receipt.", "$ plumbline gate status",
		"not checked: .gitignore: not checked out, so a check that runs here does not see it",
		"not checked: general: on the record: *")
	p.ran(g, "once", receipt.Empty)
	same(t, kinds(p.reportOf(g, scope{})), "dead-glob dead-glob empty damaged-receipt")
}

func TestAWeakenedCheckFailsOnlyTheWholeGate(t *testing.T) {
	p := newProjectEvenIfShort(t, check("gone", "x"), commit+"git checkout -qb work")
	p.configure(check("a", "y") + check("b", "y"))
	g := p.look("")
	p.ran(g, "a", receipt.Empty)
	p.ran(g, "b", receipt.Passed, receipt.Failed)
	same(t, kinds(p.reportOf(g, scope{whole: true})), "flaky! weakened! empty!")
	same(t, kinds(p.reportOf(g, scope{asked: g.config.Checks})), "flaky! empty! weakened")
}

func TestAFindingsCommandGivesTheSameStatusAgain(t *testing.T) {
	g := &gate{Options: Options{Base: "v1", From: []string{"a", "b c"}}, current: &version{commit: "0123456789abcdef"}}
	same(t, g.statusCommand().String(), "plumbline gate status 0123456789ab --base v1 --from a --from 'b c'")
}

func TestARedSaysWhereItLastPassedUnlessInterrupted(t *testing.T) {
	p := newProjectEvenIfShort(t, check("c", "x")+deferral("d", `paths = ["docs"]`), commit)
	p.ran(p.look("HEAD"), "c", receipt.Passed)
	p.write("a.txt", "broken")
	g := p.look("")
	p.ran(g, "c", receipt.Failed)
	g.Base = "HEAD"
	stopsWhenInterrupted(t, func(ctx context.Context) error {
		g.report = report.New("test")
		return g.fillReport(ctx, scope{})
	})
	sameLines(t, g.report.Findings[0].Message, "c: its note.", "It last passed on commit *")
	same(t, g.report.Checks[0].LastPassed, g.current.commit)
}
