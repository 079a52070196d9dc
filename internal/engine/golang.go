package engine

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/plumbline-dev/plumbline/internal/engine/pool"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/gotest"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// A goDriver builds and runs the packages of one module.
type goDriver struct {
	project *load.Project
	err     error
	// hooked returns the toolchain's root and the overlay for its package testing.
	hooked func() ([2]string, error)
}

// A build is one suite's test binary for one variant. It is made once, and copied for each worker.
type build struct {
	once   sync.Once
	home   string // the copy that it was built in, whose path it holds
	path   string // empty if there are no tests
	faults []runner.Failure
	err    error
	copies sync.Map // by path
}

func (t *Engine) newGoDriver(ctx context.Context, module string, contents *pool.Contents) *goDriver {
	d := &goDriver{}
	if d.project, d.err = load.Locate(ctx, t.Keeper, t.abs(module)); d.err != nil {
		return d
	}
	p := d.project
	needs(p, contents)
	if t.Tags != "" {
		p.BuildArgs = append(p.BuildArgs, "-tags="+t.Tags)
	}
	p.Flags.Filter.Skip = cmp.Or(t.Skip, p.Flags.Filter.Skip)
	if t.Race {
		p.BuildArgs = append(p.BuildArgs, "-race")
	}
	d.hooked = sync.OnceValues(func() ([2]string, error) {
		dir := t.Scratch("hooks")
		goroot, err := gotest.Overlayable(p.Env.GOROOT, p.Env.GOMODCACHE, dir+"-go")
		if err != nil {
			return [2]string{}, err
		}
		overlay, err := gotest.WriteHooks(goroot, dir)
		return [2]string{goroot, overlay}, err
	})
	return d
}

// needs adds what a project's builds need to the copies.
func needs(p *load.Project, contents *pool.Contents) {
	contents.Extra, contents.Skip = append(contents.Extra, p.Needs...), append(contents.Skip, p.Env.GOCACHE, p.Env.GOMODCACHE)
	contents.Sandbox.Write = append(contents.Sandbox.Write, p.Env.GOCACHE) // for tests that build programs
	maps.Copy(contents.Rewrites, p.Rewrites)
}

// locateHere looks for the Go project that the user stands in. It returns where to look for the repository, and the root outside git.
func (t *Engine) locateHere(ctx context.Context, contents *pool.Contents) (dir, outside string, err error) {
	if t.Project, err = load.Locate(ctx, t.Keeper, t.Dir); err != nil {
		if _, none := errors.AsType[*report.UsageError](err); none && !inModule(t.Dir) {
			t.NoProject, err = err, nil
		}
		return t.Dir, projectAbove(t.Dir), err
	}
	p := t.Project
	needs(p, contents)
	contents.Extra, outside = append(contents.Extra, p.Dir), p.Home()
	if work := filepath.Dir(p.Env.GOWORK); p.Env.GOWORK != "" && workspace.Within(work, outside) {
		outside = work
	}
	return p.Home(), outside, nil
}

func inModule(dir string) bool {
	_, module := os.Stat(filepath.Join(dir, "go.mod"))
	_, work := os.Stat(filepath.Join(dir, "go.work"))
	return module == nil || work == nil || dir != filepath.Dir(dir) && inModule(filepath.Dir(dir))
}

// Projects returns the repository's Go modules in the order of their folders, with those of a workspace as one.
func (t *Engine) Projects() (projects []*load.Project, err error) {
	for _, dir := range slices.Sorted(maps.Keys(t.modules)) {
		if d := t.modules[dir]; d.err != nil {
			err = errors.Join(err, d.err)
		} else if !slices.ContainsFunc(projects, func(p *load.Project) bool { return p.Env.GOWORK != "" && p.Env.GOWORK == d.project.Env.GOWORK }) {
			projects = append(projects, d.project)
		}
	}
	return projects, err
}

func (c *Code) build(s *Suite) *build {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.builds == nil {
		c.builds = map[*Suite]*build{}
	}
	if c.builds[s] == nil {
		c.builds[s] = &build{}
	}
	return c.builds[s]
}

// Close removes what has been built. No run of the code may follow.
func (c *Code) Close() {
	for _, b := range c.builds {
		if b.path != "" {
			_ = os.RemoveAll(filepath.Dir(b.path)) // the scratch folder goes at the end anyway
		}
	}
}

