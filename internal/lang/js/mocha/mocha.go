// Package mocha runs the project's own mocha, as its test script does, with a hook that writes events.
//
// Mocha loads all files into one process, where they share root hooks and modules. So every run loads them all,
// and the hook leaves out the tests that are not asked for.
package mocha

import (
	"context"
	"embed"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/js"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
)

//go:embed mocha.cjs
var hooks embed.FS

// Runner is mocha.
type Runner struct{ js.Names }

func (Runner) Name() string { return "mocha" }
func (Runner) Traits() lang.Traits {
	return lang.Traits{Selects: true, Lists: true, SlowStart: true}
}

// Evidence ignores a settings file that lies beside no package.json, since a script names that with --config.
func (Runner) Evidence(p js.Package) js.Evidence {
	if !p.HasManifest() {
		return js.Unused
	}
	return p.Uses("mocha", ".mocharc.", commands(p))
}

func (Runner) DeclaredBy(p js.Package) bool { return len(commands(p)) > 0 }

// Propose implements [js.Proposer]. With --no, npx installs nothing.
func (Runner) Propose() lang.Check {
	return lang.Check{Name: "mocha", Run: "npx --no -- mocha", Tests: true}
}

func (r Runner) Open(_ context.Context, env *lang.Env, s *lang.Suite) lang.Driver {
	return js.Open(env, s, r, setup, commands(js.ReadPackage(env.Layout, s.Dir)))
}

func commands(p js.Package) []js.Command { return p.Commands("mocha", "ts-mocha") }

var setup = js.Setup{
	Hooks: hooks, Hook: "mocha.cjs", Usual: js.Command{Program: "mocha"},
	Hooked: hooked, Plain: plain, Measured: plain, TypeChecker: "ts-node",
}

// plain leaves out the flag that would keep it from ending.
func plain(c js.Command, _ runner.Launch) js.Command { return c.Without(`--watch|-w`) }

func hooked(c js.Command, hook string, l runner.Launch) js.Command {
	return plain(c, l).WithFirst("--require=" + hook)
}
