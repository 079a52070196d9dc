package branch

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang/source"
)

// continuations are the words with which more text can alter the statements before it.
var continuations = []string{"and", "or", "else", "elif", "except", "catch", "finally", "break", "continue", "return"}

// keepsAllChecks reports whether the text shows that a declaration of test code still checks all that it did.
// It may have another name and more rows, and a test may have more statements at its end, or more assertions anywhere.
func (b *Branch) keepsAllChecks(old, now *source.Decl) bool {
	if old == now || old.Role != now.Role || old.Name != now.Name && old.Role == source.Named {
		return old == now
	}
	oldRows, before := b.parts(old, true)
	rows, after := b.parts(now, false)
	if slices.ContainsFunc(oldRows, func(row string) bool { return !slices.Contains(rows, row) }) {
		return false
	}
	start, end := sharedEnds(before, after)
	if old.Role == source.Test && len(after) > len(before) && addsOnlyAssertions(before, after) {
		return true
	} else if start+end < len(before) {
		return false
	} else if len(before) == len(after) {
		return true
	}
	isCloser := func(t source.Token) bool { return t.Kind == source.Mark }
	isContinuation := func(t source.Token) bool { return slices.Contains(continuations, t.Text) }
	more, last := after[start:len(after)-end], after[max(start, 1)-1]
	startsStatement := more[0].Kind == source.Indent ||
		more[0].Kind == source.Word && more[0].Line > last.EndLine && slices.Contains([]string{")", "}", ";"}, last.Text)
	return old.Role == source.Test && startsStatement && !slices.ContainsFunc(more, isContinuation) &&
		!slices.ContainsFunc(before[start:], func(t source.Token) bool { return !isCloser(t) })
}

// assertion matches the tokens of a line, each with a space after it, if that is one assertion and nothing else.
var assertion = regexp.MustCompile(
	`^(\n\d+ )?(assert [^.=]|(self \. assert\w+|expect|(assert|require)( \. \w+)+) \()[^;{}]*(; )?$`)

// addsOnlyAssertions reports whether some tokens have the lines of others, and between those only whole assertions.
func addsOnlyAssertions(before, after []source.Token) bool {
	kept := byLine(before)
	for _, line := range byLine(after) {
		count := func(mark string) int { return strings.Count(line, mark+" ") }
		isWhole := count("(")+count("[") == count(")")+count("]")
		if len(kept) > 0 && line == kept[0] {
			kept = kept[1:]
		} else if !isWhole || !assertion.MatchString(line) {
			return false
		}
	}
	return len(kept) == 0
}

func byLine(tokens []source.Token) (lines []string) {
	for i, t := range tokens {
		if i == 0 || t.Line > tokens[i-1].EndLine {
			lines = append(lines, "")
		}
		lines[len(lines)-1] += t.Text + " "
	}
	return lines
}

// parts returns the keys of a declaration's rows, and its other tokens but for its name and its types.
// An old one gets the change's renames.
func (b *Branch) parts(d *source.Decl, isOld bool) (rows []string, rest []source.Token) {
	read := func(from, to int) (tokens []source.Token) {
		for i := from; i < to; i++ {
			t := d.File.Tokens[i]
			if isOld {
				t.Text = cmp.Or(b.renames.NewName(d.File, i), t.Text)
			}
			isName := d.Name != "" && (t.Text == d.Name || t.Text == `"`+d.Name) && (d.Body == 0 || i < d.Body)
			if !isName && !t.OfType {
				tokens = append(tokens, t)
			}
		}
		return tokens
	}
	at := d.Own().From
	for _, row := range d.Rows() {
		rows, rest = append(rows, source.Key(read(row.From, row.To))), append(rest, read(at, row.From)...)
		if at = row.To; d.File.At(at) == "," {
			at++
		}
	}
	return rows, append(rest, read(at, d.Own().To)...)
}

// sharedEnds counts the tokens that two lists have in common at their starts, and after those at their ends.
func sharedEnds(a, b []source.Token) (start, end int) {
	most := min(len(a), len(b))
	for start < most && a[start].Text == b[start].Text {
		start++
	}
	for start+end < most && a[len(a)-1-end].Text == b[len(b)-1-end].Text {
		end++
	}
	return start, end
}
