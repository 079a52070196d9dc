package count

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/gotest"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/report"
)

//go:embed go.sh
var shimScript string

// A Shim stands in front of the go command on PATH. Plain go test prints "ok" for a package whose tests were all
// skipped, and for one that it takes from its cache and does not run. Through the shim, tests run and are counted.
type Shim struct{ dir string }

// NewShim writes one into the new folder dir, for the toolchain that a module uses. It returns nil if there is no go command.
func NewShim(ctx context.Context, k *proc.Keeper, env []string, module, dir string) (*Shim, error) {
	out, err := k.Output(ctx, proc.Spec{Path: "go", Dir: module, Env: env, Args: []string{"env", "GOROOT", "GOMODCACHE"}})
	goroot, modules, _ := strings.Cut(strings.TrimSpace(string(out)), "\n")
	if err != nil || runtime.GOOS == "windows" {
		return nil, ctx.Err()
	}
	if err := os.MkdirAll(filepath.Join(dir, "bin"), 0o700); err != nil {
		return nil, err
	}
	s := &Shim{dir}
	linked, err := gotest.Overlayable(goroot, modules, filepath.Join(dir, "go"))
	var overlay string
	if err == nil {
		overlay, err = gotest.WriteHooks(linked, filepath.Join(dir, "hooks"))
	}
	if err != nil { // the output is then all that there is to count by, and the report says so
		goroot = ""
	}
	script := "#!/bin/sh\n"
	for name, value := range map[string]string{"here": filepath.Join(dir, "bin"), "goroot": goroot, "linked": linked, "overlay": overlay, "counts": s.counts()} {
		script += fmt.Sprintf("plumbline_%s=%s\n", name, report.ShellWord(value))
	}
	return s, os.WriteFile(filepath.Join(dir, "bin", "go"), []byte(script+shimScript), 0o700)
}

func (s *Shim) counts() string { return filepath.Join(s.dir, "counts") }

// Around runs a command with the shim in its environment, and gives the counter what its tests told. A nil shim only runs it.
func (s *Shim) Around(c *Counter, env []string, run func(env []string) error) error {
	if s == nil {
		return run(env)
	}
	if err := os.WriteFile(s.counts(), nil, 0o600); err != nil {
		return err
	}
	err := run(proc.Prepend(env, "PATH", filepath.Join(s.dir, "bin")))
	text, unread := os.ReadFile(s.counts())
	c.told(string(text))
	if errors.Is(unread, os.ErrNotExist) { // a check may clear the temporary folder
		unread = nil
	}
	return errors.Join(err, unread)
}
