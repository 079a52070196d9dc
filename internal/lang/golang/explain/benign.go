package explain

import (
	"cmp"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/operators"
	"github.com/plumbline-dev/plumbline/internal/lang/noise"
)

// leastBuffer is the size from which a slice of bytes is taken for a buffer.
const leastBuffer = 512

// benign returns what a mutant seems to change, if that is seldom worth a test. IsSetting says that it only tunes a
// constant, so that not even a witness would make it worth one.
func (s noiseFinder) benign(m operators.Mutation) (kind string, isSetting bool) {
	place := noise.Place{File: m.File, Function: m.Function}
	switch m.Operator {
	case "loosen-match":
		return place.OfMatch(s.Text(m.Node)), false
	case "reorder":
		if guard := m.Node.(*ast.IfStmt); s.passesUp(guard, maxHops) {
			return noise.PassedUp, false
		} else if s.onlyKeepsResult(guard, m.Below) {
			return noise.Harmless, false
		}
		return "", false
	case "bypass", "empty-body", operators.AddMember:
		return "", false
	}
	if s.keepsOrder(m) {
		return noise.Redundant, false
	} else if e, ok := m.Node.(ast.Expr); ok {
		if kind, isSure := s.setting(place, e); kind != "" {
			return kind, isSure && s.Constant(e) && s.IsBasic(e, types.IsNumeric)
		}
	}
	return cmp.Or(s.upkeep(place, m.Node), s.droppedError(m), s.inBranch(place, m)), false
}

var sizesBuffer = regexp.MustCompile(`^bufio\..*(Size|\.Buffer)$`)

// isBufferSize reports whether e is a size for bufio, the room in a channel that has some, or the length of many bytes.
func (s noiseFinder) isBufferSize(call *ast.CallExpr, e ast.Expr) bool {
	if s.calls(call, sizesBuffer) && s.Constant(e) {
		return true
	}
	value := s.Package.Info.Types[e].Value
	if s.Builtin(call) != "make" || value == nil || len(call.Args) != 2 {
		return false
	}
	size, _ := constant.Int64Val(constant.ToInt(value)) // 0 if it is not exact
	_, isChannel := s.Underlying(call).(*types.Chan)
	return isChannel && size > 1 || size >= leastBuffer && s.Underlying(call).String() == "[]byte"
}

// upkeep returns the kind of a statement that only tunes something, fills a cache, or lets something go.
func (s noiseFinder) upkeep(place noise.Place, statement ast.Node) string {
	switch n := statement.(type) {
	case *ast.BlockStmt:
		return noise.All(n.List, func(inner ast.Stmt) string { return s.upkeep(place, inner) })
	case *ast.AssignStmt:
		if call, ok := n.Rhs[0].(*ast.CallExpr); ok && s.kindOf(s.File, call) == noise.Timing {
			return noise.Timing
		} else if len(n.Lhs) != 1 {
			break
		}
		if entry, ok := n.Lhs[0].(*ast.IndexExpr); ok && n.Tok == token.ASSIGN && place.NamesCache(s.Text(entry.X)) {
			return noise.Caching
		}
		kind, _ := s.setting(place, n.Rhs[0])
		return kind
	case *ast.ExprStmt:
		call, _ := n.X.(*ast.CallExpr)
		if call == nil {
			break
		}
		method, _ := call.Fun.(*ast.SelectorExpr)
		if method != nil && slices.Contains(stores, method.Sel.Name) && place.NamesCache(s.Text(method.X)) {
			return noise.Caching
		}
	case *ast.DeferStmt:
		names, _ := calleeNames(s.File, n.Call)
		if cancel, ok := n.Call.Fun.(*ast.Ident); ok && s.definition(cancel) != nil {
			names, _ = calleeNames(s.File, s.definition(cancel))
		}
		if len(names) > 0 && slices.Contains(releases, names[0]) || strings.HasSuffix(s.Text(n.Call), ".Body.Close()") {
			return noise.Releasing
		}
	}
	return ""
}

var (
	stores = []string{"Store", "Set", "Add", "Put"}
	// releases are the calls, or the makers of the functions, that only free something a little sooner.
	releases = []string{
		"context.WithTimeout", "context.WithDeadline", "time.Timer.Stop", "time.Ticker.Stop", "database/sql.Rows.Close",
		"database/sql.Stmt.Close",
	}
)

