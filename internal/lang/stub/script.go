package stub

import (
	"slices"

	"github.com/plumbline-dev/plumbline/internal/lang/source"
)

// renderScript appends stubs of a module's new names and exports, and adds new methods in place.
func (b *Bridge) renderScript(was, is *source.File) []byte {
	e := &edits{File: was}
	for _, d := range is.Root.Children {
		old := was.Lookup(d.Key())
		fresh := len(d.Binds) > 0 && !slices.ContainsFunc(d.Binds, func(name string) bool { return declares(was.Root, name) })
		exported := is.At(d.From) == "export"
		switch {
		case d.Role == source.Import && (exported || is.At(d.From) == "import") && is.At(d.From+1) != "type":
			e.tail += scriptList(was, d)
		case is.At(d.From) == "module" && is.At(d.From+3) == "=":
			e.tail += scriptExports(was, d)
		case old != nil && d.Role != source.Hook:
			if b.extendScript(e, old, d); exported && was.At(old.From) != "export" && is.At(d.From+1) != "default" && !exports(was, d.Name) {
				e.tail += "\nexport { " + d.Name + " };"
			}
		case fresh && b.donor(d) != nil && exported == (b.donor(d).File.At(b.donor(d).From) == "export"):
			e.tail += "\n" + b.donor(d).Text() + ";"
		case fresh:
			if e.tail += "\n" + scriptStub(d) + ";"; d.Role != source.Import {
				b.Added = append(b.Added, d)
			}
		case exported && is.At(d.From+1) == "default" && !holds(was.Tokens, "default"):
			if d.To == d.From+3 {
				e.tail += "\n" + d.Text() + ";"
			} else {
				e.tail += "\nexport default function () {}"
			}
		}
	}
	return e.apply()
}

// exports reports whether a list of exports or the CommonJS object has a name.
func exports(f *source.File, name string) bool {
	return slices.ContainsFunc(f.Root.Children, func(d *source.Decl) bool {
		first := f.At(d.From)
		return first == "export" && (d.Name == name || d.Role == source.Import && holds(d.Tokens(), name)) || (first == "module" || first == "exports") && holds(d.Tokens(), name)
	})
}

// scriptList repeats an import or a list of exports, for the names that the old module lacks.
func scriptList(was *source.File, d *source.Decl) (text string) {
	f := d.File
	open := f.Find(d.From, d.To, "{")
	lacks := func(name string) bool {
		return f.At(d.From) == "export" && !exports(was, name) || f.At(d.From) == "import" && !declares(was.Root, name)
	}
	if open == d.To || open > d.From+1 {
		if len(d.Binds) > 0 && !slices.ContainsFunc(d.Binds, func(name string) bool { return !lacks(name) }) ||
			f.At(d.From+1) == "*" && len(d.Binds) == 0 && !holds(was.Tokens, f.At(d.To-1)) {
			return "\n" + d.Text() + ";"
		}
		return ""
	}
	for _, part := range f.Split(open+1, f.Next(open)-1) {
		if lacks(f.At(part.To - 1)) {
			text += "\n" + f.At(d.From) + " { " + f.Source(part.From, part.To) + " } " + f.Source(f.Next(open), d.To) + ";"
		}
	}
	return text
}

// scriptExports is scriptList for an assignment to module.exports.
func scriptExports(was *source.File, d *source.Decl) (text string) {
	f, value := d.File, d.From+4
	if f.At(value) != "{" {
		if holds(was.Tokens, "exports") {
			return ""
		} else if value+1 == d.To {
			return "\n" + d.Text() + ";"
		}
		return "\nmodule.exports = function () {};"
	}
	for _, part := range f.Split(value+1, f.Next(value)-1) {
		name, given := f.At(part.From), f.At(part.To-1)
		if name == "async" {
			name = f.At(part.From + 1)
		}
		if part.To-part.From > 3 {
			given = "function () {}"
		}
		if f.IsWord(part.From) && !exports(was, name) {
			text += "\nmodule.exports." + name + " = " + given + ";"
		}
	}
	return text
}

// scriptStub returns a function or a class that does nothing. Anything else stays as it is.
func scriptStub(d *source.Decl) string {
	f := d.File
	equals := f.Find(d.From, d.To, "=")
	switch {
	case d.Role == source.Group && d.Body > 0:
		text := f.Source(d.From, d.Body+1)
		for _, member := range d.Children {
			text += "\n" + scriptStub(member) + ";"
		}
		return text + "\n}"
	case d.Func && equals < d.To && (d.Params == 0 || equals < d.Params):
		if f.At(equals+1) == "async" {
			return f.Source(d.From, equals+2) + " () => {}"
		}
		return f.Source(d.From, equals+1) + " function () {}"
	case d.Func && d.Body > 0 && d.Name == "constructor" && holds(d.Tokens(), "super"):
		return f.Source(d.From, d.Body) + " { super(); }"
	case d.Func && d.Body > 0:
		return f.Source(d.From, d.Body) + " {}"
	}
	return d.Text()
}

func (b *Bridge) extendScript(e *edits, old, d *source.Decl) {
	if old.Role != source.Group || old.Body == 0 {
		return
	}
	for _, member := range d.Children {
		if member.Func && member.Name != "constructor" && !declares(old, member.Name) {
			b.Added = append(b.Added, member)
			e.after(old.Body, " "+scriptStub(member)+";")
		}
	}
}
