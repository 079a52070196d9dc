package combine

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/checks"
)

// A manner is how much a write disturbs what is there, most first.
type manner int

const (
	replaces manner = iota
	adds            // to a number, or a set of bits
	extends         // a text or an output
	collects        // one more item of a list, a set or a tally, one more line of a text, or one more candidate for the largest or for any
)

var (
	extending  = regexp.MustCompile(`^(Write|Print|Fprint|Append|Push|Log|Debug|Info|Warn|Error)`)
	appending  = regexp.MustCompile(`^([Aa]ppend|Concat$)`)
	collecting = regexp.MustCompile(`^(Union|With|Append)`)
)

func mannerByName(callee *types.Func) manner {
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

func (a *Analyser) mannerOf(fn *Function, op token.Token, target, value ast.Expr) manner {
	switch op, added := operation(op, target, value); {
	case op == token.ADD && fn.isText(target):
		if shape := fn.shapeOf(added); strings.HasPrefix(shape, "\n") || strings.HasSuffix(shape, "\n") {
			return collects
		}
		return extends
	case op == token.ADD || op == token.SUB:
		return fn.sumManner(target)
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
	builtin, callee := fn.file.Builtin(call), checks.Callee(fn.file, call)
	method, _ := call.Fun.(*ast.SelectorExpr)
	if list, ok := fn.file.Package.Info.TypeOf(call).Underlying().(*types.Slice); ok && same(call.Args[0]) && (builtin == "append" || callee != nil && appending.MatchString(callee.Name()) || grows(a.program.Funcs[callee])) {
		if item, ok := list.Elem().Underlying().(*types.Basic); ok && (item.Kind() == types.Byte || item.Name() == "rune") {
			return extends
		}
		return collects
	} else if method != nil && same(method.X) && collecting.MatchString(method.Sel.Name) {
		return collects
	} else if (builtin == "max" || builtin == "min") && slices.ContainsFunc(call.Args, same) && !slices.ContainsFunc(call.Args, fn.file.Constant) {
		return collects // with a constant it is a cap
	}
	return replaces
}

// grows reports whether a function appends to the list that it is given first, whatever its length, and returns nothing but that.
func grows(helper *checks.Func) bool {
	if helper == nil || helper.Object.Signature().Params().Len() < 2 {
		return false
	}
	isList := func(e ast.Expr) bool {
		return checks.ObjectOf(helper.File, e) == types.Object(helper.Object.Signature().Params().At(0))
	}
	calls := func(builtin string) func(ast.Node) bool {
		return func(n ast.Node) bool {
			call, ok := n.(*ast.CallExpr)
			return ok && helper.File.Builtin(call) == builtin && isList(call.Args[0])
		}
	}
	all, appends := slices.Collect(ast.Preorder(helper.Body)), calls("append")
	return slices.ContainsFunc(all, appends) && !slices.ContainsFunc(all, calls("len")) && !slices.ContainsFunc(checks.Returns(helper.Body), func(s *ast.ReturnStmt) bool {
		return len(s.Results) != 1 || !isList(s.Results[0]) && !appends(s.Results[0])
	})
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
		if callee := checks.Callee(fn.file, e); callee != nil && callee.FullName() == "fmt.Sprintf" {
			return fn.shapeOf(e.Args[0])
		}
	}
	return "%s"
}

// sumManner takes a number for a tally if it outlasts a loop that changes it, as a sum over items does.
func (fn *Function) sumManner(e ast.Expr) manner {
	variable := checks.ObjectOf(fn.file, e)
	for _, a := range fn.assignments[variable] {
		for n := a.Node; n != nil && n.Pos() > variable.Pos(); n = fn.file.Parent(n) {
			switch n.(type) {
			case *ast.ForStmt, *ast.RangeStmt:
				return collects
			}
		}
	}
	return adds
}

// joinsSet reports whether an assignment is "set[key] = true", or the same with an empty struct, for a key that varies.
func (fn *Function) joinsSet(target, value ast.Expr) bool {
	info := fn.file.Package.Info
	index, ok := target.(*ast.IndexExpr)
	if !ok || fn.file.Constant(index.Index) {
		return false
	} else if _, ok := info.TypeOf(index.X).Underlying().(*types.Map); !ok {
		return false
	} else if empty, ok := info.TypeOf(value).Underlying().(*types.Struct); ok {
		return empty.NumFields() == 0
	}
	truth := info.Types[value].Value
	return truth != nil && truth.Kind() == constant.Bool && constant.BoolVal(truth)
}

// prepares reports whether a block only supplies what is missing, as in "if m == nil { m = map[K]V{} }", or an empty entry of a map.
func (fn *Function) prepares(block *ast.BlockStmt) bool {
	choice, _ := fn.file.Parent(block).(*ast.IfStmt)
	if choice == nil || choice.Body != block || len(block.List) == 0 {
		return false
	}
	test, _ := choice.Cond.(*ast.BinaryExpr)
	first, _ := block.List[0].(*ast.AssignStmt)
	if lookUp, ok := choice.Init.(*ast.AssignStmt); ok && first != nil && len(lookUp.Lhs) == 2 && fn.file.Text(choice.Cond) == "!"+fn.file.Text(lookUp.Lhs[1]) {
		call, _ := first.Rhs[0].(*ast.CallExpr)
		literal, _ := first.Rhs[0].(*ast.CompositeLit)
		empty := call != nil && fn.file.Builtin(call) == "make" || literal != nil && len(literal.Elts) == 0
		return empty && types.ExprString(lookUp.Rhs[0]) == types.ExprString(first.Lhs[0])
	}
	return test != nil && first != nil && test.Op == token.EQL && checks.IsNil(fn.file, test.Y) && types.ExprString(test.X) == types.ExprString(first.Lhs[0])
}

// findCounts notes where the function last asks for the items at some place of each list, or for more of their number
// than whether there are any. To walk through it is neither. A tally is asked for by a comparison.
func (fn *Function) findCounts() {
	fn.lastCounted = map[place]token.Pos{}
	for n := range ast.Preorder(fn.Body) {
		var asked ast.Expr
		switch n := n.(type) {
		case *ast.IndexExpr:
			if _, walks := n.Index.(*ast.Ident); !walks || fn.file.Constant(n.Index) {
				asked = n.X
			}
		case *ast.SliceExpr:
			asked = n.X
		case *ast.BinaryExpr:
			for _, side := range []ast.Expr{n.X, n.Y} {
				if p, ok := fn.placeOf(side); ok && mirrored[n.Op] != token.ILLEGAL && !checks.IsNil(fn.file, n.Y) {
					fn.lastCounted[p] = n.Pos()
				}
			}
		case *ast.CallExpr:
			test, compared := fn.file.Parent(n).(*ast.BinaryExpr)
			if _, walks := fn.file.Parent(fn.file.Parent(n)).(*ast.ForStmt); fn.file.Builtin(n) == "len" && !walks && (!compared || fn.file.Text(test.Y) != "0") {
				asked = n.Args[0]
			}
		}
		if _, item := asked.(*ast.IndexExpr); asked != nil && !item {
			if p, ok := fn.placeOf(asked); ok {
				fn.lastCounted[p] = n.Pos()
			}
		}
	}
}
