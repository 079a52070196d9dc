package golang

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/gotest"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/lang/target"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
)

type buildKey struct {
	code *lang.Code
	copy *workspace.Copy // nil if the build serves all
}

// A testBuild is the test binary of one variant of the code. It is made once, and copied for each worker.
type testBuild struct {
	once    sync.Once
	builtIn *workspace.Copy
	path    string // empty if there are no tests
	faults  []runner.Failure
	err     error
	copies  sync.Map // by path
}

// build returns the job's binary, and makes it if it is the first to ask.
func (d *driver) build(ctx context.Context, j lang.Job) *testBuild {
	c, b := j.Worker.Copy, d.buildOf(j.Code, j.Worker.Copy)
	b.once.Do(func() {
		dir, err := compileTests(ctx, j.Worker.Keeper, c, j.Code, vetOff, d)
		// As for go test ./..., a package for another system has no tests and no fault.
		if failed, ok := errors.AsType[*proc.ExitError](err); !ok {
			b.builtIn, b.path, b.err = c, d.binaryIn(dir), err
		} else if !strings.Contains(failed.Stderr+"\n", "build constraints exclude all Go files in "+j.Dir+"\n") {
			// Other workers may use the faults, and do not know this copy's paths.
			result := runner.Result{Faults: gotest.BuildFaults(failed.Stderr, c.Path(d.project.Dir))}
			result.Rewrite(c.Original, c.OriginalPaths)
			b.faults = result.Faults
		}
	})
	return b
}

// buildOf returns the build that serves a copy, which may yet have to be made.
func (d *driver) buildOf(code *lang.Code, c *workspace.Copy) *testBuild {
	key := buildKey{code: code}
	if !canRelocate(nil, c) {
		key.copy = c
	}
	stored, known := d.builds.LoadOrStore(key, &testBuild{})
	if !known {
		code.AtClose(func() { d.builds.Delete(key) })
	}
	return stored.(*testBuild)
}

// binaryIn returns the path of the suite's binary in a folder that compileTests has filled, or "" if it has no tests.
func (d *driver) binaryIn(dir string) string {
	path := filepath.Join(dir, binaryName(d.project, d.suite.Name))
	if _, err := os.Stat(path); dir == "" || err != nil {
		return ""
	}
	return path
}

// compileTests builds the tests of some packages of one module into a new folder. Their binaries must differ in name.
// If the code does not compile, the error is a [*proc.ExitError].
func compileTests(
	ctx context.Context, k *proc.Keeper, c *workspace.Copy, code *lang.Code, vet string, packages ...*driver,
) (dir string, _ error) {
	d := packages[0]
	hooks, err := d.hooks()
	if err != nil {
		return "", err
	}
	d.made.note(d.env)
	dir, args := d.env.Scratch("build"), []string{vet, "-overlay=" + hooks.overlay}
	code.AtClose(func() { _ = os.RemoveAll(dir) }) // the scratch folder goes at the end anyway
	for _, p := range packages {
		args = append(args, c.Path(d.env.Repo.Path(p.suite.Dir)))
	}
	output := dir + string(filepath.Separator)
	if len(packages) == 1 { // then a missing file can only mean that there are no tests
		output += binaryName(d.project, d.suite.Name)
	}
	spec := compileSpec(d.project, c, output, args...)
	if hooks.goroot != d.project.Env.GOROOT {
		spec = gotest.WithToolchain(spec, hooks.goroot)
	}
	_, err = k.Output(ctx, spec)
	if failed, ok := errors.AsType[*proc.ExitError](err); ok {
		err = cmp.Or(gotest.HookError(failed.Stderr), err)
	}
	return dir, err
}

// Prebuild implements [lang.Prebuilder]. Go's build cache is keyed on the path, so workers that each built some of the
// suites would each compile all that those import.
func (Language) Prebuild(
	ctx context.Context, env *lang.Env, c *workspace.Copy, code *lang.Code, suites []*lang.Suite,
) error {
	byModule := map[*module][]*driver{}
	for _, s := range suites {
		if d, isGo := s.Driver.(*driver); isGo && canRelocate(nil, c) && d.err == nil && d.isForThisSystem() {
			if _, built := d.builds.Load(buildKey{code: code}); !built {
				byModule[d.module] = append(byModule[d.module], d)
			}
		}
	}
	modules := slices.Collect(maps.Values(byModule))
	return env.Parallel(ctx, len(modules), func(ctx context.Context, i int) error {
		return env.WithWorker(ctx, &lang.Suite{}, func(w *target.Worker) error { // for its keeper
			for _, batch := range withoutNamesakes(modules[i]) {
				buildTogether(ctx, w.Keeper, c, code, batch)
			}
			return nil
		})
	})
}

// buildTogether keeps nothing of a build that fails. Each driver then tries by itself, and reports its own errors.
// It vets the working tree as it goes, which spares the [strictDriver] a build of each package.
func buildTogether(ctx context.Context, k *proc.Keeper, c *workspace.Copy, code *lang.Code, batch []*driver) {
	vet := batch[0].vetFlag()
	if code.Changed {
		vet = vetOff
	}
	dir, err := compileTests(ctx, k, c, code, vet, batch...)
	if err != nil && vet != vetOff {
		vet = vetOff
		dir, err = compileTests(ctx, k, c, code, vet, batch...)
	}
	for _, d := range batch {
		if vet != vetOff {
			d.vetted.Store(true)
		}
		if path := d.binaryIn(dir); err == nil && (path != "" || len(d.suite.Files) == 0) {
			b := d.buildOf(code, c)
			b.once.Do(func() { b.builtIn, b.path = c, path })
		}
	}
}

// withoutNamesakes splits packages into the fewest groups in which no two binaries have one name.
func withoutNamesakes(packages []*driver) (groups [][]*driver) {
	seen := map[string]int{}
	for _, d := range packages {
		name := strings.ToLower(binaryName(d.project, d.suite.Name))
		n := seen[name]
		if seen[name]++; n == len(groups) {
			groups = append(groups, nil)
		}
		groups[n] = append(groups[n], d)
	}
	return groups
}

// isForThisSystem reports whether the build takes any file of the package. The go command refuses one that has none.
func (d *driver) isForThisSystem() bool {
	tree := d.env.Layout
	return slices.ContainsFunc(tree.In(d.suite.Dir), func(file string) bool {
		return moduleOf(tree, file) != "" && Language{}.Builds(d.env, tree, file)
	})
}
