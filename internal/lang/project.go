package lang

import (
	"path"
	"regexp"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/lang/layout"
)

// A ProjectKind is a kind of project for which init proposes checks.
type ProjectKind struct {
	Name  string   // for help, such as "Go modules"
	Marks []string // the names of the files that mark a project's folder
	// Nests is set if a project's commands leave the projects below it alone.
	Nests bool
	// Unmarked is set if its tests can be run in a repository that has no mark.
	Unmarked bool
	// Propose goes by the files alone, and runs nothing.
	Propose func(Project) []Check
}

// A Check is a command that is proposed.
type Check struct {
	Name, Run string
	Dir       string   // where it runs, from the root; empty for the project's folder
	Covers    []string // globs, from there
	Tests     bool     // it runs the project's tests
}

// ProjectKinds returns those of the languages, and then those of some other build tools.
func ProjectKinds() (kinds []ProjectKind) {
	for _, l := range languages {
		kinds = append(kinds, l.Tools().Project)
	}
	return append(kinds,
		buildTool("Cargo", Check{Name: "cargo-test", Run: "test --workspace"}, "cargo", "Cargo.toml"),
		buildTool("Maven", Check{Name: "maven", Run: "-B verify"}, "mvn", "pom.xml"),
		buildTool("Gradle", Check{Name: "gradle", Run: "check"}, "gradle", "build.gradle", "build.gradle.kts"),
	)
}

// buildTool returns a kind with one check, whose Run has the arguments of a program.
// A project may bring a script that starts the program, such as gradlew.
func buildTool(name string, c Check, program string, marks ...string) ProjectKind {
	return ProjectKind{Name: name, Marks: marks, Propose: func(p Project) []Check {
		if script := program + "w"; p.Has(script) {
			return []Check{{Name: c.Name, Run: "./" + script + " " + c.Run}}
		}
		return []Check{{Name: c.Name, Run: program + " " + c.Run}}
	}}
}

// A Project is a folder for which checks are wanted. Its Env has no suites and no host.
type Project struct {
	Env *Env
	Dir string // from the root
}

// Has reports whether the folder has one of some files.
func (p Project) Has(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return p.Env.Layout.Has(path.Join(p.Dir, name)) })
}

// Text returns the content of one of the folder's files, or nil.
func (p Project) Text(name string) []byte { return p.Env.Layout.Text(path.Join(p.Dir, name)) }

// Matches reports whether the text of one of some files in the folder matches a pattern.
func (p Project) Matches(pattern string, names ...string) bool {
	compiled := regexp.MustCompile(pattern)
	return slices.ContainsFunc(names, func(name string) bool { return compiled.Match(p.Text(name)) })
}

// FirstTest returns a test file of a language in or below the folder, or "".
func (p Project) FirstTest(l Language) string {
	return find(p.Env.Layout.Files, func(file string) bool {
		return layout.Within(p.Dir, file) && Of(file) == l && p.Env.Layout.IsTest(file)
	})
}

var globSyntax = regexp.MustCompile(`[*?\[\]{}\\!]`)

// QuoteGlob returns the glob that matches just one path.
func QuoteGlob(path string) string { return globSyntax.ReplaceAllString(path, `\$0`) }
