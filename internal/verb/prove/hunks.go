package prove

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/engine/branch"
	"github.com/plumbline-dev/plumbline/internal/engine/pool"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// A pin is what came of taking one hunk back.
type pin struct {
	*branch.Hunk
	with    []*branch.Hunk // it, and those that had to go with it
	by      []string
	unknown report.Reason // why there is no verdict
	partial bool          // some tests were too slow to ask

	code    *engine.Code // as it was last built
	without []*branch.Hunk
}

// A jury is tests of one suite that pass on the new code.
type jury struct {
	suite   *lang.Suite
	request engine.Scenario
	tests   []string
	slow    bool // the suite was left out
}

// An attribution is the work on all hunks.
type attribution struct {
	*run
	others map[*lang.Suite]func() (jury, error)
	asked  sync.Map // from a set of hunks to the function that gives its pins
}

// attribute takes each hunk back. The change's own tests get the first turn, and all others the second.
func (r *run) attribute(ctx context.Context) ([]*pin, error) {
	pins := r.pins()
	if len(pins) == 0 {
		return nil, nil
	}
	r.t.Observer.Stage("taking back " + report.Count(len(pins), "hunk"))
	a := &attribution{run: r, others: map[*lang.Suite]func() (jury, error){}}
	for _, s := range r.t.Suites {
		a.others[s] = sync.OnceValues(func() (jury, error) { return a.otherTests(ctx, s) })
	}
	if err := pool.Each(ctx, r.t.Pool, pins, a.try); err != nil {
		return nil, err
	}
	return pins, nil
}

// pins returns one for each hunk that can be tried, and lists the others that matter.
func (r *run) pins() (pins []*pin) {
	for _, h := range r.branch.Hunks {
		switch {
		case h.Inert || h.Aside || r.Refactor && r.built(h):
		case r.Refactor:
			r.t.NoteFile(h.File, report.NotBuiltHere)
		case r.NoHunks:
			r.t.Note("which tests pin each hunk", report.NoHunks)
		case len(r.with(notGreen)) > 0:
			r.t.Note("which tests pin each hunk", report.HunksBlocked)
		case !h.Used:
			r.t.NoteFile(h.File, report.HunkNotCode)
		case !r.t.Built(r.t.Layout, h.File):
			r.t.NoteFile(h.File, report.NotBuiltHere)
		case source.LanguageOf(h.File) > source.Script && !slices.ContainsFunc(r.t.Suites, func(s *lang.Suite) bool { return !s.Selects() }), len(r.t.Testable()) == 0:
			r.t.NoteFile(h.File, report.HunkNoSuite)
		default:
			pins = append(pins, &pin{Hunk: h})
		}
	}
	return pins
}

// otherTests returns a suite's passing tests that are not the change's own.
func (a *attribution) otherTests(ctx context.Context, s *lang.Suite) (j jury, err error) {
	var result runner.Result
	at := slices.IndexFunc(a.groups, func(g *group) bool { return g.suite == s })
	switch {
	case at >= 0 && a.groups[at].first == nil:
		return jury{slow: true}, nil
	case at >= 0 && !a.groups[at].first.Cut && (s.Compiled() || !s.Selects() || len(a.groups[at].files) == len(s.Files)):
		result = *a.groups[at].first
	default:
		if result, err = a.runQuick(ctx, s); result.End != proc.Exited {
			a.t.Note("the other tests of "+s.Name, slowReason)
			return jury{slow: true}, err
		}
	}
	j = jury{suite: s, request: engine.Scenario{Limits: a.t.Limits(result.Usage)}}
	own := names(a.subjects())
	for _, test := range result.Tests {
		if outcome := engine.Outcome(s, result, test.Name); outcome.Green() && !slices.Contains(own, test.Name) {
			j.tests = append(j.tests, test.Name)
		} else if outcome.Reds > 0 && !slices.Contains(own, test.Name) {
			a.t.Note(test.Name, report.RedPinsNothing)
		}
	}
	if len(result.Faults) > 0 {
		a.noteFault(s, result.Faults[0])
	}
	return j, err
}

// ownTests returns, by suite, the change's tests that always pass and that could depend on a file.
func (r *run) ownTests(file string) (juries []jury) {
	for _, g := range r.groups {
		steady := those(g.subjects, func(s *subject) bool { return s.now.Green() && s.status != flaky })
		if len(steady) > 0 && r.t.Reaches(g.suite, file) {
			juries = append(juries, jury{suite: g.suite, request: r.request(g, steady), tests: names(steady)})
		}
	}
	return juries
}

func (a *attribution) try(ctx context.Context, p *pin) error {
	defer p.release()
	p.with = a.branch.Complete([]*branch.Hunk{p.Hunk})
	for _, j := range a.ownTests(p.File) {
		if err := a.ask(ctx, p, j); err != nil {
			return err
		}
	}
	for _, s := range a.t.Suites {
		if len(p.by) > 0 || len(s.Files) == 0 && s.Selects() || !a.t.Reaches(s, p.File) {
			continue
		}
		j, err := a.others[s]()
		if p.partial = p.partial || j.slow; err == nil && len(j.tests) > 0 {
			err = a.ask(ctx, p, j)
		}
		if err != nil {
			return err
		}
	}
	if slices.ContainsFunc(a.with(flaky), func(s *subject) bool { return a.t.Reaches(s.suite, p.File) }) {
		p.unknown = cmp.Or(p.unknown, report.HunkOnlyFlaky)
	}
	return nil
}

func (r *run) reportPins(pins []*pin) {
	var reported []*pin
	for _, p := range pins {
		if len(p.by) == 0 && p.unknown.Code != "" {
			r.t.Report.NotChecked = append(r.t.Report.NotChecked, p.unknown.AboutLine(p.File, p.Line))
			continue
		}
		slices.Sort(p.by)
		r.t.Report.Hunks = append(r.t.Report.Hunks, report.Hunk{File: p.File, Line: p.Line, PinnedBy: append([]string{}, slices.Compact(p.by)...)})
		// What only serves another unpinned hunk is no second finding.
		if len(p.by) > 0 || slices.ContainsFunc(pins, func(other *pin) bool {
			return other != p && len(other.by) == 0 && other.unknown.Code == "" && slices.Contains(p.with, other.Hunk) && (!slices.Contains(other.with, p.Hunk) || slices.Contains(reported, other))
		}) {
			continue
		}
		reported = append(reported, p)
		before, after := p.Lines()
		f := report.Finding{Kind: unpinned, Level: report.LevelFail, File: p.File, Line: p.Line, Last: p.NewTo - 1, Command: r.again(), Diff: &report.Diff{Before: before, After: after},
			Message: "No test fails when this is taken back. Add a test that needs it, or drop it."}
		if p.partial {
			f.Message = "No test of the change, and no quick one, fails when this is taken back. Add a test that needs it, or drop it. --exact asks the slow tests too."
		}
		if source.LanguageOf(p.File) == source.Data || r.Pattern != nil {
			f.Level = report.LevelNote
		}
		r.t.Report.Add(f, strings.Join(slices.Concat(before, after), "\n"))
	}
}

func hunkTally(hunks []report.Hunk) string {
	var statuses []string
	for _, h := range hunks {
		statuses = append(statuses, map[bool]string{true: "pinned", false: "unpinned"}[len(h.PinnedBy) > 0])
	}
	return report.Tally("hunk", statuses)
}
