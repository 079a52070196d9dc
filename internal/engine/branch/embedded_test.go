package branch_test

import (
	"fmt"
	"os"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/engine/branch"
	"github.com/plumbline-dev/plumbline/internal/engine/enginetest"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
)

func TestAChangeToEmbeddedTestsAloneIsOneOfTests(t *testing.T) {
	const (
		script  = "-- a.js --\nexport const f = 1\nif (import.meta.vitest) {\n  it('old', () => expect(f).toBe(1))\n%s}\n"
		doctest = "-- a.py --\ndef f():\n    '>>> %s'\n    return 1\n"
	)
	change := fmt.Sprintf(script+doctest, "  it('new', () => expect(f).toBeTruthy())\n", "bool(f())")
	tree := layout.New(os.DevNull, nil, config.Config{})
	tree.SetCollected(map[string]layout.Collected{"a.js": layout.InSource, "a.py": layout.InSource})
	changes := enginetest.Branch(fmt.Sprintf(script+doctest, "", "f()"), change).Changes
	b := branch.New(tree.With(enginetest.Files(change)), changes)
	enginetest.Same(t, fmt.Sprint(b.HasCode(), b.TestFiles()), "false [a.js a.py]")
	for test, want := range map[[2]string]branch.TouchLevel{
		{"a.js", "old"}: branch.Untouched, {"a.js", "new"}: branch.Added, {"a.py", "a.f"}: branch.TouchedUp,
	} {
		if _, touch := b.TouchEmbedded(test[0], test[1]); touch.Level != want {
			t.Errorf("%v: got %v", test, touch.Level)
		}
	}
	enginetest.Same(t, string(b.OldCode()["a.py"]), string(b.New.Text("a.py")))
	enginetest.Same(t, string(b.OldTests()["a.py"]), string(b.Old.Text("a.py")))
}
