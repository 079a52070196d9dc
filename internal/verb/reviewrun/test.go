package reviewrun

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/verb/prove"
	"github.com/plumbline-dev/plumbline/internal/verb/review"
)

// A testFile is a reviewer's file of tests, with its results.
type testFile struct {
	suite    *lang.Suite // nil if there is nothing to run
	file     string
	baseline runner.Result

	failing, green, catching []string
	unknown                  bool // it could not be run to a verdict
	detail                   string
}

func inconclusive(reason string) testFile {
	reason = strings.TrimSuffix(report.Gist(reason), ".")
	return testFile{unknown: true, detail: "The test could not be judged: " + reason + "."}
}

// prepareTest finds a test's place and suite, and runs that suite without it.
func (r *run) prepareTest(ctx context.Context, e *evidence) testFile {
	file, l := e.Test.File, r.engine.Layout
	inGit := slices.Contains(strings.Split(strings.ToLower(file), "/"), ".git")
	if !filepath.IsLocal(file) || inGit || !l.IsTest(file) || strings.TrimSpace(e.Test.Text) == "" {
		return testFile{detail: fmt.Sprintf("The test shows nothing: it needs a text, "+
			"and a file that is named as this project's tests are; it has %q.", file)}
	}
	s := inconclusive("the round was interrupted")
	s.file, _ = review.FileFor(l, l.Text, *e.Test)
	if s.suite = r.engine.SuiteOf(ctx, file); s.suite == nil {
		return inconclusive(engine.NoRunner.Text)
	}
	// A runner that is given no test file has nothing to load, unless it builds or runs the user's own command.
	isEmpty := len(s.suite.Files) == 0 && s.suite.Selects() && !s.suite.Compiled()
	if slices.Contains(r.engine.Suites, s.suite) && !isEmpty {
		var err error
		if s.baseline, err = r.engine.RunBaseline(ctx, s.suite); err != nil {
			return inconclusive(err.Error())
		}
	}
	if faults := engine.FaultsOf(s.baseline, s.file); len(faults) > 0 {
		return inconclusive("the tests of " + s.suite.Name + " do not run without it either: " + faults[0].Message)
	}
	return s
}

// A result is that of one of the reviewer's tests.
type result struct {
	engine.Tally
	name    string
	failure string // where and how it failed
	wrong   string // why that failure is not of its own check
}

func (t result) failsOwnCheck() bool { return t.Red() && t.wrong == "" }

// tryTest runs a test on the code, and if it passes on the probes that the suite misses.
// It returns the finding whose probe it catches, or nil.
func (r *run) tryTest(ctx context.Context, e *evidence, missed []*evidence) *evidence {
	s := &e.test
	if s.suite == nil {
		return nil
	}
	results, fault, err := r.runTest(ctx, e, nil)
	if err != nil {
		*s = inconclusive(err.Error())
		return nil
	}
	s.classify(results, fault)
	if len(s.failing) > 0 || len(s.green) == 0 {
		return nil
	} else if e.Probe != nil {
		missed = slices.DeleteFunc(slices.Clone(missed), func(other *evidence) bool { return other != e })
	}
	for _, other := range missed {
		results, _, err := r.runTest(ctx, e, other.catch.Edit)
		if err != nil {
			*s = inconclusive(err.Error())
			return nil
		}
		for _, t := range results {
			if t.failsOwnCheck() && slices.Contains(s.green, t.name) {
				s.catching = append(s.catching, t.name)
			}
		}
		switch {
		case len(s.catching) > 0:
			s.detail = fmt.Sprintf("Its test %s catches that.", s.suite.Short(s.catching[0]))
			return other
		case other == e:
			s.detail = "Its test passes, with that edit too."
		default:
			s.detail = "Its test passes."
		}
	}
	return nil
}

// classify takes in the results on the code as it is, and describes the worst.
func (s *testFile) classify(results []result, fault string) {
	var failing, others []result
	for _, t := range results {
		switch {
		case t.failsOwnCheck():
			failing = append(failing, t)
			s.failing = append(s.failing, t.name)
		case t.Green():
			s.green = append(s.green, t.name)
		default:
			others = append(others, t)
		}
	}
	s.unknown = len(failing) == 0 && len(others) > 0 && others[0].Mixed()
	switch notGreen := append(failing, others...); {
	case len(notGreen) > 0:
		s.detail = "Its test " + s.suite.Short(notGreen[0].name) + " " + notGreen[0].describe()
	case len(s.green) > 0:
		s.detail = "Its test passes."
	case fault != "":
		s.detail = "The test shows nothing: it does not build or load: " + fault
	default:
		s.detail = "The test shows nothing: the runner took up no new test from it."
	}
}

// describe is for a test that is not green.
func (t result) describe() string {
	switch {
	case t.failsOwnCheck():
		return "fails: " + t.failure
	case t.Red():
		return fmt.Sprintf("is red, but not in its own check: it %s: %s", t.wrong, t.failure)
	case t.Mixed():
		return fmt.Sprintf("fails only in %d of %d runs: %s", t.Reds, t.Runs, t.failure)
	}
	return "is skipped."
}

// runTest runs a reviewer's tests on the code with an edit, which may be nil. A fault says why they did not run.
func (r *run) runTest(ctx context.Context, e *evidence, edit layout.Variant) (_ []result, fault string, _ error) {
	s := e.test
	variant := layout.Variant{s.file: []byte(e.Test.Text)}
	maps.Copy(variant, edit)
	code, err := r.engine.Code(variant)
	if err != nil {
		return nil, "", err
	}
	defer code.Close()
	usual := s.baseline.Usage
	usual.Wall++ // a suite with no tests yet still needs a deadline
	scenario := engine.Scenario{Limits: r.engine.Limits(usual), Alone: true}
	scenario.Selection = s.suite.SelectFile(code.Layout, s.file)
	runs, err := r.engine.Repeat(ctx, code, s.suite, scenario, func(runs []runner.Result) bool {
		futile := len(runs) > 0 && (len(runs[0].Tests) == 0 || runs[len(runs)-1].Denial() != "")
		return futile || engine.Confirmed(runs)
	})
	if err != nil {
		return nil, "", err
	} else if denial := runs[len(runs)-1].Denial(); denial != "" {
		return nil, "", errors.New(denial)
	}
	if faults := runs[0].Faults; len(faults) > 0 {
		fault = report.Gist(faults[0].Message)
	}
	var results []result
	for _, test := range runs[0].Tests {
		decl, inFile := s.suite.LocateIn(code.Layout, s.file, test)
		if !inFile || !r.isEvidence(e, test.Name) {
			continue
		}
		t := result{Tally: engine.Outcomes(s.suite, runs, test.Name), name: test.Name}
		if t.Reds > 0 {
			at, message, wrong := prove.Diagnose(code.Layout, decl, t.Tally)
			t.failure, t.wrong = strings.TrimPrefix(at.String()+": "+report.Gist(message), ": "), wrong
		}
		results = append(results, t)
	}
	return results, fault, nil
}

// isEvidence reports whether a test is the reviewer's. One that the project has already is not, unless it is this
// evidence, saved; or it passes there, and is run here from the reviewer's file.
func (r *run) isEvidence(e *evidence, test string) bool {
	old := engine.Outcome(e.test.suite, e.test.baseline, test)
	saved := r.containsTest(e.Failing, test) || r.containsTest(e.Catching, test)
	return saved || old.Reds == 0 && (old.Runs == 0 || e.test.suite.Selects())
}
