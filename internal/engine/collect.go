package engine

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// collect asks each runner which files it takes tests from. Names have only suggested where to start one.
//
// A file that several runners take belongs to one suite: a declared one before an assumed one, and then the innermost.
func (e *Engine) collect(ctx context.Context) error {
	c := collection{
		owners: map[string]*lang.Suite{}, files: map[string]layout.Collected{},
		listed: map[*lang.Suite]bool{}, again: map[*lang.Suite][]string{},
	}
	for _, s := range e.Suites {
		if !s.Traits().Lists {
			c.keepGuess(s)
		}
	}
	var silent []*lang.Suite
	for _, assumed := range []bool{false, true} {
		suites := slices.DeleteFunc(slices.Clone(e.Suites), func(s *lang.Suite) bool {
			return !s.Traits().Lists || s.Assumed != assumed || assumed && c.ownsAll(s.Files)
		})
		slices.SortStableFunc(suites, func(a, b *lang.Suite) int { return cmp.Compare(depth(b.Dir), depth(a.Dir)) })
		answers := make([]*runner.Result, len(suites))
		err := e.Parallel(ctx, len(suites), func(ctx context.Context, i int) error {
			answers[i] = e.list(ctx, suites[i])
			return nil
		})
		if err != nil {
			return err
		}
		for i, s := range suites {
			if answers[i] == nil {
				silent = append(silent, s)
			} else {
				c.add(e.Layout, s, answers[i].Files)
			}
		}
	}
	// A guess gives way to any answer. An assumed suite keeps none where the project around it has answered.
	for _, s := range silent {
		around := func(outer *lang.Suite) bool {
			return c.listed[outer] && !outer.Assumed && outer.Language() == s.Language() &&
				layout.Within(outer.Dir, s.Dir)
		}
		if !s.Assumed || !slices.ContainsFunc(e.Suites, around) {
			c.keepGuess(s)
		}
	}
	e.applyCollection(c)
	return nil
}

// list returns a runner's answer, or nil if it gives none.
func (e *Engine) list(ctx context.Context, s *lang.Suite) *runner.Result {
	scenario := Scenario{Selection: runner.Selection{List: true}, Limits: e.Limits(proc.Usage{})}
	result, err := e.once(ctx, e.Current, s, scenario)
	if _, missing := errors.AsType[*report.UsageError](err); missing && len(s.Files) == 0 {
		e.NoteUnchecked("which files "+s.Name+" takes tests from", report.NotListed.With(report.Gist(err.Error())))
		return &result // nothing suggests that it has any
	} else if err != nil {
		return nil // such as a missing runner, which matters only if the suite is run, and is reported then
	} else if !result.Passed {
		why := "it did not finish"
		if len(result.Faults) > 0 {
			why = report.Gist(result.Faults[0].Message)
		}
		e.NoteUnchecked("which files "+s.Name+" takes tests from", report.NotListed.With(why))
		return nil
	}
	return &result
}

// A collection gathers the runners' answers.
type collection struct {
	owners map[string]*lang.Suite
	files  map[string]layout.Collected
	listed map[*lang.Suite]bool // the suites whose runners have answered
	// again has the files of each later command of a [lang.SeriesDriver] that an earlier one takes too.
	again map[*lang.Suite][]string
}

func (c collection) ownsAll(files []string) bool {
	return len(files) > 0 && !slices.ContainsFunc(files, func(file string) bool { return c.owners[file] == nil })
}

// keepGuess leaves a suite the files that their names suggest.
func (c collection) keepGuess(s *lang.Suite) {
	for _, file := range s.Files {
		c.owners[file] = cmp.Or(c.owners[file], s)
	}
}

// add takes in a runner's answer. A file that git ignores still runs with its suite, but no change can touch it.
func (c collection) add(tree *layout.Layout, s *lang.Suite, files []runner.TestFile) {
	c.listed[s] = true
	for _, f := range files {
		if owner := c.owners[f.Path]; owner != nil && owner != s && owner.Dir == s.Dir && owner.Runner == s.Runner {
			c.again[s] = append(c.again[s], f.Path)
		}
		if c.owners[f.Path] != nil || !tree.Has(f.Path) && !tree.IsIgnored(f.Path) {
			continue
		}
		c.owners[f.Path], c.files[f.Path] = s, layout.WholeFile
		if f.InSource {
			c.files[f.Path] = layout.InSource
		}
	}
}

// applyCollection gives the suites and the layout the answers, and drops the suites that are left with no file.
func (e *Engine) applyCollection(c collection) {
	owned := c.again
	for file, s := range c.owners {
		owned[s] = append(owned[s], file)
	}
	e.orphans = slices.DeleteFunc(e.orphans, func(file string) bool {
		if l, can := lang.Of(file).(lang.Ignorer); can && c.owners[file] == nil && l.Ignores(e.Layout, file) {
			c.files[file] = layout.LeftOut
			return true
		}
		return c.owners[file] != nil
	})
	e.Suites = slices.DeleteFunc(e.Suites, func(s *lang.Suite) bool {
		if !s.Traits().Lists {
			return false
		}
		for _, file := range s.Files {
			if c.owners[file] == nil {
				c.files[file] = layout.LeftOut
			}
		}
		hadFiles := len(s.Files) > 0
		s.Files, s.Listed = slices.Sorted(slices.Values(owned[s])), c.listed[s]
		return len(s.Files) == 0 && (s.Listed || hadFiles)
	})
	e.Layout.SetCollected(c.files)
}

func depth(dir string) int {
	if dir == "." {
		return 0
	}
	return len(dir)
}
