package layout

import (
	"path"
	"regexp"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/lang/source"
)

// IsComponentType reports whether a declaration is a type that a Vue component imports for its props or events.
// Vue's compiler makes code of those.
func (l *Layout) IsComponentType(d *source.Decl) bool {
	f := d.File
	if f.Language != source.Script || d.Name == "" || f.Find(d.From, min(d.From+3, d.To), "interface", "type") > d.From+1 {
		return false
	}
	macro := regexp.MustCompile(`\bdefine(Props|Emits|Model)<[^(]*\b` + Literal(d.Name) + `\b`)
	importsIt := func(top *source.Decl) bool { return top.Role == source.Import && slices.Contains(top.Binds, d.Name) }
	return slices.ContainsFunc(l.Files, func(file string) bool {
		return path.Ext(file) == ".vue" && macro.Match(l.Text(file)) &&
			slices.ContainsFunc(l.Source(file).Root.Children, importsIt)
	})
}
