package mutation

import (
	"fmt"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/lang/target"
)

func TestATestsChanceGoesByItsRecordNearTheMutantAndElseByItsNameAndBreadth(t *testing.T) {
	elsewhere := func(x *checkerFixture) *mutantState { m := *x.m; m.Function = "Other"; return &m }
	holdFacts(t, func(x *checkerFixture) string {
		return fmt.Sprintf("%.3f", x.rates.chance(x.a, nil, x.m))
	}, []fact[string]{
		{"nothing is known", unchanged, "0.500"},
		{"it killed in another function", func(x *checkerFixture) { x.rates.count(x.a, nil, elsewhere(x), true) }, "0.750"},
		{"on another line", func(x *checkerFixture) { x.rates.count(x.a, nil, x.mutants[1], true) }, "0.875"},
		{"on this one", func(x *checkerFixture) { x.rates.count(x.a, nil, x.m, true) }, "0.938"},
		{"another test did", func(x *checkerFixture) { x.rates.count(x.b, nil, x.m, true) }, "0.500"},
		{"a part of it did", func(x *checkerFixture) { x.rates.count(x.a, &part{}, x.m, true) }, "0.500"},
		{"it reaches everything", func(x *checkerFixture) { x.a.reachCount = 1 }, "0.250"},
		{"it reaches a quarter", func(x *checkerFixture) {
			x.a.reachCount, x.s.whole.Reached = 1, make([]int32, 4)
		}, "0.438"},
		{"it is named for the method", func(x *checkerFixture) { x.m.Function = "T.A" }, "0.750"},
		{"it is not", func(x *checkerFixture) { x.m.Function = "T.BA" }, "0.500"},
	})
}

func TestAPartHasKilledIfOneOfItsSubtestsFailed(t *testing.T) {
	x := newScene()
	failed, passed := &part{test: x.a, subtests: []string{"x"}}, &part{test: x.a, subtests: []string{"y"}}
	x.learn(x.m, suiteDiff{}, []*part{failed, passed},
		target.Outcome{SubtestsOf: map[string][]target.Subtest{"A": {{Name: "x", Failed: true}, {Name: "y"}}}})
	if a, b := x.rates.chance(x.a, failed, x.m), x.rates.chance(x.a, passed, x.m); a <= 0.5 || b >= 0.5 {
		t.Errorf("their chances are %v and %v", a, b)
	}
}
