// Package interpreted finds and runs the mutants of an interpreted language: Python, or JavaScript and TypeScript.
//
// A mutant has no switch: its edit is on disk when its tests run, so a child process or a test that reads the source
// sees it too. What is saved is the runner's start.
//
//   - driver.go says what a language and a runner have to supply.
//   - find.go runs the language's operators. mutations.go gives their candidates ids, context.go adds what a reader
//     needs, and ignores.go reads the comments that waive them.
//   - instrument.go writes the probes of a recording. discover.go makes the first recording, which also names the
//     tests.
//   - run.go makes a run in the cheapest mode that is sound, with the files of worker.go and the long-lived runners
//     of server.go. events.go reads what the run reports.
//   - unseen.go adds the runs that a recording cannot rule out, and command.go those of the project's own command.
//   - search_jobs.go makes jobs of the changes that no test notices, and search.go has a driver look for witnesses.
package interpreted

import (
	"context"
	"regexp"
	"slices"
	"strconv"
	"sync"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/lang/target"
	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

// A Target is the mutants of one language and, after Build, the tests that can reach them.
// It implements [lang.Mutants].
type Target struct {
	dialect Dialect
	env     *lang.Env
	query   lang.Query
	suites  []*lang.Suite

	// Find sets these.
	files     map[string]*File
	mutations []mutation
	ignores   []mutant.Ignore
	toolchain []string // identifies the interpreter and what is installed for it

	// Build sets these.
	run, skip *regexp.Regexp
	testSets  []*testSet
	workers   []*workerState // by the worker's index

	// Runs add to these, from several workers at once.
	unusableModes  sync.Map // of suiteMode
	importsDenied  sync.Map // of the suites with a test file whose import needs more than the sandbox allows
	loadedByRunner sync.Map // of the indexes of mutants in code that the runner loads for itself, such as its config
}

func (t *Target) List() (all []mutant.Mutant) {
	for _, m := range t.mutations {
		all = append(all, m.Mutant)
	}
	return all
}

func (t *Target) Keep(wanted func(mutant.Mutant) bool, _ bool) {
	t.mutations = slices.DeleteFunc(t.mutations, func(m mutation) bool { return !wanted(m.Mutant) })
}

func (t *Target) Ignores() []mutant.Ignore { return t.ignores }

// Duplicates returns none. All operators always run here, so a duplicate never has an id.
func (t *Target) Duplicates(string, string) []mutant.Mutant { return nil }

func (t *Target) AddDuplicate(context.Context, string) error { return nil }

func (t *Target) Sources() map[string][]byte {
	sources := map[string][]byte{}
	for name, f := range t.files {
		sources[name] = f.Text
	}
	return sources
}

func (t *Target) Candidates() []target.Candidate {
	var all []int
	for i := range t.testSets {
		all = append(all, i)
	}
	subjects := make([]target.Candidate, len(t.mutations))
	for i, m := range t.mutations {
		_, needsNewRunner := t.loadedByRunner.Load(i)
		differsAtImport := func(set *testSet) bool { return set.file == "" && set.differsAtStart(i) }
		checksTypes := func(s *lang.Suite) bool { return driverOf(s).ChecksTypes(m.File) }
		valueDiffers := func(set *testSet) bool { return has(set.differed, i) }
		// One that runs only for the sake of a getter is as sure as one that needs no run.
		neverDiffers := m.probe.Reads && !needsNewRunner && !slices.ContainsFunc(t.testSets, valueDiffers)
		subjects[i] = target.Candidate{
			Mutant:      m.Mutant,
			Hints:       m.Hints,
			Suites:      all,
			Switched:    !needsNewRunner,
			Traced:      !needsNewRunner,
			Sure:        neverDiffers || !m.unsure && m.probe.Form != BinaryForm && m.probe.Rule != "may",
			Remembers:   m.remembers || slices.ContainsFunc(t.testSets, differsAtImport),
			MayNotBuild: slices.ContainsFunc(t.suites, checksTypes),
		}
	}
	return subjects
}

func (t *Target) Suites() (suites []target.Suite) {
	for _, set := range t.testSets {
		suites = append(suites, set.Suite)
	}
	return suites
}

// Inputs names no files, since a verdict rests on the whole tree.
func (t *Target) Inputs(suite int) target.Inputs {
	settings := append(slices.Clone(t.toolchain), strconv.FormatBool(t.testSets[suite].cold))
	for _, pattern := range []*regexp.Regexp{t.run, t.skip} {
		settings = append(settings, "") // so that one flag cannot pass for the other
		if pattern != nil {
			settings = append(settings, pattern.String())
		}
	}
	return target.Inputs{
		Settings: settings,
		Reads:    func(string) bool { return true },
		Names:    func(string) bool { return false },
	}
}

func (t *Target) Advice(tests []string) string {
	pattern := t.suites[0].Pattern(tests...)
	if t.skip != nil {
		pattern = t.skip.String() + "|" + pattern
	}
	return "--skip " + report.ShellWord(pattern)
}

func (t *Target) Excerpt(w *target.Worker, output []byte) string {
	return w.Copy.OriginalPaths(runner.Tail(output))
}

// inCopy returns the path that a file of the repository has in a worker's copy.
func (t *Target) inCopy(w *target.Worker, file string) string {
	return w.Copy.Path(t.env.Repo.Path(file))
}
