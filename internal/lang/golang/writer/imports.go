package writer

import (
	"cmp"
	"fmt"
	"go/ast"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/typed"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

// importLines returns those that a file lacks, each among the imports of its kind.
func importLines(f *load.File, paths []string) (edits []mutant.Edit) {
	paths = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(paths))), func(path string) bool {
		return slices.ContainsFunc(f.Syntax.Imports, func(spec *ast.ImportSpec) bool {
			return typed.ImportPath(spec) == path && (spec.Name == nil || spec.Name.Name != "_")
		})
	})
	if len(f.Syntax.Imports) == 0 && len(paths) > 0 {
		at, _ := nextLine(f.Source, f.Offset(f.Syntax.Name.End()))
		var groups []string
		slices.SortStableFunc(paths, func(a, b string) int { return cmp.Compare(kindOf(a), kindOf(b)) })
		for _, group := range groupBy(paths, kindOf) {
			groups = append(groups, "\t\""+strings.Join(group, "\"\n\t\"")+"\"\n")
		}
		text := either(len(paths) == 1, `"`+paths[0]+`"`, "(\n"+strings.Join(groups, "\n")+")")
		return []mutant.Edit{{Start: at, Text: "\nimport " + text + "\n"}}
	}
	for _, path := range paths {
		beside := f.Syntax.Imports[0]
		for _, spec := range f.Syntax.Imports {
			other := typed.ImportPath(spec)
			if kindOf(other) == kindOf(path) && (other < path || kindOf(typed.ImportPath(beside)) != kindOf(path)) {
				beside = spec
			}
		}
		at, group := lineStart(f.Source, f.Offset(beside.Pos())), f.Parent(beside).(*ast.GenDecl)
		if other := typed.ImportPath(beside); cmp.Or(kindOf(other)-kindOf(path), strings.Compare(other, path)) < 0 {
			at, _ = nextLine(f.Source, f.Offset(beside.End()))
		}
		start := either(f.Line(group.Pos()) == f.Line(beside.Pos()), "import ", "\t")
		edits = append(edits, mutant.Edit{Start: at, Text: fmt.Sprintf("%s%q\n", start, path)})
	}
	return edits
}

// kindOf is 0 for a package of the standard library, and 1 for another.
func kindOf(importPath string) int {
	first, _, _ := strings.Cut(importPath, "/")
	return either(strings.Contains(first, "."), 1, 0)
}
