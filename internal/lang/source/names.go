package source

import (
	"regexp"
	"slices"
	"strings"
)

// Bound returns the names that a range declares, or in Python assigns to.
func (f *File) Bound(s Span) (names []string) {
	for i := s.From; i < s.To; i++ {
		if f.Binds(i) && f.At(i-1) != "." && !slices.Contains(names, f.At(i)) {
			names = append(names, f.At(i))
		}
	}
	return names
}

// Binds reports whether the token at an index is a name that is being declared.
// Parameters and the fields of Go's structs are not seen to be.
func (f *File) Binds(i int) bool {
	if !f.IsWord(i) || f.At(i) == "_" {
		return false
	}
	// In "a, b := f()" and "const {a, b} = c", what lies at the ends of the list decides.
	first, last := i, i
	for f.At(first-1) == "," && f.IsWord(first-2) && i-first < 40 {
		first -= 2
	}
	for f.At(last+1) == "," && f.IsWord(last+2) && last-i < 40 {
		last += 2
	}
	before := f.At(first - 1)
	switch f.Language {
	case Go:
		return f.At(last+1) == ":=" || among(before, "var const") || among(f.At(i-1), "func type")
	case Python:
		if before == "." && f.At(first-2) == "self" {
			first -= 2
		}
		starts := first > 0 && f.Tokens[first-1].Kind == Indent
		annotated := f.At(last+1) == ":" && f.IsWord(last+2) && !among(f.At(i), "else try finally except")
		assigned := starts && (f.At(last+1) == "=" || annotated) || f.At(i+1) == ":="
		return assigned || among(f.At(i-1), "def class as") || before == "for"
	case Script:
		if among(before, "{ [") {
			before = f.At(first - 2)
		}
		assigned := f.At(i+1) == "=" && (f.At(i-1) == "type" || f.At(i-2) == "this")
		return assigned || among(before, "const let var") || among(f.At(i-1), "function class interface enum")
	}
	return false
}

// Locals returns the names that mean something of its own inside a function or a test.
// A parameter in Python is not one, since it can ask for a fixture.
func (d *Decl) Locals() []string {
	if !d.Func && d.Role != Test {
		return nil
	}
	names := d.File.Bound(Span{max(d.Body, d.From+1), d.To})
	if d.File.Language == Python {
		return slices.DeleteFunc(names, func(name string) bool { return slices.Contains(d.Parameters(), name) })
	}
	return append(names, d.Parameters()...)
}

// Parameters returns the names of a function's parameters. One that is a pattern has none.
func (d *Decl) Parameters() []string { return slices.Clone(d.parameters) }

var wordPattern = regexp.MustCompile(`[\pL_$][\pL\pN_$]*`)

// Words returns what looks like a name in some text.
func Words(text string) []string { return wordPattern.FindAllString(text, -1) }

// Mentions returns the names that the token at an index may refer to. A string
// can hold some: a template's, or that of a fixture or of what is patched.
func (f *File) Mentions(i int) []string {
	switch t := f.Tokens[i]; {
	case t.Kind == Word:
		return []string{t.Text}
	case t.Kind != String || f.Language == Go:
	case t.Text[0] == '`', f.Language == Python && !strings.ContainsAny(t.Text, " \n"):
		return Words(t.Text)
	}
	return nil
}

// Imports returns the modules that a file may load, as it writes them, also from inside functions.
// Broken Python or JavaScript has none that are known.
func (f *File) Imports() []string { return slices.Clone(f.imports) }
