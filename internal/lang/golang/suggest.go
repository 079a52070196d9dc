package golang

import (
	"bytes"
	"context"
	"errors"
	"maps"
	"path"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/gotest"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/writer"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/lang/target"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// Draft implements [lang.TestWriter].
func (Language) Draft(
	ctx context.Context, env *lang.Env, missed []report.Mutant, observe lang.Observe,
) (drafts []lang.Draft, _ error) {
	usable, _ := Projects(env) // the others have no mutants
	for _, p := range usable {
		own := slices.DeleteFunc(slices.Clone(missed), func(m report.Mutant) bool { return !InProject(env, p, m.File) })
		if len(own) == 0 {
			continue
		}
		w := env.Workers()[0]
		if err := w.Copy.Restore(ctx, nil); err != nil {
			return nil, err
		}
		whole, err := load.LoadWhole(ctx, p, w, env.Repo.Root, nil, writer.Standard)
		if broken, ok := errors.AsType[*target.BuildError](err); ok { // in a package that the mutants did not need
			env.NotChecked(report.DraftUnfit.With(report.Gist(broken.Output)).About("tests for " + own[0].File))
			continue
		} else if err != nil {
			return nil, err
		}
		whole.AddTests()
		project := &writer.Project{Whole: whole, Tree: env.Layout, Importer: whole.Import}
		calls, rest, err := project.FromWitnesses(ctx, own, observe)
		if err != nil {
			return nil, err
		}
		assertions, err := project.FromProbes(ctx, rest, observe)
		if err != nil {
			return nil, err
		}
		drafts = slices.Concat(drafts, calls, assertions)
	}
	return drafts, nil
}

// Write implements [lang.TestWriter].
func (Language) Write(env *lang.Env, drafts []lang.Draft, form lang.Form) (layout.Variant, error) {
	return writer.Write(env.Layout, drafts, form)
}

// Format has nothing to do, since Write formats as gofmt does.
func (Language) Format(context.Context, *lang.Env, []layout.Variant) error { return nil }

// Check runs go vet. It leaves out the form [lang.Apart], whose copies of old tests repeat what vet has against those.
func (Language) Check(ctx context.Context, env *lang.Env, written layout.Variant) (faults []runner.Failure, _ error) {
	dirs := map[string]string{} // a file in each
	for file, text := range written {
		if !bytes.Contains(text, []byte(lang.DraftPrefix)) {
			dirs[path.Dir(file)] = file
		}
	}
	for _, dir := range slices.Sorted(maps.Keys(dirs)) {
		for _, p := range projectsWith(env, dirs[dir]) {
			now, err := vet(ctx, env, p, dir, written)
			var old []runner.Failure
			if len(now) > 0 && err == nil {
				old, err = vet(ctx, env, p, dir, nil)
			}
			if err != nil {
				return nil, err
			}
			for _, f := range old {
				isSame := func(other runner.Failure) bool { return other.Message == f.Message }
				if at := slices.IndexFunc(now, isSame); at >= 0 {
					now = slices.Delete(now, at, at+1)
				}
			}
			faults = append(faults, now...)
		}
	}
	return faults, nil
}

// vet returns what go vet has against the package in a folder, with some files replaced.
func vet(
	ctx context.Context, env *lang.Env, p *load.Project, dir string, files layout.Variant,
) (faults []runner.Failure, _ error) {
	overlay, err := env.Overlay(files)
	if err != nil {
		return nil, err
	}
	err = env.WithWorker(ctx, &lang.Suite{}, func(w *target.Worker) error {
		if err := w.Copy.Restore(ctx, overlay); err != nil {
			return err
		}
		spec := p.Go(w.Copy, "vet", w.Copy.Path(env.Repo.Path(dir)))
		_, err := w.Keeper.Output(ctx, spec)
		if failed, ok := errors.AsType[*proc.ExitError](err); ok {
			result := runner.Result{Faults: gotest.BuildFaults(failed.Stderr, spec.Dir)}
			result.Rewrite(w.Copy.Original, w.Copy.OriginalPaths)
			faults, err = result.Faults, nil
		}
		return err
	})
	return faults, err
}
