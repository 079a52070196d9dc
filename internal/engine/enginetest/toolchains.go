package enginetest

import (
	"log"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/gotest"
)

// installGo returns the path of the go command of the oldest or the newest release.
func installGo(t *testing.T, release string) (program string, err error) {
	var dir string
	if release == gotest.OldestGo {
		dir, err = install("go", conda+"go-nocgo=1.21.13")
	} else { // the go command fetches it, and keeps it in the module cache
		dir = filepath.Join(t.TempDir(), "go")
		err = shell(`root=$(GOTOOLCHAIN=go1.27.3 go env GOROOT) && ln -s "$root" "$1"`, dir)
	}
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(filepath.Join(dir, "bin", "go"))
}

// EachToolchain runs a test with the oldest and with the newest Go that Plumbline supports.
// It gives it the root of the toolchain. One that cannot be installed is skipped, or in CI fails.
func EachToolchain(t *testing.T, test func(t *testing.T, goroot string)) {
	if testing.Short() {
		t.Skip("it builds with other versions of Go")
	}
	for _, release := range []string{gotest.OldestGo, gotest.NewestGo} {
		t.Run(release, func(t *testing.T) {
			program, err := installGo(t, release)
			if err != nil && os.Getenv("CI") != "" {
				t.Fatal(err)
			} else if err != nil {
				log.Print("NOT TESTED: ", t.Name(), " needs ", release, ": ", err)
				t.SkipNow()
			}
			goroot := filepath.Dir(filepath.Dir(program))
			if got, err := os.ReadFile(filepath.Join(goroot, "VERSION")); !strings.HasPrefix(string(got), release+".") {
				t.Fatalf("%s is not %s: %q, %v", goroot, release, got, err)
			}
			test(t, goroot)
		})
	}
}
