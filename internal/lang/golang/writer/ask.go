package writer

import (
	"context"
	"fmt"
	"go/ast"
	"go/types"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/typed"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
)

// A view is a part of one of the results of an example's call. Its suffix leads there, as ".String()" does.
type view struct {
	call   *ast.CallExpr
	index  int
	suffix string
}

// A question asks for a value that a draft needs, and that its witness does not have.
type question struct {
	code *load.Package
	body string // of a function that returns it
}

// An answer is empty until the probes have run.
type answer struct {
	key     string
	imports []string
	value   string
}

// ask returns a value as source text for a file. It is "" if that is not known yet, or unfit to pin.
func (p *Project) ask(e *example, h *home, v view, t types.Type) string {
	if !typed.IsBasic(t, types.IsBoolean|types.IsInteger|types.IsString) && t != typed.ErrorType {
		return ""
	}
	own, body := &home{own: e.code.ImportPath, needs: map[string]bool{}}, ""
	for _, s := range e.setUp {
		if s.End() > v.call.Pos() {
			break
		}
		body += own.spell(e, s, nil) + "; "
		if a, ok := s.(*ast.AssignStmt); ok { // only a later statement may use these
			for _, name := range a.Lhs {
				body += either(e.Text(name) == "_", "", "_ = "+e.Text(name)+"; ")
			}
		}
	}
	value, after := "plumblineGot"+v.suffix, len(resultsOf(e.typeOf(v.call)))-1-v.index
	if t == typed.ErrorType {
		value = "map[error]string{" + sentinelsOf(e.code.Types) + "}[" + value + "]"
	}
	q := question{e.code, body + strings.Repeat("_, ", v.index) + "plumblineGot" + strings.Repeat(", _", after) +
		" := " + own.spell(e, v.call, nil) + "; return " + value}
	if p.answers[q] == nil {
		p.answers[q] = &answer{key: fmt.Sprintf("%d:%d%s", len(p.answers), v.index, v.suffix), imports: own.imports()}
	}
	got := p.answers[q].value
	switch name := strings.Trim(got, `"`); {
	case t == typed.ErrorType && name != "":
		return h.prefix(e.code.ImportPath, e.code.Types.Name()) + name
	case t == typed.ErrorType || strings.HasSuffix(v.suffix, ".Error()"):
		return ""
	}
	return p.fitToPin(h, got, t, e.File, e.body)
}

// sentinelsOf returns the entries of a map from a package's exported errors to their names.
func sentinelsOf(pkg *types.Package) (entries string) {
	for _, name := range pkg.Scope().Names() {
		if v, ok := pkg.Scope().Lookup(name).(*types.Var); ok && v.Exported() && v.Type() == typed.ErrorType {
			entries += fmt.Sprintf("%s: %[1]q, ", name)
		}
	}
	return entries
}

// answerAll runs a probe for each question so far.
func (p *Project) answerAll(ctx context.Context, observe lang.Observe) error {
	files := layout.Variant{}
	byBody := func(a, b question) int { return strings.Compare(a.body, b.body) }
	questions := slices.SortedFunc(maps.Keys(p.answers), byBody)
	for _, own := range groupBy(questions, func(q question) *load.Package { return q.code }) {
		imports, probes := map[string]bool{"testing": true}, ""
		for _, q := range own {
			probes += fmt.Sprintf("plumblineProbe(%q, func() interface{} { %s })\n", p.answers[q].key, q.body)
			for _, importPath := range p.answers[q].imports {
				imports[importPath] = true
			}
		}
		dir, name := path.Dir(own[0].code.Files[0].Rel), own[0].code.Types.Name()
		text := "package " + name + "\n"
		for _, importPath := range slices.Sorted(maps.Keys(imports)) {
			text += fmt.Sprintf("import %q\n", importPath)
		}
		text += "func TestPlumblineAsks(*testing.T) {\n" + probes + "}\n"
		files[path.Join(dir, "plumbline_asks_test.go")] = []byte(text)
		files[path.Join(dir, "plumbline_probe_test.go")] = fmt.Appendf(nil, probe, name, runner.Observed)
	}
	values, err := observe(ctx, files)
	for _, a := range p.answers {
		a.value = values[a.key]
	}
	return err
}
