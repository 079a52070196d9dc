package mutate

import (
	"context"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/engine/mutation"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// A Focus narrows a run to the mutants that another stage of check asks about.
type Focus struct {
	Files  map[string]bool
	Only   map[string]bool // ids; nil for all in those files
	Sample *mutation.Sample

	covers []*Cover
}

// Without returns the filter with more alternatives of --skip.
func (f Filter) Without(patterns ...string) Filter {
	isEmpty := func(pattern string) bool { return pattern == "" }
	f.Skip = strings.Join(slices.DeleteFunc(append(slices.Clone(patterns), f.Skip), isEmpty), "|")
	return f
}

// Judge gives such mutants their verdicts. It makes no search, and stores nothing.
// Its only error is a [*report.UsageError].
func Judge(ctx context.Context, e *engine.Engine, o VerdictOptions, focus Focus) (*report.Report, error) {
	o.Effort = 0
	r := newFocusedRun(e, o, focus)
	r.Operators = Operators() // with the subtle ones
	// In such a sample a kill only clears a mutant of suspicion, and its killer's later control is check enough.
	r.Rough = focus.Sample != nil && focus.Sample.Whole && !o.Exact
	return r.report, r.mutateIn(ctx, e)
}

func newFocusedRun(e *engine.Engine, o VerdictOptions, focus Focus) *run {
	options := Options{VerdictOptions: o, Dir: e.Dir, Jobs: e.Jobs, NoCache: true, focus: &focus}
	return newRun(options, report.Quiet{Observer: e.Observer}, "mutate")
}
