package golang

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/gotest"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
)

func TestAFileIsBuiltWithTheSettingsThatGoHas(t *testing.T) {
	tree := layout.New(os.DevNull, nil, config.Config{}).With(layout.Variant{
		"go.mod":  []byte("module m"),
		"a.go":    []byte("//go:build b\npackage m"),
		"race.go": []byte("//go:build race\npackage m"),
		"cgo.go":  []byte("//go:build cgo\npackage m"),
	})
	for _, c := range []struct {
		flags lang.Env
		goEnv load.Env
		want  string
	}{
		{lang.Env{}, load.Env{GOFLAGS: "-tags=a,b"}, "a.go"},
		{lang.Env{Tags: "a"}, load.Env{GOFLAGS: "-tags=b"}, ""},
		{lang.Env{Race: true}, load.Env{}, "race.go"},
		{lang.Env{}, load.Env{GOFLAGS: "-race '-tags=a b'"}, "a.go race.go"},
		{lang.Env{}, load.Env{GOOS: "plan9", GOARCH: "mips", CGO_ENABLED: "1"}, "cgo.go x_plan9_mips.go"},
	} {
		env := &c.flags
		env.States = &lang.States{}
		project := &load.Project{Env: c.goEnv, Flags: gotest.ParseFlags(c.goEnv.GOFLAGS)}
		lang.State[modules](env).byDir = map[string]*module{".": {project: project}}
		files := []string{"a.go", "race.go", "cgo.go", "x_plan9_mips.go"}
		built := slices.DeleteFunc(files, func(file string) bool { return !Language{}.Builds(env, tree, file) })
		if got := strings.Join(built, " "); got != c.want {
			t.Errorf("with %+v, %q is built; want %q", c.goEnv, got, c.want)
		}
	}
}

func TestATestBinaryIsNamedAsGoTestNamesIt(t *testing.T) {
	names := map[string]string{"x.org/m": "m.test", "x.org/m/v2": "m.test", "x.org/v1": "v1.test", "v2": "v2.test"}
	for path, want := range names {
		if got := binaryName(&load.Project{}, path); got != want {
			t.Errorf("%s: got %s, want %s", path, got, want)
		}
	}
}

func TestThePathsOfATrimmedBuildLeadToTheModule(t *testing.T) {
	d := &driver{env: &lang.Env{Repo: workspace.Repo{Root: "/repo"}}, moduleDir: "sub", modulePath: "m"}
	for file, want := range map[string]string{
		"m/q/c.go":           filepath.FromSlash("/repo/sub/q/c.go"),
		"testing/testing.go": "/testing/testing.go", "a.go": "a.go", "": "",
	} {
		if got := d.untrim(file); got != want {
			t.Errorf("%s: got %s, want %s", file, got, want)
		}
	}
}
