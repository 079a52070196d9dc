package junit

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// Runner runs the user's own command, whole, and reads the JUnit XML that it writes.
type Runner struct{}

func (Runner) Name() string        { return "junit" }
func (Runner) Traits() lang.Traits { return lang.Traits{} }

// separators are what various runners put between the groups of a test's name.
var separators = regexp.MustCompile(`::| > `)

func (Runner) Identify(_ *lang.Suite, test string) lang.TestID {
	return lang.TestID{Short: test, Path: separators.Split(test, -1)}
}

func (Runner) NameOf(_ *lang.Suite, d *source.Decl) string { return lang.UsualName(d) }

// Locate looks in the file that the report names, or else in the one that best fits the test's name.
func (Runner) Locate(tree *layout.Layout, s *lang.Suite, test runner.Test) (best *source.Decl) {
	name, _, _ := strings.Cut(test.Name, "[")
	words := source.Words(name)
	if len(words) == 0 {
		return nil
	}
	namesTest := func(t source.Token) bool {
		isTitle := t.Kind == source.String && len(t.Text) > 3 && strings.HasSuffix(name, t.Value())
		return isTitle || t.Text == words[len(words)-1]
	}
	bestFit := 0
	for _, file := range s.Files {
		f, fit := tree.Source(file), 0
		if f == nil {
			continue
		}
		if file == test.File {
			fit += 4
		}
		if slices.Contains(words, layout.Stem(file)) || strings.Contains(test.Name, path.Base(file)) {
			fit += 2
		}
		d := f.Root
		if at := slices.IndexFunc(f.Tokens, namesTest); at >= 0 {
			d = f.Around(f.Tokens[at].Line)
			fit++
		}
		if fit > bestFit {
			best, bestFit = d, fit
		}
	}
	return best
}

func (Runner) Open(_ context.Context, env *lang.Env, s *lang.Suite) lang.Driver {
	at := slices.IndexFunc(env.Config.Suites, func(c config.Suite) bool { return c.Name == s.Fixture })
	return driver{env.Config.Suites[at]}
}

type driver struct{ config.Suite }

// defaultReport is the file that $PLUMBLINE_JUNIT names.
func defaultReport(j lang.Job) string { return filepath.Join(j.Scratch, "junit.xml") }

// reports returns the report files that exist.
func (d driver) reports(j lang.Job) ([]string, error) {
	if d.Report == "" {
		return filepath.Glob(defaultReport(j))
	}
	base, pattern := doublestar.SplitPattern(d.Report)
	files, err := doublestar.Glob(os.DirFS(filepath.Join(j.Dir, base)), pattern, doublestar.WithFilesOnly())
	for i, file := range files {
		files[i] = filepath.Join(j.Dir, base, file)
	}
	return files, err
}

func (d driver) Prepare(_ context.Context, j lang.Job) (proc.Spec, []runner.Failure, error) {
	stale, err := d.reports(j)
	for _, file := range stale {
		err = errors.Join(err, os.Remove(file))
	}
	spec := proc.Shell(d.Run, "")
	spec.Dir = j.Dir
	spec.Env = proc.SetEnv(j.Env, "PLUMBLINE_JUNIT="+defaultReport(j), "PYTHONDONTWRITEBYTECODE=1")
	return spec, nil, errors.Join(err, j.Worker.Copy.TouchOverlay())
}

// notFound is a shell's exit code for a program that is not there.
const notFound = 127

func (d driver) Read(j lang.Job, p proc.Result) (runner.Result, error) {
	files, err := d.reports(j)
	switch {
	case err != nil:
		return runner.Result{}, err
	case len(files) == 0 && p.ExitCode == notFound && !j.Code.Changed:
		return runner.Result{}, report.Usagef("the command of suite %q cannot be run: %s", d.Name, runner.Tail(p.Stdout))
	case len(files) == 0 && p.OK():
		return runner.Result{}, fmt.Errorf("the command of suite %q passed, but wrote no report; "+
			"have it write to $PLUMBLINE_JUNIT, or name its file in report", d.Name)
	case len(files) == 0 || p.End != proc.Exited:
		fault := runner.Ending(p)
		fault.Phase = runner.Build
		return runner.Result{End: p.End, Usage: p.Usage, Seen: p.Seen, Faults: []runner.Failure{fault}}, nil
	}
	var all []runner.Event
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			return runner.Result{}, err
		}
		events, err := Read(filepath.Base(file), bytes.NewReader(text))
		if err != nil {
			return runner.Result{}, fmt.Errorf("the report of suite %q: %w", d.Name, err)
		}
		all = append(all, events...)
	}
	return Collect(p, all), nil
}
