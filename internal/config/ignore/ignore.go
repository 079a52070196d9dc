// Package ignore reads plumbline:ignore comments. How far one reaches is for its language to say.
package ignore

import (
	"bytes"
	"regexp"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

const word = "plumbline:ignore"

// directive matches such a comment in any language: what is before it on its line, and its reason.
var directive = regexp.MustCompile(`^(.*?)(?://|#|--|;|/\*|<!--|%) ?` + word + `(?:$|[\s:]+(.*?)\s*(?:\*/|-->)?$)`)

// Parse reads a comment that starts on a line. It returns nil for any other comment, and otherwise
// an ignore that covers that line. One that gives no reason is a [*report.UsageError].
func Parse(file string, line int, comment string) (*mutant.Ignore, error) {
	parts := directive.FindStringSubmatch(strings.TrimSpace(comment))
	if parts == nil || parts[1] != "" {
		return nil, nil
	} else if parts[2] == "" {
		return nil, report.Usagef("%s:%d: %s needs a reason after it", file, line, word)
	}
	return &mutant.Ignore{File: file, Line: line, Reason: parts[2], First: line, Last: line}, nil
}

// Mentioned reports whether a text could have such a comment.
func Mentioned(text []byte) bool { return bytes.Contains(text, []byte(word)) }

// Covering returns the ignores that cover a line of a file that is not parsed:
// one on the line above that stands by itself, and one on that line.
func Covering(file string, text []byte, line int) (found []mutant.Ignore, _ error) {
	lines := strings.Split(string(text), "\n")
	for at := max(1, line-1); at <= min(line, len(lines)); at++ {
		own := strings.TrimSpace(lines[at-1])
		parts := directive.FindStringSubmatch(own)
		if parts == nil || at < line && parts[1] != "" {
			continue
		}
		ignore, err := Parse(file, at, own[len(parts[1]):])
		if err != nil {
			return nil, err
		}
		ignore.Last = line
		found = append(found, *ignore)
	}
	return found, nil
}
