package load

import (
	"cmp"
	"context"
	"errors"
	"fmt"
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

// A Whole is all the packages of a project, typed as one program, so that a name means one object in code and tests alike.
// It is loaded in steps, because each later one adds to the packages.
type Whole struct {
	Program
	Fset    *token.FileSet
	Chosen  map[string]bool // the import paths that were asked for
	Tests   []*File         // after AddTests
	Unbuilt []*File         // after AddUnbuilt

	loader   *loader
	imports  map[string]*types.Package
	checkers map[string]*checker
}

// A checker can add files to a package.
type checker struct {
	*types.Checker
	pkg    *Package
	listed *listed
}

// LoadWhole loads the code of every package, without its tests. Patterns choose among them, and none chooses all.
// Also are the paths of more packages to know the names of, if there are such.
func LoadWhole(ctx context.Context, project *Project, w *target.Worker, root string, patterns, also []string) (*Whole, error) {
	l := &loader{project: project, worker: w, root: root, fset: token.NewFileSet(), byID: map[string]*listed{}, units: map[*listed]*Unit{}}
	whole := &Whole{Fset: l.fset, loader: l, imports: map[string]*types.Package{"unsafe": types.Unsafe}, checkers: map[string]*checker{}}
	if len(patterns) == 0 {
		for _, m := range project.Modules {
			patterns = append(patterns, filepath.Join(m.Dir, "..."))
		}
	}
	var err error
	if whole.Chosen, err = l.choose(ctx, patterns, nil); err != nil {
		return nil, l.unmasked(err)
	}
	for path := range whole.Chosen {
		whole.Chosen[path] = true // also one that has only tests
	}
	if err := whole.check(ctx, also); err != nil {
		return nil, l.unmasked(err)
	}
	err = l.findSuites(whole.Chosen)
	whole.Program = l.program
	return whole, err
}

func (w *Whole) check(ctx context.Context, also []string) error {
	l := w.loader
	var own []*listed
	var cgo, needed []string
	for _, p := range l.listed {
		if !p.own() {
			continue
		}
		if own = append(own, p); len(p.CgoFiles) > 0 {
			cgo = append(cgo, p.ImportPath)
		}
		needed = slices.Concat(needed, p.Imports, p.TestImports, p.XTestImports)
	}
	if err := w.export(ctx, append(needed, also...)); err != nil {
		return err
	}
	if err := l.fill(ctx, "CompiledGoFiles", cgo, func(p, from *listed) { p.CompiledGoFiles = from.CompiledGoFiles }); err != nil {
		return err
	}
	for _, p := range own {
		c := w.newChecker(p, p.ImportPath)
		w.checkers[p.ImportPath] = c
		files, err := w.add(c, p.Dir, slices.Concat(p.GoFiles, p.CgoFiles), p.CompiledGoFiles[min(len(p.GoFiles), len(p.CompiledGoFiles)):])
		if p.Error != nil && len(p.InvalidGoFiles) > 0 {
			err = errors.New(p.Error.Err)
		}
		if err != nil && len(p.CgoFiles) == 0 {
			return l.explain(ctx, p, err)
		}
		c.pkg.Types.MarkComplete()
		c.pkg.Files, c.pkg.Unsound, w.imports[p.ImportPath] = files, err != nil, c.pkg.Types
		l.program.Packages = append(l.program.Packages, c.pkg)
	}
	return ctx.Err()
}

// export has the go command compile those of the packages that are not the user's, and are not compiled yet.
func (w *Whole) export(ctx context.Context, paths []string) error {
	l, wanted := w.loader, map[string]bool{}
	for _, path := range paths {
		path, _, _ = strings.Cut(path, " ") // "path [variant]"
		if p := l.byID[path]; path != "C" && path != "unsafe" && path != "" && path[0] != '-' && path[0] != '.' && !strings.Contains(path, "...") && (p == nil || !p.own() && p.Export == "") {
			wanted[path] = true
			if p == nil {
				l.byID[path] = &listed{ImportPath: path}
			}
		}
	}
	return l.fill(ctx, "Export", slices.Sorted(maps.Keys(wanted)), func(p, from *listed) { p.Export = from.Export })
}

// Import returns a package that is the user's, or that theirs import, or that was asked for; or nil.
func (w *Whole) Import(path string) *types.Package {
	pkg, _ := w.loader.importPackage(path, w.imports) // there is none of that path
	return pkg
}

func (w *Whole) newChecker(p *listed, path string) *checker {
	l := w.loader
	c := &checker{listed: p, pkg: &Package{ImportPath: path, Types: types.NewPackage(path, ""), Info: NewInfo(), Sizes: types.SizesFor("gc", l.project.Env.GOARCH)}}
	if p.Module != nil {
		c.pkg.Module = Module{Path: p.Module.Path, Dir: l.worker.Copy.Original(p.Module.Dir)}
	}
	info := c.pkg.Info
	info.Instances, info.Implicits, info.Scopes, info.FileVersions = map[*ast.Ident]types.Instance{}, map[ast.Node]types.Object{}, map[ast.Node]*types.Scope{}, map[*ast.File]string{}
	config := &types.Config{Sizes: c.pkg.Sizes, Importer: importerFunc(func(path string) (*types.Package, error) { return l.importPackage(path, w.imports) })}
	if len(p.CgoFiles) > 0 {
		useCgo(config)
	}
	config.Error = func(error) {} // so that it goes on past the first
	c.Checker = types.NewChecker(config, l.fset, c.pkg.Types, info)
	return c
}

// add checks more files of a package, and returns those that can be parsed with the first error. The first of cgo's files declares the C names.
func (w *Whole) add(c *checker, dir string, names, fromCgo []string) (files []*File, failure error) {
	var syntax []*ast.File
	for i, name := range append(slices.Clone(names), fromCgo[:min(1, len(fromCgo))]...) {
		if i < len(names) {
			name = filepath.Join(dir, name)
		}
		f, err := w.loader.parse(name)
		if err != nil {
			failure = errors.Join(failure, err)
			continue
		}
		if f.Package, syntax = c.pkg, append(syntax, f.Syntax); i < len(names) {
			files = append(files, f)
		}
	}
	if err := c.Files(syntax); failure == nil {
		failure = err
	}
	return files, failure
}

// AddTests types the test files. One that does not check is listed as not checked.
func (w *Whole) AddTests() {
	for _, external := range []bool{false, true} {
		for _, pkg := range w.Packages {
			c := w.checkers[pkg.ImportPath]
			names := c.listed.TestGoFiles
			if external {
				c, names = w.newChecker(c.listed, pkg.ImportPath+"_test"), c.listed.XTestGoFiles
			}
			if len(names) == 0 {
				continue
			}
			files, err := w.add(c, c.listed.Dir, names, nil)
			if err == nil || pkg.Unsound {
				w.Tests = append(w.Tests, files...)
				continue
			}
			for _, name := range names {
				message := strings.ReplaceAll(err.Error(), w.loader.root+string(filepath.Separator), "")
				reason := report.TestsBroken.With(w.loader.worker.Copy.Unmask(message))
				w.note(filepath.Join(c.listed.Dir, name), reason)
			}
		}
	}
}

func (w *Whole) note(copied string, reason report.Reason) {
	w.loader.program.NotChecked = w.NotChecked
	w.loader.note(w.loader.worker.Copy.Original(copied), reason)
	w.NotChecked = w.loader.program.NotChecked
}

// AddUnbuilt types the files that this build leaves out, other than tests, as far as that can be done: their
// names may clash with those of their twins for this system, and their imports may be missing.
// Scripts are more such files, by their paths from the root, with their import paths.
func (w *Whole) AddUnbuilt(ctx context.Context, scripts map[string]string) error {
	l := w.loader
	for _, file := range slices.Sorted(maps.Keys(scripts)) {
		if w.checkers[scripts[file]] == nil { // or else the program imports it
			w.note(l.worker.Copy.Path(filepath.Join(l.root, file)), report.IgnoredFolder)
		}
	}
	var left []*File
	var imports []string
	for _, n := range w.NotChecked {
		if n.Code != report.NotBuilt.Code || strings.HasSuffix(n.File, "_test.go") || !strings.HasSuffix(n.File, ".go") {
			continue
		}
		f, err := l.parse(l.worker.Copy.Path(filepath.Join(l.root, n.File)))
		if err != nil { // it stays listed as not checked
			continue
		}
		left = append(left, f)
		for _, spec := range f.Syntax.Imports {
			path, _ := strconv.Unquote(spec.Path.Value) // it has been parsed
			imports = append(imports, path)
		}
	}
	if err := w.export(ctx, imports); err != nil {
		return err
	}
	groups := map[string][]*File{}
	for _, f := range left {
		key := fmt.Sprint(filepath.Dir(f.Path), " ", f.Syntax.Name.Name)
		groups[key] = append(groups[key], f)
	}
	for _, key := range slices.Sorted(maps.Keys(groups)) {
		files := groups[key]
		path := cmp.Or(scripts[files[0].Rel], w.importPathOf(filepath.Dir(files[0].Path)))
		c := w.checkers[path]
		if name := files[0].Syntax.Name.Name; c == nil || c.pkg.Types.Name() != name {
			if c = w.newChecker(&listed{}, path); name != "main" && w.imports[path] == nil {
				w.imports[path] = c.pkg.Types
			}
		}
		var syntax []*ast.File
		for _, f := range files {
			f.Package, syntax = c.pkg, append(syntax, f.Syntax)
		}
		_ = c.Files(syntax) // what it could make out is recorded
		c.pkg.Types.MarkComplete()
		w.Unbuilt = append(w.Unbuilt, files...)
	}
	return nil
}

func (w *Whole) importPathOf(dir string) (path string) {
	longest := -1
	for _, m := range w.loader.project.Modules {
		if rel, err := filepath.Rel(m.Dir, dir); err == nil && filepath.IsLocal(rel) && len(m.Dir) > longest {
			path, longest = strings.TrimSuffix(m.Path+"/"+filepath.ToSlash(rel), "/."), len(m.Dir)
		}
	}
	return path
}
