// Package loadtest type-checks source held in memory, for tests.
package loadtest

import (
	"go/ast"
	"go/importer"
	"go/token"
	"go/types"
	"path/filepath"
	"sync"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
)

// Module is the module, and the package, that all files here belong to.
var Module = load.Module{Path: "example.com/m", Dir: string(filepath.Separator) + "m"}

var (
	mu       sync.Mutex
	standard = importer.ForCompiler(token.NewFileSet(), "gc", nil)
)

// Check type-checks the sources as one package, and returns the first as the file a.go.
func Check(sources ...string) (*load.File, error) {
	mu.Lock()
	defer mu.Unlock()
	fset := token.NewFileSet()
	sizes := types.SizesFor("gc", "amd64")
	pkg := &load.Package{ImportPath: Module.Path, Module: Module, Sizes: sizes, Info: load.NewInfo()}
	var syntax []*ast.File
	for i, source := range sources {
		name := string(rune('a'+i)) + ".go"
		f, err := load.Parse(fset, filepath.Join(Module.Dir, name), name, []byte(source))
		if err != nil {
			return nil, err
		}
		f.Package = pkg
		pkg.Files, syntax = append(pkg.Files, f), append(syntax, f.Syntax)
	}
	var err error
	pkg.Types, err = (&types.Config{Importer: standard, Sizes: pkg.Sizes}).Check(Module.Path, fset, syntax, pkg.Info)
	return pkg.Files[0], err
}

// File is Check for sources that must be sound.
func File(t testing.TB, sources ...string) *load.File {
	t.Helper()
	f, err := Check(sources...)
	if err != nil {
		t.Fatal(err)
	}
	return f
}
