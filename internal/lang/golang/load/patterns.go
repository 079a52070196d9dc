package load

import (
	"context"
	"go/build"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/proc/fileutil"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// A pattern is one of the user's arguments.
type pattern struct {
	typed string
	forms []string // as go list is given it
	below string   // for "DIR/...", the user's folder
	file  string   // the user's path, if it names one file
}

// choose lists the project, and returns the import paths of the packages that the arguments name; with none, of all.
func (l *loader) choose(ctx context.Context, args []string) (map[string]bool, error) {
	var forms, modules []string
	for _, m := range l.project.Modules {
		forms = append(forms, l.allBelow(m.Dir))
		modules = append(modules, filepath.Join(m.Dir, "..."))
	}
	if len(args) == 0 {
		args = modules
	}
	var patterns []pattern
	for _, arg := range args {
		p, err := l.parsePattern(arg)
		if err != nil {
			return nil, err
		}
		patterns = append(patterns, p)
		forms = append(forms, p.forms...)
	}
	slices.Sort(forms)
	var err error
	if l.listed, err = l.listOnce(ctx, slices.Compact(forms)); err != nil {
		return nil, err
	}
	for _, p := range l.listed {
		l.byID[p.ImportPath] = p
		l.program.Standard[p.ImportPath] = p.Standard
		if l.program.Names[p.ImportPath] = p.Name; !p.Standard {
			l.program.Sources[p.ImportPath] = l.paths(p, p.GoFiles, p.CgoFiles)
			l.program.Imports[p.ImportPath] = p.Imports
		}
	}
	chosen := map[string]bool{}
	for _, p := range patterns {
		unlisted := l.noteUnlisted(p.below)
		matched, err := l.matches(p)
		if err != nil && unlisted == 0 {
			return nil, err
		}
		for _, pkg := range matched {
			l.noteUnbuilt(pkg)
			if _, narrowed := l.onlyFiles[pkg.ImportPath]; p.file == "" {
				delete(l.onlyFiles, pkg.ImportPath)
			} else if narrowed || !chosen[pkg.ImportPath] {
				l.onlyFiles[pkg.ImportPath] = append(l.onlyFiles[pkg.ImportPath], p.file)
			}
			chosen[pkg.ImportPath] = true
		}
	}
	return chosen, nil
}

func (l *loader) parsePattern(typed string) (pattern, error) {
	p := pattern{typed: typed, forms: []string{typed}}
	path := filepath.Clean(typed)
	if !filepath.IsAbs(path) {
		path = filepath.Join(l.project.Dir, path)
	}
	switch {
	case typed == "" || typed[0] == '-':
		return p, report.Usagef("%q is not a package", typed)
	case strings.HasSuffix(typed, ".go") && !strings.Contains(typed, "...") && !isDir(path):
		return l.parseFile(p, path)
	case !filepath.IsAbs(typed) && !build.IsLocalImport(filepath.ToSlash(typed)):
		return p, nil
	}
	dir, recursive := strings.CutSuffix(path, string(filepath.Separator)+"...")
	if filepath.IsAbs(typed) {
		if resolved, err := filepath.EvalSymlinks(dir); err == nil {
			dir = resolved
		}
	}
	if !recursive {
		p.forms = []string{l.worker.Copy.Path(dir)}
		return p, nil
	}
	// The go command refuses a folder that is above modules but in none.
	p.below, p.forms = dir, nil
	for _, m := range l.project.Modules {
		if fileutil.Within(dir, m.Dir) {
			p.forms = append(p.forms, l.allBelow(m.Dir))
		} else if fileutil.Within(m.Dir, dir) {
			p.forms = append(p.forms, l.allBelow(dir))
		}
	}
	return p, nil
}

// parseFile completes a pattern that names a file.
func (l *loader) parseFile(p pattern, path string) (pattern, error) {
	dir, err := filepath.EvalSymlinks(filepath.Dir(path))
	if _, missing := os.Stat(path); missing != nil || err != nil {
		return p, report.Usagef("%s: there is no such file", p.typed)
	} else if strings.HasSuffix(path, "_test.go") {
		return p, report.Usagef("%s is a file of tests; name the code that they test", p.typed)
	}
	p.file, p.forms = filepath.Join(dir, filepath.Base(path)), []string{l.worker.Copy.Path(dir)}
	return p, nil
}

// allBelow returns the pattern for the copy of one of the user's folders, and all below it.
func (l *loader) allBelow(dir string) string { return filepath.Join(l.worker.Copy.Path(dir), "...") }

// matches returns the user's own packages that the pattern names. It is an error if there are none.
func (l *loader) matches(p pattern) ([]*listed, error) {
	isPattern := func(match string) bool {
		return slices.Contains(p.forms, match) || match == strings.TrimSuffix(p.typed, "/")
	}
	var own []*listed
	why := "no package of this module matches it"
	for _, pkg := range l.listed {
		switch {
		case !slices.ContainsFunc(pkg.Match, isPattern):
		case pkg.own():
			own = append(own, pkg)
		case pkg.Error != nil && !strings.Contains(pkg.Error.Err, "\n"):
			why = l.worker.Copy.OriginalPaths(pkg.Error.Err)
		}
	}
	if len(own) > 0 {
		return own, nil
	}
	if !build.IsLocalImport(p.typed) && isDir(filepath.Join(l.project.Dir, strings.TrimSuffix(p.typed, "..."))) {
		return nil, report.Usagef("%s is taken for an import path; for the folder, write ./%[1]s", p.typed)
	}
	return nil, report.Usagef("%s: %s; \"go list ./...\" shows the packages here", p.typed, why)
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
