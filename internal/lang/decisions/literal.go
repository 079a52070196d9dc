package decisions

import (
	"bytes"
	"math/big"
	"regexp"
	"strconv"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang/source"
)

// A Kind is a class of literals.
type Kind int

const (
	Text Kind = iota
	Number
	Constant // true, false or nothing
)

// A Literal is a value that is written out. Equal values have equal texts, however they are written; a number has no
// sign, and a regular expression is the text that it spells.
type Literal struct {
	Kind  Kind
	Value string
	At    int // the index of its token
}

var (
	holes     = regexp.MustCompile(`\$?\{[^{}]+\}`)
	escape    = regexp.MustCompile(`\\(x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|.)`)
	class     = regexp.MustCompile(`\\[dDwWsSp]`)
	prefix    = regexp.MustCompile("^`([rbfu]{1,2}) ")
	constants = map[string]string{
		"true": "true", "True": "true", "false": "false", "False": "false",
		"nil": "nil", "None": "nil", "null": "nil", "undefined": "nil",
	}
)

func isTemplate(t source.Token) bool {
	if letters := prefix.FindString(t.Text); letters != "" {
		return strings.Contains(letters, "f") && holes.MatchString(t.Text)
	}
	return t.Kind == source.String && t.Text[0] == '`'
}

// LiteralAt returns the literal that a token is.
func (f *File) LiteralAt(i int) (_ Literal, found bool) { return literalOf(f.Language, f.Tokens[i], i) }

func literalOf(language source.Language, t source.Token, at int) (_ Literal, found bool) {
	switch {
	case t.OfType || isTemplate(t):
	case t.Kind == source.Word:
		return Literal{Constant, constants[t.Text], at}, constants[t.Text] != ""
	case t.Kind == source.Number && t.Text[0] == '\'':
		return Literal{Text, unescape(strings.Trim(t.Text, "'")), at}, true
	case t.Kind == source.Number:
		digits := strings.TrimSuffix(t.Text, "n")
		if n, ok := new(big.Int).SetString(digits, 0); ok {
			return Literal{Number, n.String(), at}, true
		}
		n, err := strconv.ParseFloat(digits, 64)
		return Literal{Number, strconv.FormatFloat(n, 'f', -1, 64), at}, err == nil
	case t.Kind != source.String:
	case t.Text[0] == '/':
		pattern := t.Text[2:max(2, strings.LastIndexByte(t.Text, '/'))]
		return Literal{Text, unanchored(pattern), at}, isPlain(pattern)
	default:
		letters := prefix.FindString(t.Text)
		value := t.Text[max(1, len(letters)):]
		if strings.HasPrefix(value, "^") && strings.HasSuffix(value, "$") {
			return Literal{Text, unanchored(value), at}, isPlain(value)
		} else if language != source.Go && !strings.Contains(letters, "r") {
			value = unescape(value)
		}
		return Literal{Text, value, at}, true
	}
	return Literal{}, false
}

// isPlain reports whether a regular expression has no choices, classes or repeats.
func isPlain(pattern string) bool {
	return !strings.ContainsAny(escape.ReplaceAllString(pattern, ""), "|[*+{") && !class.MatchString(pattern)
}

func unanchored(pattern string) string {
	return unescape(strings.TrimSuffix(strings.TrimPrefix(pattern, "^"), "$"))
}

func unescape(text string) string {
	return escape.ReplaceAllStringFunc(text, func(sequence string) string {
		if value, err := strconv.Unquote(`"` + sequence + `"`); err == nil {
			return value
		}
		return sequence[1:]
	})
}

// A Spelling is a literal in a file that has only been scanned.
type Spelling struct {
	Literal
	Line int
	// Compared is set if it stands where a test says what it expects, or what it is called.
	Compared bool
}

var comparesOrNames = regexp.MustCompile(`^(to[A-Z]\w*|(assert)?(Strict|Deep|deep|strict)*[eE]quals?|Errorf?|Fatalf?|` +
	`Run|it|test|describe)$`)

// Spellings returns the literals of a test file, or of a data file such as JSON. It starts no parser.
func Spellings(file string, text []byte) (all []Spelling) {
	if source.LanguageOf(file) == source.Data {
		file += ".js"
	}
	f := Read(&source.File{Language: source.LanguageOf(file), Tokens: source.Scan(file, text)})
	for i := 0; i < len(f.Tokens); i++ {
		t, first := f.Tokens[i], i
		// The scanner leaves a fraction in three tokens.
		if t.Kind == source.Number && f.At(i+1) == "." && i+2 < len(f.Tokens) && f.Tokens[i+2].Kind == source.Number {
			t.Text, i = t.Text+"."+f.At(i+2), i+2
		}
		if literal, found := literalOf(f.Language, t, first); found {
			compared := f.Is(first-1, "== === != !==") || comparesOrNames.MatchString(f.At(f.parent[i]-1))
			all = append(all, Spelling{literal, t.Line, compared})
		}
	}
	return all
}

// Quotes reports whether some text has a value in quote marks.
func Quotes(text []byte, value string) bool {
	for _, mark := range []string{`"`, "'", "`"} {
		if bytes.Contains(text, []byte(mark+value+mark)) {
			return true
		}
	}
	return false
}
