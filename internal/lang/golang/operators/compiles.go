package operators

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/types"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

// compiles type-checks the whole package with some splices made. That is too
// slow for most mutants, but a changed declaration can break code anywhere.
func (p *pass) compiles(splices []Splice) bool {
	edited, err := parser.ParseFile(p.Fset, p.Path, mutant.Apply(p.Source, p.edits(splices)), parser.SkipObjectResolution)
	defer p.Fset.RemoveFile(p.Fset.File(edited.FileStart))
	if err != nil {
		return false
	}
	files := []*ast.File{edited}
	for _, f := range slices.Concat(p.Package.Files, p.Package.Generated) {
		if f != p.File {
			files = append(files, f.Syntax)
		}
	}
	config := types.Config{Importer: imported(p.Package.Types.Imports()), Sizes: p.Package.Sizes}
	_, err = config.Check(p.Package.Types.Path(), p.Fset, files, nil)
	return err == nil
}

// imported is an importer of packages that are loaded already.
type imported []*types.Package

func (all imported) Import(path string) (*types.Package, error) {
	for _, pkg := range all {
		if pkg.Path() == path {
			return pkg, nil
		}
	}
	return nil, fmt.Errorf("%s is not loaded", path)
}
