package lang

import (
	"context"

	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
)

// The interfaces here are for what only some languages have.

// A SuiteDeclarer is a language whose project files can start a runner that finds its test files by itself.
type SuiteDeclarer interface {
	// DeclaringFiles names the files that can.
	DeclaringFiles() []string
	// DeclaredRunners returns those that a file starts in its folder.
	DeclaredRunners(tree *layout.Layout, file string) []string
}

// A SeriesDriver is one whose project starts the runner several times in one folder, with other arguments.
type SeriesDriver interface {
	// LaterSuites returns one for each start after its own. They are open, and their runner has yet to list their files.
	LaterSuites() []*Suite
}

// An Ignorer is a language whose runner lists no files, and passes over some that are named like tests.
type Ignorer interface {
	Ignores(tree *layout.Layout, file string) bool
}

// A Vendorer is a language in which one of a repository's modules can be built from a copy inside another.
type Vendorer interface {
	// VendoredAs returns the paths of a file's copies that are up to date. A variant of the file changes them too.
	VendoredAs(tree *layout.Layout, file string) []string
}

// A Prebuilder is a compiled language that builds several suites together for less than one by one.
type Prebuilder interface {
	// Prebuild builds those of the suites that are its own, in a copy that holds the code, for runs on any worker.
	// What it does not build, for whatever reason, is left to the suite's [Driver], which reports the reason.
	Prebuild(ctx context.Context, env *Env, c *workspace.Copy, code *Code, suites []*Suite) error
}

// A CallbackLanguage is one in which a test can fail by giving an error to its runner's callback.
type CallbackLanguage interface {
	FailsOnPurpose(test *source.Decl, line int, message string) bool
}

// A Focuser is a language in which a mark on one test can turn the others off.
type Focuser interface {
	// FocusMarks counts those in a file.
	FocusMarks(*source.File) int
}
