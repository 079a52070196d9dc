package load

import (
	"cmp"
	"context"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang/target"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// A Whole is all the packages of a project, typed as one program, so that a name means one object in code and tests
// alike. It is loaded in steps, because each later one adds to the packages.
type Whole struct {
	Program
	Fset    *token.FileSet
	Chosen  map[string]bool // the import paths that were asked for
	Tests   []*File         // after AddTests
	Unbuilt []*File         // after AddUnbuilt

	loader *loader
}

// LoadWhole loads the code of every package, without its tests. Patterns choose among them, and none chooses all.
// Also names more packages for [Whole.Import]; they need not exist.
func LoadWhole(
	ctx context.Context, project *Project, w *target.Worker, root string, patterns, also []string,
) (_ *Whole, err error) {
	whole := &Whole{}
	l := newLoader(project, w, root, &whole.Program)
	whole.loader, whole.Fset = l, l.fset
	if whole.Chosen, err = l.choose(ctx, patterns); err != nil {
		return nil, err
	}
	for path := range l.onlyFiles {
		return nil, report.Usagef("this takes no file; name its package instead, %s", path)
	}
	var checkers []*checker
	for _, p := range l.listed {
		if p.own() {
			c := l.newChecker(p, p.ImportPath, fullInfo())
			checkers = append(checkers, c)
			whole.Packages = append(whole.Packages, c.pkg)
			also = slices.Concat(also, p.TestImports, p.XTestImports)
		}
	}
	if err := l.check(ctx, checkers, also); err != nil {
		return nil, err
	}
	return whole, l.findSuites(whole.Chosen, false)
}

// fullInfo returns an Info that also records what go/ssa needs.
func fullInfo() *types.Info {
	info := NewInfo()
	info.Instances = map[*ast.Ident]types.Instance{}
	info.Implicits = map[ast.Node]types.Object{}
	info.Scopes = map[ast.Node]*types.Scope{}
	info.FileVersions = map[*ast.File]string{}
	return info
}

// Import returns a package that is the user's, or that theirs import, or that was asked for; or nil.
func (w *Whole) Import(path string) *types.Package {
	pkg, _ := w.loader.importPackage(path) // there is none of that path
	return pkg
}

// AddTests types the test files. One that does not check is listed as not checked.
func (w *Whole) AddTests() {
	l := w.loader
	for _, pkg := range w.Packages {
		c := l.checkers[pkg.ImportPath]
		w.addTests(c, c.listed.TestGoFiles, pkg.Unsound)
	}
	// External tests come last, because they can use what the internal ones export.
	for _, pkg := range w.Packages {
		p := l.checkers[pkg.ImportPath].listed
		w.addTests(l.newChecker(p, pkg.ImportPath+"_test", fullInfo()), p.XTestGoFiles, pkg.Unsound)
	}
}

func (w *Whole) addTests(c *checker, names []string, tolerant bool) {
	if len(names) == 0 {
		return
	}
	l := w.loader
	files, err := l.parseAll(c.listed.Dir, names)
	if err = cmp.Or(err, c.add(files)); err == nil || tolerant {
		w.Tests = append(w.Tests, files...)
		return
	}
	message := l.worker.Copy.OriginalPaths(strings.ReplaceAll(err.Error(), l.root+string(filepath.Separator), ""))
	for _, path := range l.paths(c.listed, names) {
		l.note(path, report.TestsBroken.With(message))
	}
}

// AddUnbuilt types the files that this build leaves out, other than tests, as far as that can be done: their names may
// clash with those of the files that are built, and their imports may be missing.
// Scripts are more such files, by their paths from the root, with their import paths.
func (w *Whole) AddUnbuilt(ctx context.Context, scripts map[string]string) error {
	l := w.loader
	for _, file := range slices.Sorted(maps.Keys(scripts)) {
		if l.checkers[scripts[file]] == nil { // or else the program imports it
			l.note(filepath.Join(l.root, file), report.IgnoredFolder)
		}
	}
	packages := map[string][]*File{} // by folder and name
	var imports []string
	for _, n := range w.NotChecked {
		if n.Code != report.NotBuilt.Code || strings.HasSuffix(n.File, "_test.go") || !strings.HasSuffix(n.File, ".go") {
			continue
		}
		f, err := l.parse(l.worker.Copy.Path(filepath.Join(l.root, n.File)))
		if err != nil { // it stays listed as not checked
			continue
		}
		key := filepath.Dir(f.Path) + " " + f.Syntax.Name.Name
		packages[key] = append(packages[key], f)
		for _, spec := range f.Syntax.Imports {
			path, _ := strconv.Unquote(spec.Path.Value) // it has been parsed
			imports = append(imports, path)
		}
	}
	if err := l.compile(ctx, imports); err != nil {
		return err
	}
	for _, key := range slices.Sorted(maps.Keys(packages)) {
		files := packages[key]
		path := cmp.Or(scripts[files[0].Rel], l.project.importPathOf(filepath.Dir(files[0].Path)))
		c := l.checkers[path]
		if name := files[0].Syntax.Name.Name; c == nil || c.pkg.Types.Name() != name {
			c = l.newChecker(&listed{}, path, fullInfo())
			if name != "main" && l.imports[path] == nil {
				l.imports[path] = c.pkg.Types
			}
		}
		_ = c.add(files) // what it could make out is recorded
		c.pkg.Types.MarkComplete()
		w.Unbuilt = append(w.Unbuilt, files...)
	}
	return nil
}
