package golang

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/explain"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/gotest"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/operators"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/proc/fileutil"
	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

func (Language) Operators() []string { return operators.Names() }

// Mutants searches the module that the user stands in, or else each one below the query's paths.
func (Language) Mutants(ctx context.Context, env *lang.Env, q lang.Query) (all []lang.Mutants, _ error) {
	projects, unusable := projectsFor(env, q)
	if unusable != nil && q.Files == nil {
		return nil, unusable
	}
	hasAddMember := false
	for _, p := range projects {
		own := q
		if lang.State[modules](env).here == nil {
			own.Patterns, _ = patternsIn(env, p, q.Paths)
		}
		t, err := newTarget(ctx, env, p, own)
		if err != nil {
			return nil, err
		}
		all = append(all, t)
		hasAddMember = hasAddMember || slices.ContainsFunc(t.mutations, func(m operators.Mutation) bool {
			return m.Operator == operators.AddMember
		})
	}
	wantsAddMember := !q.ByID && (len(q.Operators) == 0 || slices.Contains(q.Operators, operators.AddMember))
	if len(all) > 0 && wantsAddMember && !hasAddMember {
		env.NotChecked(report.IdleOperator.About("the " + operators.AddMember + " operator"))
	}
	return all, unusable
}

// projectsFor returns the projects to search. The error is about modules that cannot be used and that have wanted code.
func projectsFor(env *lang.Env, q lang.Query) (wanted []*load.Project, _ error) {
	if here := lang.State[modules](env).here; here != nil {
		return []*load.Project{here}, nil
	}
	inPaths := func(path string) bool {
		return slices.ContainsFunc(q.Paths, func(dir string) bool { return fileutil.Within(dir, path) })
	}
	files := slices.DeleteFunc(slices.Collect(maps.Keys(q.Files)), func(file string) bool {
		return source.LanguageOf(file) != source.Go || !inPaths(env.Repo.Path(file))
	})
	projects, unusable := Projects(env)
	for _, p := range projects {
		before := len(files)
		files = slices.DeleteFunc(files, func(file string) bool { return InProject(env, p, file) })
		if _, named := patternsIn(env, p, q.Paths); named && (q.Files == nil || len(files) < before) {
			wanted = append(wanted, p)
		}
	}
	if q.Files != nil && len(files) == 0 {
		return wanted, nil
	}
	return wanted, unusable
}

// patternsIn returns the patterns for what some paths name of a project. There are none if they hold all of it.
func patternsIn(env *lang.Env, p *load.Project, paths []string) (patterns []string, named bool) {
	for _, path := range paths {
		isOwn := func(file string) bool { return InProject(env, p, file) }
		switch {
		case fileutil.Within(path, p.Dir):
			return nil, true
		case !slices.ContainsFunc(lang.ProductionFiles(env, Language{}, path), isOwn):
		case source.LanguageOf(path) == source.Go:
			patterns = append(patterns, path)
		default:
			patterns = append(patterns, filepath.Join(path, "..."))
		}
	}
	return patterns, len(patterns) > 0
}

// newTarget loads a project's packages and finds their mutants.
func newTarget(ctx context.Context, env *lang.Env, p *load.Project, q lang.Query) (_ *Target, err error) {
	p = new(*p)
	p.BuildArgs = buildArgs(q.Tags, q.Race)
	t := &Target{env: env, project: p, systemUse: map[*load.Unit]systemUse{}}
	t.filter = gotest.Filter{Run: cmp.Or(q.Run, p.Flags.Filter.Run), Skip: cmp.Or(q.Skip, p.Flags.Filter.Skip)}
	if err := t.filter.Check(); err != nil {
		return nil, report.Usagef("%v", err)
	}
	var wanted func(string) bool
	if q.Files != nil {
		wanted = func(file string) bool { return q.Files[file] }
	}
	readMakefile(env, p).giveBenchmarks(p).note(env)
	env.Observer.Stage("loading packages")
	if t.program, err = load.Load(ctx, p, env.Workers()[0], env.Repo.Root, q.Patterns, wanted); err != nil {
		return nil, err
	}
	var tables []report.NotChecked
	if t.mutations, tables, err = t.search(ctx, q.Operators); err != nil {
		return nil, err
	}
	for _, f := range t.files() {
		ignores, err := explain.Ignores(f)
		if err != nil {
			return nil, err
		}
		t.ignores = append(t.ignores, ignores...)
	}
	t.noteSkipped(slices.Concat(t.program.NotChecked, tables), q)
	return t, nil
}

