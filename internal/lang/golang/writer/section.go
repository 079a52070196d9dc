package writer

import (
	"go/ast"
	"strings"
)

// endOfSection returns the row that the new one should follow: the last of the section that has the row most like it.
// A blank line or a comment between two rows ends a section. A row that makes its own call follows its like at once.
func (m *match) endOfSection() ast.Expr {
	t, at, best := m.table, 0, -1.0
	rows := t.literal.Elts
	for i, row := range rows {
		score := 0.0
		for _, column := range t.topColumns() {
			if old := t.cell(row, column.name); old != nil && m.cells[column.name] != "" {
				score += likeness(t.Text(old), m.cells[column.name]) * either(t.varies(column.name), 2.0, 1.0)
			}
		}
		if score >= best {
			at, best = i, score
		}
	}
	for m.model == nil && at+1 < len(rows) && t.Line(rows[at+1].Pos()) <= t.Line(rows[at].End())+1 {
		at++
	}
	return rows[at]
}

// varies reports whether most rows have a value of their own in a column. Such a column says most of what a row is for.
func (t *table) varies(column string) bool {
	values := map[string]bool{}
	for _, row := range t.literal.Elts {
		if cell := t.cell(row, column); cell != nil {
			values[t.Text(cell)] = true
		}
	}
	return 3*len(values) > len(t.literal.Elts)
}

// likeness is the share, from 0 to 1, of the pairs of adjacent bytes that two texts have in common.
func likeness(a, b string) float64 {
	pairs := func(s string) map[string]bool {
		all := map[string]bool{}
		for s = " " + strings.ToLower(s) + " "; len(s) >= 2; s = s[1:] {
			all[s[:2]] = true
		}
		return all
	}
	ours, theirs, shared := pairs(a), pairs(b), 0
	for pair := range ours {
		shared += either(theirs[pair], 2, 0)
	}
	return float64(shared) / float64(len(ours)+len(theirs))
}
