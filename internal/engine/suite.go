package engine

import (
	"context"
	"errors"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/engine/pool"
	"github.com/plumbline-dev/plumbline/internal/lang/js/node"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/lang/target"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
)

// A Suite is the tests that one start of a runner can run: a Go package, or a project in another language.
type Suite struct {
	Name   string
	Runner string
	Dir    string
	Files  []string // its test files; a Go package may have none
	Tool   Tool

	fixture int
	driver  driver
	running sync.RWMutex
	// forbidden holds what its unchanged tests do that changed code may not, and rehearsed the runs that were made to find that out.
	forbidden, rehearsed sync.Map
}

// A Tool is how pytest, vitest or jest is started.
type Tool struct {
	Command []string // pytest's
	Script  string   // node's, as the user's path
	Options node.Options
	Missing error
}

// Language is that of the suite's tests. It is [source.Data] for a command.
func (s *Suite) Language() source.Language {
	return map[string]source.Language{config.Go: source.Go, config.Pytest: source.Python, config.Vitest: source.Script, config.Jest: source.Script}[s.Runner]
}

// Selects reports whether the runner can be told which tests to run, and in which order.
func (s *Suite) Selects() bool { return s.Runner != config.JUnit }

// FileOf returns the file in a test's name, or "" if its runner puts none there.
func (s *Suite) FileOf(test string) (file string) {
	switch s.Language() {
	case source.Python:
		file, _, _ = strings.Cut(test, "::")
	case source.Script:
		file, _, _ = strings.Cut(test, node.Separator)
	}
	return file
}

// A driver is one runner's part in a run.
type driver interface {
	// prepare readies a worker whose copy holds the code. It returns faults if the code does not build.
	prepare(ctx context.Context, t *Engine, j job) (proc.Spec, []runner.Failure, error)
	read(t *Engine, j job, p proc.Result) (runner.Result, error)
}

// A job is one process's work.
type job struct {
	runner.Launch
	suite  *Suite
	code   *Code
	worker *target.Worker
}

// Code is a variant of the working tree, with what has been built of it.
type Code struct {
	Layout *layout.Layout

	overlay *workspace.Overlay
	risk    func() string // why it must not run, for want of a sandbox; or ""
	mu      sync.Mutex
	builds  map[*Suite]*build
}

// Code prepares a variant. Closing it frees the disk that its builds take.
func (t *Engine) Code(v layout.Variant) (*Code, error) {
	files := map[string][]byte{}
	for file, text := range v {
		files[t.abs(file)] = text
	}
	overlay, err := t.Pool.Snapshot.Overlay(files)
	risk := sync.OnceValue(func() string { return pool.TooRisky(t.Layout, v) })
	return &Code{Layout: t.Layout.With(v), overlay: overlay, risk: risk}, err
}

// A Scenario asks for one pass over some of a suite's tests.
type Scenario struct {
	runner.Selection
	Limits proc.Limits
	// Alone keeps other runs of the suite from running meanwhile, since they may want the same port or file.
	Alone bool
	// Unconfined is for code that does just what the user's own does, in a run that no changed code has to be like.
	Unconfined bool

	buildOnly bool
}

// Build returns the errors of a suite that is compiled. Later runs use what it builds.
func (t *Engine) Build(ctx context.Context, code *Code, s *Suite) ([]runner.Failure, error) {
	if s.Runner != config.Go {
		return nil, nil
	}
	result, err := t.Once(ctx, code, s, Scenario{buildOnly: true})
	return result.Faults, err
}

// Once runs one process. If that is cut short, the result lacks the later tests.
func (t *Engine) Once(ctx context.Context, code *Code, s *Suite, r Scenario) (runner.Result, error) {
	result, err := t.once(ctx, code, s, r)
	t.settleDenials(s, &result)
	return result, err
}

func (t *Engine) once(ctx context.Context, code *Code, s *Suite, r Scenario) (result runner.Result, err error) {
	r.Files = t.filesFor(s, r.Selection)
	err = t.Pool.With(ctx, func(w *target.Worker) (err error) {
		result, err = t.confined(ctx, job{suite: s, code: code, worker: w}, r)
		return err
	})
	unwanted := func(name string) bool { return t.unwanted(s, r.Selection, name) }
	result.Tests = slices.DeleteFunc(result.Tests, func(test runner.Test) bool { return unwanted(test.Name) })
	result.Unstarted = slices.DeleteFunc(result.Unstarted, unwanted)
	return result, err
}

// filesFor returns the test files to name to a runner. There are none if it is to find them all by itself.
func (t *Engine) filesFor(s *Suite, asked runner.Selection) (files []string) {
	if len(asked.Only) == 0 {
		files = asked.Files
	}
	for _, name := range asked.Only {
		if file := s.FileOf(name); file != "" && !slices.Contains(files, file) {
			files = append(files, file)
		}
	}
	// Left to itself, the runner would take up the tests of a project inside this one too.
	if len(files) == 0 && s.Language() > source.Go && slices.ContainsFunc(t.Suites, func(inner *Suite) bool {
		return inner != s && inner.Language() == s.Language() && layout.Within(s.Dir, inner.Dir)
	}) {
		return s.Files
	}
	return files
}

