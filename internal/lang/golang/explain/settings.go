package explain

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/lang/noise"
)

// givenTo follows a value outwards. It returns the name that it is given to, or else the node where it ends up.
func (s noiseFinder) givenTo(e ast.Expr) (name ast.Expr, outer ast.Node, part ast.Expr) {
	if pair, ok := e.(*ast.KeyValueExpr); ok {
		return pair.Key, nil, nil
	}
	switch parent := s.Parent(e).(type) {
	case *ast.ParenExpr:
		return s.givenTo(parent)
	case *ast.BinaryExpr:
		if !s.IsBasic(parent, types.IsBoolean) {
			return s.givenTo(parent)
		}
	case *ast.KeyValueExpr:
		return s.givenTo(parent)
	case *ast.ValueSpec:
		if i := slices.Index(parent.Values, e); len(parent.Names) == len(parent.Values) && i >= 0 {
			return parent.Names[i], nil, nil
		}
	case *ast.AssignStmt:
		if i := slices.Index(parent.Rhs, e); len(parent.Lhs) == len(parent.Rhs) && i >= 0 {
			return parent.Lhs[i], nil, nil
		}
	case *ast.CallExpr:
		if builtin := s.Builtin(parent); s.Conversion(parent) || builtin == "min" || builtin == "max" {
			return s.givenTo(parent)
		}
	}
	return nil, s.Parent(e), e
}

// setting goes by the name that a value is given to, and by where it goes from there.
func (s noiseFinder) setting(place noise.Place, e ast.Expr) (kind string, isSure bool) {
	name, outer, part := s.givenTo(e)
	if call, ok := outer.(*ast.CallExpr); ok {
		if s.isBufferSize(call, part) {
			return noise.Buffering, true
		}
		return place.OfSetting(s.parameter(call, part), nil)
	} else if name == nil {
		return "", false
	}
	if t := s.Package.Info.TypeOf(name); t != nil && !isTime(t) && !s.IsBasic(name, types.IsNumeric|types.IsString) {
		return "", false
	} else if kind, _ := place.OfSetting(s.Text(name), nil); kind == "" {
		return "", false
	}
	return place.OfSetting(s.Text(name), s.ends(name, true, map[types.Object]bool{}))
}

// parameter returns the name of the one that an argument is for.
func (s noiseFinder) parameter(call *ast.CallExpr, e ast.Expr) string {
	signature, _ := s.Underlying(call.Fun).(*types.Signature)
	if i := slices.Index(call.Args, e); signature != nil && i >= 0 && i < signature.Params().Len() {
		return signature.Params().At(i).Name()
	}
	return ""
}

// ends says where the value of a variable, a field or a constant ends up, as [noise.Place.OfSetting] takes it.
func (s noiseFinder) ends(named ast.Expr, isLocal bool, seen map[types.Object]bool) (ends []string) {
	object := s.Package.Info.ObjectOf(lastName(named))
	if object == nil {
		return []string{s.Text(named)}
	} else if seen[object] || object.Name() == "_" {
		return nil
	}
	seen[object] = true
	isLocal = isLocal && object.Parent() != nil && object.Parent() != object.Pkg().Scope()
	if v, ok := object.(*types.Var); ok && isLocal && v.Kind() == types.ResultVar {
		return []string{noise.Returned}
	}
	for _, f := range s.Package.Files {
		for _, decl := range f.Syntax.Decls {
			for n := range ast.Preorder(decl) {
				if use, ok := n.(*ast.Ident); ok && use.Name == object.Name() && s.Package.Info.Uses[use] == object {
					ends = append(ends, noiseFinder{s.Explainer, f, decl}.endsOfUse(use, isLocal, seen)...)
				}
			}
		}
	}
	if len(ends) == 0 {
		return []string{object.Name()}
	}
	return ends
}

func (s noiseFinder) endsOfUse(use ast.Expr, isLocal bool, seen map[types.Object]bool) []string {
	if selector, ok := s.Parent(use).(*ast.SelectorExpr); ok && selector.Sel == use {
		use = selector
	}
	name, outer, part := s.givenTo(use)
	switch n := outer.(type) {
	case nil:
		if s.Text(name) == "_" {
			return nil
		}
		return s.ends(name, isLocal, seen)
	case *ast.AssignStmt:
		if slices.Contains(n.Lhs, part) {
			return nil
		}
	case *ast.BinaryExpr:
		_, isCheck := s.Parent(n).(*ast.IfStmt)
		if isCheck && !s.Constant(part) && (s.Constant(n.X) || s.Constant(n.Y)) {
			return nil
		}
	case *ast.CallExpr:
		if s.value(part, 0) != "" {
			return []string{noise.Waited}
		}
		return []string{s.parameter(n, part)}
	case *ast.ReturnStmt:
		if isLocal {
			return []string{noise.Returned}
		}
	}
	return []string{""}
}
