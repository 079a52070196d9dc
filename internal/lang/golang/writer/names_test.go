package writer

import "testing"

func TestANameLeavesOutTheTypeOfACollection(t *testing.T) {
	got := description([]input{{name: "in", text: `map[string]int{"a": 1}`}, {name: "ages", text: "[]int{1, 2}"}})
	if want := "'a': 1, ages 1, 2"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
