package load

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/report"
)

// rel returns one of the user's paths as reports name it.
func (l *loader) rel(path string) string {
	rel, err := filepath.Rel(l.root, path)
	if err != nil {
		return filepath.ToSlash(path)
	}
	return filepath.ToSlash(rel)
}

// note puts one of the user's paths under "not checked".
func (l *loader) note(path string, reason report.Reason) {
	entry := reason.AboutFile(l.rel(path))
	if !slices.Contains(l.program.NotChecked, entry) {
		l.program.NotChecked = append(l.program.NotChecked, entry)
	}
}

func (l *loader) notBuilt() report.Reason {
	return report.NotBuilt.With(l.project.Env.GOOS, l.project.Env.GOARCH)
}

// noteUnbuilt lists the files of a package that get no mutants or run no tests.
func (l *loader) noteUnbuilt(p *listed) {
	l.noteIgnored(p, false)
	for _, path := range l.paths(p, p.SFiles, p.CFiles, p.CXXFiles) {
		l.note(path, report.NotGo)
	}
}

// noteIgnored lists the files that build constraints leave out.
func (l *loader) noteIgnored(p *listed, testsOnly bool) {
	for _, path := range l.paths(p, p.IgnoredGoFiles) {
		if !testsOnly || strings.HasSuffix(path, "_test.go") {
			l.note(path, l.notBuilt())
		}
	}
}

// noteUnlisted lists what "DIR/..." passes over in silence: other modules, and
// packages with no file for this build. It returns the number of such files.
func (l *loader) noteUnlisted(below string) (files int) {
	if below == "" {
		return 0
	}
	listed := map[string]bool{}
	for _, p := range l.listed {
		listed[p.Dir] = true
	}
	top := l.worker.Copy.Path(below)
	_ = filepath.WalkDir(top, func(path string, d fs.DirEntry, err error) error {
		if err != nil {
			return nil // an unknown folder is the pattern's error
		}
		name, original := d.Name(), l.worker.Copy.Original(path)
		hidden := path != top && (name[0] == '.' || name[0] == '_')
		if !d.IsDir() {
			if !hidden && strings.HasSuffix(name, ".go") && !listed[filepath.Dir(path)] {
				l.note(original, l.notBuilt())
				files++
			}
			return nil
		}
		if hidden || path != top && (name == "testdata" || name == "vendor" || name == "node_modules") {
			return fs.SkipDir
		}
		_, err = os.Stat(filepath.Join(path, "go.mod"))
		if err == nil && !slices.ContainsFunc(l.project.Modules, func(m Module) bool { return m.Dir == original }) {
			l.note(original, report.OtherModule)
			return fs.SkipDir
		}
		return nil
	})
	return files
}
