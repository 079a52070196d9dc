package writer

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/typed"
)

// A relation is what a check asks of its value.
type relation int

const (
	equals relation = iota
	deeplyEquals
	isNear
	isEmpty
	isNil
	isNotNil
	succeeds
	fails
	failsWith
	panics
)

// A check is an example as source text for one file. In place of each input, the text has its [mark].
type check struct {
	setUp     []step
	init      string // the statement that declares the value, if only the assertion needs it
	value     string
	label     string // the value in a message
	longLabel string // the same in a table, where the message has to tell the row
	lastStep  string // the last call that only changes a value, less its receiver
	relation  relation
	want      input
	tolerance string
	inputs    []input
	main      *check // of the call's first result, if this one only counts another
}

// A step is a statement before the assertion.
type step struct {
	text    string
	mayFail bool // it declares err, which has to be nil
}

// An input is a value that a table could hold.
type input struct {
	name, text string
	typ        types.Type
	shared     bool // all the rows of its table have it, so it is no column
}

func mark(i int) string { return fmt.Sprintf("\x00%d\x00", i) }

// checkOf returns nil if the example's result cannot be pinned.
func (p *Project) checkOf(e *example, h *home) *check {
	c, value := &check{}, e.value
	switch err, sentinel := e.errorChecked(); {
	case e.want == nil:
		c.relation = panics
	case sentinel != nil:
		c.relation, value = failsWith, err
		c.want = input{name: "want", text: h.spell(e, sentinel, nil), typ: typed.ErrorType}
	case err != nil:
		c.relation, value = either(e.wantsTrue(), fails, succeeds), err
	case e.comparedWithNil() != nil:
		c.relation, value = either(e.wantsTrue(), isNotNil, isNil), e.comparedWithNil()
	case !c.expect(e.typeOf(value), h.spell(e, e.want, nil), e.mutated):
		return nil
	}
	marks, result := c.findInputs(e, h), typed.ObjectOf(e.File, value)
	spell := func(n ast.Node) string {
		return h.spell(e, n, func(x ast.Expr) string {
			if result != nil && typed.ObjectOf(e.File, x) == result && result.Type() != typed.ErrorType {
				return "got"
			}
			return marks[x]
		})
	}
	for i, s := range e.setUp {
		st := stepOf(e, s, spell(s))
		if call := typed.CallOf(s); call != nil {
			c.lastStep = spell(call)[strings.LastIndex(spell(call.Fun), ".")+1:]
		}
		if a, ok := s.(*ast.AssignStmt); ok && i == len(e.setUp)-1 && !st.mayFail && result != nil &&
			slices.ContainsFunc(a.Lhs, func(x ast.Expr) bool { return typed.ObjectOf(e.File, x) == result }) {
			c.init = st.text
		} else {
			c.setUp = append(c.setUp, st)
		}
	}
	c.value = spell(value)
	c.label, c.longLabel = labelOf(e, h.fresh(), value, marks, false), labelOf(e, h.fresh(), value, marks, true)
	p.addMain(c, e, h, marks)
	return c
}

// addMain has a check that counts a later result look at the first one too.
func (p *Project) addMain(c *check, e *example, h *home, marks map[ast.Expr]string) {
	last := len(c.setUp) - 1
	if last < 0 || !strings.HasPrefix(c.value, "len(") || !strings.HasPrefix(c.setUp[last].text, "_, ") ||
		!typed.Contains(e.setUp[last], e.call) {
		return
	}
	t := resultsOf(e.typeOf(e.call))[0]
	if want := p.ask(e, h, view{call: e.call}, t); want != "" {
		name := either(typed.IsBasic(t, types.IsBoolean), "ok", "result")
		c.setUp[last].text = name + c.setUp[last].text[1:]
		c.main = &check{
			value: name, want: input{text: want, typ: t, shared: true},
			label: labelOf(e, h.fresh(), e.call, marks, false), longLabel: labelOf(e, h.fresh(), e.call, marks, true),
		}
	}
}

// labelOf returns a value as a message names it: a result by its call. A long one tells where each variable came from.
func labelOf(e *example, h *home, value ast.Expr, marks map[ast.Expr]string, long bool) string {
	marked, after := func(x ast.Expr) string { return marks[x] }, ""
	for _, s := range e.setUp {
		if call := typed.CallOf(s); call != nil && long {
			after += "after " + h.spell(e, call, marked) + ", "
		}
	}
	var inline func(ast.Expr) string
	inline = func(x ast.Expr) string {
		from, index := e.origin(x)
		isWanted := from == e.call && index == 0 || x == value || long && after == ""
		if marks[x] == "" && from != ast.Unparen(x) && !e.isData(from) && isWanted {
			return h.spell(e, from, inline)
		}
		return marks[x]
	}
	return after + h.spell(e, value, inline)
}

