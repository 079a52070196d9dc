// Package script finds and runs the mutants of an interpreted language: Python, or JavaScript and TypeScript.
//
// A mutant has no switch: its edit is on disk when its tests run, so a child process or a test that reads the source
// sees it too. What is saved is the runner's start.
//
//   - find.go has the project's own toolchain run the operators, and context.go adds what a reader needs.
//   - instrument.go writes the probes of a recording, and discover.go makes the first, which also names the tests.
//   - run.go makes a run in the cheapest way that is sound, server.go keeps the runners that stay, and outcome.go reads their events.
//   - driver.go says what a language and a runner have to supply.
package script

import (
	"context"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/lang/target"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

// unpack writes one folder of the programs.
func (t *Target) unpack(folder, dir string) error {
	inner, err := fs.Sub(t.dialect.Programs(), folder)
	if err != nil {
		return err
	}
	return os.CopyFS(dir, inner)
}

// A Mutation is a mutant, with the probe that tells whether it would matter.
type Mutation struct {
	mutant.Mutant
	target.Hints
	probe     Probe
	remembers bool
	unsure    bool // its probe sees only a part of what it changes
}

// A Target is the mutants of one language and, after Build, the tests that can reach them.
type Target struct {
	mutations []Mutation
	ignores   []mutant.Ignore

	dialect     Dialect
	env         *lang.Env
	query       lang.Query
	suites      []*lang.Suite
	files       map[string]*File
	environment []string
	run, skip   *regexp.Regexp
	units       []*unit
	benches     []*bench     // by worker
	refused     sync.Map     // the ways that suites cannot be run in
	narrowed    sync.Map     // the suites with a test file whose import needs more than the sandbox allows
	mu          sync.Mutex   // over hosted
	hosted      map[int]bool // the mutants in code that the runner itself loads
}

// A unit is what one process runs: all of a suite's tests, or one file of them if the runner works file by file.
type unit struct {
	target.Suite
	suite  *lang.Suite
	file   string // empty for all
	listed bool   // the runner has named it

	known    map[string]bool // the tests; false for those that the user has left out
	startup  target.Trace
	start    proc.Usage // what a new process costs before its first test
	recorded atomic.Pointer[target.Outcome]
}

// List implements [lang.Mutants].
func (t *Target) List() (all []mutant.Mutant) {
	for _, m := range t.mutations {
		all = append(all, m.Mutant)
	}
	return all
}

// Keep implements [lang.Mutants].
func (t *Target) Keep(wanted func(mutant.Mutant) bool, _ bool) {
	t.mutations = slices.DeleteFunc(t.mutations, func(m Mutation) bool { return !wanted(m.Mutant) })
}

// Ignores implements [lang.Mutants].
func (t *Target) Ignores() []mutant.Ignore { return t.ignores }

// Duplicates implements [lang.Mutants]. All operators always run here, so a duplicate never has an id.
func (t *Target) Duplicates(string, string) []mutant.Mutant { return nil }

// AddDuplicate implements [lang.Mutants].
func (t *Target) AddDuplicate(context.Context, string) error { return nil }

// Sources implements [lang.Mutants].
func (t *Target) Sources() map[string][]byte {
	sources := map[string][]byte{}
	for name, f := range t.files {
		sources[name] = f.Text
	}
	return sources
}

// Subjects implements [target.Target].
func (t *Target) Subjects() []target.Subject {
	var all []int
	for i := range t.units {
		all = append(all, i)
	}
	subjects := make([]target.Subject, len(t.mutations))
	for i, m := range t.mutations {
		hosted := t.hosted[i]
		subjects[i] = target.Subject{
			Mutant: m.Mutant, Hints: m.Hints, Suites: all, Switched: !hosted, Traced: !hosted,
			Sure:        !m.unsure && m.probe.Form != BinaryForm && m.probe.Rule != "may",
			Remembers:   m.remembers || slices.ContainsFunc(t.units, func(u *unit) bool { return u.file == "" && u.differsAtStart(i) }),
			MayNotBuild: slices.ContainsFunc(t.suites, func(s *lang.Suite) bool { return driverOf(s).ChecksTypes(m.File) }),
		}
	}
	return subjects
}

func (u *unit) differsAtStart(mutant int) bool {
	_, found := slices.BinarySearch(u.startup.Differed, int32(mutant))
	return found
}

// Suites implements [target.Target].
func (t *Target) Suites() []target.Suite {
	var suites []target.Suite
	for _, u := range t.units {
		suites = append(suites, u.Suite)
	}
	return suites
}

// Inputs implements [target.Target]. The files are not seen, so a verdict rests on the whole tree.
func (t *Target) Inputs(int) target.Inputs {
	settings := slices.Clone(t.environment)
	for _, pattern := range []*regexp.Regexp{t.run, t.skip} {
		if settings = append(settings, ""); pattern != nil {
			settings = append(settings, pattern.String())
		}
	}
	return target.Inputs{Settings: settings, Reads: func(string) bool { return true }, Names: func(string) bool { return false }}
}

// Advice implements [target.Target].
func (t *Target) Advice(tests []string) string {
	pattern := t.suites[0].Pattern(tests...)
	if t.skip != nil {
		pattern = t.skip.String() + "|" + pattern
	}
	return "--skip " + report.ShellWord(pattern)
}

// Excerpt implements [target.Target].
func (t *Target) Excerpt(w *target.Worker, output []byte) string {
	return w.Copy.Unmask(runner.Tail(output))
}
