package gate

import (
	"testing"

	"github.com/plumbline-dev/plumbline/internal/repo/receipt"
)

// standings writes where each check stands, a line for each.
func standings(t *testing.T, g *gate) (text string) {
	for _, c := range g.config.Checks {
		s := g.statusOf(t.Context(), c)
		text += s.Name + " " + s.Status + ": " + s.Reason + "\n"
	}
	return text
}

func TestAStaleCheckSaysWhatHasChanged(t *testing.T) {
	rest := check("all", "x") + check("narrow", "x", `inputs = ["a.txt"]`) +
		check("apart", "x", `inputs = [".gitignore"]`) + check("head", "x", `binds = "commit"`) +
		check("void", "x") + check("damaged", "x") + check("skipped", "x") + manual("manual")
	p := newProject(t, check("redefined", "x")+rest, commit)
	g := p.look("")
	for _, name := range []string{"redefined", "narrow", "apart", "head", "damaged"} {
		p.ran(g, name, receipt.Passed)
	}
	p.ran(g, "all", receipt.Passed, receipt.Failed, receipt.Skipped)
	p.ran(g, "void", receipt.Void)
	p.ran(g, "skipped", receipt.Skipped)
	damage(t, g.store, "damaged")
	p.configure(check("redefined", "y") + rest)
	p.sh("echo b > a.txt;" + commit)
	sameLines(t, standings(t, p.look("")),
		"redefined stale: its definition has changed since its last receipt (passed, at * UTC)",
		"all stale: a.txt and plumbline.toml changed since its last receipt (failed, at * UTC)",
		"narrow stale: a.txt changed since its last receipt (passed, at * UTC)",
		"apart passed: *",
		"head stale: the commit has changed since its last receipt (passed, at * UTC)",
		"void stale: in its last run, its note",
		"damaged stale: its last receipt is damaged",
		"skipped never-ran: there is no receipt for it",
		"manual never-ran: nobody has attested it", "")
}

func TestAPassWithUncommittedFilesAboutHoldsOnlyWithThem(t *testing.T) {
	p := newProject(t, check("c", "x", `binds = "commit"`), commit+"echo new > new.txt")
	p.ran(p.look(""), "c", receipt.Passed)
	sameLines(t, standings(t, p.look("HEAD")), "c stale: its receipts are for other files than this commit's; "+
		"uncommitted and untracked files count too", "")
	p.write("new.txt", "newer")
	sameLines(t, standings(t, p.look("")), "c stale: the files have changed since its last receipt (passed, at * UTC)", "")
}

func TestAPartialCheckoutTakesTheReceiptsOfAWholeOneIfItHasNone(t *testing.T) {
	p := newProject(t, check("whole", "x")+check("both", "x")+check("partial", "x"), commit)
	whole := p.look("")
	p.ran(whole, "whole", receipt.Passed)
	p.ran(whole, "both", receipt.Passed)
	p.sh("git sparse-checkout set --no-cone '/*' '!a.txt'")
	partial := p.look("")
	p.ran(partial, "both", receipt.Failed)
	p.ran(partial, "partial", receipt.Passed)
	sameLines(t, standings(t, partial), "whole passed: *", "both failed: *", "partial passed: *", "")
	whole.store = partial.store
	sameLines(t, standings(t, whole), "whole passed: *", "both passed: *", "partial stale: *", "")
}
