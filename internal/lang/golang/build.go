package golang

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/effects"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/instrument"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
	"github.com/plumbline-dev/plumbline/internal/lang/target"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// Build instruments the mutations and builds every suite, in the first worker's
// copy. It returns a [*target.BuildError] if the user's own code does not build.
//
// If only the instrumented code does not, the mutants at the compiler's errors
// lose their switches, and it tries again.
func (t *Target) Build(ctx context.Context) error {
	if strings.Contains(t.filter.Run+t.filter.Skip, "/") {
		t.env.NotChecked(report.SubtestsFiltered.About("some subtests"))
	}
	t.built, t.suites = t.env.Workers()[0], t.relevantSuites()
	t.benches = make([]*bench, len(t.env.Workers()))
	t.mutated = map[string]string{}
	for _, m := range t.mutations {
		t.mutated[m.Source.Path] = m.File
	}
	facts := make(chan *effects.Facts, 1)
	options := instrument.Options{
		Home: t.mutations[0].Source.Package.Module, Leave: map[int]bool{},
		NoProbes: t.project.Flags.Race || slices.Contains(t.project.BuildArgs, "-race"),
	}
	for round := 0; ; round++ {
		t.plan = instrument.New(t.mutations, t.suites, options)
		if round == 0 {
			go func() { facts <- effects.Analyse(t.program, t.partial) }()
		}
		err := t.buildSwitched(ctx)
		if round == 0 {
			t.facts = <-facts
		}
		broken, ok := errors.AsType[*target.BuildError](err)
		if !ok {
			return err
		}
		if round == 0 {
			before := len(t.suites)
			if err := t.checkPlain(ctx); err != nil {
				return err
			}
			if len(t.suites) < before {
				continue
			}
		}
		if !t.leaveOut(options.Leave, broken.Output, round) {
			return fmt.Errorf("the code compiles, but not with Plumbline's switches in it; please report this:\n%s", broken.Output)
		}
	}
}

func (t *Target) buildSwitched(ctx context.Context) error {
	t.benches[0].close()
	t.benches[0] = nil
	b, err := t.bench(t.built)
	if err != nil {
		return err
	}
	if err := t.built.Copy.Restore(ctx, b.switched); err != nil {
		return err
	}
	return t.compile(ctx, t.built, masters, t.suites)
}

// checkPlain builds the user's own code. It drops the suites that do not
// build and do not import a mutant, and fails on any other.
func (t *Target) checkPlain(ctx context.Context) error {
	if err := t.built.Copy.Restore(ctx, nil); err != nil {
		return err
	}
	required := slices.DeleteFunc(slices.Clone(t.suites), func(s *load.Suite) bool { return len(s.Links) == 0 })
	if err := t.compile(ctx, t.built, plain, required); err != nil {
		return err
	}
	for _, s := range slices.Clone(t.suites) {
		if len(s.Links) > 0 {
			continue
		}
		err := t.compile(ctx, t.built, plain, []*load.Suite{s})
		if _, broken := errors.AsType[*target.BuildError](err); broken {
			t.suites = slices.DeleteFunc(t.suites, func(other *load.Suite) bool { return other == s })
			t.env.NotChecked(report.ImporterBroken.About(s.ImportPath))
		} else if err != nil {
			return err
		}
	}
	return nil
}

var errorPlace = regexp.MustCompile(`(?m)^(.+?\.go):(\d+)`)

// leaveOut adds the mutations that the compiler's errors point at, and reports
// whether there were any. Later rounds take whole files, and then everything.
func (t *Target) leaveOut(leave map[int]bool, output string, round int) bool {
	places := errorPlace.FindAllStringSubmatch(output, -1)
	for reach := max(0, round-3); reach < 3; reach++ {
		before := len(leave)
		for i, m := range t.mutations {
			if reach == 2 || slices.ContainsFunc(places, func(place []string) bool {
				line, _ := strconv.Atoi(place[2])
				s := t.plan.Switches[i]
				return filepath.Base(place[1]) == filepath.Base(m.Source.Path) && (reach == 1 || s.FirstLine <= line && line <= s.LastLine)
			}) {
				leave[i] = true
			}
		}
		if len(leave) > before {
			return true
		}
	}
	return false
}

// The folders of a worker's scratch space that hold test binaries.
const (
	masters  = "masters"  // the switched build, which is copied and never run
	switched = "switched" // this worker's copy of it
	plain    = "plain"    // the user's source
	edited   = "edited"   // the user's source with one mutant's edits
)

// binary returns the path of a suite's binary. Suites of one name get a folder each.
func (t *Target) binary(w *target.Worker, kind string, s *load.Suite) string {
	namesakes, name := 0, binaryName(t.project, s.ImportPath)
	for _, other := range t.program.Suites[:slices.Index(t.program.Suites, s)] {
		if strings.EqualFold(binaryName(t.project, other.ImportPath), name) {
			namesakes++
		}
	}
	return filepath.Join(w.Copy.Scratch, kind, strconv.Itoa(namesakes), name)
}

// compile builds suites from the worker's copy as it stands.
func (t *Target) compile(ctx context.Context, w *target.Worker, kind string, suites []*load.Suite) error {
	byDir := map[string][]string{}
	for _, s := range suites {
		dir := filepath.Dir(t.binary(w, kind, s)) + string(filepath.Separator)
		byDir[dir] = append(byDir[dir], w.Copy.Path(s.Dir))
	}
	for _, dir := range slices.Sorted(maps.Keys(byDir)) {
		_, err := w.Keeper.Output(ctx, compileSpec(t.project, w.Copy, dir, byDir[dir]...))
		if failed, ok := errors.AsType[*proc.ExitError](err); ok {
			return &target.BuildError{Output: w.Copy.Unmask(failed.Stderr)}
		} else if err != nil {
			return err
		}
	}
	return nil
}
