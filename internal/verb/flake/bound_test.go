package flake

import "testing"

func TestTheBoundIsExactAndNeverClaimsTooMuch(t *testing.T) {
	for passes, want := range map[int]string{1: "95%", 10: "26%", 58: "5.1%", 59: "5%", 299: "1%", 2995: "0.1%"} {
		if got := percent(Bound(passes)); got != want {
			t.Errorf("%d passes bound the rate by %s, want %s", passes, got, want)
		}
	}
	for rate, want := range map[float64]float64{0.95: 1, 0.05: 59, 0.01: 299, 0.001: 2995} {
		if got := RunsFor(rate); got != want {
			t.Errorf("a rate of %v takes %v runs, want %v", rate, got, want)
		}
	}
}
