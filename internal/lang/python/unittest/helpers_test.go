package unittest_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/engine/enginetest"
	"github.com/plumbline-dev/plumbline/internal/lang"
	_ "github.com/plumbline-dev/plumbline/internal/lang/all"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// newEnv writes a project.
func newEnv(t *testing.T, archive string) *lang.Env {
	t.Helper()
	root, err := filepath.EvalSymlinks(t.TempDir())
	check(t, err)
	enginetest.Write(t, root, archive)
	settings, err := config.Load(root)
	check(t, err)
	keeper, err := proc.NewKeeper()
	check(t, err)
	t.Cleanup(func() { keeper.Close() })
	return &lang.Env{
		Repo: workspace.Repo{Root: root}, Config: settings, Keeper: keeper,
		Layout:     layout.New(root, slices.Collect(maps.Keys(enginetest.Files(archive))), settings),
		CopyExtras: &lang.CopyExtras{}, States: &lang.States{},
	}
}

// run makes one run of a project, where it is.
func run(t *testing.T, env *lang.Env, selection runner.Selection) runner.Result {
	t.Helper()
	root, scratch := env.Repo.Root, t.TempDir()
	job := lang.Job{Launch: runner.Launch{
		Selection: selection, Root: root, Origin: root, Dir: root, Env: os.Environ(),
		Scratch: scratch, Events: filepath.Join(scratch, "events"),
	}}
	driver := lang.RunnerNamed("unittest").Open(t.Context(), env, &lang.Suite{Dir: "."})
	spec, _, err := driver.Prepare(t.Context(), job)
	check(t, err)
	spec.Test = true
	process, err := env.Keeper.Run(t.Context(), spec)
	check(t, err)
	result, err := driver.Read(job, process)
	check(t, err)
	result.Rewrite(func(file string) string { return strings.TrimPrefix(file, root+"/") }, strings.TrimSpace)
	return result
}

// describe writes a result, with a line for each test and fault. A failure is its phase, its kind, and the function of
// its innermost frame in the project.
func describe(r runner.Result) string {
	failure := func(f runner.Failure) string {
		text := fmt.Sprintf(" %s/%s", f.Phase, f.Kind)
		at := slices.IndexFunc(f.Stack, func(frame runner.Frame) bool {
			return filepath.IsLocal(frame.File) && filepath.Ext(frame.File) == ".py"
		})
		if at >= 0 {
			text += "@" + f.Stack[at].Function
		}
		return text
	}
	statuses := map[runner.Status]string{runner.Passed: "passed", runner.Failed: "failed", runner.Skipped: "skipped"}
	var lines []string
	for _, test := range r.Tests {
		line := test.Name + " " + statuses[test.Status]
		if test.SharesFixture {
			line += " shares"
		}
		for _, f := range test.Failures {
			line += failure(f)
		}
		lines = append(lines, line)
	}
	for _, f := range r.Faults {
		lines = append(lines, strings.TrimSpace("fault "+f.File)+failure(f))
	}
	if r.EndedEarly {
		lines = append(lines, fmt.Sprint("cut ", r.Unstarted))
	}
	return strings.Join(append(lines, fmt.Sprint("green ", r.Passed)), "\n")
}
