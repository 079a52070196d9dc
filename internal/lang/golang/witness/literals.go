package witness

import (
	"go/ast"
	"go/constant"
	"go/parser"
	"go/token"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/operators"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/witness/search"
)

const (
	longestLiteral = 400
	mostRows       = 3000
	// mostAround is how many declarations near a place give it their constants.
	mostAround = 12
)

// testCode is what the tests of a package show of its inputs. They are not type-checked, so it goes by names.
type testCode struct {
	rows  [][]search.Literal
	units []testUnit
	calls map[string]int              // how often they call a function of each name
	texts map[string][]search.Literal // see [search.Func.Texts]
	open  map[string]bool             // those of the types that they write literals of, with an unexported field
}

// A testUnit is one declaration of the tests.
type testUnit struct {
	name     string
	mentions map[string]bool
	rows     []int
}

func readTests(program *load.Program, pkg *load.Package) *testCode {
	t := &testCode{calls: map[string]int{}, open: map[string]bool{}, texts: map[string][]search.Literal{}}
	for _, s := range program.Suites {
		if s.ImportPath != pkg.ImportPath {
			continue
		}
		for _, f := range s.Files {
			for node, key := range declarationsIn(f.Syntax) {
				t.read(node, key)
			}
		}
	}
	return t
}

func (t *testCode) read(root ast.Node, name string) {
	u := testUnit{name: name, mentions: map[string]bool{}}
	addRow := func(parts []ast.Expr) {
		if row := rowOf(parts, 2); len(row) > 0 && len(t.rows) < mostRows {
			u.rows, t.rows = append(u.rows, len(t.rows)), append(t.rows, row)
		}
	}
	for n := range ast.Preorder(root) {
		switch n := n.(type) {
		case *ast.Ident:
			u.mentions[n.Name] = true
		case *ast.AssignStmt:
			addRow(slices.DeleteFunc(slices.Clone(n.Rhs), func(e ast.Expr) bool { return literalIn(e) == nil }))
		case *ast.CallExpr:
			if t.calls[lastName(n.Fun)]++; !slices.Contains(reporters, lastName(n.Fun)) {
				addRow(n.Args)
				t.noteTexts(n)
			}
		case *ast.CompositeLit:
			t.noteOpen(n, n.Type)
			addRow(n.Elts)
			for _, e := range n.Elts { // a list of inputs
				if literalIn(e) != nil && len(n.Elts) > 3 {
					addRow([]ast.Expr{e})
				}
			}
		}
	}
	t.units = append(t.units, u)
}

// reporters take messages, and no inputs.
var reporters = strings.Fields("Error Errorf Fatal Fatalf Log Logf Skip Skipf Run Printf Sprintf")

// noteTexts keeps the short strings of the first call of a function.
func (t *testCode) noteTexts(call *ast.CallExpr) {
	const longest = 12
	name := lastName(call.Fun)
	for i := 0; i < len(call.Args) && t.calls[name] == 1; i++ {
		l, _ := literalOf(literalIn(call.Args[i]))
		l.IsText = l.IsText && len(l.Text) <= longest
		t.texts[name] = append(t.texts[name], l)
	}
}

func (t *testCode) noteOpen(literal *ast.CompositeLit, typeSyntax ast.Expr) {
	for _, e := range literal.Elts {
		if list, ok := typeSyntax.(*ast.ArrayType); ok {
			if inner, ok := e.(*ast.CompositeLit); ok && inner.Type == nil {
				t.noteOpen(inner, list.Elt)
			}
		} else if pair, keyed := e.(*ast.KeyValueExpr); !keyed || !token.IsExported(lastName(pair.Key)) {
			t.open[lastName(typeSyntax)] = true
		}
	}
}

func lastName(e ast.Expr) string {
	switch e := e.(type) {
	case *ast.Ident:
		return e.Name
	case *ast.SelectorExpr:
		return e.Sel.Name
	case *ast.StarExpr:
		return lastName(e.X)
	case *ast.IndexExpr:
		return lastName(e.X)
	}
	return ""
}

// rowOf returns the literals among some expressions, and in those that they hold.
func rowOf(parts []ast.Expr, depth int) (row []search.Literal) {
	const most = 12
	for _, e := range parts {
		if pair, ok := e.(*ast.KeyValueExpr); ok {
			row, e = append(row, rowOf([]ast.Expr{pair.Key}, 0)...), pair.Value
		}
		if address, ok := e.(*ast.UnaryExpr); ok && address.Op == token.AND {
			e = address.X
		}
		if l, ok := literalOf(literalIn(e)); ok {
			row = append(row, l)
		} else if list, ok := e.(*ast.CompositeLit); ok && depth > 0 {
			row = append(row, rowOf(list.Elts, depth-1)...)
		} else if call, ok := e.(*ast.CallExpr); ok && depth > 0 {
			row = append(row, rowOf(call.Args, depth-1)...)
		}
	}
	return row[:min(len(row), most)]
}

