package writer

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/typed"
)

// A table is a slice or a map of rows that a test goes through.
//
// A column is named by the way to it from a row: ".args.age", or "" for a row that is no struct.
// A map has keyColumn too.
type table struct {
	scope
	test    *ast.FuncDecl
	literal *ast.CompositeLit
	loop    *ast.RangeStmt // nil if the rows make the calls themselves
	global  string         // the name of its variable, if that is the package's
}

const keyColumn = "key"

// tablesIn returns those of a file's tests that the file itself holds.
func (p *Project) tablesIn(f *load.File) (all []*table) {
	if found, known := p.tables[f]; known {
		return found
	} else if p.tables == nil {
		p.tables = map[*load.File][]*table{}
	}
	for _, test := range load.TestsIn(f) {
		if !strings.HasPrefix(test.Name(), "Test") {
			continue
		}
		s := newScope(f, test.Decl)
		add := func(t *table) {
			if t.scope, t.test = s, test.Decl; t.literal != nil && len(t.literal.Elts) > 0 && t.canGrow() {
				all = append(all, t)
			}
		}
		for loop := range typed.Nodes[*ast.RangeStmt](test.Decl) {
			from, _ := s.origin(loop.X)
			t := &table{loop: loop}
			if o := typed.ObjectOf(f, from); typed.Global(o) {
				from, t.global = valueOf(f, o), o.Name()
			}
			t.literal, _ = from.(*ast.CompositeLit)
			add(t)
		}
		for literal := range typed.Nodes[*ast.CompositeLit](test.Decl) {
			add(&table{literal: literal})
		}
	}
	p.tables[f] = all
	return all
}

// valueOf returns what a file initialises a variable of its package with, or nil.
func valueOf(f *load.File, variable types.Object) ast.Expr {
	for spec := range typed.Nodes[*ast.ValueSpec](f.Syntax) {
		if len(spec.Values) == 1 && f.Package.Info.Defs[spec.Names[0]] == variable {
			return spec.Values[0]
		}
	}
	return nil
}

func (t *table) canGrow() bool {
	array, ok := t.literal.Type.(*ast.ArrayType)
	if ok && array.Len != nil {
		_, ok = array.Len.(*ast.Ellipsis)
		return ok
	}
	return t.literal.Type != nil && (t.isMap() || typed.Is[*types.Slice](t.typeOf(t.literal)))
}

func (t *table) isMap() bool { return t.IsMap(t.literal) }

func (t *table) rowType() types.Type { return typed.ElementOf(t.typeOf(t.literal)) }

// structOf returns the struct that a type is or points to, or nil.
func structOf(t types.Type) *types.Struct {
	if pointer, ok := t.Underlying().(*types.Pointer); ok {
		t = pointer.Elem()
	}
	fields, _ := t.Underlying().(*types.Struct)
	return fields
}

// column returns the one that an expression in the loop reads.
func (t *table) column(e ast.Expr) (name string, ok bool) {
	e, index := t.origin(e)
	if t.loop == nil { // the parameters of a helper serve as its columns
		v, ok := typed.ObjectOf(t.File, e).(*types.Var)
		return t.Text(e), ok && v.Kind() == types.ParamVar
	}
	switch e := e.(type) {
	case *ast.Ident:
		if o := typed.ObjectOf(t.File, e); o == typed.ObjectOf(t.File, t.loop.Key) {
			return keyColumn, t.isMap()
		} else {
			return "", o == typed.ObjectOf(t.File, t.loop.Value)
		}
	case *ast.IndexExpr:
		return "", index == 0 && t.Text(e.X) == t.Text(t.loop.X)
	case *ast.SelectorExpr:
		if selection := t.Package.Info.Selections[e]; selection != nil && selection.Kind() == types.FieldVal {
			name, ok = t.column(e.X)
			return name + "." + e.Sel.Name, ok && name != keyColumn
		}
	}
	return "", false
}

// helper returns the expression that a call stands for, if it is of a function in this file that only returns it.
func (t *table) helper(call *ast.CallExpr) (result ast.Expr, parameters []*types.Var) {
	fn := typed.Callee(t.File, call)
	if fn == nil || fn.Signature().Variadic() || fn.Signature().Params().Len() != len(call.Args) {
		return nil, nil
	}
	for decl := range typed.Nodes[*ast.FuncDecl](t.Syntax) {
		if decl.Name.Pos() == fn.Pos() && decl.Body != nil && len(decl.Body.List) == 1 {
			if r, ok := decl.Body.List[0].(*ast.ReturnStmt); ok && len(r.Results) == 1 {
				return r.Results[0], slices.Collect(fn.Signature().Params().Variables())
			}
		}
	}
	return nil, nil
}

// topColumns returns the fields of a row, and a map's key.
func (t *table) topColumns() (all []input) {
	if rows, ok := t.Underlying(t.literal).(*types.Map); ok {
		all = append(all, input{name: keyColumn, typ: rows.Key()})
	}
	fields := structOf(t.rowType())
	for i := 0; fields != nil && i < fields.NumFields(); i++ {
		all = append(all, input{name: "." + fields.Field(i).Name(), typ: fields.Field(i).Type()})
	}
	return all
}

// cell returns what a row has in one of the top columns, or nil.
func (t *table) cell(row ast.Expr, column string) ast.Expr {
	if pair, ok := row.(*ast.KeyValueExpr); ok {
		if row = pair.Value; column == keyColumn {
			return pair.Key
		}
	}
	return fieldIn(literalOf(row), structOf(t.rowType()), strings.TrimPrefix(column, "."))
}

// literalOf returns the composite literal that an expression is, or takes the address of; or nil.
func literalOf(e ast.Expr) *ast.CompositeLit {
	if address, ok := e.(*ast.UnaryExpr); ok && address.Op == token.AND {
		e = address.X
	}
	literal, _ := e.(*ast.CompositeLit)
	return literal
}

// fieldIn returns what the literal of a struct gives a field, or nil. Either may be nil.
func fieldIn(literal *ast.CompositeLit, fields *types.Struct, name string) ast.Expr {
	for i := 0; literal != nil && fields != nil && i < len(literal.Elts); i++ {
		if pair, keyed := literal.Elts[i].(*ast.KeyValueExpr); keyed && types.ExprString(pair.Key) == name {
			return pair.Value
		} else if !keyed && fields.Field(i).Name() == name {
			return literal.Elts[i]
		}
	}
	return nil
}
