package lang

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/lang/target"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/repo/store"
	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
)

// A PlainDriver is a [Driver] that can also start its runner as the project does, with no hook in it.
// Runs with the hook are checked against such runs.
type PlainDriver interface {
	// PlainSpec returns the process for the project's own command in a copy. Only its exit code counts.
	//
	// It has the project's flags, config, variables and folder, and imports the copy's code. It does not watch for
	// changes, and no threshold on coverage can fail it. It runs the tests of l.Files if there are any and the runner
	// can be told so, and otherwise all. The rest of the selection is empty. The process has no path if there is no
	// such command.
	PlainSpec(c *workspace.Copy, l runner.Launch) (proc.Spec, error)
}

// A ToolchainReader is a language that can tell what is installed for a suite.
type ToolchainReader interface {
	// Toolchain returns texts that change when the interpreter does, or the version of a package.
	Toolchain(ctx context.Context, env *Env, w *target.Worker, s *Suite) ([]string, error)
}

// A Plain is a suite's own command. It remembers in what that has agreed with the hooked runs, for as long as the
// settings, the installed versions and Plumbline stay the same.
type Plain struct {
	env    *Env
	suite  *Suite
	key    string
	agreed store.Cache[bool]
}

// OpenPlain returns a suite's own command, or nil if it has none.
func OpenPlain(ctx context.Context, env *Env, w *target.Worker, s *Suite) (*Plain, error) {
	reader, reads := s.Language().(ToolchainReader)
	if _, can := s.Driver.(PlainDriver); !can || !reads {
		return nil, nil
	}
	p := &Plain{env: env, suite: s}
	if spec, err := p.Spec(w, nil, nil); err != nil || spec.Path == "" {
		return nil, err
	}
	toolchain, err := reader.Toolchain(ctx, env, w, s)
	if err != nil {
		return nil, err
	}
	sum := sha256.New()
	fmt.Fprintf(sum, "%q %q", []string{OwnStamp(), s.Runner, s.Dir}, toolchain)
	for _, file := range env.Layout.Settings(s.Dir) {
		fmt.Fprintf(sum, "%q %x", file, sha256.Sum256(env.Layout.Text(file)))
	}
	dir, err := env.Repo.StoreDir()
	p.key, p.agreed.Dir = fmt.Sprintf("%.16x", sum.Sum(nil)), filepath.Join(dir, "plain")
	return p, err
}

// OwnStamp changes when this program is replaced.
func OwnStamp() string {
	path, _ := os.Executable() // without one, Stat fails
	info, err := os.Stat(path)
	if err != nil {
		return ""
	}
	return fmt.Sprint(info.Size(), info.ModTime().UnixNano())
}

// Spec returns the process that runs some test files, or all, in a worker's copy. It has no limits and no sandbox yet.
func (p *Plain) Spec(w *target.Worker, settings, files []string) (proc.Spec, error) {
	l, err := apart(p.env.Launch(w, p.suite, settings))
	if err != nil {
		return proc.Spec{}, err
	}
	l.Files = files
	spec, err := p.suite.Driver.(PlainDriver).PlainSpec(w.Copy, l)
	spec.Test = true
	return spec, err
}

// apart gives a launch a scratch folder of its own, since a runner that stays still needs its hooks.
func apart(l runner.Launch) (runner.Launch, error) {
	l.Scratch = filepath.Join(l.Scratch, "plain")
	return l, os.MkdirAll(l.Scratch, 0o700)
}

// PlainLimits returns the limits for such a process, given the cost of a hooked run. It may start a worker on each
// core, and measure coverage.
func PlainLimits(hooked proc.Usage, memory int64) proc.Limits {
	extra := 20 * time.Second
	allowed := proc.Allowance{
		CPU: extra * time.Duration(runtime.NumCPU()), Idle: extra, Slowdown: 5,
		LeastMemory: proc.TotalMemory() / 2, Memory: memory,
	}
	return allowed.Limits(hooked)
}

// Agreed implements [target.Memory].
func (p *Plain) Agreed(on target.Point) bool {
	agreed, _ := p.agreed.Get(p.key + "-" + string(on))
	return agreed
}

// Agree implements [target.Memory].
func (p *Plain) Agree(on target.Point) {
	p.agreed.Trim()
	_ = p.agreed.Put(p.key+"-"+string(on), true) // at worst it is checked again
}

// HookFault is the error for tests that fail only as Plumbline runs them. Said is the runner's message.
func HookFault(suite, said string) error {
	return fmt.Errorf("the tests of %s pass under the project's own command, and fail as Plumbline runs them. "+
		"That is a fault of Plumbline's, so there is no verdict; please report it. The runner said:\n%s", suite, said)
}

// PartialFault is the error for tests that pass only with what a [PartialDriver] lacks.
func PartialFault(suite, what, advice, said string) error {
	return fmt.Errorf("the tests of %s pass under the project's own command, and fail without %s, "+
		"so there is no verdict. %s. The runner said:\n%s", suite, what, advice, said)
}

// PlainFault is the error for tests that pass only as Plumbline runs them.
func PlainFault(suite, said string) error {
	return fmt.Errorf("the tests of %s fail under the project's own command, though they pass as Plumbline runs "+
		"them, so there is no verdict. That command said:\n%s", suite, said)
}
