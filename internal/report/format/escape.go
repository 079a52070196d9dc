package format

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A CI runner obeys "##[name]" anywhere in a line of its log (GitHub; Azure and
// TeamCity put a word before the bracket), and "::name::" at the start of one.
var bracketCommand = regexp.MustCompile(`(##[a-z]*)\[`)

// hidden reports whether r steers a terminal or the direction of text, or cannot be seen.
func hidden(r rune) bool {
	if r < utf8.RuneSelf {
		return r < ' ' && r != '\t' || r == 0x7f
	}
	return unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp)
}

// inert returns s as one line that no terminal or CI runner acts on. What they
// would act on is spelled as in a Go string: \x1b, \u202e, ##\x5b.
func inert(s string) string {
	var out strings.Builder
	for s != "" {
		r, size := utf8.DecodeRuneInString(s)
		if hidden(r) || r == utf8.RuneError && size == 1 {
			out.WriteString(strings.Trim(strconv.QuoteToASCII(s[:size]), `"`))
		} else {
			out.WriteString(s[:size])
		}
		s = s[size:]
	}
	line := bracketCommand.ReplaceAllString(out.String(), `${1}\x5b`)
	if strings.HasPrefix(strings.TrimSpace(line), "::") {
		line = strings.Replace(line, ":", `\x3a`, 1)
	}
	return line
}

// inertLines is [inert] for text that keeps its line breaks.
func inertLines(s string) string {
	lines := splitLines(s)
	for i, line := range lines {
		lines[i] = inert(line)
	}
	return strings.Join(lines, "\n")
}

func splitLines(s string) []string {
	var lines []string
	for line := range strings.Lines(s) {
		lines = append(lines, strings.TrimRight(line, "\r\n"))
	}
	return lines
}

// clip shortens s to at most width characters.
func clip(s string, width int) string {
	count, cut := 0, 0
	for i := range s {
		if count == width-3 {
			cut = i
		}
		if count++; count > width {
			return s[:cut] + "..."
		}
	}
	return s
}
