// Package typed answers the analyzers' questions about a type-checked Go program: which files are test code,
// which calls can fail a test, and which types are doubles.
package typed

import (
	"go/ast"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
)

// A Func is a declared function or method that has a body.
type Func struct {
	*ast.FuncDecl
	File   *load.File
	Object *types.Func
}

// Short is the function's name; see [Short].
func (fn *Func) Short() string { return Short(fn.Object) }

// A Program is a project's files, divided into production code and test code.
type Program struct {
	Code  []*load.File
	Tests []*load.File // with the packages that only tests use
	Funcs map[*types.Func]*Func

	byFile     map[*load.File][]*Func
	isTestCode map[*load.File]bool
	asserting  map[*Func]bool // the functions of test code that have an assertion inside, at any depth
}

// New divides a program whose tests have been added.
func New(w *load.Whole) *Program {
	p := &Program{
		Tests: slices.Clone(w.Tests), Funcs: map[*types.Func]*Func{},
		byFile: map[*load.File][]*Func{}, isTestCode: map[*load.File]bool{}, asserting: map[*Func]bool{},
	}
	importedByCode := map[string]bool{}
	for _, pkg := range slices.Backward(w.Packages) { // each comes before its imports
		imports := importsOf(pkg)
		if !importedByCode[pkg.ImportPath] && looksLikeTestSupport(pkg, imports) {
			p.Tests = append(p.Tests, pkg.Files...)
			continue
		}
		for _, path := range imports {
			importedByCode[path] = true
		}
		p.Code = append(p.Code, pkg.Files...)
	}
	for _, files := range [][]*load.File{p.Code, p.Tests} {
		slices.SortFunc(files, func(a, b *load.File) int { return strings.Compare(a.Rel, b.Rel) })
	}
	for _, f := range p.Tests {
		p.isTestCode[f] = true
	}
	for _, f := range p.Files() {
		for decl := range Nodes[*ast.FuncDecl](f.Syntax) {
			if object, ok := f.Package.Info.Defs[decl.Name].(*types.Func); ok && decl.Body != nil {
				p.Funcs[object] = &Func{decl, f, object}
				p.byFile[f] = append(p.byFile[f], p.Funcs[object])
			}
		}
	}
	p.findAsserting()
	return p
}

func importsOf(pkg *load.Package) (paths []string) {
	for _, f := range pkg.Files {
		for _, spec := range f.Syntax.Imports {
			paths = append(paths, ImportPath(spec))
		}
	}
	return paths
}

var supportName = regexp.MustCompile(`(?i)test|mock|fake|stub|double|fixture`)

// looksLikeTestSupport goes by a package's name and imports.
// That only tests import it is not enough, since the same holds for the packages of a library.
func looksLikeTestSupport(pkg *load.Package, imports []string) bool {
	folder := strings.TrimPrefix(pkg.ImportPath, pkg.Module.Path)
	if folder == "" || pkg.Types.Name() == "main" {
		return false
	}
	return supportName.MatchString(folder) || slices.ContainsFunc(imports, isTestLibrary)
}

func isTestLibrary(path string) bool {
	return path == "testing" || strings.Contains(path, "/gomock") || strings.Contains(path, "/testify/")
}

// Files returns the production code, and then the test code.
func (p *Program) Files() []*load.File { return slices.Concat(p.Code, p.Tests) }

// FuncsIn returns the functions of some files, in order.
func (p *Program) FuncsIn(files ...*load.File) (funcs []*Func) {
	for _, f := range files {
		funcs = append(funcs, p.byFile[f]...)
	}
	return funcs
}

// Declares reports whether something is declared in the production code, and not in tests or in another module.
func (p *Program) Declares(o types.Object) bool {
	return slices.ContainsFunc(p.Code, func(f *load.File) bool {
		return f.Syntax.FileStart <= o.Pos() && o.Pos() < f.Syntax.FileEnd
	})
}

// IsTestFile reports whether only go test builds a file.
func IsTestFile(f *load.File) bool { return strings.HasSuffix(f.Rel, "_test.go") }

// IsTest reports whether go test runs a function.
func IsTest(fn *Func) bool {
	isIt := func(t load.Test) bool { return t.Decl == fn.FuncDecl }
	return IsTestFile(fn.File) && slices.ContainsFunc(load.TestsIn(fn.File), isIt)
}

// PackageOf returns the import path of a file's package. For an external test it is that of the tested package.
func PackageOf(f *load.File) string {
	if strings.HasSuffix(f.Syntax.Name.Name, "_test") {
		return strings.TrimSuffix(f.Package.ImportPath, "_test")
	}
	return f.Package.ImportPath
}

// TestName returns the full name of a test in a file.
func TestName(f *load.File, name string) string { return PackageOf(f) + "." + name }

// Implementations returns the production code's methods of some name whose receivers implement an interface.
func (p *Program) Implementations(face types.Type, name string) []*Func {
	return slices.DeleteFunc(p.FuncsIn(p.Code...), func(fn *Func) bool {
		return fn.Name.Name != name || Receiver(fn.Object) == nil || !Implements(Receiver(fn.Object), face)
	})
}
