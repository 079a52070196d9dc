package check

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/engine/branch"
	"github.com/plumbline-dev/plumbline/internal/engine/pool"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/repo/store"
	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// redRuns is how often a test must fail to count as red, and pass on the old tree for the change to be blamed.
const redRuns = 3

// A red is a test that does not pass on the working tree, or a suite that fails outside its tests.
type red struct {
	suite   *lang.Suite
	test    string // empty for a suite
	failure runner.Failure
	broken  bool   // by the change
	denied  string // why the old tree could not be asked
}

// reached returns the suites whose results the change could alter.
func (r *run) reached() []*lang.Suite {
	return slices.DeleteFunc(slices.Clone(r.t.Suites), func(s *lang.Suite) bool {
		return len(s.Files) == 0 && !s.Compiled() && s.Selects() ||
			!slices.ContainsFunc(r.branch.Changes, func(c workspace.Change) bool { return r.bears(c, s) })
	})
}

func (r *run) bears(c workspace.Change, s *lang.Suite) bool {
	file := branch.Path(c)
	switch role := r.branch.RoleOf(c); {
	case isConfig(file):
		return len(r.t.Config.Suites) > 0
	case strings.HasPrefix(file, ".plumbline/") || strings.HasPrefix(path.Base(file), ".git"):
		return false
	case role == layout.Manifest && layout.DependencyFolder(file) != "", c.Special, s.Compiled() && isGo(c.Old) && path.Dir(c.Old) != path.Dir(c.New):
		return true // what used it may no longer say so
	case role == layout.Manifest:
		return layout.Within(path.Dir(file), s.Dir) || layout.Within(s.Dir, file) || r.t.Reaches(s, path.Join(path.Dir(file), "any.go"))
	case s.Compiled() && role.Testing() && (role == layout.Test || !isGo(file)) && layout.Within(s.Dir, file):
		return role != layout.Test || s.Dir == path.Dir(file)
	case s.Compiled() && role == layout.Test:
		return false
	case role == layout.Docs && len(r.t.Layout.Readers(file)) == 0:
		return false
	}
	return r.t.Reaches(s, file)
}

// baseline runs the suites that the change reaches.
func (r *run) baseline(ctx context.Context, o *outcome) error {
	r.t.Observer.Stage("running the tests as they are")
	suites := r.reached()
	for _, s := range r.t.Suites {
		if len(s.Files) > 0 && !slices.Contains(suites, s) {
			r.t.Note(s.Name, report.Unreached)
		}
	}
	err := r.t.Isolated(r.branch.CodeFiles(), func() error {
		return pool.Each(ctx, r.t.Pool, suites, func(ctx context.Context, s *lang.Suite) error {
			return r.runSuite(ctx, s)
		})
	})
	if err != nil {
		return err
	}
	var statuses []string
	for _, s := range suites {
		first, _ := r.t.Baseline(s)
		if err := r.findReds(ctx, s, first); err != nil {
			return err
		}
		for _, test := range first.Tests {
			statuses = append(statuses, map[runner.Status]string{runner.Passed: "passed", runner.Skipped: "skipped", runner.Failed: "failed", runner.Unfinished: "failed"}[test.Status])
		}
	}
	slices.Sort(statuses)
	o.report.Conclusion = report.Tally("test", statuses)
	if len(r.reds) == 0 && r.untested() {
		return errors.New(r.whyUntested())
	}
	return nil
}

func (r *run) whyUntested() string {
	for _, h := range r.branch.Hunks {
		if !h.Inert && !r.t.Built(r.t.Layout, h.File) {
			return "no test ran on the changed code: " + h.File + " is not built here. Give --tags, or check it on the system that it is for"
		}
	}
	return "no test ran on the changed code. Write one; or, if there are some, " + lang.AddSuite
}

// patience is how many times --timeout a suite may take before its old version is asked how long it should.
const patience = 3

