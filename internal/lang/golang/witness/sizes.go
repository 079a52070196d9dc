package witness

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
)

// sizesIn returns the variables that a package's code gives to make, Grow or Repeat as part of a size.
func sizesIn(pkg *load.Package) map[types.Object]bool {
	sizes := map[types.Object]bool{}
	note := func(n ast.Node) bool {
		if name, ok := n.(*ast.Ident); ok {
			sizes[pkg.Info.Uses[name]] = true
		}
		return true
	}
	for _, f := range pkg.Files {
		for n := range ast.Preorder(f.Syntax) {
			if call, ok := n.(*ast.CallExpr); ok && allocates(call.Fun) {
				for _, argument := range call.Args {
					ast.Inspect(argument, note)
				}
			}
		}
	}
	return sizes
}

func allocates(function ast.Expr) bool {
	if selector, ok := function.(*ast.SelectorExpr); ok {
		function = selector.Sel
	}
	name, ok := function.(*ast.Ident)
	return ok && slices.Contains([]string{"make", "Grow", "Repeat"}, name.Name)
}

// sizeParameters returns the places of a function's parameters that are sizes. A receiver has the first place.
func sizeParameters(fn *types.Func, sizes map[types.Object]bool) (places []int) {
	place := 0
	if fn.Signature().Recv() != nil {
		place++
	}
	for parameter := range fn.Signature().Params().Variables() {
		if sizes[parameter] {
			places = append(places, place)
		}
		place++
	}
	return places
}
