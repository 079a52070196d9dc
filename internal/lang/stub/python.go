package stub

import (
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang/source"
)

// renderPython appends stubs of a module's new names, and adds new members and parameters in place.
func (b *Bridge) renderPython(was, is *source.File) []byte {
	e := &edits{File: was}
	for _, d := range is.Root.Children {
		old := was.Lookup(d.Key())
		fresh := slices.ContainsFunc(d.Binds, func(name string) bool { return !declares(was.Root, name) })
		switch {
		case d.Role == source.Import && fresh && slices.Contains(d.Modules, "__future__"):
			if len(was.Tokens) == 0 {
				e.tail += d.Text() + "\n"
			}
		case d.Role == source.Import && fresh:
			e.tail += b.pythonImports(was, d)
		case old != nil && d.Name != "":
			b.extendPython(e, old, d)
		case !fresh:
		case d.Role == source.Hook && d.Name == "": // such as an import in a try
			e.tail += "\n" + d.Text() + "\n"
		case b.donor(d) != nil:
			e.tail += "\n" + b.donor(d).Text() + "\n"
		default:
			b.Added = append(b.Added, d)
			if d.Body > 0 {
				e.tail += "\n" + pythonStub(d) + "\n"
			} else {
				e.tail += "\ntry:\n " + d.Text() + "\nexcept Exception:\n " + d.Name + " = None\n"
			}
		}
	}
	return e.apply()
}

// pythonImports repeats an import for the names that the old module lacks, so that none of its own is replaced.
func (b *Bridge) pythonImports(was *source.File, d *source.Decl) (text string) {
	f := d.File
	list := f.Find(d.From, d.To, "import") + 1
	head, end := f.Source(d.From, list), d.To
	if f.At(list) == "(" {
		list, end = list+1, end-1
	}
	for i, part := range f.Split(list, end) {
		if i < len(d.Binds) && !declares(was.Root, d.Binds[i]) {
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

// pythonStub returns a function or a class that does nothing.
func pythonStub(d *source.Decl) string {
	if d.Body == 0 {
		return d.Text()
	}
	text := d.File.Source(d.From, d.Body+1)
	if !d.Func {
		for _, member := range d.Children {
			text += "\n" + indentOf(member) + pythonStub(member)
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
	case holds(d.Tokens(), "yield"):
		return text + " return; yield"
	}
	return text + " pass"
}

// extendPython gives an old class its new members, and an old function its new parameters.
func (b *Bridge) extendPython(e *edits, old, d *source.Decl) {
	if old.Params > 0 && d.Params > 0 {
		b.addParameters(e, old, d)
	}
	if len(old.Children) == 0 {
		return
	}
	indent, added := "\n"+indentOf(old.Children[0]), ""
	for _, member := range d.Children {
		if was := e.Lookup(member.Key()); was != nil {
			b.extendPython(e, was, member)
			continue
		} else if member.Name == "" || strings.HasPrefix(member.Name, "__") || declares(old, member.Name) {
			continue
		}
		f := member.File
		b.Added = append(b.Added, member)
		switch {
		case member.Func:
			for _, decorator := range []string{"property", "staticmethod", "classmethod"} {
				if strings.Contains(f.Source(member.From, member.Params), decorator) {
					added += indent + "@" + decorator
				}
			}
			added += indent + strings.TrimPrefix(f.Source(f.Find(member.From, member.Params, "async", "def"), member.Params), " ") + "(*args, **kwargs): pass"
		case f.At(member.From+2) == ":":
			added += indent + member.Name + ": object = None"
		case member.Body == 0:
			added += indent + member.Text()
		}
	}
	for _, name := range attributes(d) {
		if !holds(old.Tokens(), name) && !declares(d, name) {
			added += indent + name + " = None"
			b.Added = append(b.Added, &source.Decl{File: d.File, Name: name})
		}
	}
	e.after(old.To-1, added)
}

// addParameters lets an old function take, and ignore, what the new one takes besides.
func (b *Bridge) addParameters(e *edits, old, d *source.Decl) {
	had, has := old.Parameters(), d.Parameters()
	if len(has) <= len(had) || slices.ContainsFunc(had, func(name string) bool { return !slices.Contains(has, name) }) {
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
	e.replace(old.Params, e.Next(old.Params), "("+strings.Join(parts, ", ")+padding+")")
	b.Added = append(b.Added, d)
}
