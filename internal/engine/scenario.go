package engine

import (
	"bytes"
	"context"
	"errors"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/plumbline-dev/plumbline/internal/engine/pool"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/lang/target"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
)

// Code is the working tree or a variant of it, with what has been built of it.
type Code struct {
	lang.Code
	Layout  *layout.Layout
	overlay *workspace.Overlay
	risk    func() string // why it must not run, for want of a sandbox; or ""
}

// Code prepares a variant. Closing it frees the disk that its builds take.
func (e *Engine) Code(v layout.Variant) (*Code, error) {
	files := map[string][]byte{}
	for file, text := range v {
		files[e.Repo.Path(file)] = text
		if l, ok := lang.Of(file).(lang.Vendorer); ok {
			for _, vendored := range l.VendoredAs(e.Layout, file) {
				files[e.Repo.Path(vendored)] = text
			}
		}
	}
	overlay, err := e.Pool.Snapshot.Overlay(files)
	risk := sync.OnceValue(func() string { return pool.TooRisky(e.Layout, v) })
	return &Code{Code: lang.Code{Changed: true}, Layout: e.Layout.With(v), overlay: overlay, risk: risk}, err
}

// A Scenario asks for one pass over some of a suite's tests.
type Scenario struct {
	runner.Selection
	Limits proc.Limits
	// Alone keeps other runs of the suite from running meanwhile, since they may want the same port or file.
	Alone bool
	// Unconfined is for code that does just what the user's own does, in a run that no changed code has to be like.
	Unconfined bool
	Env        []string // settings besides the user's own

	buildOnly bool
	// uncompared keeps the run from being held against the project's own command, and afresh trusts no old agreement.
	uncompared, afresh bool
}

// A job is a scenario with the code, the suite and the worker that it is for.
type job struct {
	Scenario
	suite  *lang.Suite
	code   *Code
	worker *target.Worker
}

// A suiteState is what the engine keeps for each suite.
type suiteState struct {
	running  sync.RWMutex
	baseline atomic.Pointer[runner.Result]
	// forbidden holds the accesses that its unchanged tests make and changed code may not.
	forbidden sync.Map
	// rehearsed holds the runs that were made to find those.
	rehearsed sync.Map
	// compared holds, for each choice of its files, the comparison with the project's own command.
	compared sync.Map
	// hidesFailures is set once a red run has exited with 0.
	hidesFailures atomic.Bool
	// strict is what strictOf returns. If heldToStrict is set, the verb compares a green baseline with it.
	strict       atomic.Pointer[lang.Suite]
	heldToStrict atomic.Bool
}

func (e *Engine) stateOf(s *lang.Suite) *suiteState {
	state, _ := e.suiteStates.LoadOrStore(s, &suiteState{})
	return state.(*suiteState)
}

// Build returns the errors of a suite that is compiled. Later runs use what it builds.
func (e *Engine) Build(ctx context.Context, code *Code, s *lang.Suite) ([]runner.Failure, error) {
	if !s.Compiled() {
		return nil, nil
	}
	result, err := e.Once(ctx, code, s, Scenario{buildOnly: true})
	return result.Faults, err
}

// Prebuild saves the runs of several suites their builds. No worker may be in use.
// It takes the first copy, in which the code is also loaded and its mutants are built.
func (e *Engine) Prebuild(ctx context.Context, code *Code, suites []*lang.Suite) error {
	c := e.Pool.Workers[0].Copy
	err := c.Restore(ctx, code.overlay)
	for _, l := range lang.All() {
		if builder, can := l.(lang.Prebuilder); can && err == nil {
			err = builder.Prebuild(ctx, e.Env(), c, &code.Code, suites)
		}
	}
	return err
}

// Once runs one process. If that is cut short, the result lacks the later tests.
func (e *Engine) Once(ctx context.Context, code *Code, s *lang.Suite, r Scenario) (runner.Result, error) {
	result, err := e.once(ctx, code, s, r)
	e.settleDenials(s, &result)
	return result, err
}

func (e *Engine) once(ctx context.Context, code *Code, s *lang.Suite, r Scenario) (result runner.Result, err error) {
	r.Files = e.filesFor(s, r.Selection)
	err = e.WithWorker(ctx, s, func(w *target.Worker) (err error) {
		result, err = e.confined(ctx, job{r, s, code, w})
		if err == nil && !code.Changed && s.Names.Learn(result.Positions) {
			result, err = e.confined(ctx, job{r, s, code, w})
		}
		return err
	})
	if err == nil && code == e.Current && !r.uncompared {
		err = e.checkPlain(ctx, s, r, result)
	}
	unwanted := func(name string) bool { return e.unwanted(s, r.Selection, name) }
	result.Tests = slices.DeleteFunc(result.Tests, func(test runner.Test) bool { return unwanted(test.Name) })
	result.Unstarted = slices.DeleteFunc(result.Unstarted, unwanted)
	return result, err
}

