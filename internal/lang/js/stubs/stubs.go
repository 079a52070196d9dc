// Package stubs writes the stubs of JavaScript and TypeScript.
package stubs

import (
	"slices"

	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/lang/stub"
)

// Add appends stubs of a module's new names and exports, and adds new methods in place.
func Add(s *stub.Set, e *stub.Editor, now *source.File) {
	isOldName := func(name string) bool { return stub.Declares(e.Root, name) }
	for _, d := range now.Root.Children {
		old := e.Lookup(d.Key())
		isNew := len(d.Binds) > 0 && !slices.ContainsFunc(d.Binds, isOldName)
		first, second := now.At(d.From), now.At(d.From+1)
		switch {
		case d.Role == source.Import && (first == "export" || first == "import") && second != "type":
			e.Append(missingFromList(e.File, d))
		case first == "module" && now.At(d.From+3) == "=":
			e.Append(missingFromModuleExports(e.File, d))
		case old != nil && d.Role != source.Hook:
			addMethods(s, e, old, d)
			if isExported(d) && !isExported(old) && second != "default" && !exports(e.File, d.Name) {
				e.Append("\nexport { " + d.Name + " };")
			}
		case isNew && s.MovedFrom(d) != nil && isExported(d) == isExported(s.MovedFrom(d)):
			e.Append("\n" + s.MovedFrom(d).Text() + ";")
		case isNew:
			e.Append("\n" + stubOf(d) + ";")
			if d.Role != source.Import {
				s.Added = append(s.Added, d)
			}
		case isExported(d) && second == "default" && !stub.HasToken(e.Tokens, "default"):
			if d.To == d.From+3 {
				e.Append("\n" + d.Text() + ";")
			} else {
				e.Append("\nexport default function () {}")
			}
		}
	}
}

func isExported(d *source.Decl) bool { return d.File.At(d.From) == "export" }

// exports reports whether a list of exports or the CommonJS object has a name.
func exports(f *source.File, name string) bool {
	return slices.ContainsFunc(f.Root.Children, func(d *source.Decl) bool {
		switch f.At(d.From) {
		case "export":
			return d.Name == name || d.Role == source.Import && stub.HasToken(d.Tokens(), name)
		case "module", "exports":
			return stub.HasToken(d.Tokens(), name)
		}
		return false
	})
}

// missingFromList repeats an import or a list of exports, for the names that the old module lacks.
func missingFromList(old *source.File, d *source.Decl) (text string) {
	f := d.File
	has := func(name string) bool {
		if isExported(d) {
			return exports(old, name)
		}
		return stub.Declares(old.Root, name)
	}
	open := f.Find(d.From, d.To, "{")
	if open == d.To || open > d.From+1 {
		allNew := len(d.Binds) > 0 && !slices.ContainsFunc(d.Binds, has)
		newStar := f.At(d.From+1) == "*" && len(d.Binds) == 0 && !stub.HasToken(old.Tokens, f.At(d.To-1))
		if allNew || newStar {
			return "\n" + d.Text() + ";"
		}
		return ""
	}
	from := f.Source(f.Next(open), d.To)
	for _, part := range f.Split(open+1, f.Next(open)-1) {
		if !has(f.At(part.To - 1)) {
			text += "\n" + f.At(d.From) + " { " + f.Source(part.From, part.To) + " } " + from + ";"
		}
	}
	return text
}

// missingFromModuleExports is missingFromList for an assignment to module.exports.
func missingFromModuleExports(old *source.File, d *source.Decl) (text string) {
	f, value := d.File, d.From+4
	if f.At(value) != "{" {
		if stub.HasToken(old.Tokens, "exports") {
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
		if f.IsWord(part.From) && !exports(old, name) {
			text += "\nmodule.exports." + name + " = " + given + ";"
		}
	}
	return text
}

// stubOf returns a function or a class that does nothing. Anything else stays as it is.
func stubOf(d *source.Decl) string {
	f := d.File
	equals := f.Find(d.From, d.To, "=")
	switch {
	case d.Role == source.Group && d.Body > 0:
		text := f.Source(d.From, d.Body+1)
		for _, member := range d.Children {
			text += "\n" + stubOf(member) + ";"
		}
		return text + "\n}"
	case d.Func && equals < d.To && (d.Params == 0 || equals < d.Params):
		if f.At(equals+1) == "async" {
			return f.Source(d.From, equals+2) + " () => {}"
		}
		return f.Source(d.From, equals+1) + " function () {}"
	case d.Func && d.Body > 0 && d.Name == "constructor" && stub.HasToken(d.Tokens(), "super"):
		return f.Source(d.From, d.Body) + " { super(); }"
	case d.Func && d.Body > 0:
		return f.Source(d.From, d.Body) + " {}"
	}
	return d.Text()
}

// addMethods gives an old class its new methods.
func addMethods(s *stub.Set, e *stub.Editor, old, d *source.Decl) {
	if old.Role != source.Group || old.Body == 0 {
		return
	}
	for _, member := range d.Children {
		if member.Func && member.Name != "constructor" && !stub.Declares(old, member.Name) {
			s.Added = append(s.Added, member)
			e.InsertAfter(old.Body, " "+stubOf(member)+";")
		}
	}
}

// ReturnNonZero makes a function return true at once.
func ReturnNonZero(d *source.Decl) []byte {
	arrow := d.File.Find(d.From, d.To, "=>")
	switch {
	case d.Name == "constructor":
	case d.Body == 0 && arrow+1 < d.To:
		return stub.Edit(d.File).Replace(arrow+1, d.To, "true").Bytes()
	case d.Body > 0 && d.Returns():
		return stub.Edit(d.File).InsertAfter(d.Body, " return true;").Bytes()
	}
	return nil
}

// NegateIf negates the condition of an if statement.
func NegateIf(d *source.Decl, at int) []byte {
	if d.File.At(at+1) != "(" {
		return nil
	}
	return stub.Negate(d, at+2, d.File.Next(at+1)-1, "!")
}
