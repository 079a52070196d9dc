package analyzers

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/typed"
)

// isSentinel reports whether an object is an error that callers can compare with, such as io.EOF.
func isSentinel(o types.Object) bool {
	_, variable := o.(*types.Var)
	return variable && typed.Global(o) && typed.IsError(o.Type())
}

// sentinels knows which of them are declared by way of others.
type sentinels struct {
	aliases map[types.Object]types.Object
	parts   map[types.Object][]types.Object
}

func sentinelsIn(files []*load.File) sentinels {
	all := sentinels{map[types.Object]types.Object{}, map[types.Object][]types.Object{}}
	for _, f := range files {
		for spec := range typed.Nodes[*ast.ValueSpec](f.Syntax) {
			for i, name := range spec.Names {
				if sentinel := f.Package.Info.Defs[name]; isSentinel(sentinel) && len(spec.Values) == len(spec.Names) {
					all.declare(f, sentinel, spec.Values[i])
				}
			}
		}
	}
	return all
}

func (all sentinels) declare(f *load.File, sentinel types.Object, value ast.Expr) {
	if other := typed.ObjectOf(f, value); isSentinel(other) {
		all.aliases[sentinel] = other
	}
	all.parts[sentinel] = namedSentinels(f, value)
}

// namedSentinels returns those that some code names.
func namedSentinels(f *load.File, root ast.Node) (named []types.Object) {
	for name := range typed.Nodes[*ast.Ident](root) {
		if o := f.Package.Info.Uses[name]; isSentinel(o) {
			named = append(named, o)
		}
	}
	return named
}

// original returns the sentinel that one is only another name for, or else that one.
func (all sentinels) original(sentinel types.Object) types.Object {
	for all.aliases[sentinel] != nil { // Go allows no cycle among them
		sentinel = all.aliases[sentinel]
	}
	return sentinel
}

// wraps reports whether a sentinel is made of another.
func (all sentinels) wraps(outer, inner types.Object) bool {
	return slices.ContainsFunc(all.parts[outer], func(part types.Object) bool {
		return part == inner || all.wraps(part, inner)
	})
}

// isProduced reports whether some files do more with a sentinel than to look for it or give it another name.
func (all sentinels) isProduced(files []*load.File, sentinel types.Object) bool {
	for _, f := range files {
		for name := range typed.Nodes[*ast.Ident](f.Syntax) {
			if all.original(f.Package.Info.Uses[name]) != sentinel {
				continue
			}
			use := ast.Expr(name)
			if qualified, ok := f.Parent(name).(*ast.SelectorExpr); ok {
				use = qualified
			}
			spec, _ := f.Parent(use).(*ast.ValueSpec)
			around, _ := f.Parent(use).(ast.Expr)
			isAlias := spec != nil && all.aliases[f.Package.Info.Defs[spec.Names[0]]] != nil
			if !isAlias && comparedSentinel(f, use) == nil && (around == nil || comparedSentinel(f, around) == nil) {
				return true
			}
		}
	}
	return false
}

// comparedSentinel returns the sentinel that an expression compares with, or nil.
func comparedSentinel(f *load.File, e ast.Expr) types.Object {
	var operands []ast.Expr
	if test, ok := e.(*ast.BinaryExpr); ok {
		operands = []ast.Expr{test.X, test.Y}
	} else if call, ok := e.(*ast.CallExpr); ok && strings.HasSuffix(typed.CalleeName(f, call), ".Is") {
		operands = call.Args
	} else if _, ok := f.Parent(e).(*ast.CaseClause); ok {
		operands = []ast.Expr{e}
	}
	for _, operand := range operands {
		if o := typed.ObjectOf(f, operand); isSentinel(o) {
			return o
		}
	}
	return nil
}
