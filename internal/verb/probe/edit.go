package probe

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"
	"mvdan.cc/sh/v3/syntax"

	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// prepare makes the edit and picks the suites, or finds the probe invalid.
func (a *attempt) prepare(ctx context.Context, t *engine.Engine) (err error) {
	l := a.ground.code.Layout
	if a.Patch == "" {
		err = a.replace(l)
	} else {
		err = a.patch(ctx, t, l)
	}
	if err == nil && !slices.ContainsFunc(slices.Collect(maps.Keys(a.edit)), func(file string) bool {
		return a.edit[file] == nil || l.Source(file) == nil || !source.Same(l.Source(file), source.Parse(file, a.edit[file]))
	}) {
		err = errors.New("it changes no code")
	}
	for file, text := range a.edit {
		if broken := shellError(file, text); broken != nil && shellError(file, l.Text(file)) == nil {
			err = fmt.Errorf("the code does not build with it: %w", broken)
		}
	}
	if err != nil {
		a.invalid, a.edit = err.Error(), nil
		return ctx.Err()
	}
	v := maps.Clone(a.ground.variant)
	maps.Copy(v, a.edit)
	if a.code, err = t.Code(v); err != nil {
		return err
	}
	named, testable := slices.Concat(a.Red, a.Green), t.Testable()
	for _, s := range t.Suites {
		reaches, holds := false, false
		for file := range a.edit {
			// A package without tests must still build.
			holds = holds || s.Compiled() && s.Dir == path.Dir(file)
			reaches = reaches || t.Reaches(s, file) && slices.Contains(testable, s)
		}
		if len(named) > 0 && s.Compiled() {
			reaches = slices.ContainsFunc(slices.Collect(maps.Keys(s.Declared(t.Layout))), func(test string) bool {
				return slices.ContainsFunc(named, func(name string) bool { return names(s, name, test) || strings.Contains(name, s.Short(test)+"/") })
			})
		}
		if holds || reaches {
			a.suites = append(a.suites, s)
		}
	}
	return nil
}

// shellError parses a shell script, whose tests would only see a slip in it as some wrong output.
func shellError(file string, text []byte) (err error) {
	if extension := path.Ext(file); extension == ".sh" || extension == ".bash" {
		_, err = syntax.NewParser().Parse(bytes.NewReader(text), file)
	}
	return err
}

func (a *attempt) replace(l *layout.Layout) error {
	a.place.File = a.File
	if l.Text(a.File) == nil {
		return fmt.Errorf("there is no file %s", a.File)
	}
	edited, line, err := source.Replace(a.File, l.Text(a.File), a.Find, *a.Replace)
	if err == nil {
		a.place.Line, a.edit = line, layout.Variant{a.File: edited}
	}
	return err
}

// patch has git apply the patch, in a folder that holds only the files that it names.
func (a *attempt) patch(ctx context.Context, t *engine.Engine, l *layout.Layout) error {
	homes := []string{t.Repo.Root}
	if a.Source != config.Name {
		homes = []string{filepath.Dir(a.Source), t.Repo.Root}
	}
	file := a.Patch
	for _, home := range homes {
		if _, err := os.Stat(filepath.Join(home, a.Patch)); err == nil && file == a.Patch && !filepath.IsAbs(file) {
			file, _ = filepath.Abs(filepath.Join(home, a.Patch))
		}
	}
	text, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	parts, _, err := gitdiff.Parse(bytes.NewReader(text))
	if err != nil || len(parts) == 0 {
		return fmt.Errorf("%s is not a patch as git diff writes one", a.Patch)
	}
	dir, err := os.MkdirTemp(t.Pool.Workers[0].Copy.Scratch, "patch")
	if err != nil {
		return err
	}
	a.edit = layout.Variant{}
	for _, part := range parts {
		for _, name := range []string{part.OldName, part.NewName} {
			if !bytes.Contains(text, []byte("diff --git ")) { // whose parser leaves the first folder on
				_, name, _ = strings.Cut(name, "/")
			}
			if !filepath.IsLocal(name) {
				continue
			}
			if a.edit[name] = nil; l.Text(name) != nil {
				err = errors.Join(err, os.MkdirAll(filepath.Join(dir, path.Dir(name)), 0o700), os.WriteFile(filepath.Join(dir, name), l.Text(name), 0o600))
			}
			if a.place.File == "" && len(part.TextFragments) > 0 {
				a.place = runner.Frame{File: name, Line: int(part.TextFragments[0].OldPosition + part.TextFragments[0].LeadingContext)}
			}
		}
	}
	if err == nil {
		_, err = t.Keeper.Output(ctx, proc.Spec{Path: "git", Dir: dir, Args: []string{"apply", "--whitespace=nowarn", file},
			Env: proc.SetEnv(workspace.Environ(), "GIT_CEILING_DIRECTORIES="+filepath.Dir(dir))})
	}
	if refused, ok := errors.AsType[*proc.ExitError](err); ok {
		return fmt.Errorf("%s does not apply: %s", a.Patch, report.Gist(refused.Stderr))
	}
	for name := range a.edit {
		text, unread := os.ReadFile(filepath.Join(dir, name))
		if a.edit[name] = text; !errors.Is(unread, os.ErrNotExist) { // it is nil if the patch removes it
			err = errors.Join(err, unread)
		}
	}
	return err
}
