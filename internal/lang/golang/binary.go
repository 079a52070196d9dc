package golang

import (
	"bytes"
	"errors"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/gotest"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
)

var majorVersion = regexp.MustCompile(`^v([2-9]|[1-9]\d+)$`)

// binaryName returns the name that go test gives a package's test binary. Tests can see it.
func binaryName(p *load.Project, importPath string) string {
	dir, name := path.Split(importPath)
	if dir != "" && majorVersion.MatchString(name) {
		name = path.Base(dir)
	}
	return name + ".test" + p.Env.GOEXE
}

// compileSpec returns the command that builds test binaries in a copy. Args are more flags, and then the packages.
// Like go test itself, it leaves out what only a debugger needs.
func compileSpec(p *load.Project, c *workspace.Copy, output string, args ...string) proc.Spec {
	return p.Go(c, "test", slices.Concat([]string{"-c", "-vet=off", linkerFlags(p), "-o", output}, args)...)
}

func linkerFlags(p *load.Project) string {
	return "-ldflags=" + strings.TrimSpace(p.Flags.LDFlags+" -s -w")
}

// canRelocate reports whether a binary that was built in one copy can be made to run in another.
// On macOS, changing a byte of it would break its signature.
func canRelocate(from, to *workspace.Copy) bool { return from == to || runtime.GOOS != "darwin" }

// relocate copies a binary, and makes the paths in it lead to another copy: that of the control file, and those
// that runtime.Caller gives a test that looks for its data. It stands in for a build in each copy.
// The paths of all copies have one length.
func relocate(original string, from *workspace.Copy, path string, to *workspace.Copy) error {
	content, err := os.ReadFile(original)
	if err != nil {
		return err
	}
	for _, form := range []func(string) string{filepath.ToSlash, filepath.FromSlash} {
		before, after := []byte(form(from.Dir)), []byte(form(to.Dir))
		for rest := content; from != to; {
			at := bytes.Index(rest, before)
			if at < 0 {
				break
			}
			rest = rest[at+copy(rest[at:], after):]
		}
	}
	if err := errors.Join(os.RemoveAll(path), os.MkdirAll(filepath.Dir(path), 0o700)); err != nil {
		return err
	}
	return os.WriteFile(path, content, 0o755)
}

// testArgs returns the flags that go test would give a test binary.
func testArgs(p *load.Project, filter gotest.Filter) []string {
	return slices.Concat([]string{"-test.paniconexit0"}, p.Flags.Test, filter.Args())
}

// asksDeadline reports whether a test file may want go test's timeout. Other tests can do without it,
// which lets Go report a deadlock.
func asksDeadline(text []byte) bool { return bytes.Contains(text, []byte(".Deadline()")) }

// testEnviron adds what go test would to an environment.
func testEnviron(p *load.Project, env []string) []string {
	env = proc.Prepend(env, "PATH", filepath.Join(p.Env.GOROOT, "bin"))
	// Without this, every green run under the race detector sleeps for a second.
	return proc.SetEnv(env, "GORACE=atexit_sleep_ms=0 "+os.Getenv("GORACE"))
}
