package starter

import (
	"encoding/json"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/python"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/textfile"
)

// A project is a folder, in which a tool's file was found.
type project struct {
	*layout.Layout
	repo workspace.Repo
	dir  string
}

// tools maps the files that mark a project to its checks. The names of these are made unique later.
var tools = []struct {
	marks   []string
	nests   bool // a project of this kind leaves those below it alone
	propose func(project) []check
}{
	{[]string{"go.mod"}, true, goChecks},
	{[]string{"pyproject.toml", "pytest.ini", "setup.cfg", "setup.py", "tox.ini"}, false, pythonChecks},
	{[]string{"package.json"}, false, nodeChecks},
	{[]string{"Cargo.toml"}, false, func(project) []check { return []check{{name: "cargo-test", run: "cargo test --workspace"}} }},
	{[]string{"pom.xml"}, false, func(p project) []check { return []check{{name: "maven", run: p.wrapper("mvnw", "mvn") + " -B verify"}} }},
	{[]string{"build.gradle", "build.gradle.kts"}, false, func(p project) []check {
		return []check{{name: "gradle", run: p.wrapper("gradlew", "gradle") + " check"}}
	}},
}

var sideFolder = regexp.MustCompile(`(^|/)(testdata|fixtures?|third_party|[._][^/]+)/`)

func propose(repo workspace.Repo, l *layout.Layout) (checks []check) {
	for _, tool := range tools {
		var marks, taken []string
		for _, mark := range tool.marks {
			marks = append(marks, l.Named(mark)...)
		}
		slices.SortStableFunc(marks, func(a, b string) int { return strings.Count(a, "/") - strings.Count(b, "/") })
		for _, mark := range marks {
			dir := path.Dir(mark)
			if sideFolder.MatchString(mark) || slices.ContainsFunc(taken, func(above string) bool { return above == dir || !tool.nests && layout.Within(above, mark) }) {
				continue
			}
			for _, c := range tool.propose(project{l, repo, dir}) {
				taken, checks = append(taken, dir), append(checks, c.in(dir, mark))
			}
		}
	}
	root := project{l, repo, "."}
	if !slices.ContainsFunc(checks, func(c check) bool { return strings.HasSuffix(c.name, "pytest") }) {
		for _, c := range pythonChecks(root) {
			if c.name == "pytest" {
				checks = append(checks, c.in(".", "the names of its test files"))
			}
		}
	}
	// A Makefile mostly calls the tools above.
	for _, target := range []string{"lint", "test", "check"} {
		if root.says(`(?m)^`+target+`\s*:([^=]|$)`, "Makefile") && !slices.ContainsFunc(checks, func(c check) bool { return strings.HasSuffix(c.name, target) }) {
			checks = append(checks, check{name: "make-" + target, run: "make " + target, because: "Makefile"})
		}
	}
	seen := map[string]int{}
	for i, c := range checks {
		if seen[c.name]++; seen[c.name] > 1 {
			checks[i].name += fmt.Sprint("-", seen[c.name])
		}
	}
	return checks
}

var (
	notInName = regexp.MustCompile(`[^\pL\d]+`)
	inGlob    = regexp.MustCompile(`[*?\[\]{}\\!]`)
)

// in moves a check into a folder.
func (c check) in(dir, because string) check {
	if c.because = because; dir == "." {
		return c
	}
	c.name = strings.TrimPrefix(notInName.ReplaceAllString(dir+"-"+c.name, "-"), "-")
	c.run = "cd " + report.ShellWord("./"+dir) + " && " + c.run
	for i, glob := range c.covers {
		pattern := strings.TrimPrefix(glob, "!")
		c.covers[i] = strings.TrimSuffix(glob, pattern) + inGlob.ReplaceAllString(dir, `\$0`) + "/" + pattern
	}
	return c
}

func (p project) has(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return p.Has(path.Join(p.dir, name)) })
}

// says reports whether one of the project's files matches a pattern.
func (p project) says(pattern string, names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return regexp.MustCompile(pattern).Match(p.Text(path.Join(p.dir, name))) })
}

