// Package jest runs the project's own jest, as its test script does, with hooks that write events.
package jest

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

// Runner is jest.
type Runner struct{ js.Names }

func (Runner) Name() string                      { return "jest" }
func (Runner) Evidence(p js.Package) js.Evidence { return p.Uses("jest", "jest.config.", commands(p)) }
func (Runner) Traits() lang.Traits {
	return lang.Traits{Selects: true, Lists: true, PerFile: true, SlowStart: true}
}

func (Runner) DeclaredBy(p js.Package) bool {
	return len(commands(p)) > 0 || p.Scripts["test"] == "" && p.HasProjects("jest", "jest.config.")
}

func (r Runner) Open(_ context.Context, env *lang.Env, s *lang.Suite) lang.Driver {
	return js.Open(env, s, r, setup, commands(js.ReadPackage(env.Layout, s.Dir)))
}

// commands returns those of the test script that run tests.
func commands(p js.Package) (all []js.Command) {
	for _, c := range p.Commands("jest", "react-scripts") {
		if c.Program == "react-scripts" {
			at := slices.Index(c.Args, "test")
			if at < 0 {
				continue
			}
			// Its own program only starts this file, which makes a config and calls jest.
			c.Entry, c.NodeFlags, c.Args = "scripts/test.js", slices.Concat(c.NodeFlags, c.Args[:at]), c.Args[at+1:]
		}
		if !slices.Contains(c.Args, "--clearCache") {
			all = append(all, c)
		}
	}
	return all
}

var setup = js.Setup{
	Hooks: hooks, Hook: "jest.cjs", Usual: js.Command{Program: "jest"},
	Hooked: hooked, Plain: plain, Measured: measured, Warm: true, TypeChecker: "ts-jest",
}

// once has a command run all of its tests one time, and end. Of two switches, jest takes the last.
func once(c js.Command) js.Command {
	return c.Without(`--(watch|watch-?[aA]ll)`).WithoutValued(`--shard`).
		With("--watchAll=false", "--all", "--watchman=false")
}

func unmeasured(c js.Command) js.Command {
	return c.Without(`--collect-?[cC]overage`).With("--coverage=false")
}

func plain(c js.Command, l runner.Launch) js.Command { return measured(unmeasured(c), l) }

func measured(c js.Command, l runner.Launch) js.Command {
	if c = once(c); len(l.Files) > 0 {
		c = c.With("--runTestsByPath")
	}
	for _, file := range l.Files {
		c = c.With(filepath.Join(l.Root, file))
	}
	return c
}

func hooked(c js.Command, hook string, l runner.Launch) js.Command {
	if c = once(unmeasured(c)).With("--forceExit").Preloading(hook); l.Seed != 0 {
		c = c.WithoutValued(`--seed`).With("--randomize", fmt.Sprint("--seed=", l.Seed))
	}
	return c
}
