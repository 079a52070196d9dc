package mutation

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

func (c *checker) addNote(what, file string, reason report.Reason) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.notes = append(c.notes, report.NotChecked{What: what, File: file, Reason: reason})
}

func stoppedNote(end proc.End) string {
	switch end {
	case proc.Exited:
		return ""
	case proc.OutOfMemory:
		return "\n(stopped: it needs more memory than the cap; raise --memory)"
	}
	return "\n(stopped: it did not finish)"
}

// redProblems describes the tests that fail on the user's own code.
func (c *checker) redProblems() []string {
	var text strings.Builder
	var names []string
	for _, s := range c.suites {
		if len(s.redExcerpts) == 0 {
			continue
		}
		if s.Optional {
			s.harness.state.Store(int32(red))
			continue
		}
		for _, t := range s.withHarness() {
			if t.trust() == red {
				fmt.Fprintf(&text, "\n  %s", t.fullName())
			}
			if t.trust() == red && t != s.harness && !slices.Contains(names, t.Name) {
				names = append(names, t.Name)
			}
		}
		for line := range strings.Lines(strings.Join(s.redExcerpts, "\n")) {
			text.WriteString("\n      " + strings.TrimSuffix(line, "\n"))
		}
	}
	if text.Len() == 0 {
		return nil
	}
	advice := "Fix that first."
	if len(names) > 0 {
		advice = "Fix that first, or leave it out with:\n  " + c.target.Advice(names)
	}
	return []string{"The tests fail with no mutant, so a failure would prove nothing:" + text.String() + "\n" + advice}
}

// emptyProblems says so if no test is left to judge with.
func (c *checker) emptyProblems() []string {
	if c.Sample != nil && c.Sample.Whole { // the question is whether any test is left to kill them
		return nil
	}
	declared := 0
	for _, s := range c.suites {
		counts := !s.Optional || len(s.whole.Reached) > 0 || s.untraced.Load()
		for _, t := range s.tests {
			if counts && t.usable() && (t.ran && !t.skipped || s.untraced.Load()) {
				return nil
			}
			if counts {
				declared++
			}
		}
	}
	if declared == 0 {
		return []string{"No test can reach this code. Write one, or check --tags."}
	}
	return []string{"No test ran and passed, so there is nothing to judge mutants with. " +
		"See what was not checked, and check --run, --skip, and in Go that any TestMain calls m.Run."}
}

func (c *checker) results() Results {
	r := Results{Hanging: time.Duration(c.hanging.Load())}
	var singles, untrusted int
	for _, m := range c.mutants {
		r.Verdicts = append(r.Verdicts, c.finalVerdict(m))
		if m.rebuilt {
			r.Rebuilt++
		}
		if m.kill != nil && m.kill.single && !c.Matrix || m.cachedSingle {
			singles++
		}
		if m.verdict.Why == mutant.UntrustedTest {
			untrusted++
		}
		if m.verdict.Status == mutant.Error {
			r.Problems = append(r.Problems, fmt.Sprintf("Mutant %s (%s:%d) could not be judged; please report this:\n%s", m.ID,
				m.File, m.Line, m.verdict.Detail))
		}
	}
	for _, s := range c.suites {
		r.NotChecked = append(r.NotChecked, s.notChecked()...)
		r.Findings = append(r.Findings, s.serviceFindings()...)
	}
	for _, note := range c.cache.notes {
		if !slices.Contains(r.NotChecked, note) {
			r.NotChecked = append(r.NotChecked, note)
		}
	}
	if slices.ContainsFunc(c.suites, func(s *suite) bool { return s.usage.connectionsUnseen }) {
		r.NotChecked = append(r.NotChecked, report.ServicesUnseen.About("the tests' use of outside services"))
	}
	c.reportDenied(&r)
	r.Tests = c.matrixTests()
	slices.SortFunc(c.notes, func(a, b report.NotChecked) int { return cmp.Compare(a.What, b.What) })
	r.NotChecked = append(r.NotChecked, c.notes...)
	if singles > 0 {
		r.NotChecked = append(r.NotChecked, report.KilledAlone.About("test order, for "+report.Count(singles, "kill")))
	}
	if untrusted > 0 {
		what := report.Count(untrusted, "mutant")
		r.NotChecked = append(r.NotChecked, report.UntrustedTest.About(what))
		r.Problems = append(r.Problems, "No verdict for "+what+
			": see the tests that were set aside, under what was not checked, and make them pass every time.")
	}
	return r
}

func (s *suite) notChecked() []report.NotChecked {
	var list []report.NotChecked
	add := func(what string, reason report.Reason) { list = append(list, reason.About(what)) }
	if s.Optional && len(s.redExcerpts) > 0 {
		add(s.Name, report.ImporterRed)
		return list
	}
	special := func(t *test) bool { return t.failsSwitched.Load() || len(t.sources) > 0 || !t.usable() }
	unrelated := s.Optional && len(s.whole.Reached) == 0 && !s.untraced.Load() && !slices.ContainsFunc(s.tests, special)
	if !s.green && s.harness.trust() != flaky || unrelated {
		return nil
	}
	for _, t := range s.withHarness() {
		switch {
		case t.trust() == flaky:
			add(t.fullName(), report.FlakyKillsNothing)
		case t.trust() == broken:
			add(t.fullName(), report.Damaged)
		case t.leftOut.Load():
			add(t.fullName(), report.SlowTest)
		case t.failsSwitched.Load():
			add(t.fullName()+" on the shared build", report.RebuiltForResult)
		case len(t.sources) > 0:
			add(t.fullName()+" on the shared build", report.RebuiltForSource)
		case t.failsRecorded.Load():
			add(t.fullName()+" on the shared build", report.RebuiltForKills)
		case t != s.harness && !t.ran && !s.untraced.Load() && t.trust() != red:
			add(t.fullName(), report.TestFiltered)
		}
	}
	for _, t := range s.tests {
		if t.split.used.Load() {
			add("some subtests of "+t.fullName(), report.SlowSubtests)
		}
	}
	for _, name := range s.skips {
		add(s.qualified(name), report.SkippedItself)
	}
	for _, t := range s.tests {
		if t.skipped && !slices.Contains(s.skips, t.Name) {
			add(t.fullName(), report.SkippedItself)
		}
	}
	if s.clashes.Load() {
		add(s.Name+" in parallel", report.NotParallel)
	}
	return list
}
