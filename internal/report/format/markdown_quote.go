package format

import (
	"regexp"
	"strings"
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

// prose quotes a sentence:
//
//	ask @ann about <b>  =>  ask `@ann` about `<b>`
func prose(s string) string {
	var out, odd []string
	flush := func() {
		if len(odd) > 0 {
			out, odd = append(out, span(strings.Join(odd, " "))), nil
		}
	}
	for word := range strings.FieldsSeq(clip(inert(oneLine(s)), maxProse)) {
		if plainWord.MatchString(word) {
			flush()
			out = append(out, word)
		} else {
			odd = append(odd, word)
		}
	}
	flush()
	return strings.Join(out, " ")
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
	var body strings.Builder
	for _, line := range lines {
		body.WriteString(clip(longRun.Replace(inert(line)), maxCodeLine) + "\n")
	}
	fence := longerRun(body.String(), 3)
	return fence + language + "\n" + body.String() + fence + "\n\n"
}

// longerRun returns more backticks than s has in a row, and at least least.
func longerRun(s string, least int) string {
	for _, run := range backticks.FindAllString(s, -1) {
		least = max(least, len(run)+1)
	}
	return strings.Repeat("`", least)
}
