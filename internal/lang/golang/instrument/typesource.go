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
	return w.typeSource(t, e.Pos(), importName)
}

// typeSource writes a type as code at pos would, if it can.
func (w *writer) typeSource(t types.Type, pos token.Pos, importName func(*types.Package) string) (string, bool) {
	s := typeWriter{writer: w, pos: pos, importName: importName, ok: true}
	text := s.source(types.Default(t))
	return text, s.ok
}

func (w *writer) canWriteType(t types.Type, pos token.Pos) bool {
	_, ok := w.typeSource(t, pos, func(*types.Package) string { return "" })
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

var channelKeywords = map[types.ChanDir]string{
	types.SendRecv: "chan", types.SendOnly: "chan<-", types.RecvOnly: "<-chan",
}

// A typeWriter writes types as source. It clears ok at one that has no name at its position.
type typeWriter struct {
	*writer
	pos        token.Pos
	importName func(*types.Package) string
	ok         bool
}

func (s *typeWriter) source(t types.Type) string {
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
			args = append(args, s.source(arg))
		}
		return s.name(t.Obj()) + "[" + strings.Join(args, ", ") + "]"
	case *types.Pointer:
		return "*" + s.source(t.Elem())
	case *types.Slice:
		return "[]" + s.source(t.Elem())
	case *types.Array:
		return fmt.Sprintf("[%d]%s", t.Len(), s.source(t.Elem()))
	case *types.Map:
		return "map[" + s.source(t.Key()) + "]" + s.source(t.Elem())
	case *types.Chan:
		return channelKeywords[t.Dir()] + " (" + s.source(t.Elem()) + ")"
	case *types.Tuple:
		var all []string
		for v := range t.Variables() {
			all = append(all, s.source(v.Type()))
		}
		return "(" + strings.Join(all, ", ") + ")"
	case *types.Signature:
		s.ok = s.ok && !t.Variadic()
		return "func" + s.source(t.Params()) + " " + s.source(t.Results())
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

func (s *typeWriter) name(object *types.TypeName) string {
	pkg := object.Pkg()
	if pkg == nil || pkg == s.Package.Types {
		s.ok = s.ok && s.Lookup(object.Name(), s.pos) == object && !strings.HasPrefix(object.Name(), "_Ctype_")
		return object.Name()
	}
	elements := strings.Split(pkg.Path(), "/")
	hidden := slices.Contains(elements, "internal") || slices.Contains(elements, "vendor")
	importable := !hidden || slices.Contains(s.Package.Types.Imports(), pkg)
	s.ok = s.ok && importable && object.Exported() && object.Parent() == pkg.Scope()
	if !s.ok {
		return ""
	}
	return s.importName(pkg) + "." + object.Name()
}
