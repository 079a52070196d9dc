package operators

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"path"
	"strings"
)

// freshName returns a name that means nothing yet in the file or its package.
func (p *pass) freshName(name string) string {
	if p.names == nil {
		p.names = map[string]bool{}
		for n := range ast.Preorder(p.Syntax) {
			if used, ok := n.(*ast.Ident); ok {
				p.names[used.Name] = true
			}
		}
	}
	for p.names[name] || p.Package.Types.Scope().Lookup(name) != nil {
		name += "_"
	}
	return name
}

// importName returns the name by which a change at pos can use a package, and imports it if need be.
//
//	package m    =>    package m; import mutant_strings "strings"
func (p *pass) importName(c *change, importPath string, pos token.Pos) string {
	name := path.Base(importPath)
	if imported, ok := p.Lookup(name, pos).(*types.PkgName); ok && imported.Imported().Path() == importPath {
		return name
	}
	name = p.freshName("mutant_" + name)
	c.imports = fmt.Sprintf("%s %q", name, importPath)
	c.extra = append(c.extra, insert(p.Syntax.Name.End(), "; import "+c.imports))
	return name
}

func insert(pos token.Pos, text string) Splice { return Splice{pos, pos, text} }

// declare returns the splice that adds a declaration after the one around pos, on its last line.
func (p *pass) declare(pos token.Pos, text string) Splice {
	for _, decl := range p.Syntax.Decls {
		if decl.End() > pos {
			pos = decl.End()
			break
		}
	}
	return insert(pos, "; "+text)
}

// lineBreaks returns the line breaks from start up to end.
func (p *pass) lineBreaks(start, end token.Pos) string {
	return strings.Repeat("\n", p.Line(end)-p.Line(start))
}

func (p *pass) spansLines(n ast.Node) bool { return p.Line(n.Pos()) != p.Line(n.End()) }
