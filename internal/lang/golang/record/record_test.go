package record

import (
	"go/ast"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/typed"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/typed/typedtest"
)

func TestProbesAreAddedInPlaceAndReadBack(t *testing.T) {
	whole := typedtest.Load(t, `-- a.go --
package m
func Get(ok bool) error {
	if ok {}
	return nil
}`, nil)
	program, plan := typed.New(whole), New(nil)
	fn := program.FuncsIn(program.Code...)[0]
	results := plan.Results(fn)
	branches := plan.Branches(fn.File, fn.Body, []ast.Node{fn.Body.List[0].(*ast.IfStmt).Body})
	probe, missed := plan.Probe(fn, fn.Body.List[1]), plan.Probe(fn, fn.Body.List[0])

	const want = `package m; import _plumbline "m/_plumbline"
func Get(ok bool) (_plumbline_0 error) { defer _plumbline.LogResults(0, &_plumbline_0);` +
		` var _plumbline_mask _plumbline.Mask; defer _plumbline.LogBranches(0, &_plumbline_mask);
	 _plumbline.Hit(1, -1);if ok { _plumbline_mask |= 1 << 0;}
	 _plumbline.Hit(0, -1);return nil
}
`
	if got := string(plan.Files(typedtest.Module, "log")[filepath.Join(typedtest.Module.Dir, "a.go")]); got != want {
		t.Errorf("got\n%s", got)
	}

	// The last lines name no probe, and were cut short by a crash.
	plan.Read([]byte("h\t0\t0\tTestA\t\nm\t0\t1\t\tm.TestA\ng\t0\t0\terror:2\tm.TestB\nh\t9\t0\t\t\nh\t1"))
	got := []any{*probe, missed.Hit, branches.Masks, results.Calls}
	if !reflect.DeepEqual(got, []any{
		Probe{true, map[string]bool{"TestA": true}}, false,
		map[uint64]string{1: "m.TestA"}, []Call{{[]string{"error:2"}, "m.TestB"}},
	}) {
		t.Errorf("got %+v", got)
	}
}
