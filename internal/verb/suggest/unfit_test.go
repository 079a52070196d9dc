package suggest

import (
	"slices"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/engine/enginetest"
	"github.com/plumbline-dev/plumbline/internal/lang"
	_ "github.com/plumbline-dev/plumbline/internal/lang/all"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/report"
)

func TestAMalformedStringThatSlipsThroughIsNotPinned(t *testing.T) {
	tests := enginetest.Layout("-- a_test.go --\npackage a\n\nvar link = \"http://a\"\n").Source("a_test.go")
	for _, c := range []struct {
		subject, call, got string
		slips              bool
	}{
		{"Clean", `Clean("http::")`, `"http::"`, true},
		{"Clean", `Clean(".\\")`, `[]string{".\\"}`, true},
		{"Clean", `Clean("http::")`, `"about:blank"`, false},
		{"Clean", `Clean("ftp://b")`, `"ftp://b"`, false},
		{"Clean", `Clean("a.\n")`, `"a.\n"`, false},
		{"IsValid", `IsValid("a..b")`, "true", true},
		{"IsValid", `IsValid("a..b")`, "false", false},
		{"IsInvalid", `IsInvalid("a..b")`, "true", false},
		{"Validate", `Validate("a..b") != nil`, "true", false},
	} {
		if got := letsSlip(lang.Draft{Subject: c.subject, Call: c.call, Got: c.got}, tests, nil); got != c.slips {
			t.Errorf("%s gives %s: slips is %v", c.call, c.got, got)
		}
	}
}

func TestOnlyTheDraftsThatAMatrixSetAsideAreUnsteady(t *testing.T) {
	r, all := &run{reasons: map[string]report.Reason{}}, batch{}
	var tests []report.Test
	for i, status := range []string{"passed", "flaky", "failed"} {
		d := lang.Draft{Number: i + 1, Mutants: []string{status}}
		all.candidates = append(all.candidates, &candidate{Draft: d})
		tests = append(tests, report.Test{Name: "p.Test" + d.Name(), Status: status})
	}
	got := r.withoutUnsteady(all, tests)
	if !slices.Equal(numbersOf(got.candidates), []int{1}) || len(got.unsteady) != 2 {
		t.Errorf("kept %v, and skips %v", numbersOf(got.candidates), got.unsteady)
	}
	enginetest.Same(t, r.reasons["flaky"], report.DraftUnsteady)
}

func TestAQuickDraftThatFailsByChanceIsBlamed(t *testing.T) {
	if testing.Short() {
		t.Skip("it runs Go's tests")
	}
	o := engine.Options{Jobs: 1, Dir: enginetest.Repo(t, `-- go.mod --
module example.com/p

go 1.22
-- p_test.go --
package p

import (
	"math/rand"
	"testing"
)

func TestPlumblineDraft1x(t *testing.T) {}

func TestPlumblineDraft2x(t *testing.T) {
	if rand.Intn(3) == 0 {
		t.Error("bad luck")
	}
}
`, "")}
	a := attempt{files: layout.Variant{}, blamed: map[int]report.Reason{}}
	err := engine.WithEngine(t.Context(), report.New("test"), o, &enginetest.Observer{}, func(e *engine.Engine) error {
		scenario := engine.Scenario{Limits: e.Limits(proc.Usage{})}
		return a.blameChance(t.Context(), e, e.Current, e.Suites[0], scenario, runner.Result{Passed: true})
	})
	if err != nil || len(a.blamed) != 1 || a.blamed[2] != report.DraftUnsteady {
		t.Errorf("blamed %v; %v", a.blamed, err)
	}
}

func TestAnOldTestThatNeedsItsOrderCountsAgainstNoNewOne(t *testing.T) {
	if testing.Short() {
		t.Skip("it runs Go's tests")
	}
	const tests = `package p

import "testing"

var isSpoiled bool

func TestFirst(t *testing.T) {
	if isSpoiled {
		t.Error("too late")
	}
}

func TestSecond(t *testing.T) { isSpoiled = true }
`
	o := engine.Options{Jobs: 1, Dir: enginetest.Repo(t, "-- go.mod --\nmodule p\n-- p_test.go --\n"+tests, "")}
	err := engine.WithEngine(t.Context(), report.New("test"), o, &enginetest.Observer{}, func(e *engine.Engine) error {
		code, err := e.Code(layout.Variant{"p_test.go": []byte(tests + "func TestNew(t *testing.T) {}\n")})
		if err != nil {
			return err
		}
		defer code.Close()
		for seed := range int64(8) {
			shuffled := engine.Scenario{Selection: runner.Selection{Seed: seed + 1}, Limits: e.Limits(proc.Usage{})}
			if failures, err := newFailures(t.Context(), e, code, e.Suites[0], shuffled); err != nil || len(failures) > 0 {
				t.Errorf("with seed %d: %v, %v", seed+1, failures, err)
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}
