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

// rowBefore returns the row that the new one should follow. In a table with sections, which a blank line or a comment
// parts, that is the row most like it. Where gofmt aligns the rows, it is the last of that row's section.
func (m *match) rowBefore() ast.Expr {
	t, at, best := m.table, 0, -1.0
	rows := t.literal.Elts
	for i, row := range rows {
		score := 0.0
		for _, column := range t.topColumns() {
			if old := t.cell(row, column.name); old != nil && m.cells[column.name] != "" {
				weight := either(typed.IsBasic(column.typ, types.IsString), 1.0, 0.1) // text says the most
				score += weight * likeness(t.Text(old), m.cells[column.name])
			}
		}
		if score >= best {
			at, best = i, score
		}
	}
	isJoined := func(i int) bool { return t.Line(rows[i].Pos()) <= t.Line(rows[i-1].End())+1 }
	first, last := at, at
	for first > 0 && isJoined(first) {
		first--
	}
	for last+1 < len(rows) && isJoined(last+1) {
		last++
	}
	isAligned := t.isMap() || slices.ContainsFunc(t.Syntax.Comments, func(c *ast.CommentGroup) bool {
		return rows[first].Pos() < c.Pos() && t.Line(c.Pos()) <= t.Line(rows[last].End())
	})
	if first == 0 && last == len(rows)-1 {
		return cmp.Or(m.model, rows[last])
	}
	return rows[either(isAligned, last, at)]
}

var longNumber, shortNumber = regexp.MustCompile(`\d{7,}`), regexp.MustCompile(`\d+`)

// likeness is the share, from 0 to 1, of the pairs of adjacent bytes that two texts have in common.
// Numbers differ only in whether they are long.
func likeness(a, b string) float64 {
	pairs := func(s string) map[string]bool {
		all := map[string]bool{}
		s = shortNumber.ReplaceAllString(longNumber.ReplaceAllString(s, "\x00"), "0")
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