// noteSkipped lists what has no mutants, as far as it concerns the query.
func (t *Target) noteSkipped(entries []report.NotChecked, q lang.Query) {
	alone := lang.State[modules](t.env).here != nil
	for _, entry := range entries {
		concerns := q.Files == nil || entry.File == "" || q.Files[entry.File] || strings.HasSuffix(entry.File, "_test.go")
		if entry.Code == report.OtherModule.Code {
			concerns = alone // otherwise it is a target of its own
		}
		if concerns {
			t.env.NotChecked(entry)
		}
	}
}

func (t *Target) files() (files []*load.File) {
	for _, pkg := range t.program.Packages {
		for _, f := range pkg.Files {
			if pkg.Only == nil || slices.Contains(pkg.Only, f.Path) {
				files = append(files, f)
			}
		}
	}
	return files
}

// search runs the operators of some names, which need not be Go's, or with none all.
// It also returns the tables of data that it has left alone.
func (t *Target) search(ctx context.Context, names []string) ([]operators.Mutation, []report.NotChecked, error) {
	var all []operators.Mutation
	var allTables []report.NotChecked
	ops, explainer := operators.Select(names...), explain.New(t.env.Config.Mutate.Notes)
	for _, f := range t.files() {
		if err := ctx.Err(); err != nil {
			return nil, nil, err
		}
		found, tables := operators.Find(f, ops, t.project.Modules)
		for i, m := range found {
			found[i].Context = explainer.Context(m)
		}
		all = append(all, found...)
		allTables = append(allTables, tables...)
	}
	return all, allTables, nil
}

func mutantsOf(mutations []operators.Mutation) (all []mutant.Mutant) {
	for _, m := range mutations {
		all = append(all, m.Mutant)
	}
	return all
}

// List implements [lang.Mutants].
func (t *Target) List() []mutant.Mutant { return mutantsOf(t.mutations) }

// Ignores implements [lang.Mutants].
func (t *Target) Ignores() []mutant.Ignore { return t.ignores }

// Keep implements [lang.Mutants].
func (t *Target) Keep(wanted func(mutant.Mutant) bool, partial bool) {
	t.partial = partial || slices.ContainsFunc(t.program.Packages, func(p *load.Package) bool { return p.Only != nil })
	t.mutations = slices.DeleteFunc(t.mutations, func(m operators.Mutation) bool { return !wanted(m.Mutant) })
}

// Sources implements [lang.Mutants].
func (t *Target) Sources() map[string][]byte {
	sources := map[string][]byte{}
	for _, f := range t.files() {
		sources[f.Rel] = f.Source
	}
	return sources
}

// Duplicates implements [lang.Mutants].
func (t *Target) Duplicates(file, operator string) []mutant.Mutant {
	at := slices.IndexFunc(t.mutations, func(m operators.Mutation) bool { return m.File == file })
	if at < 0 {
		return nil
	}
	alone, _ := operators.Find(t.mutations[at].Source, operators.Select(operator), t.project.Modules)
	return mutantsOf(alone)
}

// AddDuplicate implements [lang.Mutants]. It runs the operators one by one.
func (t *Target) AddDuplicate(ctx context.Context, id string) error {
	for _, name := range operators.Names() {
		alone, _, err := t.search(ctx, []string{name})
		if err != nil {
			return err
		}
		at := slices.IndexFunc(alone, func(m operators.Mutation) bool { return strings.HasPrefix(m.ID, id) })
		if at >= 0 {
			inFile := slices.IndexFunc(t.mutations, func(m operators.Mutation) bool { return m.Source == alone[at].Source })
			t.mutations = slices.Insert(t.mutations, max(0, inFile), alone[at])
			break
		}
	}
	return nil
}
