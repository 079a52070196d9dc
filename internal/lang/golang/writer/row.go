package writer

import (
	"cmp"
	"go/ast"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/typed"
)

// mostTables bounds those that one example is tried in.
const mostTables = 2

// rowsFor returns a row for each of the tables that fit an example best.
func (p *Project) rowsFor(e *example) (rows []*insertion) {
	if e.want == nil {
		return nil
	}
	var matches []*match
	for _, f := range p.testsOf(e.code) {
		h := p.homeIn(f)
		for _, t := range p.tablesIn(f) {
			if m := matchOf(t, e, h); m != nil && m.hasSteps() && (f.Package == e.code || e.isPublic()) {
				matches = append(matches, m)
			}
		}
	}
	near := func(m *match) int { return nearness(m.table.File, m.table.test, typed.Callee(e.File, e.call)) }
	slices.SortStableFunc(matches, func(a, b *match) int { return near(b) - near(a) })
	for _, m := range matches {
		// A test that only makes its arguments with the function is no place for that function's cases.
		if len(rows) == mostTables || near(m) <= 1 && near(matches[0]) > 1 {
			break
		} else if m.table.loop != nil {
			p.fillOthers(m)
		}
		if r := m.row(); r != nil {
			rows = append(rows, r)
		}
	}
	return rows
}

// row returns nil if the table has no line of its own for each row.
func (m *match) row() *insertion {
	t, before := m.table, m.rowBefore()
	m.model = cmp.Or(m.model, before)
	indent, startsLine := indentOf(t.File, before.Pos())
	at, _ := nextLine(t.Source, t.Offset(before.End()))
	if !startsLine {
		return nil
	} else if !rowEnd.Match(t.Source[t.Offset(before.End()):at]) {
		at = t.Offset(before.Pos()) - len(indent)
	}
	m.setName()
	text, model := "", m.model
	if pair, ok := model.(*ast.KeyValueExpr); ok {
		if text, model = m.cells[keyColumn]+": ", pair.Value; m.cells[keyColumn] == "" {
			return nil
		}
	}
	text += m.literal("", t.rowType(), model, indent)
	r := &insertion{file: t.Rel, at: at, text: indent + text + ",\n", imports: m.home.imports()}

	alone := t.Text(t.literal.Type) + "{\n"
	for _, old := range t.literal.Elts {
		if t.usesLocals(old) { // or else a variable would be unused
			alone += t.Text(old) + ",\n"
		}
	}
	alone += r.text + "}"
	if t.global != "" {
		r.apart = copyOf(t.File, t.test, t.test.Body.Lbrace+1, t.test.Body.Lbrace+1, t.global+" := "+alone+";")
	} else {
		r.apart = copyOf(t.File, t.test, t.literal.Pos(), t.literal.End(), alone)
	}
	return r
}

var rowEnd = regexp.MustCompile(`^\s*,\s*(//.*\s*)?$`)

// literal writes the value of a column, laid out as in an old row. That may have none.
func (m *match) literal(column string, t types.Type, model ast.Expr, indent string) string {
	if text, filled := m.cells[column]; filled {
		if old := literalOf(model); old != nil && old.Type == nil && strings.Contains(text, "{") {
			return text[strings.Index(text, "{"):]
		}
		return text
	}
	fields, old := structOf(t), literalOf(model)
	if fields == nil || column != "" && !m.fills(column) {
		return m.zero(t)
	}
	open, isKeyed, isTall := "", true, false
	if old != nil {
		open, isTall = m.table.Between(model.Pos(), old.Lbrace), m.table.Line(old.Lbrace) < m.table.Line(old.Rbrace)
		isKeyed = len(old.Elts) == 0 || slices.ContainsFunc(old.Elts, isPair)
	} else {
		open = strings.Replace(m.home.typeName(t), "*", "&", 1)
	}
	var parts []string
	for field := range fields.Fields() {
		name, key := column+"."+field.Name(), either(isKeyed, field.Name()+": ", "")
		if !isKeyed || m.fills(name) {
			parts = append(parts, key+m.literal(name, field.Type(), fieldIn(old, fields, field.Name()), indent+"\t"))
		}
	}
	if isTall {
		return open + "{\n" + indent + "\t" + strings.Join(parts, ",\n"+indent+"\t") + ",\n" + indent + "}"
	}
	return open + "{" + strings.Join(parts, ", ") + "}"
}

func isPair(e ast.Expr) bool {
	_, ok := e.(*ast.KeyValueExpr)
	return ok
}

// fills reports whether the row has a value in a column, or in one below it.
func (m *match) fills(column string) bool {
	for name := range m.cells {
		if strings.HasPrefix(name+".", column+".") {
			return true
		}
	}
	return false
}

func (m *match) zero(t types.Type) string {
	if typed.Is[*types.Struct](t) || typed.Is[*types.Array](t) {
		return m.home.typeName(t) + "{}"
	}
	of := func(property types.BasicInfo, zero string) string {
		return either(typed.IsBasic(t, property), zero, "")
	}
	return cmp.Or(of(types.IsString, `""`), of(types.IsBoolean, "false"), of(types.IsNumeric, "0"), "nil")
}
