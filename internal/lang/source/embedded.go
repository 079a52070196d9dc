package source

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"
)

// An Embedded is test code inside other content: a docstring with examples, a block under import.meta.vitest or one
// test of it, or a whole text with examples.
type Embedded struct {
	Decl   *Decl  // what it documents, or else its own tokens
	Key    string // equal for versions that differ only in prose and formatting
	Checks int

	start, end int // in bytes
}

// Text returns it as it is written.
func (e Embedded) Text() string { return string(e.Decl.File.Text[e.start:e.end]) }

// Holds reports whether a line of its file is one of its own.
func (e Embedded) Holds(line int) bool {
	lineOf := func(offset int) int { return 1 + bytes.Count(e.Decl.File.Text[:offset], []byte("\n")) }
	return lineOf(e.start) <= line && line <= lineOf(e.end)
}

// IsTestBlock reports whether it is a block of tests inside a JavaScript file of the product.
func (d *Decl) IsTestBlock() bool {
	isText := func(t Token, text string) bool { return t.Text == text }
	head := []string{"if", "(", "import", ".", "meta", ".", "vitest"}
	return d.Parent != nil && d.To-d.From > len(head) && slices.EqualFunc(d.Tokens()[:len(head)], head, isText)
}

// Embedded returns the test code inside a file, which may be nil. Whether it runs is for the runner to say.
func (f *File) Embedded() (all []Embedded) {
	if f == nil || f.Broken {
		return nil
	}
	for _, d := range append([]*Decl{f.Root}, slices.Collect(f.Root.All())...) {
		var e Embedded
		switch f.Language {
		case Script:
			if d.IsTestBlock() {
				all = append(all, embeddedCode(d))
			}
		case Python:
			if doc, ok := d.docstring(); ok {
				e = embeddedExamples(d, doc.Start, doc.End)
			}
		case Data:
			e = embeddedExamples(d, 0, len(f.Text))
		}
		if e.Checks > 0 {
			all = append(all, e)
		}
	}
	return all
}

func embeddedCode(d *Decl) Embedded {
	tokens := d.Tokens()
	return Embedded{d, Key(tokens), d.Checks(), tokens[0].Start, tokens[len(tokens)-1].End}
}

// example matches a doctest's prompt and what follows, up to an empty line.
var example = regexp.MustCompile(`>>>.*(\n[ \t]*\S.*)*`)

func embeddedExamples(d *Decl, start, end int) Embedded {
	text := strings.TrimRight(string(d.File.Text[start:end]), `"'`)
	examples := strings.Join(example.FindAllString(text, -1), "\n")
	return Embedded{d, strings.Join(strings.Fields(examples), " "), strings.Count(examples, ">>>"), start, end}
}

// firstInside returns the index of the first token of a Python file, class or function, or -1 for anything else.
func (d *Decl) firstInside() int {
	switch {
	case d.Parent == nil:
		return 0
	case d.Body > 0:
		return d.Body + 1
	}
	return -1
}

func (d *Decl) docstring() (_ Token, found bool) {
	f, first := d.File, d.firstInside()
	for _, c := range f.Comments {
		if first >= 0 && c.Text[0] != '#' && (first == 0 || f.Tokens[first-1].End <= c.Start) &&
			(first == len(f.Tokens) || c.End <= f.Tokens[first].Start) {
			return c, true
		}
	}
	return Token{}, false
}

// EmbeddedTest finds a test by the last part of the name that its runner gives it. The file may be nil.
func (f *File) EmbeddedTest(title string) (best Embedded, found bool) {
	longest := -1
	for _, e := range f.Embedded() {
		if f.Language == Script {
			if d := e.Decl.callTitled(title); d != nil {
				return embeddedCode(d), true
			}
			best, found = e, true // the title is computed
			continue
		}
		dotted := ""
		for d := e.Decl; d.Parent != nil; d = d.Parent {
			dotted = "." + d.Name + dotted
		}
		module := path.Base(strings.TrimSuffix(strings.TrimSuffix(f.Path, ".py"), "/__init__"))
		if (f.Language == Data || strings.HasSuffix("."+title, "."+module+dotted)) && len(dotted) > longest {
			best, found, longest = e, true, len(dotted)
		}
	}
	return best, found
}

// callTitled returns the one call inside it whose first argument is a title, or nil.
func (d *Decl) callTitled(title string) (call *Decl) {
	f := d.File
	for i := d.From + 2; i < d.To; i++ {
		if f.At(i) == `"`+title && f.At(i-1) == "(" && f.At(i+1) == "," {
			if call != nil {
				return nil
			}
			call = &Decl{File: f, Parent: f.Root, Name: title, Span: Span{i - 2, f.Next(i - 1)}}
		}
	}
	return call
}

// WithEmbeddedOf returns the file's text with the embedded tests of another version, as far as they have a place in it.
func (f *File) WithEmbeddedOf(other *File) []byte {
	type edit struct {
		start, end int
		text       string
	}
	var edits []edit
	switch {
	case f.Broken:
	case f.Language == Script:
		for _, e := range f.Embedded() { // its lines stay, so that those below keep their numbers
			edits = append(edits, edit{e.start, e.end, strings.Repeat("\n", strings.Count(e.Text(), "\n"))})
		}
		tail := edit{start: len(f.Text), end: len(f.Text)}
		for _, e := range other.Embedded() {
			tail.text += "\n" + e.Text() + "\n"
		}
		edits = append(edits, tail)
	default:
		for _, e := range other.Embedded() {
			d := f.Lookup(e.Decl.Key())
			if d == nil {
				continue
			}
			if doc, ok := d.docstring(); ok {
				edits = append(edits, edit{doc.Start, doc.End, e.Text()})
			} else if first := d.firstInside(); first >= 0 && first < d.To {
				at, before, after := f.Tokens[first].Start, "", f.lineBreakAt(first)
				if f.Tokens[first].Kind != Indent { // the body stands on the line of its head
					after = f.lineBreakAt(d.From) + "    "
					before = after
				}
				edits = append(edits, edit{at, at, before + e.Text() + after})
			}
		}
	}
	text := slices.Clone(f.Text)
	slices.SortFunc(edits, func(a, b edit) int { return b.start - a.start })
	for _, e := range edits {
		text = slices.Replace(text, e.start, e.end, []byte(e.text)...)
	}
	return text
}

// lineBreakAt returns a line break with the indentation of a token that starts a line.
func (f *File) lineBreakAt(i int) string {
	before := string(f.Text[:f.Tokens[i].Start])
	return "\n" + before[len(strings.TrimRight(before, " \t")):]
}
