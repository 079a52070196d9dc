package operators

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"iter"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

// tableSize is the most values that a literal can hold and still count as code.
const tableSize = 100

// A pass is the search of one file.
type pass struct {
	*load.File
	info          *types.Info
	modules       []load.Module
	uses          map[types.Object]int // see unused.go
	locals        map[types.Object]*local
	names         map[string]bool      // every name in the file
	passes        map[*load.File]*pass // for looking into the package's other files
	withCondition bool                 // the condition operator is among those chosen
	tables        []report.NotChecked
}

// Find returns the mutants of one file in source order, and the tables of data
// that it left alone. Only constants declared in the modules are mutated.
func Find(f *load.File, ops []Operator, modules []load.Module) ([]Mutation, []report.NotChecked) {
	p := &pass{File: f, info: f.Package.Info, modules: modules}
	p.passes = map[*load.File]*pass{f: p}
	var inCode, inDeclarations []Operator
	for _, op := range ops {
		p.withCondition = p.withCondition || op.Name == "condition"
		if op.Name == AddMember {
			inDeclarations = append(inDeclarations, op)
		} else {
			inCode = append(inCode, op)
		}
	}
	ids := mutant.IDs{}
	var found []Mutation
	for _, decl := range f.Syntax.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			if decl.Body != nil && decl.Name.Name != "_" {
				found = append(found, p.search(decl, FuncName(decl), p.evaluatedNodes(decl.Body, nil), inCode, ids)...)
			}
		case *ast.GenDecl:
			for _, spec := range decl.Specs {
				spec, ok := spec.(*ast.ValueSpec)
				if !ok {
					continue
				}
				found = append(found, p.search(spec, spec.Names[0].Name, []ast.Node{spec}, inDeclarations, ids)...)
				if decl.Tok == token.VAR {
					var nodes []ast.Node
					for _, value := range spec.Values {
						nodes = p.evaluatedNodes(value, nodes)
					}
					found = append(found, p.search(spec, spec.Names[0].Name, nodes, inCode, ids)...)
				}
			}
		}
	}
	return found, p.tables
}

// valueSpecs yields a file's package-level constants and variables, each with its block.
func valueSpecs(f *ast.File) iter.Seq2[*ast.GenDecl, *ast.ValueSpec] {
	return func(yield func(*ast.GenDecl, *ast.ValueSpec) bool) {
		for _, decl := range f.Decls {
			if block, ok := decl.(*ast.GenDecl); ok {
				for _, spec := range block.Specs {
					if spec, ok := spec.(*ast.ValueSpec); ok && !yield(block, spec) {
						return
					}
				}
			}
		}
	}
}

// FuncName returns that of a function as mutants have it: "Open", or "Store.Get".
func FuncName(fn *ast.FuncDecl) string {
	if fn.Recv.NumFields() > 0 {
		for n := range ast.Preorder(fn.Recv.List[0].Type) {
			if receiver, ok := n.(*ast.Ident); ok {
				return receiver.Name + "." + fn.Name.Name
			}
		}
	}
	return fn.Name.Name
}

// search applies the operators to the nodes of one declaration.
func (p *pass) search(decl ast.Node, name string, nodes []ast.Node, ops []Operator, ids mutant.IDs) []Mutation {
	var found []Mutation
	made := map[programKey]bool{}
	for _, op := range ops {
		for _, n := range nodes {
			for _, c := range op.visit(p, n) {
				key := p.programKey(c)
				if made[key] || !p.fits(c) {
					continue
				}
				made[key] = true
				// An equivalent uses up its id, so that proving one more moves no other's.
				id := ids.Next(p.Rel, name, op.Name, p.identity(c))
				if !p.isEquivalent(c, op.Name) {
					m := p.mutation(c, op.Name, decl, name)
					m.ID = id
					found = append(found, m)
				}
			}
		}
	}
	slices.SortStableFunc(found, func(a, b Mutation) int {
		return cmp.Or(a.Line-b.Line, int(a.Splice.Start-b.Splice.Start))
	})
	return found
}

