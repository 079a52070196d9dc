package explain

import (
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
)

// works reports whether evaluating something may do more than give a value.
func (s survey) works(root ast.Node) bool {
	for n := range ast.Preorder(root) {
		switch n := n.(type) {
		case *ast.CallExpr:
			if s.callWorks(n) {
				return true
			}
		case *ast.UnaryExpr:
			if n.Op == token.ARROW {
				return true
			}
		}
	}
	return false
}

// These match the calls that only give a value: a package's functions, and names that say so.
var (
	onlyComputes = regexp.MustCompile(`^((strings|bytes|strconv|math|unicode|utf8|path|filepath|errors|hex|time)\.\w+|fmt\.Sprint\w*)$`)
	onlyTells    = regexp.MustCompile(`^(Is|Has|Get|is|has|get)[A-Z]|(String|Error|Name|ID|Len|Size|Count|Path|Addr|Type|Kind|Code|Status|Enabled|Context)$|^Load$`)
)

// callWorks takes a call for work unless it plainly only gives a value. A wrong
// no would hide a real survivor among the notes.
func (s survey) callWorks(call *ast.CallExpr) bool {
	if s.Conversion(call) || s.kindOf(s.File, call) != "" {
		return false
	}
	if builtin := s.Builtin(call); builtin != "" {
		return builtin == "recover" || builtin == "copy"
	}
	fn, named := typeutil.Callee(s.Package.Info, call).(*types.Func)
	if _, several := s.Package.Info.TypeOf(call).(*types.Tuple); !named || several || isError(s.File, call) {
		return true
	}
	receiver := fn.Signature().Recv()
	if fn.Pkg() != nil && (receiver == nil && onlyComputes.MatchString(fn.Pkg().Name()+"."+fn.Name()) || fn.Pkg().Path() == "time") {
		return false
	}
	return len(call.Args) > 0 || !onlyTells.MatchString(fn.Name())
}

// readsCapacity reports whether the package asks for the capacity of any slice of this type.
func (s survey) readsCapacity(t types.Type) bool {
	return slices.ContainsFunc(s.Package.Files, func(f *load.File) bool {
		for n := range ast.Preorder(f.Syntax) {
			if call, ok := n.(*ast.CallExpr); ok && f.Builtin(call) == "cap" && types.Identical(f.Package.Info.TypeOf(call.Args[0]), t) {
				return true
			}
		}
		return false
	})
}

var errorInterface = types.Universe.Lookup("error").Type().Underlying().(*types.Interface)

func isError(f *load.File, e ast.Expr) bool {
	t := f.Package.Info.TypeOf(e)
	if _, basic := t.(*types.Basic); t == nil || basic {
		return false
	}
	return types.Implements(t, errorInterface)
}

// opensFile reports whether a method's receiver is a local variable that holds a
// file opened by name. The end of a pipe is none: closing it tells the other end.
func (s survey) opensFile(call *ast.CallExpr) bool {
	method, _ := call.Fun.(*ast.SelectorExpr)
	if method == nil {
		return false
	}
	receiver, _ := method.X.(*ast.Ident)
	for n := range ast.Preorder(s.decl) {
		if define, ok := n.(*ast.AssignStmt); ok && receiver != nil && define.Pos() == s.Package.Info.Uses[receiver].Pos() {
			opener, _ := define.Rhs[0].(*ast.CallExpr)
			if opener == nil {
				return false
			}
			names, _ := calleeNames(s.File, opener)
			return slices.Contains(names, "os.Open") || slices.Contains(names, "os.Create")
		}
	}
	return false
}
