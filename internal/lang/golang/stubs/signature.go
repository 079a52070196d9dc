package stubs

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang/source"
)

// A field is a parameter, a result, or a member of a struct or an interface.
type field struct{ name, kind, text string }

// parse returns a declaration's syntax, which is nil if it has none, and the way to its text.
func parse(d *source.Decl) (ast.Decl, func(ast.Node) string) {
	text := "package p\n" + standalone(d)
	f, err := parser.ParseFile(token.NewFileSet(), "", text, parser.SkipObjectResolution)
	if err != nil || len(f.Decls) == 0 {
		return nil, nil
	}
	return f.Decls[0], func(n ast.Node) string { return text[n.Pos()-f.FileStart : n.End()-f.FileStart] }
}

func fieldsOf(list *ast.FieldList, text func(ast.Node) string) (fields []field) {
	for i := 0; list != nil && i < len(list.List); i++ {
		f := list.List[i]
		kind := text(f.Type)
		if len(f.Names) == 0 {
			fields = append(fields, field{"", kind, kind})
		}
		for _, name := range f.Names {
			fields = append(fields, field{name.Name, kind, name.Name + " " + kind})
		}
	}
	return fields
}

func membersOf(d *source.Decl) []field {
	if d.Func || d.File.At(d.To-1) != "}" || keyword(d) != "type" {
		return nil
	}
	syntax, text := parse(d)
	if types, ok := syntax.(*ast.GenDecl); ok {
		switch shape := types.Specs[0].(*ast.TypeSpec).Type.(type) {
		case *ast.StructType:
			return fieldsOf(shape.Fields, text)
		case *ast.InterfaceType:
			return fieldsOf(shape.Methods, text)
		}
	}
	return nil
}

// A signature is a function's head, with a name for each result.
type signature struct {
	head            string
	receiver        string
	params, results []field
}

func signatureOf(d *source.Decl) (s signature) {
	syntax, text := parse(d)
	f, ok := syntax.(*ast.FuncDecl)
	if !ok || d.Params == 0 {
		return s
	}
	s.params, s.results = fieldsOf(f.Type.Params, text), fieldsOf(f.Type.Results, text)
	if receivers := fieldsOf(f.Recv, text); len(receivers) > 0 {
		s.receiver = receivers[0].name + "."
	}
	var results []string
	for i := range s.results {
		s.results[i].name = fmt.Sprintf("result%d_", i)
		results = append(results, s.results[i].name+" "+s.results[i].kind)
	}
	s.head = d.File.Source(d.From, d.File.Next(d.Params)) + " (" + strings.Join(results, ", ") + ")"
	return s
}

func (s signature) shape() (shape string) {
	for _, f := range slices.Concat(s.params, []field{{kind: "->"}}, s.results) {
		shape += strings.Join(strings.Fields(f.kind), "") + ","
	}
	return shape
}

// adapter gives an old function the new signature. What has no counterpart is zero.
//
//	func Cut(s string, n int) (r0 string, r1 error) { r0 = CutBefore_(s); return }
func adapter(p *pair) string {
	old, now := signatureOf(p.old), signatureOf(p.now)
	take := func(from *[]field, wanted field) string {
		at := slices.IndexFunc(*from, func(f field) bool { return f.name == wanted.name && f.kind == wanted.kind })
		if at < 0 {
			at = slices.IndexFunc(*from, func(f field) bool { return f.kind == wanted.kind })
		}
		if at < 0 || (*from)[at].name == "" {
			return "_"
		}
		defer func() { *from = slices.Delete(*from, at, at+1) }()
		return (*from)[at].name
	}
	var args, results []string
	for _, param := range old.params {
		switch name, variadic := take(&now.params, param), strings.HasPrefix(param.kind, "..."); {
		case name != "_" && variadic:
			args = append(args, name+"...")
		case name != "_":
			args = append(args, name)
		case slices.ContainsFunc(now.params, func(f field) bool { return f.name == param.name && f.name != "_" }):
			args = append(args, "("+param.kind+")("+param.name+")")
		case !variadic:
			args = append(args, "*new("+param.kind+")")
		}
	}
	for _, result := range old.results {
		results = append(results, take(&now.results, result))
	}
	call := now.receiver + p.old.Short() + oldSuffix + "(" + strings.Join(args, ", ") + ")"
	if len(results) > 0 {
		call = strings.Join(results, ", ") + " = " + call
	}
	return now.head + " { " + call + "; return }"
}
