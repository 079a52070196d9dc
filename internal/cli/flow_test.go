package cli

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"reflect"
	"slices"
	"testing"

	"golang.org/x/tools/go/packages"
)

// A flow knows what the product's source puts into each variable, field, parameter and result, in whatever order.
// A map stands for its values. It does not see what reflection writes, nor the arguments of a call through an
// interface or a closure that has been passed on, unless there is no other call.
type flow struct {
	files    *token.FileSet
	packages map[string]*types.Package // by path
	into     map[*types.Var][]origin
}

// An origin is a constant, or another variable. With neither, it cannot be followed.
type origin struct {
	at       token.Pos
	constant constant.Value
	variable *types.Var
}

func loadFlow(t *testing.T) *flow {
	t.Helper()
	f := &flow{token.NewFileSet(), map[string]*types.Package{}, map[*types.Var][]origin{}}
	loaded, err := packages.Load(&packages.Config{Mode: packages.LoadSyntax, Dir: repositoryRoot, Fset: f.files},
		"./internal/...")
	if err != nil || packages.PrintErrors(loaded) > 0 {
		t.Fatalf("the source does not load: %v", err)
	}
	for _, p := range loaded {
		f.packages[p.PkgPath] = p.Types
		for _, file := range p.Syntax {
			ast.Walk(flowReader{flow: f, Info: p.TypesInfo}, file)
		}
	}
	return f
}

// field returns a field of one of the product's structs.
func (f *flow) field(of reflect.Type, name string) *types.Var {
	p := f.packages[of.PkgPath()]
	found, _, _ := types.LookupFieldOrMethod(p.Scope().Lookup(of.Name()).Type(), true, p, name)
	return found.(*types.Var)
}

// texts returns the strings that can reach a variable, and fails where it cannot tell. A variable of a named
// type holds that type's constants. Of a variable in only, just those pass that its function accepts.
func (f *flow) texts(t *testing.T, v *types.Var, only map[*types.Var]func(string) bool) []string {
	seen := map[*types.Var]bool{}
	var follow func(*types.Var) []string
	follow = func(v *types.Var) (texts []string) {
		if seen[v] {
			return nil
		}
		seen[v] = true
		origins := f.into[v]
		if named, ok := v.Type().(*types.Named); ok {
			origins = constantsOf(named)
		}
		if len(origins) == 0 {
			origins = []origin{{at: v.Pos()}}
		}
		for _, o := range origins {
			switch {
			case o.constant != nil:
				texts = append(texts, constant.StringVal(o.constant))
			case o.variable != nil:
				texts = append(texts, follow(o.variable)...)
			default:
				t.Errorf("%s: cannot tell what %s holds; give it a constant", f.files.Position(o.at), v.Name())
			}
		}
		return slices.DeleteFunc(texts, func(text string) bool { return only[v] != nil && !only[v](text) })
	}
	return follow(v)
}

func constantsOf(named *types.Named) (origins []origin) {
	scope := named.Obj().Pkg().Scope()
	for _, name := range scope.Names() {
		if c, ok := scope.Lookup(name).(*types.Const); ok && c.Type() == named {
			origins = append(origins, origin{constant: c.Val()})
		}
	}
	return origins
}

// A flowReader adds one function's writes to a flow.
type flowReader struct {
	*flow
	*types.Info
	results *types.Tuple
	called  *ast.Ident // the name that the nearest call calls
}

