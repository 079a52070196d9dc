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

// A writeKind is how much a write disturbs what is there, most first.
type writeKind int

const (
	replaces writeKind = iota
	adds               // to a number, or a set of bits
	extends            // a text or an output
	// collects adds one more item to a list, a set or a tally, one more line to a text,
	// or one more candidate to a maximum or a boolean.
	collects
)

var (
	extending  = regexp.MustCompile(`^(Write|Print|Fprint|Append|Push|Log|Debug|Info|Warn|Error)`)
	appending  = regexp.MustCompile(`^([Aa]ppend|Concat$)`)
	collecting = regexp.MustCompile(`^(Union|With|Append)`)
)

func kindByName(callee *types.Func) writeKind {
	if extending.MatchString(callee.Name()) {
		return extends
	} else if strings.HasPrefix(callee.Name(), "Add") {
		return adds
	}
	return replaces
}

// operation reads "x = x + y" and "x += y" alike, as + and y. Any other assignment is = and its value.
func operation(op token.Token, target, value ast.Expr) (token.Token, ast.Expr) {
	if token.ADD_ASSIGN <= op && op <= token.AND_NOT_ASSIGN {
		return op - token.ADD_ASSIGN + token.ADD, value
	}
	e, ok := value.(*ast.BinaryExpr)
	if ok && op == token.ASSIGN && types.ExprString(e.X) == types.ExprString(target) {
		return e.Op, e.Y
	} else if ok && e.Op == token.ADD {
		if first, _ := operation(op, target, e.X); first == token.ADD {
			return first, value // of several terms
		}
	}
	return token.ASSIGN, value
}

func (a *Finder) kindOf(fn *Function, op token.Token, target, value ast.Expr) writeKind {
	switch op, added := operation(op, target, value); {
	case op == token.ADD && fn.isText(target):
		if shape := fn.shapeOf(added); strings.HasPrefix(shape, "\n") || strings.HasSuffix(shape, "\n") {
			return collects
		}
		return extends
	case op == token.ADD || op == token.SUB:
		return fn.sumKind(target)
	case op == token.OR:
		return adds
	case op == token.LOR || op == token.LAND || fn.joinsSet(target, value):
		return collects
	}
	call, ok := value.(*ast.CallExpr)
	if !ok || len(call.Args) == 0 {
		return replaces
	}
	same := func(e ast.Expr) bool { return types.ExprString(e) == types.ExprString(target) }
	builtin, callee := fn.file.Builtin(call), typed.Callee(fn.file, call)
	method, _ := call.Fun.(*ast.SelectorExpr)
	appends := builtin == "append" || callee != nil && appending.MatchString(callee.Name()) ||
		onlyAppends(a.program.Funcs[callee])
	if list, ok := fn.file.Package.Info.TypeOf(call).Underlying().(*types.Slice); ok && same(call.Args[0]) && appends {
		item, _ := list.Elem().Underlying().(*types.Basic)
		if item != nil && (item.Kind() == types.Byte || item.Name() == "rune") {
			return extends
		}
		return collects
	}
	if method != nil && same(method.X) && collecting.MatchString(method.Sel.Name) {
		return collects
	}
	isCap := slices.ContainsFunc(call.Args, fn.file.Constant)
	if (builtin == "max" || builtin == "min") && slices.ContainsFunc(call.Args, same) && !isCap {
		return collects
	}
	return replaces
}

// onlyAppends reports whether a function appends to the list that it is given first, whatever its length,
// and returns nothing but that.
func onlyAppends(helper *typed.Func) bool {
	if helper == nil || helper.Object.Signature().Params().Len() < 2 {
		return false
	}
	isList := func(e ast.Expr) bool {
		return typed.ObjectOf(helper.File, e) == types.Object(helper.Object.Signature().Params().At(0))
	}
	calls := func(builtin string) func(ast.Expr) bool {
		return func(e ast.Expr) bool {
			call, ok := e.(*ast.CallExpr)
			return ok && helper.File.Builtin(call) == builtin && isList(call.Args[0])
		}
	}
	returnsOther := func(s *ast.ReturnStmt) bool {
		return len(s.Results) != 1 || !isList(s.Results[0]) && !calls("append")(s.Results[0])
	}
	return typed.Has(helper.Body, calls("append")) && !typed.Has(helper.Body, calls("len")) &&
		!slices.ContainsFunc(typed.Returns(helper.Body), returnsOther)
}

// shapeOf returns what is known of a text, with %s for the parts that vary.
func (fn *Function) shapeOf(e ast.Expr) string {
	if value := fn.file.Package.Info.Types[e].Value; value != nil && value.Kind() == constant.String {
		return constant.StringVal(value)
	}
	switch e := ast.Unparen(e).(type) {
	case *ast.BinaryExpr:
		return fn.shapeOf(e.X) + fn.shapeOf(e.Y)
	case *ast.CallExpr:
		if typed.CalleeName(fn.file, e) == "fmt.Sprintf" {
			return fn.shapeOf(e.Args[0])
		}
	}
	return "%s"
}

// sumKind takes a number for a tally if it outlasts a loop that changes it, as a sum over items does.
func (fn *Function) sumKind(e ast.Expr) writeKind {
	variable := typed.ObjectOf(fn.file, e)
	for _, a := range fn.assignments[variable] {
		for n := a.Node; n != nil && n.Pos() > variable.Pos(); n = fn.file.Parent(n) {
			if typed.IsLoop(n) {
				return collects
			}
		}
	}
	return adds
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

// findCounts notes where the function last depends on how many items a list has, or on their order: by an index,
// a slice or its length. To loop over it or to ask whether it is empty does not. For a tally, a comparison does.
func (fn *Function) findCounts() {
	f := fn.file
	fn.lastCounted = map[place]token.Pos{}
	for n := range ast.Preorder(fn.Body) {
		var counted ast.Expr
		switch n := n.(type) {
		case *ast.IndexExpr:
			if _, loops := n.Index.(*ast.Ident); !loops || f.Constant(n.Index) {
				counted = n.X
			}
		case *ast.SliceExpr:
			counted = n.X
		case *ast.BinaryExpr:
			for _, side := range []ast.Expr{n.X, n.Y} {
				if p, ok := fn.placeOf(side); ok && mirrored[n.Op] != token.ILLEGAL && !typed.IsNil(f, n.Y) {
					fn.lastCounted[p] = n.Pos()
				}
			}
		case *ast.CallExpr:
			test, compared := f.Parent(n).(*ast.BinaryExpr)
			_, loops := f.Parent(f.Parent(n)).(*ast.ForStmt)
			if f.Builtin(n) == "len" && !loops && (!compared || f.Text(test.Y) != "0") {
				counted = n.Args[0]
			}
		}
		if _, isItem := counted.(*ast.IndexExpr); counted != nil && !isItem {
			if p, ok := fn.placeOf(counted); ok {
				fn.lastCounted[p] = n.Pos()
			}
		}
	}
}
