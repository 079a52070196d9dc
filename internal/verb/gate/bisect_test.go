package gate

import (
	"strings"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/repo/receipt"
	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// edit is the script that commits a new line in a file.
func edit(file string) string {
	return "echo more >> " + file + "; git add -A; git commit -qm '" + file + "'\n"
}

// lastPass writes what is said of a check's last pass, with the names of some revisions for their commits.
func (p project) lastPass(revisions ...string) string {
	g, s := p.look(""), report.Check{}
	said := must(g.bisect(p.t.Context(), g.config.Checks[0], &s))
	if !strings.Contains(said, workspace.ShortID(s.LastPassed)) || !strings.HasSuffix(said, s.Bisect) ||
		strings.Contains(said, "git bisect") != (s.Bisect != "") {
		p.t.Errorf("%+v does not go with %q", s, said)
	}
	for _, revision := range revisions {
		said = strings.ReplaceAll(said, p.id(revision)[:12], revision)
	}
	return strings.TrimPrefix(said, "\nIt last passed on commit ")
}

func TestAFailingCheckNamesItsLastPass(t *testing.T) {
	p := newProject(t, check("c", "x"), commit+edit("a.txt")+edit("a.txt")+edit("a.txt"))
	p.ran(p.look("HEAD~"), "c", receipt.Failed)
	same(t, p.lastPass(), "")
	p.ran(p.look("HEAD~"), "c", receipt.Passed) // by luck
	same(t, p.lastPass(), "")
	p.ran(p.look("HEAD~3"), "c", receipt.Passed)
	bisect := "git bisect start HEAD HEAD~3 && git bisect run plumbline gate run c --bisect"
	same(t, p.lastPass("HEAD", "HEAD~3"), "HEAD~3 (work). This finds the break:\n"+bisect)
	p.write("a.txt", "uncommitted")
	same(t, p.lastPass("HEAD", "HEAD~3"),
		"HEAD~3 (work). If it still fails with the uncommitted work stashed, this finds the break:\n"+bisect)
	p.ran(p.look("HEAD"), "c", receipt.Passed)
	same(t, p.lastPass("HEAD"), "HEAD (a.txt), so the break is in the uncommitted work: see git status.")
	p.sh("git checkout -q HEAD a.txt")
	same(t, p.lastPass("HEAD"), "HEAD (a.txt), which has the same files as git sees them.")
}

func TestAPassOnUncommittedFilesNamesNoCommit(t *testing.T) {
	p := newProject(t, check("c", "x"), "")
	p.ran(p.look(""), "c", receipt.Passed)
	same(t, p.lastPass(), "")
}

func TestAPassThatIsBoundToACommitIsOfThatAlone(t *testing.T) {
	p := newProject(t, check("c", "x", `binds = "commit"`, `inputs = ["a.txt"]`), commit+commit+commit)
	p.ran(p.look("HEAD~2"), "c", receipt.Passed)
	sameLines(t, p.lastPass("HEAD~2"), "HEAD~2 (work). This finds the break:", "*")
	p.ran(p.look("HEAD"), "c", receipt.Passed)
	same(t, p.lastPass("HEAD"), "HEAD (work), which has the same files as git sees them.")
}

func TestAPassHoldsForTheLaterCommitsWithItsInputs(t *testing.T) {
	p := newProject(t, check("c", "x", `inputs = ["*.txt"]`),
		"touch gone.txt\n"+commit+edit("other")+edit("other")+"rm gone.txt\n"+commit+edit("other"))
	p.ran(p.look("HEAD~4"), "c", receipt.Passed)
	sameLines(t, p.lastPass("HEAD~2"), "HEAD~2 (other). This finds the break:", "*")
	p.ran(p.look("HEAD~"), "c", receipt.Passed)
	p.write("a.txt", "uncommitted")
	same(t, p.lastPass("HEAD"), "HEAD (other), so the break is in the uncommitted work: see git status.")
}

func TestAPassIsOfEveryCommitWithItsFiles(t *testing.T) {
	p := newProject(t, check("c", "x"), commit+"git commit -q --amend -m first\n"+edit("a.txt"))
	p.ran(p.look("HEAD@{2}"), "c", receipt.Passed)
	p.write("a.txt", "a\n")
	same(t, p.lastPass("HEAD~"), "HEAD~ (first), which has the same files as git sees them.")
}
