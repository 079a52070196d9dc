package golang

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/gotest"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/operators"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/witness"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/witness/search"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/lang/target"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

// A searchJob is the search of one package.
type searchJob struct {
	*witness.Program
	project *load.Project
	pkg     *load.Package
	results []*mutant.Evidence // by the id of a change

	binary string // empty unless it has been built
}

// Search implements [lang.MutantSearcher].
func (t *Target) Search(ctx context.Context, mutants []int, effort int) ([]mutant.Evidence, error) {
	evidence := make([]mutant.Evidence, len(mutants))
	var jobs []*searchJob
	for _, pkg := range t.program.Packages {
		j := &searchJob{project: t.project, pkg: pkg}
		var own []operators.Mutation
		for n, i := range mutants {
			if t.mutations[i].Source.Package == pkg {
				own, j.results = append(own, t.mutations[i]), append(j.results, &evidence[n])
			}
		}
		var err error
		if len(own) == 0 {
			continue
		} else if j.Program, err = witness.ForMutants(t.program, own); err != nil {
			j.fail(t.env, err.Error())
		} else if j.Program != nil {
			defer j.recall(ctx, own, effort)()
			if len(j.Plan.Places) > 0 {
				jobs = append(jobs, j)
			}
		}
	}
	return evidence, runSearches(ctx, t.env, jobs, effort)
}

// SearchVariants implements [lang.VariantSearcher]. It takes those that lie in one package.
func (Language) SearchVariants(
	ctx context.Context, env *lang.Env, variants []layout.Variant, effort int,
) ([]mutant.Evidence, error) {
	evidence := make([]mutant.Evidence, len(variants))
	var jobs []*searchJob
	programs := map[string]*load.Program{} // by folder
	for i, v := range variants {
		files, byPath := slices.Sorted(maps.Keys(v)), map[string][]byte{}
		if len(files) == 0 {
			continue
		}
		dir, projects := path.Dir(files[0]), projectsWith(env, files...)
		for _, file := range files {
			if len(projects) == 1 && path.Dir(file) == dir && InProject(env, projects[0], file) {
				byPath[env.Repo.Path(file)] = v[file]
			}
		}
		if len(byPath) < len(files) {
			continue
		}
		var err error
		if programs[dir] == nil {
			if programs[dir], err = loadFolder(ctx, env, projects[0], dir); err != nil {
				return nil, err
			}
		}
		for _, pkg := range programs[dir].Packages {
			j := &searchJob{project: projects[0], pkg: pkg, results: []*mutant.Evidence{&evidence[i]}}
			if j.Program, err = witness.ForVariant(programs[dir], pkg, byPath); err != nil {
				j.fail(env, err.Error())
			} else if j.Program != nil {
				jobs = append(jobs, j)
			}
		}
	}
	return evidence, runSearches(ctx, env, jobs, effort)
}

// loadFolder loads the working tree's package in a folder. If that fails, the program has none.
func loadFolder(ctx context.Context, env *lang.Env, p *load.Project, dir string) (*load.Program, error) {
	w := env.Workers()[0]
	if err := w.Copy.Restore(ctx, nil); err != nil {
		return nil, err
	}
	whole := new(*p)
	whole.Dir = p.Home()
	program, err := load.Load(ctx, whole, w, env.Repo.Root, nil, func(file string) bool { return path.Dir(file) == dir })
	if err != nil && ctx.Err() == nil {
		env.NotChecked(report.SearchFailed.With(report.Gist(err.Error())).About("the hunks in " + dir))
		return &load.Program{}, nil
	}
	return program, err
}

func (j *searchJob) fail(env *lang.Env, cause string) {
	env.NotChecked(report.SearchFailed.With(report.Gist(cause)).About("what no test notices in " + j.pkg.ImportPath))
}

// runSearches builds the programs, and shares the places of each out among the workers.
func runSearches(ctx context.Context, env *lang.Env, jobs []*searchJob, effort int) error {
	withWorkers := func(n int, do func(context.Context, *target.Worker, int) error) error {
		return env.Parallel(ctx, n, func(ctx context.Context, i int) error {
			return env.WithWorker(ctx, &lang.Suite{}, func(w *target.Worker) error { return do(ctx, w, i) })
		})
	}
	err := withWorkers(len(jobs), func(ctx context.Context, w *target.Worker, i int) error {
		return jobs[i].build(ctx, env, w)
	})
	if err != nil {
		return err
	}
	shares := 2 * len(env.Workers())
	defer func() {
		for _, j := range jobs {
			_ = os.Remove(j.binary) // the scratch folder goes at the end anyway
		}
	}()
	return withWorkers(len(jobs)*shares, func(ctx context.Context, w *target.Worker, i int) error {
		j := jobs[i/shares]
		plan := j.Plan
		plan.Effort, plan.Places = effort, nil
		for at := i % shares; at < len(j.Plan.Places) && j.binary != ""; at += shares {
			plan.Places = append(plan.Places, j.Plan.Places[at])
		}
		return j.run(ctx, env, w, plan)
	})
}

