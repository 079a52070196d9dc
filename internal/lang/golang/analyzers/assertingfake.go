package analyzers

import (
	"go/types"
	"slices"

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
	var found []lang.Diagnostic // one for each type, at the first of its methods that asserts
	var doubles []*types.Named
	for _, d := range p.Doubles() {
		if typed.TakesT(d.Object) || textfile.IsGenerated(d.File.Source) {
			continue
		}
		for call := range typed.Calls(d.Body) {
			if !p.IsAssertion(d.File, call) {
				continue
			} else if i := slices.Index(doubles, typed.Receiver(d.Object)); i >= 0 {
				found[i].Related = append(found[i].Related, funcSpans(d.Func)...)
				break
			}
			face := types.TypeString(d.Interface, func(*types.Package) string { return "" })
			doubles = append(doubles, typed.Receiver(d.Object))
			found = append(found, lang.Diagnostic{
				File: d.File.Rel, Line: d.File.Line(call.Pos()), Key: d.Short(), Related: funcSpans(d.Func),
				Message: lang.AssertingFakeMessage(d.Short(), face),
			})
			break
		}
	}
	for _, d := range found {
		pass.Report(d)
	}
	return nil
}
