package load

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/proc/fileutil"
)

// A Suite is one package's tests.
type Suite struct {
	ImportPath string
	Dir, Rel   string  // the user's path, and the report's
	Files      []*File // parsed, and not type-checked
	Tests      []Test
	Links      map[string]bool // the import paths of the chosen packages in its binary
	// Indirect is set if it can start programs, parse Go or read files of Go, and so reach code that it does not link.
	Indirect  bool
	Networked bool     // it links package net
	Embeds    []string // the files in its binary that the user's packages embed
	Units     []*Unit  // its binary, less the standard library
}

// A Unit is a package outside the standard library, or a package's tests, as the build sees it.
type Unit struct {
	// Identity holds its import path and Go version and, if it is in the module cache, its module's version.
	Identity string
	Fixed    bool     // it is in the module cache, so its files cannot change
	Files    []string // the user's paths of all that goes into it
	Imports  []string
	Cgo      bool
}

// findSuites collects the tests that link a chosen package or may reach one indirectly.
// With readers set, it also takes those that may only read its source.
func (l *loader) findSuites(chosen map[string]bool, readers bool) error {
	for _, p := range l.listed {
		names := slices.Concat(p.TestGoFiles, p.XTestGoFiles)
		if !p.own() || len(names) == 0 {
			continue
		}
		s := l.newSuite(p, chosen)
		if readers && len(s.Links) == 0 && !s.Indirect {
			s.Indirect = slices.ContainsFunc(names, func(name string) bool {
				text, _ := os.ReadFile(filepath.Join(p.Dir, name)) // a file that cannot be read holds no test
				return layout.MayReadGo(text)
			})
		}
		if len(s.Links) == 0 && !s.Indirect {
			continue
		}
		if !chosen[p.ImportPath] && len(s.Links) > 0 {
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

// newSuite describes what goes into a package's test binary.
func (l *loader) newSuite(tested *listed, chosen map[string]bool) *Suite {
	main := tested.ImportPath + ".test"
	links := l.dependencies(main, tested.ImportPath) // go list has no main package if a test file is broken
	dir := l.worker.Copy.Original(tested.Dir)
	s := &Suite{
		ImportPath: tested.ImportPath,
		Dir:        dir,
		Rel:        l.rel(dir),
		Links:      map[string]bool{},
		Indirect:   links["os/exec"] || links["go/parser"],
		Networked:  links["net"],
		Embeds:     l.paths(tested, tested.TestEmbedFiles, tested.XTestEmbedFiles),
	}
	s.Units = []*Unit{{
		Identity: tested.ImportPath + " tests",
		Imports:  slices.Concat(tested.TestImports, tested.XTestImports),
		Files:    append(l.paths(tested, tested.TestGoFiles, tested.XTestGoFiles), s.Embeds...),
	}}
	for _, path := range slices.Sorted(maps.Keys(links)) {
		p := l.byID[path]
		if p == nil || path == main {
			continue
		}
		if chosen[path] {
			s.Links[path] = true
		}
		if p.own() {
			s.Embeds = append(s.Embeds, l.paths(p, p.EmbedFiles)...)
		}
		if !p.Standard {
			s.Units = append(s.Units, l.unit(p))
		}
	}
	return s
}

// unit returns the same value each time for a package.
func (l *loader) unit(p *listed) *Unit {
	if u := l.units[p]; u != nil {
		return u
	}
	u := &Unit{
		Identity: p.ImportPath,
		Imports:  p.Imports,
		Cgo:      len(p.CgoFiles) > 0,
		Files:    l.paths(p, p.GoFiles, p.CgoFiles, p.SFiles, p.CFiles, p.CXXFiles, p.HFiles, p.SysoFiles, p.EmbedFiles),
	}
	if p.Module != nil {
		u.Identity += " go" + p.Module.GoVersion
	}
	if cache := l.project.Env.GOMODCACHE; cache != "" && fileutil.Within(cache, p.Dir) {
		rel, _ := filepath.Rel(cache, p.Dir) // one is within the other
		u.Identity += " " + rel
		u.Fixed = true
	}
	l.units[p] = u
	return u
}
