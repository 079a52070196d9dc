// Package stubs writes Python's stubs.
package stubs

import (
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/lang/stub"
)

// Add appends stubs of a module's new names, and adds new members and parameters in place.
func Add(s *stub.Set, e *stub.Editor, now *source.File) {
	for _, d := range now.Root.Children {
		old := e.Lookup(d.Key())
		isNew := slices.ContainsFunc(d.Binds, func(name string) bool { return !stub.Declares(e.Root, name) })
		switch {
		case d.Role == source.Import && isNew && slices.Contains(d.Modules, "__future__"):
			if len(e.Tokens) == 0 {
				e.Append(d.Text() + "\n")
			}
		case d.Role == source.Import && isNew:
			e.Append(missingImports(e.File, d))
		case old != nil && d.Name != "":
			extend(s, e, old, d)
		case !isNew:
		case d.Role == source.Hook && d.Name == "": // such as an import in a try
			e.Append("\n" + d.Text() + "\n")
		case s.MovedFrom(d) != nil:
			e.Append("\n" + s.MovedFrom(d).Text() + "\n")
		default:
			s.Added = append(s.Added, d)
			if d.Body > 0 {
				e.Append("\n" + stubOf(d) + "\n")
			} else {
				e.Append("\ntry:\n " + d.Text() + "\nexcept Exception:\n " + d.Name + " = None\n")
			}
		}
	}
}

// missingImports repeats an import for the names that the old module lacks, so that none of its own is replaced.
func missingImports(old *source.File, d *source.Decl) (text string) {
	f := d.File
	list := f.Find(d.From, d.To, "import") + 1
	head, end := f.Source(d.From, list), d.To
	if f.At(list) == "(" {
		list, end = list+1, end-1
	}
	for i, part := range f.Split(list, end) {
		if i < len(d.Binds) && !stub.Declares(old.Root, d.Binds[i]) {
			text += "\ntry:\n " + head + " " + f.Source(part.From, part.To) + "\nexcept ImportError:\n pass\n"
		}
	}
	return text
}

func indentOf(d *source.Decl) string {
	before := d.File.Text[:d.File.Tokens[d.From].Start]
	return string(before[strings.LastIndexByte(string(before), '\n')+1:])
}

// attributes returns the names that a piece of code gives to self.
func attributes(d *source.Decl) (names []string) {
	for i := d.From; i < d.To; i++ {
		if d.File.At(i-2) == "self" && d.File.Binds(i) && !slices.Contains(names, d.File.At(i)) {
			names = append(names, d.File.At(i))
		}
	}
	return names
}

// stubOf returns a function or a class that does nothing.
func stubOf(d *source.Decl) string {
	if d.Body == 0 {
		return d.Text()
	}
	text := d.File.Source(d.From, d.Body+1)
	if !d.Func {
		for _, member := range d.Children {
			text += "\n" + indentOf(member) + stubOf(member)
		}
		if len(d.Children) == 0 {
			text += " pass"
		}
		return text
	}
	switch {
	case d.Name == "__init__" || d.Name == "__post_init__":
		for _, name := range attributes(d) {
			text += " self.__dict__[" + `"` + name + `"` + "] = None;"
		}
	case d.Name == "__enter__" || d.Name == "__aenter__":
		return text + " return self"
	case d.Name == "__len__" || d.Name == "__hash__":
		return text + " return 0"
	case d.Name == "__str__" || d.Name == "__repr__":
		return text + ` return ""`
	case strings.Contains(text, "contextmanager"):
		return text + " yield"
	case stub.HasToken(d.Tokens(), "yield"):
		return text + " return; yield"
	}
	return text + " pass"
}

// extend gives an old class its new members, and an old function its new parameters.
func extend(s *stub.Set, e *stub.Editor, old, d *source.Decl) {
	if old.Params > 0 && d.Params > 0 {
		addParameters(s, e, old, d)
	}
	if len(old.Children) == 0 {
		return
	}
	indent, added := "\n"+indentOf(old.Children[0]), ""
	for _, member := range d.Children {
		if oldMember := e.Lookup(member.Key()); oldMember != nil {
			extend(s, e, oldMember, member)
			continue
		} else if member.Name == "" || strings.HasPrefix(member.Name, "__") || stub.Declares(old, member.Name) {
			continue
		}
		f := member.File
		s.Added = append(s.Added, member)
		switch {
		case member.Func:
			for _, decorator := range []string{"property", "staticmethod", "classmethod"} {
				if strings.Contains(f.Source(member.From, member.Params), decorator) {
					added += indent + "@" + decorator
				}
			}
			head := f.Source(f.Find(member.From, member.Params, "async", "def"), member.Params)
			added += indent + strings.TrimPrefix(head, " ") + "(*args, **kwargs): pass"
		case f.At(member.From+2) == ":":
			added += indent + member.Name + ": object = None"
		case member.Body == 0:
			added += indent + member.Text()
		}
	}
	for _, name := range attributes(d) {
		if !stub.HasToken(old.Tokens(), name) && !stub.Declares(d, name) {
			added += indent + name + " = None"
			s.Added = append(s.Added, &source.Decl{File: d.File, Name: name})
		}
	}
	e.InsertAfter(old.To-1, added)
}

// addParameters lets an old function take, and ignore, what the new one takes besides.
func addParameters(s *stub.Set, e *stub.Editor, old, d *source.Decl) {
	had, has := old.Parameters(), d.Parameters()
	isGone := func(name string) bool { return !slices.Contains(has, name) }
	if len(has) <= len(had) || slices.ContainsFunc(had, isGone) {
		return
	}
	oldParts := map[string]string{}
	for _, part := range e.Split(old.Params+1, e.Next(old.Params)-1) {
		if names := source.Words(e.Source(part.From, part.To)); len(names) > 0 {
			oldParts[names[0]] = e.Source(part.From, part.To)
		}
	}
	var parts []string
	f := d.File
	for _, part := range f.Split(d.Params+1, f.Next(d.Params)-1) {
		text := f.Source(part.From, f.Find(part.From, part.To, ":", "="))
		if kept, ok := oldParts[strings.TrimLeft(text, "*")]; ok {
			text = kept
		} else if f.Find(part.From, part.To, "=") < part.To {
			text += "=None"
		}
		parts = append(parts, text)
	}
	padding := strings.Repeat("\n", strings.Count(e.Source(old.Params, e.Next(old.Params)), "\n"))
	e.Replace(old.Params, e.Next(old.Params), "("+strings.Join(parts, ", ")+padding+")")
	s.Added = append(s.Added, d)
}

// ReturnNonZero makes a function return True. One that Python itself calls is left alone.
func ReturnNonZero(d *source.Decl) []byte {
	if strings.HasPrefix(d.Name, "__") || d.Body == 0 || !d.Returns() {
		return nil
	}
	return stub.Edit(d.File).Replace(d.Body, d.To, ": return True").Bytes()
}

// NegateIf negates the condition of an if statement, and not that of an expression.
func NegateIf(d *source.Decl, at int) []byte {
	if at == 0 || d.File.Tokens[at-1].Kind != source.Indent {
		return nil
	}
	return stub.Negate(d, at+1, d.File.Find(at, d.To, ":"), "not ")
}
