package instrument

import (
	"go/ast"
	"go/token"
	"go/types"
	"iter"
	"regexp"
	"slices"

	"golang.org/x/tools/go/types/typeutil"
)

// pureFunction matches the library functions that a probe may call again: they
// have no effects, call nothing of the user's, and do not allocate.
var pureFunction = regexp.MustCompile(`^((strings|bytes)\.(Has(Prefix|Suffix)|Contains(Any|Rune)?|` +
	`(Last)?Index(Any|Byte|Rune)?|Equal(Fold)?|Compare)|unicode\.Is[A-Z]\w+|math\.(Abs|IsNaN|IsInf))$`)

// sideEffects yields the calls and receives that evaluating root makes and that could change a variable.
func (w *writer) sideEffects(root ast.Node) iter.Seq[ast.Expr] {
	return func(yield func(ast.Expr) bool) {
		more := true
		ast.Inspect(root, func(n ast.Node) bool {
			switch n := n.(type) {
			case *ast.FuncLit:
				return false
			case *ast.CallExpr:
				more = more && (w.Conversion(n) || w.isPureCall(n) || yield(n))
			case *ast.UnaryExpr:
				more = more && (n.Op != token.ARROW || yield(n))
			}
			return more
		})
	}
}

func (w *writer) isPureCall(call *ast.CallExpr) bool {
	switch w.Builtin(call) {
	case "min", "max":
		return true
	case "len", "cap":
		switch w.Underlying(call.Args[0]).(type) {
		case nil, *types.Chan, *types.Interface: // a channel's length can change at any time
			return false
		}
		return true
	}
	fn := typeutil.StaticCallee(w.info, call)
	return w.Constant(call) || fn != nil && pureFunction.MatchString(fn.FullName())
}

// every reports whether each part of e that is evaluated at run time passes a test.
func (w *writer) every(e ast.Expr, test func(ast.Expr) bool) bool {
	ok := true
	ast.Inspect(e, func(n ast.Node) bool {
		part, isExpr := n.(ast.Expr)
		if !ok || !isExpr || w.Constant(part) || w.info.Types[part].IsType() {
			return false
		}
		ok = test(part)
		return ok
	})
	return ok
}

// isPure reports whether evaluating e once more could go unnoticed, short of a panic.
func (w *writer) isPure(e ast.Expr) bool {
	return w.every(e, func(part ast.Expr) bool {
		switch part := part.(type) {
		case *ast.Ident, *ast.ParenExpr, *ast.IndexExpr, *ast.SliceExpr, *ast.StarExpr, *ast.TypeAssertExpr:
			return true
		case *ast.SelectorExpr:
			return w.info.Selections[part] == nil || w.info.Selections[part].Kind() == types.FieldVal
		case *ast.UnaryExpr:
			return part.Op != token.ARROW && part.Op != token.AND
		case *ast.BinaryExpr:
			return !w.IsBasic(part, types.IsString) // joining strings allocates
		case *ast.CallExpr:
			return w.isPureCall(part) || w.Conversion(part) && (w.IsBasic(part, types.IsNumeric|types.IsBoolean) ||
				w.IsBasic(part, types.IsString) && w.IsBasic(part.Args[0], types.IsString))
		}
		return false
	})
}

// cannotPanic reports whether a pure expression is sure to give a value.
func (w *writer) cannotPanic(e ast.Expr) bool {
	return w.every(e, func(part ast.Expr) bool {
		switch part := part.(type) {
		case *ast.Ident, *ast.ParenExpr, *ast.UnaryExpr, *ast.CallExpr:
			return true
		case *ast.SelectorExpr:
			return w.info.Selections[part] == nil || !w.info.Selections[part].Indirect()
		case *ast.BinaryExpr:
			switch part.Op {
			case token.QUO, token.REM, token.SHL, token.SHR:
				return false
			case token.EQL, token.NEQ: // an interface may hold something that cannot be compared
				areBasic := w.IsBasic(part.X, ^0) && w.IsBasic(part.Y, ^0)
				return areBasic || w.info.Types[part.X].IsNil() || w.info.Types[part.Y].IsNil()
			}
			return true
		}
		return false
	})
}

