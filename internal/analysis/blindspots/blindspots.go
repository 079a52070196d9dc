// Package blindspots finds what a covered, mutation-proof Go suite still cannot fail on, from one recorded run of it.
package blindspots

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/analysis/survey"
	"github.com/plumbline-dev/plumbline/internal/config/accepted"
	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/lang/golang"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/checks"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/record"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// An analysis adds what it needs to the plan, and returns what makes its findings after the run.
type analysis func(*study) (conclude func())

var analyses = []analysis{deadAssertions, fakeDrift, untriedCombinations}

// A study is one project's recorded run.
type study struct {
	*survey.Survey
	program *checks.Program
	whole   *load.Whole
	plan    record.Plan
	needed  map[*load.File]bool    // the analyses want every run of these files' code
	tests   map[string]runner.Test // by full name, after the run
	spared  bool                   // a suite was not run, since it has nothing to do with the change
}

// Run looks at the packages that the patterns name, or with none at all of the repository's.
func Run(ctx context.Context, o survey.Options, patterns []string, observer report.Observer) (*report.Report, error) {
	return survey.Do(ctx, "blindspots", accepted.Blindspots, o, observer, func(s *survey.Survey) error {
		s.Args, s.Partial = append(s.Args, patterns...), len(patterns) > 0 || o.Skip != ""
		s.NoteOtherLanguages(report.NotGo)
		projects, err := golang.Projects(s.Env())
		if len(patterns) > 0 || len(projects) == 0 && err == nil {
			projects, err = s.ProjectHere(ctx)
		}
		if err != nil {
			return err
		}
		return look(ctx, s, projects, patterns)
	})
}

// In looks, in an open trial, at all packages of some projects.
func In(ctx context.Context, t *engine.Engine, o survey.Options, projects []*load.Project) error {
	return survey.In(ctx, t, accepted.Blindspots, o, func(s *survey.Survey) error { return look(ctx, s, projects, nil) })
}

func look(ctx context.Context, s *survey.Survey, projects []*load.Project, patterns []string) error {
	ran, spared := 0, false
	for _, project := range projects {
		st := &study{Survey: s, needed: map[*load.File]bool{}, tests: map[string]runner.Test{}}
		if err := st.do(ctx, project, patterns); err != nil {
			return err
		}
		ran += len(slices.DeleteFunc(slices.Collect(maps.Values(st.tests)), func(t runner.Test) bool { return t.Status != runner.Passed }))
		spared = spared || st.spared
	}
	if ran == 0 && spared {
		s.Note("the change", report.NoGoTestNeeded)
	} else if ran == 0 {
		return errors.New("no test ran, so there is nothing to look at; check the packages, --tags and --skip")
	}
	return nil
}

func (s *study) do(ctx context.Context, project *load.Project, patterns []string) (err error) {
	if s.whole, err = s.Load(ctx, project, patterns, nil); err != nil {
		return err
	}
	s.whole.AddTests()
	s.program = checks.New(s.whole)
	s.NoteUnread(s.whole)
	for _, f := range s.whole.Tests {
		for _, test := range load.TestsIn(f) {
			s.plan.Test(test)
		}
	}
	var conclusions []func()
	for _, analyse := range analyses {
		conclusions = append(conclusions, analyse(s))
	}
	s.spareEmbedded()
	if err := s.record(ctx, project); err != nil {
		return err
	}
	for _, conclude := range conclusions {
		conclude()
	}
	return nil
}

// chosen reports whether a file is in a package that was asked for, or is one of its tests.
func (s *study) chosen(f *load.File) bool {
	return s.whole.Chosen[packageOf(f)]
}

// packageOf returns the import path of a file's package, or of the one that it tests.
func packageOf(f *load.File) string { return strings.TrimSuffix(checks.TestName(f, ""), ".") }

func (s *study) touched(fn *checks.Func) bool { return s.Touched(survey.SpanOf(fn.File, fn.FuncDecl)) }
