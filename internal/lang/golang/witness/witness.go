// Package witness makes the program that searches one Go package for witnesses. Package search is its fixed part.
//
// The package gets a counter in each block and a stop before each statement that touches the world (steps.go,
// outside.go), and a file that lists what inputs can use (table.go). Filling a cache is no such statement (caches.go).
// Mutants stand behind their usual switches, but for those in a variable's initialiser (variable.go). A variant is a
// copy of the package, linked into the same program (variant.go). The plan says, for each place, which functions lead
// there (graph.go) and which literals to start from (literals.go).
package witness

import (
	"embed"
	"fmt"
	"go/ast"
	"io/fs"
	"maps"
	"math"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/inject"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/instrument"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/operators"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/witness/search"
)

//go:embed search/*.go
var fixedPart embed.FS

// searchName is that of package search in the user's code, and of its folder there.
const searchName = inject.Name + "_search"

// A Program is ready to be built.
type Program struct {
	Files map[string][]byte // by the user's paths
	Main  string            // the folder to build
	Plan  search.Plan
}

// A subject is the package that is searched.
type subject struct {
	pkg *load.Package
	*Program
	dir    string
	files  []*load.File
	tests  *testCode
	graph  *graph
	table  *table
	blocks map[string][]block // by the key of their declaration
}

// newSubject returns nil for a package that cannot be searched.
func newSubject(program *load.Program, pkg *load.Package) *subject {
	s := &subject{
		pkg: pkg, Program: &Program{Files: map[string][]byte{}}, files: slices.Concat(pkg.Files, pkg.Generated),
		blocks: map[string][]block{},
	}
	if len(pkg.Files) == 0 || slices.Contains(program.Imports[pkg.ImportPath], "C") {
		return nil
	}
	s.dir, s.tests = filepath.Dir(pkg.Files[0].Path), readTests(program, pkg)
	s.graph, s.table = newGraph(program, s.files), newTable(pkg, s.tests)
	s.Plan = search.Plan{Funcs: s.table.plan(), Constants: s.table.constants, Open: s.tests.open, Rows: s.tests.rows}
	s.Plan.Lazies, s.Plan.Memos = s.graph.lazies, s.graph.memos
	return s
}

// ForMutants returns the program for some mutations of one package, or nil if none of them can be searched.
// The id of a change is its index among them. Those of one file must be adjacent.
func ForMutants(program *load.Program, mutations []operators.Mutation) (*Program, error) {
	s := newSubject(program, mutations[0].Source.Package)
	if s == nil {
		return nil, nil
	}
	options := instrument.Options{Home: s.pkg.Module, Leave: map[int]bool{}}
	for i, m := range mutations {
		_, inFunction := m.Decl.(*ast.FuncDecl)
		options.Leave[i] = !inFunction || m.Remembers || m.Operator == "remove-statement" && takesLock(m.Source, m.Node)
	}
	switched := instrument.New(mutations, nil, options)
	swapped := map[int]bool{}
	for i, m := range mutations {
		if path, swap := m.Source.Path, s.swapFor(m, i); swap != "" {
			if switched.Files[path] == nil {
				switched.Files[path] = m.Source.Source
			}
			switched.Files[path], swapped[i] = slices.Concat(switched.Files[path], []byte(swap)), true
		}
	}
	if err := s.addFiles(switched.Files); err != nil {
		return nil, err
	}
	placeOf := map[ast.Node]int{}
	for i, m := range mutations {
		if !switched.Switches[i].Switched && !swapped[i] {
			continue
		}
		if _, known := placeOf[m.Decl]; !known {
			placeOf[m.Decl] = len(s.Plan.Places)
			if d := s.graph.byNode[m.Decl]; swapped[i] {
				s.Plan.Places = append(s.Plan.Places, s.variablePlace(d))
			} else {
				s.Plan.Places = append(s.Plan.Places, s.place(d))
			}
		}
		c := search.Change{ID: i, Swapped: swapped[i], Literals: literalsBeside(m)}
		if !c.Swapped {
			c.Blocks, c.MustDiffer = s.stepsAround(m), mayTieBySpelling(m)
			c.Slot, c.Site, c.Gate = switched.Numbers(i)
		}
		place := &s.Plan.Places[placeOf[m.Decl]]
		place.Changes = append(place.Changes, c)
	}
	maps.Copy(s.Files, switched.Runtime(""))
	switches := fmt.Sprintf("%s.Switches{Mutant: &%[2]s.Mutant, Gate: %[2]s.Gate[:], Reached: %[2]s.Sites[:], "+
		"Differed: %[2]s.Slots[:]}", searchName, inject.Name)
	return s.finish("nil", switches, inject.Import(s.pkg.Module, inject.Name)), nil
}

