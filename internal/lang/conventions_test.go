package lang_test

import (
	"strings"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/engine/enginetest"
	"github.com/plumbline-dev/plumbline/internal/lang"
	_ "github.com/plumbline-dev/plumbline/internal/lang/all"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
)

func TestALineThrowsAlwaysIfNoConditionIsOnItOrRightAboveIt(t *testing.T) {
	tree := enginetest.Layout(`
-- a.js --
if (x)
  throw e
throw e
if (y) a()
a()
a(); throw e
-- a.go --
package m
func f() { panic(1) }
-- a.py --
raise NotImplementedError
`)
	for at, want := range map[runner.Frame]bool{
		{File: "a.js", Line: 2}: false, {File: "a.js", Line: 3}: true,
		{File: "a.js", Line: 5}: false, {File: "a.js", Line: 6}: true,
		{File: "a.go", Line: 1}: false, {File: "a.go", Line: 2}: true,
		{File: "a.py", Line: 1}: false, {File: "none", Line: 1}: false,
	} {
		if lang.ThrowsAlways(tree.Source(at.File), at.Line) != want {
			t.Error(at)
		}
	}
	at, _ := lang.ThrowOn(tree.Source("a.js"), 6)
	enginetest.Same(t, tree.Source("a.js").At(at), "throw")
}

func TestAnAbortKeepsAFileSoundAndItsLinesInPlace(t *testing.T) {
	tree := enginetest.Layout("-- a.go --\npackage m\nfunc f() { panic(1) }\n" +
		"-- a.py --\ndef f():\n    raise E\n-- a.js --\nfunction f() {\nthrow e }")
	for _, file := range tree.Files {
		f := tree.Source(file)
		aborting := tree.With(lang.AbortAtThrow(f, 2)).Source(file)
		if aborting == f || aborting.Broken || strings.Count(string(aborting.Text), "\n") != 2 {
			t.Errorf("%s becomes\n%s", file, aborting.Text)
		}
		enginetest.Same(t, lang.AbortAtThrow(f, 1) == nil, true)
		entry := lang.AbortAtEntry(f.Around(2))
		enginetest.Same(t, entry != nil, lang.IsCompiled(file))
		enginetest.Same(t, tree.With(entry).Source(file).Broken, false)
	}
}

func TestOnlyCodeWithNoLanguageIsForeign(t *testing.T) {
	for file, want := range map[string]bool{"a.rb": true, "A.java": true, "a.go": false, "a.ts": false, "a.json": false} {
		enginetest.Same(t, lang.IsForeign(file), want)
	}
}
