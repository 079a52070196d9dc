package gotest

import (
	"bytes"
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"go/version"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/proc"
)

//go:embed hooks/hooks.go.txt
var hooks []byte

// The releases of Go that Plumbline is tested with.
const (
	OldestGo = "go1.21" // the first whose test binaries take every flag in use here
	NewestGo = "go1.27"
)

// Release reduces "go1.26.8" or "devel go1.27-abc" to "go1.26" or "go1.27", and anything else to "".
func Release(goVersion string) string {
	_, number, _ := strings.Cut(goVersion, "go")
	number, _, _ = strings.Cut(number, " ")
	return version.Lang("go" + number)
}

// ErrUnsupportedGo is in the error for a release of Go whose package testing does not take the hooks.
var ErrUnsupportedGo = errors.New("this version of Go is not supported")

func unsupported(cause string) error {
	return fmt.Errorf("%w, which is no fault of your code. Use one from %s to %s, or a newer Plumbline, "+
		"and please report this: %s", ErrUnsupportedGo, OldestGo, NewestGo, cause)
}

// A hookSite is a function of package testing that gets a call on its first line.
type hookSite struct {
	head string // how that line starts
	call string
}

var hookSites = map[string][]hookSite{
	"testing.go": {
		{"func (m *M) Run() (code int) {", "defer plumblineRun(m)()"},
		{"func tRunner(t *T, fn func(t *T)) {", "plumblineStart(&t.common)"},
		{"func (c *common) log(s string", "plumblineLog(c, s)"},
		{"func (c *common) Fail() {", "plumblineFail(c)"},
		{"func (t *T) report() {", "plumblineEnd(&t.common)"},
	},
	"fuzz.go": {
		{"func fRunner(f *F, fn func(*F)) {", "plumblineStart(&f.common)"},
		{"func (f *F) report() {", "plumblineEnd(&f.common)"},
	},
	"run_example.go": {{"func runExample(eg InternalExample) (ok bool) {", "defer plumblineExample(eg.Name, &ok)()"}},
}

// Overlayable returns a path to the toolchain below which files can be overlaid. The go command overlays nothing in the
// module cache, where a downloaded toolchain lies, but it does not look behind links: link is where to make one.
func Overlayable(goroot, modules, link string) (string, error) {
	if rel, err := filepath.Rel(modules, goroot); err != nil || !filepath.IsLocal(rel) {
		return goroot, nil
	} else if os.Symlink(goroot, link) != nil {
		return "", fmt.Errorf("cannot link to the toolchain in %s; install that version of Go", goroot)
	}
	return link, nil
}

// WriteHooks writes a build overlay into dir, and returns its path. With it,
// package testing reports events, and the whole stack of each failure: its own
// output names one line, which does not show whether a test's check failed or a fake's.
func WriteHooks(goroot, dir string) (string, error) {
	files := map[string][]byte{"plumbline.go": hooks}
	for name, sites := range hookSites {
		text, err := os.ReadFile(filepath.Join(goroot, "src", "testing", name))
		if err != nil {
			return "", err
		}
		for _, site := range sites {
			at := bytes.Index(text, []byte("\n"+site.head))
			if at < 0 {
				return "", unsupported(fmt.Sprintf("its package testing lacks %q", site.head))
			}
			at += 1 + bytes.IndexByte(text[at+1:], '\n')
			text = slices.Concat(text[:at], []byte(site.call), text[at:])
		}
		files[name] = text
	}
	overlay := struct{ Replace map[string]string }{map[string]string{}}
	err := os.MkdirAll(dir, 0o700)
	for name, text := range files {
		overlay.Replace[filepath.Join(goroot, "src", "testing", name)] = filepath.Join(dir, name)
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, name), text, 0o600))
	}
	text, _ := json.Marshal(overlay) // a map of strings always can be
	path := filepath.Join(dir, "overlay.json")
	return path, errors.Join(err, os.WriteFile(path, text, 0o600))
}

// testingFailed matches the heading that the go command puts above the compiler's errors in package testing.
var testingFailed = regexp.MustCompile(`(?m)^# testing( \[.*\])?\r?$`)

// HookError returns an [ErrUnsupportedGo] if a failed build's output shows that the hooks did not compile, or else nil.
func HookError(output string) error {
	if at := testingFailed.FindStringIndex(output); at != nil {
		errs := runner.Tail([]byte(output[at[1]:]))
		return unsupported("Plumbline's hooks do not compile in its package testing:\n" + errs)
	}
	return nil
}

// CheckHooks compiles package testing with the hooks, unless the version of Go is known to take them. It is for builds
// whose output Plumbline does not get to see. The spec gives the folder and the environment.
func CheckHooks(ctx context.Context, k *proc.Keeper, spec proc.Spec, goVersion, goroot, overlay string) error {
	if release := Release(goVersion); version.Compare(OldestGo, release) <= 0 && version.Compare(release, NewestGo) <= 0 {
		return nil
	}
	spec.Args = []string{"build", "-overlay=" + overlay, "testing"}
	_, err := k.Output(ctx, WithToolchain(spec, goroot))
	if failed, ok := errors.AsType[*proc.ExitError](err); ok {
		return cmp.Or(HookError(failed.Stderr), err)
	}
	return err
}

// WithToolchain makes a command run the go in a folder, which it knows by that very path.
func WithToolchain(spec proc.Spec, goroot string) proc.Spec {
	spec.Path = filepath.Join(goroot, "bin", "go")
	spec.Env = proc.SetEnv(spec.Env, "GOROOT="+goroot, "GOTOOLCHAIN=local")
	return spec
}
