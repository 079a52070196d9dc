package prove

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/engine/branch"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// A subtest gets a status of its own if it is new, or if it is red on the old code. It is new if the base's run of its
// test lacks it. A suite's method answers for that status as a top-level test does; any other subtest is like the row
// of a table, and gets at most a note.

// maxSelected bounds the subtests that one run is asked for, since they are named in one argument.
const maxSelected = 200

// withSubtests returns the tests, each followed by its subtests.
func (p *Proof) withSubtests() (all []*testCase) {
	for _, t := range p.tests() {
		all = append(append(all, t), t.subtests...)
	}
	return all
}

func (t *testCase) isMethod() bool {
	return t.parent != nil && t.decl != nil && t.decl.IsTestMethod() && strings.HasSuffix(t.name, "/"+t.decl.Short())
}

// findingSubjects returns the tests and methods that findings are about, so that no fact gets two.
func findingSubjects(tests []*testCase) (all []*testCase) {
	for _, t := range tests {
		methods := filter(t.subtests, func(m *testCase) bool {
			return m.isMethod() && (m.status != t.status || m.status == neverRed)
		})
		if t.status != neverRed || !slices.ContainsFunc(methods, (*testCase).gainsCheck) {
			all = append(all, t)
		}
		all = append(all, methods...)
	}
	return all
}

func (t *testCase) gainsCheck() bool { return t.touch.Level >= branch.Altered }

// judgeSubtests is for a group whose tests have their statuses.
func (p *Proof) judgeSubtests(ctx context.Context, g *group) error {
	tests := filter(g.tests, func(t *testCase) bool {
		isSteady := slices.Contains([]string{proven, red, guard, neverRed, wrongReason}, t.status)
		return isSteady && t.decl != nil && !t.onOld.Faulted && len(engine.SubtestsOf(t.onNew)) > 0
	})
	if len(tests) == 0 || p.Refactor || !g.suite.Traits().Subtests {
		return nil
	}
	base, err := p.runOnBase(ctx, g, filter(tests, func(t *testCase) bool { return t.touch.Level < branch.Added }))
	if err != nil {
		return err
	}
	deadline := time.Now().Add(aloneTime)
	for _, t := range tests {
		old := base[t]
		if t.touch.Level == branch.Added {
			old = &runner.Test{}
		}
		if err := p.judgeSubtestsOf(ctx, t, old, deadline); err != nil {
			return err
		}
	}
	return nil
}

// runOnBase runs the old versions of some tests on the old tree. One that does not run to its end has no result.
func (p *Proof) runOnBase(ctx context.Context, g *group, tests []*testCase) (map[*testCase]*runner.Test, error) {
	if len(tests) == 0 {
		return nil, nil
	}
	oldTree, err := p.engine.Code(p.branch.OldTree())
	if err != nil {
		return nil, err
	}
	defer oldTree.Close()
	renamed := map[*source.Decl]string{}
	for d := range p.oldTests {
		renamed[p.branch.Current(d)] = g.suite.NameOf(d)
	}
	var asWritten []*testCase
	for _, t := range tests {
		asWritten = append(asWritten, &testCase{group: g, name: cmp.Or(renamed[t.decl], t.name)})
	}
	result, err := p.engine.Run(ctx, oldTree, g.suite, p.scenario(g, asWritten))
	base := map[*testCase]*runner.Test{}
	endsTest := func(f runner.Failure) bool { return f.Kind != runner.Check || f.Subtest == "" }
	for i, t := range tests {
		if old := result.Test(asWritten[i].name); old != nil && !slices.ContainsFunc(old.Failures, endsTest) {
			base[t] = old
		}
	}
	return base, err
}

