package operators

import (
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"
)

// fullName returns the name of the function that a call is sure to call, such as "strings.Index", or "".
func (p *pass) fullName(call *ast.CallExpr) string {
	if fn := typeutil.StaticCallee(p.info, call); fn != nil {
		return fn.FullName()
	}
	return ""
}

// calleePackage returns the path of the package that declares what a call calls, or "".
func (p *pass) calleePackage(call *ast.CallExpr) string {
	if callee := typeutil.Callee(p.info, call); callee != nil && callee.Pkg() != nil {
		return callee.Pkg().Path()
	}
	return ""
}

// isStandard reports whether a call is to the standard library.
func (p *pass) isStandard(call *ast.CallExpr) bool {
	path := p.calleePackage(call)
	first, _, _ := strings.Cut(path, "/")
	return path != "" && path != p.Package.Types.Path() && !strings.Contains(first, ".") && !p.isOwn(path)
}

var wordPattern = regexp.MustCompile(`[A-Z]*[a-z]+|[A-Z]+`)

// hasWord reports whether one of the words in a name such as "mustLock" is among those listed.
func hasWord(name, list string) bool {
	return slices.ContainsFunc(wordPattern.FindAllString(name, -1), func(word string) bool {
		return slices.Contains(strings.Fields(list), strings.ToLower(word))
	})
}

// calledName returns the last name in what a call calls, or "".
func calledName(call *ast.CallExpr) string {
	if name := lastName(ast.Unparen(call.Fun)); name != nil {
		return name.Name
	}
	return ""
}

// declaration returns the source of the function that a call is sure to call,
// if it is in this package, and a pass for its file.
func (p *pass) declaration(call *ast.CallExpr) (*ast.FuncDecl, *pass) {
	fn := typeutil.StaticCallee(p.info, call)
	if fn == nil || fn.Pkg() != p.Package.Types {
		return nil, nil
	}
	for _, f := range p.Package.Files {
		if fn.Pos() < f.Syntax.FileStart || fn.Pos() > f.Syntax.FileEnd {
			continue
		}
		for _, decl := range f.Syntax.Decls {
			if decl, ok := decl.(*ast.FuncDecl); ok && decl.Name.Pos() == fn.Pos() && decl.Body != nil {
				if p.passes[f] == nil {
					p.passes[f] = &pass{File: f, info: p.info, modules: p.modules, passes: p.passes}
				}
				return decl, p.passes[f]
			}
		}
	}
	return nil, nil
}

// valuePackages are those whose functions only compute a value.
var valuePackages = []string{"strings", "bytes", "strconv", "unicode", "math", "path", "errors"}

// onlyComputes reports whether a call is there only for its value.
func (p *pass) onlyComputes(call *ast.CallExpr) bool {
	switch p.Builtin(call) {
	case "":
	case "copy", "recover":
		return false
	default:
		return true
	}
	fn := typeutil.StaticCallee(p.info, call)
	if fn == nil || fn.Signature().Recv() != nil {
		return p.Conversion(call)
	}
	return slices.Contains(valuePackages, p.calleePackage(call)) || strings.HasPrefix(fn.FullName(), "fmt.Sprint")
}

// mayHaveEffects reports whether evaluating e receives, or makes a call that may do more than compute.
func (p *pass) mayHaveEffects(e ast.Expr) (found bool) {
	ast.Inspect(e, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.FuncLit:
			return false
		case *ast.CallExpr:
			found = found || !p.onlyComputes(n)
		case *ast.UnaryExpr:
			found = found || n.Op == token.ARROW
		}
		return !found
	})
	return found
}

// unusedCall returns the call that is all of a statement, as in "f()" or "_ = f()".
func (p *pass) unusedCall(n ast.Node) *ast.CallExpr {
	var e ast.Expr
	switch s := n.(type) {
	case *ast.ExprStmt:
		e = s.X
	case *ast.AssignStmt:
		if len(s.Rhs) == 1 && !slices.ContainsFunc(s.Lhs, isNotBlank) {
			e = s.Rhs[0]
		}
	}
	if call, ok := ast.Unparen(e).(*ast.CallExpr); ok && !p.Conversion(call) {
		return call
	}
	return nil
}

// logs reports whether a call prints to the terminal or a standard logger.
func (p *pass) logs(call *ast.CallExpr) bool {
	if pkg := p.calleePackage(call); pkg == "log" || pkg == "log/slog" {
		return true
	}
	return strings.HasPrefix(p.fullName(call), "fmt.Print") || strings.HasPrefix(p.Builtin(call), "print")
}

// receiverOrFirstArg returns what a call acts on: its receiver, or else its first argument. It may be nil.
func (p *pass) receiverOrFirstArg(call *ast.CallExpr) ast.Expr {
	if method, ok := ast.Unparen(call.Fun).(*ast.SelectorExpr); ok && p.info.Selections[method] != nil {
		return method.X
	}
	if len(call.Args) > 0 && (typeutil.StaticCallee(p.info, call) != nil || p.Builtin(call) != "") {
		return call.Args[0]
	}
	return nil
}

// actsOnNewValue reports whether a call works on something that its function has just made.
func (p *pass) actsOnNewValue(call *ast.CallExpr) bool {
	e := ast.Unparen(p.receiverOrFirstArg(call))
	if address, ok := e.(*ast.UnaryExpr); ok && address.Op == token.AND {
		e = address.X
	}
	name, ok := e.(*ast.Ident)
	return ok && p.holdsNewValue(name)
}

// outlives reports whether a store to e can be seen after its function returns.
func (p *pass) outlives(e ast.Expr) bool {
	for shared := false; ; {
		switch part := ast.Unparen(e).(type) {
		case *ast.StarExpr:
			shared, e = true, part.X
		case *ast.IndexExpr:
			shared, e = shared || canBeNil(p.info.TypeOf(part.X)), part.X
		case *ast.SelectorExpr:
			selection := p.info.Selections[part]
			if selection == nil {
				return true
			}
			shared, e = shared || selection.Indirect(), part.X
		case *ast.Ident:
			v, ok := p.info.Uses[part].(*types.Var)
			return ok && (v.Kind() == types.PackageVar || shared && !p.holdsNewValue(part))
		default:
			return shared
		}
	}
}
