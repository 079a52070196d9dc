package explain

import (
	"bytes"
	"go/ast"

	"github.com/plumbline-dev/plumbline/internal/config/ignore"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

// Ignores returns a file's ignore comments. One after code covers that line.
// One on a line of its own covers the statement, declaration or element below
// it, or above the package clause the whole file. One that gives no reason is a
// [*report.UsageError].
func Ignores(f *load.File) ([]mutant.Ignore, error) {
	var found []mutant.Ignore
	for _, group := range f.Syntax.Comments {
		for _, comment := range group.List {
			parsed, err := ignore.Parse(f.Rel, f.Line(comment.Pos()), comment.Text)
			if err != nil {
				return nil, err
			} else if parsed == nil {
				continue
			}
			before := f.Source[:f.Offset(comment.Pos())]
			if comment.Pos() < f.Syntax.Package {
				parsed.Last = f.Line(f.Syntax.End())
			} else if len(bytes.TrimSpace(before[bytes.LastIndexByte(before, '\n')+1:])) == 0 {
				parsed.Last = lastLineBelow(f, group)
			}
			found = append(found, *parsed)
		}
	}
	return found, nil
}

// lastLineBelow returns the last line of what starts directly below a comment.
func lastLineBelow(f *load.File, comment *ast.CommentGroup) int {
	below := f.Line(comment.End()) + 1
	last := below
	for n := range ast.Preorder(f.Syntax) {
		if _, operation := n.(*ast.BinaryExpr); f.Line(n.Pos()) == below && !operation {
			last = max(last, f.Line(n.End()))
		}
	}
	return last
}
