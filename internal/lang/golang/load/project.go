package load

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"go/version"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/gotest"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// A Project is the module or workspace around a folder.
type Project struct {
	Dir     string // where the user stands
	Env     Env
	Flags   gotest.Flags
	Modules []Module
	// Needs lists the files and folders that a build reads, which may lie outside the repository.
	Needs []string
	// Rewrites holds files that would lead a build in a copy back to the original.
	Rewrites map[string][]byte
	// BuildArgs go to every go command that lists or builds.
	BuildArgs []string

	known known // a copy of the project shares it
}

// Env is part of what "go env" prints.
type Env struct {
	GOMOD, GOWORK, GOENV, GOFLAGS          string
	GOROOT, GOVERSION, GOCACHE, GOMODCACHE string
	GOOS, GOARCH, GOEXE, CGO_ENABLED       string
}

const envNames = "GOMOD GOWORK GOENV GOFLAGS GOROOT GOVERSION GOCACHE GOMODCACHE GOOS GOARCH GOEXE CGO_ENABLED"

// A Module is the main module, or one of a workspace's.
type Module struct {
	Path, Dir string
	goLine    string
}

// Locate finds the project that dir is in.
func Locate(ctx context.Context, k *proc.Keeper, dir string) (*Project, error) {
	dir, err := filepath.EvalSymlinks(dir)
	if err != nil {
		return nil, err
	}
	p := &Project{Dir: dir, Rewrites: map[string][]byte{}}
	p.known = known{map[string][]*listed{}, map[string]*Program{}}
	args := strings.Fields("env -json " + envNames)
	out, err := k.Output(ctx, proc.Spec{Path: "go", Args: args, Dir: dir, Env: proc.SetEnv(os.Environ(), "PWD="+dir)})
	if errors.Is(err, exec.ErrNotFound) {
		return nil, report.Usagef("the go command is not on PATH; install Go and try again")
	} else if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(out, &p.Env); err != nil {
		return nil, fmt.Errorf("reading go env: %w", err)
	}
	if p.Env.GOMOD == os.DevNull {
		p.Env.GOMOD = ""
	}
	if p.Env.GOWORK == "off" {
		p.Env.GOWORK = ""
	}
	p.Flags = gotest.ParseFlags(p.Env.GOFLAGS)
	if err := p.checkEnv(); err != nil {
		return nil, err
	}
	if p.Env.GOWORK != "" {
		err = p.addWorkspace()
	} else {
		err = p.addModule(filepath.Dir(p.Env.GOMOD))
	}
	if err != nil {
		return nil, err
	}
	for _, m := range p.Modules {
		if newerThanBinary("go" + m.goLine) {
			return nil, tooNew(fmt.Sprintf("%s is written in Go %s", m.Path, m.goLine))
		}
	}
	return p, nil
}

// checkEnv refuses the settings under which the tests cannot run in a copy.
func (p *Project) checkEnv() error {
	switch installed := gotest.Release(p.Env.GOVERSION); {
	case p.Env.GOMOD == "" && p.Env.GOWORK == "":
		return report.Usagef("%s is not in a Go module; run this in a folder with a go.mod or go.work in or above it, "+
			"or create one with go mod init", p.Dir)
	case p.Flags.Overlay:
		return report.Usagef("GOFLAGS has -overlay, which names files outside the copy that mutants run in; remove it")
	case p.Flags.Exec:
		return report.Usagef("GOFLAGS has -exec, and Plumbline has to start the test binaries itself; " +
			"remove it, and give Plumbline the environment that the program would make")
	case p.Env.GOOS != runtime.GOOS:
		return report.Usagef("GOOS is %s, so the tests cannot run on this %s machine; unset GOOS", p.Env.GOOS, runtime.GOOS)
	case installed != "" && version.Compare(installed, gotest.OldestGo) < 0:
		return report.Usagef("the go command is %s; install %s or later (the module's go line can stay as it is)",
			p.Env.GOVERSION, gotest.OldestGo)
	}
	return nil
}

// importPathOf returns the import path of one of the user's folders, or "" if it is in no module.
func (p *Project) importPathOf(dir string) (path string) {
	longest := -1
	for _, m := range p.Modules {
		if rel, err := filepath.Rel(m.Dir, dir); err == nil && filepath.IsLocal(rel) && len(m.Dir) > longest {
			path = strings.TrimSuffix(m.Path+"/"+filepath.ToSlash(rel), "/.")
			longest = len(m.Dir)
		}
	}
	return path
}

// Home returns the folder of the module that the user stands in, or of the workspace.
func (p *Project) Home() string {
	if p.Env.GOMOD != "" {
		return filepath.Dir(p.Env.GOMOD)
	}
	return filepath.Dir(p.Env.GOWORK)
}

