package lang

import (
	"context"
	"regexp"

	"github.com/plumbline-dev/plumbline/internal/lang/testcount"
	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
)

// A ToolProvider knows the commands that a language's projects use as checks.
type ToolProvider interface {
	Tools() Tools
}

// Tools is what init and gate need to know of a language. All but Project may be left out.
type Tools struct {
	Project ProjectKind
	// Atypical matches the paths of files that checks often leave out, or treat in a way of their own.
	Atypical *regexp.Regexp
	// Conditional matches the start of a file that is part of the program only in some builds.
	Conditional *regexp.Regexp
	// Wrap prepares for the user's commands in a repository that has some files. It returns nil if they need nothing.
	Wrap func(ctx context.Context, w *workspace.Workspace, files []workspace.File) (Wrapper, error)
}

// A ShellRun is one run of a command line of the user's, which may start any tool.
type ShellRun struct {
	Env     []string
	Copy    *workspace.Copy    // nil if it runs in the user's own tree
	Counter *testcount.Counter // nil if its tests are not counted
}

// A Wrapper calls start with the environment that a run needs, and afterwards adds to the run's counter.
type Wrapper func(r ShellRun, start func(env []string) error) error

// WrapShell returns the wrappers of all languages as one.
func WrapShell(ctx context.Context, w *workspace.Workspace, files []workspace.File) (Wrapper, error) {
	all := Wrapper(func(r ShellRun, start func([]string) error) error { return start(r.Env) })
	for _, l := range languages {
		if l.Tools().Wrap == nil {
			continue
		}
		outer, err := l.Tools().Wrap(ctx, w, files)
		if err != nil {
			return nil, err
		} else if outer != nil {
			all = outer.around(all)
		}
	}
	return all, nil
}

func (outer Wrapper) around(inner Wrapper) Wrapper {
	return func(r ShellRun, start func([]string) error) error {
		return outer(r, func(env []string) error {
			r.Env = env
			return inner(r, start)
		})
	}
}
