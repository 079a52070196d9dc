package codediff

import (
	"slices"

	"github.com/plumbline-dev/plumbline/internal/lang/source"
)

// A Scope says from where a name can be used.
type Scope int

const (
	Local     Scope = iota // from its function
	Parameter              // from its function, and as a keyword in a call of that
	Member                 // through a dot
	Imported               // from its file
	Global                 // from any file
)

// A Name is one that a range of code declares.
type Name struct {
	Text  string
	Scope Scope
	In    *source.Decl // the innermost declaration that holds it
}

// NamesNotIn returns the names that the range declares, and that the same code lacks in another version of the file.
func (r Range) NamesNotIn(other *source.File) (names []Name) {
	for i := r.From; i < r.To; i++ {
		n, ok := declaredAt(r.File, i)
		if !ok {
			continue
		}
		var scope []source.Token
		if twin := other.Lookup(n.In.Key()); twin != nil && n.Scope <= Parameter {
			scope = twin.Tokens()
		} else if other != nil {
			scope = other.Tokens
		}
		if !hasToken(scope, n.Text) {
			names = append(names, n)
		}
	}
	return names
}

// declaredAt returns the name that a token declares, if it does.
func declaredAt(f *source.File, i int) (n Name, ok bool) {
	if !f.IsWord(i) {
		return n, false
	}
	d := f.Around(f.Tokens[i].Line)
	n = Name{Text: f.At(i), In: d}
	own := slices.Contains(d.Binds, n.Text)
	switch {
	case i < d.Body && slices.Contains(d.Parameters(), n.Text):
		n.Scope = Parameter
	case f.Language == source.Go && d.Func && i < d.Body && n.Text != d.Short(): // a receiver or a result, if not a type
		return n, (f.At(i-1) == "(" || f.At(i-1) == ",") && f.At(i+1) != ")" && f.At(i+1) != "."
	case f.Language == source.Go && !d.Func && !own && startsField(d, i):
		n.Scope = Member
	case !own && !f.Binds(i) && (f.Language != source.Go || n.Text != d.Short()):
		return n, false
	case d.Role == source.Import:
		n.Scope = Imported
	case f.At(i-1) == ".", own && d.Parent != nil && d.Parent.Parent != nil:
		n.Scope = Member
	case own, f.Language == source.Go && n.Text == d.Short():
		n.Scope = Global
	}
	return n, true
}

// startsField reports whether a token of Go is the name of a struct's field or of an interface's method.
func startsField(d *source.Decl, i int) bool {
	f := d.File
	return f.Find(d.From, i, "struct", "interface") < i &&
		(f.Tokens[i-1].Line < f.Tokens[i].Line || f.At(i-1) == "{" || f.At(i-1) == ",")
}

// Uses reports whether the range refers to one of some names. They are of the same version of the code.
func (r Range) Uses(names ...Name) bool {
	return slices.ContainsFunc(names, func(n Name) bool {
		for i := r.From; i < r.To; i++ {
			if slices.Contains(r.File.Mentions(i), n.Text) && n.isMeantAt(r.File, i) {
				return !overwrites(r.File, i)
			}
		}
		return false
	})
}

// overwrites reports whether a token gives a name a value that does not come from its last one.
func overwrites(f *source.File, i int) bool {
	line := f.On(f.Tokens[i].Line, f.Tokens[i].Line+1)
	return f.Binds(i) && !hasToken(f.Tokens[i+1:line.To], f.At(i))
}

// isMeantAt reports whether a token that spells the name can stand for it, and not for another of that spelling.
func (n Name) isMeantAt(f *source.File, i int) bool {
	d, dotted := f.Around(f.Tokens[i].Line), f.At(i-1) == "."
	keyword := f.Language == source.Python && f.At(i+1) == "=" && (f.At(i-1) == "(" || f.At(i-1) == ",") && i > d.Body
	switch {
	case n.Scope == Parameter && keyword:
		return hasToken(d.Tokens(), n.In.Name) || n.In.Name == "__init__" && hasToken(d.Tokens(), n.In.Parent.Name)
	case n.Scope <= Parameter:
		return d == n.In && !dotted && !keyword
	case n.Scope == Member && dotted && (f.At(i-2) == "self" || f.At(i-2) == "this"):
		return d.Parent == n.In.Parent || !hasMember(d.Parent, n.Text)
	case n.Scope == Member:
		return dotted || keyword || !f.IsWord(i) || d.Parent == n.In.Parent && !d.Func
	case dotted: // as in module.name
		return n.Scope == Global && f != n.In.File && f.At(i-2) != "self" && f.At(i-2) != "this"
	case keyword, slices.Contains(d.Locals(), n.Text), slices.Contains(d.Parameters(), n.Text):
		return false
	}
	return f == n.In.File || n.Scope == Global && !slices.ContainsFunc(f.Root.Children, func(top *source.Decl) bool {
		return top.Role != source.Import && slices.Contains(top.Binds, n.Text)
	})
}

func hasToken(tokens []source.Token, text string) bool {
	return slices.ContainsFunc(tokens, func(t source.Token) bool { return t.Text == text })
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
		if n, ok := declaredAt(class.File, i); ok && n.Scope == Member {
			return true
		}
	}
	return false
}
