package golang

import (
	"context"
	"os"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/gotest"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// Strict implements [lang.StrictDriver].
func (d *driver) Strict() lang.Driver { return strictDriver{d} }

// Lacks implements [lang.PartialDriver].
func (d *driver) Lacks() (what, advice string) {
	names := d.made.lacking()
	if len(names) == 0 || d.made.several || !d.made.covers(d.suite.Dir) {
		return "", ""
	}
	return report.List(names) + " of " + d.made.file, "Set that in GOFLAGS, so that all runs have it"
}

// A strictDriver has go test itself do what the runs of a package's binary leave out. That is its part of vet, and
// the tests again if the Makefile's flags can change their result.
type strictDriver struct{ d *driver }

func (s strictDriver) Prepare(_ context.Context, j lang.Job) (proc.Spec, []runner.Failure, error) {
	d, p, made := s.d, s.d.project, s.d.made
	args := []string{j.Dir}
	if made.differsIn(d.suite.Dir) {
		args = slices.Concat(made.flags, args, p.Flags.Test, p.Flags.Filter.In(d.suite.Name).Args())
	} else if d.vetFlag() == vetOff || d.vetted.Load() && !j.Code.Changed {
		return proc.Spec{}, nil, nil
	} else {
		args = []string{"-c", "-o", os.DevNull, linkerFlags(p), j.Dir}
	}
	spec := p.Go(j.Worker.Copy, "test", append([]string{d.vetFlag()}, args...)...)
	isOthers := func(setting string) bool {
		name, _, _ := strings.Cut(setting, "=")
		return !slices.Contains([]string{"GOFLAGS", "GOWORK", "GOTMPDIR", "PWD"}, name)
	}
	spec.Env = proc.SetEnv(testEnviron(p, j.Env), slices.DeleteFunc(spec.Env, isOthers)...)
	return spec, nil, nil
}

func (s strictDriver) Read(j lang.Job, p proc.Result) (runner.Result, error) {
	r, output := runner.NewResult(p), string(p.Stdout)
	// As for go test ./..., a folder with no package for this system has no fault.
	isAbsent := func(words string) bool { return strings.Contains(output+"\n", words+"\n") }
	r.Passed = p.OK() || isAbsent("Go files in "+j.Dir) || isAbsent(j.Dir+": directory not found")
	if !r.Passed {
		r.Faults = gotest.CommandFaults(output, j.Worker.Copy.Path(s.d.project.Dir))
	}
	return r, nil
}

const vetOff = "-vet=off"

// vetFlag returns the one that the project gives go test. With no value, that runs its usual part of vet.
func (m *module) vetFlag() string {
	if vet := m.made.vet; vet != "" {
		return "-vet=" + vet
	}
	return "-vet=" + m.project.Flags.Vet
}
