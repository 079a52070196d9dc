package python

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/interpreted"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/lang/target"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/report"
)

var _ lang.TestWriter = (*Language)(nil)

// A draftRequest is what the programs in the folder suggest are asked, about one suite.
type draftRequest struct {
	Root      string          `json:"root"` // of the repository, in a copy
	Dir       string          `json:"dir"`
	Pytest    bool            `json:"pytest"`
	Files     []string        `json:"files"` // all in Python
	TestFiles []string        `json:"test_files"`
	Mutants   []report.Mutant `json:"mutants"`
	Observed  string          `json:"observed"`
	// Values are what the probes of a first answer have seen. With them, the answer has the drafts that assert those.
	Values map[string]string `json:"values"`
}

type draftAnswer struct {
	Drafts []struct {
		lang.Draft
		interpreted.Pieces
	}
	Probes map[string][]interpreted.Piece // by file
}

// Draft implements [lang.TestWriter].
func (l *Language) Draft(
	ctx context.Context, env *lang.Env, missed []report.Mutant, observe lang.Observe,
) (all []lang.Draft, _ error) {
	suites := l.suitesIn(env)
	for _, s := range suites {
		r := draftRequest{Dir: s.Dir, Pytest: s.Runner == l.usual.Name(), TestFiles: s.Files, Observed: runner.Observed}
		r.Files = slices.DeleteFunc(slices.Clone(env.Layout.Files), func(file string) bool { return lang.Of(file) != l })
		r.Mutants = slices.DeleteFunc(slices.Clone(missed), func(m report.Mutant) bool { return suiteFor(suites, m) != s })
		if len(r.Mutants) == 0 {
			continue
		}
		drafts, err := draftIn(ctx, env, s, r, observe)
		if err != nil {
			return nil, err
		}
		all = append(all, drafts...)
	}
	return all, nil
}

// suitesIn returns those that have tests, and a runner that can be started.
func (*Language) suitesIn(env *lang.Env) []*lang.Suite {
	return slices.DeleteFunc(slices.Clone(env.Suites), func(s *lang.Suite) bool {
		d, own := s.Driver.(pythonDriver)
		return !own || d.python().Missing != nil || len(s.Files) == 0
	})
}

// A pythonDriver is a [Driver], or a runner's own that holds one.
type pythonDriver interface{ python() *Driver }

func (d *Driver) python() *Driver { return d }

// suiteFor returns the suite of a test that reaches a mutant, or else the nearest.
func suiteFor(suites []*lang.Suite, m report.Mutant) *lang.Suite {
	if len(m.Tests) > 0 {
		return suiteOfFile(suites, lang.SplitName(m.Tests[0], Separator).File)
	}
	return suiteOfFile(suites, m.File)
}

func suiteOfFile(suites []*lang.Suite, file string) (nearest *lang.Suite) {
	depth := func(s *lang.Suite) int {
		if layout.Within(s.Dir, file) {
			return len(s.Dir)
		}
		return 0
	}
	for _, s := range suites {
		if slices.Contains(s.Files, file) {
			return s
		}
		if nearest == nil || depth(s) > depth(nearest) {
			nearest = s
		}
	}
	return nearest
}

func draftIn(
	ctx context.Context, env *lang.Env, s *lang.Suite, r draftRequest, observe lang.Observe,
) (drafts []lang.Draft, _ error) {
	first, err := askForDrafts(ctx, env, s, r)
	if err != nil {
		return nil, err
	}
	probes, second := layout.Variant{}, draftAnswer{}
	for file, pieces := range first.Probes {
		probes[file] = interpreted.AddPieces(env.Layout.Text(file), pieces)
	}
	if len(probes) > 0 {
		if r.Values, err = observe(ctx, probes); err == nil && len(r.Values) > 0 {
			second, err = askForDrafts(ctx, env, s, r)
		}
	}
	for _, d := range append(first.Drafts, second.Drafts...) {
		if d.Plan = d.Pieces; d.Draft.Key != "" {
			d.Probes = layout.Variant{d.File: probes[d.File]}
		}
		drafts = append(drafts, d.Draft)
	}
	return drafts, err
}

// askForDrafts runs the programs. They only read the project's files, and import none.
func askForDrafts(ctx context.Context, env *lang.Env, s *lang.Suite, r draftRequest) (a draftAnswer, _ error) {
	dir := env.Scratch("suggest")
	exchange := filepath.Join(dir, "exchange.json") // holds the request, and then the answer
	err := env.WithWorker(ctx, s, func(w *target.Worker) error {
		r.Root = w.Copy.Path(env.Repo.Root)
		spec, missing := s.Driver.(interpreted.Driver).Finder(dir)
		own, err := fs.Sub(programs, "suggest")
		if err := errors.Join(missing, err, w.Copy.Restore(ctx, nil)); err != nil {
			return err
		} else if err := errors.Join(os.CopyFS(dir, own), interpreted.WriteJSON(exchange, r)); err != nil {
			return err
		}
		spec.Dir, spec.Env = filepath.Join(r.Root, s.Dir), proc.SetEnv(spec.Env, "PLUMBLINE_SUGGEST="+exchange)
		result, err := w.Keeper.Run(ctx, spec)
		if err != nil {
			return err
		}
		text, err := os.ReadFile(exchange)
		if err == nil && (json.Unmarshal(text, &a) != nil || a.Drafts == nil) {
			return fmt.Errorf("%s could not draft tests:\n%s", spec.Path, runner.Tail(result.Stderr))
		}
		return err
	})
	return a, err
}

// Write implements [lang.TestWriter].
func (*Language) Write(env *lang.Env, drafts []lang.Draft, form lang.Form) (layout.Variant, error) {
	return interpreted.WritePieces(env.Layout, drafts, form), nil
}
