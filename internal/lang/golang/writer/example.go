package writer

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/parser"
	"go/types"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/typed"
	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

// An example is a witness, parsed and typed as a file of its package.
type example struct {
	scope
	code    *load.Package
	body    *ast.BlockStmt
	setUp   []ast.Stmt
	value   ast.Expr
	want    ast.Expr // nil if the real code panics
	mutated string
	call    *ast.CallExpr // the last one of the package's functions
	subject *types.Func   // the mutant's function if the example calls it, or else that one
}

// exampleOf returns nil for a witness that leaves nothing to assert.
func (p *Project) exampleOf(pkg *load.Package, m report.Mutant) *example {
	w := m.Witness
	if strings.HasPrefix(w.Got, mutant.Panics) {
		return p.typeExample(pkg, m, w.Call, "")
	} else if !strings.HasPrefix(w.Mutated, mutant.Panics) {
		return p.typeExample(pkg, m, w.Call, w.Got)
	} else if e := p.typeExample(pkg, m, w.Call, ""); e != nil {
		if view, got := e.oneResult(w.Got); view != "" {
			return p.typeExample(pkg, m, e.Between(e.body.Lbrace+1, e.value.Pos())+view, got)
		}
	}
	return nil
}

// oneResult takes all the results of the call, which a witness lists if the mutant gives none.
// It returns the source that looks at one of them, and its value.
func (e *example) oneResult(listed string) (view, got string) {
	results, call := resultsOf(e.typeOf(e.value)), e.Text(e.value)
	last := len(results) - 1
	take := func(i int, name, view string) string {
		return strings.Repeat("_, ", i) + name + strings.Repeat(", _", last-i) + " := " + call + "; " + view
	}
	if last < 0 {
		return "", ""
	} else if results[last] == typed.ErrorType && strings.HasSuffix(listed, "an error") {
		return take(last, "err", "err != nil"), "true"
	}
	for end := range len(listed) + 1 {
		if end < len(listed) && listed[end] != ',' || results[0] == typed.ErrorType {
			continue
		} else if _, err := parser.ParseExpr(listed[:end]); err != nil {
			continue
		} else if listed[:end] == "nil" {
			return take(0, "got", "got != nil"), "false"
		} else if last == 0 {
			return call, listed
		}
		return take(0, "got", "got"), listed[:end]
	}
	if results[last] == typed.ErrorType {
		return take(last, "err", "err != nil"), "false"
	} else if strings.HasPrefix(listed, "&") {
		return take(0, "got", "got != nil"), "true"
	}
	return "", ""
}

func resultsOf(t types.Type) (all []types.Type) {
	tuple, ok := t.(*types.Tuple)
	if !ok {
		return []types.Type{t}
	}
	for v := range tuple.Variables() {
		all = append(all, v.Type())
	}
	return all
}

func (p *Project) typeExample(pkg *load.Package, m report.Mutant, call, got string) *example {
	imports, lines := p.visibleFrom(pkg.Types), ""
	for importPath, imported := range imports {
		if strings.Contains(call+got, imported.Name()+".") {
			lines += fmt.Sprintf("import %q\n", importPath)
		}
	}
	const form = "package %s\n%sfunc _() {%s}\nfunc _() { _ = %s }\n"
	f, err := load.Parse(p.Fset, "", "", fmt.Appendf(nil, form, pkg.Types.Name(), lines, call, cmp.Or(got, "0")))
	if err != nil {
		return nil
	}
	f.Package = &load.Package{Types: pkg.Types, Info: load.NewInfo()}
	functions := slices.Collect(typed.Nodes[*ast.FuncDecl](f.Syntax))
	body, isSound := functions[0].Body, true
	config := &types.Config{Importer: imports, Error: func(err error) {
		fault := err.(types.Error) // the last expression and some imports are bound to be unused
		isSound = isSound && strings.Contains(fault.Msg, "not used")
	}}
	_ = types.NewChecker(config, p.Fset, pkg.Types, f.Package.Info).Files([]*ast.File{f.Syntax}) // see isSound
	last, ok := body.List[len(body.List)-1].(*ast.ExprStmt)
	if !ok || !isSound {
		return nil
	}
	e := &example{
		scope: newScope(f, body), code: pkg, body: body, setUp: body.List[:len(body.List)-1], value: last.X,
		mutated: m.Witness.Mutated,
	}
	if got != "" {
		e.want = functions[1].Body.List[0].(*ast.AssignStmt).Rhs[0]
	}
	for c := range typed.Calls(body) {
		if fn := typed.Callee(f, c); fn != nil && fn.Pkg() == pkg.Types {
			if e.call == nil || c.End() > e.call.End() {
				e.call = c
			}
			if typed.Short(fn) == m.Function {
				e.subject = fn
			}
		}
	}
	if e.call == nil {
		return nil
	}
	e.subject = cmp.Or(e.subject, typed.Callee(f, e.call))
	return e
}

// packages is an importer of some, by their paths.
type packages map[string]*types.Package

func (all packages) Import(path string) (*types.Package, error) { return all[path], nil }

// visibleFrom returns the packages that a witness may name: for each name, the nearest one.
func (p *Project) visibleFrom(pkg *types.Package) packages {
	found, names, queue := packages{}, map[string]bool{}, slices.Clone(pkg.Imports())
	for _, path := range Standard {
		queue = append(queue, p.Importer(path))
	}
	for i := 0; i < len(queue); i++ {
		if next := queue[i]; next != nil && !names[next.Name()] && pkg.Scope().Lookup(next.Name()) == nil {
			found[next.Path()], names[next.Name()], queue = next, true, append(queue, next.Imports()...)
		}
	}
	return found
}

// isPublic reports whether another package could hold the example.
func (e *example) isPublic() bool {
	return !typed.Has(e.Syntax, func(name *ast.Ident) bool {
		o := e.Package.Info.Uses[name]
		return o != nil && o.Pkg() == e.code.Types && !o.Exported() && (o.Parent() == nil || typed.Global(o))
	})
}

// wantsTrue reports whether the real code's result is that.
func (e *example) wantsTrue() bool { return e.want != nil && e.Text(e.want) == "true" }

// comparedWithNil returns x if the example's value is "x != nil", or else nil.
func (e *example) comparedWithNil() ast.Expr {
	if test, ok := e.value.(*ast.BinaryExpr); ok {
		return test.X
	}
	return nil
}

// errorChecked returns the error that the example looks at, and the sentinel that it is; either may be nil.
func (e *example) errorChecked() (err, sentinel ast.Expr) {
	if call, ok := e.value.(*ast.CallExpr); ok && typed.CalleeName(e.File, call) == "errors.Is" {
		return call.Args[0], call.Args[1]
	} else if x := e.comparedWithNil(); x != nil && e.typeOf(x) == typed.ErrorType {
		return x, nil
	}
	return nil, nil
}
