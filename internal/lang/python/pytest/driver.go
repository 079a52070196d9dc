package pytest

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/interpreted"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/python"
	"github.com/plumbline-dev/plumbline/internal/lang/python/command"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
	"github.com/plumbline-dev/plumbline/internal/report"
)

type driver struct {
	*python.Driver
	env   *lang.Env
	suite *lang.Suite

	// The listing sets these, before any other run. Paths are from the repository's root.
	options  map[string]bool // some that its plugins know, and whether pytest's own settings use them
	found    []string        // the files that pytest takes tests from; some may be another suite's
	searched []string        // where it has looked for them
	foreign  []string        // files and folders of an inner project that do not load from here
}

var (
	_ lang.PlainDriver   = (*driver)(nil)
	_ lang.PartialDriver = (*driver)(nil)
)

// These are pytest's names for the main options of pytest-cov and pytest-xdist.
const coverage, workers = "cov_source", "numprocesses"

func (d *driver) runsInParallel(c command.Command) bool {
	used, known := d.options[workers]
	return used || known && len(c.Workers) > 0
}

// Lacks implements [lang.PartialDriver].
func (d *driver) Lacks() (what, advice string) {
	if !d.runsInParallel(d.Command) {
		return "", ""
	}
	return "its parallel workers", "Plumbline runs them in one process; --skip leaves a test out"
}

// switches returns the arguments for workers and coverage, in a run with no hook.
// Coverage is never turned off, since pytest-cov's marker no_cover fails without it.
func (d *driver) switches(c command.Command, strict, whole bool) (args []string) {
	if strict && d.runsInParallel(c) {
		args = slices.Clone(c.Workers)
	} else if d.options[workers] {
		args = []string{"-n0", "--dist=no"}
	}
	if used, known := d.options[coverage]; known && strict && whole {
		return append(args, c.Coverage...)
	} else if used {
		return append(args, "--cov-fail-under=0")
	}
	return args
}

func (d *driver) configure(spec *proc.Spec, c command.Command, l runner.Launch, hook python.Hook) {
	// The suite's folder is on the path, as with "python -m pytest".
	paths := proc.GetEnv(spec.Env, "PYTHONPATH") + string(filepath.ListSeparator) + l.Dir
	spec.Env = proc.SetEnv(spec.Env, "PYTHONPATH="+paths)
	spec.Args = append(spec.Args, c.Args...)
	wanted := d.suite.Files
	switch hook {
	case python.NoHook, python.StrictCommand:
		spec.Args = append(spec.Args, d.switches(c, hook == python.StrictCommand, d.suite.Whole(l.Files))...)
		if len(l.Files) > 0 {
			wanted = l.Files
		}
	case python.EventHook:
		spec.Args = append(spec.Args, "-p", "plumbline_pytest")
	case python.TurnHook:
		spec.Args = append(spec.Args, "-p", "plumbline_pytest", "-p", "plumbline_pytest_turns")
	}
	for _, file := range d.leftOut(wanted) {
		spec.Args = append(spec.Args, "--ignore="+filepath.Join(l.Root, file))
	}
}

// leftOut returns what pytest has to ignore, so that it takes only some of the repository's files.
func (d *driver) leftOut(wanted []string) []string {
	wanted = slices.Sorted(slices.Values(wanted))
	return append(slices.DeleteFunc(slices.Clone(d.found), func(file string) bool {
		_, isWanted := slices.BinarySearch(wanted, file)
		return isWanted || !d.env.Layout.Has(file)
	}), d.foreign...)
}

// answered holds the drivers that have listed their files, by their folders.
type answered struct{ byDir sync.Map }

// leftByOuter is for an assumed suite. If a declared one has looked into its folder, that has decided which tests count
// there, and has left it only the places that do not load from outside.
func (d *driver) leftByOuter() (places []string, decided bool) {
	dir := d.suite.Dir
	overlaps := func(place string) bool { return layout.Within(place, dir) || layout.Within(dir, place) }
	for _, value := range lang.State[answered](d.env).byDir.Range {
		if outer := value.(*driver); d.suite.Assumed && !outer.suite.Assumed && layout.Within(outer.suite.Dir, dir) &&
			slices.ContainsFunc(outer.searched, overlaps) {
			places, decided = append(places, outer.foreign...), true
		}
	}
	return slices.DeleteFunc(places, func(place string) bool { return !overlaps(place) }), decided
}

func (d *driver) Prepare(ctx context.Context, j lang.Job) (proc.Spec, []runner.Failure, error) {
	if left, decided := d.leftByOuter(); j.List && decided && len(left) == 0 {
		return proc.Spec{}, nil, nil
	}
	return d.Driver.Prepare(ctx, j)
}

func fromRoot(root, file string) string {
	if inside, err := filepath.Rel(root, file); err == nil {
		return filepath.ToSlash(inside)
	}
	return file
}

func (d *driver) Read(j lang.Job, p proc.Result) (runner.Result, error) {
	events, err := j.ReadEvents()
	if err == nil && len(events) == 0 && bytes.Contains(p.Stdout, []byte("plumbline_pytest")) { // it could not be loaded
		err = runner.HookError([]runner.Event{{Event: "broken", Failure: runner.Ending(p)}})
	}
	result := runner.Collect(p, events, nil)
	if j.List && result.Passed {
		d.learn(j.Root, events)
		if left, decided := d.leftByOuter(); decided {
			result.Files = slices.DeleteFunc(result.Files, func(f runner.TestFile) bool {
				return !slices.ContainsFunc(left, func(place string) bool { return layout.Within(place, fromRoot(j.Root, f.Path)) })
			})
		}
	}
	return result, err
}

// learn takes in the events of a listing. Besides the usual ones, it has "knows", "uses", "unknown",
// "searched" and "foreign".
func (d *driver) learn(root string, events []runner.Event) {
	d.options, d.found, d.searched, d.foreign = map[string]bool{}, nil, nil, nil
	defer lang.State[answered](d.env).byDir.Store(d.suite.Dir, d)
	for _, e := range events {
		file := fromRoot(root, e.File)
		switch e.Event {
		case "knows", "uses":
			d.options[e.Message] = e.Event == "uses"
		case "unknown":
			d.Command.Args = slices.DeleteFunc(d.Command.Args, func(word string) bool { return word == e.Message })
			d.env.NotChecked(report.UnknownOption.With(e.Message).About("the test command in " + d.Command.Source))
		case "file":
			d.found = append(d.found, file)
		case "searched":
			d.searched = append(d.searched, file)
		case "foreign":
			d.foreign = append(d.foreign, file)
		}
	}
}

// BeforeRun empties pytest's cache, in which a test could find what a run of another mutant has left.
func (*driver) BeforeRun(c *workspace.Copy, _ *interpreted.Instructions) error {
	return os.RemoveAll(filepath.Join(python.HooksDir(c.Scratch), "cache", "v"))
}