// runSuite runs a suite under limits that fit it, so that a hang does not take the ten minutes of a run whose cost is not known.
func (r *run) runSuite(ctx context.Context, s *lang.Suite) error {
	dir, err := r.t.Repo.StoreDir()
	if err != nil {
		return err
	}
	shelf, key := store.Shelf[proc.Usage]{Dir: filepath.Join(dir, "costs")}, fmt.Sprintf("%.8x", sha256.Sum256([]byte(s.Name)))
	usual, _ := shelf.Get(key)
	limits := r.t.Limits(proc.Usage{})
	limits.CPU, limits.Idle = patience*(r.Timeout+usual.CPU), patience*(r.Timeout+usual.Wall)
	result, err := r.t.Once(ctx, r.t.Current, s, engine.Scenario{Limits: limits, Alone: true})
	if err != nil {
		return err
	} else if result.End == proc.Exited && !result.Cut {
		r.t.SetBaseline(s, result)
		_ = shelf.Put(key, result.Usage) // at worst the old version is asked next time
		return nil
	}
	if result.End != proc.Exited {
		before, err := r.t.Code(r.branch.OldTree())
		if err != nil {
			return err
		}
		defer before.Close()
		old, err := r.t.Run(ctx, before, s, engine.Scenario{Limits: r.t.Limits(proc.Usage{}), Alone: true})
		if usual, limits = old.Usage, r.t.Limits(old.Usage); err != nil || !old.Passed { // there is nothing to go by
			usual, limits = proc.Usage{}, r.t.Limits(proc.Usage{})
		}
		limits.Memory = r.t.Limits(proc.Usage{}).Memory
	}
	if result, err = r.t.Run(ctx, r.t.Current, s, engine.Scenario{Limits: limits, Alone: true}); err != nil {
		return err
	} else if result.Passed {
		_ = shelf.Put(key, result.Usage)
	} else if usual != (proc.Usage{}) {
		result.Usage = usual // later limits must not grow with a hang
	}
	r.t.SetBaseline(s, result)
	return nil
}

// untested reports whether the change alters source code, and no test has run that could tell of any of it.
func (r *run) untested() bool {
	hunks := slices.DeleteFunc(slices.Clone(r.branch.Hunks), func(h *branch.Hunk) bool {
		return h.Inert || source.LanguageOf(h.File) == source.Data || !r.t.Layout.Has(h.File)
	})
	return len(hunks) > 0 && !slices.ContainsFunc(hunks, func(h *branch.Hunk) bool {
		built := r.t.Built(r.t.Layout, h.File)
		return slices.ContainsFunc(r.t.Suites, func(s *lang.Suite) bool {
			first, ran := r.t.Baseline(s)
			if s.Compiled() && !built {
				return false
			} else if !ran { // that none reaches some Go is for mutate to report
				return s.Compiled() && isGo(h.File) && len(s.Files) > 0
			}
			return slices.ContainsFunc(first.Tests, func(t runner.Test) bool { return t.Status == runner.Passed }) && r.t.Exercises(s, h.File)
		})
	})
}

// findReds repeats a run that was not green, and asks the old tree whose doing that is.
func (r *run) findReds(ctx context.Context, s *lang.Suite, first runner.Result) error {
	if len(failures(first))+len(first.Faults) == 0 {
		return nil
	} else if len(first.Tests) == 0 {
		r.reds = append(r.reds, red{suite: s, failure: first.Faults[0]})
		return nil
	}
	repeat := func(code *engine.Code, results ...runner.Result) ([]runner.Result, error) {
		for len(results) < redRuns {
			result, err := r.t.Run(ctx, code, s, engine.Scenario{Limits: r.t.Limits(first.Usage), Alone: true})
			if err != nil {
				return nil, err
			}
			results = append(results, result)
		}
		return results, nil
	}
	now, err := repeat(r.t.Current, first)
	if err != nil {
		return err
	}
	before := sync.OnceValues(func() ([]runner.Result, error) {
		code, err := r.t.Code(r.branch.OldTree())
		if err != nil {
			return nil, err
		}
		defer code.Close()
		return repeat(code)
	})
	if sound := slices.IndexFunc(now, func(result runner.Result) bool { return len(result.Faults) == 0 }); sound < 0 {
		r.reds = append(r.reds, red{suite: s, failure: first.Faults[0]})
	} else if sound > 0 { // the fault may have kept tests from running
		r.t.Note("some tests of "+s.Name, report.FlakyStart.With(report.Gist(first.Faults[0].Message)))
		if now, err = repeat(r.t.Current, now[sound:]...); err != nil {
			return err
		}
	}
	for _, test := range failures(now[0]) {
		tally := engine.Outcomes(s, now, test.Name)
		if !tally.Red() {
			r.t.Note(test.Name, report.Flaky)
			continue
		}
		old, err := before()
		if err != nil && ctx.Err() != nil {
			return err
		}
		was := engine.Outcomes(s, old, test.Name)
		r.reds = append(r.reds, red{s, test.Name, tally.Failures[0], was.Green(), was.Denied})
	}
	return nil
}

