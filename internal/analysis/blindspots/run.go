package blindspots

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/plumbline-dev/plumbline/internal/analysis/survey"
	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/engine/pool"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// suites returns those that may reach a chosen package; of a change, only those that may run a needed file.
func (s *study) suites() (suites []*lang.Suite) {
	holds := func(suite *load.Suite) bool {
		for f := range s.needed {
			if s.links(suite, f) || suite.Indirect && !strings.HasSuffix(f.Rel, "_test.go") {
				return true
			}
		}
		return false
	}
	for _, suite := range s.Suites {
		at := slices.IndexFunc(s.whole.Suites, func(other *load.Suite) bool { return other.Rel == suite.Dir })
		switch {
		case !suite.Compiled() || at < 0:
		case s.OfChange() && !holds(s.whole.Suites[at]):
			s.spared = true
		default:
			suites = append(suites, suite)
		}
	}
	return suites
}

// links reports whether a file may be in a suite's binary. Only for a chosen package is that known.
func (s *study) links(suite *load.Suite, f *load.File) bool {
	return suite.ImportPath == packageOf(f) || !strings.HasSuffix(f.Rel, "_test.go") && (suite.Links[packageOf(f)] || !s.chosen(f))
}

// embedded reports whether a program holds a file's text, which probes would change.
func (s *study) embedded(f *load.File) bool {
	return slices.ContainsFunc(s.whole.Suites, func(suite *load.Suite) bool { return slices.Contains(suite.Embeds, f.Path) })
}

// spareEmbedded takes the probes out of the embedded files, so that those look as if nothing had run them.
func (s *study) spareEmbedded() {
	for _, f := range slices.Concat(s.program.Code, s.program.Tests) {
		if !s.embedded(f) {
			continue
		}
		if s.plan.Spare(f); s.chosen(f) && s.Touched(survey.SpanOf(f, f.Syntax)) {
			s.NoteFile(f.Rel, report.Embedded)
		}
	}
}

// record runs the suites with the plan's probes in the code.
func (s *study) record(ctx context.Context, project *load.Project) error {
	suites, log := s.suites(), filepath.Join(s.Pool.Workers[0].Copy.Scratch, "recording")
	variant := layout.Variant{}
	for file, text := range s.plan.Files(project.Modules[0], log) {
		rel, _ := filepath.Rel(s.Repo.Root, file) // both are absolute
		if rel = filepath.ToSlash(rel); !strings.HasSuffix(rel, "_test.go") || slices.ContainsFunc(suites, func(suite *lang.Suite) bool { return suite.Dir == path.Dir(rel) }) {
			variant[rel] = text
		}
	}
	code, err := s.Code(variant)
	if err != nil {
		return err
	}
	defer code.Close()
	s.Observer.Stage("recording the tests")
	var mu sync.Mutex
	results := map[*lang.Suite]runner.Result{}
	err = pool.Each(ctx, s.Pool, suites, func(ctx context.Context, suite *lang.Suite) error {
		result, err := s.run(ctx, code, suite)
		mu.Lock()
		defer mu.Unlock()
		results[suite] = result
		return err
	})
	if err != nil {
		return err
	}
	for _, suite := range suites {
		if err := s.keep(ctx, suite, results[suite]); err != nil {
			return err
		}
	}
	events, err := os.ReadFile(log)
	if s.plan.Read(events); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return errors.Join(err, os.Remove(log))
}

func (s *study) run(ctx context.Context, code *engine.Code, suite *lang.Suite) (runner.Result, error) {
	return s.Run(ctx, code, suite, engine.Scenario{Limits: s.Limits(proc.Usage{}), Unconfined: true})
}

// keep takes in the result of a recorded run, and looks into its failures.
func (s *study) keep(ctx context.Context, suite *lang.Suite, result runner.Result) error {
	var failed []string
	for _, test := range result.Tests {
		if s.tests[test.Name] = test; test.Status == runner.Failed {
			failed = append(failed, test.Name)
		} else if test.Status == runner.Skipped {
			s.Note(test.Name, report.SkipsItself)
		}
	}
	if len(failed)+len(result.Faults) == 0 {
		return nil
	}
	// Whose fault is it? A test may need the earlier ones, so all run.
	plain, err := s.run(ctx, s.Current, suite)
	if err != nil {
		return err
	}
	switch culprits := slices.DeleteFunc(plain.Tests, func(t runner.Test) bool { return t.Status != runner.Failed }); {
	case len(culprits) > 0:
		return fmt.Errorf("%s fails, and a red suite shows no blind spots; fix it, or leave it out with --skip %s", culprits[0].Name, suite.Short(culprits[0].Name))
	case len(plain.Faults) > 0:
		return fmt.Errorf("the tests of %s do not run; fix that first:\n%s", suite.Name, plain.Faults[0].Message)
	case len(result.Faults) > 0:
		return fmt.Errorf("the tests of %s run, but not with Plumbline's probes in them; please report this:\n%s", suite.Name, result.Faults[0].Message)
	}
	for _, name := range failed {
		s.Note(name, report.FailedWhenRecorded)
	}
	return nil
}