func (p *pass) mutation(c change, operator string, decl ast.Node, name string) Mutation {
	splice := c.Splice.spaced(p.File)
	edit := splice
	if c.edit != nil {
		edit = c.edit.spaced(p.File)
	}
	if e, ok := c.node.(ast.Expr); ok && p.Constant(e) {
		c.probe = p.constantProbe(c)
	}
	m := Mutation{
		Source: p.File, Decl: decl, Node: c.node, Splice: splice, Probe: c.probe,
		Op: c.op, Import: c.imports, Below: c.below, Remembers: c.remembers,
		Mutant: mutant.Mutant{
			File: p.Rel, Line: p.Line(cmp.Or(c.anchor, c.Start)), Function: name, Operator: operator,
			Original: p.Between(c.Start, c.End), Replacement: c.replacement(), Offset: p.Offset(c.Start),
			Edits: p.edits(append([]Splice{edit}, c.extra...)),
		},
	}
	if c.shownBefore != "" {
		m.Original, m.Offset = c.shownBefore, 0
	}
	return m
}

func (p *pass) edits(splices []Splice) []mutant.Edit {
	edits := make([]mutant.Edit, len(splices))
	for i, s := range splices {
		edits[i] = mutant.Edit{File: p.Rel, Start: p.Offset(s.Start), End: p.Offset(s.End), Text: s.Text}
	}
	return edits
}

// evaluatedNodes appends the nodes below root that a mutant could change at run time.
func (p *pass) evaluatedNodes(root ast.Node, nodes []ast.Node) []ast.Node {
	ast.Inspect(root, func(n ast.Node) bool {
		if e, ok := n.(ast.Expr); n == nil || ok && (p.info.Types[e].IsType() || p.isIndexKey(e)) {
			return false
		}
		switch n := n.(type) {
		case *ast.GenDecl:
			return n.Tok == token.VAR
		case *ast.FuncType, *ast.ArrayType:
			return false
		case *ast.CallExpr:
			if builtin := p.Builtin(n); p.Constant(n) && builtin != "" && builtin != "min" && builtin != "max" {
				return false // the length of an array, the size of a type
			}
		case *ast.CompositeLit:
			if values, mutable, functions := p.countValues(n); values > tableSize {
				if mutable {
					p.tables = append(p.tables, report.Table.With(values).AboutLine(p.Rel, p.Line(n.Pos())))
				}
				for _, fn := range functions {
					nodes = p.evaluatedNodes(fn, nodes)
				}
				return false
			}
		}
		nodes = append(nodes, n)
		return true
	})
	return nodes
}

// isIndexKey reports whether e is the 3 of []T{3: x}, which must stay constant.
func (p *pass) isIndexKey(e ast.Expr) bool {
	pair, ok := p.Parent(e).(*ast.KeyValueExpr)
	if !ok || pair.Key != e {
		return false
	}
	t := p.info.TypeOf(p.Parent(pair).(ast.Expr))
	if t == nil {
		return true
	}
	if pointer, ok := t.Underlying().(*types.Pointer); ok {
		t = pointer.Elem()
	}
	_, isMap := t.Underlying().(*types.Map)
	return !isMap
}

// countValues counts the values in a literal, and finds the functions among them.
func (p *pass) countValues(literal *ast.CompositeLit) (values int, mutable bool, functions []*ast.FuncLit) {
	ast.Inspect(literal, func(n ast.Node) bool {
		if fn, ok := n.(*ast.FuncLit); ok {
			functions = append(functions, fn)
			return false
		}
		if e, ok := n.(ast.Expr); ok && p.Constant(e) {
			values++
			mutable = mutable || !p.is(e, types.IsString)
			return false
		}
		return true
	})
	return values, mutable, functions
}
