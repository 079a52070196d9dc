package python

// This file runs the project's own formatter and type checker over the files that suggest has written.

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/lang/target"
	"github.com/plumbline-dev/plumbline/internal/proc"
)

// A tool is a program that a project may have set up.
type tool struct {
	name  string
	args  []string
	signs *regexp.Regexp // in one of toolFiles, after its name
}

var (
	toolFiles = []string{
		"pyproject.toml", "setup.cfg", ".pre-commit-config.yaml", "ruff.toml", ".ruff.toml", "mypy.ini", ".mypy.ini",
	}
	formatters = []tool{
		{"black", []string{"--quiet"}, regexp.MustCompile(`(?m)^\[tool\.black\]|id: black\b`)},
		{"ruff", []string{"format", "--quiet", "--no-cache"},
			regexp.MustCompile(`(?m)^\[tool\.ruff|ruff-format|^\.?ruff\.toml`)},
	}
	typeChecker = tool{
		"mypy", []string{"--follow-imports=silent", "--no-pretty", "--no-color-output", "--hide-error-context"},
		regexp.MustCompile(`(?m)^\[(tool\.)?mypy\]`),
	}
	typeError = regexp.MustCompile(`(?m)^(.+?):(\d+):(?:\d+:)* error: (.*)$`)
)

// find returns the tool's program, if a suite's project has set it up and it is installed.
func (t tool) find(env *lang.Env, s *lang.Suite) (program string) {
	_, used := layout.Above(s.Dir, func(dir string) bool {
		return slices.ContainsFunc(toolFiles, func(name string) bool {
			text := env.Layout.Text(path.Join(dir, name))
			return text != nil && t.signs.MatchString(name+"\n"+string(text))
		})
	})
	beside := filepath.Join(filepath.Dir(s.Driver.(pythonDriver).python().Program.Path), t.name)
	for _, name := range []string{beside, t.name} {
		if found, err := exec.LookPath(name); err == nil && used {
			return found
		}
	}
	return ""
}

// run starts it on some files, which it puts in a copy. It returns what it prints, and the files as it leaves them.
func (t tool) run(
	ctx context.Context, env *lang.Env, s *lang.Suite, files layout.Variant,
) (output []byte, after layout.Variant, _ error) {
	after = layout.Variant{}
	overlay, err := env.Overlay(files)
	if err != nil {
		return nil, nil, err
	}
	err = env.WithWorker(ctx, s, func(w *target.Worker) error {
		if err := w.Copy.Restore(ctx, overlay); err != nil {
			return err
		}
		l := env.Launch(w, s, nil)
		cache := filepath.Join(w.Copy.Scratch, t.name)
		spec := proc.Spec{
			Path: t.find(env, s), Args: slices.Clone(t.args), Dir: l.Dir,
			Env:     proc.SetEnv(l.Env, "PYTHONDONTWRITEBYTECODE=1", "BLACK_CACHE_DIR="+cache, "MYPY_CACHE_DIR="+cache),
			Sandbox: env.Policy(w, s, false), Limits: env.Limits(proc.Usage{}),
		}
		for _, file := range slices.Sorted(maps.Keys(files)) {
			spec.Args = append(spec.Args, filepath.Join(l.Root, file))
		}
		result, err := w.Keeper.Run(ctx, spec)
		output = result.Stdout
		for file := range files {
			text, unread := os.ReadFile(filepath.Join(l.Root, file))
			after[file], err = text, errors.Join(err, unread)
		}
		return errors.Join(err, w.Copy.Restore(ctx, nil))
	})
	return output, after, err
}

// Format implements [lang.TestWriter]. Each version of a file lies beside it, so that one start does them all.
func (l *Language) Format(ctx context.Context, env *lang.Env, written []layout.Variant) error {
	suites := l.suitesIn(env)
	beside := func(file string, n int) string {
		return path.Join(path.Dir(file), fmt.Sprintf("plumbline_%d_%s", n, path.Base(file)))
	}
	for _, s := range suites {
		at := slices.IndexFunc(formatters, func(t tool) bool { return t.find(env, s) != "" })
		versions := layout.Variant{}
		for n, files := range written {
			for file, text := range files {
				if suiteOfFile(suites, file) == s {
					versions[beside(file, n)] = text
				}
			}
		}
		if at < 0 || len(versions) == 0 {
			continue
		}
		_, formatted, err := formatters[at].run(ctx, env, s, versions)
		if err != nil {
			return err
		}
		for n, files := range written {
			for file := range files {
				if text, done := formatted[beside(file, n)]; done {
					files[file] = text
				}
			}
		}
	}
	return nil
}

// Check implements [lang.TestWriter]. A file that has type errors as it is counts as one that the project leaves out.
func (l *Language) Check(ctx context.Context, env *lang.Env, written layout.Variant) (all []runner.Failure, _ error) {
	suites := l.suitesIn(env)
	for _, s := range suites {
		own, saved := layout.Variant{}, layout.Variant{}
		for file, text := range written {
			if suiteOfFile(suites, file) == s && env.Layout.Has(file) {
				own[file], saved[file] = text, env.Layout.Text(file)
			}
		}
		if len(own) == 0 || typeChecker.find(env, s) == "" {
			continue
		}
		now, err := typeErrors(ctx, env, s, own)
		var old []runner.Failure
		if err == nil && len(now) > 0 {
			old, err = typeErrors(ctx, env, s, saved)
		}
		if err != nil {
			return nil, err
		}
		all = append(all, slices.DeleteFunc(now, func(f runner.Failure) bool {
			return slices.ContainsFunc(old, func(o runner.Failure) bool { return o.File == f.File })
		})...)
	}
	return all, nil
}

func typeErrors(
	ctx context.Context, env *lang.Env, s *lang.Suite, files layout.Variant,
) (all []runner.Failure, _ error) {
	output, _, err := typeChecker.run(ctx, env, s, files)
	for _, match := range typeError.FindAllStringSubmatch(string(output), -1) {
		line, _ := strconv.Atoi(match[2]) // it is digits
		if file := path.Join(s.Dir, filepath.ToSlash(match[1])); files[file] != nil {
			all = append(all, runner.Failure{Message: match[3], File: file, Stack: []runner.Frame{{File: file, Line: line}}})
		}
	}
	return all, err
}