// isUnchangedByCalls reports whether no call could change what e reads outside calls of its own.
func (w *writer) isUnchangedByCalls(e ast.Expr) bool {
	switch e := e.(type) {
	case *ast.ParenExpr:
		return w.isUnchangedByCalls(e.X)
	case *ast.UnaryExpr:
		return e.Op == token.ARROW || w.isUnchangedByCalls(e.X)
	case *ast.FuncLit:
		return true
	case *ast.KeyValueExpr:
		return (w.fieldOf(e) != nil || w.isUnchangedByCalls(e.Key)) && w.isUnchangedByCalls(e.Value)
	case *ast.CompositeLit:
		return !slices.ContainsFunc(e.Elts, func(element ast.Expr) bool { return !w.isUnchangedByCalls(element) })
	case *ast.BinaryExpr:
		return isLogical(e) || w.isUnchangedByCalls(e.X) && w.isUnchangedByCalls(e.Y)
	case *ast.CallExpr:
		if w.isFunctionCall(e) || w.Constant(e) {
			return true
		}
		return len(e.Args) == 1 && w.isUnchangedByCalls(e.Args[0]) && !w.mayBeMap(e.Args[0])
	case *ast.SelectorExpr:
		if selection := w.info.Selections[e]; selection != nil {
			return !selection.Indirect() && w.isUnchangedByCalls(e.X)
		}
	case *ast.Ident:
		if v, ok := w.info.Uses[e].(*types.Var); ok {
			return v.Kind() != types.PackageVar && !w.escaping()[v]
		}
		return true
	}
	return w.Constant(e)
}

func (w *writer) mayBeMap(e ast.Expr) bool { return w.IsMap(e) || w.Underlying(e) == nil }

// isFunctionCall reports whether a call is neither a conversion nor that of a built-in function.
func (w *writer) isFunctionCall(call *ast.CallExpr) bool {
	return !w.Conversion(call) && w.Builtin(call) == ""
}

// escaping returns the file's local variables that other code may be able to
// change: a function literal mentions them, or their address is taken.
func (w *writer) escaping() map[types.Object]bool {
	if w.escapingVars != nil {
		return w.escapingVars
	}
	w.escapingVars = map[types.Object]bool{}
	for n := range ast.Preorder(w.Syntax) {
		name, ok := n.(*ast.Ident)
		if !ok {
			continue
		}
		v, ok := w.info.Uses[name].(*types.Var)
		if !ok || v.IsField() || v.Kind() == types.PackageVar {
			continue
		}
		if fn, _ := w.Func(name); fn != nil && v.Pos() < fn.Pos() && v.Kind() != types.RecvVar || w.isAddressed(name) {
			w.escapingVars[v] = true
		}
	}
	return w.escapingVars
}

// isAddressed reports whether this mention of a variable takes a pointer into it.
func (w *writer) isAddressed(e ast.Expr) bool {
	t := w.Underlying(e)
	if t == nil {
		return true
	}
	_, isPointer := t.(*types.Pointer)
	_, isArray := t.(*types.Array)
	e, parent := w.Outer(e)
	switch parent := parent.(type) {
	case *ast.UnaryExpr:
		return parent.Op == token.AND
	case *ast.SliceExpr:
		return isArray
	case *ast.IndexExpr:
		return parent.X == e && isArray && w.isAddressed(parent)
	case *ast.SelectorExpr:
		selection := w.info.Selections[parent]
		if selection == nil || isPointer {
			return false
		}
		if method, ok := selection.Obj().(*types.Func); ok {
			_, wantsPointer := method.Signature().Recv().Type().(*types.Pointer)
			return wantsPointer
		}
		return w.isAddressed(parent)
	}
	return false
}
