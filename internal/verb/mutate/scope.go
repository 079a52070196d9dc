package mutate

import (
	"context"
	"errors"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/script"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/repo/change"
	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

// A scope is the code that was asked for.
type scope struct {
	withGo   bool
	patterns []string // for the project that the user stands in; all of it, if empty
	paths    []string // absolute files and folders, for the other languages and the modules below
}

var languageNames = map[source.Language]string{source.Python: "Python", source.Script: "JavaScript and TypeScript"}

// scope reads the arguments. In a Go module, a pattern with "..." means what it does to go test, and so only Go.
func (r *run) scope() (s scope, err error) {
	inModule := r.t.Project != nil
	switch {
	case len(r.Packages) == 0 && r.Below:
		return scope{true, []string{"./..."}, []string{r.Dir}}, nil
	case len(r.Packages) == 0:
		return scope{true, nil, []string{r.t.Repo.Root}}, nil
	}
	for _, arg := range r.Packages {
		full := arg
		if !inModule {
			full = strings.TrimSuffix(arg, "...")
		}
		if !filepath.IsAbs(full) {
			full = filepath.Join(r.Dir, full)
		}
		full, missing := filepath.EvalSymlinks(full)
		info, _ := os.Stat(full)
		goFiles, _ := filepath.Glob(filepath.Join(full, "*.go"))
		switch {
		case missing != nil && !inModule:
			return s, report.Usagef("%s: there is no such file or folder; and %v", arg, r.t.NoProject)
		case missing == nil && !inModule:
			s.withGo, s.paths = true, append(s.paths, full)
		case missing == nil && (info.IsDir() && len(goFiles) == 0 && len(r.scriptsIn(full)) > 0 || slices.Contains(script.Languages, source.LanguageOf(full))):
			s.paths = append(s.paths, full)
		default:
			s.withGo, s.patterns = true, append(s.patterns, arg)
		}
	}
	return s, nil
}

// scriptsIn returns the product's files in the other languages that lie in or below some paths.
func (r *run) scriptsIn(paths ...string) []string {
	l := r.t.Layout
	return slices.DeleteFunc(slices.Clone(l.Files), func(file string) bool {
		return !slices.Contains(script.Languages, source.LanguageOf(file)) ||
			!slices.ContainsFunc(paths, func(dir string) bool { return workspace.Within(dir, r.t.Repo.Path(file)) }) || l.RoleOf(file) != layout.Production
	})
}

// gather finds the parts. Written is nil unless only some lines are wanted.
func (r *run) gather(ctx context.Context, written change.Lines) error {
	s, err := r.scope()
	if err != nil {
		return err
	}
	if s.withGo {
		if err := r.gatherGo(ctx, s, written); err != nil {
			return err
		}
	}
	hadGo, files := len(r.parts) > 0, r.scriptsIn(s.paths...)
	if len(files) == 0 && r.t.NoProject != nil && !hadGo && r.Since == "" {
		if len(r.scriptsIn(r.t.Repo.Root)) > 0 {
			return report.Usagef("there is no code to mutate there, tests aside; name a folder that has some, or run this in %s", r.t.Repo.Root)
		}
		return report.Usagef("there is no Python, JavaScript or TypeScript to mutate there, tests aside; and %v", r.t.NoProject)
	}
	var failures []error
	for _, language := range script.Languages {
		own := slices.DeleteFunc(slices.Clone(files), func(file string) bool {
			return source.LanguageOf(file) != language || written != nil && written[file] == nil
		})
		if len(s.paths) == 0 && len(script.SuitesOf(r.t, language)) > 0 {
			r.note(report.NotChecked{What: "the code in " + languageNames[language], Reason: "only Go was named; with no arguments, all languages are mutated"})
		}
		if err := r.gatherScripts(ctx, language, own); err != nil {
			failures = append(failures, err)
		}
	}
	// A runner that is missing does not keep the other languages from their verdicts.
	if len(r.parts) == 0 || ctx.Err() != nil {
		return errors.Join(failures...)
	}
	for _, err := range failures {
		r.report.Problems = append(r.report.Problems, err.Error())
	}
	return nil
}

func (r *run) gatherGo(ctx context.Context, s scope, written change.Lines) error {
	projects := []*load.Project{r.t.Project}
	if r.t.Project == nil {
		var err error
		if projects, err = r.t.Projects(); err != nil && written == nil {
			return err
		}
		if err != nil && r.writesOutside(projects, s, written) { // the other modules still get their verdicts
			r.problem(err)
		}
		s.patterns = nil
		projects = slices.DeleteFunc(projects, func(p *load.Project) bool {
			return !slices.ContainsFunc(s.paths, func(dir string) bool { return workspace.Within(dir, p.Dir) }) ||
				written != nil && !slices.ContainsFunc(slices.Collect(maps.Keys(written)), func(file string) bool { return r.t.Builds(p, file) })
		})
	}
	var wanted func(string) bool
	if written != nil {
		wanted = func(file string) bool { return written[file] != nil }
	}
	for _, project := range projects {
		p, err := r.loadGo(ctx, *project, s.patterns, wanted)
		if _, usage := errors.AsType[*report.UsageError](err); usage && len(r.Packages) == 0 && len(r.scriptsIn(s.paths...)) > 0 && !r.hasGo(s.paths[0]) {
			continue // this folder of the module holds only other languages
		} else if err != nil {
			return err
		}
		r.parts = append(r.parts, p)
	}
	return nil
}

// writesOutside reports whether some Go has been written, in scope, that none of the projects builds.
func (r *run) writesOutside(projects []*load.Project, s scope, written change.Lines) bool {
	for file := range written {
		inScope := slices.ContainsFunc(s.paths, func(dir string) bool { return workspace.Within(dir, r.t.Repo.Path(file)) })
		built := slices.ContainsFunc(projects, func(p *load.Project) bool { return r.t.Builds(p, file) })
		if source.LanguageOf(file) == source.Go && inScope && !built {
			return true
		}
	}
	return false
}

func (r *run) hasGo(dir string) bool {
	return slices.ContainsFunc(r.t.Layout.Files, func(file string) bool { return path.Ext(file) == ".go" && workspace.Within(dir, r.t.Repo.Path(file)) })
}

func (r *run) gatherScripts(ctx context.Context, language source.Language, files []string) error {
	files = slices.DeleteFunc(files, func(file string) bool {
		reason := script.Mutable(r.t.Layout, file)
		if reason != "" && len(script.SuitesOf(r.t, language)) > 0 {
			r.note(report.NotChecked{What: file, File: file, Reason: reason})
		}
		return reason != ""
	})
	if len(files) == 0 {
		return nil
	} else if len(script.SuitesOf(r.t, language)) == 0 {
		r.note(report.NotChecked{What: report.Count(len(files), "file") + " in " + languageNames[language], Reason: noSuite})
		return nil
	}
	r.observer.Stage("reading " + report.Count(len(files), "file") + " in " + languageNames[language])
	t, err := script.Find(ctx, r.t, files, Operators())
	if err != nil {
		return err
	}
	// A tree may hold a script for another version of the language. One that has just been written is meant to run.
	if at := slices.IndexFunc(t.Unread, func(u script.Unread) bool { return u.NoParser || r.Since != "" }); at >= 0 {
		r.report.Problems = append(r.report.Problems, t.Unread[at].File+" has no mutants: "+t.Unread[at].Reason)
	}
	p := scriptPart{t, r.Filter.Run, r.Filter.Skip}
	p.keep(func(m mutant.Mutant) bool { return len(r.Operators) == 0 || slices.Contains(r.Operators, m.Operator) }, false)
	r.parts = append(r.parts, p)
	return nil
}

const noSuite = "no tests were found that pytest, vitest or jest runs"

// written returns the lines of code that were written since the merge base. Go's
// tests are left out, so that what comes out of one is new.
func (r *run) written(ctx context.Context) (change.Lines, error) {
	base, err := r.t.Report.Base, error(nil)
	if base == "" {
		if base, err = r.t.Repo.MergeBase(ctx, r.t.Keeper, "--since", r.Since); err != nil {
			return nil, err
		}
	}
	pathspecs := []string{"*.go", ":(exclude)*_test.go"}
	for _, language := range script.Languages {
		for _, extension := range source.Extensions(language) {
			pathspecs = append(pathspecs, "*."+extension)
		}
	}
	compared, err := r.t.Compare(ctx, base)
	if err != nil {
		return nil, err
	}
	diff, err := compared.Diff(ctx, r.t.Keeper, pathspecs...)
	if err != nil {
		return nil, err
	}
	return change.Parse(diff)
}
