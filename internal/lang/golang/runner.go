package golang

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/gotest"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
)

const runnerName = "go"

// Runner is go test. A suite is a package, and a test is named as in "example.com/pkg.TestName".
type Runner struct{}

func (Runner) Name() string { return runnerName }

func (Runner) Traits() lang.Traits {
	return lang.Traits{Selects: true, Subtests: true, StaticTests: true, Parallel: true}
}

func (Runner) Identify(s *lang.Suite, test string) lang.TestID {
	short := strings.TrimPrefix(test, s.Name+".")
	return lang.TestID{Short: short, Path: []string{short}}
}

func (Runner) NameOf(s *lang.Suite, d *source.Decl) string { return s.Name + "." + d.Name }

func (Runner) Locate(tree *layout.Layout, s *lang.Suite, test runner.Test) *source.Decl {
	return s.Declared(tree)[test.Name]
}

func (Runner) Open(ctx context.Context, env *lang.Env, s *lang.Suite) lang.Driver {
	var dir string
	s.Name, dir = env.Layout.ImportPath(s.Dir)
	d := &driver{module: openModule(ctx, env, dir), env: env, suite: s, moduleDir: dir}
	d.modulePath, _ = env.Layout.ImportPath(dir)
	d.asksDeadline = sync.OnceValue(func() bool {
		return slices.ContainsFunc(s.Files, func(file string) bool { return asksDeadline(env.Layout.Text(file)) })
	})
	return d
}

// A driver builds and runs one package.
type driver struct {
	*module
	env                   *lang.Env
	suite                 *lang.Suite
	moduleDir, modulePath string
	asksDeadline          func() bool
	builds                sync.Map // from a buildKey to a *testBuild
}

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
	key := buildKey{code: j.Code}
	if !canRelocate(nil, j.Worker.Copy) {
		key.copy = j.Worker.Copy
	}
	stored, _ := d.builds.LoadOrStore(key, &testBuild{})
	b := stored.(*testBuild)
	b.once.Do(func() {
		dir := d.env.Scratch("build")
		j.Code.AtClose(func() {
			d.builds.Delete(key)
			_ = os.RemoveAll(dir) // the scratch folder goes at the end anyway
		})
		b.builtIn = j.Worker.Copy
		b.path, b.faults, b.err = d.compile(ctx, j, filepath.Join(dir, "original"))
	})
	return b
}

// compile builds the test binary at a path. It returns no path if there are no tests.
func (d *driver) compile(ctx context.Context, j lang.Job, path string) (string, []runner.Failure, error) {
	hooks, err := d.hooks()
	if err != nil {
		return "", nil, err
	}
	d.makefileRead.Do(func() { noteMakeFlags(d.env, d.project) })
	c := j.Worker.Copy
	spec := compileSpec(d.project, c, path, "-overlay="+hooks.overlay, j.Dir)
	if hooks.goroot != d.project.Env.GOROOT {
		spec = gotest.WithToolchain(spec, hooks.goroot)
	}
	_, err = j.Worker.Keeper.Output(ctx, spec)
	if failed, ok := errors.AsType[*proc.ExitError](err); ok {
		if err := gotest.HookError(failed.Stderr); err != nil {
			return "", nil, err
		}
		// As for go test ./..., a package for another system has no tests and no fault.
		if strings.Contains(failed.Stderr+"\n", "build constraints exclude all Go files in "+j.Dir+"\n") {
			return "", nil, nil
		}
		// Other workers may use the faults, and do not know this copy's paths.
		result := runner.Result{Faults: gotest.BuildFaults(failed.Stderr, spec.Dir)}
		result.Rewrite(c.Original, c.OriginalPaths)
		return "", result.Faults, nil
	}
	if _, missing := os.Stat(path); missing != nil {
		path = ""
	}
	return path, nil, err
}

func (d *driver) Prepare(ctx context.Context, j lang.Job) (proc.Spec, []runner.Failure, error) {
	if d.err != nil {
		return proc.Spec{}, nil, d.err
	}
	b, c, p := d.build(ctx, j), j.Worker.Copy, d.project
	if b.err != nil || b.path == "" {
		// The caller rewrites the paths in them.
		faults := slices.Clone(b.faults)
		for i := range faults {
			faults[i].Stack = slices.Clone(faults[i].Stack)
		}
		return proc.Spec{}, faults, b.err
	}
	binary := filepath.Join(filepath.Dir(b.path), strconv.Itoa(c.Slot), binaryName(p, d.suite.Name))
	if _, made := b.copies.LoadOrStore(binary, true); !made {
		if err := relocate(b.path, b.builtIn, binary, c); err != nil {
			return proc.Spec{}, nil, err
		}
	}
	env := proc.SetEnv(testEnviron(p, j.Env), "PLUMBLINE_EVENTS="+j.Events)
	for _, setting := range p.Environ(c, j.Dir) {
		if strings.HasPrefix(setting, "GOWORK=") || strings.HasPrefix(setting, "GOTMPDIR=") {
			env = proc.SetEnv(env, setting)
		}
	}
	return proc.Spec{Path: binary, Dir: j.Dir, Args: d.args(j.Selection), Env: env}, nil, nil
}

func (d *driver) args(selection runner.Selection) []string {
	var only []string
	subtests := map[string][]string{}
	for _, name := range selection.Only {
		short := d.suite.Short(name)
		only = append(only, short)
		subtests[short] = selection.Subtests[name]
	}
	filter := d.project.Flags.Filter.In(d.suite.Name)
	if len(only) > 0 {
		filter.Run = gotest.Pattern(only, subtests)
	}
	args := append(testArgs(d.project, filter), "-test.count=1")
	if d.asksDeadline() {
		args = append(args, "-test.timeout="+d.project.Flags.Timeout)
	}
	if selection.Seed != 0 {
		args = append(args, fmt.Sprint("-test.shuffle=", selection.Seed))
	}
	return args
}

func (d *driver) Read(j lang.Job, p proc.Result) (runner.Result, error) {
	events, err := j.ReadEvents()
	r := gotest.Collect(p, events)
	for i := range r.Tests {
		r.Tests[i].Name = d.suite.Name + "." + r.Tests[i].Name
	}
	for i := range r.Unstarted {
		r.Unstarted[i] = d.suite.Name + "." + r.Unstarted[i]
	}
	r.Rewrite(d.untrim, func(text string) string { return text })
	return r, err
}

// untrim makes a path absolute that -trimpath has cut. That of another module becomes one that does not exist.
func (d *driver) untrim(file string) string {
	if rest, ok := strings.CutPrefix(file, d.modulePath+"/"); ok {
		return d.env.Repo.Path(path.Join(d.moduleDir, rest))
	} else if strings.Contains(file, "/") && !filepath.IsAbs(file) {
		return "/" + file
	}
	return file
}
