package writer

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/typed"
)

// These tell what a function or a column is for, by its name.
var (
	comparer    = regexp.MustCompile(`(?i)eq|diff|^(error)?is$|indelta|^(assert|check|expect|compare)`)
	failureFlag = regexp.MustCompile(`(?i)err|fail|invalid`)
	successFlag = regexp.MustCompile(`(?i)valid|ok$|success|pass`)
	resultName  = regexp.MustCompile(`(?i)want|exp|out|result`)
)

// A match lays an example over the way in which a table is used, to learn what each column would hold.
type match struct {
	table   *table
	example *example
	home    *home
	cells   map[string]string
	inputs  []input
	model   ast.Expr                        // the row that the new one should look like, if not the one before it
	calls   map[*ast.CallExpr]*ast.CallExpr // those of the example, by the table's
	args    map[types.Object]ast.Expr       // what the parameters of a test's helper stand for
}

// matchOf returns nil if the table has no use for the example.
func matchOf(t *table, e *example, h *home) *match {
	attempt := func() *match {
		return &match{
			table: t, example: e, home: h.fresh(), cells: map[string]string{},
			calls: map[*ast.CallExpr]*ast.CallExpr{}, args: map[types.Object]ast.Expr{},
		}
	}
	if t.loop == nil {
		if m := attempt(); m.fitsCallingRow() {
			return m
		}
		return nil
	}
	for _, pair := range t.comparisons() {
		column, ok := t.column(pair[0])
		if m := attempt(); ok && m.unify(pair[1], e.value) && len(m.inputs) > 0 && m.expect(column, t.typeOf(pair[0])) {
			m.setFlags(false)
			return m
		}
	}
	// The loop may ask the same of each row, or go by a flag.
	err, sentinel := e.errorChecked()
	if err == nil && !typed.IsBasic(e.typeOf(e.value), types.IsBoolean) {
		return nil
	}
	for call := range typed.Calls(t.loop.Body) {
		if m := attempt(); m.unify(call, e.call) && len(m.inputs) > 0 {
			m.setFlags(e.wantsTrue() == (err != nil))
			for _, column := range t.topColumns() {
				if sentinel != nil && column.typ == typed.ErrorType {
					m.cells[column.name] = m.home.spell(e, sentinel, nil)
				} else if err == nil && m.cells[column.name] == "" && column.typ == types.Typ[types.Bool] {
					m.cells[column.name] = e.Text(e.want)
				}
			}
			return m
		}
	}
	return nil
}

// comparisons returns the pairs of values that the loop compares, each in both orders.
func (t *table) comparisons() (pairs [][2]ast.Expr) {
	add := func(a, b ast.Expr) { pairs = append(pairs, [2]ast.Expr{a, b}, [2]ast.Expr{b, a}) }
	for n := range ast.Preorder(t.loop.Body) {
		switch n := n.(type) {
		case *ast.BinaryExpr:
			if n.Op == token.EQL || n.Op == token.NEQ || n.Op == token.SUB {
				add(n.X, n.Y)
			}
		case *ast.CallExpr:
			fn := typed.Callee(t.File, n)
			for i := 1; fn != nil && comparer.MatchString(fn.Name()) && i < len(n.Args); i++ {
				add(n.Args[i-1], n.Args[i])
			}
		}
	}
	return pairs
}

// expect puts the example's result in a column, unless that would pin all the digits of a float.
func (m *match) expect(column string, t types.Type) bool {
	const mostDigits = 8
	want := m.home.spell(m.example, m.example.want, nil)
	if _, isInput := m.cells[column]; isInput || typed.IsBasic(t, types.IsFloat) && len(want) > mostDigits {
		return false
	}
	m.cells[column] = want
	return true
}

// hasSteps reports whether the loop makes the calls with which the example prepares a value.
func (m *match) hasSteps() bool {
	for _, s := range m.example.setUp {
		step := typed.CallOf(s)
		if step != nil && !typed.Has(m.table.loop.Body, func(call *ast.CallExpr) bool {
			return typed.Callee(m.table.File, call) == typed.Callee(m.example.File, step) && m.unify(call, step)
		}) {
			return false
		}
	}
	return true
}

// fitsCallingRow looks for a row that calls the example's function, beside the result that it expects.
func (m *match) fitsCallingRow() bool {
	t, e := m.table, m.example
	if len(e.setUp) > 0 || e.value != e.call {
		return false
	}
	for _, row := range slices.Backward(t.literal.Elts) {
		for _, got := range t.topColumns() {
			call, ok := t.cell(row, got.name).(*ast.CallExpr)
			for _, want := range t.topColumns() {
				isResult := want.name != got.name && resultName.MatchString(want.name)
				if ok && isResult && types.Identical(want.typ, got.typ) && m.callLike(call, got.name) {
					m.model = row
					return m.expect(want.name, want.typ)
				}
			}
		}
	}
	return false
}

