package writer

import (
	"bytes"
	"context"
	"go/ast"
	"go/format"
	"go/importer"
	"go/token"
	"go/types"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
	"golang.org/x/tools/txtar"

	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

// Each archive in testdata is a module, in whose test files a line that starts with "+" is one that must be added.
// Its comment has a mutant of m.go on each line: "function | call | got | mutated", or for one that has no witness,
// "function | test | value | got". More pairs like the last give what other probes see, where "0.Len()" is a view of a
// call's first result. Of the drafts for a mutant, the first is taken.
func TestDraftsAreWrittenAsTheArchivesShow(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.txtar")
	if len(paths) == 0 {
		t.Fatal("no archives")
	}
	savings := map[string]func([]byte) []byte{
		"plain": func(text []byte) []byte { return text },
		"windows": func(text []byte) []byte {
			return append([]byte("\ufeff"), bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n"))...)
		},
	}
	for _, file := range paths {
		archive, err := txtar.ParseFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for name, save := range savings {
			t.Run(filepath.Base(file)+"/"+name, func(t *testing.T) {
				before, want := versionsOf(archive, save)
				for file, got := range written(t, before, string(archive.Comment)) {
					if diff := udiff.Unified("want", file, string(want[file]), string(got)); diff != "" {
						t.Error(diff)
					}
					delete(want, file)
				}
				for file, text := range want {
					if !bytes.Equal(text, before[file]) {
						t.Errorf("nothing was added to %s", file)
					}
				}
			})
		}
	}
}

func TestAFileWithNoFinalNewlineKeepsItsLastLine(t *testing.T) {
	const last = "// TestF is last.\nfunc TestF(t *testing.T) {\n\tF(1)\n}"
	files := written(t, layout.Variant{
		"go.mod":    []byte("module m\n"),
		"m.go":      []byte("package m\n\nfunc F(n int) int { return n }\n"),
		"m_test.go": []byte("package m\n\nimport \"testing\"\n\n" + last),
	}, "F | F(2) | 2 | 0\n")
	if got := string(files["m_test.go"]); !strings.HasSuffix(got, "}\n\n"+last) || !strings.Contains(got, "F(2)") {
		t.Errorf("got\n%s", got)
	}
}

func versionsOf(archive *txtar.Archive, save func([]byte) []byte) (before, after layout.Variant) {
	before, after = layout.Variant{}, layout.Variant{}
	for _, f := range archive.Files {
		for line := range bytes.Lines(f.Data) {
			text, isNew := bytes.CutPrefix(line, []byte("+"))
			if after[f.Name] = append(after[f.Name], text...); !isNew {
				before[f.Name] = append(before[f.Name], text...)
			}
		}
		if before[f.Name] != nil && path.Ext(f.Name) == ".go" {
			before[f.Name], after[f.Name] = save(before[f.Name]), save(after[f.Name])
		}
	}
	return before, after
}

// written returns the files in their final form. It checks that all drafts and probes compile.
func written(t *testing.T, files layout.Variant, mutants string) layout.Variant {
	p := projectOf(t, files)
	var all, chosen []lang.Draft
	for line := range strings.Lines(mutants) {
		words := strings.Split(strings.TrimSpace(line), " | ")
		m := report.Mutant{Mutant: mutant.Mutant{ID: "id", File: "m.go", Function: words[0]}}
		if strings.HasPrefix(words[1], "Test") {
			m.Tests = []string{"m." + words[1]}
		} else {
			m.Witness = &mutant.Witness{Call: words[1], Got: words[2], Mutated: words[3]}
		}
		seen := words[2:]
		if m.Witness != nil {
			seen = words[4:]
		}
		observe := func(_ context.Context, probes layout.Variant) (map[string]string, error) {
			projectOf(t, files, probes)
			values := map[string]string{}
			for _, text := range probes {
				for part := range strings.SplitSeq(string(text), `"`) {
					for pair := range slices.Chunk(seen, 2) {
						if strings.HasSuffix(part, ":"+pair[0]) {
							values[part] = pair[1]
						}
					}
				}
			}
			return values, nil
		}
		drafts, rest, err := p.FromWitnesses(t.Context(), []report.Mutant{m}, observe)
		if err != nil {
			t.Fatal(err)
		}
		assertions, err := p.FromProbes(t.Context(), rest, observe)
		if drafts = append(drafts, assertions...); err != nil {
			t.Fatal(err)
		}
		all, chosen = append(all, drafts...), append(chosen, drafts[:min(1, len(drafts))]...)
	}
	for i := range all {
		all[i].Number = i + 1
	}
	apart, err := Write(p.Tree, all, lang.Apart)
	if err != nil {
		t.Fatal(err)
	}
	projectOf(t, files, apart)
	for _, d := range all {
		if !bytes.Contains(apart[d.File], []byte("func Test"+d.Name()+"(")) {
			t.Errorf("%s has no test of its own", d.Call)
		}
	}
	final, err := Write(p.Tree, chosen, lang.Final)
	if err != nil {
		t.Fatal(err)
	}
	projectOf(t, files, final)
	for file, text := range final {
		text = bytes.TrimSpace(bytes.ReplaceAll(bytes.TrimPrefix(text, []byte("\ufeff")), []byte("\r"), nil))
		if clean, _ := format.Source(text); !bytes.Equal(bytes.TrimSpace(clean), text) {
			t.Errorf("gofmt would change %s", file)
		}
	}
	return final
}

var standard = importer.ForCompiler(token.NewFileSet(), "gc", nil)

// projectOf types the package m, its external tests, and the stand-ins for libraries in folders below it.
func projectOf(t *testing.T, variants ...layout.Variant) *Project {
	t.Helper()
	files := layout.Variant{}
	for _, v := range variants {
		maps.Copy(files, v)
	}
	whole, byPath := &load.Whole{Fset: token.NewFileSet()}, map[string][]*load.File{}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if path.Ext(name) != ".go" || bytes.Contains(files[name], []byte("//go:build slow")) {
			continue
		}
		f, err := load.Parse(whole.Fset, name, name, files[name])
		if err != nil {
			t.Fatalf("%v in\n%s", err, files[name])
		}
		importPath := either(path.Dir(name) == ".", f.Syntax.Name.Name, path.Dir(name))
		byPath[importPath] = append(byPath[importPath], f)
	}
	known := packages{}
	for _, name := range slices.Concat(Standard, strings.Fields("fmt os reflect testing")) {
		known[name], _ = standard.Import(name)
	}
	for _, importPath := range slices.Sorted(maps.Keys(byPath)) {
		pkg := &load.Package{ImportPath: importPath, Info: load.NewInfo()}
		var syntax []*ast.File
		source := ""
		for _, f := range byPath[importPath] {
			f.Package, syntax, source = pkg, append(syntax, f.Syntax), source+string(f.Source)
			if strings.HasSuffix(f.Rel, "_test.go") {
				whole.Tests = append(whole.Tests, f)
			} else {
				pkg.Files = append(pkg.Files, f)
			}
		}
		var err error
		if pkg.Types, err = (&types.Config{Importer: known}).Check(importPath, whole.Fset, syntax, pkg.Info); err != nil {
			t.Fatalf("%v in\n%s", err, source)
		}
		known[importPath], whole.Packages = pkg.Types, append(whole.Packages, pkg)
	}
	tree := layout.New(t.TempDir(), nil, config.Config{}).With(files)
	return &Project{Whole: whole, Tree: tree, Importer: func(path string) *types.Package { return known[path] }}
}