func (r flowReader) Visit(n ast.Node) ast.Visitor {
	switch n := n.(type) {
	case *ast.FuncDecl:
		r.results = r.Defs[n.Name].(*types.Func).Signature().Results()
	case *ast.FuncLit:
		r.results = r.TypeOf(n).(*types.Signature).Results()
	case *ast.ReturnStmt:
		for i := 0; i < r.results.Len() && len(n.Results) > 0; i++ {
			r.put(r.results.At(i), r.nth(n.Results, i)...)
		}
	case *ast.ValueSpec:
		for i := 0; i < len(n.Names) && len(n.Values) > 0; i++ {
			r.put(r.variable(n.Names[i]), r.nth(n.Values, i)...)
		}
	case *ast.AssignStmt:
		for i, left := range n.Lhs {
			if n.Tok == token.ASSIGN || n.Tok == token.DEFINE {
				r.put(r.variable(left), r.nth(n.Rhs, i)...)
			} else {
				r.put(r.variable(left), origin{at: n.Pos()})
			}
		}
	case *ast.RangeStmt:
		r.put(r.variable(n.Key), origin{at: n.Pos()})
		r.put(r.variable(n.Value), origin{at: n.Pos()})
	case *ast.UnaryExpr:
		if n.Op == token.AND {
			r.put(r.variable(n.X), origin{at: n.Pos()})
		}
	case *ast.CompositeLit:
		r.literal(n)
	case *ast.CallExpr:
		r.called = lastName(n.Fun)
		if callee := r.signature(n); callee != nil {
			for i := 0; i < callee.Params().Len() && len(n.Args) > 0; i++ {
				r.put(callee.Params().At(i), r.nth(n.Args, i)...)
			}
		}
	case *ast.Ident:
		if function, ok := r.Uses[n].(*types.Func); ok && n != r.called { // anything may call it
			for parameter := range function.Signature().Params().Variables() {
				r.put(parameter, origin{at: n.Pos()})
			}
		}
	}
	return r
}

func (r flowReader) put(v *types.Var, origins ...origin) {
	if v != nil {
		r.into[v.Origin()] = append(r.into[v.Origin()], origins...)
	}
}

func (r flowReader) literal(n *ast.CompositeLit) {
	of := r.TypeOf(n).Underlying()
	if pointer, ok := of.(*types.Pointer); ok {
		of = pointer.Elem().Underlying()
	}
	fields, ok := of.(*types.Struct)
	for i := 0; ok && i < len(n.Elts); i++ {
		if pair, keyed := n.Elts[i].(*ast.KeyValueExpr); keyed {
			r.put(r.variable(pair.Key), r.origins(pair.Value, 0)...)
		} else {
			r.put(fields.Field(i), r.origins(n.Elts[i], 0)...)
		}
	}
}

// nth returns the origins of one of a list's values. A single call may give them all.
func (r flowReader) nth(list []ast.Expr, i int) []origin {
	if i < len(list) {
		return r.origins(list[i], 0)
	}
	return r.origins(list[0], i)
}

func (r flowReader) origins(e ast.Expr, result int) (all []origin) {
	switch e := ast.Unparen(e).(type) {
	case *ast.CallExpr:
		if callee := r.signature(e); callee != nil && result < callee.Results().Len() {
			return []origin{{variable: callee.Results().At(result)}}
		} else if r.Types[e.Fun].IsType() {
			return r.origins(e.Args[0], 0)
		}
	case *ast.IndexExpr:
		return r.origins(e.X, 0)
	case *ast.CompositeLit:
		for _, element := range e.Elts {
			if pair, keyed := element.(*ast.KeyValueExpr); keyed {
				element = pair.Value
			}
			all = append(all, r.origins(element, 0)...)
		}
		return all
	}
	return []origin{{e.Pos(), r.Types[e].Value, r.variable(e)}}
}

// signature returns nil for a conversion or a built-in function.
func (r flowReader) signature(call *ast.CallExpr) *types.Signature {
	if !r.Types[call.Fun].IsValue() {
		return nil
	}
	callee, _ := r.TypeOf(call.Fun).Underlying().(*types.Signature)
	return callee
}

// variable returns the one that an expression names or indexes, or nil.
func (r flowReader) variable(e ast.Expr) *types.Var {
	v, _ := r.ObjectOf(lastName(e)).(*types.Var)
	return v
}

func lastName(e ast.Expr) *ast.Ident {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		return e
	case *ast.SelectorExpr:
		return e.Sel
	case *ast.IndexExpr:
		return lastName(e.X)
	}
	return nil
}
