package mutate

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/config/accepted"
	"github.com/plumbline-dev/plumbline/internal/lang/golang"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/gotest"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/operators"
	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

// A goPart is one module or workspace.
type goPart struct {
	*golang.Target
	r       *run
	project *load.Project
	program *load.Program
	filter  gotest.Filter
}

// loadGo finds the mutants of some packages, or with no patterns of all. It takes only those with a file that is wanted.
func (r *run) loadGo(ctx context.Context, project load.Project, patterns []string, wanted func(string) bool) (_ part, err error) {
	p := &goPart{r: r, project: &project}
	if project.BuildArgs = nil; r.Tags != "" {
		project.BuildArgs = append(project.BuildArgs, "-tags="+r.Tags)
	}
	if r.Race {
		project.BuildArgs = append(project.BuildArgs, "-race")
	}
	p.filter = gotest.Filter{Run: cmp.Or(r.Filter.Run, project.Flags.Filter.Run), Skip: cmp.Or(r.Filter.Skip, project.Flags.Filter.Skip)}
	if err := p.filter.Check(); err != nil {
		return nil, report.Usagef("%v", err)
	}
	if len(patterns) == 0 {
		for _, m := range project.Modules {
			patterns = append(patterns, filepath.Join(m.Dir, "..."))
		}
	}
	r.observer.Stage("loading packages")
	if p.program, err = load.Load(ctx, p.project, r.t.Pool.Workers[0], r.t.Repo.Root, patterns, wanted); err != nil {
		return nil, err
	}
	if p.Target, err = p.find(ctx, r.Operators); err != nil {
		return nil, err
	}
	p.Configured = r.t.Config.SuitesOf(config.Go)
	return p, nil
}

// find uses the operators of some names, which need not be Go's, or with none all.
func (p *goPart) find(ctx context.Context, names []string) (*golang.Target, error) {
	ops, _ := operators.Select(nil) // which cannot fail
	ops = slices.DeleteFunc(slices.Clone(ops), func(op operators.Operator) bool { return len(names) > 0 && !slices.Contains(names, op.Name) })
	return golang.Find(ctx, p.project, p.program, ops, p.r.t.Config.Mutate.Notes)
}

func (p *goPart) mutants() (all []mutant.Mutant) {
	for _, m := range p.Mutations {
		all = append(all, m.Mutant)
	}
	return all
}

func (p *goPart) keep(wanted func(mutant.Mutant) bool, partial bool) {
	p.Partial = partial
	p.Mutations = slices.DeleteFunc(p.Mutations, func(m operators.Mutation) bool { return !wanted(m.Mutant) })
}

func (p *goPart) sources() map[string][]byte {
	sources := map[string][]byte{}
	for _, pkg := range p.program.Packages {
		for _, f := range pkg.Files {
			sources[f.Rel] = f.Source
		}
	}
	return sources
}

func (p *goPart) ignores() []mutant.Ignore        { return p.Ignores }
func (p *goPart) notChecked() []report.NotChecked { return p.NotChecked }

// reveal asks the operators one by one, since where two make one program only the first has a mutant.
func (p *goPart) reveal(ctx context.Context, id string) error {
	for _, name := range operators.Names() {
		alone, err := p.find(ctx, []string{name})
		if err != nil {
			return err
		}
		if at := slices.IndexFunc(alone.Mutations, func(m operators.Mutation) bool { return strings.HasPrefix(m.ID, id) }); at >= 0 {
			after := slices.IndexFunc(p.Mutations, func(m operators.Mutation) bool { return m.Source == alone.Mutations[at].Source })
			p.Mutations = slices.Insert(p.Mutations, max(0, after), alone.Mutations[at])
			break
		}
	}
	return nil
}

func (p *goPart) hidden(e accepted.Entry) bool {
	op, err := operators.Select([]string{e.Operator})
	at := slices.IndexFunc(p.Mutations, func(m operators.Mutation) bool { return m.File == e.File })
	if err != nil || at < 0 {
		return false
	}
	alone, _ := operators.Find(p.Mutations[at].Source, op, p.project.Modules)
	return slices.ContainsFunc(alone, func(m operators.Mutation) bool { return m.ID == e.ID })
}

func (p *goPart) build(ctx context.Context) error {
	if strings.Contains(p.filter.Run+p.filter.Skip, "/") {
		p.NotChecked = append(p.NotChecked, report.NotChecked{What: "some subtests", Reason: "left out by --run or --skip"})
	}
	return p.Build(ctx, p.r.t.Pool.Snapshot, p.r.t.Pool.Workers, p.filter)
}
