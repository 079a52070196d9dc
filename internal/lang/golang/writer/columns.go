package writer

// This file fills the columns that a witness says nothing of.

import (
	"go/ast"
	"go/token"
	"go/types"
	"strconv"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/typed"
)

// setFlags fills the columns that say whether the call fails.
func (m *match) setFlags(fails bool) {
	for _, column := range m.table.topColumns() {
		if _, filled := m.cells[column.name]; filled || column.typ != types.Typ[types.Bool] {
			continue
		} else if failureFlag.MatchString(column.name) {
			if fails {
				m.cells[column.name] = "true"
			}
		} else if successFlag.MatchString(column.name) {
			m.cells[column.name] = strconv.FormatBool(!fails)
		}
	}
}

// fillOthers gives the other results that the loop checks the values that they have, and each option its default.
func (p *Project) fillOthers(m *match) {
	t := m.table
	pairs := t.comparisons()
	for a := range typed.Nodes[*ast.AssignStmt](t.loop.Body) {
		if a.Tok == token.ASSIGN && len(a.Lhs) == 1 {
			pairs = append(pairs, [2]ast.Expr{a.Rhs[0], a.Lhs[0]})
		}
	}
	for _, pair := range pairs {
		column, ok := t.column(pair[0])
		if _, filled := m.cells[column]; !ok || filled {
			continue
		}
		value, typ := p.firstValueOf(typed.ObjectOf(t.File, pair[1])), t.typeOf(pair[0])
		if v := m.viewOf(pair[1]); v.call != nil {
			value = p.ask(m.example, m.home, v, typ)
		}
		if value != "" && value != m.zero(typ) {
			m.cells[column] = value
		}
	}
}

// firstValueOf returns the constant that a variable of the project's code starts with, or "".
func (p *Project) firstValueOf(o types.Object) string {
	if !typed.Global(o) || p.fileOf(o) == nil {
		return ""
	}
	f := p.fileOf(o)
	if v := f.Package.Info.Types[valueOf(f, o)].Value; v != nil && !typed.IsBasic(o.Type(), types.IsFloat) {
		return v.ExactString()
	}
	return ""
}

// viewOf returns the part of the example's results that an expression in the loop looks at. It may have no call.
func (m *match) viewOf(x ast.Expr) (v view) {
	x, index := m.table.origin(x)
	call, isCall := x.(*ast.CallExpr)
	if own := m.calls[call]; own != nil && index < len(resultsOf(m.example.typeOf(own))) {
		return view{own, index, ""}
	} else if isCall && len(call.Args) == 0 && len(resultsOf(m.table.typeOf(call))) == 1 {
		x = call.Fun
	}
	member, ok := x.(*ast.SelectorExpr)
	if ok && m.table.Package.Info.Selections[member] != nil {
		v = m.viewOf(member.X)
		v.suffix += "." + member.Sel.Name + either(isCall, "()", "")
	}
	return v
}
