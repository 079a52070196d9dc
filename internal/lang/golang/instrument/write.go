package instrument

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/inject"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/operators"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

// A writer instruments one file.
type writer struct {
	*load.File
	info          *types.Info
	plan          *Plan
	noProbes      bool
	sites         []*site
	byNode        map[ast.Node]*site
	imports       []string // that sites need for their types
	mutantImports []string // the imports that mutants bring, with their names
	escapingVars  map[types.Object]bool
}

// A patch is a splice with a rank among those at one position: what closes
// comes first, innermost first, and then what opens, outermost first.
type patch struct {
	operators.Splice
	rank int
}

// A layer orders the patches around one node.
type layer int

const (
	outside layer = iota
	middle
	inside
	layers
)

// around returns the patches that put text before and after a node.
func (w *writer) around(n ast.Node, l layer, before, after string) []patch {
	rank := int(l)
	for above := n; above != nil; above = w.Parent(above) {
		rank += int(layers)
	}
	return []patch{{insert(n.Pos(), before), rank}, {insert(n.End(), after), -rank}}
}

func insert(pos token.Pos, text string) operators.Splice {
	return operators.Splice{Start: pos, End: pos, Text: text}
}

// edits returns the patches in order, with offsets counted from base.
func (w *writer) edits(patches []patch, base int) []mutant.Edit {
	slices.SortStableFunc(patches, func(a, b patch) int {
		return cmp.Or(int(a.Start-b.Start), int(a.End-b.End), a.rank-b.rank)
	})
	var edits []mutant.Edit
	for _, p := range patches {
		edits = append(edits, mutant.Edit{Start: w.Offset(p.Start) - base, End: w.Offset(p.End) - base, Text: p.Text})
	}
	return edits
}

// finish adds the instrumented file to the plan. The writer may be nil.
func (w *writer) finish() {
	if w == nil || len(w.sites) == 0 {
		return
	}
	var bodies []*ast.BlockStmt
	inBody := map[*ast.BlockStmt][]*site{}
	for _, s := range w.sites {
		if inBody[s.body] == nil && s.body != nil {
			bodies = append(bodies, s.body)
		}
		inBody[s.body] = append(inBody[s.body], s)
	}
	var patches []patch
	for _, s := range inBody[nil] {
		w.assignSlots(s, 0)
		patches = append(patches, w.sitePatches(s)...)
	}
	for _, body := range bodies {
		patches = append(patches, patch{Splice: insert(body.Lbrace+1, w.switchedBody(body, inBody[body]))})
	}
	imports := append(w.mutantImports, inject.Import(w.plan.home, runtimeName))
	for i, path := range w.imports {
		imports = append(imports, fmt.Sprintf("%s%d %q", runtimeName, i, path))
	}
	w.plan.Files[w.Path] = inject.Apply(w.File, w.edits(patches, 0), imports...)
}

// assignSlots gives a site's mutants their slots, those that are probed on entry first.
func (w *writer) assignSlots(s *site, gate int) {
	for i := range s.members {
		s.members[i].probe = w.probe(s, s.members[i])
	}
	order := map[bool]int{true: 0, false: 1}
	slices.SortStableFunc(s.members, func(a, b member) int { return order[a.atEntry()] - order[b.atEntry()] })
	s.first = len(w.plan.slots)
	for _, m := range s.members {
		w.plan.Switches[m.index] = Switch{
			Switched: m.switched, Traced: true, Sure: m.sure, slot: len(w.plan.slots), gate: gate,
			FirstLine: w.Position(s.node.Pos()).Line, LastLine: w.Position(max(s.node.End(), m.Splice.End)).Line,
		}
		w.plan.slots = append(w.plan.slots, slot{mutation: m.index, probe: m.probe})
	}
	w.plan.slots[s.first].siteSize = len(s.members)
}

// switchedBody returns what goes before a function's first statement.
func (w *writer) switchedBody(body *ast.BlockStmt, sites []*site) string {
	gate := w.plan.gates
	w.plan.gates++
	patches := slices.Concat(w.renamedLabels(body), w.redeclaredParameters(body))
	var entry string
	for _, s := range sites {
		w.assignSlots(s, gate)
		if s.form == entryForm {
			entry = w.entry(s)
		} else {
			patches = append(patches, w.sitePatches(s)...)
		}
	}
	start := body.Lbrace + 1
	text := mutant.Apply(w.Source[w.Offset(start):w.Offset(body.Rbrace)], w.edits(patches, w.Offset(start)))
	var leave string
	if fn, _ := w.Func(body); fn.Results.NumFields() == 0 {
		leave = "\nreturn"
	}
	at := w.lineDirective(start)
	return fmt.Sprintf(" if %s.Gate[%d] { %s%s%s%s }; %[4]s", runtimeName, gate, entry, at, text, leave)
}

// lineDirective returns the directive that gives the text after it a position.
func (w *writer) lineDirective(pos token.Pos) string {
	position := w.Position(pos)
	if position.Filename == w.Path {
		position.Filename = "" // as before
	}
	return fmt.Sprintf(" /*line %s:%d:%d*/", position.Filename, position.Line, max(1, position.Column))
}

// renamedLabels keeps the labels of the two bodies apart.
func (w *writer) renamedLabels(root ast.Node) []patch {
	var patches []patch
	ast.Inspect(root, func(n ast.Node) bool {
		var label *ast.Ident
		switch n := n.(type) {
		case *ast.FuncLit:
			return false
		case *ast.LabeledStmt:
			label = n.Label
		case *ast.BranchStmt:
			label = n.Label
		}
		if label != nil && label.Name != "_" {
			patches = append(patches, patch{Splice: w.renamed(label, label.Name+runtimeName)})
		}
		return true
	})
	return patches
}

func (w *writer) renamed(name *ast.Ident, to string) operators.Splice {
	return operators.Splice{Start: name.Pos(), End: name.End(), Text: to}
}

// redeclaredParameters rewrites the statements that assign to a parameter or result with
// ":=". In the switched body, one block further in, they would declare a new variable.
//
//	n, err := f()    =>    t := err; n, t := f(); err = t
func (w *writer) redeclaredParameters(body *ast.BlockStmt) []patch {
	var patches []patch
	for _, s := range body.List {
		for labelled, ok := s.(*ast.LabeledStmt); ok; labelled, ok = s.(*ast.LabeledStmt) {
			s = labelled.Stmt
		}
		define, ok := s.(*ast.AssignStmt)
		if !ok || define.Tok != token.DEFINE {
			continue
		}
		for _, left := range define.Lhs {
			name := left.(*ast.Ident)
			if v := w.info.Uses[name]; v != nil && v.Pos() < body.Lbrace {
				temporary := fmt.Sprintf("%s_%d", runtimeName, w.Offset(name.Pos()))
				patches = append(patches, patch{Splice: w.renamed(name, temporary)})
				before, after := temporary+" := "+name.Name+"; ", "; "+name.Name+" = "+temporary
				patches = append(patches, w.around(define, middle, before, after)...)
			}
		}
	}
	return patches
}
