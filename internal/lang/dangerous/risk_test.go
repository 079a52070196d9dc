package dangerous

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
)

func project(t testing.TB, files []txtar.File) *layout.Layout {
	root := t.TempDir()
	if err := txtar.Write(&txtar.Archive{Files: files}, root); err != nil {
		t.Fatal(err)
	}
	var names []string
	for _, f := range files {
		names = append(names, f.Name)
	}
	return layout.New(root, names, config.Config{})
}

// Each archive in testdata holds projects, one to a folder. In the product, a line that ends in the comment
// "risky" must have a risk, and one that ends in "free" must have none.
func TestRiskIsFoundWhereItIsMarked(t *testing.T) {
	archives, _ := filepath.Glob("testdata/*.txtar")
	if len(archives) == 0 {
		t.Fatal("there is no test data")
	}
	for _, archive := range archives {
		text, err := os.ReadFile(archive)
		if err != nil {
			t.Fatal(err)
		}
		projects := map[string][]txtar.File{}
		for _, f := range txtar.Parse(text).Files {
			name, path, _ := strings.Cut(f.Name, "/")
			projects[name] = append(projects[name], txtar.File{Name: path, Data: f.Data})
		}
		for name, files := range projects {
			t.Run(layout.Stem(archive)+"/"+name, func(t *testing.T) { checkMarks(t, files) })
		}
	}
}

func checkMarks(t *testing.T, files []txtar.File) {
	m, marks := Analyze(project(t, files)), 0
	for _, f := range files {
		for i, line := range strings.Split(string(f.Data), "\n") {
			risky, free := strings.HasSuffix(line, " risky"), strings.HasSuffix(line, " free")
			if !risky && !free {
				continue
			}
			marks++
			if r, found := m.At(f.Name, i+1); found && free {
				t.Errorf("%s:%d should be free, but %s", f.Name, i+1, r)
			} else if !found && risky {
				t.Errorf("%s:%d should be risky: %s", f.Name, i+1, line)
			}
		}
	}
	if marks == 0 {
		t.Error("no line is marked")
	}
}

const tidy = `import os
from os import getcwd as act

def scratch(name):
    return name.endswith(open("suffix.txt").read())

def tidy(names):
    for name in filter(scratch, names):
        os.remove(name)

def greet(name):
    return act(open("words.txt").read() + name)
`

func TestAVariantHasTheRiskOfWhatDiffers(t *testing.T) {
	tree := project(t, txtar.Parse([]byte("-- tidy.py --\n"+tidy+"-- suffix.txt --\n.tmp\n-- words.txt --\nhello\n"+
		"-- a.js --\nimport dirs from './dirs.json';\nimport fs from 'fs';\nfs.rmSync(dirs.old);\n-- dirs.json --\n{}\n"+
		"-- wipe.py --\nimport shutil\nshutil.rmtree('x')\n")).Files)
	edit := func(old, new string) layout.Variant {
		return layout.Variant{"tidy.py": []byte(strings.Replace(tidy, old, new, 1))}
	}
	one := func(file, text string) layout.Variant { return layout.Variant{file: []byte(text)} }
	for name, c := range map[string]struct {
		variant layout.Variant
		want    string
	}{
		"nothing":           {edit("", ""), ""},
		"a comment":         {edit("os.remove(name)", "os.remove(name)  # gone"), ""},
		"unrelated code":    {edit("+ name", "+ name * 2"), ""},
		"the deleting code": {edit("filter(scratch, names)", "names"), "tidy can reach os.remove (tidy.py:9)"},
		"its helper":        {edit("endswith", "startswith"), "scratch can steer os.remove (tidy.py:9)"},
		"a new call":        {edit("return act", "return os.system"), "greet can reach os.system (tidy.py:12)"},
		"an import":         {edit("getcwd as", "unlink as"), "greet can reach os.unlink (tidy.py:12)"},
		"a module's loading": {
			edit("import os", "import os, wipe"), "the top-level code of wipe.py can reach shutil.rmtree (wipe.py:2)",
		},
		"a removed file":   {layout.Variant{"tidy.py": nil}, "scratch can steer os.remove (tidy.py:9)"},
		"data that steers": {one("suffix.txt", ""), "scratch can steer os.remove (tidy.py:9)"},
		"imported data":    {one("dirs.json", "[]"), "the top-level code of a.js can reach fs.rmSync (a.js:3)"},
		"other data":       {one("words.txt", "bye"), ""},
		"a harmless test": {
			one("test_new.py", "from tidy import greet\ndef test_it():\n    assert greet('a')\n"), "",
		},
		"a test that tidies": {
			one("test_new.py", "import tidy\ndef test_it():\n    tidy.tidy(['/'])\n"),
			"test_it can reach os.remove (tidy.py:9)",
		},
		"a shell script": {one("run.sh", "make all\n"), "run.sh can reach any program (run.sh:1)"},
		"harmless C":     {one("sum.c", "int sum(int a) { return a + 1; }\n"), ""},
		"C that deletes": {
			one("sum.c", "int sum(char *a) { return unlink(a); }\n"), "sum.c can reach unlink (sum.c:1)",
		},
	} {
		got := ""
		if r, found := OfVariant(tree, c.variant); found {
			got = r.String()
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

// A probe or a reviewer can hand in any text. Whatever it is, a call that follows it in another file is still seen.
func FuzzBrokenCodeHidesNoOtherRisk(f *testing.F) {
	archives, _ := filepath.Glob("testdata/*.txtar")
	for _, archive := range archives {
		a, err := txtar.ParseFile(archive)
		if err != nil {
			f.Fatal(err)
		}
		for _, file := range a.Files {
			f.Add(file.Data)
		}
	}
	tree := project(f, []txtar.File{{Name: "tidy.py", Data: []byte(tidy)}})
	f.Fuzz(func(t *testing.T, text []byte) {
		m := Analyze(tree.With(layout.Variant{"a.go": text, "a.py": text, "a.ts": text}))
		if _, found := m.At("tidy.py", 9); !found {
			t.Error("the call in tidy.py was lost")
		}
	})
}

func TestAnEmptyModuleNameHidesNoRisk(t *testing.T) {
	const text = "function wipe(name) { require(''); require('fs').rmSync(name); }\n"
	if _, found := Analyze(project(t, []txtar.File{{Name: "a.js", Data: []byte(text)}})).At("a.js", 1); !found {
		t.Error("the call was lost")
	}
}
