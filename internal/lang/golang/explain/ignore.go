package explain

import (
	"bytes"
	"go/ast"
	"regexp"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

var directive = regexp.MustCompile(`^// ?plumbline:ignore(?:$|[\s:]+(.*))`)

// Ignores returns a file's ignore comments. One after code covers that line.
// One on a line of its own covers the statement, declaration or element below
// it, or above the package clause the whole file. One that gives no reason is a
// [*report.UsageError].
func Ignores(f *load.File) ([]mutant.Ignore, error) {
	var found []mutant.Ignore
	for _, group := range f.Syntax.Comments {
		for _, comment := range group.List {
			match := directive.FindStringSubmatch(comment.Text)
			if match == nil {
				continue
			}
			line := f.Line(comment.Pos())
			ignore := mutant.Ignore{File: f.Rel, Line: line, Reason: strings.TrimSpace(match[1]), First: line, Last: line}
			if ignore.Reason == "" {
				return nil, report.Usagef("%s:%d: //plumbline:ignore needs a reason after it", f.Rel, line)
			}
			before := f.Source[:f.Offset(comment.Pos())]
			if comment.Pos() < f.Syntax.Package {
				ignore.Last = f.Line(f.Syntax.End())
			} else if len(bytes.TrimSpace(before[bytes.LastIndexByte(before, '\n')+1:])) == 0 {
				ignore.Last = lastLineBelow(f, group)
			}
			found = append(found, ignore)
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
