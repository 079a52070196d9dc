package branch

import (
	"slices"

	"github.com/plumbline-dev/plumbline/internal/lang/source"
)

// A reach says from where a name can be used.
type reach int

const (
	local     reach = iota // from its function
	parameter              // from its function, and as a keyword in a call of that
	member                 // through a dot
	imported               // from its file
	global                 // from any file
)

// A name is one that a side of a hunk declares.
type name struct {
	text  string
	reach reach
	in    *source.Decl // the innermost declaration that holds it
}

// brings returns the names that are gone when the hunk is taken back.
func (h *Hunk) brings() []name { return namesOnlyIn(h.now, h.added, h.old) }

// drops returns the names that come back when the hunk is taken back.
func (h *Hunk) drops() []name { return namesOnlyIn(h.old, h.removed, h.now) }

// namesOnlyIn returns the names that a range declares, and that the same code lacks in another version of the file.
func namesOnlyIn(f *source.File, s source.Span, other *source.File) (names []name) {
	for i := s.From; i < s.To; i++ {
		n, ok := declaredAt(f, i)
		if !ok {
			continue
		}
		var scope []source.Token
		if twin := other.Lookup(n.in.Key()); twin != nil && n.reach <= parameter {
			scope = twin.Tokens()
		} else if other != nil {
			scope = other.Tokens
		}
		if !slices.ContainsFunc(scope, func(t source.Token) bool { return t.Text == n.text }) {
			names = append(names, n)
		}
	}
	return names
}

// declaredAt returns the name that a token declares, if it does.
func declaredAt(f *source.File, i int) (n name, ok bool) {
	if !f.IsWord(i) {
		return n, false
	}
	d := f.Around(f.Tokens[i].Line)
	n = name{text: f.At(i), in: d}
	own := slices.Contains(d.Binds, n.text)
	switch {
	case i < d.Body && slices.Contains(d.Parameters(), n.text):
		n.reach = parameter
	case f.Language == source.Go && d.Func && i < d.Body && n.text != d.Short(): // a receiver or a result, if not a type
		return n, (f.At(i-1) == "(" || f.At(i-1) == ",") && f.At(i+1) != ")" && f.At(i+1) != "."
	case f.Language == source.Go && !d.Func && !own && startsField(d, i):
		n.reach = member
	case !own && !f.Binds(i) && (f.Language != source.Go || n.text != d.Short()):
		return n, false
	case d.Role == source.Import:
		n.reach = imported
	case f.At(i-1) == ".", own && d.Parent != nil && d.Parent.Parent != nil:
		n.reach = member
	case own, f.Language == source.Go && n.text == d.Short():
		n.reach = global
	}
	return n, true
}

// startsField reports whether a token of Go is the name of a struct's field or of an interface's method.
func startsField(d *source.Decl, i int) bool {
	f := d.File
	return f.Find(d.From, i, "struct", "interface") < i &&
		(f.Tokens[i-1].Line < f.Tokens[i].Line || f.At(i-1) == "{" || f.At(i-1) == ",")
}

// usedIn reports whether a range refers to one of some names. They are of the same side of the change.
func usedIn(names []name, f *source.File, s source.Span) bool {
	return slices.ContainsFunc(names, func(n name) bool {
		for i := s.From; i < s.To; i++ {
			if slices.Contains(f.Mentions(i), n.text) && n.isMeantAt(f, i) {
				return !setsAnew(f, i)
			}
		}
		return false
	})
}

// setsAnew reports whether a token gives a name a value that does not come from its last one.
func setsAnew(f *source.File, i int) bool {
	line := f.On(f.Tokens[i].Line, f.Tokens[i].Line+1)
	return f.Binds(i) && !slices.ContainsFunc(f.Tokens[i+1:line.To], func(t source.Token) bool { return t.Text == f.At(i) })
}

// isMeantAt reports whether a token that spells the name can stand for it, and not for another of that spelling.
func (n name) isMeantAt(f *source.File, i int) bool {
	d, dotted := f.Around(f.Tokens[i].Line), f.At(i-1) == "."
	keyword := f.Language == source.Python && f.At(i+1) == "=" && (f.At(i-1) == "(" || f.At(i-1) == ",") && i > d.Body
	switch {
	case n.reach == parameter && keyword:
		return holds(d, n.in.Name) || n.in.Name == "__init__" && holds(d, n.in.Parent.Name)
	case n.reach <= parameter:
		return d == n.in && !dotted && !keyword
	case n.reach == member && dotted && (f.At(i-2) == "self" || f.At(i-2) == "this"):
		return d.Parent == n.in.Parent || !hasMember(d.Parent, n.text)
	case n.reach == member:
		return dotted || keyword || !f.IsWord(i) || d.Parent == n.in.Parent && !d.Func
	case dotted: // as in module.name
		return n.reach == global && f != n.in.File && f.At(i-2) != "self" && f.At(i-2) != "this"
	case keyword, slices.Contains(d.Locals(), n.text), slices.Contains(d.Parameters(), n.text):
		return false
	}
	return f == n.in.File || n.reach == global && !slices.ContainsFunc(f.Root.Children, func(top *source.Decl) bool {
		return top.Role != source.Import && slices.Contains(top.Binds, n.text)
	})
}

func holds(d *source.Decl, text string) bool {
	return slices.ContainsFunc(d.Tokens(), func(t source.Token) bool { return t.Text == text })
}

// hasMember reports whether a class declares a member itself. The class may be nil.
func hasMember(class *source.Decl, text string) bool {
	if class == nil {
		return false
	}
	for i := class.From; i < class.To; i++ {
		if class.File.At(i) != text {
			continue
		}
		if n, ok := declaredAt(class.File, i); ok && n.reach == member {
			return true
		}
	}
	return false
}
