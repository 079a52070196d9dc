package load

import (
	"maps"
	"path/filepath"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
)

// A Unit is a package outside the standard library, or a package's tests, as the build sees it.
type Unit struct {
	// Identity holds its import path and Go version and, if it is in the module cache, its module's version.
	Identity string
	Fixed    bool     // it is in the module cache, so its files cannot change
	Files    []string // the user's paths of all that goes into it
	Imports  []string
	Cgo      bool
}

// linkedUnits returns the units of a package's test binary, which links these import paths.
func (l *loader) linkedUnits(tested *listed, links map[string]bool) []*Unit {
	units := []*Unit{{
		Identity: tested.ImportPath + " tests", Imports: slices.Concat(tested.TestImports, tested.XTestImports),
		Files: l.paths(tested, tested.TestGoFiles, tested.XTestGoFiles, tested.TestEmbedFiles, tested.XTestEmbedFiles),
	}}
	for _, path := range slices.Sorted(maps.Keys(links)) {
		p := l.byID[path]
		if p == nil || p.Standard || path == tested.ImportPath+".test" {
			continue
		}
		if l.units[p] == nil {
			u := &Unit{
				Identity: path, Imports: p.Imports, Cgo: len(p.CgoFiles) > 0,
				Files: l.paths(p, p.GoFiles, p.CgoFiles, p.SFiles, p.CFiles, p.CXXFiles, p.HFiles, p.SysoFiles, p.EmbedFiles),
			}
			if p.Module != nil {
				u.Identity += " go" + p.Module.GoVersion
			}
			if cache := l.project.Env.GOMODCACHE; cache != "" && workspace.Within(cache, p.Dir) {
				rel, _ := filepath.Rel(cache, p.Dir)
				u.Identity, u.Fixed = u.Identity+" "+rel, true
			}
			l.units[p] = u
		}
		units = append(units, l.units[p])
	}
	return units
}
