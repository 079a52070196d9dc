// Package typedtest type-checks a package and its tests in memory, for the tests of the analyzers and their facts.
package typedtest

import (
	"go/ast"
	"go/importer"
	"go/token"
	"go/types"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
)

// Module has the one package, which is called m.
var Module = load.Module{Path: "m", Dir: string(filepath.Separator) + "m"}

var standard = importer.ForCompiler(token.NewFileSet(), "gc", nil)

// Load returns the Go files of a txtar archive as a program. It is not safe for parallel tests.
// BeforeTests, unless it is nil, sees the program without its tests.
func Load(t *testing.T, archive string, beforeTests func(*load.Whole)) *load.Whole {
	t.Helper()
	pkg := &load.Package{ImportPath: "m", Module: Module, Types: types.NewPackage("m", ""), Info: &types.Info{
		Types: map[ast.Expr]types.TypeAndValue{}, Selections: map[*ast.SelectorExpr]*types.Selection{},
		Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{},
		Instances: map[*ast.Ident]types.Instance{}, Implicits: map[ast.Node]types.Object{},
		Scopes: map[ast.Node]*types.Scope{}, FileVersions: map[*ast.File]string{},
	}}
	whole := &load.Whole{Fset: token.NewFileSet(), Chosen: map[string]bool{"m": true}}
	whole.Packages = []*load.Package{pkg}
	whole.Suites = []*load.Suite{{ImportPath: "m", Rel: "."}}
	checker := types.NewChecker(&types.Config{Importer: standard}, whole.Fset, pkg.Types, pkg.Info)
	add := func(tests bool) (files []*load.File) {
		var syntax []*ast.File
		for _, file := range txtar.Parse([]byte(archive)).Files {
			if !strings.HasSuffix(file.Name, ".go") || strings.HasSuffix(file.Name, "_test.go") != tests {
				continue
			}
			f, err := load.Parse(whole.Fset, filepath.Join(Module.Dir, file.Name), file.Name, file.Data)
			if err != nil {
				t.Fatal(err)
			}
			f.Package = pkg
			files = append(files, f)
			syntax = append(syntax, f.Syntax)
		}
		if err := checker.Files(syntax); err != nil {
			t.Fatal(err)
		}
		return files
	}
	pkg.Files = add(false)
	if beforeTests != nil {
		beforeTests(whole)
	}
	whole.Tests = add(true)
	return whole
}
