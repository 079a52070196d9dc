package golang

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/gotest"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/proc/fileutil"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// modules is the state of one command: the modules that it has found.
type modules struct {
	here  *load.Project      // the one that the user stands in, if the command asked for it
	byDir map[string]*module // those of the suites, by their folders
}

// A module is one of the repository's, or why it cannot be used.
type module struct {
	project *load.Project
	err     error
	// hooks writes the overlay for package testing, the first time that it is called.
	hooks func() (hooks, error)
	made  makeTest
}

// hooks are what makes package testing report events.
type hooks struct {
	goroot  string // the toolchain's root, by a path below which files can be overlaid
	overlay string
}

// locate finds the project around a folder, gives it the user's flags, and adds what its builds need to the copies.
func locate(ctx context.Context, env *lang.Env, dir string) (*load.Project, error) {
	p, err := load.Locate(ctx, env.Keeper, dir)
	if err != nil {
		return nil, err
	}
	p.BuildArgs = buildArgs(env.Tags, env.Race)
	p.Flags.Filter.Skip = cmp.Or(env.Skip, p.Flags.Filter.Skip)

	c := env.CopyExtras
	c.Extra = append(c.Extra, p.Needs...)
	c.Skip = append(c.Skip, p.Env.GOCACHE, p.Env.GOMODCACHE)
	c.Sandbox.Write = append(c.Sandbox.Write, p.Env.GOCACHE) // for tests that build programs
	maps.Copy(c.Rewrites, p.Rewrites)
	return p, nil
}

func buildArgs(tags string, race bool) (args []string) {
	if tags != "" {
		args = append(args, "-tags="+tags)
	}
	if race {
		args = append(args, "-race")
	}
	return args
}

// openModule returns the module in a folder of the repository.
func openModule(ctx context.Context, env *lang.Env, dir string) *module {
	found := lang.State[modules](env)
	if m := found.byDir[dir]; m != nil {
		return m
	} else if found.byDir == nil {
		found.byDir = map[string]*module{}
	}
	m := &module{}
	m.project, m.err = locate(ctx, env, env.Repo.Path(dir))
	m.hooks = sync.OnceValues(func() (h hooks, err error) {
		dir := env.Scratch("hooks")
		if h.goroot, err = gotest.Overlayable(m.project.Env.GOROOT, m.project.Env.GOMODCACHE, dir+"-go"); err != nil {
			return h, err
		}
		h.overlay, err = gotest.WriteHooks(h.goroot, dir)
		return h, err
	})
	if m.err == nil {
		m.made = readMakefile(env, m.project).giveBenchmarks(m.project)
	}
	found.byDir[dir] = m
	return m
}

// FindModule implements [lang.ModuleFinder]. Outside git, the root of a workspace's module is the workspace.
func (l Language) FindModule(ctx context.Context, env *lang.Env) (lang.Module, error) {
	p, err := locate(ctx, env, env.Dir)
	if _, usage := errors.AsType[*report.UsageError](err); usage && !inModule(env.Dir) {
		return lang.Module{}, &lang.NoModuleError{Cause: err}
	} else if err != nil {
		return lang.Module{}, err
	}
	lang.State[modules](env).here = p
	env.CopyExtras.Extra = append(env.CopyExtras.Extra, p.Dir)
	found := lang.Module{Language: l, Dir: p.Home(), Root: p.Home()}
	if work := filepath.Dir(p.Env.GOWORK); p.Env.GOWORK != "" && fileutil.Within(work, found.Dir) {
		found.Root = work
	}
	return found, nil
}

// ModuleOf implements [lang.ModuleFinder].
func (Language) ModuleOf(tree *layout.Layout, dir string) string {
	_, module := tree.ImportPath(dir)
	return module
}

// VendoredAs implements [lang.Vendorer].
func (Language) VendoredAs(tree *layout.Layout, file string) (copies []string) {
	importPath, _ := tree.ImportPath(path.Dir(file))
	for _, module := range slices.Concat(tree.Named("go.mod"), tree.Named("go.work")) {
		vendor := path.Join(path.Dir(module), "vendor")
		isVendored := slices.Contains(strings.Fields(string(tree.Text(path.Join(vendor, "modules.txt")))), importPath)
		other := path.Join(vendor, importPath, path.Base(file))
		if isVendored && bytes.Equal(tree.Text(other), tree.Text(file)) {
			copies = append(copies, other)
		}
	}
	return copies
}

func inModule(dir string) bool {
	_, module := os.Stat(filepath.Join(dir, "go.mod"))
	_, work := os.Stat(filepath.Join(dir, "go.work"))
	return module == nil || work == nil || dir != filepath.Dir(dir) && inModule(filepath.Dir(dir))
}

// Projects returns the modules of the suites in the order of their folders, with those of a workspace as one.
// The error is about those that cannot be used.
func Projects(env *lang.Env) (projects []*load.Project, err error) {
	byDir := lang.State[modules](env).byDir
	workspaces := map[string]bool{}
	for _, dir := range slices.Sorted(maps.Keys(byDir)) {
		m := byDir[dir]
		if m.err != nil {
			err = errors.Join(err, m.err)
		} else if work := m.project.Env.GOWORK; work == "" || !workspaces[work] {
			workspaces[work] = true
			projects = append(projects, m.project)
		}
	}
	return projects, err
}

// InProject reports whether a file is Go in one of a project's modules.
func InProject(env *lang.Env, p *load.Project, file string) bool {
	dir := moduleOf(env.Layout, file)
	return dir != "" && slices.ContainsFunc(p.Modules, func(m load.Module) bool { return m.Dir == env.Repo.Path(dir) })
}
