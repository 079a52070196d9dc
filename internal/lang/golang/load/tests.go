package load

import (
	"go/ast"
	"go/doc"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Test is a function that go test runs: a test, a fuzz target on its seeds,
// or an example with output.
type Test struct {
	File    *File
	Decl    *ast.FuncDecl
	Example bool
}

// Name returns the function's name.
func (t Test) Name() string { return t.Decl.Name.Name }

// TestsIn returns those of a file.
func TestsIn(f *File) []Test {
	examples := map[string]bool{}
	for _, e := range doc.Examples(f.Syntax) {
		examples["Example"+e.Name] = e.Output != "" || e.EmptyOutput
	}
	var tests []Test
	for _, decl := range f.Syntax.Decls {
		fn, ok := decl.(*ast.FuncDecl)
		if !ok || fn.Recv != nil || fn.Body == nil {
			continue
		}
		if examples[fn.Name.Name] {
			tests = append(tests, Test{f, fn, true})
		} else if isTest(fn, "Test", "T") || isTest(fn, "Fuzz", "F") {
			tests = append(tests, Test{f, fn, false})
		}
	}
	return tests
}

// isTest goes by names alone, as the go command does.
func isTest(fn *ast.FuncDecl, prefix, parameter string) bool {
	rest, ok := strings.CutPrefix(fn.Name.Name, prefix)
	if first, _ := utf8.DecodeRuneInString(rest); !ok || unicode.IsLower(first) || fn.Type.Params.NumFields() != 1 {
		return false
	}
	pointer, ok := fn.Type.Params.List[0].Type.(*ast.StarExpr)
	if !ok {
		return false
	}
	name, _ := pointer.X.(*ast.Ident)
	if qualified, ok := pointer.X.(*ast.SelectorExpr); ok {
		name = qualified.Sel
	}
	return name != nil && name.Name == parameter
}
