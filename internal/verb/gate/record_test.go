package gate

import (
	"context"
	"os/user"
	"strings"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/repo/receipt"
	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
)

func TestASkipSaysWhoAndWhyAndLeavesTheCheckOwed(t *testing.T) {
	p := newProject(t, check("a", "x")+check("b", "x"), "")
	r := must(Skip(t.Context(), p.options(), "b", "no network"))
	same(t, r.Command+" "+statuses(r), "gate skip pass: a=never-ran b=skipped")
	sameLines(t, r.Checks[1].Reason, "no network (Ann <ann@example.com>, at * UTC)")
	same(t, statuses(p.status()), "fail: a=never-ran b=skipped")
}

func TestAnAttestationPassesAManualCheck(t *testing.T) {
	p := newProject(t, manual("c"), "")
	r := must(Attest(t.Context(), p.options(), "c", "it starts"))
	same(t, r.Command+" "+statuses(r), "gate attest pass: c=attested")
	sameLines(t, r.Checks[0].Reason, "by Ann <ann@example.com> at * UTC: it starts")
}

func TestNobodysWordStandsInForACommand(t *testing.T) {
	p := newProject(t, check("c", "x"), "")
	same(t, usage(Attest(t.Context(), p.options(), "c", "trust me")),
		"c is not a manual check, so nobody's word stands in for it; run plumbline gate run c")
	same(t, p.sh("echo .git/plumbline/*/*"), ".git/plumbline/*/*")
}

func TestARecordOrAnExportNeedsAKnownName(t *testing.T) {
	p := newProject(t, check("c", "x"), "")
	sameLines(t, usage(Skip(t.Context(), p.options(), "d", "why")), `plumbline.toml: no check is called "d"; *`)
	sameLines(t, usage(Export(t.Context(), p.options(), t.TempDir(), []string{"d"})),
		`plumbline.toml: no check is called "d"; *`)
}

func TestARecordThatCannotBeStoredIsAProblem(t *testing.T) {
	p := newProject(t, check("c", "x"), "mkdir .git/plumbline; : > .git/plumbline/drafts")
	sameLines(t, describe(must(Skip(t.Context(), p.options(), "c", "why"))), "problem: the receipt could not be stored: *")
}

func TestARecordWithABadBaseIsWrongUsage(t *testing.T) {
	p := newProject(t, check("c", "x"), commit)
	o := Options{Dir: p.root, Base: "nowhere"}
	sameLines(t, usage(Skip(t.Context(), o, "c", "why")), "--base nowhere: *")
}

func TestTheAccountStandsInForAnAuthorThatGitDoesNotKnow(t *testing.T) {
	account, err := user.Current()
	if err != nil {
		t.Skip("this user has no account")
	}
	g := newProject(t, "", "").open()
	t.Setenv("GIT_AUTHOR_NAME", "")
	same(t, must(g.author(t.Context())), account.Username)
	stopsWhenInterrupted(t, func(ctx context.Context) error {
		_, err := g.author(ctx)
		return err
	})
}

func TestAnExportTakesTheReceiptsForTheseBytes(t *testing.T) {
	p := newProject(t, check("a", "x")+check("b", "x"), "")
	g := p.look("")
	p.ran(g, "a", receipt.Failed, receipt.Passed)
	p.ran(g, "b", receipt.Passed)
	for _, r := range []receipt.Receipt{
		{Check: "a", Key: strings.Repeat("a", 64)}, {Check: receipt.Reviews, Key: strings.Repeat("a", 64)},
		{Check: receipt.Reviews, Key: workspace.DigestOf(g.current.Files)},
	} {
		r.Outcome = receipt.Passed
		same(t, g.store.Put(r), nil)
	}
	for fact, c := range map[string]struct {
		names []string
		want  [3]int
		said  string
	}{
		"all, with the reviews": {nil, [3]int{2, 1, 1}, "4 receipts"},
		"or those named":        {[]string{"b"}, [3]int{0, 1, 0}, "1 receipt"},
	} {
		t.Run(fact, func(t *testing.T) {
			dir := t.TempDir()
			r := must(Export(t.Context(), p.options(), dir, c.names))
			same(t, string(r.Verdict)+": "+r.Conclusion,
				"pass: Wrote "+c.said+" to "+dir+". 2 checks: 1 flaky, 1 passed; still owed: a")
			s := must(receipt.Open(t.TempDir(), dir))
			same(t, [3]int{len(s.Of("a")), len(s.Of("b")), len(s.Of(receipt.Reviews))}, c.want)
		})
	}
}

func TestAnExportThatFailsClaimsNothing(t *testing.T) {
	p := newProject(t, check("c", "x"), "")
	r := must(Export(t.Context(), p.options(), p.path("a.txt"), nil))
	sameLines(t, describe(r), "problem: the receipts could not be exported: *")
	same(t, r.Conclusion, "")
}
