package writer

import (
	"fmt"
	"go/ast"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/typed"
)

// A newTest is the plan for a check in a test that is not there yet.
type newTest struct {
	*check
	home    *home
	at      int    // the offset that it goes in at
	stem    string // the name for a test of its function
	joint   string // what the package's tests put between the parts of a name
	topic   string // what it looks at, in a word that can end a name; or "" for the result
	atLimit bool
	taken   map[string]bool
}

func (*newTest) IsPlan() {}

func (p *Project) newTestFor(e *example, operator string) *newTest {
	h, after := p.homeFor(e)
	if h == nil {
		return nil
	}
	t := &newTest{check: p.checkOf(e, h), home: h, atLimit: operator == "boundary", taken: p.namesBeside(h.file)}
	if t.check == nil {
		return nil
	}
	joined := 0
	for _, f := range p.testsOf(e.code) {
		for _, test := range load.TestsIn(f) {
			if test.Decl == after {
				t.at = offsetAfter(f, after)
			}
			if f.Rel == h.file {
				joined += either(strings.Contains(test.Name(), "_"), 1, -1)
			}
		}
	}
	t.joint, t.stem = either(joined > 0, "_", ""), "Test"
	if receiver := typed.Receiver(e.subject); receiver != nil {
		t.stem += capital(receiver.Obj().Name()) + t.joint
	}
	t.stem += capital(e.subject.Name())
	field, isField := e.value.(*ast.SelectorExpr)
	switch {
	case t.relation == panics:
		t.topic = "Panics"
	case t.relation == fails || t.relation == failsWith:
		t.topic = "Errors"
	case strings.HasPrefix(t.value, "len("):
		t.topic = either(t.value == "len(errs)", "ErrorCount", "Length")
	case isField:
		t.topic = capital(field.Sel.Name)
	case typed.Callee(e.File, e.call) != e.subject:
		t.topic = capital(typed.Callee(e.File, e.call).Name())
	}
	return t
}

// offsetAfter returns that of the line after a function. If the file ends without one, it is the function's own.
func offsetAfter(f *load.File, fn *ast.FuncDecl) int {
	if end, found := nextLine(f.Source, f.Offset(fn.End())); found {
		return end
	} else if fn.Doc != nil {
		return lineStart(f.Source, f.Offset(fn.Doc.Pos()))
	}
	return lineStart(f.Source, f.Offset(fn.Pos()))
}

// group is the same for the checks that share a test.
func (t *newTest) group() string { return t.home.file + " " + t.stem + " " + t.topic }

// function returns the test of a group. Checks of one shape share a table, and each that has variables gets a subtest.
func function(name string, group []*newTest, h *home) string {
	handle := "t *" + h.member("testing", "T")
	var parts, names []string
	var scoped []bool
	for _, alike := range groupBy(group, func(t *newTest) string { return t.shape() }) {
		first := alike[0].render(h, "t", "")
		if len(alike) >= either(first.declares, 2, 3) && len(first.inputs) > 0 && first.relation != panics {
			parts, scoped = append(parts, tableOf(alike, h)), append(scoped, false)
			names = append(names, "")
			continue
		}
		for _, t := range alike {
			b := t.render(h, "t", "")
			parts, scoped = append(parts, b.text()), append(scoped, b.declares)
			names = append(names, b.subtestName())
		}
	}
	tables, isScoped := 0, slices.Contains(scoped, true)
	for i := range parts {
		if names[i] == "" {
			if tables++; tables > 1 {
				parts[i] = withInlineRows(parts[i])
			}
		} else if isScoped && len(parts) > 1 {
			parts[i] = fmt.Sprintf("t.Run(%q, func(%s) {\n%s})\n", names[i], handle, parts[i])
		}
	}
	return fmt.Sprintf("func %s(%s) {\n%s}\n", name, handle, strings.Join(parts, either(tables > 0 || isScoped, "\n", "")))
}

const (
	tableStart = "tests := "
	loopStart  = "\n\nfor _, tt := range tests"
)

// withInlineRows returns a table and its loop with no variable between them, since a block has room for only one.
func withInlineRows(table string) string {
	return "for _, tt := range " + strings.Replace(strings.TrimPrefix(table, tableStart), loopStart, "", 1)
}

func tableOf(alike []*newTest, h *home) string {
	shared := *alike[0].check
	shared.inputs = slices.Clone(shared.inputs)
	for i, in := range shared.inputs {
		shared.inputs[i].shared = !slices.ContainsFunc(alike, func(t *newTest) bool { return t.inputs[i].text != in.text })
	}
	columns := func(t *newTest) (all []input) {
		for i, in := range t.inputs {
			if !shared.inputs[i].shared {
				all = append(all, in)
			}
		}
		return append(all, either(t.want.text != "", []input{t.want}, nil)...)
	}
	fields, rows := "", ""
	for _, in := range columns(alike[0]) {
		fields += in.name + " " + h.typeName(in.typ) + "\n"
	}
	for _, t := range alike {
		rows += "{" + strings.Join(textsOf(columns(t)), ", ") + "},\n"
	}
	b := shared.render(h, "t", "tt")
	return fmt.Sprintf("%s[]struct {\n%s}{\n%s}%s {\n%s}\n", tableStart, fields, rows, loopStart, b.text())
}

func textsOf(inputs []input) (texts []string) {
	for _, in := range inputs {
		texts = append(texts, in.text)
	}
	return texts
}

// groupBy returns the items that have each key, in the order of the first ones.
func groupBy[T any, K comparable](items []T, key func(T) K) (groups [][]T) {
	at := map[K]int{}
	for _, item := range items {
		if _, known := at[key(item)]; !known {
			at[key(item)], groups = len(groups), append(groups, nil)
		}
		groups[at[key(item)]] = append(groups[at[key(item)]], item)
	}
	return groups
}
