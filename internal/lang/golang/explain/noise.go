package explain

import (
	"cmp"
	"go/ast"
	"go/types"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/operators"
	"github.com/plumbline-dev/plumbline/internal/lang/noise"
)

// maxHops is how many local variables a value is followed through.
const maxHops = 2

// A noiseFinder works out whether a piece of one declaration only serves logging, metrics or the like.
type noiseFinder struct {
	*Explainer
	*load.File
	decl ast.Node
}

// noise returns the kind of noise that a mutant is, if all that it changes is that.
func (e *Explainer) noise(m operators.Mutation) string {
	s := noiseFinder{e, m.Source, m.Decl}
	if fn, ok := m.Decl.(*ast.FuncDecl); ok && s.wordsAnError(fn) {
		return noise.Wording
	}
	if m.Below != nil {
		return s.statement(m.Below, maxHops)
	}
	switch n := m.Node.(type) {
	case *ast.BlockStmt:
		return s.statements(n.List, maxHops)
	case ast.Stmt:
		return s.statement(n, maxHops)
	case ast.Expr:
		if !s.mayHaveEffects(n) {
			return s.value(n, maxHops)
		}
	}
	return ""
}

// wordsAnError reports whether a function is the Error method of an error.
func (s noiseFinder) wordsAnError(fn *ast.FuncDecl) bool {
	return fn.Name.Name == "Error" && fn.Recv.NumFields() == 1 && isError(s.File, fn.Recv.List[0].Type)
}

// value follows an expression outwards to what it is used for.
func (s noiseFinder) value(e ast.Expr, hops int) string {
	for {
		switch parent := s.Parent(e).(type) {
		case *ast.CallExpr:
			if kind := s.argument(parent, e); kind != "" {
				return kind
			}
			if s.callMayHaveEffects(parent) {
				return ""
			}
			e = parent
		case *ast.IfStmt:
			if s.mayHaveEffects(parent.Cond) {
				return ""
			}
			return s.branches(parent, hops)
		case *ast.AssignStmt:
			return s.statement(parent, hops)
		case ast.Expr:
			e = parent
		default:
			return ""
		}
	}
}

// argument returns the kind of noise that e is as part of a call.
func (s noiseFinder) argument(call *ast.CallExpr, e ast.Expr) string {
	if s.Builtin(call) == "make" && len(call.Args) > 1 && e == call.Args[len(call.Args)-1] {
		if t := s.Package.Info.TypeOf(call); t != nil {
			if _, isMap := t.Underlying().(*types.Map); isMap || len(call.Args) == 3 && !s.readsCapacity(t) {
				return noise.Capacity
			}
		}
	}
	switch kind := s.kindOf(s.File, call); {
	case kind == noise.Wording && (isError(s.File, e) || e == call.Fun):
	case kind == noise.Timing && (e == call.Fun || !isTime(s.Package.Info.TypeOf(e))):
	case kind == noise.Capacity && e != call.Args[len(call.Args)-1]:
	default:
		return kind
	}
	return ""
}

func (s noiseFinder) statements(list []ast.Stmt, hops int) string {
	return noise.All(list, func(statement ast.Stmt) string { return s.statement(statement, hops) })
}

// statement returns the kind of noise that a whole statement is.
func (s noiseFinder) statement(statement ast.Stmt, hops int) string {
	switch n := statement.(type) {
	case *ast.ExprStmt:
		return s.call(n.X)
	case *ast.DeferStmt:
		if literal, ok := n.Call.Fun.(*ast.FuncLit); ok {
			return s.statements(literal.Body.List, hops)
		}
		// What was written to a file is there without this, and a test would have to count descriptors.
		if names, _ := calleeNames(s.File, n.Call); slices.Contains(names, "os.File.Close") && s.opensFile(n.Call) {
			return noise.Closing
		}
		return s.call(n.Call)
	case *ast.BlockStmt:
		return s.statements(n.List, hops)
	case *ast.IfStmt:
		if !s.mayHaveEffects(n.Cond) && (n.Init == nil || !s.mayHaveEffects(n.Init)) {
			return s.branches(n, hops)
		}
	case *ast.IncDecStmt:
		return s.variable(n.X, n, hops)
	case *ast.AssignStmt:
		if len(n.Lhs) > 1 || s.mayHaveEffects(n) {
			return ""
		}
		if call, ok := n.Rhs[0].(*ast.CallExpr); ok && s.kindOf(s.File, call) != "" &&
			slices.ContainsFunc(call.Args, func(arg ast.Expr) bool { return s.Text(arg) == s.Text(n.Lhs[0]) }) {
			return s.kindOf(s.File, call) // err = fmt.Errorf("saving: %w", err)
		}
		return s.variable(n.Lhs[0], n, hops)
	}
	return ""
}

func (s noiseFinder) branches(n *ast.IfStmt, hops int) string {
	if n.Else != nil && s.statement(n.Else, hops) == "" {
		return ""
	}
	return s.statement(n.Body, hops)
}

func (s noiseFinder) call(e ast.Expr) string {
	call, ok := ast.Unparen(e).(*ast.CallExpr)
	if !ok || s.kindOf(s.File, call) == noise.Wording || s.mayHaveEffects(call) {
		return ""
	}
	return s.kindOf(s.File, call)
}

// variable returns the kind of noise that a local variable is, if it is only ever read for noise.
func (s noiseFinder) variable(e ast.Expr, except ast.Stmt, hops int) (kind string) {
	name, _ := e.(*ast.Ident)
	if name == nil || hops == 0 {
		return ""
	}
	v, _ := s.Package.Info.ObjectOf(name).(*types.Var)
	if v == nil || v.Kind() != types.LocalVar {
		return ""
	}
	for n := range ast.Preorder(s.decl) {
		use, _ := n.(*ast.Ident)
		if use == nil || s.Package.Info.Uses[use] != v || except.Pos() <= use.Pos() && use.Pos() < except.End() {
			continue
		}
		switch parent := s.Parent(use).(type) {
		case *ast.IncDecStmt:
			continue
		case *ast.AssignStmt:
			if slices.Contains(parent.Lhs, ast.Expr(use)) {
				continue
			}
		case *ast.SelectorExpr, *ast.UnaryExpr: // it may be changed, or do something
			return ""
		}
		next := s.value(use, hops-1)
		if next == "" {
			return ""
		}
		kind = cmp.Or(kind, next)
	}
	return kind
}
