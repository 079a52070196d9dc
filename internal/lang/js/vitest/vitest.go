// Package vitest runs the project's own vitest, as its test script does, with a reporter that writes events.
package vitest

import (
	"context"
	"embed"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/js"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
)

//go:embed *.cjs
var hooks embed.FS

// Runner is vitest.
type Runner struct{ js.Names }

func (Runner) Name() string { return "vitest" }

func (Runner) Evidence(p js.Package) js.Evidence {
	return p.Uses("vitest", "vitest.config.", commands(p))
}

func (Runner) DeclaredBy(p js.Package) bool {
	return len(commands(p)) > 0 || p.Scripts["test"] == "" && p.HasProjects("vitest", "vitest.config.", "vite.config.")
}

func (Runner) Traits() lang.Traits {
	return lang.Traits{Selects: true, Lists: true, PerFile: true, ReportsLate: true, SlowStart: true}
}

func (r Runner) Open(_ context.Context, env *lang.Env, s *lang.Suite) lang.Driver {
	return js.Open(env, s, r, setup, commands(js.ReadPackage(env.Layout, s.Dir)))
}

// commands returns those of the test script that run tests.
func commands(p js.Package) []js.Command {
	return slices.DeleteFunc(p.Commands("vitest"), func(c js.Command) bool {
		return len(c.Args) > 0 && slices.Contains([]string{"bench", "list", "init"}, c.Args[0])
	})
}

var setup = js.Setup{
	Hooks: hooks, Hook: "vitest.cjs", Usual: js.Command{Program: "vitest"},
	Hooked: hooked, Plain: plain, Measured: measured, Warm: true,
}

// once has a command run all of its tests one time. Vitest refuses most flags if they come twice.
func once(c js.Command) js.Command {
	return c.Without(`--(no-)?(run|watch|ui|open)|-w`).WithoutValued(`--shard`).With("--run")
}

func unmeasured(c js.Command) js.Command {
	return c.Without(`--(no-)?coverage(\.enabled)?`).With("--coverage.enabled=false")
}

func plain(c js.Command, l runner.Launch) js.Command { return measured(unmeasured(c), l) }

func measured(c js.Command, l runner.Launch) js.Command {
	c = once(c)
	for _, file := range l.Files {
		c = c.With(filepath.Join(l.Root, file))
	}
	return c
}

func hooked(c js.Command, hook string, l runner.Launch) js.Command {
	c = once(unmeasured(c)).WithoutValued(`--reporter`).Preloading(hook).With("--reporter=" + hook)
	if l.Seed == 0 {
		return c
	}
	return c.Without(`--sequence\.shuffle.*|--(no-)?file-?[pP]arallelism`).WithoutValued(`--sequence\.seed`).
		With("--sequence.shuffle.tests", fmt.Sprint("--sequence.seed=", l.Seed), "--no-file-parallelism")
}
