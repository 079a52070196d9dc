package golang

import (
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/gotest"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/proc"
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
	builds                sync.Map    // from a buildKey to a *testBuild
	vetted                atomic.Bool // go test's part of vet has passed it on the working tree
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
