package branchpairs

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/typed"
)

// A writeKind is what a write does to the value that is there.
type writeKind int

const (
	replaces writeKind = iota
	adds               // to a number
	scales             // does any other arithmetic on a number
	reworks            // puts something that is no number through a function, or takes a part of it
	collects           // adds an item to a list or a set, a part to a text, a bit to a mask, or a term to a boolean
)

var collecting = regexp.MustCompile(`^(?i:append|concat|write|[fs]?print|push|union|with)`)

func (fn *Function) kindOf(op token.Token, target, value ast.Expr) writeKind {
	isTarget := func(e ast.Expr) bool { return types.ExprString(e) == types.ExprString(target) }
	takesShare := func(e *ast.BinaryExpr) bool { // as in "total -= total / 10"
		return e.Op != token.ADD && e.Op != token.SUB && typed.Has(e, isTarget)
	}
	e, isBinary := value.(*ast.BinaryExpr)
	call, isCall := value.(*ast.CallExpr)
	switch {
	case token.ADD_ASSIGN <= op && op <= token.AND_NOT_ASSIGN:
		op += token.ADD - token.ADD_ASSIGN
	case fn.joinsSet(target, value):
		return collects
	case !typed.Has(value, isTarget):
		return replaces
	case isBinary:
		op = e.Op
	}
	switch {
	case fn.isNumber(target) && (op == token.ADD || op == token.SUB) && !typed.Has(value, takesShare):
		return adds
	case fn.isNumber(target) && op != token.OR:
		return scales
	case slices.Contains([]token.Token{token.ADD, token.OR, token.LOR, token.LAND}, op):
		return collects
	case isCall && collecting.MatchString(lastName(call.Fun)):
		return collects
	}
	return reworks
}

// lastName returns that of a function or a method, without its package or receiver.
func lastName(e ast.Expr) string {
	name := types.ExprString(e)
	return name[strings.LastIndex(name, ".")+1:]
}

// joinsSet reports whether an assignment is "set[key] = true", or the same with an empty struct,
// for a key that varies.
func (fn *Function) joinsSet(target, value ast.Expr) bool {
	info := fn.file.Package.Info
	index, ok := target.(*ast.IndexExpr)
	if !ok || fn.file.Constant(index.Index) || !typed.Is[*types.Map](info.TypeOf(index.X)) {
		return false
	} else if empty, ok := info.TypeOf(value).Underlying().(*types.Struct); ok {
		return empty.NumFields() == 0
	}
	truth := info.Types[value].Value
	return truth != nil && truth.Kind() == constant.Bool && constant.BoolVal(truth)
}

// onlyInitializes reports whether a block only supplies what is missing:
//
//	if m == nil { m = map[K]V{} }
//	if _, ok := m[k]; !ok { m[k] = make(V) }
func (fn *Function) onlyInitializes(block *ast.BlockStmt) bool {
	f := fn.file
	choice, _ := f.Parent(block).(*ast.IfStmt)
	if choice == nil || choice.Body != block || len(block.List) == 0 {
		return false
	}
	first, _ := block.List[0].(*ast.AssignStmt)
	if first == nil {
		return false
	}
	isAssigned := func(e ast.Expr) bool { return types.ExprString(e) == types.ExprString(first.Lhs[0]) }
	lookUp, _ := choice.Init.(*ast.AssignStmt)
	if lookUp != nil && len(lookUp.Lhs) == 2 && f.Text(choice.Cond) == "!"+f.Text(lookUp.Lhs[1]) {
		call, _ := first.Rhs[0].(*ast.CallExpr)
		literal, _ := first.Rhs[0].(*ast.CompositeLit)
		empty := call != nil && f.Builtin(call) == "make" || literal != nil && len(literal.Elts) == 0
		return empty && isAssigned(lookUp.Rhs[0])
	}
	test, _ := choice.Cond.(*ast.BinaryExpr)
	return test != nil && test.Op == token.EQL && typed.IsNil(f, test.Y) && isAssigned(test.X)
}

// fillsDefault reports whether a branch replaces what its condition has found empty:
//
//	if o.Limit == 0 { o.Limit = 10 }
func (fn *Function) fillsDefault(conditions []ast.Expr, w write) bool {
	findsEmpty := func(test *ast.BinaryExpr) bool {
		return (test.Op == token.EQL || test.Op == token.LEQ) && slices.Contains(fn.mentions(test.X), w.place) &&
			slices.Contains([]string{"0", `""`, "nil"}, fn.file.Text(test.Y))
	}
	return w.kind == replaces && w.part == whole &&
		slices.ContainsFunc(conditions, func(c ast.Expr) bool { return typed.Has(c, findsEmpty) })
}