func (j *searchJob) build(ctx context.Context, env *lang.Env, w *target.Worker) error {
	overlay, err := env.Snapshot().Overlay(j.Files)
	if err != nil {
		return err
	} else if err := w.Copy.Restore(ctx, overlay); err != nil {
		return err
	}
	binary, p := env.Scratch("search")+j.project.Env.GOEXE, j.project
	_, err = w.Keeper.Output(ctx, p.Go(w.Copy, "build", linkerFlags(p), "-o", binary, w.Copy.Path(j.Main)))
	if failed, ok := errors.AsType[*proc.ExitError](err); ok {
		// A hunk that no test builds may need others in order to compile. There is nothing to compare then.
		if !strings.Contains(failed.Stderr, "/"+witness.VariantName+"\n") {
			j.fail(env, w.Copy.OriginalPaths(failed.Stderr))
		}
		return nil
	}
	j.binary = binary
	return err
}

// run starts the program until every change has its answer. A place that ends the process gets one more try,
// with small numbers. After that, the change at hand gets no evidence.
func (j *searchJob) run(ctx context.Context, env *lang.Env, w *target.Worker, plan search.Plan) error {
	for len(plan.Places) > 0 {
		if err := w.Copy.Restore(ctx, nil); err != nil {
			return err
		}
		p, err := w.Keeper.Run(ctx, j.spec(env, w, plan))
		if err != nil {
			return err
		}
		started, answered := false, false
		for line := range bytes.Lines(p.Stdout) {
			var a search.Answer
			if text, ok := bytes.CutPrefix(line, []byte(search.Marker)); ok && json.Unmarshal(text, &a) == nil {
				if started = true; a.ID >= 0 && len(plan.Places) > 0 && a.ID == plan.Places[0].Changes[0].ID {
					*j.results[a.ID], plan.Places = evidenceOf(a), withoutFirst(plan.Places)
					answered = true
				}
			}
		}
		switch {
		case !started:
			j.fail(env, "the package does not start by itself: "+causeOf(p))
			return nil
		case p.OK() && answered || len(plan.Places) == 0:
		case plan.Places[0].Small:
			j.fail(env, "some inputs end its process: "+causeOf(p))
			plan.Places = withoutFirst(plan.Places)
		default:
			plan.Places[0].Small = true
		}
	}
	return nil
}

func (j *searchJob) spec(env *lang.Env, w *target.Worker, plan search.Plan) proc.Spec {
	const cpuForChange = 3 * time.Second // the budget is a count; this only ends what no step counts
	changes := 0
	for _, place := range plan.Places {
		changes += len(place.Changes)
	}
	input, _ := json.Marshal(plan) // it has only numbers, strings and lists of them
	dir := w.Copy.Path(filepath.Dir(j.pkg.Files[0].Path))
	limits := env.Limits(proc.Usage{Memory: 1})
	limits.CPU, limits.Idle = cpuForChange*time.Duration((3+changes)*plan.Effort), 5*time.Second
	return proc.Spec{
		Path: j.binary, Dir: dir, Env: j.project.Environ(w.Copy, dir), Input: input, Limits: limits,
		Test: true, Keep: search.Marker, Sandbox: env.Policy(w, &lang.Suite{}, true),
	}
}

func causeOf(p proc.Result) string {
	return cmp.Or(gotest.Crash(p), new(runner.Ending(p))).Message
}

func withoutFirst(places []search.Place) []search.Place {
	if places[0].Changes = places[0].Changes[1:]; len(places[0].Changes) == 0 {
		return places[1:]
	}
	return places
}

func evidenceOf(a search.Answer) mutant.Evidence {
	evidence := mutant.Evidence{Tried: a.Tried}
	if a.Call != "" {
		evidence.Witness = &mutant.Witness{Call: a.Call, Got: a.Got, Mutated: a.Mutated}
	}
	if a.Crash != "" {
		evidence.Crash = &mutant.Witness{Call: a.Crash, Got: a.Failure}
	}
	return evidence
}
