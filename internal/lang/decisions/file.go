// Package decisions reads, from a file's tokens, where its code chooses an answer and what it chooses by: conditions,
// cases, the entries of tables, and questions about who runs it. It judges nothing.
package decisions

import (
	"bytes"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang/source"
)

// A Span is a range of tokens.
type Span = source.Span

// A File is a source file whose brackets can be climbed.
type File struct {
	*source.File
	parent []int // for each token the bracket that is open around it, or -1; for a closing bracket its own
}

// Read takes a file that is not broken.
func Read(file *source.File) *File {
	f := &File{File: file}
	open := []int{-1}
	for i, t := range f.Tokens {
		f.parent = append(f.parent, open[len(open)-1])
		if f.Opens(i) {
			open = append(open, i)
		} else if t.Kind == source.Mark && f.closes(i) && len(open) > 1 {
			open = open[:len(open)-1]
		}
	}
	return f
}

// Is reports whether a token is one of some, which have spaces between them.
func (f *File) Is(i int, texts string) bool {
	text := f.At(i)
	return strings.Contains(texts, text) && slices.Contains(strings.Split(texts, " "), text)
}

// Has reports whether a range holds such a token, at any depth.
func (f *File) Has(s Span, texts string) bool {
	for i := s.From; i < s.To; i++ {
		if f.Is(i, texts) {
			return true
		}
	}
	return false
}

// Opens reports whether a token is an opening bracket.
func (f *File) Opens(i int) bool { return f.Is(i, "( [ {") }

func (f *File) closes(i int) bool { return f.Is(i, ") ] }") }

// Parent returns the bracket that is open around a token, or -1.
func (f *File) Parent(i int) int { return f.parent[i] }

// Inside returns what lies between a bracket and the one that closes it.
func (f *File) Inside(open int) Span { return Span{From: open + 1, To: max(open+1, f.Next(open)-1)} }

const keywords = "if elif else in not and or is return case for while switch match of typeof instanceof as new range " +
	"const let var await yield assert lambda func function def export static"

// IsName reports whether a token is a word that the code's author has chosen.
func (f *File) IsName(i int) bool {
	return f.IsWord(i) && (f.At(i-1) == "." || !f.Is(i, keywords)) && !f.Tokens[i].OfType
}

// EndsValue reports whether an operand can end at a token. A bracket after one is a call or an index.
func (f *File) EndsValue(i int) bool {
	return i >= 0 && (f.IsName(i) || f.closes(i) || f.Tokens[i].Kind == source.String || f.Tokens[i].Kind == source.Number)
}

// startsStatement reports whether a statement ends before a token.
func (f *File) startsStatement(i int) bool {
	if i <= 0 || i >= len(f.Tokens) || f.At(i) == ";" || f.At(i-1) == ";" {
		return true
	}
	last, t := f.Tokens[i-1], f.Tokens[i]
	if f.Language == source.Python {
		return t.Kind == source.Indent || last.Kind == source.Indent
	}
	ended := f.EndsValue(i-1) || last.OfType && last.Kind == source.Word || f.Is(i-1, "++ -- return")
	return ended && t.Line > last.EndLine && t.Kind != source.Mark ||
		bytes.HasPrefix(bytes.TrimSpace(f.Text[min(last.End, t.Start):t.Start]), []byte(";"))
}

// Reach returns the tokens around one, as far as some others, the brackets around it or the ends of its statement.
func (f *File) Reach(i int, stops string) Span {
	if i >= len(f.Tokens) {
		return Span{From: len(f.Tokens), To: len(f.Tokens)}
	}
	s := Span{From: i, To: f.Next(i)}
	isStop := func(at int) bool { return f.Is(at, stops) && !f.Tokens[at].OfType }
	for !f.startsStatement(s.From) && !f.Opens(s.From-1) && !isStop(s.From-1) {
		if s.From--; f.closes(s.From) {
			s.From = max(0, f.parent[s.From])
		}
	}
	for !f.startsStatement(s.To) && !f.closes(s.To) && !isStop(s.To) {
		s.To = f.Next(s.To)
	}
	return s
}

// Statement returns the one that a token is part of. A literal in braces counts as a block in Go and JavaScript.
func (f *File) Statement(i int) Span {
	for f.parent[i] >= 0 && (f.At(f.parent[i]) != "{" || f.Language == source.Python) {
		i = f.parent[i]
	}
	return f.Reach(i, "")
}

