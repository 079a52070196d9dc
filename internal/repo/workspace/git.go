package workspace

import (
	"context"
	"errors"
	"os"
	"regexp"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/proc"
)

// InGit reports whether the repository has a history.
func (r Repo) InGit() bool { return r.gitDir != "" }

// Environ returns this process's environment without the variables that tie
// git to one repository. A git hook sets them, and they would lead a test in a
// copy back to the user's index.
func Environ() []string {
	return proc.SetEnv(os.Environ(), "GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR",
		"GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_PREFIX")
}

// gitEnviron is that of Plumbline's own git commands. Their messages are read, so they must be in English,
// and no variable may change what a pathspec or a diff means.
func gitEnviron() []string {
	return proc.SetEnv(Environ(), "LANGUAGE=en", "GIT_DIFF_OPTS",
		"GIT_LITERAL_PATHSPECS", "GIT_GLOB_PATHSPECS", "GIT_NOGLOB_PATHSPECS", "GIT_ICASE_PATHSPECS")
}

func (r Repo) git(args ...string) proc.Spec {
	return proc.Spec{Path: "git", Dir: r.Root, Env: gitEnviron(), Args: args}
}

// ask returns git's answer, which is empty for "no" or "none". Git says those with exit code 1 and no complaint.
func (r Repo) ask(ctx context.Context, k *proc.Keeper, args ...string) (string, error) {
	result, err := k.Run(ctx, r.git(args...))
	if err != nil {
		return "", err
	} else if !result.OK() && (result.ExitCode != 1 || complaint.Match(result.Stderr)) {
		return "", refusal(args[0], result)
	}
	return strings.TrimSpace(string(result.Stdout)), nil
}

var complaint = regexp.MustCompile(`(?m)^(error|fatal): `)

// asker returns ask for several questions in a row. It gathers their errors in failure.
func (r Repo) asker(ctx context.Context, k *proc.Keeper, failure *error) func(args ...string) string {
	return func(args ...string) string {
		out, err := r.ask(ctx, k, args...)
		*failure = errors.Join(*failure, err)
		return out
	}
}

// refusal is the error for a git command that has failed.
func refusal(command string, result proc.Result) error {
	return &proc.ExitError{Command: "git " + command, Stderr: strings.TrimSpace(string(result.Stderr))}
}
