package golang

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/gotest"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/instrument"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
	"github.com/plumbline-dev/plumbline/internal/lang/target"
	"github.com/plumbline-dev/plumbline/internal/proc"
)

// Run implements [target.Target].
func (t *Target) Run(ctx context.Context, w *target.Worker, r target.Request) (target.Outcome, error) {
	state, err := t.stateOf(w)
	if err != nil {
		return target.Outcome{}, err
	}
	s := t.suites[r.Suite]
	spec := t.spec(w, state, s, r)
	if spec.Path, err = t.prepare(ctx, w, state, r); err != nil {
		return target.Outcome{}, err
	}
	if r.Build == target.Plain {
		result, err := w.Keeper.Run(ctx, spec)
		isTest := func(name string) bool {
			return slices.ContainsFunc(s.Tests, func(test load.Test) bool { return test.Name() == name })
		}
		return target.Outcome{Result: gotest.Read(result, nil, isTest)}, err
	}

	// Cutting a file to nothing would make ext4 flush it, so the header stays.
	_, err = state.control.WriteAt(t.plan.Header(r), 0)
	if err := errors.Join(err, state.control.Truncate(instrument.HeaderSize)); err != nil {
		return target.Outcome{}, err
	}
	result, err := w.Keeper.Run(ctx, spec)
	if err != nil {
		return target.Outcome{}, err
	}
	afterHeader := io.NewSectionReader(state.control, instrument.HeaderSize, math.MaxInt64-instrument.HeaderSize)
	events, err := io.ReadAll(afterHeader)
	if err != nil {
		return target.Outcome{}, err
	}
	outcome, err := t.plan.Read(events, r, result.Pid, s.Tests)
	// A process that dies before the runtime starts is red like any other. A green one must have had its switch.
	if err != nil && result.OK() && r.Mutant != target.None {
		return target.Outcome{}, fmt.Errorf("%s: %w", s.ImportPath, err)
	}
	outcome.Result = gotest.Read(result, outcome.Tests, nil)
	if r.ListSubtests || len(r.Without.Names) > 0 {
		outcome.SubtestsOf = gotest.Subtests(outcome.Output)
	}
	if r.Build == target.Recording {
		outcome.Sources, err = t.sourcesRead(w, s, spec.Dir, result.Seen.Readers)
		return outcome, err
	}
	return outcome, nil
}

func testLog(w *target.Worker) string { return filepath.Join(w.Copy.Scratch, "testlog") }

// sourcesRead returns the mutated files that the last run's tests opened, or could have found embedded.
// Go's own log has those that the tests opened themselves, also where readers cannot be recorded.
func (t *Target) sourcesRead(w *target.Worker, s *load.Suite, dir string, readers []proc.Reader) ([]string, error) {
	log, err := os.ReadFile(testLog(w))
	if err == nil {
		err = os.Remove(testLog(w))
	}
	if err != nil && !errors.Is(err, os.ErrNotExist) { // there is none if the process died before its tests
		return nil, err
	}
	paths := slices.Clone(s.Embeds)
	for _, path := range gotest.Opened(log, dir) {
		paths = append(paths, w.Copy.Original(path))
	}
	for _, reader := range readers {
		if !onlyCompiles(reader) {
			paths = append(paths, w.Copy.Original(reader.Path))
		}
	}
	var files []string
	for _, path := range paths {
		if file, ok := t.mutated[path]; ok && !slices.Contains(files, file) {
			files = append(files, file)
		}
	}
	return files, nil
}

// onlyCompiles reports whether a reader of the source only compiles it, so that a mutant's switch works in what it
// makes. That does not hold for a go test that may answer from its cache, which cannot see the switch.
func onlyCompiles(r proc.Reader) bool {
	if len(r.Args) < 2 {
		return false
	}
	program := filepath.Base(r.Args[0])
	if program != "go" {
		return slices.Contains([]string{"compile", "cgo", "cover", "vet"}, program)
	}
	isUncached := func(word string) bool { return strings.Contains(word, "-count") }
	hasFlag := func(setting string) bool { return strings.HasPrefix(setting, "GOFLAGS=") && isUncached(setting) }
	return r.Args[1] != "test" || slices.ContainsFunc(r.Args, isUncached) || slices.ContainsFunc(r.Env, hasFlag)
}

// spec gives a test binary what go test would.
func (t *Target) spec(w *target.Worker, state *workerState, s *load.Suite, r target.Request) proc.Spec {
	spec, ok := state.specs[s]
	if !ok {
		spec = proc.Spec{Dir: w.Copy.Path(s.Dir), Test: true, Keep: gotest.Framing}
		spec.Env = testEnviron(t.project, t.project.Environ(w.Copy, spec.Dir))
		state.specs[s] = spec
	}
	filter := t.filter.In(s.ImportPath).ExceptSubtests(r.Without).Except(r.Except)
	if len(r.Only) > 0 {
		filter = filter.Only(r.Only)
	}
	spec.Limits, spec.Watch, spec.Sandbox = r.Limits, r.Watch, r.Sandbox
	if len(r.Env) > 0 {
		spec.Env = proc.SetEnv(spec.Env, r.Env...)
	}
	if t.project.Env.GOARCH != runtime.GOARCH { // its system calls have other numbers
		spec.Watch = proc.Unwatched
	}
	spec.Args = testArgs(t.project, filter)
	if r.ListSubtests {
		spec.Args = append(spec.Args, gotest.Verbose)
	}
	if !r.ListSubtests || slices.ContainsFunc(s.Files, func(f *load.File) bool { return asksDeadline(f.Source) }) {
		spec.Args = append(spec.Args, "-test.timeout="+t.project.Flags.Timeout)
	}
	if r.Build == target.Recording {
		spec.Args = append(spec.Args, "-test.testlogfile="+testLog(w))
	}
	if r.Build == target.Recording && t.project.Env.GOARCH == runtime.GOARCH && !t.selfContained[s] {
		for path := range t.mutated {
			spec.Followed = append(spec.Followed, w.Copy.Path(path))
		}
	}
	if r.Build != target.Plain && s.Indirect {
		// If a test runs go test, Go's cache of results cannot see which mutant is on.
		spec.Env = proc.SetEnv(spec.Env, "GOFLAGS="+strings.TrimSpace("-count=1 "+t.project.Env.GOFLAGS))
	}
	if r.FailFast {
		spec.Args = append(spec.Args, "-test.failfast")
	}
	return spec
}