// unwanted reports whether a test that a runner has taken up was not asked for.
func (t *Engine) unwanted(s *Suite, asked runner.Selection, name string) bool {
	file := s.FileOf(name)
	return t.skip != nil && s.Runner != config.Go && s.Matches(t.skip, name) ||
		len(asked.Only) > 0 && !slices.Contains(asked.Only, name) || len(asked.Files) > 0 && file != "" && !slices.Contains(asked.Files, file)
}

func (t *Engine) on(ctx context.Context, j job, r Scenario) (runner.Result, error) {
	c, s := j.worker.Copy, j.suite
	shared := t.Fixtures.Shared(s.fixture)
	if shared {
		t.sharing.Lock()
		defer t.sharing.Unlock()
	}
	if err := c.Restore(ctx, j.code.overlay); err != nil {
		return runner.Result{}, err
	}
	settings, err := t.Fixtures.Enter(ctx, j.worker, s.fixture)
	j.Launch = t.Launch(j.worker, s, settings)
	j.Selection = r.Selection
	if err := errors.Join(err, c.Mend(ctx), os.WriteFile(j.Events, nil, 0o600)); err != nil {
		return runner.Result{}, err
	}
	spec, faults, err := s.driver.prepare(ctx, t, j)
	result := runner.Result{Faults: faults, Passed: len(faults) == 0}
	if err == nil && spec.Path != "" && !r.buildOnly {
		if spec.Test, spec.Limits = true, r.Limits; !r.Unconfined {
			spec.Sandbox = t.Policy(j.worker, s, j.code != t.Current)
		}
		lock := s.running.RLocker()
		if r.Alone {
			lock = &s.running
		}
		lock.Lock()
		p, failure := j.worker.Keeper.Run(ctx, spec)
		if lock.Unlock(); failure != nil {
			return result, failure
		}
		result, err = s.driver.read(t, j, p)
	}
	result.Rewrite(func(file string) string { return t.locate(j, file) }, func(text string) string {
		return strings.ReplaceAll(c.Unmask(text), t.Repo.Root+string(filepath.Separator), "")
	})
	return result, err
}

// Launch says where a suite runs in a worker's copy. Settings are those of its fixture.
func (t *Engine) Launch(w *target.Worker, s *Suite, settings []string) runner.Launch {
	c := w.Copy
	l := runner.Launch{Root: c.Path(t.Repo.Root), Origin: t.Repo.Root, Dir: c.Path(t.abs(s.Dir)),
		Scratch: c.Scratch, Cache: filepath.Join(c.Dir, s.Runner+"-cache"), Events: filepath.Join(c.Scratch, "events")}
	l.Env = t.PointAtCopy(c, proc.SetEnv(proc.SetEnv(workspace.Environ(), "PWD="+l.Dir, "TMPDIR="+c.Temp), settings...))
	return l
}

// FixtureOf returns the name of the configured suite whose services a suite uses, or "".
func (t *Engine) FixtureOf(s *Suite) string {
	if s.fixture < 0 {
		return ""
	}
	return t.Config.Suites[s.fixture].Name
}

// PointAtCopy moves the entries of search paths that lie in the repository, if the copy has them.
func (t *Engine) PointAtCopy(c *workspace.Copy, env []string) []string {
	for i, setting := range env {
		name, value, _ := strings.Cut(setting, "=")
		if !slices.Contains([]string{"PATH", "PYTHONPATH", "NODE_PATH", "CLASSPATH", "RUBYLIB", "PERL5LIB"}, name) {
			continue
		}
		list := filepath.SplitList(value)
		for n, entry := range list {
			if real, err := filepath.EvalSymlinks(entry); err == nil && filepath.IsAbs(real) && workspace.Within(t.Repo.Root, real) {
				if _, err := os.Stat(c.Path(real)); err == nil {
					list[n] = c.Path(real)
				}
			}
		}
		env[i] = name + "=" + strings.Join(list, string(filepath.ListSeparator))
	}
	return env
}

// locate turns a path that a runner gave into one from the root, if it is one of the repository's.
func (t *Engine) locate(j job, file string) string {
	if file == "" || filepath.IsAbs(file) {
		return t.rel(j.worker.Copy.Original(file))
	}
	l := j.code.Layout
	if near := path.Join(j.suite.Dir, file); l.Has(near) {
		return near
	}
	if importPath, module := l.ImportPath(j.suite.Dir); j.suite.Runner == config.Go { // built with -trimpath
		modulePath, _ := l.ImportPath(module)
		if rest, ok := strings.CutPrefix(file, modulePath+"/"); ok && importPath != "" {
			return path.Join(module, rest)
		}
		return "/" + file
	}
	for _, candidate := range l.Named(path.Base(file)) {
		if strings.HasSuffix("/"+candidate, "/"+path.Clean(file)) {
			return candidate
		}
	}
	return "/" + file
}

func events(j job) ([]runner.Event, error) {
	log, err := os.ReadFile(j.Events)
	return runner.ParseEvents(log), err
}
