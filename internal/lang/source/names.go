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
	// In "a, b := f()" and "const {a, b} = c", the ends of the list tell.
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
		return starts && (f.At(last+1) == "=" || annotated) || among(f.At(i-1), "def class as") || before == "for" || f.At(i+1) == ":="
	case Script:
		if among(before, "{ [") {
			before = f.At(first - 2)
		}
		return among(before, "const let var") || among(f.At(i-1), "function class interface enum") || f.At(i-1) == "type" && f.At(i+1) == "=" ||
			f.At(i-2) == "this" && f.At(i+1) == "="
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

// Parameters returns the names of a function's parameters.
func (d *Decl) Parameters() (names []string) {
	if d.Params == 0 {
		return nil
	}
	f := d.File
	for _, part := range f.splitTyped(d.Params+1, f.Next(d.Params)-1) {
		for part.From < part.To && among(f.At(part.From), "* ** ...") {
			part.From++
		}
		if f.IsWord(part.From) && part.From < part.To {
			names = append(names, f.At(part.From))
		}
	}
	return names
}

// splitTyped is Split, but passes over the commas in TypeScript's "a: Map<K, V>".
func (f *File) splitTyped(from, to int) (parts []Span) {
	angles, typed := 0, false
	for _, part := range f.Split(from, to) {
		if angles > 0 {
			parts[len(parts)-1].To = part.To
		} else {
			parts, typed = append(parts, part), false
		}
		for i := part.From; i < part.To && f.Language == Script; i = f.Next(i) {
			switch text := f.At(i); {
			case angles == 0 && among(text, ": = new as"):
				typed = text != "="
			case text == "<" && (typed || f.At(i-1) == "="):
				angles++
			case text == ">" && angles > 0:
				angles--
			}
		}
	}
	return parts
}

// declared returns the names in a list of JavaScript's declarators, or in the inside of a pattern.
func (f *File) declared(from, to int, object bool, nesting int) (names []string) {
	parts := f.splitTyped(from, to)
	if object {
		parts = f.Split(from, to)
	}
	for _, part := range parts {
		at := part.From
		if f.At(at) == "..." {
			at++
		} else if object && f.At(f.Next(at)) == ":" {
			at = f.Next(at) + 1
		}
		switch {
		case at >= part.To:
		case among(f.At(at), "{ [") && nesting < maxNesting:
			names = append(names, f.declared(at+1, f.Next(at)-1, f.At(at) == "{", nesting+1)...)
		case f.IsWord(at) && f.At(at) != "_" && (at+1 == part.To || among(f.At(at+1), "= : !")):
			names = append(names, f.At(at))
		}
	}
	return names
}

var wordPattern = regexp.MustCompile(`[\pL_$][\pL\pN_$]*`)

// Words returns what looks like a name in some text.
func Words(text string) []string { return wordPattern.FindAllString(text, -1) }

// Mentions returns the names that the token at an index may refer to. A string
// can hold some: a template's, or that of a fixture or of what is patched.
func (f *File) Mentions(i int) []string {
	switch t := f.Tokens[i]; {
	case t.Kind == Word:
		return []string{t.Text}
	case t.Kind == String && f.Language != Go && t.Text[0] == '`', t.Kind == String && f.Language == Python && !strings.ContainsAny(t.Text, " \n"):
		return Words(t.Text)
	}
	return nil
}

// Imports returns the modules that a file may load, as it writes them, also from inside functions.
func (f *File) Imports() (modules []string) {
	for _, d := range f.Root.Children {
		if f.Language == Go {
			modules = append(modules, d.Modules...)
		}
	}
	for i, t := range f.Tokens {
		switch {
		case f.Language == Python && t.Kind == Indent && among(f.At(i+1), "import from"):
			end := i + 1
			for end < len(f.Tokens) && f.Tokens[end].Kind != Indent {
				end++
			}
			_, more := f.pythonImport(i+1, end)
			modules = append(modules, more...)
		case f.Language == Python && f.At(i) == "pytest_plugins":
			for j := i; j < len(f.Tokens) && f.Tokens[j].Kind != Indent; j++ {
				if f.Tokens[j].Kind == String {
					modules = append(modules, f.Tokens[j].Value())
				}
			}
		case f.Language == Script && t.Kind == String && (among(f.At(i-1), "from import") || f.At(i-1) == "(" && among(f.At(i-2), "require import mock")):
			modules = append(modules, t.Value())
		}
	}
	return modules
}
