package source

import (
	"bytes"
	"regexp"
	"strconv"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/textfile"
)

// Scan returns the rough tokens of any text, such as a fragment of code, and starts no parser.
//
// In Python and JavaScript it can be wrong about where a string or a comment ends, so equal tokens do not show that
// two texts mean the same. Mutant ids are made from the [Key] of these tokens, so its rules must not change.
func Scan(file string, text []byte) []Token {
	f := &File{Path: file, Language: LanguageOf(file), Text: text}
	f.scanAny()
	return f.Tokens
}

func (f *File) scanAny() {
	switch f.Language {
	case Data:
		f.scanLines()
	case Go:
		f.scanGo()
	default:
		f.scan()
	}
	f.dropFormatting()
}

// dropFormatting removes the semicolons, last commas and docstrings that formatters and writers come and go with.
func (f *File) dropFormatting() {
	f.matchBrackets()
	endsLine := func(i int) bool { return i+1 == len(f.Tokens) || f.Tokens[i+1].Kind == Indent }
	drop := map[int]bool{}
	for i, t := range f.Tokens {
		switch end := f.closer[i]; {
		case t.Text == ";" && (f.Language == Script || f.Language == Go):
			if drop[i] = true; i+1 < len(f.Tokens) {
				f.Tokens[i+1].afterStop = true
			}
		case end > 0 && f.At(end-1) == ",":
			drop[end-1] = f.Language != Python || !f.opensTupleOfOne(i)
		case t.Kind == Indent && i+1 < len(f.Tokens) && f.Tokens[i+1].Kind == String && endsLine(i+1):
			drop[i], drop[i+1] = true, true
		}
	}
	kept := f.Tokens[:0]
	for i, t := range f.Tokens {
		if !drop[i] {
			kept = append(kept, t)
		}
	}
	f.Tokens = kept
	f.matchBrackets()
}

// opensTupleOfOne tells Python's (a,) and x[a,] from f(a,) and [a,].
func (f *File) opensTupleOfOne(open int) bool {
	const keywords = "in return yield from case elif while is not and or if else assert"
	afterValue := f.IsWord(open-1) && !among(f.At(open-1), keywords) || closes(f.At(open-1))
	tuple := f.At(open) == "(" && !afterValue || f.At(open) == "[" && afterValue
	return tuple && f.Find(open+1, f.closer[open], ",") == f.closer[open]-1
}

// A lexer cuts any language but Go into rough tokens.
type lexer struct {
	*File
	at, line int
	depth    int   // of brackets
	fresh    bool  // no token of this logical line has been seen
	indents  []int // the widths of Python's open blocks
}

var (
	operator = regexp.MustCompile(
		`^(\.\.\.|===|!==|\*\*=?|//=?|&&=?|\|\|=?|\?\?=?|\?\.|=>|->|\+\+|--|[-+*/%&|^<>=!:]=|<<)`)
	stringPrefix = regexp.MustCompile(`^(?i)[rbfut]{1,2}$`)
	expression   = regexp.MustCompile(`^/(?:[^/\\\[\n]|\\.|\[(?:[^\]\\\n]|\\.)*\])+/[a-z]*`)
	unescaped    = strings.NewReplacer(`\\`, `\\`, `\'`, `'`, `\"`, `"`, "\r\n", "\n")
)

func (f *File) scan() {
	s := &lexer{File: f, at: textfile.Start(f.Text), line: 1, fresh: true}
	for s.at < len(s.Text) {
		s.step()
	}
}

// scanLines makes a token of each line of a file that is not code.
func (f *File) scanLines() {
	at := 0
	for line := range bytes.Lines(f.Text) {
		n := len(f.Tokens) + 1
		t := Token{Kind: String, Text: `"` + string(line), Start: at, End: at + len(line), Line: n, EndLine: n}
		f.Tokens = append(f.Tokens, t)
		at += len(line)
	}
}

func (s *lexer) step() {
	rest := s.Text[s.at:]
	slashes := s.Language == Script || s.Language == Braces
	shebang := s.at == 0 && bytes.HasPrefix(rest, []byte("#!"))
	switch c := rest[0]; {
	case c == '\n':
		s.at, s.line, s.fresh = s.at+1, s.line+1, s.fresh || s.depth == 0
	case c == '\\' && len(bytes.TrimSpace(rest[1:lineEnd(rest)])) == 0:
		s.at, s.line = s.at+min(lineEnd(rest)+1, len(rest)), s.line+1
	case c <= ' ':
		s.at++
	case s.inProse(rest):
		s.add(Mark, string(c), 1)
	case slashes && bytes.HasPrefix(rest, []byte("//")), c == '#' && (!slashes || shebang):
		s.comment(lineEnd(rest))
	case slashes && bytes.HasPrefix(rest, []byte("/*")):
		_, after, _ := bytes.Cut(rest[2:], []byte("*/"))
		s.comment(len(rest) - len(after))
	case c == '"' || c == '\'' || c == '`':
		s.quoted(0)
	case inWord(c):
		s.word(rest)
	case c == '/' && s.Language == Script && s.expectsValue() && expression.Match(rest[:lineEnd(rest)]):
		found := expression.Find(rest[:lineEnd(rest)])
		s.add(String, "/"+string(found), len(found))
	default:
		n := max(1, len(operator.Find(rest[:min(3, len(rest))])))
		s.add(Mark, string(rest[:n]), n)
		if opens(string(c)) {
			s.depth++
		} else if closes(string(c)) {
			s.depth = max(0, s.depth-1)
		}
	}
}

