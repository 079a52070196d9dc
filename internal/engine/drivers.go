package engine

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/engine/pool"
	"github.com/plumbline-dev/plumbline/internal/lang/js/node"
	"github.com/plumbline-dev/plumbline/internal/lang/junit"
	"github.com/plumbline-dev/plumbline/internal/lang/python/pytest"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// A hooked driver starts a runner that has nothing to build, and reports events.
type hooked struct{}

func (hooked) prepare(_ context.Context, _ *Engine, j job) (spec proc.Spec, _ []runner.Failure, err error) {
	switch tool := j.suite.Tool; {
	case tool.Missing != nil:
		err = tool.Missing
	case j.suite.Runner == config.Pytest:
		spec, err = pytest.Spec(tool.Command, j.Launch)
	default:
		spec, err = node.Spec(j.suite.Runner, j.worker.Copy.Path(tool.Script), tool.Options, j.Launch)
	}
	return spec, nil, err
}

func (hooked) read(_ *Engine, j job, p proc.Result) (runner.Result, error) {
	list, err := events(j)
	return runner.Collect(p, list, nil), err
}

func (t *Engine) findPytest(ctx context.Context, dir string, contents *pool.Contents) (tool Tool) {
	contents.Skip = append(contents.Skip, pytest.Environments(t.Repo.Root, t.abs(dir))...)
	tool.Command, tool.Missing = pytest.Find(ctx, t.Keeper, t.Repo.Root, t.abs(dir))
	return tool
}

func (t *Engine) findNode(name, dir string, contents *pool.Contents) Tool {
	script, modules, err := node.Find(name, t.abs(dir))
	if err == nil {
		contents.Extra = append(contents.Extra, modules)
	}
	return Tool{Script: script, Options: node.OptionsOf(name, t.manifest(dir).Scripts.Test), Missing: err}
}

// A junitDriver runs the user's own command, whole, and reads what that writes.
type junitDriver struct{ config.Suite }

func (d junitDriver) reports(j job) ([]string, error) {
	if d.Report == "" {
		return filepath.Glob(filepath.Join(j.Scratch, "junit.xml"))
	}
	base, pattern := doublestar.SplitPattern(d.Report)
	files, err := doublestar.Glob(os.DirFS(filepath.Join(j.Dir, base)), pattern, doublestar.WithFilesOnly())
	for i, file := range files {
		files[i] = filepath.Join(j.Dir, base, file)
	}
	return files, err
}

func (d junitDriver) prepare(_ context.Context, _ *Engine, j job) (proc.Spec, []runner.Failure, error) {
	stale, err := d.reports(j)
	for _, file := range stale {
		err = errors.Join(err, os.Remove(file))
	}
	err = errors.Join(err, j.worker.Copy.Freshen())
	spec := proc.Shell(d.Run, "")
	spec.Dir, spec.Env = j.Dir, proc.SetEnv(j.Env, "PLUMBLINE_JUNIT="+filepath.Join(j.Scratch, "junit.xml"), "PYTHONDONTWRITEBYTECODE=1")
	return spec, nil, err
}

// notFound is a shell's exit code for a program that is not there.
const notFound = 127

func (d junitDriver) read(t *Engine, j job, p proc.Result) (runner.Result, error) {
	files, err := d.reports(j)
	switch {
	case err != nil:
		return runner.Result{}, err
	case len(files) == 0 && p.ExitCode == notFound && j.code == t.Current:
		return runner.Result{}, report.Usagef("the command of suite %q cannot be run: %s", d.Name, runner.Tail(p.Stdout))
	case len(files) == 0 && p.OK():
		return runner.Result{}, fmt.Errorf("the command of suite %q passed, but wrote no report; have it write to $PLUMBLINE_JUNIT, or name its file in report", d.Name)
	case len(files) == 0 || p.End != proc.Exited:
		fault := runner.Ending(p)
		fault.Phase = runner.Build
		return runner.Result{End: p.End, Usage: p.Usage, Seen: p.Seen, Faults: []runner.Failure{fault}}, nil
	}
	var all []runner.Event
	for _, file := range files {
		f, err := os.Open(file)
		if err != nil {
			return runner.Result{}, err
		}
		list, err := junit.Read(filepath.Base(file), f)
		if f.Close(); err != nil {
			return runner.Result{}, fmt.Errorf("the report of suite %q: %w", d.Name, err)
		}
		all = append(all, list...)
	}
	return runner.Collect(p, append(all, runner.Event{Event: "done"}), nil), nil
}
