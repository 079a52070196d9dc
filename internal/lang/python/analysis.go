package python

import (
	_ "embed"
	"fmt"
	"path"
	"strconv"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/flow"
	"github.com/plumbline-dev/plumbline/internal/lang/interpreted/analyzers"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

// Analysis implements [lang.AnalysisProvider].
func (*Language) Analysis() lang.Analysis { return analyzers.Analysis{Dialect: analysis{}} }

// analysis implements [analyzers.Dialect].
type analysis struct{}

func (analysis) Syntax() source.Language          { return source.Python }
func (analysis) Spellings(module string) []string { return []string{module} }

func (analysis) Probe(_ *flow.File, number int, set string) string {
	return fmt.Sprintf("_plumbline_seen(%d, %s)", number, set)
}

// Before gives the code a line of its own if the statement has a block, since that cannot follow a semicolon.
func (analysis) Before(s *flow.Node, code string, _ bool) string {
	if !s.Is(flow.If, flow.Loop, flow.Switch, flow.Try, flow.With, flow.Function, flow.Class) {
		return code + "; "
	}
	above := string(s.File.Text[:s.Start])
	return code + "\n" + strings.TrimPrefix(above[strings.LastIndexAny(above, "\r\n")+1:], "\ufeff")
}

func (analysis) Around(probe string) (before, after string) { return "(" + probe + " or (", "))" }

//go:embed run/plumbline_seen.py
var seen string

func (a analysis) Runtime(f *flow.File, log string) mutant.Edit {
	first := f.Root.Items[0]
	code := fmt.Sprintf(`exec(%s, {"__name__": "plumbline_seen", "LOG": %s})`, strconv.QuoteToASCII(seen), strconv.QuoteToASCII(log))
	return mutant.Edit{Start: first.Start, End: first.Start, Text: a.Before(first, code, false)}
}

func (analysis) Imports(tree *layout.Layout) flow.Language {
	all := imports{tree: tree, folders: map[string][]string{}}
	known := map[string]bool{".": true}
	for _, file := range tree.Files {
		for dir := path.Dir(file); path.Ext(file) == ".py" && !known[dir]; dir = path.Dir(dir) {
			known[dir] = true
			all.folders[path.Base(dir)] = append(all.folders[path.Base(dir)], dir)
		}
	}
	return all
}

// imports implements [flow.Language].
type imports struct {
	tree    *layout.Layout
	folders map[string][]string // those that hold Python, by their last name
}

func (imports) HasExports() bool { return false }

// Resolve takes any folder that is no package for one that may be on the path, and prefers one above the importer.
func (i imports) Resolve(from, module string) (file, folder string) {
	name := strings.TrimLeft(module, ".")
	tail := strings.ReplaceAll(name, ".", "/")
	if dots := len(module) - len(name); dots > 0 {
		return i.at(path.Join(path.Dir(from), strings.Repeat("../", dots-1), tail))
	} else if strings.Contains(module, "/") {
		return "", ""
	}
	best := -1
	for _, candidate := range append(i.folders[path.Base(tail)], i.tree.Named(path.Base(tail)+".py")...) {
		home, matches := strings.CutSuffix("/"+strings.TrimSuffix(candidate, ".py"), "/"+tail)
		home = path.Clean("./" + home)
		if rank := i.rankOf(home, from, candidate); matches && rank > best {
			best = rank
			file, folder = i.at(path.Join(home, tail))
		}
	}
	return file, folder
}

// rankOf says how likely it is that an import in a file is looked for in a folder. It is negative if it is not.
func (i imports) rankOf(home, from, candidate string) int {
	isUsual := home == "." || path.Base(home) == "src"
	isModule := path.Ext(candidate) == ".py" || i.tree.Has(path.Join(candidate, "__init__.py"))
	switch {
	case home != "." && i.tree.Has(path.Join(home, "__init__.py")) && !isUsual || !isModule && !isUsual:
		return -1
	case layout.Within(home, from):
		return 2 + len(home)
	case i.tree.RoleOf(candidate).Testing() && !i.tree.RoleOf(from).Testing():
		return -1
	case isUsual:
		return 1
	}
	return 0
}

// at returns the module or the package that has a path, less any extension.
func (i imports) at(stem string) (file, folder string) {
	for _, file := range []string{path.Join(stem, "__init__.py"), stem + ".py"} {
		if i.tree.Has(file) {
			return file, ""
		}
	}
	for _, folder := range i.folders[path.Base(stem)] {
		if folder == stem {
			return "", folder
		}
	}
	return "", ""
}

func (i imports) Submodule(file, folder, name string) (string, string) {
	if path.Base(file) == "__init__.py" {
		folder = path.Dir(file)
	} else if folder == "" {
		return "", ""
	}
	return i.at(path.Join(folder, name))
}
