package load

import (
	"context"
	"errors"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang/target"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/textfile"
)

// A Program is the packages to mutate, and the tests that could reach them.
type Program struct {
	Packages   []*Package
	Suites     []*Suite
	Standard   map[string]bool // the import paths in use from the standard library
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
	// Unsound is set if go/types could not follow all of its C.
	Unsound bool

	initialising map[*ast.Ident]bool
}

// A Suite is one package's tests.
type Suite struct {
	ImportPath string
	Dir, Rel   string  // the user's path, and the report's
	Files      []*File // parsed, and not type-checked
	Tests      []Test
	Links      map[string]bool // the import paths in its binary
	// Indirect is set if it can start programs or parse Go, and so reach code that it does not link.
	Indirect  bool
	Networked bool     // it links package net
	Embeds    []string // the files in its binary that the user's packages embed
	Units     []*Unit  // its binary, less the standard library
}

type loader struct {
	project *Project
	worker  *target.Worker
	root    string
	fset    *token.FileSet
	listed  []*listed // each after its imports
	byID    map[string]*listed
	units   map[*listed]*Unit
	program Program
}

// Load loads the packages that the patterns name from the worker's copy.
// Root is the folder that reported paths are relative to. If wanted is not nil,
// a package is loaded only if it holds for one of its files.
func Load(ctx context.Context, project *Project, w *target.Worker, root string, args []string, wanted func(file string) bool) (*Program, error) {
	l := &loader{project: project, worker: w, root: root, fset: token.NewFileSet(), byID: map[string]*listed{}, units: map[*listed]*Unit{}}
	chosen, err := l.choose(ctx, args, wanted)
	if err == nil {
		maps.DeleteFunc(chosen, func(_ string, hasCode bool) bool { return !hasCode })
		err = l.check(ctx, chosen)
	}
	if err != nil {
		return nil, l.unmasked(err)
	}
	slices.SortFunc(l.program.Packages, func(a, b *Package) int { return strings.Compare(a.ImportPath, b.ImportPath) })
	return &l.program, l.findSuites(chosen)
}

func (l *loader) unmasked(err error) error {
	if failed, ok := errors.AsType[*proc.ExitError](err); ok {
		failed.Stderr = l.worker.Copy.Unmask(failed.Stderr)
	}
	return err
}

// choose lists the project, and returns the packages that the arguments name, and whether each has wanted code.
func (l *loader) choose(ctx context.Context, args []string, wanted func(string) bool) (map[string]bool, error) {
	var patterns []pattern
	forms := map[string]bool{}
	for _, m := range l.project.Modules {
		forms[l.everything(m.Dir)] = true
	}
	for _, arg := range args {
		p, err := l.pattern(arg)
		if err != nil {
			return nil, err
		}
		patterns = append(patterns, p)
		for _, form := range p.forms {
			forms[form] = true
		}
	}
	var err error
	l.listed, err = l.list(ctx, append([]string{"-deps", "-test", "-json=" + listedFields}, slices.Sorted(maps.Keys(forms))...)...)
	if err != nil {
		return nil, err
	}
	l.program.Standard = map[string]bool{}
	for _, p := range l.listed {
		l.byID[p.ImportPath], l.program.Standard[p.ImportPath] = p, p.Standard
	}
	chosen := map[string]bool{}
	for _, p := range patterns {
		unlisted := l.noteUnlisted(p.below)
		matched, err := l.matches(p)
		if err != nil && unlisted == 0 {
			return nil, err
		}
		for _, pkg := range matched {
			if !chosen[pkg.ImportPath] {
				l.noteUnbuilt(pkg)
			}
			chosen[pkg.ImportPath] = slices.ContainsFunc(slices.Concat(pkg.GoFiles, pkg.CgoFiles, pkg.InvalidGoFiles), func(name string) bool {
				return wanted == nil || wanted(l.rel(l.worker.Copy.Original(filepath.Join(pkg.Dir, name))))
			})
		}
	}
	return chosen, nil
}

// findSuites collects the tests that link a chosen package or may reach one indirectly.
func (l *loader) findSuites(chosen map[string]bool) error {
	for _, p := range l.listed {
		names := slices.Concat(p.TestGoFiles, p.XTestGoFiles)
		if !p.own() || len(names) == 0 {
			continue
		}
		links := l.closure(p.ImportPath + ".test")
		maps.Copy(links, l.closure(p.ImportPath)) // there is no test binary to list if a test file is broken
		s := &Suite{ImportPath: p.ImportPath, Dir: l.worker.Copy.Original(p.Dir), Indirect: links["os/exec"] || links["go/parser"], Networked: links["net"]}
		s.Rel, s.Units = l.rel(s.Dir), l.linkedUnits(p, links)
		s.Embeds = l.paths(p, p.TestEmbedFiles, p.XTestEmbedFiles)
		for path := range links {
			if linked := l.byID[path]; linked != nil && linked.own() {
				s.Embeds = append(s.Embeds, l.paths(linked, linked.EmbedFiles)...)
			}
		}
		maps.DeleteFunc(links, func(path string, _ bool) bool { return !chosen[path] })
		if s.Links = links; len(links) == 0 && !s.Indirect {
			continue
		}
		if !chosen[p.ImportPath] && len(links) > 0 {
			l.noteIgnored(p, true)
		}
		for _, name := range names {
			f, err := l.parse(filepath.Join(p.Dir, name))
			if f == nil {
				return err
			}
			if err == nil { // the build reports a syntax error better
				s.Files = append(s.Files, f)
				s.Tests = append(s.Tests, TestsIn(f)...)
			}
		}
		l.program.Suites = append(l.program.Suites, s)
	}
	slices.SortFunc(l.program.Suites, func(a, b *Suite) int { return strings.Compare(a.ImportPath, b.ImportPath) })
	return nil
}

// paths returns the user's paths of files in a package's folder.
func (l *loader) paths(p *listed, names ...[]string) []string {
	var paths []string
	for _, name := range slices.Concat(names...) {
		paths = append(paths, l.worker.Copy.Original(filepath.Join(p.Dir, name)))
	}
	return paths
}

func (l *loader) addPackage(p *listed, pkg *Package, files []*File) {
	pkg.ImportPath = p.ImportPath
	pkg.Module = Module{Path: p.Module.Path, Dir: l.worker.Copy.Original(p.Module.Dir)}
	slices.SortFunc(files, func(a, b *File) int { return strings.Compare(a.Path, b.Path) })
	for _, f := range files {
		f.Package = pkg
		if textfile.IsGenerated(f.Source) {
			l.note(f.Path, report.Generated)
			pkg.Generated = append(pkg.Generated, f)
		} else {
			pkg.Files = append(pkg.Files, f)
		}
	}
	l.program.Packages = append(l.program.Packages, pkg)
}
