package witness

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/token"
	"maps"
	"math"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/inject"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/operators"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/witness/search"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

// VariantName is that of the variant's folder, and of its import.
const VariantName = inject.Name + "_variant"

// ForVariant returns the program that compares a package with another version of it, or nil if there can be none.
// The variant has the files that differ, by the user's paths, and nil for one that it lacks.
func ForVariant(program *load.Program, pkg *load.Package, variant map[string][]byte) (*Program, error) {
	s := newSubject(program, pkg)
	registers := func(path string) bool { return path == "flag" || path == "expvar" } // a name, and a copy would again
	if s == nil || slices.ContainsFunc(program.Imports[pkg.ImportPath], registers) && s.graph.startsOutside() {
		return nil, nil
	}
	texts := map[string][]byte{}
	for _, f := range s.files {
		texts[f.Path] = f.Source
	}
	maps.Copy(texts, variant)
	var others []*load.File
	for _, path := range slices.Sorted(maps.Keys(texts)) {
		if texts[path] == nil {
			continue
		}
		f, err := load.Parse(token.NewFileSet(), path, path, texts[path])
		if err != nil || bytes.Contains(f.Source, []byte("//go:embed")) { // a copy would not find its data
			return nil, nil
		}
		others = append(others, f)
	}
	ours, theirs := outlineOf(s.files), outlineOf(others)
	changed := s.graph.changedFunctions(ours, theirs)
	if err := s.addFiles(nil); err != nil || len(changed) == 0 {
		return nil, err
	}
	blocks := map[string][]block{}
	name, err := s.addCopy(others, blocks)
	if err != nil {
		return nil, err
	}
	place := s.place(changed...)
	var change search.Change
	for _, d := range changed {
		old, now := theirs[d.key].literals, ours[d.key].literals
		change.Literals = slices.Concat(change.Literals, literalsOnlyIn(old, now), literalsOnlyIn(now, old))
		place.VariantBlocks = append(place.VariantBlocks, stepsOf(blocks[d.key], 0, math.MaxInt)...)
		place.Literals = append(place.Literals, theirs[d.key].literals...)
	}
	place.Changes = []search.Change{change}
	s.Plan.Places = []search.Place{place}
	has := func(key string) bool { return theirs[key].head != "" && theirs[key].head == ours[key].head }
	added := variablesIn(others, func(name string) bool { return s.pkg.Types.Scope().Lookup(name) == nil })
	s.Plan.Memos = append(s.Plan.Memos, added...) // any of them may be a cache
	s.Files[filepath.Join(s.dir, VariantName, tableFile)] = fmt.Appendf(nil, "%s\nvar PlumblineTable = %s\n",
		s.head(name), s.table.source(name, has, added...))
	copyImport := fmt.Sprintf("%s %q", VariantName, s.pkg.ImportPath+"/"+VariantName)
	return s.finish(VariantName+".PlumblineTable", searchName+".Switches{}", copyImport), nil
}

func literalsOnlyIn(these, others []search.Literal) []search.Literal {
	return slices.DeleteFunc(slices.Clone(these), func(l search.Literal) bool {
		return slices.ContainsFunc(others, func(other search.Literal) bool { return reflect.DeepEqual(l, other) })
	})
}

// variablesIn returns the wanted names among those of some files' variables.
func variablesIn(files []*load.File, wanted func(string) bool) (names []string) {
	for _, f := range files {
		for node := range declarationsIn(f.Syntax) {
			group, _ := f.Parent(node).(*ast.GenDecl)
			for _, name := range namesOf(node) {
				if group != nil && group.Tok == token.VAR && name.Name != "_" && wanted(name.Name) {
					names = append(names, name.Name)
				}
			}
		}
	}
	return names
}

// startsOutside reports whether one of the package's initialisers touches the world.
func (g *graph) startsOutside() bool {
	return slices.ContainsFunc(g.all, func(d *declaration) bool {
		return d.outside && (d.isVariable() || d.key == "init")
	})
}

