// Package mocha runs the project's own mocha, as its test script does, with a hook that writes events.
//
// Mocha loads all files into one process, where they share root hooks and modules. So every run loads them all,
// and the hook leaves out the tests that are not asked for.
package mocha

import (
	"context"
	_ "embed"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/interpreted"
	"github.com/plumbline-dev/plumbline/internal/lang/js"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/proc"
)

//go:embed mocha.cjs
var hook []byte

// Runner is mocha.
type Runner struct{ js.Names }

func (Runner) Name() string        { return "mocha" }
func (Runner) Traits() lang.Traits { return lang.Traits{Selects: true} }

// Evidence ignores a settings file that lies beside no package.json, since a script names that with --config.
func (Runner) Evidence(p js.Package) js.Evidence {
	if !p.HasManifest() {
		return js.Unused
	}
	if len(commands(p)) > 0 {
		return js.Scripted
	}
	return p.Uses("mocha", ".mocharc.")
}

// StartedBy implements [js.ScriptedRunner].
func (Runner) StartedBy(p js.Package) bool { return len(commands(p)) > 0 }

// Propose implements [js.Proposer]. With --no, npx installs nothing.
func (Runner) Propose() lang.Check {
	return lang.Check{Name: "mocha", Run: "npx --no -- mocha", Tests: true}
}

func (Runner) Open(_ context.Context, env *lang.Env, s *lang.Suite) lang.Driver {
	p := js.ReadPackage(env.Layout, s.Dir)
	return driver{js.FindScriptedTool(env, s, hook, commands(p), js.Command{Program: "mocha"})}
}

// commands returns those of the test script, without the flag that would keep them from ending.
func commands(p js.Package) []js.Command {
	all := p.Commands("mocha", "ts-mocha")
	for i, c := range all {
		all[i].Args = slices.DeleteFunc(c.Args, func(arg string) bool { return arg == "--watch" || arg == "-w" })
	}
	return all
}

// A driver implements [interpreted.Driver].
type driver struct{ *js.ScriptedTool }

func (d driver) Prepare(_ context.Context, j lang.Job) (proc.Spec, []runner.Failure, error) {
	spec, err := d.Spec(j.Worker.Copy, j.Launch)
	return spec, nil, err
}

func (d driver) MutantSpec(l interpreted.Launch) (proc.Spec, error) { return d.ProbedSpec(l) }

// ChecksTypes allows for ts-node.
func (driver) ChecksTypes(file string) bool { return js.IsTypeScript(file) }
