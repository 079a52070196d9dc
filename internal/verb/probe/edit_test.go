package probe

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/engine/enginetest"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
)

// withEngine does some work in an engine for a repository.
func withEngine(t *testing.T, root string, work func(*engine.Engine)) {
	t.Helper()
	r, err := engine.RunVerb(t.Context(), "test", in(root), &enginetest.Observer{},
		func(e *engine.Engine) error { work(e); return nil })
	if err != nil || len(r.Problems) > 0 {
		t.Fatal(told(r, err))
	}
}

func prepared(t *testing.T, e *engine.Engine, p *config.Probe) *probeRun {
	a := &probeRun{Probe: *p, base: &base{code: e.Current, variant: layout.Variant{}}}
	if err := a.prepare(t.Context(), e); err != nil {
		t.Fatal(err)
	}
	return a
}

// made writes where an edit is and the files that it gives, or why it is invalid.
func made(a *probeRun) string {
	text := a.invalid
	for _, file := range slices.Sorted(maps.Keys(a.edit)) {
		if text += fmt.Sprintf("%s=%q ", file, a.code.Layout.Text(file)); a.edit[file] == nil {
			text += "removed "
		}
	}
	return text + "at " + a.place.String()
}

func TestAnEditMustChangeCodeAndLeaveItReadable(t *testing.T) {
	withEngine(t, enginetest.Repo(t, "-- a.sh --\n# one\nx=1\n-- a.bash --\nx=1\n-- broken.sh --\nx=1 (\n-- a.txt "+
		"--\nx=1\n-- a.shop --\nx=1\n-- a.bashrc --\nx=1", ""), func(e *engine.Engine) {
		for p, want := range map[*config.Probe]string{
			edit("a.sh", "=1", "=2"):       `a.sh="# one\nx=2\n" at a.sh:2`,
			edit("a.sh", "one", "two"):     "it changes no code" + "at a.sh:1",
			edit("none", "=1", "=2"):       "there is no file none" + "at none",
			edit("a.sh", "=1", "=1 ("):     "the code does not build with it: a.sh:2:*",
			edit("a.bash", "=1", "=1 ("):   "the code does not build with it: a.bash:1:*",
			edit("broken.sh", "=1", "=2"):  `broken.sh="x=2 (\n" at broken.sh:1`,
			edit("a.shop", "=1", "=1 ("):   `a.shop="x=1 (\n" at a.shop:1`,
			edit("a.bashrc", "=1", "=1 ("): `a.bashrc="x=1 (\n" at a.bashrc:1`,
			edit("a.txt", "=1", "=1 ("):    `a.txt="x=1 (\n" at a.txt:1`,
		} {
			lines(t, made(prepared(t, e, p)), want)
		}
	})
}

func TestAPatchIsAppliedAsGitWould(t *testing.T) {
	const change = "@@ -1,2 +1,2 @@\n one\n-two\n+%s\n"
	root := enginetest.Repo(t, "-- lib/a.sh --\none\ntwo\n-- b.sh --\nb", fmt.Sprintf(`
-- plain.patch --
--- a/lib/a.sh
+++ b/lib/a.sh
`+change+`-- probes/plain.patch --
diff --git a/lib/a.sh b/lib/a.sh
--- a/lib/a.sh
+++ b/lib/a.sh
`+change+`diff --git a/b.sh b/b.sh
--- a/b.sh
+++ b/b.sh
@@ -1 +1 @@
-b
+c
-- remove.patch --
diff --git a/b.sh b/b.sh
deleted file mode 100644
--- a/b.sh
+++ /dev/null
@@ -1 +0,0 @@
-b
-- move.patch --
diff --git a/b.sh b/c.sh
similarity index 100%%
rename from b.sh
rename to c.sh
-- add.patch --
--- /dev/null
+++ b/c.sh
@@ -0,0 +1 @@
+c
-- stale.patch --
--- a/b.sh
+++ b/b.sh
`+change, "root", "beside", "x"))
	withEngine(t, root, func(e *engine.Engine) {
		beside := filepath.Join(root, "probes", "p.toml")
		for _, c := range []struct{ source, patch, want string }{
			{config.Name, "plain.patch", `lib/a.sh="one\nroot\n" at lib/a.sh:2`},
			{beside, filepath.Join(root, "plain.patch"), `lib/a.sh="one\nroot\n" at lib/a.sh:2`},
			{beside, "plain.patch", `b.sh="c\n" lib/a.sh="one\nbeside\n" at lib/a.sh:2`},
			{beside, "/plain.patch", "open /plain.patch: *"},
			{beside, "remove.patch", `b.sh="" removed at b.sh:1`},
			{beside, "move.patch", `b.sh="" removed c.sh="b\n" at `},
			{beside, "add.patch", `c.sh="c\n" at c.sh`},
			{beside, "stale.patch", "stale.patch does not apply: error: *"},
			{beside, "b.sh", "b.sh is not a patch as git diff writes one*"},
			{beside, "none", "open none: *"},
		} {
			lines(t, made(prepared(t, e, &config.Probe{Source: c.source, Patch: c.patch})), c.want)
		}
	})
}

const packages = `
-- go.mod --
module m

go 1.22
-- low/a.go --
package low
const N = 1
-- low/b.go --
//go:build never
package low
const M = 1
-- user/a_test.go --
package user
import ("m/low"; "testing")
func TestUser(t *testing.T) { if low.N != 1 { t.Error("wrong") } }
-- idle/a.go --
package idle
import "m/low"
const N = low.N + 1
-- far/a_test.go --
package far
import "testing"
func TestFar(t *testing.T) {}
`

func TestAProbeRunsTheSuitesThatReachItOrHaveItsTests(t *testing.T) {
	withEngine(t, enginetest.Repo(t, packages, ""), func(e *engine.Engine) {
		for name, want := range map[string]string{
			"": "[m/low m/user]", "TestFar": "[m/far m/low]", "TestFar/row": "[m/far m/low]", "TestNone": "[m/low]",
		} {
			p := edit("low/a.go", "1", "2")
			if name != "" {
				p.Green = []string{name}
			}
			var suites []string
			for _, s := range prepared(t, e, p).suites {
				suites = append(suites, s.Name)
			}
			lines(t, fmt.Sprint(suites), want)
		}
		enginetest.Write(t, e.Repo.Root, "-- two.patch --\n--- a/idle/a.go\n+++ b/idle/a.go\n@@ -2,2 +2,2 @@\n import "+
			"\"m/low\"\n-const N = low.N + 1\n+const N = low.N\n"+
			"--- /dev/null\n+++ b/low/c.go\n@@ -0,0 +1 @@\n+package low\n")
		enginetest.Same(t, len(prepared(t, e, &config.Probe{Patch: "two.patch"}).suites), 3)
	})
}