// stepsAround returns those of the statement that holds a mutation.
func (s *subject) stepsAround(m operators.Mutation) []int {
	statement := m.Node
	for _, ok := statement.(ast.Stmt); !ok; _, ok = statement.(ast.Stmt) {
		statement = m.Source.Parent(statement)
	}
	first, last := m.Source.Position(statement.Pos()).Line, m.Source.Position(statement.End()).Line
	return stepsOf(s.blocks[s.graph.byNode[m.Decl].key], first, last)
}

// addFiles adds the package's files with their steps. Edited has those that differ from the user's.
func (s *subject) addFiles(edited map[string][]byte) (err error) {
	for _, f := range s.files {
		text := f.Source
		if edited[f.Path] != nil {
			text = edited[f.Path]
		}
		if s.Files[f.Path], err = s.withSteps(f.Path, text, s.graph.outsideLines[f], s.blocks); err != nil {
			return err
		}
	}
	return nil
}

// mayTieBySpelling reports whether a mutant moves a limit in a function that reads numbers from text. Different
// strings such as "1" and "01" may tie there, and a search may well miss the one way to give it those.
func mayTieBySpelling(m operators.Mutation) bool {
	return m.Operator == "boundary" && parsesNumber.MatchString(m.Source.Text(m.Decl))
}

var parsesNumber = regexp.MustCompile(`\bstrconv\.(Atoi|Parse)`)

// place describes the way to some changed declarations.
func (s *subject) place(changed ...*declaration) (p search.Place) {
	groups, sufficient := s.graph.entries(changed, s.table)
	p.Entries, p.Sufficient = groups, sufficient
	for _, d := range changed {
		p.Blocks = append(p.Blocks, stepsOf(s.blocks[d.key], 0, math.MaxInt)...)
		p.SetsUp = p.SetsUp || s.graph.setsUp[d]
	}
	p.Literals, p.Rows = literalsAround(changed), s.tests.rowsFor(changed)
	return p
}

// finish adds the table and the fixed part. The arguments are source text for the table's file.
func (s *subject) finish(variant, switches string, imports ...string) *Program {
	s.Plan.Places = slices.DeleteFunc(s.Plan.Places, func(p search.Place) bool { return len(p.Entries) == 0 })
	if len(s.Plan.Places) == 0 {
		return nil
	}
	name := s.pkg.Types.Name()
	// The file's name makes its initialiser the package's last.
	s.Files[filepath.Join(s.dir, tableFile)] = fmt.Appendf(nil, "%s\nfunc init() { %s.Main(%s, %s, %s) }\n",
		s.head(name, imports...), searchName, s.table.source(name, func(string) bool { return true }), variant, switches)
	if s.Main = s.dir; name != "main" {
		s.Main = filepath.Join(s.dir, inject.Name+"_main")
		s.Files[filepath.Join(s.Main, "main.go")] = fmt.Appendf(nil, emptyMain, s.pkg.ImportPath)
	}
	names, _ := fs.Glob(fixedPart, "search/*.go") // the pattern is sound
	for _, name := range names {
		if !strings.HasSuffix(name, "_test.go") {
			s.Files[filepath.Join(s.pkg.Module.Dir, searchName, filepath.Base(name))], _ = fixedPart.ReadFile(name)
		}
	}
	return s.Program
}

const (
	tableFile = "zzz" + searchName + ".go"
	emptyMain = "package main\n\nimport _ %q\n\nfunc main() {}\n"
)

// head returns the start of a generated file.
func (s *subject) head(packageName string, imports ...string) string {
	imports = append(imports, s.searchImport())
	return fmt.Sprintf("package %s\n\nimport (\n%s\n)\n", packageName, strings.Join(imports, "\n"))
}

func (s *subject) searchImport() string {
	return fmt.Sprintf("%s %q", searchName, s.pkg.Module.Path+"/"+searchName)
}
