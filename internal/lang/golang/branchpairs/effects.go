package branchpairs

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/typed"
)

// A write is a change to a place.
type write struct {
	place
	kind     writeKind
	part     part
	constant string // its value, if that is always the same
	indirect bool   // it is made in another function
	rebinds  bool   // it gives the variable itself another value, and leaves alone what that pointed to
}

var (
	syncMethod = regexp.MustCompile(`\.R?(Lock|Unlock)$|^\(\*sync\.`) // locks, pools and caches
	inPlace    = regexp.MustCompile(`^(sort\.|slices\.(Sort|Reverse)|maps\.(Copy|DeleteFunc))`)
)

// writesIn finds what some code does to the variables outside it.
func (fn *Function) writesIn(root ast.Node) []write {
	return fn.writesOf(root, map[*ast.FuncLit]bool{})
}

// returnedSums takes a last "return total / 2" for the same as "total /= 2".
func (fn *Function) returnedSums(body []ast.Stmt) (writes []write) {
	if last, ok := fn.ending(body).(*ast.ReturnStmt); ok && len(last.Results) > 0 {
		if sum, ok := last.Results[0].(*ast.BinaryExpr); ok && fn.isNumber(sum) {
			operand := sum.X
			for inner := range typed.Nodes[*ast.BinaryExpr](sum) {
				if inner.Pos() == sum.Pos() {
					operand = inner.X
				}
			}
			return fn.writeTo(write{kind: fn.kindOf(token.ASSIGN, operand, sum)}, operand)
		}
	}
	return nil
}

// writesOf follows each closure that some code calls, once.
func (fn *Function) writesOf(root ast.Node, entered map[*ast.FuncLit]bool) (writes []write) {
	ast.Inspect(root, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.BlockStmt:
			return !fn.onlyInitializes(n)
		case *ast.AssignStmt:
			for i, target := range n.Lhs {
				var w write
				_, w.rebinds = target.(*ast.Ident)
				value := n.Rhs[min(i, len(n.Rhs)-1)]
				w.kind = fn.kindOf(n.Tok, target, value)
				if known := fn.file.Package.Info.Types[value].Value; known != nil && n.Tok == token.ASSIGN {
					w.constant = known.ExactString()
				}
				writes = append(writes, fn.writeTo(w, target)...)
			}
		case *ast.IncDecStmt:
			writes = append(writes, fn.writeTo(write{kind: adds}, n.X)...)
		case *ast.CallExpr:
			if literal, ok := fn.definition(n.Fun).(*ast.FuncLit); !ok {
				writes = append(writes, fn.writesOfCall(n)...)
			} else if !entered[literal] {
				entered[literal] = true
				for _, w := range fn.writesOf(literal, entered) {
					w.indirect = true
					writes = append(writes, w)
				}
			}
		}
		return true
	})
	isLocal := func(w write) bool { return root.Pos() <= w.root.Pos() && w.root.Pos() < root.End() }
	return slices.DeleteFunc(writes, isLocal)
}

func (fn *Function) writesOfCall(call *ast.CallExpr) (writes []write) {
	callee := typed.Callee(fn.file, call)
	selector, _ := ast.Unparen(call.Fun).(*ast.SelectorExpr)
	_, alone := fn.file.Parent(call).(*ast.ExprStmt)
	switch name, own := fn.file.Builtin(call), fn.finder.program.Funcs[callee]; {
	case name == "delete" || name == "clear" || name == "copy":
		return fn.writeTo(write{}, call.Args[0])
	case own != nil:
		for _, w := range fn.finder.summaryOf(own) {
			isKeyed := w.part != whole && len(call.Args) > 0 && fn.file.Constant(call.Args[0]) // as in Set("a", 1)
			if isKeyed || collecting.MatchString(callee.Name()) {
				w.kind = collects
			}
			w.indirect = true
			at := slices.Index(slices.Collect(own.Object.Signature().Params().Variables()), w.root.(*types.Var))
			if typed.Global(w.root) {
				writes = append(writes, w)
			} else if at >= 0 && at < len(call.Args) {
				writes = append(writes, fn.writeTo(w, call.Args[at])...)
			} else if at < 0 && selector != nil {
				writes = append(writes, fn.writeTo(w, selector)...)
			}
		}
	case callee == nil:
	case alone && callee.Signature().Recv() != nil && selector != nil && !syncMethod.MatchString(callee.FullName()):
		receiver, isStruct := callee.Signature().Recv().Type().Underlying().(*types.Struct)
		if !isStruct || receiver.NumFields() > 0 {
			return fn.writeTo(write{kind: collects, indirect: true}, selector)
		}
	case alone && len(call.Args) > 0 && inPlace.MatchString(callee.FullName()):
		return fn.writeTo(write{kind: reworks}, call.Args[0])
	case strings.HasPrefix(callee.Name(), "Fprint") && len(call.Args) > 0:
		return fn.writeTo(write{kind: collects, indirect: true}, call.Args[0])
	}
	return writes
}

// writeTo returns a write as made to a target, or to the write's own fields of that.
// There is none if the target is no place, or an error.
func (fn *Function) writeTo(w write, target ast.Expr) []write {
	p, ok := fn.placeOf(target)
	if !ok || typed.IsError(p.root.Type()) {
		return nil
	}
	w.place = place{p.root, p.fields + w.fields}
	w.part = cmp.Or(fn.partOf(target), w.part)
	return []write{w}
}
