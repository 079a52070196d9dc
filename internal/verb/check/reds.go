package check

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/engine/branch"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// A red is a test that does not pass on the working tree, or a suite that fails outside its tests.
// A suite that is broken fails only under the project's own command.
type red struct {
	suite   *lang.Suite
	test    string // empty for a suite
	failure runner.Failure
	broken  bool   // by the change
	denied  string // why the old tree could not be asked
}

// findReds repeats a run that was not green, and asks the old tree whose doing that is.
func (r *run) findReds(ctx context.Context, s *lang.Suite, first runner.Result) error {
	if len(failures(first))+len(first.Faults) == 0 {
		return nil
	} else if len(first.Tests) == 0 && len(r.filesToBlame(s, first.Faults[0])) == 0 {
		r.reds = append(r.reds, red{suite: s, failure: first.Faults[0]})
		return nil
	}
	repeat := func(code *engine.Code, earlier ...runner.Result) ([]runner.Result, error) {
		scenario := engine.Scenario{Limits: r.engine.Limits(first.Usage), Alone: true}
		return r.engine.Repeat(ctx, code, s, scenario, engine.Confirmed, earlier...)
	}
	now, err := repeat(r.engine.Current, first)
	if err != nil {
		return err
	}
	before := sync.OnceValues(func() ([]runner.Result, error) {
		code, err := r.engine.Code(r.branch.OldTree())
		if err != nil {
			return nil, err
		}
		defer code.Close()
		return repeat(code)
	})
	clean := slices.IndexFunc(now, func(result runner.Result) bool { return len(result.Faults) == 0 })
	if clean < 0 {
		r.reds = append(r.reds, red{suite: s, failure: first.Faults[0]})
	} else if clean > 0 { // the fault may have kept tests from running
		r.engine.NoteUnchecked("some tests of "+s.Name, report.FlakyStart.With(report.Gist(first.Faults[0].Message)))
		if now, err = repeat(r.engine.Current, now[clean:]...); err != nil {
			return err
		}
	}
	for _, test := range failures(now[0]) {
		tally := engine.Outcomes(s, now, test.Name)
		if !tally.Red() {
			r.engine.NoteUnchecked(test.Name, report.Flaky)
			continue
		}
		old, err := before()
		if err != nil && ctx.Err() != nil {
			return err
		}
		was := engine.Outcomes(s, old, test.Name)
		r.reds = append(r.reds, red{s, test.Name, tally.Failures[0], was.Green(), was.Denied})
	}
	return r.findUnrelated(ctx, s, now, before)
}

func failures(result runner.Result) []runner.Test {
	return slices.DeleteFunc(slices.Clone(result.Tests), func(t runner.Test) bool { return t.Status != runner.Failed })
}

// unrun says why no test can be run, if that is so.
func (r *run) unrun() report.Reason {
	return unless(r.outcome(baselineStage).Status != report.StagePartial, report.TestsNotRun)
}

// red says why the tests cannot judge changed code, if that is so.
func (r *run) red() report.Reason {
	if len(r.reds) > 0 {
		return report.TestsRed
	}
	return r.unrun()
}

// unbuilt says why compiled code cannot be read, if that is so.
func (r *run) unbuilt() report.Reason {
	inBuild := func(d red) bool { return d.suite.Compiled() && d.failure.Phase == runner.Build }
	return unless(!slices.ContainsFunc(r.reds, inBuild), report.CodeBroken)
}

// reportReds reports the reds that prove has not.
func (r *run) reportReds(rep *report.Report, proved []report.Test) {
	var redBefore []red
	causes := map[string]bool{} // of the suites that do not run; several may share one
	for _, d := range r.reds {
		at, gist := engine.Place(r.engine.Layout, d.failure), report.Gist(d.failure.Message)
		switch {
		case slices.ContainsFunc(proved, d.reportedAs):
		case d.broken && d.test == "":
			const message = "The change breaks the project's own test command (%s).\n%s"
			rep.Add(report.Finding{
				Kind: "not-green", Level: report.LevelFail, File: at.File, Line: at.Line,
				Message: fmt.Sprintf(message, d.suite.Name, d.failure.Message), Command: r.command("check"),
			}, d.suite.Name)
		case d.broken:
			message := fmt.Sprintf("The change breaks %s.\n%s", d.suite.Short(d.test), gist)
			if d.failure.Kind == runner.Hang {
				message += "; if it is only slower, raise --timeout"
			}
			rep.Add(report.Finding{
				Kind: "not-green", Level: report.LevelFail, File: at.File, Line: at.Line, Tests: []string{d.test},
				Message: message, Command: r.command("prove", "--run", d.suite.Pattern(d.test)),
			}, "")
		case d.denied != "":
			const problem = "%s is red; fix that first. It could not be tried without the change: %s.\n%s"
			rep.Problems = append(rep.Problems, fmt.Sprintf(problem, d.suite.Short(d.test), d.denied, gist))
		case d.test != "":
			redBefore = append(redBefore, d)
		default:
			cause := strings.TrimPrefix(at.String()+": "+gist, ": ") + lang.Advice(d.failure.Message)
			if !causes[cause] {
				rep.Problems = append(rep.Problems, "The tests of "+d.suite.Name+" do not run; fix that first:\n"+cause)
			}
			causes[cause] = true
		}
	}
	if len(redBefore) > 0 {
		rep.Problems = append(rep.Problems, r.redOnBothSides(redBefore))
	}
}

// reportedAs reports whether a test in prove's report stands for this red.
func (d red) reportedAs(t report.Test) bool {
	sameFault := d.test == "" && (t.Package == d.suite.Name || t.Message == d.failure.Message)
	return t.Status == "not-green" && (t.Name == d.test || sameFault)
}

// redOnBothSides is the problem with tests that fail on the old tree too. It claims no more than that tree shows.
func (r *run) redOnBothSides(reds []red) string {
	var names []string
	for _, d := range reds {
		names = append(names, d.suite.Short(d.test))
	}
	tests, output := report.List(names), "\n"+names[0]+": "+report.Gist(reds[0].failure.Message)
	const unknown = "Red with the change: %s. Fix that first. The cause may be %s, since %s.%s"
	for _, c := range r.branch.Changes {
		mayBeInstalled := func(d red) bool { return !d.suite.Compiled() && r.affects(c, d.suite) }
		if file := branch.Path(c); c.Stuck {
			return fmt.Sprintf(unknown, tests, file, "its old version cannot be had here", output)
		} else if layout.ListsInstalled(file) && slices.ContainsFunc(reds, mayBeInstalled) {
			return fmt.Sprintf(unknown, tests, file, "the old tree runs with the packages that are installed now", output)
		}
	}
	const known = "Red with the change, and not green without it: %s. Fix that first; --skip leaves a test out.%s"
	return fmt.Sprintf(known, tests, output)
}
