package golang

import (
	"fmt"
	"os"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
)

func treeWith(file, text string) *layout.Layout {
	return layout.New(os.DevNull, nil, config.Config{}).With(layout.Variant{file: []byte(text)})
}

func TestTheMakefilesFlagsAreTakenOrListed(t *testing.T) {
	// Each result is the flags that are taken, those that are left, the value of -vet, and whether a/b is covered.
	for recipe, want := range map[string]string{
		"go test -v -count 1 ./...":                                "[] []  true",
		"$(GO) test --race -timeout 5m $(shell go list ./...)":     "[-race -timeout=5m] []  true",
		"CGO_ENABLED=1 go test -race -tags 'a b' m/a/...\r":        "[-race -tags=a b] []  true",
		"gotestsum --format dots -- -short -race ./a/b -args -cpu": "[-short -race] []  true",
		"go test -race":                                        "[-race] []  false",
		"go test -vet=off -short ./...":                        "[-short] [] off true",
		"go test -count 2 ./...":                               "[-count=2] []  true",
		"go test -bench . ./a":                                 "[-bench=. -benchtime=1x] []  false",
		"go test -tags=a ./...\n\tgo test -race ./a":           "[-race] [-tags]  false",
		"docker compose up -d\n\tgo test -race -tags db ./...": "[-race] [-tags]  true",
		"DB=1 go test -tags db ./...":                          "[] [-tags DB]  true",
		"docker run image go test -race ./...":                 "[] [-race]  true",
		"cd a && go test -race ./...":                          "[] [-race]  true",
		"go test -race $$(go list ./... | grep -v a)":          "[] [-race]  false",
	} {
		env := &lang.Env{Layout: treeWith("Makefile", "GO ?= go\ntest:\n\t"+recipe)}
		env.Repo.Root = "."
		p := &load.Project{Env: load.Env{GOMOD: "go.mod", CGO_ENABLED: "1"}, Modules: []load.Module{{Path: "m", Dir: "."}}}
		made := readMakefile(env, p)
		if got := fmt.Sprintf("%v %v %s %v", made.flags, made.left, made.vet, made.covers("a/b")); got != want {
			t.Errorf("%s\ngives %s, not %s", recipe, got, want)
		}
	}
}

func TestARedIsPutDownToTheFlagsOnlyIfNoOtherCommandCouldShowIt(t *testing.T) {
	for recipe, want := range map[string]string{
		"go test -race -short ./...":            "-short of Makefile",
		"go test -race -count=2 ./...":          "",
		"go test -short ./other":                "",
		"go test -short ./...\n\tgo test ./...": "",
	} {
		env := &lang.Env{Layout: treeWith("Makefile", "test:\n\t"+recipe)}
		env.Repo.Root = "."
		made := readMakefile(env, &load.Project{Env: load.Env{GOMOD: "go.mod", CGO_ENABLED: "1"}})
		if got, _ := (&driver{module: &module{made: made}, suite: &lang.Suite{Dir: "a"}}).Lacks(); got != want {
			t.Errorf("%s\nlacks %q, not %q", recipe, got, want)
		}
	}
}

func TestAModuleLacksTheFoldersThatItsGoModIgnores(t *testing.T) {
	tree := treeWith("m/go.mod", "module m\nignore (\n\t./top\n\tany/where\n)\n")
	for file, want := range map[string]string{
		"m/a.go": "m", "m/top/a.go": "", "m/top/in/a.go": "", "m/in/top/a.go": "m", "m/topic/a.go": "m",
		"m/any/where/a.go": "", "m/in/any/where/a.go": "", "m/any/a.go": "m", "m/_old/a.go": "",
	} {
		if got := moduleOf(tree, file); got != want {
			t.Errorf("%s is in %q, not in %q", file, got, want)
		}
	}
}