func failures(result runner.Result) []runner.Test {
	return slices.DeleteFunc(slices.Clone(result.Tests), func(t runner.Test) bool { return t.Status != runner.Failed })
}

// unrun says why no test can be run, if that is so.
func (r *run) unrun() report.Reason {
	return unless(r.outcome(baselineStage).Status != report.StagePartial, report.TestsNotRun)
}

// red says why the tests can tell nothing of changed code, if that is so.
func (r *run) red() report.Reason {
	if len(r.reds) > 0 {
		return report.TestsRed
	}
	return r.unrun()
}

// unbuilt says why the Go code cannot be read, if that is so.
func (r *run) unbuilt() report.Reason {
	return unless(!slices.ContainsFunc(r.reds, func(d red) bool { return d.suite.Compiled() && d.failure.Phase == runner.Build }), report.CodeBroken)
}

// tellReds reports the reds that prove has not.
func (r *run) tellReds(rep *report.Report, proved []report.Test) {
	var old []string
	for _, d := range r.reds {
		at := engine.Place(r.t.Layout, d.failure)
		switch {
		case slices.ContainsFunc(proved, func(t report.Test) bool {
			return t.Status == "not-green" && (t.Name == d.test || d.test == "" && (t.Package == d.suite.Name || t.Message == d.failure.Message))
		}):
		case d.broken:
			message := fmt.Sprintf("The change breaks %s.\n%s", d.suite.Short(d.test), report.Gist(d.failure.Message))
			if d.failure.Kind == runner.Hang {
				message += "; if it is only slower, raise --timeout"
			}
			rep.Add(report.Finding{Kind: "not-green", Level: report.LevelFail, File: at.File, Line: at.Line, Tests: []string{d.test}, Message: message,
				Command: r.command("prove", "--run", d.suite.Pattern(d.test))}, "")
		case d.denied != "":
			rep.Problems = append(rep.Problems, fmt.Sprintf("%s is red; fix that first. It could not be tried without the change: %s.\n%s",
				d.suite.Short(d.test), d.denied, report.Gist(d.failure.Message)))
		case d.test != "":
			old = append(old, d.suite.Short(d.test))
		default:
			said := strings.TrimPrefix(at.String()+": "+report.Gist(d.failure.Message), ": ") + lang.Advice(d.failure.Message)
			if !slices.ContainsFunc(rep.Problems, func(problem string) bool { return strings.HasSuffix(problem, "\n"+said) }) {
				rep.Problems = append(rep.Problems, fmt.Sprintf("The tests of %s do not run; fix that first:\n%s", d.suite.Name, said))
			}
		}
	}
	if at := slices.IndexFunc(r.branch.Changes, func(c workspace.Change) bool { return c.Special }); at >= 0 && len(old) > 0 {
		rep.Problems = append(rep.Problems, fmt.Sprintf("Red with the change: %s. Fix that first. The cause may be %s, since a link or a submodule is not taken back.",
			report.List(old), branch.Path(r.branch.Changes[at])))
	} else if len(old) > 0 {
		rep.Problems = append(rep.Problems, fmt.Sprintf("Red with the change, and not green without it: %s. Fix that first; --skip leaves a test out.", report.List(old)))
	}
}
