package format

import (
	"slices"

	"github.com/plumbline-dev/plumbline/internal/report"
)

// A testIndex numbers tests, so that a large matrix need not repeat their names.
// The report's own come first; others join as they are named.
type testIndex struct {
	list   []report.Test
	byName map[string]int
}

func newTestIndex(r *report.Report) *testIndex {
	x := &testIndex{byName: map[string]int{}}
	for _, t := range r.Tests {
		x.add(t)
	}
	return x
}

func (x *testIndex) add(t report.Test) int {
	i, ok := x.byName[t.Name]
	if !ok {
		i = len(x.list)
		x.byName[t.Name] = i
		x.list = append(x.list, t)
	}
	return i
}

// numbers returns the tests' numbers in order, each once.
func (x *testIndex) numbers(names []string) []int {
	var numbers []int
	for _, name := range names {
		numbers = append(numbers, x.add(report.Test{Name: name}))
	}
	slices.Sort(numbers)
	return slices.Compact(numbers)
}
