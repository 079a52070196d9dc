package format

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Backslashes do not stop GitHub from making links of @names, #123 and bare
// addresses. It leaves code alone, so all but plain words is written as code.

const (
	maxProse    = 500 // characters
	maxCodeLine = 240
)

var (
	plainWord = regexp.MustCompile(`^[("']?(\pL[\pL\pM]*(['-]\pL[\pL\pM]*)*|\d{1,6}(\.\d+)?%?)[)"',.;:?!]*$`)
	backticks = regexp.MustCompile("`+")
	// GitHub's parser takes no quote of more than 80 backticks, so long runs are broken up.
	longRun = strings.NewReplacer(strings.Repeat("`", 20), strings.Repeat("`", 19)+`\x60`)
)

// prose quotes a sentence. Each of some pieces of source text stays whole, with its spaces.
//
//	ask @ann about <b>  =>  ask `@ann` about `<b>`
func prose(s string, quotes ...string) string {
	var out, odd []string
	flush := func() {
		if len(odd) > 0 {
			out, odd = append(out, span(strings.Join(odd, " "))), nil
		}
	}
	for room := maxProse; room > 0; {
		if s = strings.TrimLeftFunc(s, unicode.IsSpace); s == "" {
			break
		}
		piece, marks, quoted := nextPiece(s, quotes)
		s = s[len(piece)+len(marks):]
		piece = clip(inert(piece), max(room, 10))
		switch room -= utf8.RuneCountInString(piece) + len(marks) + 1; {
		case quoted:
			flush()
			out = append(out, span(piece)+marks)
		case plainWord.MatchString(piece):
			flush()
			out = append(out, piece)
		default:
			odd = append(odd, piece)
		}
	}
	if flush(); s != "" {
		out = append(out, "...")
	}
	return strings.Join(out, " ")
}

var afterQuote = regexp.MustCompile(`^([.,;:]?)(?:\s|$)`)

// nextPiece returns the longest quote that a text starts with, and the punctuation after it; or else its first word.
func nextPiece(s string, quotes []string) (piece, marks string, quoted bool) {
	for _, quote := range quotes {
		if rest, ok := strings.CutPrefix(s, quote); ok && len(quote) > len(piece) {
			if end := afterQuote.FindStringSubmatch(rest); end != nil {
				piece, marks, quoted = quote, end[1], true
			}
		}
	}
	if end := strings.IndexFunc(s, unicode.IsSpace); !quoted && end >= 0 {
		piece = s[:end]
	} else if !quoted {
		piece = s
	}
	return piece, marks, quoted
}

// code quotes s as code within a line.
func code(s string) string {
	if s = strings.TrimSpace(s); s == "" {
		return ""
	}
	return span(clip(inert(s), maxProse))
}

func span(s string) string {
	if !strings.Contains(s, "`") {
		return "`" + s + "`"
	}
	s = longRun.Replace(s)
	quote := longerRun(s, 1)
	return quote + " " + s + " " + quote
}

// fenced quotes lines as a block of code.
func fenced(language string, lines []string) string {
	if len(lines) == 0 {
		return ""
	}
	return fence(language, quotedLines(lines, maxCodeLine))
}

// quotedLines returns the body of such a block, with lines of at most width characters.
func quotedLines(lines []string, width int) string {
	var body strings.Builder
	for _, line := range lines {
		body.WriteString(clip(longRun.Replace(inert(line)), width) + "\n")
	}
	return body.String()
}

// fence puts marks around a body, which no line of it can close.
func fence(language, body string) string {
	marks := longerRun(body, 3)
	return marks + language + "\n" + body + marks + "\n\n"
}

// longerRun returns more backticks than s has in a row, and at least least.
func longerRun(s string, least int) string {
	for _, run := range backticks.FindAllString(s, -1) {
		least = max(least, len(run)+1)
	}
	return strings.Repeat("`", least)
}
