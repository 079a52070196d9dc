// Package jest runs the project's own jest, with a wrapper round jest-circus that writes events.
package jest

import (
	"context"
	_ "embed"
	"fmt"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/interpreted"
	"github.com/plumbline-dev/plumbline/internal/lang/js"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/proc"
)

//go:embed jest.cjs
var wrapper []byte

// Runner is jest.
type Runner struct{ js.Names }

func (Runner) Name() string                      { return "jest" }
func (Runner) Evidence(p js.Package) js.Evidence { return p.Uses("jest", "jest.config.") }
func (Runner) Traits() lang.Traits               { return lang.Traits{Selects: true, PerFile: true} }

func (Runner) Open(_ context.Context, env *lang.Env, s *lang.Suite) lang.Driver {
	return driver{js.FindTool(env, s, "bin/jest.js", wrapper)}
}

// A driver implements [interpreted.Driver].
type driver struct{ js.Tool }

func (d driver) flags(l runner.Launch) []string {
	flags := []string{
		"--testRunner=" + d.HookPath(l), "--runInBand", "--coverage=false", "--bail=0", "--watchman=false",
		"--forceExit", "--cacheDirectory=" + l.Cache, "--passWithNoTests",
	}
	if l.Seed != 0 {
		flags = append(flags, "--randomize", fmt.Sprint("--seed=", l.Seed))
	}
	if len(l.Files) > 0 {
		flags = append(flags, "--runTestsByPath")
	}
	return flags
}

func (d driver) Prepare(_ context.Context, j lang.Job) (proc.Spec, []runner.Failure, error) {
	spec, err := d.Spec(j.Worker.Copy, j.Launch, d.flags(j.Launch))
	return spec, nil, err
}

func (driver) Modes() []interpreted.Mode { return []interpreted.Mode{interpreted.Warm} }

func (d driver) MutantSpec(l interpreted.Launch) (proc.Spec, error) {
	return d.ProbedSpec(l, d.flags(l.Launch))
}

// ChecksTypes allows for ts-jest.
func (driver) ChecksTypes(file string) bool { return js.IsTypeScript(file) }