// inProse reports whether what looks like the start of a string or a comment is
// part of a word: "don't" and "https://" in the text of JSX, or "$#" in a shell.
func (s *lexer) inProse(rest []byte) bool {
	n := len(s.Tokens)
	if n == 0 || s.Tokens[n-1].End != s.at {
		return false
	}
	switch last := s.Tokens[n-1]; {
	case s.Language == Hashes:
		return rest[0] == '#'
	case s.Language != Script:
		return false
	case rest[0] == '\'':
		const beforeString = "return case typeof in of from import export default else do throw void yield await as extends"
		return last.Kind == Word && !among(last.Text, beforeString)
	default:
		inURL := last.Text == ":" && among(s.At(n-2), "http https") || last.Text == "/" && s.At(n-2) == ":"
		return rest[0] == '/' && inURL
	}
}

func lineEnd(text []byte) int {
	line, _, _ := bytes.Cut(text, []byte("\n"))
	return len(line)
}

func inWord(c byte) bool {
	return c == '_' || c == '$' || c >= 0x80 || c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z'
}

// expectsValue tells a regular expression from a division, and from a closing tag.
func (s *lexer) expectsValue() bool {
	if len(s.Tokens) == 0 {
		return true
	}
	last := s.Tokens[len(s.Tokens)-1]
	isOperator := last.Kind == Mark && !closes(last.Text) && !among(last.Text, "< ++ -- !")
	isNot := last.Text == "!" && !s.IsWord(len(s.Tokens)-2)
	return isOperator || isNot || among(last.Text, "return typeof case of in await")
}

func (s *lexer) word(rest []byte) {
	n := 1
	for n < len(rest) && inWord(rest[n]) {
		n++
	}
	switch {
	case s.Language == Python && n < len(rest) && (rest[n] == '"' || rest[n] == '\'') && stringPrefix.Match(rest[:n]):
		s.quoted(n)
	case rest[0] >= '0' && rest[0] <= '9':
		s.add(Number, string(rest[:n]), n)
	default:
		s.add(Word, string(rest[:n]), n)
	}
}

// quoted takes a string. A quote mark that is not closed on its line, as in the text of JSX, is a mark.
func (s *lexer) quoted(prefix int) {
	rest := s.Text[s.at+prefix:]
	quote := rest[:1]
	if triple := bytes.Repeat(quote, 3); s.Language != Script && bytes.HasPrefix(rest, triple) {
		quote = triple
	}
	for i := len(quote); i < len(rest) && (rest[i] != '\n' || len(quote) == 3 || quote[0] == '`'); i++ {
		switch {
		case rest[i] == '\\':
			if i++; bytes.HasPrefix(rest[i:], []byte("\r\n")) {
				i++
			}
		case quote[0] == '`' && bytes.HasPrefix(rest[i:], []byte("${")):
			i = holeEnd(rest, i+1)
		case bytes.HasPrefix(rest[i:], quote):
			mark, content := `"`, unescaped.Replace(string(rest[len(quote):i]))
			if letters := strings.ToLower(string(s.Text[s.at : s.at+prefix])); letters != "" {
				mark, content = "`", letters+" "+content
			} else if quote[0] == '`' && strings.Contains(content, "${") || s.Language == Hashes && quote[0] != '\'' {
				mark = "`"
			}
			s.add(String, mark+content, prefix+i+len(quote))
			return
		}
	}
	s.add(Mark, string(s.Text[s.at:s.at+prefix+1]), prefix+1)
}

var plainString = regexp.MustCompile(`^('([^'\\\n]|\\.)*'|"([^"\\\n]|\\.)*")`)

// holeEnd returns the index of the brace that closes a template's hole, or else the length of the text.
func holeEnd(text []byte, brace int) int {
	open := []byte{'{'} // braces and backquotes
	for i := brace + 1; i < len(text); i++ {
		switch c, inTemplate := text[i], open[len(open)-1] == '`'; {
		case c == '\\':
			i++
		case inTemplate && c == '`', !inTemplate && c == '}':
			if open = open[:len(open)-1]; len(open) == 0 {
				return i
			}
		case inTemplate:
			if bytes.HasPrefix(text[i:], []byte("${")) {
				open, i = append(open, '{'), i+1
			}
		case c == '{', c == '`':
			open = append(open, c)
		case c == '/' && bytes.IndexByte([]byte("(,="), text[i-1]) >= 0:
			i += max(0, len(expression.Find(text[i:i+lineEnd(text[i:])]))-1)
		case c == '"', c == '\'':
			i += max(0, len(plainString.Find(text[i:i+lineEnd(text[i:])]))-1)
		}
	}
	return len(text)
}

func (s *lexer) take(kind Kind, text string, n int) Token {
	t := Token{Kind: kind, Text: text, Start: s.at, End: s.at + n, Line: s.line}
	s.line += bytes.Count(s.Text[t.Start:t.End], []byte("\n"))
	s.at, t.EndLine = t.End, s.line
	return t
}

func (s *lexer) comment(n int) {
	s.Comments = append(s.Comments, s.take(String, string(s.Text[s.at:s.at+n]), n))
}

func (s *lexer) add(kind Kind, text string, n int) {
	if s.fresh && s.Language == Python {
		width := s.at - bytes.LastIndexByte(s.Text[:s.at], '\n') - 1
		if len(s.Tokens) == 0 {
			width = 0
		}
		for len(s.indents) > 0 && s.indents[len(s.indents)-1] >= width {
			s.indents = s.indents[:len(s.indents)-1]
		}
		s.Tokens = append(s.Tokens, s.take(Indent, "\n"+strconv.Itoa(len(s.indents)), 0))
		s.indents = append(s.indents, width)
	}
	s.fresh = false
	s.Tokens = append(s.Tokens, s.take(kind, text, n))
}
