package gotest_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/gotest"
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
		if (err == nil) != fits || strings.Contains(string(text), head+"plumblineLog(c, s)\n") != fits {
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