// callLike puts the example's call in a column, if an old row's call is of the same function or of a helper for it.
func (m *match) callLike(old *ast.CallExpr, column string) bool {
	t, e := m.table, m.example
	if typed.Callee(t.File, old) == typed.Callee(e.File, e.call) {
		c := &check{}
		c.findInputs(e, m.home)
		m.cells[column], m.inputs = m.home.spell(e, e.call, nil), c.inputs
		return true
	}
	result, parameters := t.helper(old)
	m.cells, m.inputs, m.home = map[string]string{}, nil, m.home.fresh()
	if result == nil || !m.unify(result, e.call) || len(m.inputs) != len(parameters) {
		return false
	}
	var args []string
	for _, parameter := range parameters {
		args = append(args, m.cells[parameter.Name()])
	}
	m.cells = map[string]string{column: t.Text(old.Fun) + "(" + strings.Join(args, ", ") + ")"}
	return true
}

// unify reports whether an expression in the loop becomes one of the example, with the right values in its columns.
func (m *match) unify(pattern, actual ast.Expr) bool {
	t, e := m.table, m.example
	actual, index := e.origin(actual)
	if arg := m.args[typed.ObjectOf(t.File, pattern)]; arg != nil {
		pattern = arg
	}
	if column, ok := t.column(pattern); ok {
		return m.bind(column, t.typeOf(pattern), actual)
	}
	pattern, patternIndex := t.origin(pattern)
	a, b := t.Package.Info.Types[pattern].Value, e.Package.Info.Types[actual].Value
	if index != patternIndex {
		return false
	} else if a != nil && b != nil {
		return a.ExactString() == b.ExactString()
	}
	switch p := pattern.(type) {
	case *ast.CallExpr:
		if result, parameters := t.helper(p); result != nil && len(m.args) == 0 {
			for i, parameter := range parameters {
				m.args[parameter] = p.Args[i]
			}
			defer clear(m.args)
			return m.unify(result, actual)
		}
		call, ok := actual.(*ast.CallExpr)
		if ok = ok && m.unifyCalls(p, call); ok {
			m.calls[p] = call
		}
		return ok
	case *ast.SelectorExpr:
		if field, ok := actual.(*ast.SelectorExpr); ok && t.Package.Info.Selections[p] != nil {
			return p.Sel.Name == field.Sel.Name && m.unify(p.X, field.X)
		}
	case *ast.BinaryExpr:
		test, ok := actual.(*ast.BinaryExpr)
		return ok && p.Op == test.Op && m.unify(p.X, test.X) && m.unify(p.Y, test.Y)
	case *ast.StarExpr:
		star, ok := actual.(*ast.StarExpr)
		return ok && m.unify(p.X, star.X)
	case *ast.UnaryExpr:
		unary, ok := actual.(*ast.UnaryExpr)
		return ok && p.Op == unary.Op && m.unify(p.X, unary.X)
	case *ast.CompositeLit:
		literal, ok := actual.(*ast.CompositeLit)
		return ok && types.Identical(t.typeOf(p), e.typeOf(literal)) && m.unifyFields(p, literal)
	}
	o := typed.ObjectOf(t.File, pattern)
	return o != nil && o == typed.ObjectOf(e.File, actual)
}

func (m *match) bind(column string, t types.Type, actual ast.Expr) bool {
	e := m.example
	v := e.Package.Info.Types[actual].Value
	isNumber := v != nil && v.Kind() != constant.String && typed.IsBasic(t, types.IsNumeric)
	if e.usesLocals(actual) || typed.Contains(actual, e.call) || len(resultsOf(e.typeOf(actual))) != 1 ||
		!isNumber && !types.AssignableTo(e.typeOf(actual), t) {
		return false
	}
	text := m.home.spell(e, actual, nil)
	if old, bound := m.cells[column]; bound {
		return old == text
	}
	m.cells[column], m.inputs = text, append(m.inputs, input{name: lastWord.FindString(column), text: text, typ: t})
	return true
}

var lastWord = regexp.MustCompile(`[^.]*$`)

// unifyCalls lets one maker of an argument stand for another, as MustParse does for Parse.
func (m *match) unifyCalls(pattern, actual *ast.CallExpr) bool {
	t, e := m.table, m.example
	ours, theirs := typed.Callee(t.File, pattern), typed.Callee(e.File, actual)
	args := slices.DeleteFunc(slices.Clone(pattern.Args), func(x ast.Expr) bool { return typed.IsT(t.typeOf(x)) })
	method, isMethod := pattern.Fun.(*ast.SelectorExpr)
	isMethod = isMethod && t.Package.Info.Selections[method] != nil
	other, _ := actual.Fun.(*ast.SelectorExpr)
	switch a, b := resultsOf(t.typeOf(pattern)), resultsOf(e.typeOf(actual)); {
	case e.Package.Info.Selections[other] != nil:
		if !isMethod || method.Sel.Name != other.Sel.Name || !m.unify(method.X, other.X) {
			return false
		}
	case ours != theirs && (actual == e.call || len(a) == 0 || len(b) == 0 || !types.Identical(a[0], b[0])):
		return false
	}
	return slices.EqualFunc(args, actual.Args, m.unify)
}

// unifyFields leaves a column at zero if the example does not set its field.
func (m *match) unifyFields(pattern, actual *ast.CompositeLit) bool {
	fields := structOf(m.table.typeOf(pattern))
	if fields == nil {
		return slices.EqualFunc(pattern.Elts, actual.Elts, m.unify)
	}
	for field := range fields.Fields() {
		ours, theirs := fieldIn(pattern, fields, field.Name()), fieldIn(actual, fields, field.Name())
		if theirs != nil && (ours == nil || !m.unify(ours, theirs)) {
			return false
		}
	}
	return true
}
