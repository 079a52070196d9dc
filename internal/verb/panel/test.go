package panel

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
	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/verb/prove"
	"github.com/plumbline-dev/plumbline/internal/verb/review"
)

// testRuns is how often a reviewer's test must give one result.
const testRuns = 3

// A showing is what a reviewer's file of tests has shown.
type showing struct {
	suite    *lang.Suite // nil if there is nothing to run
	file     string
	baseline runner.Result

	failing, green, catching []string
	unknown                  bool // it could not be run to a verdict
	detail                   string
}

func untried(reason string) showing {
	return showing{unknown: true, detail: "The test could not be judged: " + strings.TrimSuffix(report.Gist(reason), ".") + "."}
}

// prepareTest finds a test's place and suite, and how that fares without it.
func (r *run) prepareTest(ctx context.Context, h *hearing) showing {
	file, l := h.Test.File, r.t.Layout
	if !filepath.IsLocal(file) || slices.Contains(strings.Split(strings.ToLower(file), "/"), ".git") || !l.IsTest(file) || strings.TrimSpace(h.Test.Text) == "" {
		return showing{detail: fmt.Sprintf("The test shows nothing: it needs a text, and a file that is named as this project's tests are; it has %q.", file)}
	}
	s := untried("the round was interrupted")
	s.file, _ = review.Place(l.Text, *h.Test)
	if s.suite = r.t.SuiteOf(ctx, file); s.suite == nil {
		return untried(engine.NoRunner.Text)
	}
	var known bool
	if s.baseline, known = r.t.Baseline(s.suite); !known && slices.Contains(r.t.Suites, s.suite) && (len(s.suite.Files) > 0 || s.suite.Compiled() || !s.suite.Selects()) {
		var err error
		if s.baseline, err = r.t.Run(ctx, r.t.Current, s.suite, engine.Scenario{Limits: r.t.Limits(proc.Usage{}), Alone: true}); err != nil {
			return untried(err.Error())
		}
		r.t.SetBaseline(s.suite, s.baseline)
	}
	if faults := engine.FaultsOf(s.baseline, s.file); len(faults) > 0 {
		return untried("the tests of " + s.suite.Name + " do not run without it either: " + faults[0].Message)
	}
	return s
}

// A result is how one of the reviewer's tests has fared.
type result struct {
	engine.Tally
	name  string
	said  string // where and how it failed
	wrong string // why that is not its own reason
}

func (t result) own() bool { return t.Red() && t.wrong == "" }

// tryTest runs a test on the code, and if it passes on the probes that the suite misses. If the one that it catches is another's, it returns that.
func (r *run) tryTest(ctx context.Context, h *hearing, missed []*hearing) (lender *hearing) {
	s := &h.test
	if s.suite == nil {
		return nil
	}
	results, fault, err := r.runTest(ctx, h, nil)
	if err != nil {
		*s = untried(err.Error())
		return nil
	}
	s.unknown, s.detail = false, "The test shows nothing: the runner took up no new test from it."
	if fault != "" {
		s.detail = "The test shows nothing: it does not build or load: " + fault
	}
	var odd []result
	for _, t := range results {
		switch {
		case t.own():
			if s.failing = append(s.failing, t.name); len(s.failing) == 1 {
				s.detail = fmt.Sprintf("Its test %s fails: %s", s.suite.Short(t.name), t.said)
			}
		case t.Green():
			s.green = append(s.green, t.name)
		default:
			odd = append(odd, t)
		}
	}
	switch {
	case len(s.failing) > 0:
		return nil
	case len(odd) > 0 && odd[0].Red():
		s.detail = fmt.Sprintf("Its test %s is red, but not in its own check: it %s: %s", s.suite.Short(odd[0].name), odd[0].wrong, odd[0].said)
	case len(odd) > 0 && odd[0].Mixed():
		s.unknown, s.detail = true, fmt.Sprintf("Its test %s fails only in %d of %d runs: %s", s.suite.Short(odd[0].name), odd[0].Reds, odd[0].Runs, odd[0].said)
	case len(odd) > 0:
		s.detail = fmt.Sprintf("Its test %s is skipped.", s.suite.Short(odd[0].name))
	case len(s.green) > 0:
		s.detail = "Its test passes."
	}
	if len(s.green) == 0 {
		return nil
	} else if h.Probe != nil {
		missed = slices.DeleteFunc(slices.Clone(missed), func(other *hearing) bool { return other != h })
	}
	for _, other := range missed {
		results, _, err := r.runTest(ctx, h, other.catch.Edit)
		if err != nil {
			*s = untried(err.Error())
			return nil
		}
		for _, t := range results {
			if t.own() && slices.Contains(s.green, t.name) {
				s.catching = append(s.catching, t.name)
			}
		}
		if s.detail = "Its test passes, with that edit too."; len(s.catching) > 0 {
			s.detail = fmt.Sprintf("Its test %s catches that.", s.suite.Short(s.catching[0]))
			return other
		} else if other != h {
			s.detail = "Its test passes."
		}
	}
	return nil
}

// runTest runs a reviewer's tests on the code with an edit, which may be nil. A fault says why they did not run.
func (r *run) runTest(ctx context.Context, h *hearing, edit layout.Variant) (results []result, fault string, err error) {
	s, variant := h.test, layout.Variant{h.test.file: []byte(h.Test.Text)}
	maps.Copy(variant, edit)
	code, err := r.t.Code(variant)
	if err != nil {
		return nil, "", err
	}
	defer code.Close()
	usual := s.baseline.Usage
	usual.Wall++ // a suite with no tests yet still needs a deadline
	request, declared := engine.Scenario{Limits: r.t.Limits(usual), Alone: true}, map[string]*source.Decl{}
	if s.suite.Compiled() {
		for _, d := range code.Layout.Source(s.file).Root.Children {
			if name := s.suite.Name + "." + d.Name; d.Role == source.Test {
				request.Only, declared[name] = append(request.Only, name), d
			}
		}
	} else if s.suite.Selects() {
		request.Files = []string{s.file}
	}
	var runs []runner.Result
	for len(runs) < testRuns && (len(runs) == 0 || len(runs[0].Tests) > 0) {
		run, err := r.t.Run(ctx, code, s.suite, request)
		if err != nil {
			return nil, "", err
		}
		if denial := run.Denial(); denial != "" {
			return nil, "", errors.New(denial)
		}
		runs = append(runs, run)
	}
	if faults := runs[0].Faults; len(faults) > 0 {
		fault = report.Gist(faults[0].Message)
	}
	for _, test := range runs[0].Tests {
		decl := declared[test.Name]
		if !s.suite.Compiled() {
			decl = s.suite.Locate(code.Layout, test)
		}
		// A test that the project has is no news, unless it is this evidence, saved; or it passes there and is altered here.
		old := engine.Outcome(s.suite, s.baseline, test.Name)
		saved := r.among(h.Failing, test.Name) || r.among(h.Catching, test.Name)
		if !saved && (old.Reds > 0 || old.Runs > 0 && !s.suite.Selects()) || decl == nil && s.suite.Compiled() {
			continue
		}
		t := result{Tally: engine.Outcomes(s.suite, runs, test.Name), name: test.Name}
		if t.Reds > 0 {
			at, message, wrong := prove.Blame(code.Layout, decl, t.Tally)
			t.said, t.wrong = strings.TrimPrefix(at.String()+": "+report.Gist(message), ": "), wrong
		}
		results = append(results, t)
	}
	return results, fault, nil
}
