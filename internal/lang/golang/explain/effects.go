package explain

import (
	"go/ast"
	"go/types"
	"regexp"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
)

// mayHaveEffects reports whether evaluating something may do more than give a value.
func (s noiseFinder) mayHaveEffects(root ast.Node) bool {
	return load.ReceivesOrCalls(root, s.callMayHaveEffects)
}

// These match the calls that only give a value: a package's functions, and names that say so.
var (
	onlyComputes = regexp.MustCompile(`^((strings|bytes|strconv|math|unicode|utf8|path|filepath|errors|hex|time)\.\w+|` +
		`fmt\.Sprint\w*)$`)
	getterName = regexp.MustCompile(`^(Is|Has|Get|is|has|get)[A-Z]|` +
		`(String|Error|Name|ID|Len|Size|Count|Path|Addr|Type|Kind|Code|Status|Enabled|Context)$|^Load$`)
)

// callMayHaveEffects reports true unless a call plainly only gives a value. A wrong
// no would hide a real survivor among the notes.
func (s noiseFinder) callMayHaveEffects(call *ast.CallExpr) bool {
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
	if pkg := fn.Pkg(); pkg != nil {
		isMethod := fn.Signature().Recv() != nil
		if pkg.Path() == "time" || !isMethod && onlyComputes.MatchString(pkg.Name()+"."+fn.Name()) {
			return false
		}
	}
	return len(call.Args) > 0 || !getterName.MatchString(fn.Name())
}

// readsCapacity reports whether the package asks for the capacity of any slice of this type.
func (s noiseFinder) readsCapacity(t types.Type) bool {
	return slices.ContainsFunc(s.Package.Files, func(f *load.File) bool {
		return load.Contains(f.Syntax, func(call *ast.CallExpr) bool {
			return f.Builtin(call) == "cap" && types.Identical(f.Package.Info.TypeOf(call.Args[0]), t)
		})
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
// file opened by name. The end of a pipe is none: closing it has an effect on the other end.
func (s noiseFinder) opensFile(call *ast.CallExpr) bool {
	method, _ := call.Fun.(*ast.SelectorExpr)
	if method == nil {
		return false
	}
	receiver, _ := method.X.(*ast.Ident)
	for n := range ast.Preorder(s.decl) {
		define, ok := n.(*ast.AssignStmt)
		if ok && receiver != nil && define.Pos() == s.Package.Info.Uses[receiver].Pos() {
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

func isTime(t types.Type) bool {
	return t != nil && (t.String() == "time.Duration" || t.String() == "time.Time")
}
