package branchpairs

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/typed"
)

type assignments = map[types.Object][]typed.Assignment

// A place is a variable, or a field of it at any depth.
// An element of a slice or a map is one place with it, unless its key is constant.
type place struct {
	root   types.Object
	fields string // as in ".a.b"
}

func (p place) String() string { return p.root.Name() + p.fields }

// overlaps reports whether one place is the other, or a part of it.
func (p place) overlaps(other place) bool {
	a, b := p.fields+".", other.fields+"."
	return p.root == other.root && (strings.HasPrefix(a, b) || strings.HasPrefix(b, a))
}

// overlap reports whether any places of two lists do.
func overlap(a, b []place) bool {
	return slices.ContainsFunc(a, func(p place) bool { return slices.ContainsFunc(b, p.overlaps) })
}

func (fn *Function) placeOf(e ast.Expr) (place, bool) {
	info := fn.file.Package.Info
	if variable, ok := typed.ObjectOf(fn.file, e).(*types.Var); ok {
		if original := fn.pointedAt(variable); original != nil {
			return fn.placeOf(original)
		}
		return place{root: variable}, variable.Name() != "_" && !variable.IsField()
	}
	switch e := ast.Unparen(e).(type) {
	case *ast.SelectorExpr:
		p, ok := fn.placeOf(e.X)
		if selection := info.Selections[e]; selection != nil && selection.Kind() != types.MethodExpr {
			p.fields += fieldsOf(selection)
		}
		return p, ok
	case *ast.IndexExpr:
		p, ok := fn.placeOf(e.X)
		if key := info.Types[e.Index].Value; key != nil {
			p.fields += ".[" + key.String() + "]"
		}
		return p, ok
	case *ast.SliceExpr:
		return fn.placeOf(e.X)
	case *ast.StarExpr:
		return fn.placeOf(e.X)
	case *ast.UnaryExpr:
		return fn.placeOf(e.X)
	}
	return place{}, false
}

// pointedAt returns the variable whose address a pointer always holds,
// or the list whose items it goes through; or else nil.
func (fn *Function) pointedAt(variable *types.Var) ast.Expr {
	all := fn.assignments[variable]
	if _, pointer := variable.Type().(*types.Pointer); !pointer || variable.Kind() != types.LocalVar || len(all) != 1 {
		return nil
	}
	var original ast.Expr
	if loop, ok := all[0].Node.(*ast.RangeStmt); ok {
		original = loop.X
	} else if address, ok := all[0].Value.(*ast.UnaryExpr); ok && address.Op == token.AND {
		original = address.X
	}
	// One that is declared first and given its value later could lead back to itself.
	if original == nil || all[0].Node.Pos() > variable.Pos() {
		return nil
	} else if _, named := fn.placeOf(original); !named {
		return nil
	}
	return original
}

// fieldsOf spells out the way to a field, or to a method's receiver, through embedded fields.
func fieldsOf(selection *types.Selection) (fields string) {
	way, t := selection.Index(), selection.Recv()
	if selection.Kind() == types.MethodVal {
		way = way[:len(way)-1]
	}
	for _, i := range way {
		if pointer, ok := t.Underlying().(*types.Pointer); ok {
			t = pointer.Elem()
		}
		holder, ok := t.Underlying().(*types.Struct)
		if !ok {
			break
		}
		fields += "." + holder.Field(i).Name()
		t = holder.Field(i).Type()
	}
	return fields
}

// definition returns the value of a local variable that is given one only once, or else the expression itself.
func (fn *Function) definition(e ast.Expr) ast.Expr {
	e = ast.Unparen(e)
	variable, _ := typed.ObjectOf(fn.file, e).(*types.Var)
	if all := fn.assignments[variable]; len(all) == 1 && all[0].Value != nil && variable.Kind() == types.LocalVar {
		return ast.Unparen(all[0].Value)
	}
	return e
}

// mentions returns the places that some code names.
func (fn *Function) mentions(root ast.Node) []place { return fn.trace(root, false) }

// reads also returns all that its variables were made from.
func (fn *Function) reads(root ast.Node) []place { return fn.trace(root, true) }

func (fn *Function) trace(root ast.Node, follow bool) (places []place) {
	seen := map[types.Object]bool{}
	var visit func(n ast.Node) bool
	visit = func(n ast.Node) bool {
		switch e := n.(type) {
		case *ast.Ident, *ast.SelectorExpr, *ast.IndexExpr:
			p, ok := fn.placeOf(e.(ast.Expr))
			if index, indexes := e.(*ast.IndexExpr); !ok || indexes && !fn.file.Constant(index.Index) {
				return true
			}
			places = append(places, p)
			if !seen[p.root] && follow && p.fields == "" {
				seen[p.root] = true
				for _, a := range fn.assignments[p.root] {
					if a.Value != nil {
						ast.Inspect(a.Value, visit)
					}
				}
			}
			return false
		}
		return true
	}
	ast.Inspect(root, visit)
	return places
}

// A part says which of the items of a place is meant, where that varies.
type part int

const (
	whole part = iota
	listItem
	mapEntry
)

func (fn *Function) partOf(target ast.Expr) part {
	switch e := ast.Unparen(target).(type) {
	case *ast.Ident:
		if variable, ok := typed.ObjectOf(fn.file, e).(*types.Var); ok && fn.pointedAt(variable) != nil {
			if _, walks := fn.assignments[variable][0].Node.(*ast.RangeStmt); walks {
				return listItem
			}
			return fn.partOf(fn.pointedAt(variable))
		}
	case *ast.SelectorExpr:
		return fn.partOf(e.X)
	case *ast.IndexExpr:
		if fn.file.Constant(e.Index) {
			return fn.partOf(e.X)
		} else if typed.Is[*types.Map](fn.file.Package.Info.TypeOf(e.X)) {
			return mapEntry
		}
		return listItem
	}
	return whole
}
