package gate

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/repo/receipt"
	"github.com/plumbline-dev/plumbline/internal/report"
)

var nothing = strings.Repeat("0", 40)

// pushing returns git's line for a branch that goes from one commit on the remote to another.
func pushing(branch, from, to string) string {
	return fmt.Sprintf("a name with spaces %s refs/heads/%s %s\n", to, branch, from)
}

func (p project) push(lines ...string) *report.Report {
	o := p.options()
	o.Base = "not for a push"
	return must(PrePush(p.t.Context(), o, strings.Join(lines, "")))
}

func TestAPushIsRefusedForItsFirstCommitWithACheckOwed(t *testing.T) {
	p := newProject(t, check("c", "x"), commit+"echo b > a.txt\n"+commit)
	good, bad := p.id("HEAD~"), p.id("HEAD")
	p.ran(p.look(good), "c", receipt.Passed)
	r := p.push(pushing("gone", good, nothing), pushing("one", nothing, good), pushing("two", nothing, bad),
		pushing("three", nothing, good))
	same(t, r.Command+" "+statuses(r), "gate pre-push fail: c=stale")
	same(t, r.Conclusion, "The push to refs/heads/two is refused. Commit "+bad[:12]+", 1 check: 1 stale; still owed: c")
	r = p.push(fmt.Sprintln("HEAD", good, "refs/heads/one", nothing), pushing("gone", bad, nothing))
	same(t, statuses(r)+describe(r), "pass: c=passed")
	same(t, statuses(p.push()), "pass:")
	same(t, usage(PrePush(t.Context(), p.options(), "a b c\n")), `"a b c" is not a line that git gives a pre-push hook`)
}

func TestAPushToTheDefaultBranchIsComparedWithTheRemote(t *testing.T) {
	p := newProject(t, check("c", "x"), commit+": > plumbline.toml\n"+commit)
	with, without := p.id("HEAD~"), p.id("HEAD")
	same(t, kinds(p.push(pushing("main", with, without))), "weakened!")
	for _, line := range []string{pushing("main", nothing, without), pushing("other", with, without)} {
		r := p.push(line)
		same(t, statuses(r)+describe(r), "pass:not checked: commit "+without[:12]+": it requires no check")
	}
}

func TestAPushOfABrokenConfigIsAnError(t *testing.T) {
	p := newProject(t, "[[", commit)
	sameLines(t, usage(PrePush(t.Context(), p.options(), pushing("main", nothing, p.id("HEAD")))), "*:plumbline.toml:1*")
}

func TestAPushStopsWhenInterrupted(t *testing.T) {
	p := newProject(t, check("c", "x"), commit+edit("a.txt"))
	p.ran(p.look("HEAD~"), "c", receipt.Passed)
	p.ran(p.look("HEAD"), "c", receipt.Failed)
	g, head := p.open(), p.id("HEAD")
	stopsWhenInterrupted(t, func(ctx context.Context) error { return g.checkPush(ctx, head, "refs/heads/other", nothing) })
}
