package analyzers

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/flow"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

// A recording is one run of the tests with probes in the code. An analyzer is given it before that run:
// it adds probes, and leaves a function that reads them afterwards.
type recording struct {
	*program
	probes  []*probe
	at      map[*flow.Node]*probe   // by the statement that it stands before
	before  map[*flow.Node][]string // the code that goes before each statement
	readers []func()
	// needed marks the files of which an analyzer must see every run. Under --since, only suites with those run.
	needed map[*flow.File]bool
	// failed marks the test files with a test that failed only with the probes in.
	failed map[string]bool
}

// A probe has the sets of branches that it has recorded. One that only says that it was reached has the empty set.
type probe struct{ sets map[uint64]bool }

// reached is false for nil.
func (p *probe) reached() bool { return p != nil && len(p.sets) > 0 }

func newRecording(p *program) *recording {
	return &recording{
		program: p, at: map[*flow.Node]*probe{}, before: map[*flow.Node][]string{},
		needed: map[*flow.File]bool{}, failed: map[string]bool{},
	}
}

// afterRun adds a function to be called when the probes have been read.
func (r *recording) afterRun(read func()) { r.readers = append(r.readers, read) }

// canProbe is false for a component, whose scripts a compiler of its own takes apart.
func canProbe(f *flow.File) bool {
	return !slices.Contains([]string{".vue", ".svelte"}, path.Ext(f.Path))
}

// probeBefore returns a probe before a statement, or nil if none can stand there.
func (r *recording) probeBefore(statement *flow.Node) *probe {
	if statement.Parent.Has(flow.Chained) || !canProbe(statement.File) || !r.isPython() && isBeforeSuper(statement) {
		return nil
	} else if r.at[statement] == nil {
		r.at[statement] = &probe{map[uint64]bool{}}
		r.before[statement] = append(r.before[statement], r.dialect.Probe(statement.File, len(r.probes), "0"))
		r.probes = append(r.probes, r.at[statement])
		r.needed[statement.File] = true
	}
	return r.at[statement]
}

// isBeforeSuper reports whether a statement lies in a class but in no method, or calls the constructor of a base.
func isBeforeSuper(statement *flow.Node) bool {
	return statement.Parent.Parent.Is(flow.Class) || statement.Value.Called() == "super"
}

// probeEntry returns a probe at the start of a block, which may be nil; or nil if none can stand there.
func (r *recording) probeEntry(block *flow.Node) *probe {
	if len(block.Statements()) == 0 {
		return nil
	}
	return r.probeBefore(block.Items[0])
}

// taken names the variable in which a call keeps its branches. Jest lets a mock's factory use only names like this.
const taken = "mockPlumblineTaken"

// probeBranches returns a probe that records which of some blocks each call of a function has entered so far.
func (r *recording) probeBranches(fn *flow.Node, blocks []*flow.Node) *probe {
	first := fn.Body.Items[0]
	r.before[first] = slices.Insert(r.before[first], 0, taken+" = 0")
	for i, block := range blocks {
		record := r.dialect.Probe(fn.File, len(r.probes), fmt.Sprintf("%s | %d", taken, 1<<i))
		r.before[block.Items[0]] = append(r.before[block.Items[0]], taken+" = "+record)
	}
	r.probes, r.needed[fn.File] = append(r.probes, &probe{map[uint64]bool{}}), true
	return r.probes[len(r.probes)-1]
}

// probed returns the files with their probes.
func (r *recording) probed(log string) layout.Variant {
	edits, closing := map[*flow.File][]mutant.Edit{}, map[*flow.File][]mutant.Edit{}
	outerFirst := func(a, b *flow.Node) int { return b.End - b.Start - (a.End - a.Start) }
	for _, s := range slices.SortedFunc(maps.Keys(r.before), outerFirst) {
		var before, after string
		for _, code := range r.before[s] {
			before += r.dialect.Before(s, code, code == taken+" = 0")
		}
		if s.Parent.Has(flow.Inline) {
			before, after = r.dialect.Around(r.before[s][0])
		} else if s.Parent.Has(flow.Bare) {
			before, after = "{"+before, "}"
		}
		edits[s.File] = append(edits[s.File], mutant.Edit{Start: s.Start, End: s.Start, Text: before})
		closing[s.File] = slices.Insert(closing[s.File], 0, mutant.Edit{Start: s.End, End: s.End, Text: after})
	}
	files := layout.Variant{}
	for f, opening := range edits {
		files[f.Path] = mutant.Apply(f.Text, slices.Concat(closing[f], []mutant.Edit{r.dialect.Runtime(f, log)}, opening))
	}
	return files
}

// run lets the analyzers plan, runs the tests, and lets the analyzers read.
func (r *recording) run(ctx context.Context, analyzers []*lang.Analyzer) error {
	if err := r.scope.Run(analyzers, lang.RecordedRun, r); err != nil {
		return err
	}
	var unrun []string
	for _, f := range r.tests {
		if r.scope.Layout.Collected(f.Path) == layout.LeftOut && r.isChosen(f.Root) {
			unrun = append(unrun, f.Path)
		}
	}
	r.scope.NotCheckedFiles(unrun, "file", report.FileNotCollected)
	suites, log := r.suites(), r.scope.Scratch("recording")
	if len(suites) > 0 {
		tests, err := r.scope.Record(ctx, r.probed(log), suites)
		if err != nil {
			return err
		}
		for _, test := range tests {
			if test.Status == runner.Failed {
				r.failed[suites[0].FileOf(test.Name)] = true
			}
		}
		if err := r.readLog(log, tests); err != nil {
			return err
		}
	}
	for _, read := range r.readers {
		read()
	}
	return nil
}

func (r *recording) readLog(log string, tests []runner.Test) error {
	text, err := os.ReadFile(log)
	if errors.Is(err, fs.ErrNotExist) { // the first probe to be loaded makes it
		isProbed := func(t runner.Test) bool {
			return t.Status == runner.Passed && r.needed[r.File(suitesOf(r.scope.Env, r.dialect)[0].FileOf(t.Name))]
		}
		if slices.ContainsFunc(tests, isProbed) {
			r.scope.NotChecked(report.NothingRecorded.About("what the tests did"))
		}
		return nil
	}
	for line := range strings.Lines(string(text)) {
		var number int
		var set uint64
		if _, err := fmt.Sscan(line, &number, &set); err != nil || number < 0 || number >= len(r.probes) {
			return fmt.Errorf("the recording of the tests is damaged, at %q", report.Gist(line))
		}
		r.probes[number].sets[set] = true
	}
	return err
}

// suites returns those that were asked for; under --since, only those that may run a needed file.
func (r *recording) suites() (suites []*lang.Suite) {
	for _, suite := range suitesOf(r.scope.Env, r.dialect) {
		mayRun := func(f *flow.File) bool { return slices.Contains(suite.Files, f.Path) || !r.hasTests[f] }
		if !r.scope.Overlaps(suite.Dir) {
			continue
		} else if r.scope.Changes == nil || slices.ContainsFunc(slices.Collect(maps.Keys(r.needed)), mayRun) {
			suites = append(suites, suite)
		} else {
			r.scope.LeftOutSuites = true
		}
	}
	return suites
}

// isChosen reports whether the user asked about a node: by its file, and by a change to it or to some others.
func (r *recording) isChosen(n *flow.Node, related ...*flow.Node) bool {
	return r.scope.Overlaps(n.File.Path) && r.isTouched(append(related, n)...)
}
