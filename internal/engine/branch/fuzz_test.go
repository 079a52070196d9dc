package branch_test

import (
	"bytes"
	"slices"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/engine/branch"
	"github.com/plumbline-dev/plumbline/internal/lang"
	_ "github.com/plumbline-dev/plumbline/internal/lang/all"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
)

var samples = []string{
	"package a\n\nimport \"fmt\"\n\ntype T struct {\n\tA int\n\tB string\n}\n\nconst (\n\tX = iota\n\tY\n)\n\nfunc (t " +
		"*T) F(a int,\n\tb ...string,\n) (int, error) {\n\tif a == 1 {\n\t\tfmt.Println(b)\n\t}\n\treturn a, nil\n}\n",
	"from b import (c,\n    d)\nK = 1\n\n@wrap\nclass T(Base):\n    x: int = 1\n    def __init__(self, a,\n        " +
		"b=2,\n    ):\n        self.a = a\n    @property\n    def f(self):\n        if self.a == 1:\n            " +
		"return True\n",
	"import { c } from './b'\nexport const k = 1\nexport const f = (a: number) => a === 1\nexport class T " +
		"extends B {\n  " +
		"x = 1\n  constructor() { super() }\n  g() { if (this.x) { return 1 } }\n}\nexport { c }\nexport default " +
		"f\nmodule.exports = { f, g() {} }\n",
}

// FuzzAnyChangeCanBeReverted puts other text in the place of some lines of a file, and reads that as a change.
func FuzzAnyChangeCanBeReverted(f *testing.F) {
	for language, text := range samples {
		for from := range 24 {
			for count := range 4 {
				f.Add(uint8(language), []byte(text), uint8(from), uint8(count), []byte{})
			}
		}
		f.Add(uint8(language), []byte(text), uint8(0), uint8(99), []byte(text[:len(text)/2]))
	}
	root := f.TempDir()
	f.Fuzz(func(t *testing.T, language uint8, text []byte, start, count uint8, was []byte) {
		file := []string{"a.go", "a.py", "a.ts"}[language%3]
		lines := slices.Collect(bytes.Lines(append(slices.Clone(text), '\n')))
		from, to := min(int(start), len(lines)), min(int(start)+int(count), len(lines))
		var oldLines [][]byte
		if len(was) > 0 {
			oldLines = slices.Collect(bytes.Lines(append(slices.Clone(was), '\n')))
		}
		before := append([]byte{}, bytes.Join(slices.Concat(lines[:from], oldLines, lines[to:]), nil)...)
		now := layout.New(root, nil, config.Config{}).With(layout.Variant{file: bytes.Join(lines, nil)})
		b := branch.New(now, []workspace.Change{{Old: file, New: file, Before: before,
			Hunks: []workspace.Hunk{{OldFrom: from + 1, OldTo: from + 1 + len(oldLines), NewFrom: from + 1, NewTo: to + 1}}}})

		// Only a rename may differ, and that keeps the lines.
		if back := b.Revert(b.AddNeighbours(b.WithDependencies(b.Hunks...)))[file]; bytes.Count(back,
			[]byte("\n")) != bytes.Count(before, []byte("\n")) || len(was) == 0 && !bytes.Equal(back, before) {
			t.Errorf("reverted, it is\n%s\nwant\n%s", back, before)
		}
		suite := &lang.Suite{Runner: lang.Of(file).Runners()[0].Name()}
		stubs := suite.NewStubs(b.OldCodeRenamed(), b.New, b.Old)
		faults := []runner.Failure{{Message: string(text), Stack: []runner.Frame{{File: file, Line: from + 1}}}}
		for rounds := 0; stubs.Render() != nil && stubs.Repair(faults); rounds++ {
			if rounds > 100 {
				t.Fatal("repairing does not end")
			}
		}
		if sound := !b.Old.Source(file).Broken && !now.Source(file).Broken; sound && len(was) == 0 &&
			slices.Contains(samples, string(text)) && source.Parse(file, stubs.Render()[file]).Broken {
			t.Errorf("the stubs do not parse:\n%s", stubs.Render()[file])
		}
		lang.Inversions(now.Source(file).Root.Children)
	})
}
