package golang

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/gotest"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
	"github.com/plumbline-dev/plumbline/internal/report"
)

//go:embed shim.sh
var shimScript string

// A shim stands in front of the go command on PATH. Plain go test prints "ok" for a package whose tests were all
// skipped, and for one that it takes from its cache and does not run. Through the shim, tests run and are counted.
type shim struct{ dir string }

// wrapWithShim makes a shim for the toolchain of the outermost module, if there is one.
func wrapWithShim(ctx context.Context, w *workspace.Workspace, files []workspace.File) (lang.Wrapper, error) {
	goMod := ""
	for _, f := range files {
		if path.Base(f.Path) == "go.mod" && (goMod == "" || len(f.Path) < len(goMod)) {
			goMod = f.Path
		}
	}
	if goMod == "" {
		return nil, nil
	}
	scratch, err := w.Scratch()
	if err != nil {
		return nil, err
	}
	s, err := newShim(ctx, w.Keeper, workspace.Environ(), filepath.Dir(w.Path(goMod)), filepath.Join(scratch, "go"))
	if s == nil {
		return nil, err
	}
	return s.wrap, err
}

// newShim writes one into the new folder dir, for a module's toolchain. It returns nil if there is no go command.
func newShim(ctx context.Context, k *proc.Keeper, env []string, module, dir string) (*shim, error) {
	spec := proc.Spec{Path: "go", Dir: module, Env: env, Args: []string{"env", "GOVERSION", "GOROOT", "GOMODCACHE"}}
	out, err := k.Output(ctx, spec)
	values := strings.Split(string(out), "\n")
	if err != nil || len(values) < 3 || runtime.GOOS == "windows" {
		return nil, ctx.Err()
	}
	version, goroot, modules := values[0], values[1], values[2]
	if err := os.MkdirAll(filepath.Join(dir, "bin"), 0o700); err != nil {
		return nil, err
	}
	s := &shim{dir}
	linked, err := gotest.Overlayable(goroot, modules, filepath.Join(dir, "go"))
	var overlay string
	if err == nil {
		overlay, err = gotest.WriteHooks(linked, filepath.Join(dir, "hooks"))
	}
	if err == nil { // or they would break the user's go test
		err = gotest.CheckHooks(ctx, k, spec, version, linked, overlay)
	}
	if err != nil { // the output is then all that there is to count by, and the report says so
		goroot = ""
	}
	script := "#!/bin/sh\n"
	for name, value := range map[string]string{
		"here": filepath.Join(dir, "bin"), "goroot": goroot, "linked": linked, "overlay": overlay, "counts": s.counts(),
	} {
		script += fmt.Sprintf("plumbline_%s=%s\n", name, report.ShellWord(value))
	}
	return s, os.WriteFile(filepath.Join(dir, "bin", "go"), []byte(script+shimScript), 0o700)
}

func (s *shim) counts() string { return filepath.Join(s.dir, "counts") }

// wrap puts the shim on a run's PATH, and gives the counter what the test binaries have written.
func (s *shim) wrap(r lang.ShellRun, start func(env []string) error) error {
	if r.Counter == nil {
		return start(r.Env)
	}
	if err := os.WriteFile(s.counts(), nil, 0o600); err != nil {
		return err
	}
	err := start(proc.Prepend(r.Env, "PATH", filepath.Join(s.dir, "bin")))
	text, unread := os.ReadFile(s.counts())
	r.Counter.AddGoCounts(string(text))
	if errors.Is(unread, os.ErrNotExist) { // a check may clear the temporary folder
		unread = nil
	}
	return errors.Join(err, unread)
}
