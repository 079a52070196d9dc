package writer

import (
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/typed"
)

// mostValues bounds those of one test.
const mostValues = 12

// unsteady matches the names of values that may be the same twice, and differ on another day or machine.
var unsteady = regexp.MustCompile(`(?i:time|date|duration|elapsed|addr|host|port$|path|dir$|pid$|cpu|err|message)|At$`)

// An unchecked value is one that a test has at hand when one of its bodies ends, and never looks at.
type unchecked struct {
	file    *load.File
	test    *ast.FuncDecl
	at      token.Pos // the brace that ends the body
	handle  string
	text    string
	typ     types.Type
	subject string   // the function that made its variable
	made    ast.Stmt // where it did
}

// uncheckedIn returns those of a test and its subtests. A value in a loop differs by row, and is left out.
func (p *Project) uncheckedIn(f *load.File, test *ast.FuncDecl) (all []unchecked) {
	ast.Inspect(test, func(n ast.Node) bool {
		body, ok := n.(*ast.BlockStmt)
		if !ok {
			return !typed.IsLoop(n)
		}
		signature, own := f.Func(body)
		if own != body || signature.Params.NumFields() != 1 || len(signature.Params.List[0].Names) == 0 {
			return true
		}
		handle := signature.Params.List[0].Names[0]
		_, startsLine := indentOf(f, body.Rbrace)
		for _, s := range body.List {
			a, ok := s.(*ast.AssignStmt)
			if !ok || a.Tok != token.DEFINE || !startsLine || !typed.IsT(f.Package.Info.TypeOf(handle)) {
				continue
			}
			for _, name := range a.Lhs {
				for _, v := range p.viewsOf(f, body, f.Package.Info.Defs[name.(*ast.Ident)], a) {
					v.file, v.test, v.at, v.handle, v.made = f, test, body.Rbrace, handle.Name, a
					all = append(all, v)
				}
			}
		}
		return true
	})
	return all[:min(len(all), mostValues)]
}

// viewsOf returns what a caller can see of a variable, which may be nil, less what the body mentions.
func (p *Project) viewsOf(f *load.File, body ast.Node, variable types.Object, made *ast.AssignStmt) (all []unchecked) {
	if variable == nil || variable.Name() == "_" || expectsError(f, body, made.Lhs[len(made.Lhs)-1]) {
		return nil
	}
	name, t, subject := variable.Name(), variable.Type(), ""
	if named := typed.NamedOf(t); named != nil && p.fileOf(named.Obj()) != nil {
		subject = named.Obj().Name()
	}
	if call, ok := made.Rhs[0].(*ast.CallExpr); ok {
		if fn := typed.Callee(f, call); fn != nil && p.fileOf(fn) != nil {
			subject = typed.Short(fn)
		}
	}
	if subject == "" {
		return nil
	}
	add := func(text string, t types.Type) {
		mentions := func(e *ast.SelectorExpr) bool { return f.Text(e) == strings.TrimSuffix(text, "()") }
		isCompared := func(e *ast.BinaryExpr) bool {
			return (e.Op == token.EQL || e.Op == token.NEQ) && (f.Text(e.X) == text || f.Text(e.Y) == text)
		}
		switch {
		case unsteady.MatchString(strings.TrimSuffix(text, "()")) || strings.HasPrefix(t.String(), "time."):
		case typed.Has(body, mentions) || typed.Has(body, isCompared):
		case typed.IsBasic(t, types.IsBoolean|types.IsInteger|types.IsFloat|types.IsString):
			all = append(all, unchecked{text: text, typ: t, subject: subject})
		case text != name && (typed.Is[*types.Slice](t) || typed.Is[*types.Map](t)):
			all = append(all, unchecked{text: "len(" + text + ")", typ: types.Typ[types.Int], subject: subject})
		}
	}
	add(name, t)
	if named := typed.NamedOf(t); named == nil || p.fileOf(named.Obj()) == nil {
		return all
	}
	for i, fields := 0, structOf(t); fields != nil && i < fields.NumFields(); i++ {
		if fields.Field(i).Exported() {
			add(name+"."+fields.Field(i).Name(), fields.Field(i).Type())
		}
	}
	for method := range typed.NamedOf(t).Methods() {
		if p.isAccessor(method) {
			add(name+"."+method.Name()+"()", method.Signature().Results().At(0).Type())
		}
	}
	return all
}

// expectsError reports whether a body seems to fail if a variable has no error. The values beside it then mean nothing.
func expectsError(f *load.File, body ast.Node, variable ast.Expr) bool {
	isIt := func(e ast.Expr) bool {
		return typed.IsError(f.Package.Info.TypeOf(e)) && typed.ObjectOf(f, e) == typed.ObjectOf(f, variable)
	}
	return typed.Has(body, func(e *ast.BinaryExpr) bool { return e.Op == token.EQL && isIt(e.X) }) ||
		typed.Has(body, func(call *ast.CallExpr) bool {
			return asksForError.MatchString(typed.CalleeName(f, call)) && slices.ContainsFunc(call.Args, isIt)
		})
}

var asksForError = regexp.MustCompile(`^errors\.(Is|As)$|/(assert|require)\.(Equal)?Error`)

// isAccessor reports whether a method is exported, takes nothing, and only works out one result.
func (p *Project) isAccessor(method *types.Func) bool {
	f, signature := p.fileOf(method), method.Signature()
	if f == nil || !method.Exported() || signature.Params().Len() > 0 || signature.Results().Len() != 1 {
		return false
	}
	isField := func(e ast.Expr) bool {
		o := typed.ObjectOf(f, e)
		return f.Text(e) != "_" && (o == nil || typed.Global(o))
	}
	return typed.Has(f.Syntax, func(fn *ast.FuncDecl) bool {
		return fn.Name.Pos() == method.Pos() && fn.Body != nil && !typed.Has(fn.Body, func(n ast.Node) bool {
			switch n := n.(type) {
			case *ast.AssignStmt:
				return slices.ContainsFunc(n.Lhs, isField)
			case *ast.IncDecStmt:
				return isField(n.X)
			case *ast.UnaryExpr:
				return n.Op == token.ARROW
			case *ast.CallExpr:
				return !f.Conversion(n) && !reads.MatchString(f.Builtin(n)+typed.CalleeName(f, n))
			}
			return false
		})
	})
}

// reads matches the functions that leave all as they found it.
var reads = regexp.MustCompile(`^(len|min|max|(strings|strconv|math)\.\w+|fmt\.Sprint\w*|` +
	`.*Mutex\)\.R?(Unl|L)ock|.*\.Load\w*)$`)
