package source

import (
	"bytes"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang/source/syntax"
)

// askParser fills in Python or JavaScript from what its parser says.
func (f *File) askParser() {
	answer, err := f.parser.project.Outline(f.Path, f.Text)
	if err != nil {
		f.giveUp(err)
		return
	}
	f.takeTokens(answer)
	for piece := range slices.Chunk(answer.Types, 2) {
		for i := f.indexAt(piece[0]); i < len(f.Tokens) && f.Tokens[i].Start < piece[1]; i++ {
			f.Tokens[i].OfType = true
		}
	}
	f.matchBrackets()
	f.imports = answer.Imports
	f.Root.To = len(f.Tokens)
	f.takeDecls(f.Root, answer.Decls)
}

// giveUp reads a file that does not parse, so that no change to it can look harmless. Besides its rough tokens, it
// gets a token for each line as it is written. Its outline is one hook, which every test in its scope depends on.
func (f *File) giveUp(reason error) {
	f.Broken, f.Err = true, reason
	f.scan()
	rough := f.Tokens
	f.Tokens = nil
	start, number := 0, 1
	for line := range bytes.Lines(f.Text) {
		last := Token{End: start}
		if n := len(f.Tokens); n > 0 && f.Tokens[n-1].End > start {
			last = f.Tokens[n-1]
		}
		if last.EndLine <= number { // else the line lies inside a string
			t := Token{Kind: Mark, Text: "\r" + string(line), Start: last.End, End: last.End, Line: number, EndLine: number}
			f.Tokens = append(f.Tokens, t)
		}
		for len(rough) > 0 && rough[0].Line == number {
			f.Tokens, rough = append(f.Tokens, rough[0]), rough[1:]
		}
		start += len(line)
		number++
	}
	f.matchBrackets()
	if f.Root.To = len(f.Tokens); f.Root.To > 0 {
		f.Root.adopt(&Decl{Span: f.Root.Span, Role: Hook})
	}
}

func (f *File) takeTokens(answer *syntax.Answer) {
	var newlines []int
	for i, c := range f.Text {
		if c == '\n' {
			newlines = append(newlines, i)
		}
	}
	lineOf := func(offset int) int {
		before, _ := slices.BinarySearch(newlines, offset)
		return before + 1
	}
	text, depth := string(f.Text), 0
	f.Tokens = make([]Token, 0, len(answer.Kinds))
	for i, kind := range []byte(answer.Kinds) {
		start, end := answer.Offsets[2*i], answer.Offsets[2*i+1]
		t := Token{Kind: String, Text: text[start:end], Start: start, End: end, Line: lineOf(start), EndLine: lineOf(end)}
		switch kind {
		case syntax.Indent:
			depth++
			continue
		case syntax.Dedent:
			depth--
			continue
		case syntax.Comment:
			f.Comments = append(f.Comments, t)
			continue
		case syntax.Docstring:
			t.Text = quotedText(t.Text)
			f.Comments = append(f.Comments, t)
			continue
		case syntax.Word:
			t.Kind = Word
		case syntax.Number:
			t.Kind = Number
		case syntax.Mark:
			t.Kind = Mark
		case syntax.Stop:
			t.Kind, t.Text = Mark, ";"
		case syntax.Line:
			t.Kind, t.Text = Indent, "\n"+strconv.Itoa(depth)
		case syntax.Quoted:
			t.Text = quotedText(t.Text)
		case syntax.Regexp:
			t.Text = "/" + t.Text
		case syntax.JSXText:
			t.Text = ">" + lineBreak.ReplaceAllString(t.Text, " ")
		case syntax.Markup:
			t.Text = "`" + t.Text
		}
		if n := len(f.Tokens); n > 0 && f.Language == Script {
			t.afterStop = strings.HasPrefix(strings.TrimSpace(text[f.Tokens[n-1].End:start]), ";")
		}
		f.Tokens = append(f.Tokens, t)
	}
}

// lineBreak matches what JSX reads as one space.
var lineBreak = regexp.MustCompile(`[ \t]*[\r\n][ \t\r\n]*`)

// quotedText returns the Text of a string's token, given the string as it is written.
func quotedText(written string) string {
	at := strings.IndexAny(written, "\"'`")
	prefix, quote := strings.ToLower(written[:at]), written[at:at+1]
	if triple := strings.Repeat(quote, 3); strings.HasPrefix(written[at:], triple) {
		quote = triple
	}
	content := written[at+len(quote) : len(written)-len(quote)]
	switch {
	case strings.Contains(prefix, "r"): // the backslash before a quote is part of a raw string
		return "`" + prefix + " " + strings.ReplaceAll(content, "\r\n", "\n")
	case prefix != "":
		return "`" + prefix + " " + unescaped.Replace(content)
	case quote == "`" && strings.Contains(content, "${"):
		return "`" + unescaped.Replace(content)
	}
	return `"` + unescaped.Replace(content)
}

var roles = map[string]Role{"named": Named, "import": Import, "hook": Hook, "test": Test, "group": Group}

func (f *File) takeDecls(parent *Decl, decls []syntax.Decl) {
	for _, from := range decls {
		d := &Decl{
			Span: Span{f.indexAt(from.Start), f.indexAt(from.End)},
			Role: roles[from.Role], Name: from.Name, Binds: slices.Clone(from.Binds), Modules: slices.Clone(from.Modules),
			Func: from.Func, Params: f.indexAt(from.Params), Body: f.indexAt(from.Body), parameters: from.Parameters,
			origins: from.Origins,
		}
		// A stop lies between two statements.
		if d.From < d.To && f.isStop(d.From) {
			d.From++
		}
		if d.From < d.To && f.isStop(d.To-1) {
			d.To--
		}
		if d.From >= d.To {
			continue // an empty statement
		}
		if from.Title != nil {
			title := f.Tokens[f.indexAt(*from.Title)]
			if d.Name = title.Text; title.Kind == String {
				d.Name = title.Value()
			}
		}
		f.takeDecls(parent.adopt(d), from.Children)
	}
}

func (f *File) isStop(i int) bool { return f.At(i) == ";" && f.Tokens[i].Start == f.Tokens[i].End }

// indexAt returns the index of the first token that starts at an offset or after it.
func (f *File) indexAt(offset int) int {
	i, _ := slices.BinarySearchFunc(f.Tokens, offset, func(t Token, offset int) int { return t.Start - offset })
	return i
}
