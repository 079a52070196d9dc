// Package load finds a Go project, asks the go command about its packages, and type-checks them.
//
// [Load] is for mutation, and checks as few packages as it can. [LoadWhole] is for analysis, and checks them all.
// Both read a copy, never the user's tree, and report the user's paths. They do not use go/packages, which starts
// processes of its own and compiles the packages that it loads.
//
// The copy must hold the working tree, because the loads of one [Project] share what they find. They take turns.
package load

import (
	"context"
	"errors"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang/target"
	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/textfile"
)

// A Program is the packages to mutate, and the tests that could reach them.
type Program struct {
	Packages   []*Package
	Suites     []*Suite
	Standard   map[string]bool     // the import paths in use from the standard library
	Imports    map[string][]string // those of every other package in use
	Names      map[string]string   // of all those packages
	Sources    map[string][]string // the Go files of those others, by the user's paths
	NotChecked []report.NotChecked
}

// A Package is a type-checked package.
type Package struct {
	ImportPath string
	Module     Module
	Files      []*File // less the generated ones, except in a [Whole]
	Types      *types.Package
	Info       *types.Info
	Sizes      types.Sizes
	// Generated files are not mutated, but their code has effects like any other.
	Generated []*File
	// Only has the user's paths of the files that were asked for, unless all of the package was.
	Only []string
	// Unsound is set if go/types could not follow all of its C, so that some expressions have no type.
	Unsound bool

	initialising map[*ast.Ident]bool // see OrdersInitialisers
}

// A loader fills one [Program].
type loader struct {
	project *Project
	worker  *target.Worker
	root    string
	program *Program

	listed    []*listed // each after its imports
	byID      map[string]*listed
	units     map[*listed]*Unit
	onlyFiles map[string][]string // by import path; see [Package].Only

	fset     *token.FileSet
	imports  map[string]*types.Package
	checkers map[string]*checker // of the packages that are checked from source
}

func newLoader(project *Project, w *target.Worker, root string, program *Program) *loader {
	program.Standard, program.Imports = map[string]bool{}, map[string][]string{}
	program.Names, program.Sources = map[string]string{}, map[string][]string{}
	return &loader{
		project: project, worker: w, root: root, program: program,
		byID:      map[string]*listed{},
		units:     map[*listed]*Unit{},
		onlyFiles: map[string][]string{},
		fset:      token.NewFileSet(),
		imports:   map[string]*types.Package{"unsafe": types.Unsafe},
		checkers:  map[string]*checker{},
	}
}

// Load loads the packages that the patterns name, or with none all, from the worker's copy. Reported paths are relative
// to root. If wanted is not nil, a package is loaded only if that holds for one of its files.
// Calls that choose the same packages get the same program, so it must not be changed.
func Load(
	ctx context.Context, project *Project, w *target.Worker, root string, patterns []string, wanted func(string) bool,
) (*Program, error) {
	l := newLoader(project, w, root, &Program{})
	chosen, err := l.choose(ctx, patterns)
	if err != nil {
		return nil, err
	}
	maps.DeleteFunc(chosen, func(path string, _ bool) bool { return !l.hasCode(l.byID[path], wanted) })
	key := l.programKey(patterns, chosen)
	if program := project.known.programs[key]; program != nil {
		return program, nil
	}
	checkers := l.checkersFor(chosen)
	if err := l.check(ctx, checkers, nil); err != nil {
		return nil, err
	}
	for _, c := range checkers {
		// Analysis can do without a build, but mutation cannot.
		if p := c.listed; p.Error != nil {
			return nil, l.buildError(ctx, p, errors.New(p.Error.Err))
		} else if len(p.CgoFiles) > 0 && p.cgoDeclarations() == "" {
			return nil, l.buildError(ctx, p, errors.New("cgo failed"))
		}
		if chosen[c.pkg.ImportPath] {
			l.addForMutation(c)
		}
	}
	slices.SortFunc(l.program.Packages, func(a, b *Package) int { return strings.Compare(a.ImportPath, b.ImportPath) })
	if err := l.findSuites(chosen, true); err != nil {
		return nil, err
	}
	project.known.programs[key] = l.program
	return l.program, nil
}

// hasCode reports whether a package has a wanted file other than tests.
func (l *loader) hasCode(p *listed, wanted func(file string) bool) bool {
	return slices.ContainsFunc(l.paths(p, p.GoFiles, p.CgoFiles, p.InvalidGoFiles), func(path string) bool {
		return wanted == nil || wanted(l.rel(path))
	})
}

// checkersFor returns a checker for each chosen package, and for each package that lies between two of them in a chain
// of imports. Compiling such a one would compile a chosen package too.
func (l *loader) checkersFor(chosen map[string]bool) (checkers []*checker) {
	needed := l.dependencies(slices.Collect(maps.Keys(chosen))...)
	fromSource := map[string]bool{}
	isFromSource := func(id string) bool { return fromSource[withoutVariant(id)] }
	for _, p := range l.listed {
		var info *types.Info
		if chosen[p.ImportPath] {
			info = NewInfo()
		} else if !needed[p.ImportPath] || !slices.ContainsFunc(p.Imports, isFromSource) {
			continue
		}
		fromSource[p.ImportPath] = true
		checkers = append(checkers, l.newChecker(p, p.ImportPath, info))
	}
	return checkers
}

// addForMutation adds a checked package to the program, and lists the parts of it that get no mutants.
func (l *loader) addForMutation(c *checker) {
	pkg, files := c.pkg, c.pkg.Files
	slices.SortFunc(files, func(a, b *File) int { return strings.Compare(a.Path, b.Path) })
	pkg.Files, pkg.Only = nil, l.onlyFiles[pkg.ImportPath]
	for _, f := range files {
		if textfile.IsGenerated(f.Source) {
			l.note(f.Path, report.Generated)
			pkg.Generated = append(pkg.Generated, f)
			continue
		}
		pkg.Files = append(pkg.Files, f)
		if at := slices.IndexFunc(c.errors, f.holdsError); at >= 0 {
			l.note(f.Path, report.UntypedC.With(f.Line(c.errors[at].Pos), c.errors[at].Msg))
		}
	}
	l.program.Packages = append(l.program.Packages, pkg)
}

func (f *File) holdsError(err types.Error) bool {
	return f.Syntax.FileStart <= err.Pos && err.Pos <= f.Syntax.FileEnd
}