// filesFor returns the test files to name to a runner. There are none if it is to find them all by itself.
func (e *Engine) filesFor(s *lang.Suite, asked runner.Selection) (files []string) {
	if asked.List {
		return nil
	} else if len(asked.Only) == 0 {
		files = asked.Files
	}
	for _, name := range asked.Only {
		if file := s.FileOf(name); file != "" && !slices.Contains(files, file) {
			files = append(files, file)
		}
	}
	// Left to itself, the runner would take up the tests of a project inside this one too.
	isInner := func(other *lang.Suite) bool {
		return other != s && other.Language() == s.Language() && layout.Within(s.Dir, other.Dir)
	}
	if len(files) == 0 && takesFiles(s) && slices.ContainsFunc(e.Suites, isInner) {
		return s.Files
	}
	return files
}

// takesFiles reports whether a suite's runner can be told which test files to load.
func takesFiles(s *lang.Suite) bool { return s.Selects() && !s.Compiled() }

// unwanted reports whether a test that a runner has taken up was not asked for.
func (e *Engine) unwanted(s *lang.Suite, asked runner.Selection, name string) bool {
	file := s.FileOf(name)
	return e.skip != nil && !s.Traits().Subtests && s.Matches(e.skip, name) ||
		len(asked.Only) > 0 && !slices.Contains(asked.Only, name) ||
		len(asked.Files) > 0 && file != "" && !slices.Contains(asked.Files, file)
}

// execute lays the code in the worker's copy, and has the suite's driver make one run of it.
func (e *Engine) execute(ctx context.Context, j job) (runner.Result, error) {
	c, s := j.worker.Copy, j.suite
	if err := c.Restore(ctx, j.code.overlay); err != nil {
		return runner.Result{}, err
	}
	settings, err := e.Enter(ctx, j.worker, s)
	work := lang.Job{Launch: e.Launch(j.worker, s, slices.Concat(j.Env, settings)), Code: &j.code.Code, Worker: j.worker}
	work.Selection = j.Selection
	// In another version of a test file, another test may stand at that position.
	maps.DeleteFunc(work.Aliases, func(_, name string) bool {
		return !bytes.Equal(j.code.Layout.Text(s.FileOf(name)), e.Layout.Text(s.FileOf(name)))
	})
	if err := errors.Join(err, c.Resync(ctx), os.WriteFile(work.Events, nil, 0o600)); err != nil {
		return runner.Result{}, err
	}
	spec, faults, err := s.Driver.Prepare(ctx, work)
	result := runner.Result{Faults: faults, Passed: len(faults) == 0}
	if err == nil && spec.Path != "" && !j.buildOnly {
		var p proc.Result
		if p, err = e.start(ctx, j, spec); err != nil {
			return result, err
		}
		result, err = s.Driver.Read(work, p)
		result.Observed, _ = os.ReadFile(filepath.Join(c.Temp, runner.Observed)) // only probes make one
	}
	result.Rewrite(func(file string) string { return e.locate(j, file) }, func(text string) string {
		return strings.ReplaceAll(c.OriginalPaths(text), e.Repo.Root+string(filepath.Separator), "")
	})
	return result, err
}

// start runs a job's process under its limits and its sandbox. It denies one that is too risky to run with none.
func (e *Engine) start(ctx context.Context, j job, spec proc.Spec) (proc.Result, error) {
	if e.isTooRisky(j) {
		return proc.Result{End: proc.Denied}, nil
	}
	spec.Test, spec.Limits = true, j.Limits
	if !j.Unconfined {
		spec.Sandbox = e.Policy(j.worker, j.suite, j.code.Changed)
	}
	running := &e.stateOf(j.suite).running
	lock := running.RLocker()
	if j.Alone {
		lock = running
	}
	lock.Lock()
	defer lock.Unlock()
	return j.worker.Keeper.Run(ctx, spec)
}

// locate turns a path that a runner gave into one from the root, if it is one of the repository's.
func (e *Engine) locate(j job, file string) string {
	if file == "" || filepath.IsAbs(file) {
		return e.rel(j.worker.Copy.Original(file))
	}
	tree := j.code.Layout
	if near := path.Join(j.suite.Dir, file); tree.Has(near) {
		return near
	}
	for _, candidate := range tree.Named(path.Base(file)) {
		if strings.HasSuffix("/"+candidate, "/"+path.Clean(file)) {
			return candidate
		}
	}
	return "/" + file
}
