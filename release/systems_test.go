package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"
)

// Compiling every dependency for another system takes a minute. Their declarations are enough to type the product.
func TestTheProductTypeChecksForTheOtherSystems(t *testing.T) {
	if testing.Short() {
		t.Skip("it compiles the standard library for two more systems")
	}
	root, err := filepath.Abs("..")
	must(t, err)
	parse := func(fset *token.FileSet, path string, source []byte) (*ast.File, error) {
		f, err := parser.ParseFile(fset, path, source, parser.SkipObjectResolution)
		if err == nil && !strings.HasPrefix(path, root+string(filepath.Separator)) {
			for _, d := range f.Decls {
				if fn, ok := d.(*ast.FuncDecl); ok {
					fn.Body = nil
				}
			}
		}
		return f, err
	}
	for _, system := range []string{"darwin", "windows"} {
		loaded, err := packages.Load(&packages.Config{
			Mode: packages.LoadAllSyntax&^packages.NeedTypesInfo | packages.NeedModule, Dir: root, ParseFile: parse,
			Env: append(os.Environ(), "GOOS="+system, "CGO_ENABLED=0"),
		}, "./cmd/plumbline")
		must(t, err)
		own := 0
		for p := range packages.Postorder(loaded) {
			if p.Module == nil || !p.Module.Main {
				continue
			}
			if own++; len(p.Errors) > 0 {
				t.Errorf("for %s: %v", system, p.Errors)
			}
		}
		if own < 2 {
			t.Errorf("for %s, only %d of the product's packages were loaded", system, own)
		}
	}
}