func (d *goDriver) compile(ctx context.Context, t *Engine, j job, b *build) error {
	hooked, err := d.hooked()
	if err != nil {
		return err
	}
	p, c := d.project, j.worker.Copy
	b.home, b.path = c.Dir, filepath.Join(c.Scratch, fmt.Sprint("build", t.serial.Add(1)), "master")
	args := []string{"-c", "-vet=off", "-overlay=" + hooked[1], "-ldflags=" + strings.TrimSpace(p.Flags.LDFlags+" -s -w"), "-o", b.path}
	for _, m := range p.Modules {
		if p.Flags.GCFlags == "" { // all errors, and nothing for a debugger
			args = append(args, "-gcflags="+m.Path+"/...=-e -dwarf=false")
		}
	}
	spec := p.Go(c, "test", append(args, j.Dir)...)
	if hooked[0] != p.Env.GOROOT {
		spec.Path, spec.Env = filepath.Join(hooked[0], "bin", "go"), proc.SetEnv(spec.Env, "GOROOT="+hooked[0], "GOTOOLCHAIN=local")
	}
	_, err = j.worker.Keeper.Output(ctx, spec)
	if failed, ok := errors.AsType[*proc.ExitError](err); ok {
		// As for go test ./..., a package for another system has no tests and no fault.
		if err = nil; !strings.Contains(failed.Stderr+"\n", "build constraints exclude all Go files in "+j.Dir+"\n") {
			b.faults = gotest.BuildFaults(failed.Stderr, spec.Dir)
		}
	}
	if _, missing := os.Stat(b.path); missing != nil {
		b.path = ""
	}
	// Other workers may use the faults, and do not know this copy's paths.
	(&runner.Result{Faults: b.faults}).Rewrite(c.Original, c.Unmask)
	return err
}

func (d *goDriver) prepare(ctx context.Context, t *Engine, j job) (proc.Spec, []runner.Failure, error) {
	if d.err != nil {
		return proc.Spec{}, nil, d.err
	}
	b, c, p := j.code.build(j.suite), j.worker.Copy, d.project
	if b.once.Do(func() { b.err = d.compile(ctx, t, j, b) }); b.err != nil || b.path == "" {
		faults := slices.Clone(b.faults)
		for i := range faults {
			faults[i].Stack = slices.Clone(faults[i].Stack)
		}
		return proc.Spec{}, faults, b.err
	}
	spec := proc.Spec{Path: filepath.Join(filepath.Dir(b.path), fmt.Sprint(c.Slot), path.Base(j.suite.Name)+".test"+p.Env.GOEXE), Dir: j.Dir}
	if _, made := b.copies.LoadOrStore(spec.Path, true); !made {
		binary, err := os.ReadFile(b.path)
		if b.home != c.Dir { // tests find their data through the paths of their source
			binary = bytes.ReplaceAll(binary, []byte(b.home), []byte(c.Dir))
		}
		if err := cmp.Or(err, os.MkdirAll(filepath.Dir(spec.Path), 0o700), os.WriteFile(spec.Path, binary, 0o700)); err != nil {
			return spec, nil, err
		}
	}
	filter, rows := p.Flags.Filter, map[string][]string{}
	var only []string
	for _, name := range j.Only {
		short := strings.TrimPrefix(name, j.suite.Name+".")
		only, rows[short] = append(only, short), j.Rows[name]
	}
	if len(only) > 0 {
		filter.Run = gotest.Pattern(only, rows)
	}
	spec.Args = slices.Concat([]string{"-test.paniconexit0"}, p.Flags.Test, filter.Args(), []string{"-test.count=1"})
	if j.Seed != 0 {
		spec.Args = append(spec.Args, fmt.Sprint("-test.shuffle=", j.Seed))
	}
	spec.Env = j.Env
	for _, setting := range p.Environ(c, j.Dir) {
		if strings.HasPrefix(setting, "GOWORK=") || strings.HasPrefix(setting, "GOTMPDIR=") {
			spec.Env = proc.SetEnv(spec.Env, setting)
		}
	}
	for i, setting := range spec.Env {
		if programs, ok := strings.CutPrefix(setting, "PATH="); ok {
			spec.Env[i] = "PATH=" + filepath.Join(p.Env.GOROOT, "bin") + string(filepath.ListSeparator) + programs
		}
	}
	spec.Env = proc.SetEnv(spec.Env, "PLUMBLINE_EVENTS="+j.Events, "GORACE=atexit_sleep_ms=0 "+os.Getenv("GORACE"))
	return spec, nil, nil
}

func (d *goDriver) read(_ *Engine, j job, p proc.Result) (runner.Result, error) {
	list, err := events(j)
	r := gotest.Collect(p, list)
	for i := range r.Tests {
		r.Tests[i].Name = j.suite.Name + "." + r.Tests[i].Name
	}
	for i := range r.Unstarted {
		r.Unstarted[i] = j.suite.Name + "." + r.Unstarted[i]
	}
	return r, err
}
