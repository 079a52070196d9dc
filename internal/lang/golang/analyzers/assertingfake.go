package analyzers

import (
	"go/types"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/typed"
	"github.com/plumbline-dev/plumbline/internal/textfile"
)

// assertingFake finds the doubles that make a test's checks for it:
//
//	func (f fakeSink) Put(n int) { if n != 3 { f.t.Fatal("wrong") } }
var assertingFake = lang.AssertingFake.With(findAssertingFakes)

func findAssertingFakes(pass *lang.Pass) error {
	p := pass.Facts.(*typed.Program)
	seen := map[*typed.Func]bool{} // a method can stand in for those of several interfaces
	for _, d := range p.Doubles() {
		if seen[d.Func] || typed.TakesT(d.Object) || textfile.IsGenerated(d.File.Source) {
			continue
		}
		seen[d.Func] = true
		for call := range typed.Calls(d.Body) {
			if !p.IsAssertion(d.File, call) {
				continue
			}
			face := types.TypeString(d.Interface, func(*types.Package) string { return "" })
			pass.Report(lang.Diagnostic{
				File: d.File.Rel, Line: d.File.Line(call.Pos()), Key: d.Short(), Related: funcSpans(d.Func),
				Message: lang.AssertingFakeMessage(d.Short(), face),
			})
			break
		}
	}
	return nil
}
