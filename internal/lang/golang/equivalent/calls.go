package equivalent

import (
	"go/ast"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	eq "github.com/plumbline-dev/plumbline/internal/lang/equivalence"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
)

// mostInlined is how many calls deep a function's body stands in for a call to it.
const mostInlined = 2

func (t *translator) builtin(call *ast.CallExpr) string {
	if builtin, ok := typeutil.Callee(t.info, call).(*types.Builtin); ok {
		return builtin.Name()
	}
	return ""
}

func (t *translator) call(e *ast.CallExpr, sort eq.Sort) *node {
	if t.info.Types[e.Fun].IsType() {
		return t.conversion(e.Args[0], t.info.TypeOf(e))
	} else if builtin := t.builtin(e); builtin != "" {
		return t.builtinCall(e, builtin, sort)
	}
	fn, operands := typeutil.StaticCallee(t.info, e), e.Args
	name := "call" + t.typesOf(e.Args) + t.ofType(t.info.TypeOf(e))
	if e.Ellipsis.IsValid() {
		name += "..."
	}
	if fn != nil {
		if known := t.libraryCall(e, fn, sort); known != nil {
			return known
		} else if body := t.inlined(e, fn); body != nil {
			return body
		}
	}
	method, _ := ast.Unparen(e.Fun).(*ast.SelectorExpr)
	if selection := t.info.Selections[method]; selection != nil && selection.Kind() == types.MethodVal {
		name += " " + t.ofObject(selection.Obj()) + t.ofType(selection.Recv())
		operands = slices.Concat([]ast.Expr{method.X}, operands)
		_, wantsPointer := selection.Obj().(*types.Func).Signature().Recv().Type().Underlying().(*types.Pointer)
		if _, hasPointer := selection.Recv().Underlying().(*types.Pointer); wantsPointer && !hasPointer {
			// Equal values do not make it the same receiver.
			return op(eq.Call, name, sort, append([]*node{t.opaque(eq.Call, method.X, "")}, t.operands(e.Args...)...)...)
		}
	} else {
		operands = slices.Concat([]ast.Expr{e.Fun}, operands)
	}
	return op(eq.Call, name, sort, t.operands(operands...)...)
}

func (t *translator) conversion(e ast.Expr, to types.Type) *node {
	from, sort := t.info.TypeOf(e), t.sort(to)
	name := "convert" + t.ofType(from) + t.ofType(to)
	switch scalar := types.IsNumeric | types.IsString | types.IsBoolean; {
	case isBasic(from, types.IsInteger) && isBasic(to, types.IsInteger):
		return op(eq.Arith, "+", sort, t.expr(e), number(0))
	case isInterface(to), types.Identical(from.Underlying(), to.Underlying()):
		return t.as(e, to)
	case isBasic(from, scalar) && isBasic(to, scalar):
		return op(eq.Pure, name, sort, t.expr(e))
	case isBasic(to, types.IsString):
		return op(eq.Read, name, sort, t.expr(e))
	case isBasic(from, types.IsString):
		return op(eq.New, name, sort, t.expr(e))
	}
	return op(eq.Call, name, sort, t.expr(e))
}

func (t *translator) builtinCall(e *ast.CallExpr, builtin string, sort eq.Sort) *node {
	values := slices.DeleteFunc(slices.Clone(e.Args), func(arg ast.Expr) bool { return t.info.Types[arg].IsType() })
	name, operands := builtin+t.typesOf(e.Args), t.operands(values...)
	isModest := !slices.ContainsFunc(operands, func(size *node) bool { return size.Op != eq.Const && size.Op != eq.Len })
	switch {
	case builtin == "len":
		return t.lengthOf(operands[0], t.info.TypeOf(values[0]))
	case builtin == "make" && isModest && len(operands) == 2:
		fits := op(eq.Need, "make", "", compare("<=", arg(0), arg(1)))
		return with(operands[0], operands[1], seq(fits, op(eq.New, name, sort, arg(0), arg(1))))
	case builtin == "make" && isModest, builtin == "new":
		return op(eq.New, name, sort, operands...)
	case (builtin == "min" || builtin == "max") && len(operands) == 2 && isBasic(t.info.TypeOf(e), types.IsInteger):
		first := compare(map[string]string{"min": "<", "max": ">"}[builtin], arg(0), arg(1))
		return with(operands[0], operands[1], op(eq.Choose, "", "", first, arg(0), arg(1)))
	case e.Ellipsis.IsValid():
		name += "..."
	}
	return op(eq.Call, name, sort, operands...)
}

