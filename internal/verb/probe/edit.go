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

	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// prepare makes the edit and picks the suites, or finds the probe invalid.
func (p *probeRun) prepare(ctx context.Context, e *engine.Engine) (err error) {
	tree := p.base.code.Layout
	if p.Patch == "" {
		err = p.replace(tree)
	} else {
		err = p.patch(ctx, e, tree)
	}
	if err == nil {
		err = checkEdit(tree, p.edit)
	}
	if err != nil {
		p.invalid, p.edit = err.Error(), nil
		return ctx.Err()
	}
	v := maps.Clone(p.base.variant)
	maps.Copy(v, p.edit)
	if p.code, err = e.Code(v); err != nil {
		return err
	}
	testable := e.Testable()
	for _, s := range e.Suites {
		if p.needs(e, s, slices.Contains(testable, s)) {
			p.suites = append(p.suites, s)
		}
	}
	return nil
}

// checkEdit refuses an edit that changes no code, or that adds a syntax error which no runner would report.
func checkEdit(tree *layout.Layout, edit layout.Variant) error {
	changesCode := false
	for file, text := range edit {
		if err := lang.HiddenSyntaxError(file, text); err != nil && lang.HiddenSyntaxError(file, tree.Text(file)) == nil {
			return fmt.Errorf("%s: %w", doesNotBuild, err)
		}
		old := tree.Source(file)
		changesCode = changesCode || text == nil || old == nil || !source.Same(old, tree.Parse(file, text))
	}
	if !changesCode {
		return errors.New("it changes no code")
	}
	return nil
}

// needs reports whether a suite has to run for the probe.
func (p *probeRun) needs(e *engine.Engine, s *lang.Suite, hasTests bool) bool {
	reaches := false
	for file := range p.edit {
		if s.Compiled() && s.Dir == path.Dir(file) { // it must still build, even if it has no tests
			return true
		}
		reaches = reaches || hasTests && e.Reaches(s, file)
	}
	named := slices.Concat(p.Red, p.Green)
	if len(named) == 0 || !s.Traits().StaticTests {
		return reaches
	}
	for test := range s.Declared(e.Layout) {
		if slices.ContainsFunc(named, func(written string) bool { return namesTest(s, test, written) }) {
			return true
		}
	}
	return false
}

// namesTest reports whether what a user wrote names a test or one of its subtests.
func namesTest(s *lang.Suite, test, written string) bool {
	return s.IsCalled(test, written) || strings.Contains(written, s.Short(test)+"/")
}

func (p *probeRun) replace(tree *layout.Layout) error {
	p.place.File = p.File
	if tree.Text(p.File) == nil {
		return fmt.Errorf("there is no file %s", p.File)
	}
	edited, line, err := source.Replace(p.File, tree.Text(p.File), p.Find, *p.Replace)
	if err == nil {
		p.place.Line, p.edit = line, layout.Variant{p.File: edited}
	}
	return err
}

// patchPath looks for the patch beside the file that declares the probe, and then from the root.
func (p *probeRun) patchPath(root string) (string, error) {
	dirs := []string{root}
	if p.Source != config.Name {
		dirs = []string{filepath.Dir(p.Source), root}
	}
	for _, dir := range dirs {
		if _, err := os.Stat(filepath.Join(dir, p.Patch)); err == nil && !filepath.IsAbs(p.Patch) {
			return filepath.Abs(filepath.Join(dir, p.Patch))
		}
	}
	return p.Patch, nil
}

// patch makes the edit of a probe that has a patch.
func (p *probeRun) patch(ctx context.Context, e *engine.Engine, tree *layout.Layout) error {
	file, err := p.patchPath(e.Repo.Root)
	if err != nil {
		return err
	}
	text, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	parts, _, err := gitdiff.Parse(bytes.NewReader(text))
	if err != nil || len(parts) == 0 {
		return fmt.Errorf("%s is not a patch as git diff writes one", p.Patch)
	}
	p.edit = layout.Variant{}
	for _, part := range parts {
		for _, name := range []string{part.OldName, part.NewName} {
			if !bytes.Contains(text, []byte("diff --git ")) { // for which the parser leaves the first folder on
				_, name, _ = strings.Cut(name, "/")
			}
			if !filepath.IsLocal(name) {
				continue
			}
			p.edit[name] = tree.Text(name)
			if p.place.File == "" && len(part.TextFragments) > 0 {
				first := part.TextFragments[0]
				p.place = runner.Frame{File: name, Line: int(first.OldPosition + first.LeadingContext)}
			}
		}
	}
	err = gitApply(ctx, e, file, p.edit)
	if refused, ok := errors.AsType[*proc.ExitError](err); ok {
		return fmt.Errorf("%s does not apply: %s", p.Patch, report.Gist(refused.Stderr))
	}
	return err
}

// gitApply changes some files by a patch. Git works in a folder that holds only those.
func gitApply(ctx context.Context, e *engine.Engine, patch string, files layout.Variant) error {
	dir := e.Scratch("patch")
	err := os.MkdirAll(dir, 0o700)
	for name, text := range files {
		if file := filepath.Join(dir, name); text != nil {
			err = errors.Join(err, os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(file, text, 0o600))
		}
	}
	if err != nil {
		return err
	}
	_, err = e.Keeper.Output(ctx, proc.Spec{
		Path: "git", Dir: dir, Args: []string{"apply", "--whitespace=nowarn", patch},
		Env: proc.SetEnv(workspace.Environ(), "GIT_CEILING_DIRECTORIES="+filepath.Dir(dir)),
	})
	if err != nil {
		return err
	}
	for name := range files {
		files[name], err = os.ReadFile(filepath.Join(dir, name))
		if err != nil && !errors.Is(err, os.ErrNotExist) { // else the patch removes it, and it is nil
			return err
		}
	}
	return nil
}
