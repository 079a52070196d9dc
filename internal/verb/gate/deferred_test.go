package gate

import (
	"context"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/report"
)

// deferring writes a record that defers a check for long.
func deferring(name string) string {
	return deferral("later", `check = "`+name+`"`, "until = 2999-01-01")
}

func TestOnlyALiveCommittedRecordDefersItsCheck(t *testing.T) {
	live, ended := deferring("c"), deferral("once", `check = "c"`, "until = 2020-01-01")
	const granted = "deferred: until 2999-01-01: no board; evidence: ask Ann"
	for fact, c := range map[string]struct{ status, written, committed, want string }{
		"one that never ran":      {neverRan, live, live, granted},
		"one that is stale":       {stale, live, live, granted},
		"a red shows":             {failed, live, live, granted + "; by its receipts it is failed"},
		"and so does a flake":     {flaky, live, live, granted + "; by its receipts it is flaky"},
		"and an empty run":        {empty, live, live, granted + "; by its receipts it is empty"},
		"not another check":       {stale, deferring("d"), deferring("d"), "stale: why"},
		"not after its last day":  {stale, ended, ended, "stale: why; its deferral ended on 2020-01-01"},
		"not before its commit":   {stale, live, ended, "stale: why; its deferral counts once it is committed"},
		"a new record after that": {stale, ended + live, live, granted},
	} {
		t.Run(fact, func(t *testing.T) {
			checks := check("c", "x") + check("d", "x")
			s := checkStatus{Check: report.Check{Name: "c", Status: c.status, Reason: "why"}}
			deferrals{parsed(checks + c.written).Deferred, parsed(checks + c.committed).Deferred}.apply(&s)
			same(t, s.Status+": "+s.Reason, c.want)
		})
	}
}

func TestARecordIsCommittedIfHEADHasIt(t *testing.T) {
	for fact, c := range map[string]struct {
		head, script, revision string
		written, committed     int
	}{
		"on disk":                    {deferral("a") + deferral("b"), commit, "", 1, 2},
		"at a commit":                {deferral("a") + deferral("b"), commit, "HEAD", 2, 2},
		"not if it is only staged":   {deferral("a"), "git add -A", "", 1, 0},
		"nor where HEAD's is broken": {deferral("a") + "nonsense", commit, "", 1, 0},
	} {
		t.Run(fact, func(t *testing.T) {
			p := newProject(t, c.head, c.script)
			p.configure(deferral("a"))
			d := must(p.look(c.revision).deferrals(t.Context()))
			same(t, len(d.written), c.written)
			same(t, len(d.committed), c.committed)
		})
	}
}

func TestWhoeverChangesARecordsPathsIsShownIt(t *testing.T) {
	p := newProject(t, check("c", "x")+deferral("touched", `paths = ["*.txt"]`)+deferral("apart", `paths = ["docs"]`)+
		deferral("general")+deferring("c"),
		commit+"echo b > a.txt; : > b.md")
	g := p.look("")
	same(t, g.reportDeferrals(t.Context(), base{commit: g.current.commit}), nil)
	sameLines(t, describe(g.report),
		`plumbline.toml:4 note deferred: You have changed a.txt, where "touched" is known and unproven: no board. `+
			`Evidence: ask Ann`,
		"$ plumbline gate status",
		"not checked: general: on the record: no board; evidence: ask Ann")
}

func TestARecordGoesStaleWithItsDateOrItsEvidence(t *testing.T) {
	text := deferral("ended", `paths = ["a"]`, "until = 2020-01-01")
	for _, evidence := range []string{
		"docs/gone.md#boards", "lost.go:12", "a.txt", "a.txt:1", "https://example.com/a.md", "see gone.md", "v1.2",
	} {
		text += table("deferred", []string{`name = "r"`, `reason = "x"`, `evidence = "` + evidence + `"`, `paths = ["a"]`})
	}
	g := newProject(t, text, "").look("")
	same(t, g.reportDeferrals(t.Context(), base{}), nil)
	sameLines(t, describe(g.report),
		`plumbline.toml:1 note stale-deferral: The record "ended" ended on 2020-01-01. Prove it and remove the record, or `+
			`give it a new date.`, "$ *",
		`plumbline.toml:7 note stale-deferral: The evidence for the record "r" is docs/gone.md, and there is `+
			`no such file.`, "$ *",
		`plumbline.toml:12 note stale-deferral: The evidence for the record "r" is lost.go, and there is `+
			`no such file.`, "$ *")
	g.report, g.current.onDisk = report.New("test"), false // the disk says nothing of a commit's files
	same(t, g.reportDeferrals(t.Context(), base{}), nil)
	same(t, kinds(g.report), "stale-deferral")
}

func TestEachNoteOnARecordHasItsOwnID(t *testing.T) {
	bad := func(name string) string {
		return table("deferred",
			[]string{`name = "` + name + `"`, `reason = "x"`, `evidence = "gone.md"`, "until = 2020-01-01"})
	}
	g := newProject(t, bad("a")+bad("b"), "").look("")
	same(t, g.reportDeferrals(t.Context(), base{}), nil)
	ids := map[string]bool{}
	for _, f := range g.report.Findings {
		ids[f.ID] = true
	}
	same(t, len(ids), 4)
}

func TestAnInterruptStopsTheReadingOfRecords(t *testing.T) {
	g := newProject(t, deferral("a", `paths = ["a"]`), commit).look("")
	stopsWhenInterrupted(t, func(ctx context.Context) error {
		_, err := g.deferrals(ctx)
		return err
	})
	stopsWhenInterrupted(t, func(ctx context.Context) error {
		return g.reportDeferrals(ctx, base{commit: g.current.commit})
	})
}
