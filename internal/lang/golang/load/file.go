package load

import (
	"go/ast"
	"go/constant"
	"go/parser"
	"go/token"
	"go/types"
	"os"
)

// A File is a parsed source file.
type File struct {
	Path    string // the user's, absolute
	Rel     string // as reports name it
	Source  []byte
	Syntax  *ast.File
	Fset    *token.FileSet
	Package *Package // nil for a test file

	tokens  *token.File
	parents map[ast.Node]ast.Node
}

// parse returns a file, without Syntax to rely on if there is also an error.
func (l *loader) parse(path string) (*File, error) {
	source, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	original := l.worker.Copy.Original(path)
	return Parse(l.fset, original, l.rel(original), source)
}

// Parse parses one file.
func Parse(fset *token.FileSet, path, rel string, source []byte) (*File, error) {
	f := &File{Path: path, Rel: rel, Source: source, Fset: fset}
	var err error
	f.Syntax, err = parser.ParseFile(fset, path, source, parser.ParseComments|parser.SkipObjectResolution)
	f.tokens = fset.File(f.Syntax.FileStart)
	return f, err
}

// Offset returns the byte offset of a position.
func (f *File) Offset(pos token.Pos) int { return f.tokens.Offset(pos) }

// Line returns a position's line in the file, whatever line directives say.
func (f *File) Line(pos token.Pos) int { return f.tokens.PositionFor(pos, false).Line }

// Position returns a position as the compiler reports it.
func (f *File) Position(pos token.Pos) token.Position { return f.tokens.Position(pos) }

// Between returns the source from start up to end.
func (f *File) Between(start, end token.Pos) string {
	return string(f.Source[f.Offset(start):f.Offset(end)])
}

// Text returns a node's source.
func (f *File) Text(n ast.Node) string { return f.Between(n.Pos(), n.End()) }

// Parent returns the node that directly holds n, or nil for the file.
func (f *File) Parent(n ast.Node) ast.Node {
	if f.parents == nil {
		f.parents = map[ast.Node]ast.Node{}
		ast.PreorderStack(f.Syntax, nil, func(n ast.Node, stack []ast.Node) bool {
			if len(stack) > 0 {
				f.parents[n] = stack[len(stack)-1]
			}
			return true
		})
	}
	return f.parents[n]
}

// Outer returns the expression with any brackets around it, and what holds that.
func (f *File) Outer(e ast.Expr) (ast.Expr, ast.Node) {
	for {
		brackets, ok := f.Parent(e).(*ast.ParenExpr)
		if !ok {
			return e, f.Parent(e)
		}
		e = brackets
	}
}

// InList reports whether a statement stands in a block or clause, where another
// could take its place, rather than in the header of an if, for, switch or select.
func (f *File) InList(s ast.Node) bool {
	switch parent := f.Parent(s).(type) {
	case *ast.BlockStmt, *ast.CaseClause, *ast.LabeledStmt:
		return true
	case *ast.CommClause:
		return parent.Comm != s
	}
	return false
}

// Func returns the type and body of the innermost function around n, or nils.
func (f *File) Func(n ast.Node) (*ast.FuncType, *ast.BlockStmt) {
	for n = f.Parent(n); n != nil; n = f.Parent(n) {
		switch fn := n.(type) {
		case *ast.FuncDecl:
			return fn.Type, fn.Body
		case *ast.FuncLit:
			return fn.Type, fn.Body
		}
	}
	return nil, nil
}

// Lookup returns what a name means at a position.
func (f *File) Lookup(name string, pos token.Pos) types.Object {
	scope := f.Package.Types.Scope().Innermost(pos)
	if scope == nil {
		return nil
	}
	_, object := scope.LookupParent(name, pos)
	return object
}

// Predeclared reports whether a name such as nil or int has its usual meaning at a position.
func (f *File) Predeclared(name string, pos token.Pos) bool {
	object := f.Lookup(name, pos)
	return object != nil && object.Parent() == types.Universe
}

// Evaluate type-checks the source of an expression as if it stood at a position.
// The value is nil unless it is constant.
func (f *File) Evaluate(source string, pos token.Pos) (value constant.Value, valid bool) {
	e, err := parser.ParseExprFrom(f.Fset, "", source, parser.SkipObjectResolution)
	if err != nil {
		return nil, false
	}
	defer f.Fset.RemoveFile(f.Fset.File(e.Pos()))
	f.redirectCNames(e, nil)
	info := &types.Info{Types: map[ast.Expr]types.TypeAndValue{}}
	err = types.CheckExpr(f.Fset, f.Package.Types, pos, e, info)
	return info.Types[e].Value, err == nil
}

// Underlying returns the underlying type of an expression, or nil if it has none.
func (f *File) Underlying(e ast.Expr) types.Type {
	if t := f.Package.Info.TypeOf(e); t != nil {
		return t.Underlying()
	}
	return nil
}

// IsMap reports whether an expression is known to be a map.
func (f *File) IsMap(e ast.Expr) bool {
	_, ok := f.Underlying(e).(*types.Map)
	return ok
}

// IsBasic reports whether an expression is of a basic type that has one of the properties.
func (f *File) IsBasic(e ast.Expr, properties types.BasicInfo) bool {
	basic, ok := f.Underlying(e).(*types.Basic)
	return ok && basic.Info()&properties != 0
}

// Constant reports whether an expression is constant.
func (f *File) Constant(e ast.Expr) bool { return f.Package.Info.Types[e].Value != nil }

// WholeConstant returns the largest constant expression that e is part of, or e.
func (f *File) WholeConstant(e ast.Expr) ast.Expr {
	for {
		parent, ok := f.Parent(e).(ast.Expr)
		if !ok || !f.Constant(parent) {
			return e
		}
		e = parent
	}
}

// Builtin returns the name of the built-in function that a call calls, or "".
func (f *File) Builtin(call *ast.CallExpr) string {
	name, _ := ast.Unparen(call.Fun).(*ast.Ident)
	if selector, ok := ast.Unparen(call.Fun).(*ast.SelectorExpr); ok { // in package unsafe
		name = selector.Sel
	}
	if builtin, ok := f.Package.Info.Uses[name].(*types.Builtin); ok {
		return builtin.Name()
	}
	return ""
}

// Conversion reports whether a call is a conversion.
func (f *File) Conversion(call *ast.CallExpr) bool { return f.Package.Info.Types[call.Fun].IsType() }

// Contains reports whether root, or a node below it, is of a type and passes a test.
func Contains[N ast.Node](root ast.Node, test func(N) bool) bool {
	for n := range ast.Preorder(root) {
		if n, ok := n.(N); ok && test(n) {
			return true
		}
	}
	return false
}

// ReceivesOrCalls reports whether root holds a receive, or a call that passes a test.
func ReceivesOrCalls(root ast.Node, test func(*ast.CallExpr) bool) bool {
	return Contains(root, test) || Contains(root, func(e *ast.UnaryExpr) bool { return e.Op == token.ARROW })
}
