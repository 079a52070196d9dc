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
	if slices.ContainsFunc(t.program.Suites, func(s *load.Suite) bool { return t.filter.HasSubtests(s.ImportPath) }) {
		t.env.NotChecked(report.SubtestsFiltered.About("some subtests"))
	}
	t.builder = t.env.Workers()[0]
	t.suites = t.relevantSuites()
	t.workers = make([]*workerState, len(t.env.Workers()))
	t.mutated, t.selfContained = map[string]string{}, map[*load.Suite]bool{}
	for _, s := range t.suites {
		t.selfContained[s] = t.isSelfContained(s)
	}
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
			const message = "the code compiles, but not with Plumbline's switches in it; please report this:\n%s"
			return fmt.Errorf(message, broken.Output)
		}
	}
}

func (t *Target) buildSwitched(ctx context.Context) error {
	t.workers[0].close()
	t.workers[0] = nil
	state, err := t.stateOf(t.builder)
	if err != nil {
		return err
	}
	if err := t.builder.Copy.Restore(ctx, state.switched); err != nil {
		return err
	}
	return t.compile(ctx, t.builder, templateBuild, t.suites)
}

// checkPlain builds the user's own code. It drops the suites that do not
// build and do not import a mutant, and fails on any other.
func (t *Target) checkPlain(ctx context.Context) error {
	if err := t.builder.Copy.Restore(ctx, nil); err != nil {
		return err
	}
	required := slices.DeleteFunc(slices.Clone(t.suites), func(s *load.Suite) bool { return len(s.Links) == 0 })
	if err := t.compile(ctx, t.builder, plainBuild, required); err != nil {
		return err
	}
	for _, s := range slices.Clone(t.suites) {
		if len(s.Links) > 0 {
			continue
		}
		err := t.compile(ctx, t.builder, plainBuild, []*load.Suite{s})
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

// How widely mutants lose their switches around an error of the compiler.
const (
	scopeLine = iota
	scopeFile
	scopeAll
)

// leaveOut adds the mutations that the compiler's errors point at, and reports
// whether there were any. Later rounds take whole files, and then everything.
func (t *Target) leaveOut(leave map[int]bool, output string, round int) bool {
	const roundsByLine = 3
	places := errorPlace.FindAllStringSubmatch(output, -1)
	for scope := max(scopeLine, round-roundsByLine); scope <= scopeAll; scope++ {
		before := len(leave)
		for i, m := range t.mutations {
			pointsAtIt := func(place []string) bool {
				line, _ := strconv.Atoi(place[2])
				inSwitch := t.plan.Switches[i].FirstLine <= line && line <= t.plan.Switches[i].LastLine
				return filepath.Base(place[1]) == filepath.Base(m.Source.Path) && (scope == scopeFile || inSwitch)
			}
			if scope == scopeAll || slices.ContainsFunc(places, pointsAtIt) {
				leave[i] = true
			}
		}
		if len(leave) > before {
			return true
		}
	}
	return false
}

// A buildKind is a folder of a worker's scratch space that holds test binaries.
type buildKind string

const (
	templateBuild buildKind = "template" // the switched build, which is copied and never run
	switchedBuild buildKind = "switched" // this worker's copy of it
	plainBuild    buildKind = "plain"    // the user's source
	editedBuild   buildKind = "edited"   // the user's source with one mutant's edits
)

// binaryPath returns the path of a suite's binary. Suites of one name get a folder each.
func (t *Target) binaryPath(w *target.Worker, kind buildKind, s *load.Suite) string {
	sameName, name := 0, binaryName(t.project, s.ImportPath)
	for _, other := range t.program.Suites[:slices.Index(t.program.Suites, s)] {
		if strings.EqualFold(binaryName(t.project, other.ImportPath), name) {
			sameName++
		}
	}
	return filepath.Join(w.Copy.Scratch, string(kind), strconv.Itoa(sameName), name)
}

// compile builds suites from the worker's copy as it stands.
func (t *Target) compile(ctx context.Context, w *target.Worker, kind buildKind, suites []*load.Suite) error {
	byDir := map[string][]string{}
	for _, s := range suites {
		dir := filepath.Dir(t.binaryPath(w, kind, s)) + string(filepath.Separator)
		byDir[dir] = append(byDir[dir], w.Copy.Path(s.Dir))
	}
	for _, dir := range slices.Sorted(maps.Keys(byDir)) {
		_, err := w.Keeper.Output(ctx, compileSpec(t.project, w.Copy, dir, byDir[dir]...))
		if failed, ok := errors.AsType[*proc.ExitError](err); ok {
			return &target.BuildError{Output: w.Copy.OriginalPaths(failed.Stderr)}
		} else if err != nil {
			return err
		}
	}
	return nil
}
