//go:build unix

package check

import (
	"strings"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/engine/enginetest"
)

func TestARedIsBlamedOnWhatHasReallyChanged(t *testing.T) {
	const (
		commit = " && " + enginetest.Commit
		module = "git init -q s && (cd s && echo 1 > a" + commit + ")"
		bump   = "(cd s && echo 2 > a" + commit + ")"
		forget = " && (cd s && old=$(git rev-parse HEAD~) && rm -f .git/objects/$(echo $old | sed 's,..,&/,'))"
		links  = "mkdir one two && echo 1 > one/a && echo 2 > two/a && ln -s one s"
	)
	for fact, c := range map[string]struct{ base, change, want string }{
		"a submodule":             {module, bump, "fail not-green!"},
		"one without its history": {module, bump + forget, "The cause may be s,"},
		"a link":                  {links, "rm s && ln -s two s", "fail not-green!"},
		"a link for a folder":     {links + " && rm s && cp -r one s", "rm -r s && ln -s two s", "fail not-green!"},
		"a lock file":             {"echo 1 > uv.lock", "echo 2 > uv.lock", "The cause may be uv.lock,"},
	} {
		root := enginetest.Repo(t, enginetest.Shell+"-- a_test.sh --\nit one 'grep -q 1 s/a'\n", "")
		enginetest.Sh(t, root, c.base+commit+" && git branch -f main && "+c.change+commit)
		r, err := checkIn(t, root, Options{})
		if got := string(r.Verdict) + " " + kinds(r) + told(r, err); !strings.Contains(got, c.want) ||
			strings.Contains(got, "not green without it") {
			t.Errorf("%s: got %s", fact, got)
		}
	}
}

func TestNoRunFindsAnothersBuild(t *testing.T) {
	shared := t.TempDir()
	t.Setenv("CARGO_TARGET_DIR", shared)
	const cached = `it built 'mkdir -p $CARGO_TARGET_DIR; cp -n lib.sh $CARGO_TARGET_DIR; grep -q 2 $CARGO_TARGET_DIR/*'`
	r, _ := shell(t, Options{Fix: true}, cached, fix)
	lines(t, string(r.Verdict)+enginetest.Sh(t, shared, "ls"), "pass")
}