// addCopy adds the variant's files in a folder of their own, and returns the name of their package.
func (s *subject) addCopy(files []*load.File, blocks map[string][]block) (name string, err error) {
	if name = s.pkg.Types.Name(); name == "main" { // which cannot be imported
		name = "main_"
	}
	for _, f := range files {
		text := mutant.Apply(f.Source, []mutant.Edit{inject.Replace(f, f.Syntax.Name.Pos(), f.Syntax.Name.End(), name)})
		path := filepath.Join(s.dir, VariantName, filepath.Base(f.Path))
		if s.Files[path], err = s.withSteps(f.Path, text, s.outsideLinesOf(f), blocks); err != nil {
			return "", err
		}
	}
	return name, nil
}

// outsideLinesOf returns the lines of a variant's file that touch the world. It is not type-checked, so those are the
// lines that read as such a line of the package does, and the other new ones that name a package which is not harmless.
func (s *subject) outsideLinesOf(f *load.File) map[int]bool {
	known := map[string]bool{}
	for _, own := range s.files {
		for i, line := range strings.Split(string(own.Source), "\n") {
			line = strings.TrimSpace(line)
			known[line] = known[line] || s.graph.outsideLines[own][i+1]
		}
	}
	harmful := map[string]bool{}
	for _, spec := range f.Syntax.Imports {
		path := strings.Trim(spec.Path.Value, "\"`")
		name := filepath.Base(path)
		if spec.Name != nil {
			name = spec.Name.Name
		}
		harmful[name] = !harmlessPackage.MatchString(path) && s.graph.isHarmful(path)
	}
	lines, texts := map[int]bool{}, strings.Split(string(f.Source), "\n")
	for n := range ast.Preorder(f.Syntax) {
		line := f.Line(n.Pos())
		outside, isOld := known[strings.TrimSpace(texts[line-1])]
		switch n := n.(type) {
		case *ast.GoStmt, *ast.SelectStmt, *ast.SendStmt:
			outside = true
		case *ast.SelectorExpr:
			member := f.Text(n)
			outside = outside || !isOld && (harmful[lastName(n.X)] && !harmlessMember.MatchString(member) ||
				harmfulMember.MatchString(member))
		}
		lines[line] = lines[line] || outside
	}
	return lines
}

// A summary is what a version has of one declaration.
type summary struct {
	head, code string // as tokens: all that its users depend on to compile, and all of it
	literals   []search.Literal
}

func outlineOf(files []*load.File) map[string]summary {
	outline := map[string]summary{}
	for _, f := range files {
		for node, key := range declarationsIn(f.Syntax) {
			s := summary{head: "declared", code: outline[key].code + operators.Tokens(f.Text(node))}
			group, _ := f.Parent(node).(*ast.GenDecl)
			if fn, ok := node.(*ast.FuncDecl); ok {
				s.head = typesOf(f, fn.Recv) + typesOf(f, fn.Type.TypeParams) + typesOf(f, fn.Type.Params) +
					typesOf(f, fn.Type.Results)
			} else if group.Tok == token.CONST && strings.Contains(f.Text(group), "iota") {
				s.code = operators.Tokens(f.Between(group.Pos(), node.End()))
			}
			for n := range ast.Preorder(node) {
				if e, ok := n.(*ast.BasicLit); ok {
					s.literals = append(s.literals, rowOf([]ast.Expr{e}, 0)...)
				}
			}
			outline[key] = s
		}
	}
	return outline
}

func typesOf(f *load.File, fields *ast.FieldList) (text string) {
	for i := 0; fields != nil && i < len(fields.List); i++ {
		text += strings.Repeat(operators.Tokens(f.Text(fields.List[i].Type))+",", max(1, len(fields.List[i].Names)))
	}
	return "(" + text + ")"
}

// changedFunctions returns those that both versions have, and that differ or use a variable or a constant that does.
func (g *graph) changedFunctions(ours, theirs map[string]summary) []*declaration {
	isFunction := func(d *declaration) bool {
		_, ok := d.node.(*ast.FuncDecl)
		return ok && d.key != "init"
	}
	isSame := func(d *declaration) bool { return ours[d.key].code == theirs[d.key].code }
	changed := around(slices.DeleteFunc(slices.Clone(g.all), isSame), func(d *declaration) []*declaration {
		if d.key == "init" {
			return slices.DeleteFunc(slices.Clone(d.uses), func(used *declaration) bool { return !used.isVariable() })
		} else if isFunction(d) {
			return nil
		}
		return d.users
	})
	return slices.DeleteFunc(changed, func(d *declaration) bool { return !isFunction(d) || theirs[d.key].code == "" })
}
