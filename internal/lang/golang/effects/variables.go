package effects

import (
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
)

// maxCalls is how many calls deep an argument is followed.
const maxCalls = 2

// immutable matches the types whose every method leaves the value as it was.
var immutable = regexp.MustCompile(`^(\*regexp\.Regexp|\*strings\.Replacer|\*time\.Location|\*unicode\.RangeTable|` +
	`reflect\.Type|sync\.Pool|error)$`)

// mayChange reports whether a mention of a variable changes it, or hands out the means to.
func mayChange(file *load.File, mention *ast.Ident, v *types.Var, calls int) bool {
	info := file.Package.Info
	// Follow v.field[i] out to the part that is really used.
	var e ast.Expr = mention
	for {
		switch parent := file.Parent(e).(type) {
		case *ast.ParenExpr, *ast.StarExpr:
			e = parent.(ast.Expr)
			continue
		case *ast.IndexExpr:
			if parent.X == e {
				e = parent
				continue
			}
		case *ast.SelectorExpr:
			if selection := info.Selections[parent]; selection == nil || selection.Kind() == types.FieldVal {
				e = parent
				continue
			}
		}
		break
	}
	t := info.TypeOf(e)
	aliases := t == nil || holdsReference(t) && !immutable.MatchString(t.String()) && v.Pkg().Path() != "os"
	switch parent := file.Parent(e).(type) {
	case *ast.AssignStmt:
		return aliases || slices.Contains(parent.Lhs, e)
	case *ast.IncDecStmt, *ast.SendStmt:
		return true
	case *ast.UnaryExpr:
		return parent.Op == token.AND || parent.Op == token.ARROW
	case *ast.RangeStmt:
		element := info.TypeOf(parent.Value)
		return parent.X != e || element != nil && holdsReference(element) && !immutable.MatchString(element.String())
	case *ast.BinaryExpr:
		return false
	case *ast.SelectorExpr: // a method
		_, byPointer := info.Selections[parent].Obj().(*types.Func).Signature().Recv().Type().(*types.Pointer)
		return aliases || byPointer && !immutable.MatchString(t.String())
	case *ast.CallExpr:
		return aliases && file.Builtin(parent) != "len" && !onlyRead(file.Package, parent, e, calls)
	}
	return aliases
}

// aliasedVariables returns the names of the package-level variables that can be changed without an assignment.
func aliasedVariables(program *load.Program) map[string]bool {
	aliased := map[string]bool{}
	for _, pkg := range program.Packages {
		for _, name := range pkg.Types.Scope().Names() {
			if v, ok := pkg.Types.Scope().Lookup(name).(*types.Var); ok && canAlias(v.Type()) {
				aliased[name] = true
			}
		}
	}
	return aliased
}

// canAlias reports whether a value, or a part of it, is a reference or has a method that takes its address.
func canAlias(t types.Type) bool {
	if immutable.MatchString(t.String()) {
		return false
	} else if holdsReference(t) || types.NewMethodSet(types.NewPointer(t)).Len() > types.NewMethodSet(t).Len() {
		return true
	}
	switch t := t.Underlying().(type) {
	case *types.Array:
		return canAlias(t.Elem())
	case *types.Struct:
		return slices.ContainsFunc(slices.Collect(t.Fields()), func(field *types.Var) bool {
			return canAlias(field.Type())
		})
	}
	return false
}

func holdsReference(t types.Type) bool {
	switch t.Underlying().(type) {
	case *types.Pointer, *types.Map, *types.Slice, *types.Chan, *types.Interface, *types.Signature:
		return true
	}
	return false
}

// onlyRead reports whether a call hands an argument to a function of the same
// package that neither changes it nor hands it on.
func onlyRead(pkg *load.Package, call *ast.CallExpr, arg ast.Expr, calls int) bool {
	callee, i := typeutil.StaticCallee(pkg.Info, call), slices.Index(call.Args, arg)
	if calls == 0 || callee == nil || i < 0 {
		return false
	}
	if callee.Signature().Variadic() || callee.Signature().Params().Len() != len(call.Args) {
		return false
	}
	parameter := callee.Origin().Signature().Params().At(i)
	for _, file := range pkg.Files {
		for node, name := range declarations(file) {
			if fn, ok := node.(*ast.FuncDecl); !ok || fn.Body == nil || pkg.Info.Defs[name] != callee.Origin() {
				continue
			}
			return !load.Contains(node, func(mention *ast.Ident) bool {
				return pkg.Info.Uses[mention] == parameter && mayChange(file, mention, parameter, calls-1)
			})
		}
	}
	return false
}
