// Package lang defines what the rest of Plumbline asks of a language and of a test runner.
// Only the packages below this one name a language or a runner, and package all lists them.
package lang

import (
	"context"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
)

// A Language is a programming language whose tests Plumbline can run one by one, and whose code it can mutate.
// Its value holds no state. What it learns during a command is kept in the [Env].
type Language interface {
	// Name is for messages.
	Name() string
	// Syntax says which source files are its own.
	Syntax() source.Language
	// ProjectFiles names the files that mark the root folder of a project.
	ProjectFiles() []string
	// Conventions returns the habits of its code and tests.
	Conventions() Conventions

	Tester
	Mutator
	Stubber
	AnalysisProvider
	ToolProvider
}

// A Tester finds a language's suites, and knows which files they depend on.
type Tester interface {
	// Runners returns all that it has.
	Runners() []Runner
	// Compiled reports whether a suite is built as a whole before any of its tests runs.
	// Then every package is a suite, also one with no tests.
	Compiled() bool
	// SuiteOf returns the runner of the suite that a file belongs to, and the folder to start it in.
	// The runner is "" if there is none.
	SuiteOf(ctx context.Context, env *Env, file string) (runner, dir string)
	// Builds reports whether one of its files is part of the program on this system, with the user's flags.
	Builds(env *Env, tree *layout.Layout, file string) bool
	// Reaches reports whether the tests of one of its suites could depend on a production file of any kind.
	Reaches(tree *layout.Layout, s *Suite, file string) bool
	// Environments returns the folders of installed packages at the root. A copy that runs no test needs none.
	Environments(root string) []string
	// Artifacts returns what has been made of some of its files. Tests could load that in place of changed code.
	Artifacts(env *Env, files []string) Artifacts
	// Advice returns a line to follow a failure's message, if that may come of a missing installation; or "".
	Advice(message string) string
}

// Artifacts are files that were made from source files.
type Artifacts struct {
	// Caches maps compiled files in the user's own tree to their sources. Both paths are absolute.
	Caches map[string]string
	Builds []BuildFiles
}

// A BuildFiles is some of a package's source files, and the files that git ignores and that may have been made of them.
type BuildFiles struct {
	Sources, Outputs []string
	// Rebuilt is set if the project's test command makes them anew, so that its verdict rests on any that a test uses.
	Rebuilt bool
}

var (
	languages []Language
	runners   []Runner
)

// Register adds a language with its runners. It is for package all's initialiser.
func Register(l Language) {
	languages = append(languages, l)
	for _, r := range l.Runners() {
		RegisterRunner(r)
	}
}

// RegisterRunner adds a runner by itself, such as one that is for tests in any language.
func RegisterRunner(r Runner) {
	runners = append(runners, r)
	config.RegisterRunner(r.Name(), !r.Traits().Selects)
}

// All returns the languages in the order of their registration.
func All() []Language { return languages }

// Of returns the language of a file, or nil.
func Of(file string) Language {
	syntax := source.LanguageOf(file)
	return find(languages, func(l Language) bool { return l.Syntax() == syntax })
}

// IsCompiled reports whether a file is in a compiled language.
func IsCompiled(file string) bool { return Of(file) != nil && Of(file).Compiled() }

// RunnerNamed returns the runner of a name, or nil.
func RunnerNamed(name string) Runner {
	return find(runners, func(r Runner) bool { return r.Name() == name })
}

// LanguageOfRunner returns the language that has the runner of a name, or nil.
func LanguageOfRunner(name string) Language {
	return find(languages, func(l Language) bool {
		return slices.ContainsFunc(l.Runners(), func(r Runner) bool { return r.Name() == name })
	})
}

// Advice returns what any language advises about a failure's message.
func Advice(message string) (advice string) {
	for _, l := range languages {
		advice += l.Advice(message)
	}
	return advice
}

func find[T any](list []T, wanted func(T) bool) (none T) {
	if at := slices.IndexFunc(list, wanted); at >= 0 {
		return list[at]
	}
	return none
}
