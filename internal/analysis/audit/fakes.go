package audit

import (
	"fmt"
	"go/ast"
	"go/types"

	"github.com/plumbline-dev/plumbline/internal/analysis/survey"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/checks"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// assertingFakes finds the doubles that fail a test from underneath the code that it tests.
func assertingFakes(s *survey.Survey, p *checks.Program) {
	told := map[*checks.Func]bool{}
	for _, d := range p.Doubles() {
		if told[d.Func] || checks.TakesT(d.Object) || checks.Generated(d.File) {
			continue
		}
		for n := range ast.Preorder(d.Body) {
			if call, ok := n.(*ast.CallExpr); ok && p.KindOf(d.File, call) != checks.Harmless && !p.IsSetup(d.File, call) {
				face := types.TypeString(d.Interface, func(*types.Package) string { return "" })
				message := fmt.Sprintf("%s, a double of %s, fails the test from underneath the code under test. If it is never called, nothing is checked; "+
					"and when it fires, each test that uses it dies here. Have it record the call, and check that in the test.", checks.Short(d.Object), face)
				s.Add(survey.Finding{
					Finding: report.Finding{Kind: "asserting-fake", Level: report.LevelNote, File: d.File.Rel, Line: d.File.Line(call.Pos()), Message: message},
					Key:     checks.Short(d.Object), Spans: []survey.Span{survey.SpanOf(d.File, d.Func)},
				})
				told[d.Func] = true
				break
			}
		}
	}
}