// judgeSubtestsOf is given the test's result on the base, or nil if its subtests there are not known.
func (p *Proof) judgeSubtestsOf(ctx context.Context, t *testCase, old *runner.Test, deadline time.Time) error {
	if old == nil {
		p.engine.NoteUnchecked("which subtests of "+t.name+" are new", report.NoOldSubtests)
	}
	all, err := p.subtestsOf(t, old)
	if err != nil {
		return err
	}
	fresh := filter(all, func(s *testCase) bool { return s.touch.Level > branch.Untouched })
	skipped := filter(fresh, func(s *testCase) bool { return s.onNew.Runs == 0 })
	p.reportSkipped(t, skipped, len(skipped) == len(fresh))
	if !p.Red {
		if err := p.runHidden(ctx, except(fresh, skipped), deadline); err != nil {
			return err
		}
		redMethods := filter(all, func(s *testCase) bool { return s.isMethod() && s.onOld.Red() })
		if len(redMethods) > 1 && !t.needsOthers {
			if err := p.retryAlone(ctx, redMethods, time.Until(deadline)); err != nil {
				return err
			}
		}
	}
	for _, s := range all {
		isFresh := s.touch.Level > branch.Untouched
		if !isFresh {
			s.touch = t.touch
		}
		if p.Red && s.onNew.Runs > 0 {
			p.assignRedStatus(s)
		} else if s.onNew.Runs > 0 && s.onOld.Runs > 0 {
			if err := p.assignStatus(ctx, s); err != nil {
				return err
			}
		}
		if s.isRed() || isFresh && s.status != "" {
			t.subtests = append(t.subtests, s)
		}
	}
	t.subtests = withoutRenumberedRows(t.subtests, old)
	t.subtests = filter(t.subtests, func(s *testCase) bool { return s.owner() == t || s.owner().isRed() })
	t.takeFromSubtests(old)
	return nil
}

func (t *testCase) isRed() bool { return t.status == proven || t.status == red }

// owner returns the method around a subtest, if that has a status, or else its test.
func (t *testCase) owner() *testCase {
	for _, other := range t.parent.subtests {
		if runner.IsBelow(t.name, other.name) {
			return other
		}
	}
	return t.parent
}

// subtestsOf returns a test's methods and innermost subtests. Those that the base has as they are count as untouched.
func (p *Proof) subtestsOf(t *testCase, old *runner.Test) (all []*testCase, err error) {
	rows, outer := engine.SubtestsOf(t.onNew), map[string]bool{}
	for _, row := range rows {
		for at := strings.LastIndexByte(row, '/'); at > 0; at = strings.LastIndexByte(row[:at], '/') {
			outer[row[:at]] = true
		}
	}
	methods := filter(p.engine.Layout.Closure(t.decl), (*source.Decl).IsTestMethod)
	for _, row := range rows {
		s := &testCase{
			group: t.group, parent: t, name: t.name + "/" + row, decl: t.decl, specs: t.specs, guard: t.guard,
			ranOn: t.ranOn, mayVary: t.mayVary, onNew: t.onNew.Subtest(row), onOld: t.onOld.Subtest(row),
		}
		levels := strings.Split(row, "/")
		if at := slices.IndexFunc(methods, func(d *source.Decl) bool { return slices.Contains(levels, d.Short()) }); at >= 0 {
			s.decl = methods[at]
			if s.guard, err = guardOf(s.decl); err != nil {
				return nil, err
			}
			s.guard = cmp.Or(s.guard, t.guard)
		}
		switch {
		case outer[row] && !s.isMethod():
		case len(s.onNew.Results) < len(t.onNew.Results):
			p.engine.NoteUnchecked("some subtests of "+t.name, report.ChangingNames)
		default:
			s.touch = p.touchOfSubtest(s, old != nil && old.Subtests[row] == runner.Unfinished)
			all = append(all, s)
		}
	}
	return all, nil
}

func (p *Proof) touchOfSubtest(s *testCase, isNew bool) (touch branch.Touch) {
	if !s.isMethod() {
		if isNew {
			touch.Level = branch.Added
		}
		return touch
	}
	touch = p.branch.Touch(s.decl)
	for old := range p.oldTests {
		if old.Name == s.decl.Short() && p.branch.Current(old) == nil { // a test has become this method
			touch.Level = branch.TouchedUp
		}
	}
	switch {
	case touch.Level >= branch.Altered:
		return touch
	case isNew:
		return branch.Touch{Level: branch.TouchedUp}
	}
	return branch.Touch{}
}

// reportSkipped lists the new subtests that skip themselves. If they are all that is new in a test that passes on the
// old code, that has no status.
func (p *Proof) reportSkipped(t *testCase, skipped []*testCase, allFresh bool) {
	nothingRan := allFresh && len(skipped) > 0 && t.status == neverRed
	for i, s := range skipped {
		p.engine.NoteUnchecked(s.name, report.Skipped)
		if nothingRan && i == 0 && t.touch.Level == branch.Added || s.isMethod() && s.touch.Level == branch.Added {
			p.giveUp("%s is new, but was skipped, so it proves nothing here.", s.short())
		}
	}
	if nothingRan {
		t.status = ""
	}
}

