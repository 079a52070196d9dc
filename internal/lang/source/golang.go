package source

import (
	"bytes"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	// directive matches the comments that change what Go builds, or what an example must print.
	directive = regexp.MustCompile(`^//(go:(build|embed|linkname|debug) |export |(?i: *(unordered )?output:))`)
	goTest    = regexp.MustCompile(`^(Test|Fuzz|Example)($|\P{Ll})`)
)

func (f *File) scanGo() {
	var s scanner.Scanner
	file := token.NewFileSet().AddFile(f.Path, -1, len(f.Text))
	s.Init(file, f.Text, nil, scanner.ScanComments)
	output := 0 // the last line of an example's output
	for {
		pos, kind, text := s.Scan()
		if kind == token.EOF {
			return
		}
		t := Token{Kind: Mark, Text: text, Start: file.Offset(pos), Line: file.PositionFor(pos, false).Line}
		if text == "" {
			t.Text = kind.String()
		}
		t.End, t.EndLine = min(t.Start+len(t.Text), len(f.Text)), t.Line+strings.Count(text, "\n")
		if kind == token.STRING && text[0] == '`' { // the scanner leaves out carriage returns
			_, after, _ := bytes.Cut(f.Text[t.Start+1:], []byte("`"))
			t.End = len(f.Text) - len(after)
		}
		switch {
		case kind == token.SEMICOLON:
			t.Text, t.EndLine = ";", t.Line
		case kind == token.COMMENT && (directive.MatchString(text) || output > 0 && t.Line == output+1):
			if t.Kind, t.Text = String, "`"+text; !strings.HasPrefix(text, "//go:") && !strings.HasPrefix(text, "//export") {
				output = t.Line
			}
		case kind == token.COMMENT:
			f.Comments = append(f.Comments, t)
			continue
		case kind == token.IDENT || kind.IsKeyword():
			t.Kind = Word
		case kind == token.STRING:
			value, _ := strconv.Unquote(text)
			t.Kind, t.Text = String, `"`+value
		case kind.IsLiteral():
			t.Kind = Number
		}
		if kind != token.COMMENT {
			output = 0
		}
		f.Tokens = append(f.Tokens, t)
	}
}

func (f *File) outlineGo() {
	fset := token.NewFileSet()
	syntax, err := parser.ParseFile(fset, f.Path, f.Text, parser.SkipObjectResolution)
	f.Broken, f.Err = err != nil, err
	if syntax == nil {
		return
	}
	index := func(pos token.Pos) int { return f.indexAt(int(pos - syntax.FileStart)) }
	add := func(node ast.Node, d *Decl) {
		d.Span = Span{index(node.Pos()), index(node.End())}
		for strings.HasPrefix(f.At(d.From-1), "`//go:") {
			d.From--
		}
		if !d.Func && err == nil {
			d.Registers = hasCallAsValue(node)
			for _, body := range innermostLiterals(node) {
				d.Callbacks = append(d.Callbacks, index(body.Pos()))
			}
		}
		if d.From < d.To {
			f.Root.adopt(d)
			f.imports = append(f.imports, d.Modules...)
		}
	}
	for _, decl := range syntax.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			d := goFunc(decl)
			if decl.Body != nil && err == nil {
				d.Params, d.Body = index(decl.Type.Params.Pos()), index(decl.Body.Pos())
				d.parameters = goParameters(decl)
			}
			add(decl, d)
		case *ast.GenDecl:
			// The constants of a block can take their values from their places in it.
			byPlace := decl.Tok == token.CONST && slices.ContainsFunc(decl.Specs, func(s ast.Spec) bool {
				return len(s.(*ast.ValueSpec).Values) == 0
			})
			if byPlace || len(decl.Specs) == 1 || decl.Tok == token.IMPORT {
				add(decl, goSpecs(decl.Tok, decl.Specs...))
				continue
			}
			for _, spec := range decl.Specs {
				add(spec, goSpecs(decl.Tok, spec))
			}
		}
	}
}

// hasCallAsValue reports whether a declaration gives a variable the result of a call, and not of a cast to a pointer.
func hasCallAsValue(decl ast.Node) (found bool) {
	ast.Inspect(decl, func(node ast.Node) bool {
		spec, ok := node.(*ast.ValueSpec)
		if ok && len(spec.Values) > 0 {
			if call, isCall := spec.Values[0].(*ast.CallExpr); isCall {
				_, isCast := call.Fun.(*ast.ParenExpr)
				found = found || !isCast
			}
		}
		return !ok
	})
	return found
}

// innermostLiterals returns the bodies of the function literals in a node that hold no other.
func innermostLiterals(root ast.Node) (bodies []*ast.BlockStmt) {
	ast.Inspect(root, func(node ast.Node) bool {
		literal, ok := node.(*ast.FuncLit)
		if ok {
			inner := innermostLiterals(literal.Body)
			if bodies = append(bodies, inner...); len(inner) == 0 {
				bodies = append(bodies, literal.Body)
			}
		}
		return !ok
	})
	return bodies
}

func goFunc(decl *ast.FuncDecl) *Decl {
	name := decl.Name.Name
	d := &Decl{Name: name, Binds: []string{name}, Func: true}
	switch receiver := Receiver(decl); {
	case receiver != "":
		d.Name, d.Binds = receiver+"."+name, []string{receiver}
	case name == "init" || name == "TestMain":
		d.Role = Hook
	case goTest.MatchString(name):
		d.Role = Test
	}
	return d
}

func goParameters(decl *ast.FuncDecl) (names []string) {
	for _, field := range decl.Type.Params.List {
		for _, name := range field.Names {
			names = append(names, name.Name)
		}
	}
	return names
}

// Receiver returns the name of a Go method's type, or "".
func Receiver(decl *ast.FuncDecl) (name string) {
	if decl.Recv == nil || len(decl.Recv.List) == 0 || decl.Recv.List[0].Type == nil {
		return ""
	}
	for node := range ast.Preorder(decl.Recv.List[0].Type) {
		if ident, ok := node.(*ast.Ident); ok {
			return ident.Name
		}
	}
	return ""
}

func goSpecs(keyword token.Token, specs ...ast.Spec) *Decl {
	d := &Decl{}
	for _, spec := range specs {
		switch spec := spec.(type) {
		case *ast.ImportSpec:
			module, _ := strconv.Unquote(spec.Path.Value)
			d.Modules = append(d.Modules, module)
		case *ast.TypeSpec:
			d.Binds = append(d.Binds, spec.Name.Name)
		case *ast.ValueSpec:
			for _, name := range spec.Names {
				if name.Name != "_" {
					d.Binds = append(d.Binds, name.Name)
				}
			}
		}
	}
	if keyword == token.IMPORT {
		d.Role = Import
	} else if len(d.Binds) > 0 {
		d.Name = d.Binds[0]
	}
	return d
}

// IsTestMethod reports whether it is a Go method that a framework runs as a part of another test.
func (d *Decl) IsTestMethod() bool {
	return d.File.Language == Go && d.Name != d.Short() && d.Short() != "Test" && strings.HasPrefix(d.Short(), "Test")
}