func (p *Project) addWorkspace() error {
	text, err := os.ReadFile(p.Env.GOWORK)
	if err != nil {
		return err
	}
	work, err := modfile.ParseWork(p.Env.GOWORK, text, nil)
	if err != nil {
		return err
	}
	home := filepath.Dir(p.Env.GOWORK)
	p.Needs = append(p.Needs, p.Env.GOWORK, p.Env.GOWORK+".sum", filepath.Join(home, "vendor"))
	p.addReplacements(home, work.Replace)
	for _, use := range slices.Clone(work.Use) {
		dir := filepath.Join(home, use.Path)
		if filepath.IsAbs(use.Path) {
			if dir, err = filepath.EvalSymlinks(use.Path); err != nil {
				return fmt.Errorf("%s: %w", p.Env.GOWORK, err)
			}
			rel, err := filepath.Rel(home, dir)
			if err != nil {
				return err
			}
			use.Syntax.Token[len(use.Syntax.Token)-1] = modfile.AutoQuote("./" + filepath.ToSlash(rel))
			p.Rewrites[p.Env.GOWORK] = modfile.Format(work.Syntax)
		}
		if err := p.addModule(dir); err != nil {
			return err
		}
	}
	return nil
}

func (p *Project) addModule(dir string) error {
	path := filepath.Join(dir, "go.mod")
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	mod, err := modfile.Parse(path, text, nil)
	if err != nil { // it may be newer than this parser; the go command is the judge
		if mod, err = modfile.ParseLax(path, text, nil); err != nil {
			return err
		}
	}
	if mod.Module == nil {
		return fmt.Errorf("%s has no module line", path)
	}
	m := Module{Path: mod.Module.Mod.Path, Dir: dir}
	if mod.Go != nil {
		m.goLine = mod.Go.Version
	}
	p.Modules = append(p.Modules, m)
	p.Needs = append(p.Needs, dir)
	p.addReplacements(dir, mod.Replace)
	return nil
}

func (p *Project) addReplacements(dir string, replacements []*modfile.Replace) {
	for _, r := range replacements {
		if r.New.Version == "" && !filepath.IsAbs(r.New.Path) {
			p.Needs = append(p.Needs, filepath.Join(dir, r.New.Path))
		}
	}
}

// Environ returns the environment for a process that starts in dir, inside a copy.
func (p *Project) Environ(c *workspace.Copy, dir string) []string {
	env := proc.SetEnv(workspace.Environ(), "PWD="+dir, "TMPDIR="+c.Temp)
	if runtime.GOOS == "windows" {
		env = proc.SetEnv(env, "TMP="+c.Temp, "TEMP="+c.Temp)
	}
	if os.Getenv("GOTMPDIR") != "" {
		env = proc.SetEnv(env, "GOTMPDIR="+c.Temp)
	}
	if p.Env.GOWORK != "" && filepath.IsAbs(os.Getenv("GOWORK")) {
		return proc.SetEnv(env, "GOWORK="+c.Path(p.Env.GOWORK))
	}
	for above := c.Dir; p.Env.GOWORK == "" && above != filepath.Dir(above); above = filepath.Dir(above) {
		if _, err := os.Stat(filepath.Join(above, "go.work")); err == nil {
			return proc.SetEnv(env, "GOWORK=off") // the copies lie below someone else's workspace
		}
	}
	return env
}

// Go returns a go command that lists or builds in a copy.
func (p *Project) Go(c *workspace.Copy, verb string, args ...string) proc.Spec {
	dir := c.Path(p.Dir)
	// GOFLAGS is never left empty: that would bring back what "go env -w" stored.
	goflags := strings.Join(slices.Concat(p.Flags.Build, []string{"-buildvcs=false"}), " ")
	return proc.Spec{Path: "go", Dir: dir, Args: slices.Concat([]string{verb}, p.BuildArgs, p.compilerFlags(), args),
		Env: proc.SetEnv(p.Environ(c, dir), "GOFLAGS="+goflags)}
}

// compilerFlags report all errors, and leave out what only a debugger needs. Go's build cache is keyed on them,
// so with the same for every command, what is compiled for its types is not compiled again for the tests.
func (p *Project) compilerFlags() (flags []string) {
	if p.Flags.GCFlags == "" {
		for _, m := range p.Modules {
			flags = append(flags, "-gcflags="+m.Path+"/...=-e -dwarf=false")
		}
	}
	return flags
}

func newerThanBinary(goVersion string) bool {
	own := gotest.Release(runtime.Version())
	return own != "" && version.Compare(gotest.Release(goVersion), own) > 0
}

func tooNew(what string) error {
	return fmt.Errorf("%s, which is too new for this plumbline binary (built with %s). Rebuild it with the newer Go:\n"+
		"  go install github.com/plumbline-dev/plumbline/cmd/plumbline@latest", what, runtime.Version())
}