func either[T any](first bool, a, b T) T {
	if first {
		return a
	}
	return b
}

// stepOf gives a name to the error that a statement drops.
func stepOf(e *example, s ast.Stmt, text string) step {
	call := typed.CallOf(s)
	if a, ok := s.(*ast.AssignStmt); ok {
		call, _ = a.Rhs[0].(*ast.CallExpr)
	}
	if call == nil {
		return step{text: text}
	}
	results := resultsOf(e.typeOf(call))
	switch {
	case len(results) == 0 || results[len(results)-1] != typed.ErrorType:
	case typed.CallOf(s) != nil:
		return step{strings.Repeat("_, ", len(results)-1) + "err := " + text, true}
	case strings.Contains(text, ", _ := "):
		return step{strings.Replace(text, ", _ := ", ", err := ", 1), true}
	}
	return step{text: text}
}

// findInputs takes the arguments that are plain values, and returns their marks.
func (c *check) findInputs(e *example, h *home) map[ast.Expr]string {
	marks, taken := map[ast.Expr]string{}, map[string]int{"want": 1}
	add := func(x ast.Expr, name string, t types.Type) {
		name = cmp.Or(strings.Trim(name, "_"), "in")
		if taken[name]++; taken[name] > 1 {
			name += strconv.Itoa(taken[name])
		}
		marks[x], c.inputs = mark(len(c.inputs)), append(c.inputs, input{name: name, text: h.spell(e, x, nil), typ: t})
	}
	for call := range typed.Calls(e.body) {
		signature, ok := e.typeOf(call.Fun).(*types.Signature)
		if fn := typed.Callee(e.File, call); !ok || fn == nil || fn.Pkg() != e.code.Types {
			continue
		}
		if method, ok := call.Fun.(*ast.SelectorExpr); ok && e.isData(method.X) {
			add(method.X, "in", e.typeOf(method.X))
		}
		for i, arg := range call.Args {
			last := signature.Params().Len() - 1
			parameter := signature.Params().At(min(i, last))
			if isRest := signature.Variadic() && i >= last && call.Ellipsis == token.NoPos; !e.isData(arg) {
				continue
			} else if isRest {
				add(arg, parameter.Name(), typed.ElementOf(parameter.Type()))
			} else {
				add(arg, parameter.Name(), parameter.Type())
			}
		}
	}
	return marks
}

// expect sets what the check asks of a value of some type, and reports whether that can be pinned.
func (c *check) expect(t types.Type, want, mutated string) bool {
	c.want = input{name: "want", text: want, typ: t}
	switch isList := typed.Is[*types.Slice](t) || typed.Is[*types.Map](t); {
	case isList && (strings.HasSuffix(want, "(nil)") || strings.HasSuffix(want, "{}") || strings.HasSuffix(want, `("")`)):
		c.relation, c.want = isEmpty, input{}
	case !typed.Is[*types.Basic](t):
		c.relation = deeplyEquals
	case typed.IsBasic(t, types.IsFloat):
		got, err := strconv.ParseFloat(want, 64)
		if err != nil { // it is a constant's name
			return true
		} else if math.IsNaN(got) || math.IsInf(got, 0) {
			return false
		} else if scaled := got * 1024; scaled != math.Trunc(scaled) || len(want) > 12 {
			c.relation = isNear
			c.want.text, c.tolerance = rounded(got, mutated)
		}
	}
	return true
}

// rounded returns a number with no more digits than set it apart from another, and a tolerance to go with them.
func rounded(got float64, mutated string) (want, tolerance string) {
	other, err := strconv.ParseFloat(mutated, 64)
	magnitude, digits := int(math.Floor(math.Log10(math.Abs(got)))), 4
	for err == nil && digits < 12 && math.Abs(got-other) < 2*math.Pow10(magnitude-digits+1) {
		digits++
	}
	return strconv.FormatFloat(got, 'g', digits, 64), fmt.Sprintf("1e%d", magnitude-digits+1)
}

// shape is the same for checks that can be rows of one table.
func (c *check) shape() string {
	return fmt.Sprint(c.setUp, c.init, c.value, c.relation, c.tolerance, cmp.Or(c.main, &check{}).want.text)
}