func (t *translator) lengthOf(value *node, of types.Type) *node {
	switch of.Underlying().(type) {
	case *types.Basic, *types.Slice:
		return length(value)
	case *types.Map:
		isNil := compare("is", arg(0), null())
		return with(value, op(eq.Choose, "", "", isNil, number(0), op(eq.Read, "len", eq.Size, arg(0))))
	}
	return op(eq.Call, "len", eq.Size, value)
}

// These match functions of the standard library that only compute, cannot panic, and are given no memory to read.
var (
	keepsEmpty = regexp.MustCompile(`^strings\.(To(Lower|Upper|Title)|Trim(Space|Left|Right|Prefix|Suffix)?)$`)
	findsPart  = regexp.MustCompile(`^strings\.(HasPrefix|HasSuffix|Contains)$`)
	findsIndex = regexp.MustCompile(`^strings\.(Last)?Index(Any|Byte|Rune)?$`)
	computes   = regexp.MustCompile(`^(strings\.(Compare|Contains(Any|Rune)|Count|Cut\w*|EqualFold|Replace(All)?)` +
		`|strconv\.(Itoa|Quote)|unicode\.(Is[A-Z]\w+|To[A-Z]\w+)|unicode/utf8\.\w+(InString|String)|math\.[A-Z]\w+)$`)
)

// libraryCall returns nil for a function of which nothing is known.
func (t *translator) libraryCall(e *ast.CallExpr, fn *types.Func, sort eq.Sort) *node {
	if fn.Pkg() == t.Package.Types || len(e.Args) != fn.Signature().Params().Len() || fn.Signature().Recv() != nil {
		return nil
	}
	name := fn.FullName()
	value := op(eq.Pure, name, sort)
	for i := range e.Args {
		value.Args = append(value.Args, arg(i))
	}
	switch {
	case name == "strings.TrimPrefix", name == "strings.TrimSuffix":
		has := op(eq.Pure, strings.Replace(name, "Trim", "Has", 1), eq.Bool, value.Args...)
		value = op(eq.Choose, "", "", both(compare("<=", length(arg(1)), length(arg(0))), has), value, arg(0))
	case keepsEmpty.MatchString(name):
		value = op(eq.Choose, "", "", length(arg(0)), value, arg(0))
	case findsPart.MatchString(name):
		value = both(compare("<=", length(arg(1)), length(arg(0))), value)
	case findsIndex.MatchString(name):
		value.Sort = eq.Index
		value = seq(op(eq.Assume, "", "", compare("<=", value, length(arg(0)))), value)
	case !computes.MatchString(name):
		return nil
	}
	return with(append(t.operands(e.Args...), value)...)
}

// inlined translates a call to a function that only returns a field or the like. For any other, it returns nil.
func (t *translator) inlined(e *ast.CallExpr, fn *types.Func) *node {
	result, signature := t.oneLiners[fn], fn.Signature()
	if result == nil || t.depth == mostInlined || signature.Variadic() || signature.Results().Len() != 1 ||
		len(e.Args) != signature.Params().Len() || signature.TypeParams().Len()+signature.RecvTypeParams().Len() > 0 ||
		load.Contains(result, func(*ast.FuncLit) bool { return true }) {
		return nil
	}
	callee := *t
	callee.info, callee.ids, callee.depth = t.Package.Info, nil, t.depth+1
	callee.parameters = slices.Collect(signature.Params().Variables())
	var receiver ast.Expr
	if own := signature.Recv(); own != nil {
		method, _ := ast.Unparen(e.Fun).(*ast.SelectorExpr)
		selection := t.info.Selections[method]
		if selection == nil || selection.Kind() != types.MethodVal || len(selection.Index()) > 1 ||
			!types.Identical(selection.Recv(), own.Type()) && !types.Identical(selection.Recv(), types.NewPointer(own.Type())) {
			return nil
		}
		receiver, callee.parameters = method.X, slices.Insert(callee.parameters, 0, own)
	}
	callee.zeroed, callee.swapped = nil, nil
	body := callee.as(result, signature.Results().At(0).Type())
	if body.Has(eq.Call) {
		return nil
	}
	var operands []*node
	if receiver != nil {
		if operands = []*node{t.expr(receiver)}; !types.Identical(t.info.TypeOf(receiver), signature.Recv().Type()) {
			operands[0] = dereference(operands[0], "*", t.sort(signature.Recv().Type()))
		}
	}
	for i, argument := range e.Args {
		operands = append(operands, t.as(argument, signature.Params().At(i).Type()))
	}
	return with(append(unordered(e, operands), body)...)
}
