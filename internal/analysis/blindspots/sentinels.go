package blindspots

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/checks"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
)

func isSentinel(o types.Object) bool {
	_, variable := o.(*types.Var)
	return variable && checks.Global(o) && checks.IsError(o.Type())
}

// A family knows which sentinels are declared by way of others.
type family struct {
	aliases map[types.Object]types.Object
	parts   map[types.Object][]types.Object
}

func familyOf(files []*load.File) family {
	all := family{map[types.Object]types.Object{}, map[types.Object][]types.Object{}}
	for _, f := range files {
		for n := range ast.Preorder(f.Syntax) {
			spec, ok := n.(*ast.ValueSpec)
			for i := 0; ok && len(spec.Values) == len(spec.Names) && i < len(spec.Names); i++ {
				if sentinel := f.Package.Info.Defs[spec.Names[i]]; isSentinel(sentinel) {
					all.declare(f, sentinel, spec.Values[i])
				}
			}
		}
	}
	return all
}

func (all family) declare(f *load.File, sentinel types.Object, value ast.Expr) {
	if other := checks.ObjectOf(f, value); isSentinel(other) {
		all.aliases[sentinel] = other
	}
	for n := range ast.Preorder(value) {
		if name, ok := n.(*ast.Ident); ok && isSentinel(f.Package.Info.Uses[name]) {
			all.parts[sentinel] = append(all.parts[sentinel], f.Package.Info.Uses[name])
		}
	}
}

// original returns the sentinel that one is only another name for, or else that one.
func (all family) original(sentinel types.Object) types.Object {
	for all.aliases[sentinel] != nil { // Go allows no cycle among them
		sentinel = all.aliases[sentinel]
	}
	return sentinel
}

// wraps reports whether a sentinel is made of another.
func (all family) wraps(outer, inner types.Object) bool {
	return slices.ContainsFunc(all.parts[outer], func(part types.Object) bool { return part == inner || all.wraps(part, inner) })
}

// testsFor returns the sentinel that an expression compares with, or nil.
func testsFor(f *load.File, e ast.Expr) types.Object {
	var operands []ast.Expr
	if test, ok := e.(*ast.BinaryExpr); ok {
		operands = []ast.Expr{test.X, test.Y}
	} else if call, ok := e.(*ast.CallExpr); ok && checks.Callee(f, call) != nil && checks.Callee(f, call).Name() == "Is" {
		operands = call.Args
	} else if _, ok := f.Parent(e).(*ast.CaseClause); ok {
		operands = []ast.Expr{e}
	}
	for _, operand := range operands {
		if o := checks.ObjectOf(f, operand); isSentinel(o) {
			return o
		}
	}
	return nil
}
