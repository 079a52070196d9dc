package gotest_test

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/gotest"
	"github.com/plumbline-dev/plumbline/internal/proc"
)

func TestHooksFitTheLogFunctionOfEachVersion(t *testing.T) {
	const others = `
func (m *M) Run() (code int) {
func tRunner(t *T, fn func(t *T)) {
func (c *common) Fail() {
func (t *T) report() {
func fRunner(f *F, fn func(*F)) {
func (f *F) report() {
func runExample(eg InternalExample) (ok bool) {
`
	for head, fits := range map[string]bool{
		"func (c *common) log(s string) {":             true, // up to Go 1.26
		"func (c *common) log(s string, isErr bool) {": true,
		"func (c *common) say(s string) {":             false,
	} {
		goroot, dir := t.TempDir(), t.TempDir()
		source := filepath.Join(goroot, "src", "testing")
		if err := os.MkdirAll(source, 0o700); err != nil {
			t.Fatal(err)
		}
		for _, name := range []string{"testing.go", "fuzz.go", "run_example.go"} {
			if err := os.WriteFile(filepath.Join(source, name), []byte(others+head+"\n"), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		_, err := gotest.WriteHooks(goroot, dir)
		text, _ := os.ReadFile(filepath.Join(dir, "testing.go"))
		if errors.Is(err, gotest.ErrUnsupportedGo) == fits ||
			strings.Contains(string(text), head+"plumblineLog(c, s)\n") != fits {
			t.Errorf("%s: got %v and\n%s", head, err, text)
		}
	}
}

func TestAToolchainInTheModuleCacheIsReachedThroughALink(t *testing.T) {
	modules, link := t.TempDir(), filepath.Join(t.TempDir(), "go")
	if got, err := gotest.Overlayable(modules+"-beside", modules, link); got != modules+"-beside" || err != nil {
		t.Errorf("beside the cache: got %s, %v", got, err)
	}
	goroot := filepath.Join(modules, "toolchain")
	got, err := gotest.Overlayable(goroot, modules, link)
	if behind, _ := os.Readlink(link); got != link || behind != goroot || err != nil {
		t.Errorf("inside it: got %s, which leads to %s, and %v", got, behind, err)
	}
	if _, err := gotest.Overlayable(goroot, modules, link); err == nil || !strings.Contains(err.Error(), goroot) {
		t.Errorf("with no room for the link: got %v", err)
	}
}

func TestAToolchainWithoutItsSourceIsAnError(t *testing.T) {
	if _, err := gotest.WriteHooks(t.TempDir(), t.TempDir()); !os.IsNotExist(err) {
		t.Errorf("got %v", err)
	}
}

func TestOnlyErrorsInPackageTestingAreTheHooks(t *testing.T) {
	for output, want := range map[string]bool{
		"# testing\n/hooks/plumbline.go:9:2: m.tests undefined\n":              true,
		"# m\na.go:1:1: no\n# testing [m.test]\n/hooks/plumbline.go:9:2: no\n": true,
		"# m/testing\ntesting/a.go:1:1: no\n":                                  false,
		"# testing.example/m\na.go:1:1: undefined: testing\n":                  false,
	} {
		if err := gotest.HookError(output); errors.Is(err, gotest.ErrUnsupportedGo) != want || (err != nil) != want {
			t.Errorf("%q: got %v", output, err)
		}
	}
}

func TestTheHooksAreTriedOnlyOnAReleaseThatIsNotKnown(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the go command here is a shell script")
	}
	goroot := t.TempDir()
	script := []byte("#!/bin/sh\necho '# testing' >&2; exit 1\n")
	err := errors.Join(os.Mkdir(filepath.Join(goroot, "bin"), 0o700), os.WriteFile(goroot+"/bin/go", script, 0o700))
	if err != nil {
		t.Fatal(err)
	}
	k, err := proc.NewKeeper()
	if err != nil {
		t.Fatal(err)
	}
	defer k.Close()
	for version, tried := range map[string]bool{
		gotest.OldestGo: false, gotest.NewestGo + ".9": false, "go1.20.3": true, "devel go1.99-abc": true, "": true,
	} {
		err := gotest.CheckHooks(t.Context(), k, proc.Spec{Dir: goroot}, version, goroot, "overlay.json")
		if errors.Is(err, gotest.ErrUnsupportedGo) != tried {
			t.Errorf("%s: got %v", version, err)
		}
	}
}
