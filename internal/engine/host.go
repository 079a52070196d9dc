package engine

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/engine/pool"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/lang/target"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/proc/fileutil"
	"github.com/plumbline-dev/plumbline/internal/proc/sandbox"
	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// Env returns what the languages can see of the command. The engine is its [lang.Host].
func (e *Engine) Env() *lang.Env {
	return &lang.Env{
		Dir: e.Dir, Tags: e.Tags, Race: e.Race, Skip: e.Skip,
		Observer: e.Observer, Keeper: e.Keeper, Repo: e.Repo, Config: e.Config, Layout: e.Layout, Suites: e.Suites,
		CopyExtras: &e.copyExtras, Host: e, States: &e.states,
	}
}

// Workers implements [lang.Host].
func (e *Engine) Workers() []*target.Worker { return e.Pool.Workers }

// Snapshot implements [lang.Host].
func (e *Engine) Snapshot() *workspace.Snapshot { return e.Pool.Snapshot }

// Scratch implements [lang.Host].
func (e *Engine) Scratch(name string) string {
	return filepath.Join(e.Pool.Workers[0].Copy.Scratch, fmt.Sprint(name, e.serial.Add(1)))
}

// Parallel implements [lang.Host].
func (e *Engine) Parallel(ctx context.Context, n int, do func(context.Context, int) error) error {
	indexes := make([]int, n)
	for i := range indexes {
		indexes[i] = i
	}
	return pool.Each(ctx, e.Pool, indexes, do)
}

// WithWorker implements [lang.Host]. The runs of suites that share a service with all workers take turns.
func (e *Engine) WithWorker(ctx context.Context, s *lang.Suite, use func(*target.Worker) error) error {
	if e.Fixtures.Shared(e.Fixtures.Index(s.Fixture)) {
		e.sharing.Lock()
		defer e.sharing.Unlock()
	}
	return e.Pool.With(ctx, use)
}

// Enter implements [lang.Host].
func (e *Engine) Enter(ctx context.Context, w *target.Worker, s *lang.Suite) ([]string, error) {
	return e.Fixtures.Enter(ctx, w, e.Fixtures.Index(s.Fixture))
}

// Policy implements [lang.Host].
func (e *Engine) Policy(w *target.Worker, s *lang.Suite, changed bool) *sandbox.Policy {
	return e.Pool.Policy(w, changed, e.Fixtures.PerWorker(e.Fixtures.Index(s.Fixture)))
}

// Limits implements [lang.Host].
func (e *Engine) Limits(usual proc.Usage) proc.Limits {
	return proc.LimitsFor(usual, e.Timeout, e.Memory)
}

// Launch implements [lang.Host].
func (e *Engine) Launch(w *target.Worker, s *lang.Suite, settings []string) runner.Launch {
	c := w.Copy
	dir := c.Path(e.Repo.Path(s.Dir))
	env := proc.SetEnv(proc.SetEnv(workspace.Environ(), "PWD="+dir, "TMPDIR="+c.Temp), settings...)
	return runner.Launch{
		Root: c.Path(e.Repo.Root), Origin: e.Repo.Root, Dir: dir, Env: e.PointAtCopy(c, env),
		Scratch: c.Scratch, Cache: filepath.Join(c.Dir, s.Runner+"-cache"), Events: filepath.Join(c.Scratch, "events"),
		Aliases: s.Names.Aliases(),
	}
}

// PointAtCopy moves the entries of search paths that lie in the repository, if the copy has them.
// It also gives the run build folders of its own.
func (e *Engine) PointAtCopy(c *workspace.Copy, env []string) []string {
	for i, setting := range env {
		name, value, _ := strings.Cut(setting, "=")
		if !slices.Contains(lang.SearchPaths, name) {
			continue
		}
		list := filepath.SplitList(value)
		for n, entry := range list {
			real, err := filepath.EvalSymlinks(entry)
			if err != nil || !filepath.IsAbs(real) || !fileutil.Within(e.Repo.Root, real) {
				continue
			}
			if _, err := os.Stat(c.Path(real)); err == nil {
				list[n] = c.Path(real)
			}
		}
		env[i] = name + "=" + strings.Join(list, string(filepath.ListSeparator))
	}
	return lang.OwnBuildFolders(c, env)
}

// NotChecked implements [lang.Host]. It adds each entry once, and is safe for concurrent use.
func (e *Engine) NotChecked(entry report.NotChecked) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if !slices.Contains(e.Report.NotChecked, entry) {
		e.Report.NotChecked = append(e.Report.NotChecked, entry)
	}
}
