package gotest

import (
	"reflect"
	"strings"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/lang/target"
)

func TestOddSample(t *testing.T) {
	sample(t)
	t.Run("a.b", func(t *testing.T) { t.Skip() })
	t.Run("a+b", func(t *testing.T) {
		t.Run("fails", func(t *testing.T) { t.Fail() })
		t.Run("passes", func(*testing.T) {})
	})
	t.Run("a.b c/d", func(*testing.T) {})
}

func TestSubtestsAreNamedAsAPatternCanLeaveThemOut(t *testing.T) {
	dot, plus, long := target.Subtest{Name: "a.b"}, target.Subtest{Name: "a+b", Failed: true},
		target.Subtest{Name: "a.b_c"}
	for _, c := range []struct {
		without []string
		want    []target.Subtest
	}{
		{nil, []target.Subtest{dot, plus, long}},
		{[]string{"a.b"}, []target.Subtest{plus, long}},
		{[]string{"a+b", "a.b_c"}, []target.Subtest{dot}},
	} {
		filter := Filter{Run: "^TestOddSample$"}.ExceptSubtests(target.Subtests{Test: "TestOddSample", Names: c.without})
		got := Subtests(runSamples(append(filter.Args(), Verbose)...).Stdout)
		if !reflect.DeepEqual(got, map[string][]target.Subtest{"TestOddSample": c.want}) {
			t.Errorf("without %q: got %+v", c.without, got)
		}
	}
}

func TestATestWithMoreSubtestsThanAPatternHoldsHasNone(t *testing.T) {
	// Each name takes its quoted length, and a bar.
	rows := func(test, last string) string {
		return "--- PASS: " + test + "/" + strings.Repeat("x", maxPattern-4) + " (0.00s)\n--- PASS: " + test + "/" + last +
			" (0.00s)\n"
	}
	got := Subtests([]byte(rows("TestFits", "ab") + rows("TestOver", "a.")))
	if len(got) != 1 || len(got["TestFits"]) != 2 {
		t.Errorf("got %d tests, and %d subtests of the one that fits", len(got), len(got["TestFits"]))
	}
}
