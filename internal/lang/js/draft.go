package js

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/interpreted"
	"github.com/plumbline-dev/plumbline/internal/lang/js/babel"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/lang/target"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

var _ lang.TestWriter = (*Language)(nil)

// A writerRequest is what write/write.cjs is told. Files are from the root.
type writerRequest struct {
	Root      string         `json:"root"`
	TestFiles []string       `json:"test_files"`
	Missed    []missedMutant `json:"missed"`
	// Observed has what the probes of an earlier answer have seen. With it, only assertions are drafted.
	Observed map[string]string `json:"observed"`
	// Format is all that it does, if there is any.
	Format []unformatted `json:"format"`
}

type missedMutant struct {
	mutant.Mutant
	Witness       *mutant.Witness `json:"witness"`
	Tests         []testPlace     `json:"tests"`
	IsTypeChecked bool            `json:"is_type_checked"`
}

type testPlace struct {
	File string `json:"file"`
	Line int    `json:"line"` // 0 if it is not known
}

type writerAnswer struct {
	Drafts []struct {
		plan
		Mutants                                       []string
		Shape, File, Subject, Call, Got, Mutated, Key string
	}
	Probes    map[string][]part
	Formatted []string
	Errors    []string // faults of the program, each of which has cost some drafts
}

var shapes = map[string]lang.Shape{"row": lang.Row, "assertion": lang.Assertion, "test": lang.NewTest}

// Draft implements [lang.TestWriter].
func (l *Language) Draft(
	ctx context.Context, env *lang.Env, missed []report.Mutant, observe lang.Observe,
) ([]lang.Draft, error) {
	var request writerRequest
	suites := l.suitesIn(env)
	for _, s := range suites {
		request.TestFiles = append(request.TestFiles, s.Files...)
	}
	slices.Sort(request.TestFiles)
	request.TestFiles = slices.DeleteFunc(slices.Compact(request.TestFiles), func(file string) bool {
		return !env.Layout.IsTest(file)
	})
	for _, m := range missed {
		own := missedMutant{m.Mutant, m.Witness, []testPlace{}, compilerFor(env, m.File) != ""}
		for _, name := range m.Tests {
			if file := lang.SplitName(name, Separator).File; env.Layout.IsTest(file) {
				own.Tests = append(own.Tests, placeOf(env.Layout, file, name))
			}
		}
		request.Missed = append(request.Missed, own)
	}
	answer, err := l.askWriter(ctx, env, request)
	if err != nil || len(answer.Probes) == 0 {
		return answer.drafts(nil), err
	}
	probes := withParts(env.Layout, answer.Probes)
	if request.Observed, err = observe(ctx, probes); err != nil || len(request.Observed) == 0 {
		return answer.drafts(nil), err
	}
	assertions, err := l.askWriter(ctx, env, request)
	return append(answer.drafts(nil), assertions.drafts(probes)...), err
}

func placeOf(tree *layout.Layout, file, test string) testPlace {
	if d := (Names{}).Locate(tree, nil, runner.Test{Name: test}); d != nil {
		return testPlace{file, d.Line()}
	}
	return testPlace{File: file}
}

// drafts returns the distinct ones. Mutants that have the same witness share a draft.
func (a writerAnswer) drafts(probes layout.Variant) (all []lang.Draft) {
	for _, d := range a.Drafts {
		isSame := func(other lang.Draft) bool {
			return other.File == d.File && other.Mutated == d.Mutated && reflect.DeepEqual(other.Plan, d.plan)
		}
		if at := slices.IndexFunc(all, isSame); at >= 0 {
			all[at].Mutants = append(all[at].Mutants, d.Mutants...)
			continue
		}
		own := lang.Draft{
			Mutants: d.Mutants, Shape: shapes[d.Shape], File: d.File, Subject: d.Subject,
			Call: d.Call, Got: d.Got, Mutated: d.Mutated, Key: d.Key, Plan: d.plan,
		}
		if probes != nil {
			own.Probes = layout.Variant{d.File: probes[d.File]}
		}
		all = append(all, own)
	}
	return all
}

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
	byPath := map[string][]byte{}
	for name, text := range files {
		byPath[env.Repo.Path(name)] = text
	}
	overlay, err := env.Snapshot().Overlay(byPath)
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
