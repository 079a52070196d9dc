package mutate

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/proc/fileutil"
	"github.com/plumbline-dev/plumbline/internal/repo/writtenlines"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// Operators returns the name of every operator, in any language.
func Operators() []string { return lang.OperatorNames() }

// CheckOperators returns a [*report.UsageError] for a name that no operator has.
func CheckOperators(names []string) error {
	for _, name := range names {
		if !slices.Contains(Operators(), name) {
			return report.Usagef("unknown operator %q; choose from %s", name, strings.Join(Operators(), ", "))
		}
	}
	return nil
}

// home returns the language of the module that the user stands in, or nil.
func (r *run) home() lang.Language {
	if r.engine.Module == nil {
		return nil
	}
	return r.engine.Module.Language
}

// scope reads the arguments. In a module, each is one of its language's patterns unless it names only other code.
func (r *run) scope() (patterns, paths []string, err error) {
	switch {
	case len(r.Packages) == 0 && r.Below && r.home() != nil:
		return []string{"./..."}, []string{r.Dir}, nil
	case len(r.Packages) == 0 && r.Below:
		return nil, []string{r.Dir}, nil
	case len(r.Packages) == 0:
		return nil, []string{r.engine.Repo.Root}, nil
	}
	for _, arg := range r.Packages {
		path := arg
		if r.home() == nil {
			path = strings.TrimSuffix(arg, "...")
		}
		if !filepath.IsAbs(path) {
			path = filepath.Join(r.Dir, path)
		}
		path, missing := filepath.EvalSymlinks(path)
		switch {
		case missing != nil && r.home() == nil:
			return nil, nil, report.Usagef("%s: there is no such file or folder; and %v", arg, r.engine.NoModule)
		case missing == nil && (r.home() == nil || r.isOtherCode(path)):
			paths = append(paths, path)
		default:
			patterns = append(patterns, arg)
		}
	}
	return patterns, paths, nil
}

// isOtherCode reports whether a path in a module is a file of another language, or a folder that has such files
// and is no package of the module.
func (r *run) isOtherCode(path string) bool {
	entries, err := os.ReadDir(path)
	if err != nil { // it is a file
		return lang.Of(path) != nil && lang.Of(path) != r.home()
	}
	isPackage := slices.ContainsFunc(entries, func(e os.DirEntry) bool { return lang.Of(e.Name()) == r.home() })
	return !isPackage && r.hasInterpreted(path)
}

// hasInterpreted reports whether the product has code that needs no module in or below some paths.
func (r *run) hasInterpreted(paths ...string) bool {
	return slices.ContainsFunc(lang.All(), func(l lang.Language) bool {
		return !l.Compiled() && len(lang.ProductionFiles(r.engine.Env(), l, paths...)) > 0
	})
}

// wantsHome reports whether the module that the user stands in is to be searched.
func (r *run) wantsHome(patterns, paths []string) bool {
	if len(r.Packages) > 0 {
		return len(patterns) > 0
	}
	return !r.hasInterpreted(paths...) || slices.ContainsFunc(r.engine.Layout.Files, func(file string) bool {
		return lang.Of(file) == r.home() && fileutil.Within(paths[0], r.engine.Repo.Path(file))
	})
}

// gather has each language find its mutants. Written is nil unless only some lines are wanted.
func (r *run) gather(ctx context.Context, written writtenlines.Lines) (err error) {
	q := lang.Query{
		Operators: r.Operators, ByID: len(r.Mutants) > 0,
		Run: r.Filter.Run, Skip: r.Filter.Skip, Tags: r.Tags, Race: r.Race,
	}
	if q.Patterns, q.Paths, err = r.scope(); err != nil {
		return err
	}
	if r.focus != nil {
		q.Files = r.focus.Files
	} else if written != nil {
		q.Files = map[string]bool{}
		for file, lines := range written {
			q.Files[file] = lines != nil
		}
	}
	var failures []error
	for _, l := range lang.All() {
		if l == r.home() && !r.wantsHome(q.Patterns, q.Paths) {
			continue
		}
		hasSuite := slices.ContainsFunc(r.engine.Suites, func(s *lang.Suite) bool { return s.Language() == l })
		if l != r.home() && len(q.Paths) == 0 && hasSuite {
			r.engine.NoteUnchecked("the code in "+l.Name(), report.OtherLanguage.With(r.home().Name()))
		}
		parts, err := l.Mutants(ctx, r.engine.Env(), q)
		if err != nil && l == r.home() {
			return err
		} else if err != nil {
			failures = append(failures, err)
		}
		r.parts = append(r.parts, parts...)
	}
	switch {
	case len(r.parts) == 0 && len(failures) > 0 || ctx.Err() != nil:
		return errors.Join(failures...)
	case len(r.parts) == 0 && r.engine.NoModule != nil && r.Since == "" && !r.hasInterpreted(q.Paths...):
		return r.noCodeThere()
	}
	// What keeps one language from its verdicts, such as a missing runner, leaves the others theirs.
	for _, err := range failures {
		r.problem(err)
	}
	return nil
}

func (r *run) noCodeThere() error {
	if root := r.engine.Repo.Root; r.hasInterpreted(root) {
		return report.Usagef("there is no code to mutate there, tests aside; name a folder that has some, or run this in %s",
			root)
	}
	return report.Usagef("there is no code to mutate there, tests aside; and %v", r.engine.NoModule)
}

// written returns the lines of code that were written since the merge base.
func (r *run) written(ctx context.Context) (writtenlines.Lines, error) {
	base, err := r.engine.Report.Base, error(nil)
	if base == "" {
		if base, err = r.engine.Repo.MergeBase(ctx, r.engine.Keeper, "--since", r.Since); err != nil {
			return nil, err
		}
	}
	compared, err := r.engine.Compare(ctx, base)
	if err != nil {
		return nil, err
	}
	r.changed = compared.Changes
	return lang.WrittenLines(r.engine.Layout, compared.Changes), nil
}
