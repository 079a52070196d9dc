// Package writer drafts Go tests for the mutants that no test catches.
//
// A witness is typed as an example (example.go). Unless it shows an accident (accident.go), it becomes a row of a table
// that calls the same function (table.go, match.go, columns.go, section.go, row.go), and also a check (check.go,
// assert.go) for a new test (newtest.go) in the file that fits (home.go). Other values that these need are found by
// running it (ask.go). Without a witness, probes find values that a test computes and never checks (probe.go,
// unchecked.go). A plan holds only text and offsets, which write.go puts into the files.
package writer

import (
	"context"
	"go/ast"
	"go/types"
	"path"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/typed"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// Standard has the packages that a witness may name though the user's code does not import them.
var Standard = []string{"bytes", "context", "errors", "math", "math/big", "strings", "time"}

// A Project is the code and the tests that drafts are made for.
type Project struct {
	*load.Whole // with its tests
	Tree        *layout.Layout
	// Importer gives the packages of [Standard].
	Importer func(path string) *types.Package

	tables  map[*load.File][]*table
	answers map[question]*answer
}

// FromWitnesses returns the drafts for each distinct witness, and the mutants that got none.
func (p *Project) FromWitnesses(
	ctx context.Context, missed []report.Mutant, observe lang.Observe,
) (drafts []lang.Draft, rest []report.Mutant, err error) {
	p.answers = map[question]*answer{}
	if drafts, rest = p.draftAll(missed); len(p.answers) > 0 {
		err = p.answerAll(ctx, observe)
		drafts, rest = p.draftAll(missed)
	}
	return drafts, rest, err
}

func (p *Project) draftAll(missed []report.Mutant) (drafts []lang.Draft, rest []report.Mutant) {
	type key struct{ dir, call, got string }
	made := map[key][]int{}
	for _, m := range missed {
		if m.Witness == nil {
			rest = append(rest, m)
			continue
		}
		k := key{path.Dir(m.File), m.Witness.Call, m.Witness.Got}
		if _, known := made[k]; !known {
			made[k] = nil
			for _, d := range p.draftsFor(m) {
				made[k], drafts = append(made[k], len(drafts)), append(drafts, d)
			}
		}
		for _, i := range made[k] {
			drafts[i].Mutants = append(drafts[i].Mutants, m.ID)
		}
		if len(made[k]) == 0 {
			rest = append(rest, m)
		}
	}
	return drafts, rest
}

func (p *Project) draftsFor(m report.Mutant) (drafts []lang.Draft) {
	code := p.codeFile(func(f *load.File) bool { return f.Rel == m.File })
	if code == nil {
		return nil
	}
	e := p.exampleOf(code.Package, m)
	if e == nil || p.isAccident(e, m.Witness.Got) || !e.isPublic() && !p.testsCallPrivate(code.Package) {
		return nil
	}
	add := func(shape lang.Shape, file string, plan lang.Plan) {
		drafts = append(drafts, lang.Draft{
			Shape: shape, File: file, Subject: typed.Short(e.subject), Plan: plan,
			Call: m.Witness.Call, Got: m.Witness.Got, Mutated: m.Witness.Mutated,
		})
	}
	for _, r := range p.rowsFor(e) {
		add(lang.Row, r.file, r)
	}
	if t := p.newTestFor(e, m.Operator); t != nil {
		add(lang.NewTest, t.home.file, t)
	}
	return drafts
}

// codeFile returns the first file, other than a test, that passes a test; or nil.
func (p *Project) codeFile(wanted func(*load.File) bool) *load.File {
	for _, pkg := range p.Packages {
		if at := slices.IndexFunc(pkg.Files, wanted); at >= 0 {
			return pkg.Files[at]
		}
	}
	return nil
}

// fileOf returns the file of the project's code that declares an object, or nil.
func (p *Project) fileOf(o types.Object) *load.File {
	return p.codeFile(func(f *load.File) bool { return f.Syntax.FileStart <= o.Pos() && o.Pos() < f.Syntax.FileEnd })
}

// testsOf returns the test files in a package's folder.
func (p *Project) testsOf(pkg *load.Package) []*load.File {
	dir := path.Dir(pkg.Files[0].Rel)
	return slices.DeleteFunc(slices.Clone(p.Tests), func(f *load.File) bool { return path.Dir(f.Rel) != dir })
}

// testsCallPrivate reports whether a package's tests call any of its functions that other packages cannot.
func (p *Project) testsCallPrivate(pkg *load.Package) bool {
	return slices.ContainsFunc(p.testsOf(pkg), func(f *load.File) bool {
		return typed.Has(f.Syntax, func(call *ast.CallExpr) bool {
			fn := typed.Callee(f, call)
			return fn != nil && fn.Pkg() == pkg.Types && !fn.Exported() && p.fileOf(fn) != nil
		})
	})
}