func (p project) wrapper(script, program string) string {
	if p.has(script) {
		return "./" + script
	}
	return program
}

func (p project) hasTests(language source.Language) bool {
	return slices.ContainsFunc(p.Files, func(file string) bool {
		return layout.Within(p.dir, file) && source.LanguageOf(file) == language && p.IsTest(file)
	})
}

func goChecks(p project) []check {
	covers := []string{"**/*.go"}
	for _, mod := range p.Named("go.mod") {
		if dir := path.Dir(mod); dir != p.dir && layout.Within(p.dir, mod) && !sideFolder.MatchString(mod) {
			covers = append(covers, "!"+inGlob.ReplaceAllString(strings.TrimPrefix(dir, p.dir+"/"), `\$0`))
		}
	}
	if info, err := os.Stat(p.repo.Path(path.Join(p.dir, "vendor"))); err == nil && info.IsDir() {
		covers = append(covers, "!vendor")
	}
	checks := []check{{name: "go-vet", run: "go vet ./...", covers: append(covers, "!**/testdata")}}
	if p.has(".golangci.yml", ".golangci.yaml", ".golangci.toml") {
		checks = append(checks, check{name: "golangci-lint", run: "golangci-lint run"})
	}
	if p.hasTests(source.Go) {
		checks = append(checks, check{name: "go-test", run: "go test ./..."})
	}
	return checks
}

func pythonChecks(p project) (checks []check) {
	prefix, interpreter := "", ""
	if p.has("uv.lock") {
		prefix = "uv run "
	} else if p.has("poetry.lock") {
		prefix = "poetry run "
	} else if environments := python.Environments(p.repo.Root, p.repo.Path(p.dir)); len(environments) > 0 {
		// Through PATH, so that it also works in a clone that has none.
		bin, _ := filepath.Rel(p.repo.Path(p.dir), filepath.Join(environments[0], "bin")) // both are absolute
		prefix, interpreter = "PATH=$PWD/"+report.ShellWord(filepath.ToSlash(bin))+":$PATH ", "python3 -m "
	}
	add := func(found bool, name, run string, covers ...string) {
		if found {
			checks = append(checks, check{name: name, run: prefix + run, covers: covers})
		}
	}
	add(p.has("ruff.toml", ".ruff.toml") || p.says(`(?m)^\[tool\.ruff`, "pyproject.toml"), "ruff", "ruff check .", "**/*.py")
	add(p.has(".flake8") || p.says(`(?m)^\[flake8\]`, "setup.cfg", "tox.ini"), "flake8", "flake8", "**/*.py")
	add(p.has("mypy.ini", ".mypy.ini") || p.says(`(?m)^\[(tool\.)?mypy\]`, "pyproject.toml", "setup.cfg"), "mypy", "mypy .", "**/*.py")
	// Bytecode that git does not ignore would be a change to the tree.
	if p.hasTests(source.Python) {
		checks = append(checks, check{name: "pytest", run: "PYTHONDONTWRITEBYTECODE=1 " + prefix + interpreter + "pytest"})
	}
	return checks
}

func nodeChecks(p project) (checks []check) {
	var manifest struct{ Scripts map[string]string }
	_ = json.Unmarshal(textfile.Decode(p.Text(path.Join(p.dir, "package.json"))), &manifest) // one that is broken has no scripts
	manager := "npm"
	for _, lock := range [][2]string{{"yarn.lock", "yarn"}, {"pnpm-lock.yaml", "pnpm"}, {"bun.lock", "bun"}, {"bun.lockb", "bun"}} {
		if p.has(lock[0]) || p.Has(lock[0]) {
			manager = lock[1]
		}
	}
	for _, name := range []string{"lint", "typecheck", "type-check", "test"} {
		if script := manifest.Scripts[name]; script != "" && !strings.Contains(script, "no test specified") {
			checks = append(checks, check{name: manager + "-" + name, run: manager + " run " + name})
		}
	}
	return checks
}
