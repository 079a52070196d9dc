// Package script makes a project in Python, or in JavaScript and TypeScript, into a target for the lab.
//
// A mutant has no switch: its edit is on disk when its tests run, so a child process or a test that reads the source
// sees it too. What is saved is the runner's start.
//
//   - find.go has the project's own toolchain run the operators, which lie in python/find and node/find, and context.go adds what a reader needs.
//   - instrument.go writes the probes of a recording, and discover.go makes the first, which also names the tests.
//   - run.go makes a run in the cheapest way that is sound, server.go keeps the runners that stay, and outcome.go reads their events.
//   - python.go and node.go hold all that differs between the two.
package script

import (
	"embed"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/lang/target"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

//go:embed python/*/*.py node/*/*.cjs
var programs embed.FS

// unpack writes one folder of the programs.
func unpack(folder, dir string) error {
	inner, err := fs.Sub(programs, folder)
	if err != nil {
		return err
	}
	return os.CopyFS(dir, inner)
}

// Operators are those that only these languages have.
var Operators = []string{"drop-await", "drop-argument", "drop-guard", "nullish", "optional-chain"}

// Languages are those that can be a target here.
var Languages = []source.Language{source.Python, source.Script}

// A dialect is one language's part in the work.
type dialect interface {
	// finder returns the process that runs the operators, which lie in dir.
	finder(s *engine.Suite, dir string) proc.Spec
	// spell returns what goes before and after the code of a site.
	spell(site int, p probe) (before, after string)
	// prelude returns the edits that let an instrumented file find the probe, which lies in dir.
	prelude(f *file, dir, events string) []mutant.Edit
	// ways returns those that could make a run, the quickest first.
	ways(u *unit, r target.Request, atStart bool) []way
	// spec returns the process for a run, or the server for a way. Listed says that the runner has named the files itself.
	spec(s *engine.Suite, l runner.Launch, dir string, w way, listed bool) (proc.Spec, error)
	// unbuilt reports whether a failure says that an edited file is not a program.
	unbuilt(f runner.Failure, file string) bool
}

var dialects = map[source.Language]struct {
	dialect
	name string
}{source.Python: {python{}, "python"}, source.Script: {nodejs{}, "node"}}

// A Mutation is a mutant, with the probe that tells whether it would matter.
type Mutation struct {
	mutant.Mutant
	target.Hints
	probe     probe
	remembers bool
	unsure    bool // its probe sees only a part of what it changes
}

// A Target is the mutants of one language and, after Build, the tests that can reach them.
type Target struct {
	Mutations  []Mutation
	Ignores    []mutant.Ignore
	NotChecked []report.NotChecked
	Unread     []Unread

	dialect
	name        string
	t           *engine.Engine
	suites      []*engine.Suite
	files       map[string]*file
	environment []string
	run, skip   *regexp.Regexp
	units       []*unit
	benches     []*bench     // by worker
	refused     sync.Map     // the ways that suites cannot be run in
	narrowed    sync.Map     // the suites with a test file whose import needs more than the sandbox allows
	mu          sync.Mutex   // over NotChecked and hosted
	hosted      map[int]bool // the mutants in code that the runner itself loads
}

// Unread is a file that has no mutants because it was not parsed.
type Unread struct {
	File, Reason string
	NoParser     bool
}

// A unit is what one process runs: all of pytest's tests, or one file of another runner's.
type unit struct {
	target.Suite
	suite  *engine.Suite
	file   string // empty for all
	listed bool   // the runner has named it

	known    map[string]bool // the tests; false for those that the user has left out
	startup  target.Trace
	start    proc.Usage // what a new process costs before its first test
	recorded atomic.Pointer[target.Outcome]
}

// Sources returns the text of each file that was searched for mutants.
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
	typed := slices.ContainsFunc(t.suites, func(s *engine.Suite) bool { return s.Runner == config.Jest })
	subjects := make([]target.Subject, len(t.Mutations))
	for i, m := range t.Mutations {
		hosted := t.hosted[i]
		subjects[i] = target.Subject{
			Mutant: m.Mutant, Hints: m.Hints, Suites: all, Switched: !hosted, Traced: !hosted,
			Sure:        !m.unsure && m.probe.Form != binaryForm && m.probe.Rule != "may",
			Remembers:   m.remembers || slices.ContainsFunc(t.units, func(u *unit) bool { return u.file == "" && u.differsAtStart(i) }),
			MayNotBuild: typed && strings.Contains(path.Ext(m.File), "ts"), // ts-jest checks types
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
