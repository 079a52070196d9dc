package instrument

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// resultType writes the type of e as a function's result, where e stands. It
// fails for a type that has no name there.
func (w *writer) resultType(e ast.Expr, importName func(*types.Package) string) (string, bool) {
	t := w.info.TypeOf(e)
	if t == nil {
		return "", false
	}
	if outer, parent := w.Outer(e); w.Constant(e) && isShiftCount(outer, parent) {
		t = types.Typ[types.Uint] // a signed count needs go 1.13
	}
	return w.spell(t, e.Pos(), importName)
}

// spell writes a type as code at pos would, if it can.
func (w *writer) spell(t types.Type, pos token.Pos, importName func(*types.Package) string) (string, bool) {
	s := speller{writer: w, pos: pos, importName: importName, ok: true}
	text := s.spell(types.Default(t))
	return text, s.ok
}

func (w *writer) isSpellable(t types.Type, pos token.Pos) bool {
	_, ok := w.spell(t, pos, func(*types.Package) string { return "" })
	return ok
}

func isShiftCount(e ast.Expr, parent ast.Node) bool {
	switch parent := parent.(type) {
	case *ast.BinaryExpr:
		return parent.Y == e && (parent.Op == token.SHL || parent.Op == token.SHR)
	case *ast.AssignStmt:
		return parent.Tok == token.SHL_ASSIGN || parent.Tok == token.SHR_ASSIGN
	}
	return false
}

// importName returns the name under which the instrumented file imports a package.
func (w *writer) importName(pkg *types.Package) string { return w.importPath(pkg.Path()) }

func (w *writer) importPath(path string) string {
	if !slices.Contains(w.imports, path) {
		w.imports = append(w.imports, path)
	}
	return fmt.Sprint(runtimeName, slices.Index(w.imports, path))
}

type speller struct {
	*writer
	pos        token.Pos
	importName func(*types.Package) string
	ok         bool
}

func (s *speller) spell(t types.Type) string {
	switch t := types.Unalias(t).(type) {
	case *types.Basic:
		s.ok = s.ok && s.Predeclared(t.Name(), s.pos)
		return t.Name()
	case *types.TypeParam:
		return s.name(t.Obj())
	case *types.Named:
		if t.TypeArgs().Len() == 0 {
			return s.name(t.Obj())
		}
		var args []string
		for arg := range t.TypeArgs().Types() {
			args = append(args, s.spell(arg))
		}
		return s.name(t.Obj()) + "[" + strings.Join(args, ", ") + "]"
	case *types.Pointer:
		return "*" + s.spell(t.Elem())
	case *types.Slice:
		return "[]" + s.spell(t.Elem())
	case *types.Array:
		return fmt.Sprintf("[%d]%s", t.Len(), s.spell(t.Elem()))
	case *types.Map:
		return "map[" + s.spell(t.Key()) + "]" + s.spell(t.Elem())
	case *types.Chan:
		keyword := map[types.ChanDir]string{types.SendRecv: "chan", types.SendOnly: "chan<-", types.RecvOnly: "<-chan"}[t.Dir()]
		return keyword + " (" + s.spell(t.Elem()) + ")"
	case *types.Tuple:
		var all []string
		for v := range t.Variables() {
			all = append(all, s.spell(v.Type()))
		}
		return "(" + strings.Join(all, ", ") + ")"
	case *types.Signature:
		s.ok = s.ok && !t.Variadic()
		return "func" + s.spell(t.Params()) + " " + s.spell(t.Results())
	case *types.Interface:
		s.ok = s.ok && t.Empty()
		return "interface{}"
	case *types.Struct:
		s.ok = s.ok && t.NumFields() == 0
		return "struct{}"
	}
	s.ok = false
	return ""
}

func (s *speller) name(object *types.TypeName) string {
	pkg := object.Pkg()
	if pkg == nil || pkg == s.Package.Types {
		s.ok = s.ok && s.Lookup(object.Name(), s.pos) == object && !strings.HasPrefix(object.Name(), "_Ctype_")
		return object.Name()
	}
	hidden := slices.ContainsFunc(strings.Split(pkg.Path(), "/"), func(element string) bool { return element == "internal" || element == "vendor" })
	if s.ok = s.ok && object.Exported() && object.Parent() == pkg.Scope() && (!hidden || slices.Contains(s.Package.Types.Imports(), pkg)); !s.ok {
		return ""
	}
	return s.importName(pkg) + "." + object.Name()
}
