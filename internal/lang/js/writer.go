package js

// This file runs node for the writer of tests.

import (
	"cmp"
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
	"github.com/plumbline-dev/plumbline/internal/lang/js/babel"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/lang/target"
	"github.com/plumbline-dev/plumbline/internal/proc"
)

func (l *Language) suitesIn(env *lang.Env) []*lang.Suite {
	return slices.DeleteFunc(slices.Clone(env.Suites), func(s *lang.Suite) bool { return s.Language() != l })
}

// askWriter runs write/write.cjs on the working tree.
func (l *Language) askWriter(ctx context.Context, env *lang.Env, r writerRequest) (answer writerAnswer, err error) {
	err = l.inCopy(ctx, env, nil, func(w *target.Worker, node nodeRunner) error {
		dir, err := os.MkdirTemp(w.Copy.Scratch, "write")
		if err != nil {
			return err
		}
		r.Root = w.Copy.Path(env.Repo.Root)
		err = errors.Join(unpack("search", dir), unpack("write", dir), babel.Unpack(dir))
		if err := errors.Join(err, interpreted.WriteJSON(filepath.Join(dir, "request.json"), r)); err != nil {
			return err
		}
		p, err := node(filepath.Join(dir, "write.cjs"))
		if err != nil {
			return err
		}
		text, err := os.ReadFile(filepath.Join(dir, "answer.json"))
		if err != nil {
			return fmt.Errorf("node could not write tests: %s\n%s", runner.Ending(p).Message, runner.Tail(p.Stderr))
		}
		return json.Unmarshal(text, &answer)
	})
	if len(answer.Errors) > 0 {
		env.Observer.Warn("some tests could not be drafted: " + answer.Errors[0])
	}
	return answer, err
}

func unpack(folder, dir string) error {
	inner, err := fs.Sub(programs, folder)
	if err != nil {
		return err
	}
	return os.CopyFS(dir, inner)
}

// A nodeRunner runs a script at the root of a copy, confined as changed code is.
type nodeRunner func(args ...string) (proc.Result, error)

// inCopy does some work in a worker's copy, which has some files changed.
func (l *Language) inCopy(
	ctx context.Context, env *lang.Env, files layout.Variant, work func(*target.Worker, nodeRunner) error,
) error {
	suites := l.suitesIn(env)
	if len(suites) == 0 {
		return nil
	}
	overlay, err := env.Overlay(files)
	if err != nil {
		return err
	}
	return env.WithWorker(ctx, suites[0], func(w *target.Worker) error {
		if err := w.Copy.Restore(ctx, overlay); err != nil {
			return err
		}
		launch := env.Launch(w, suites[0], nil)
		err := work(w, func(args ...string) (proc.Result, error) {
			return w.Keeper.Run(ctx, proc.Spec{
				Path: "node", Args: append([]string{"--no-warnings"}, args...), Dir: launch.Root,
				Env:  proc.SetEnv(launch.Env, "NODE_OPTIONS="),
				Test: true, Sandbox: env.Policy(w, suites[0], true), Limits: env.Limits(proc.Usage{}),
			})
		})
		return cmp.Or(err, w.Copy.Restore(ctx, nil))
	})
}
