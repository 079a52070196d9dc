// Package source reads a source file far enough to compare it with another
// version: its tokens without comments and formatting, and an outline of its
// declarations and tests.
//
// Go, Python and JavaScript are read by real parsers; see package syntax for the
// last two. Other languages get rough tokens, from [Scan], and no outline.
// Which tests exist, and how they fare, is always the runner's word.
package source

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang/source/syntax"
)

// A Language is a family of source files that are read alike.
type Language int

const (
	Data Language = iota // not code
	Go
	Python
	Script // JavaScript and TypeScript
	Braces // another language with // and /* comments
	Hashes // another language with # comments
)

var extensions = map[Language]string{
	Go: "go", Python: "py", Script: "js jsx mjs cjs ts tsx mts cts vue svelte",
	Braces: "java kt scala groovy c h cc cpp cxx hpp cs rs swift php dart zig m",
	Hashes: "rb sh bash bats pl pm ex exs r jl tcl",
}

// Extensions returns those of a language's files, without the dot.
func Extensions(l Language) []string { return strings.Fields(extensions[l]) }

// LanguageOf goes by a file's name.
func LanguageOf(file string) Language {
	extension := strings.TrimPrefix(path.Ext(file), ".")
	for language, list := range extensions {
		if slices.Contains(strings.Fields(list), extension) {
			return language
		}
	}
	return Data
}

var interpreter = regexp.MustCompile(`^#!.*\b(python|node)`)

// NameAsCode returns a file's name with the extension that its first line calls for, if it has none.
func NameAsCode(file string, text []byte) string {
	if found := interpreter.FindSubmatch(text); found != nil && path.Ext(file) == "" {
		return file + map[string]string{"python": ".py", "node": ".js"}[string(found[1])]
	}
	return file
}

// A Kind is a class of tokens.
type Kind int

const (
	Word Kind = iota
	Number
	String // its Text is a quote mark and the content, whatever quotes the source has
	Mark
	Indent // starts each of Python's logical lines; its Text is a newline and the depth
)

// A Token is a piece of source that matters to what the code does.
type Token struct {
	Kind          Kind
	Text          string
	Start, End    int // in bytes
	Line, EndLine int
	OfType        bool // it only says what type something has, in Python or TypeScript
	afterStop     bool // a semicolon comes before it
}

// Value returns a string's content, with its escapes as they are written.
func (t Token) Value() string { return t.Text[1:] }

// A File is one version of a file.
type File struct {
	Path     string // from the repository's root, with forward slashes
	Language Language
	Text     []byte
	Tokens   []Token
	Comments []Token
	Root     *Decl // stands for the whole file
	Broken   bool  // it does not parse, or its parser cannot run; its outline is not to be relied on
	Err      error // why it is broken

	parser  *Parser
	imports []string
	closer  []int // for each opening bracket, the index of the one that closes it
	rows    []Span
}

// A Span is a range of tokens.
type Span struct{ From, To int }

// A Parser reads the files of one repository, each with the interpreter that the project has for it.
// It is safe for concurrent use.
type Parser struct{ project syntax.Project }

// NewParser returns the parser for the repository in a folder. It starts no process yet.
func NewParser(root string) *Parser { return &Parser{syntax.Project{Root: root}} }

// Project returns what chooses and asks the interpreters.
func (p *Parser) Project() *syntax.Project { return &p.project }

// Parse reads a file of no known repository: Python is that of the active environment, or on PATH.
func Parse(file string, text []byte) *File { return NewParser("").Parse(file, text) }

// Parse reads a file. It never fails: what it cannot make out is [File.Broken].
func (p *Parser) Parse(file string, text []byte) *File {
	f := &File{Path: file, Language: LanguageOf(file), Text: text, parser: p}
	f.Root = &Decl{File: f, Role: Group}
	if f.Language == Python || f.Language == Script {
		f.askParser()
	} else {
		f.scanAny()
		f.Root.To = len(f.Tokens)
	}
	if f.Language == Go {
		f.outlineGo()
	}
	f.Root.giveKeys()
	f.findRows()
	return f
}

// At returns the text of a token, or "" past either end.
func (f *File) At(i int) string {
	if i < 0 || i >= len(f.Tokens) {
		return ""
	}
	return f.Tokens[i].Text
}

// IsWord reports whether there is a word at an index.
func (f *File) IsWord(i int) bool { return i >= 0 && i < len(f.Tokens) && f.Tokens[i].Kind == Word }

// Next returns the index after a token, or after the brackets that it opens.
func (f *File) Next(i int) int { return max(i, f.closer[i]) + 1 }

// Find returns the first token of a range, outside brackets, that has one of the texts; or else to.
func (f *File) Find(from, to int, texts ...string) int {
	for i := from; i < to; i = f.Next(i) {
		if slices.Contains(texts, f.At(i)) {
			return i
		}
	}
	return to
}

// Split cuts a range at its commas outside brackets.
func (f *File) Split(from, to int) (parts []Span) {
	for from < to {
		end := f.Find(from, to, ",")
		if end > from {
			parts = append(parts, Span{from, end})
		}
		from = end + 1
	}
	return parts
}

// Source returns the text of a range as it is written.
func (f *File) Source(from, to int) string {
	if from >= to {
		return ""
	}
	return string(f.Text[f.Tokens[from].Start:f.Tokens[to-1].End])
}

// On returns the tokens that lie on some lines, from first up to end.
func (f *File) On(first, end int) Span {
	from, _ := slices.BinarySearchFunc(f.Tokens, first, func(t Token, line int) int { return t.EndLine - line })
	to, _ := slices.BinarySearchFunc(f.Tokens, end, func(t Token, line int) int { return t.Line - line })
	return Span{from, max(from, to)}
}

// Key is equal for two lists of tokens that differ at most in formatting.
func Key(tokens []Token) string {
	var key strings.Builder
	for _, t := range tokens {
		key.WriteString(t.Text)
		key.WriteByte(0)
	}
	return key.String()
}

func (f *File) matchBrackets() {
	f.closer = make([]int, len(f.Tokens))
	var open []int
	for i, t := range f.Tokens {
		if t.Kind != Mark {
			continue
		}
		if opens(t.Text) {
			open = append(open, i)
		} else if closes(t.Text) && len(open) > 0 {
			f.closer[open[len(open)-1]], open = i, open[:len(open)-1]
		}
	}
}

func opens(text string) bool  { return text == "(" || text == "[" || text == "{" }
func closes(text string) bool { return text == ")" || text == "]" || text == "}" }

// among reports whether a word is in a list of them with spaces between.
func among(word, list string) bool {
	return word != "" && !strings.Contains(word, " ") && strings.Contains(" "+list+" ", " "+word+" ")
}
