package codediff_test

import (
	"maps"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/lang/codediff"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
)

// edit replaces all of a file.
func edit(file, old, now string) codediff.Edit {
	whole := func(text string) codediff.Range { return codediff.OnLines(source.Parse(file, []byte(text)), 1, 99) }
	return codediff.Edit{Old: whole(old), New: whole(now)}
}

func TestNewNamesHaveTheirScopes(t *testing.T) {
	e := edit("a.go", "package m\nfunc F() {}", "package m\ntype T struct{ f int }\nfunc F(p int) { v := p }")
	got := map[string]codediff.Scope{}
	for _, n := range e.New.NamesNotIn(e.Old.File) {
		got[n.Text] = n.Scope
	}
	want := map[string]codediff.Scope{
		"T": codediff.Global, "f": codediff.Member, "p": codediff.Parameter, "v": codediff.Local,
	}
	if !maps.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestALocalNameIsUsedOnlyInItsFunction(t *testing.T) {
	f := source.Parse("a.py", []byte("def f():\n  v = 1\n  g(v)\n  v = 2\ndef h():\n  g(v)\n"))
	names := codediff.OnLines(f, 2, 3).NamesNotIn(nil)
	for line, want := range map[int]bool{3: true, 4: false, 6: false} {
		if codediff.OnLines(f, line, line+1).Uses(names...) != want {
			t.Errorf("line %d", line)
		}
	}
}

func TestARenameIsMadeInOldCodeOnlyIfItsOldNameIsGone(t *testing.T) {
	const old = "package m\nfunc F() int { a := 1; return a }"
	for now, want := range map[string]string{
		"package m\nfunc F() int { b := 2; return b }":         "package m\nfunc F() int { b := 1; return b }",
		"package m\nfunc F() int { b := 1; a := b; return a }": old,
		"package m\nfunc F() int { defer g(); return 1 }":      old,
	} {
		e := edit("a.go", old, now)
		if got := codediff.FindRenames([]codediff.Edit{e}).Apply(e.Old, 0, len(old)); string(got) != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestAnImportIsRedirectedIfItsNameComesFromAnotherModule(t *testing.T) {
	for now, want := range map[string][2]bool{
		"from b import x": {true, true}, "from a import y": {true, false}, "from a import x\ny = 1": {false, false},
	} {
		e := edit("a.py", "from a import x", now)
		if got := [2]bool{e.OnlyImports(), len(e.Redirects()) > 0}; got != want {
			t.Errorf("%s: %v", now, got)
		}
	}
}
