package rigged

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// run makes one run of a variant. One that is stopped is listed as not checked, and neither passes nor fails.
func (j *judge) run(
	ctx context.Context, s *lang.Suite, v layout.Variant, asked runner.Selection,
) (runner.Result, error) {
	code, err := j.engine.Code(v)
	if err != nil {
		return runner.Result{}, err
	}
	defer code.Close()
	limits := j.engine.Limits(proc.Usage{})
	if baseline, _ := j.engine.Baseline(s); baseline.Passed {
		limits = lang.PlainLimits(baseline.Usage, j.engine.Memory)
	}
	result, err := j.engine.Once(ctx, code, s, engine.Scenario{Selection: asked, Limits: limits, Alone: true})
	if err == nil && result.End != proc.Exited {
		j.engine.NoteUnchecked("whether a failure shows in "+s.Name, report.PlantUnfinished)
	}
	return result, err
}

func isBuilt(r runner.Result) bool {
	return !slices.ContainsFunc(r.Faults, func(f runner.Failure) bool { return f.Phase == runner.Build })
}

// passes and fails go by the exit status alone, as whoever runs the tests does.
func passes(r runner.Result) bool { return r.End == proc.Exited && r.ExitCode == 0 && isBuilt(r) }
func fails(r runner.Result) bool  { return r.End == proc.Exited && r.ExitCode != 0 }

// selection asks for the tests of some plants, and has the runner load some more files.
func selection(s *lang.Suite, plants []plant, more ...string) (asked runner.Selection) {
	for _, p := range plants {
		if s.Compiled() {
			asked.Only = append(asked.Only, p.names...)
		}
		more = append(more, p.File.Path)
	}
	if s.Selects() && !s.Compiled() {
		asked.Files = slices.Compact(slices.Sorted(slices.Values(more)))
	}
	return asked
}

// A command is a driver for a command that has no hook in it.
type command func(lang.Job) (proc.Spec, error)

func (c command) Prepare(_ context.Context, j lang.Job) (proc.Spec, []runner.Failure, error) {
	spec, err := c(j)
	if spec.Path == "" {
		err = cmp.Or(err, errNoCommand)
	}
	return spec, nil, err
}

func (command) Read(_ lang.Job, p proc.Result) (runner.Result, error) {
	return runner.NewResult(p), nil
}

var errNoCommand = errors.New("the suite has no command of its own")

// as returns a suite that is like another, but for its command.
func as(s *lang.Suite, dir string, c command) *lang.Suite {
	return &lang.Suite{Name: s.Name, Runner: s.Runner, Dir: dir, Files: s.Files, Fixture: s.Fixture, Driver: c}
}

func plainSpec(s *lang.Suite, job lang.Job) (proc.Spec, error) {
	driver, has := s.Driver.(lang.PlainDriver)
	if !has {
		return proc.Spec{}, nil
	}
	job.Scratch = filepath.Join(job.Scratch, "plain") // a runner that stays still needs its hooks
	if err := os.MkdirAll(job.Scratch, 0o700); err != nil {
		return proc.Spec{}, err
	}
	return driver.PlainSpec(job.Worker.Copy, job.Launch)
}

// runPlain runs a suite's runner as the project starts it. Where there is no other way, the hooked run is that way.
func (j *judge) runPlain(
	ctx context.Context, s *lang.Suite, v layout.Variant, asked runner.Selection,
) (runner.Result, error) {
	plain := as(s, s.Dir, func(job lang.Job) (proc.Spec, error) { return plainSpec(s, job) })
	if baseline, known := j.engine.Baseline(s); known {
		j.engine.SetBaseline(plain, baseline)
	}
	result, err := j.run(ctx, plain, v, asked)
	if errors.Is(err, errNoCommand) {
		return j.run(ctx, s, v, asked)
	}
	return result, err
}

// scriptOf returns a suite that runs a suspect's script. Its programs are found beside the runner of another suite.
func scriptOf(x *Suspect, s *lang.Suite) *lang.Suite {
	return as(s, x.dir, func(job lang.Job) (proc.Spec, error) {
		env := proc.SetEnv(job.Env, x.script.Env...)
		plain, err := plainSpec(s, job)
		if filepath.IsAbs(plain.Path) {
			env = proc.Prepend(env, "PATH", filepath.Dir(plain.Path))
		}
		spec := proc.Shell(report.Command{Args: x.script.Args}.String(), "")
		spec.Dir, spec.Env = job.Dir, env
		return spec, errors.Join(err, job.Worker.Copy.TouchOverlay())
	})
}
