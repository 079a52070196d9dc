package audit

import (
	"go/ast"
	"go/types"
	"path"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/analysis/survey"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
)

// naming returns the other lines whose change gives a line a new meaning: the head of its function and the import of a
// package. A move to another folder does that too.
func (g *goRules) naming(file string, line int, pkg string) (spans []survey.Span) {
	if !g.OfChange() {
		return nil
	}
	at := slices.IndexFunc(g.code, func(f *load.File) bool { return f.Rel == file })
	if at < 0 {
		return nil
	}
	f := g.code[at]
	if old := g.MovedFrom(file); old != "" && path.Dir(old) != path.Dir(file) {
		spans = append(spans, survey.Move(file))
	}
	for _, spec := range f.Syntax.Imports {
		if strings.Trim(spec.Path.Value, "\"`") == pkg {
			spans = append(spans, survey.SpanOf(f, spec))
		}
	}
	for _, decl := range f.Syntax.Decls {
		if fn, ok := decl.(*ast.FuncDecl); ok && f.Line(fn.Pos()) <= line && line <= f.Line(fn.End()) {
			spans = append(spans, survey.SpanOf(f, fn.Name))
		}
	}
	return spans
}

// carrying returns the expressions that have a method of some name, or whose items have. A change to any can bring a type to a call of it.
func (g *goRules) carrying(method *types.Func) (spans []survey.Span) {
	if !g.OfChange() {
		return nil
	}
	var has func(t types.Type, depth int) bool
	has = func(t types.Type, depth int) bool {
		found, _, _ := types.LookupFieldOrMethod(t, true, method.Pkg(), method.Name())
		holder, holds := t.Underlying().(interface{ Elem() types.Type })
		return found != nil || holds && depth > 0 && has(holder.Elem(), depth-1)
	}
	for _, f := range g.code {
		if !g.TouchedFile(f.Rel) {
			continue
		}
		for n := range ast.Preorder(f.Syntax) {
			if e, ok := n.(ast.Expr); ok && f.Package.Info.Types[e].IsValue() && has(f.Package.Info.TypeOf(e), 2) {
				spans = append(spans, survey.SpanOf(f, e))
			}
		}
	}
	return spans
}
