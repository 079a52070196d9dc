package golang

import (
	"os"
	"path"
	"regexp"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
)

var (
	rareSystem      = regexp.MustCompile(`[._-](js|wasm|plan9)\.\w+$`)
	buildConstraint = regexp.MustCompile(`(?m)^//go:build `)
)

func (l Language) Tools() lang.Tools {
	return lang.Tools{
		Project:  lang.ProjectKind{Name: "Go modules", Marks: l.ProjectFiles(), Nests: true, Propose: l.proposeChecks},
		Atypical: rareSystem, Conditional: buildConstraint, Wrap: wrapWithShim,
	}
}

func (l Language) proposeChecks(p lang.Project) []lang.Check {
	covers := []string{"**/*.go"}
	for _, file := range p.Env.Layout.Named("go.mod") {
		if dir := path.Dir(file); dir != p.Dir && layout.Within(p.Dir, file) && !lang.InAuxiliaryFolder(file) {
			covers = append(covers, "!"+lang.QuoteGlob(strings.TrimPrefix(dir, p.Dir+"/")))
		}
	}
	if info, err := os.Stat(p.Env.Repo.Path(path.Join(p.Dir, "vendor"))); err == nil && info.IsDir() {
		covers = append(covers, "!vendor")
	}
	checks := []lang.Check{{Name: "go-vet", Run: "go vet ./...", Covers: append(covers, "!**/testdata")}}
	if p.Has(".golangci.yml", ".golangci.yaml", ".golangci.toml") {
		checks = append(checks, lang.Check{Name: "golangci-lint", Run: "golangci-lint run"})
	}
	if p.FirstTest(l) != "" {
		checks = append(checks, lang.Check{Name: "go-test", Run: "go test ./...", Tests: true})
	}
	return checks
}
