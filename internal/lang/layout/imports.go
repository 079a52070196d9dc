package layout

import (
	"go/parser"
	"go/token"
	"path"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/plumbline-dev/plumbline/internal/lang/source"
)

// A goPackage is what a folder's Go files import, under any build constraint.
type goPackage struct {
	imports, testImports []string
	tested               bool
}

func (l *Layout) goPackage(dir string) goPackage {
	return l.packages.get(dir, func() (p goPackage) {
		for _, file := range l.In(dir) {
			if source.LanguageOf(file) != source.Go {
				continue
			}
			list := &p.imports
			if strings.HasSuffix(file, "_test.go") {
				list, p.tested = &p.testImports, true
			}
			syntax, _ := parser.ParseFile(token.NewFileSet(), file, append([]byte{}, l.Text(file)...), parser.ImportsOnly) // the build reports an error better
			for _, spec := range syntax.Imports {
				imported, _ := strconv.Unquote(spec.Path.Value)
				*list = append(*list, imported)
			}
		}
		return p
	})
}

// Above returns the nearest folder, from dir upwards, for which a condition holds.
func Above(dir string, holds func(dir string) bool) (string, bool) {
	for ; !holds(dir); dir = path.Dir(dir) {
		if dir == "." {
			return dir, false
		}
	}
	return dir, true
}

// Within reports whether a path is a folder or lies below it.
func Within(dir, file string) bool { return dir == "." || strings.HasPrefix(file+"/", dir+"/") }

// ImportPath returns that of a Go package, and its module's folder. Outside any module both are empty.
func (l *Layout) ImportPath(dir string) (importPath, module string) {
	module, ok := Above(dir, func(dir string) bool { return l.Has(path.Join(dir, "go.mod")) })
	if !ok {
		return "", ""
	} else if module != "." {
		dir = strings.TrimPrefix(dir, module)
	}
	return path.Join(modfile.ModulePath(l.Text(path.Join(module, "go.mod"))), dir), module
}

// goDir returns the folder of one of the repository's own packages, or "".
func (l *Layout) goDir(importPath string) string {
	for _, file := range l.Named("go.mod") {
		if rest, ok := strings.CutPrefix(importPath+"/", modfile.ModulePath(l.Text(file))+"/"); ok && len(l.In(path.Join(path.Dir(file), rest))) > 0 {
			return path.Join(path.Dir(file), rest)
		}
	}
	return ""
}

// Links returns the folders of the repository's packages that a package's tests
// link, and whether the tests can start programs, and so reach others.
func (l *Layout) Links(dir string) (dirs []string, starts bool) {
	dirs = []string{dir}
	for i := 0; i < len(dirs); i++ {
		imports := l.goPackage(dirs[i]).imports
		if i == 0 {
			imports = slices.Concat(imports, l.goPackage(dir).testImports)
			starts = slices.Contains(l.goPackage(dir).testImports, "os/exec")
		}
		for _, imported := range imports {
			if next := l.goDir(imported); next != "" && !slices.Contains(dirs, next) {
				dirs = append(dirs, next)
			}
		}
	}
	return dirs, starts
}

// Imported returns the repository's files that a file imports.
func (l *Layout) Imported(file string) (files []string) {
	f := l.Source(file)
	if f == nil {
		return nil
	}
	for _, module := range f.Imports() {
		switch f.Language {
		case source.Go:
			files = append(files, slices.DeleteFunc(l.In(l.goDir(module)), func(other string) bool { return source.LanguageOf(other) != source.Go || l.IsTest(other) })...)
		case source.Python:
			files = append(files, l.pythonModule(file, module)...)
		case source.Script:
			files = append(files, l.scriptModule(file, module)...)
		}
	}
	return files
}

func (l *Layout) importers(file string) []string {
	word := Stem(file)
	if source.LanguageOf(file) == source.Go {
		importPath, _ := l.ImportPath(path.Dir(file))
		word = strconv.Quote(importPath)
	} else if word == "__init__" || word == "index" {
		word = path.Base(path.Dir(file))
	}
	return slices.DeleteFunc(l.mentioning(word), func(other string) bool { return l.IsTest(other) || !slices.Contains(l.Imported(other), file) })
}

func (l *Layout) pythonModule(from, module string) []string {
	name := strings.TrimLeft(module, ".")
	tail := strings.ReplaceAll(name, ".", "/")
	if dots := len(module) - len(name); dots > 0 {
		tail = path.Join(path.Dir(from), strings.Repeat("../", dots-1), tail)
		return l.first(tail+".py", path.Join(tail, "__init__.py"))
	}
	return l.nearest(from, tail+".py", tail+"/__init__.py")
}

func (l *Layout) scriptModule(from, module string) []string {
	var candidates []string
	relative := strings.HasPrefix(module, ".")
	if relative {
		module = path.Join(path.Dir(from), module)
	} else if module = strings.TrimLeft(module, "@~#/"); !strings.Contains(module, "/") && !doubleName.MatchString(module) {
		return nil // a dependency; else perhaps an alias
	}
	for _, stem := range []string{module, strings.TrimSuffix(module, path.Ext(module)), module + "/index"} {
		for _, extension := range []string{"", ".ts", ".tsx", ".js", ".jsx", ".mjs", ".cjs", ".mts", ".cts"} {
			candidates = append(candidates, path.Clean(stem+extension))
		}
	}
	if relative {
		return l.first(candidates...)
	}
	return l.nearest(from, candidates...)
}

func (l *Layout) first(candidates ...string) []string {
	if at := slices.IndexFunc(candidates, l.Has); at >= 0 {
		return candidates[at : at+1]
	}
	return nil
}

// nearest finds a file by the end of its path: from a folder above the importer if it can.
func (l *Layout) nearest(from string, tails ...string) (found []string) {
	Above(path.Dir(from), func(dir string) bool {
		for _, tail := range tails {
			found = append(found, l.first(path.Join(dir, tail))...)
		}
		return len(found) > 0
	})
	for _, tail := range tails {
		for _, file := range l.Named(path.Base(tail)) {
			// Only tests have a folder of tests on their path.
			if home, ok := strings.CutSuffix(file, "/"+tail); ok && (l.IsTest(from) || underLikely(from) || !underLikely(home+"/x")) {
				found = append(found, file)
			}
		}
	}
	return found[:min(1, len(found))]
}
