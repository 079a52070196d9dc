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

type effects struct {
	writes     []write
	used       []place
	returnsSum bool // it returns a number that it works out
}

var (
	syncMethod = regexp.MustCompile(`\.R?(Lock|Unlock)$|^\(\*sync\.`) // locks, pools and caches
	inPlace    = regexp.MustCompile(`^(comparableKind\.|slices\.(Sort|Reverse)|maps\.(Copy|DeleteFunc))`)
)

// effectsOf finds what some code does to the variables outside it.
func (a *Finder) effectsOf(fn *Function, root ast.Node) effects {
	e := effects{writes: a.writesOf(fn, root, map[*ast.FuncLit]bool{})}
	for n := range ast.Preorder(root) {
		switch s := n.(type) {
		case *ast.AssignStmt:
			for _, value := range s.Rhs {
				e.used = append(e.used, a.uses(fn, value)...)
			}
			if s.Tok == token.MUL_ASSIGN || s.Tok == token.QUO_ASSIGN {
				e.used = append(e.used, fn.mentions(s.Lhs[0])...)
			}
		case *ast.ReturnStmt:
			for _, value := range s.Results {
				if isArithmetic(value) && fn.isSum(value) {
					e.used = append(e.used, fn.mentions(value)...)
					e.returnsSum = true
				}
			}
		}
	}
	return e
}

// isSum reports whether an expression is a number that is made of variables and constants alone.
func (fn *Function) isSum(e ast.Expr) bool {
	isCall := func(call *ast.CallExpr) bool { return !fn.file.Conversion(call) }
	return typed.IsBasic(fn.file.Package.Info.TypeOf(e), types.IsNumeric) &&
		!typed.Has(e, isCall) && !typed.Has(e, func(*ast.IndexExpr) bool { return true })
}

// writesOf follows each closure that some code calls, once.
func (a *Finder) writesOf(fn *Function, root ast.Node, entered map[*ast.FuncLit]bool) (writes []write) {
	ast.Inspect(root, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.BlockStmt:
			return !fn.onlyInitializes(n)
		case *ast.AssignStmt:
			for i, target := range n.Lhs {
				var w write
				_, w.rebinds = target.(*ast.Ident)
				if len(n.Lhs) == len(n.Rhs) {
					w.kind = a.kindOf(fn, n.Tok, target, n.Rhs[i])
					if value := fn.file.Package.Info.Types[n.Rhs[i]].Value; value != nil && n.Tok == token.ASSIGN {
						w.constant = value.ExactString()
					}
				}
				writes = append(writes, fn.writeTo(w, target)...)
			}
		case *ast.IncDecStmt:
			writes = append(writes, fn.writeTo(write{kind: fn.sumKind(n.X)}, n.X)...)
		case *ast.CallExpr:
			if literal, ok := fn.definition(n.Fun).(*ast.FuncLit); !ok {
				writes = append(writes, a.writesOfCall(fn, n)...)
			} else if !entered[literal] {
				entered[literal] = true
				for _, w := range a.writesOf(fn, literal, entered) {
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

func (a *Finder) writesOfCall(fn *Function, call *ast.CallExpr) (writes []write) {
	callee := typed.Callee(fn.file, call)
	selector, _ := ast.Unparen(call.Fun).(*ast.SelectorExpr)
	_, alone := fn.file.Parent(call).(*ast.ExprStmt)
	switch name, own := fn.file.Builtin(call), a.program.Funcs[callee]; {
	case name == "delete" || name == "clear" || name == "copy":
		return fn.writeTo(write{}, call.Args[0])
	case own != nil:
		for _, w := range a.summaryOf(own).writes {
			w.kind = max(w.kind, kindByName(callee))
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
			return fn.writeTo(write{kind: kindByName(callee), indirect: true}, selector)
		}
	case alone && len(call.Args) > 0 && inPlace.MatchString(callee.FullName()):
		return fn.writeTo(write{}, call.Args[0])
	case strings.HasPrefix(callee.Name(), "Fprint") && len(call.Args) > 0:
		return fn.writeTo(write{kind: extends, indirect: true}, call.Args[0])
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
