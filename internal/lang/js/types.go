package js

import (
	"bytes"
	"context"
	"errors"
	"maps"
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

var (
	compilerError = regexp.MustCompile(`(?m)^(.+?)\((\d+),\d+\): (error TS\d+: .*?)\r?$`)
	configOfTests = regexp.MustCompile(`^tsconfig\.(test|spec|vitest|jest)s?\.json$`)
	anyConfig     = regexp.MustCompile(`^tsconfig\..+\.json$`)
)

// compilerFor returns the project's tsc, if it has settings in or above a file's folder; or "".
func compilerFor(env *lang.Env, file string) string {
	if len(configsFor(env.Layout, file)) == 0 {
		return ""
	}
	return installed(env, file, filepath.Join("typescript", "bin", "tsc"))
}

// configsFor returns the nearest tsconfig.json, and those beside it that are for tests or that it refers to.
func configsFor(tree *layout.Layout, file string) []string {
	hasConfig := func(dir string) bool { return tree.Has(path.Join(dir, "tsconfig.json")) }
	dir, found := layout.Above(path.Dir(file), hasConfig)
	main := path.Join(dir, "tsconfig.json")
	if !found || !IsTypeScript(file) && !bytes.Contains(tree.Text(main), []byte("checkJs")) {
		return nil
	}
	_, references, _ := bytes.Cut(tree.Text(main), []byte(`"references"`))
	return slices.DeleteFunc(slices.Clone(tree.In(dir)), func(other string) bool {
		name := path.Base(other)
		isReferred := anyConfig.MatchString(name) && bytes.Contains(references, []byte(name))
		return other != main && !isReferred && !configOfTests.MatchString(name)
	})
}

// Check implements [lang.TestWriter]. An error counts unless its file has one with the same words already.
func (l *Language) Check(ctx context.Context, env *lang.Env, written layout.Variant) ([]runner.Failure, error) {
	compilers := map[string]string{} // by config
	for file := range written {
		if tsc := compilerFor(env, file); tsc != "" {
			for _, config := range configsFor(env.Layout, file) {
				compilers[config] = tsc
			}
		}
	}
	if len(compilers) == 0 {
		return nil, nil
	}
	faults, err := l.typeErrors(ctx, env, compilers, written)
	faults = slices.DeleteFunc(faults, func(f runner.Failure) bool { return written[f.File] == nil })
	if err != nil || len(faults) == 0 {
		return nil, err
	}
	old, err := l.typeErrors(ctx, env, compilers, nil)
	return slices.DeleteFunc(faults, func(f runner.Failure) bool {
		return slices.ContainsFunc(old, func(o runner.Failure) bool {
			return o.Message == f.Message && (o.File == f.File || !env.Layout.Has(f.File))
		})
	}), err
}

// typeErrors runs tsc for some configs, with some files changed.
func (l *Language) typeErrors(
	ctx context.Context, env *lang.Env, compilers map[string]string, files layout.Variant,
) (faults []runner.Failure, err error) {
	err = l.inCopy(ctx, env, files, func(w *target.Worker, node nodeRunner) error {
		for _, config := range slices.Sorted(maps.Keys(compilers)) {
			p, err := node(w.Copy.Path(compilers[config]), "--project", config, "--noEmit", "--pretty", "false")
			if err != nil {
				return err
			} else if p.End != proc.Exited || p.ExitCode != 0 && !typeError.Match(p.Stdout) {
				return errors.New("tsc could not check the new tests: " + runner.Ending(p).Message)
			}
			for _, match := range compilerError.FindAllStringSubmatch(string(p.Stdout), -1) {
				line, _ := strconv.Atoi(match[2]) // it is digits
				at := runner.Frame{File: filepath.ToSlash(match[1]), Line: line}
				faults = append(faults, runner.Failure{
					Phase: runner.Build, Message: match[3], File: at.File, Stack: []runner.Frame{at},
				})
			}
		}
		return nil
	})
	return faults, err
}