// literalIn returns the value of a literal, which may have a sign; or nil.
func literalIn(e ast.Expr) constant.Value {
	switch e := e.(type) {
	case *ast.BasicLit:
		return constant.MakeFromLiteral(e.Value, e.Kind, 0)
	case *ast.UnaryExpr:
		if v := literalIn(e.X); v != nil && e.Op == token.SUB && v.Kind() != constant.String {
			return constant.UnaryOp(token.SUB, v, 0)
		}
	}
	return nil
}

func literalOf(v constant.Value) (l search.Literal, ok bool) {
	switch {
	case v == nil:
	case v.Kind() == constant.String:
		l.IsText, l.Text = true, []byte(constant.StringVal(v))
		return l, len(l.Text) <= longestLiteral
	case v.Kind() == constant.Int || v.Kind() == constant.Float:
		l.Float, _ = constant.Float64Val(v)
		if l.Int, ok = constant.Int64Val(constant.ToInt(v)); !ok {
			l.Int = int64(max(-1<<62, min(l.Float, 1<<62)))
		}
		return l, !math.IsInf(l.Float, 0)
	}
	return l, false
}

// rowsFor returns those of the tests that name some declarations or their users, and of the tables that those name.
// The rows of the nearest tests are there twice.
func (t *testCode) rowsFor(changed []*declaration) (rows []int) {
	of := func(declarations []*declaration) (rows []int) {
		wanted := map[string]bool{}
		for _, u := range t.units {
			if slices.ContainsFunc(declarations, func(d *declaration) bool { return u.mentions[d.object.Name()] }) {
				maps.Copy(wanted, u.mentions)
			}
		}
		for _, u := range t.units {
			if wanted[u.name] {
				rows = append(rows, u.rows...)
			}
		}
		return rows
	}
	if rows = slices.Concat(of(changed), of(around(changed, usersOf))); len(rows) == 0 {
		for i := range t.rows {
			rows = append(rows, i)
		}
	}
	return rows
}

// literalsAround returns the constants of some declarations, of those that they use and of their users.
// Their own are there three times, and so are picked more often.
func literalsAround(changed []*declaration) (all []search.Literal) {
	nearest := func(step func(*declaration) []*declaration) []*declaration {
		found := around(changed, step)
		return found[:min(len(found), len(changed)+mostAround)]
	}
	for _, d := range slices.Concat(changed, nearest(usedBy), nearest(usersOf)) {
		seen := map[string]bool{}
		ast.Inspect(d.node, func(n ast.Node) bool {
			e, _ := n.(ast.Expr)
			if wordsError(d.file, n) {
				return false
			}
			v := d.file.Package.Info.Types[e].Value
			if l, ok := literalOf(v); ok && !seen[v.ExactString()] {
				all, seen[v.ExactString()] = append(all, l), true
			}
			return v == nil
		})
	}
	return all
}

// literalsBeside returns the constants that a mutation changes and puts in, and for one in a variable's table the
// others of that row. A letter is text too.
func literalsBeside(m operators.Mutation) (all []search.Literal) {
	f, root := m.Source, m.Node
	if _, inFunction := m.Decl.(*ast.FuncDecl); !inFunction {
		root = m.Decl
		for n := m.Node; n != m.Decl && n != nil; n = f.Parent(n) {
			if _, isElement := f.Parent(n).(*ast.CompositeLit); isElement {
				root = n
			}
		}
	}
	add := func(e ast.Expr, v constant.Value) bool {
		l, ok := literalOf(v)
		if ok {
			all = append(all, l)
		}
		if letter, isLiteral := e.(*ast.BasicLit); ok && isLiteral && letter.Kind == token.CHAR {
			all = append(all, search.Literal{IsText: true, Text: []byte(string(rune(l.Int)))})
		}
		return ok
	}
	ast.Inspect(root, func(n ast.Node) bool {
		e, _ := n.(ast.Expr)
		return !wordsError(f, n) && !add(e, f.Package.Info.Types[e].Value)
	})
	if e, err := parser.ParseExpr(m.Replacement); err == nil {
		add(e, literalIn(e))
	}
	return all
}

// wordsError reports whether a node is a call whose arguments are only the wording of an error.
func wordsError(f *load.File, n ast.Node) bool {
	call, ok := n.(*ast.CallExpr)
	return ok && slices.Contains([]string{"errors.New", "fmt.Errorf", "panic"}, f.Text(call.Fun))
}