// runHidden runs on the old code those of a test's subtests that an earlier one has kept from running, as by a panic.
func (p *Proof) runHidden(ctx context.Context, subtests []*testCase, deadline time.Time) error {
	hidden := filter(subtests, func(s *testCase) bool { return len(s.onOld.Results) < len(s.parent.onOld.Results) })
	for _, s := range hidden {
		s.onOld = engine.Tally{}
	}
	why := report.NotRunOnOld
	for len(hidden) > 0 {
		if time.Now().After(deadline) && !p.Exact {
			why = report.SlowAlone
			break
		}
		g, old := hidden[0].group, hidden[0].ranOn.code
		result, err := p.engine.Run(ctx, old, g.suite, p.scenario(g, hidden[:min(len(hidden), maxSelected)]))
		if err != nil {
			return err
		}
		reached := filter(hidden, func(s *testCase) bool { return len(s.own(result).Tests) > 0 })
		if len(reached) == 0 {
			break
		}
		hidden = except(hidden, reached)
		// A red shows nothing if the subtest needs those that are left out.
		control, err := p.engine.Run(ctx, p.engine.Current, g.suite, p.scenario(g, reached))
		if err != nil {
			return err
		}
		sound := filter(reached, func(s *testCase) bool { return s.outcome(control).Green() })
		p.noteSubtests(except(reached, sound), report.NeedsEarlier)
		if _, err := p.repeat(ctx, old, sound, onOld); err != nil {
			return err
		}
		subtests = except(subtests, except(reached, sound))
	}
	p.noteSubtests(filter(subtests, func(s *testCase) bool { return s.onOld.Runs == 0 }), why)
	return nil
}

func (p *Proof) noteSubtests(subtests []*testCase, why report.Reason) {
	if len(subtests) > 0 {
		p.engine.NoteUnchecked(report.List(names(subtests)), why)
	}
}

// position matches the end of a name that is only a number in a list, as "#01", "seed#2" or "case_3".
var position = regexp.MustCompile(`#?(\d+)(/|$)`)

// withoutRenumberedRows leaves out the passing rows that only seem new, because a red one was put before them in a
// numbered list and has taken an old name.
func withoutRenumberedRows(subtests []*testCase, old *runner.Test) []*testCase {
	if old == nil {
		return subtests
	}
	listOf := func(s *testCase) string {
		return position.ReplaceAllStringFunc(s.row(), func(number string) string {
			if n, _ := strconv.Atoi(strings.Trim(number, "#/")); n > len(old.Subtests)+len(subtests) {
				return number
			}
			return ""
		})
	}
	inserted := map[string]int{}
	for _, s := range subtests {
		if old.Subtests[s.row()] == runner.Passed {
			inserted[listOf(s)]++
		}
	}
	return filter(subtests, func(s *testCase) bool {
		shifted := s.status == neverRed && !s.isMethod() && inserted[listOf(s)] > 0
		if shifted {
			inserted[listOf(s)]--
		}
		return !shifted
	})
}

// takeFromSubtests corrects what the text of a test has suggested by what its subtests have shown.
func (t *testCase) takeFromSubtests(old *runner.Test) {
	if t.status != neverRed || len(t.subtests) == 0 {
		return
	}
	if every(t.subtests, func(s *testCase) bool { return s.status == guard }) {
		t.status = guard
	} else if old != nil && len(old.Subtests) > 0 && len(engine.SubtestsOf(t.onNew)) > len(old.Subtests) {
		t.touch.Level = max(t.touch.Level, branch.Altered)
	}
}

// reportSubtests notes the new rows that show nothing, and that no other finding covers.
func (p *Proof) reportSubtests() {
	for _, t := range p.tests() {
		p.noteRows(t, neverRed, "Never red, though others of the same test are: ")
		p.noteRows(t, wrongReason, "Red, but not for their own reason: ")
		p.noteRows(t, flaky, "Red in only some runs: ")
	}
}

// noteRows adds a finding for a test's rows of a status that their owner does not share.
func (p *Proof) noteRows(t *testCase, kind, words string) {
	rows := filter(t.subtests, func(s *testCase) bool {
		return !s.isMethod() && s.status == kind && s.owner().status != kind
	})
	var shorts []string
	for _, s := range rows {
		shorts = append(shorts, s.short())
	}
	if len(rows) > 0 {
		p.addFinding(kind, report.LevelNote, runner.Frame{}, rows, words+report.List(shorts)+".")
	}
}