// Cut parts a range at some tokens outside brackets, and also within parentheses that hold a whole part.
func (f *File) Cut(s Span, at string) (parts []Span) {
	for from := s.From; from < s.To; {
		part := Span{From: from, To: f.Find(from, s.To, strings.Fields(at)...)}
		in := f.Inside(from)
		if f.At(from) == "(" && f.Next(from) == part.To && f.Find(in.From, in.To, ",") == in.To {
			parts = append(parts, f.Cut(in, at)...)
		} else if part.From < part.To {
			parts = append(parts, part)
		}
		from = part.To + 1
	}
	return parts
}

var goType = regexp.MustCompile(`^(string|bool|byte|rune|any|error|struct|map|(u?int|float)\d*)$`)

// Names returns the names in a range, also those in the holes of a template, but not those of Go's own types.
func (f *File) Names(s Span) (names []string) {
	for i := s.From; i < s.To; i++ {
		if f.IsName(i) && !(f.Language == source.Go && goType.MatchString(f.At(i))) {
			names = append(names, f.At(i))
		} else if isTemplate(f.Tokens[i]) {
			for _, hole := range holes.FindAllString(f.At(i), -1) {
				names = append(names, source.Words(strings.TrimPrefix(hole, "$"))...)
			}
		}
	}
	return names
}

// Target returns the index of the name that an = or := gives a value to.
func (f *File) Target(equals int) int {
	at := f.Reach(equals, ", =").From
	for at < equals-1 && (!f.IsName(at) || f.At(at+1) == "." || f.Is(at, "private public readonly")) {
		at++
	}
	return at
}

// Holder returns the name by which other code gets at a token's value: a variable, or else the function around it.
func (f *File) Holder(i int) string {
	function := f.Function(i)
	for at := i; at >= function.Body.From && at >= 0; at = f.parent[at] {
		if equals := f.Find(f.Reach(at, "").From, at, "=", ":="); equals < at {
			return f.At(f.Target(equals))
		}
	}
	return function.Name
}

// A Function is one that has a body. It is zero for code outside any.
type Function struct {
	Name   string
	Inputs []string // the names in its head, which include its parameters and its receiver
	Body   Span
}

// Function returns the one around a token.
func (f *File) Function(i int) Function {
	for open := f.parent[i]; open >= 0 && f.Language == source.Script; open = f.parent[open] {
		if function, found := f.scriptFunction(open); found {
			return function
		}
	}
	d := f.Around(f.Tokens[i].Line)
	if !d.Func {
		return Function{}
	}
	body := d.Body
	if body == 0 {
		body = f.Find(d.From, d.To, "=>")
	}
	inputs := f.Names(Span{From: d.From, To: body})
	inputs = slices.DeleteFunc(inputs, func(name string) bool { return name == d.Short() })
	return Function{d.Short(), inputs, Span{From: body + 1, To: d.To}}
}

// scriptFunction returns the function whose body a brace opens. The outline has none of those that are nested.
func (f *File) scriptFunction(open int) (_ Function, found bool) {
	last := open - 1
	if f.At(last) == "=>" {
		last--
	}
	for last > 0 && f.Tokens[last].OfType {
		last--
	}
	first := last
	if f.At(last) == ")" {
		first = f.parent[last]
	}
	if f.At(open) != "{" || first == last && f.At(open-1) != "=>" || f.Is(first-1, "if for while switch catch") {
		return Function{}, false
	}
	name := first - 1
	for name > 0 && (f.Tokens[name].OfType || f.Is(name, "function async = :")) {
		name--
	}
	return Function{f.At(name), append(f.Names(Span{From: first, To: last + 1}), "this"), f.Inside(open)}, true
}

// depth returns how far the Python line of a token is indented.
func (f *File) depth(i int) int {
	for f.Tokens[i].Kind != source.Indent && i > 0 {
		i--
	}
	depth, _ := strconv.Atoi(f.At(i)[1:]) // the first token of a file starts a line
	return depth
}

// suite returns the tokens from one on, up to the first Python line that is indented less than some depth.
func (f *File) suite(from, depth int) Span {
	to := from
	for to < len(f.Tokens) && (f.Tokens[to].Kind != source.Indent || f.depth(to) >= depth) {
		to++
	}
	return Span{From: from, To: to}
}