// inBranch goes by the if whose condition a mutant is in, or else by the innermost branch around it.
func (s noiseFinder) inBranch(place noise.Place, m operators.Mutation) string {
	if statement, ok := m.Node.(*ast.ExprStmt); ok {
		if kind := place.OfBranch(noise.Branch{Last: s.Text(statement)}, noise.InBody); kind != "" {
			return kind
		}
	}
	for inner, outer := m.Node, s.Parent(m.Node); outer != nil; inner, outer = outer, s.Parent(outer) {
		switch n := outer.(type) {
		case *ast.FuncLit:
			return ""
		case *ast.CaseClause:
			if _, isLabel := inner.(ast.Expr); !isLabel {
				return place.OfBranch(s.branch(n, "", n.Body), noise.InBody)
			}
		case *ast.IfStmt:
			if other, ok := inner.(*ast.BlockStmt); ok && inner == n.Else {
				return place.OfBranch(s.branch(other, "", other.List), noise.InBody)
			} else if inner != n.Init {
				return s.inIf(place, n, partOf(m, n, inner))
			}
		}
	}
	return ""
}

func partOf(m operators.Mutation, n *ast.IfStmt, inner ast.Node) noise.Part {
	switch {
	case inner == n.Body:
		return noise.InBody
	case m.Node == n.Cond && m.Replacement == "false":
		return noise.ShutsOff
	case m.Node == n.Cond && (m.Replacement == "true" || m.Operator == "negate"):
		return noise.ForcesOn
	}
	return noise.InCondition
}

func (s noiseFinder) inIf(place noise.Place, n *ast.IfStmt, part noise.Part) string {
	if part != noise.ForcesOn && s.passesUp(n, maxHops) {
		return noise.PassedUp
	}
	if kind := s.upkeep(place, n.Body); kind != "" && kind != noise.Caching && kind != noise.Releasing &&
		part != noise.InBody && n.Else == nil && !s.mayHaveEffects(n.Cond) {
		return kind
	}
	condition := s.Between(n.If+token.Pos(len("if")), n.Cond.End())
	if found, ok := ast.Unparen(strip(n.Cond)).(*ast.Ident); ok && n.Init == nil { // v, ok := cache[key]; if ok {
		if source := s.lastSet(found, n); source != nil {
			condition = s.Text(source) + "; " + condition
		}
	}
	return place.OfBranch(s.branch(n, strings.TrimSpace(condition), n.Body.List), part)
}

// strip takes a "!" off.
func strip(e ast.Expr) ast.Expr {
	if not, ok := e.(*ast.UnaryExpr); ok && not.Op == token.NOT {
		return not.X
	}
	return e
}

func (s noiseFinder) branch(head ast.Node, condition string, body []ast.Stmt) noise.Branch {
	b := noise.Branch{Condition: condition, Single: len(body) == 1}
	if len(body) == 0 {
		return b
	}
	b.Last = s.Text(body[len(body)-1])
	above, last := s.Line(head.Pos())-1, s.Line(body[0].Pos())
	comments := s.Syntax.Comments
	at, _ := slices.BinarySearchFunc(comments, above, func(c *ast.CommentGroup, line int) int {
		return s.Line(c.End()) - line
	})
	_, isElse := head.(*ast.BlockStmt)
	for ; at < len(comments) && s.Line(comments[at].Pos()) <= last; at++ {
		// A comment above belongs to the branch if it is set in as far.
		if c := comments[at]; c.Pos() > head.Pos() || !isElse && s.Position(c.Pos()).Column == s.Position(head.Pos()).Column {
			b.Remarks += s.Text(c) + "\n"
		}
	}
	return b
}

// onlyKeepsResult reports whether a guard checks the error of a call, and the next statement only puts a result of that
// call in a field. Before the guard, it would crash or store a zero.
func (s noiseFinder) onlyKeepsResult(guard *ast.IfStmt, next ast.Stmt) bool {
	source := s.lastSet(s.checkedError(guard), guard)
	store, _ := next.(*ast.AssignStmt)
	if source == nil || store == nil || store.Tok != token.ASSIGN || s.mayHaveEffects(store) ||
		load.Contains(store.Lhs[0], func(*ast.IndexExpr) bool { return true }) {
		return false
	}
	return slices.ContainsFunc(source.Lhs, func(result ast.Expr) bool { return s.uses(store.Rhs[0], result) })
}

// uses reports whether some code mentions the variable that an expression names.
func (s noiseFinder) uses(code ast.Node, variable ast.Expr) bool {
	name, _ := variable.(*ast.Ident)
	return name != nil && load.Contains(code, func(used *ast.Ident) bool {
		return used.Name == name.Name && s.Package.Info.ObjectOf(used) == s.Package.Info.ObjectOf(name)
	})
}
