package source

import (
	"regexp"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/config/ignore"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

// Ignores returns a file's ignore comments, by its indentation. One after code covers that line. One on a line of its
// own covers the line below, with all that is indented under it.
func (f *File) Ignores() (found []mutant.Ignore, err error) {
	lines := strings.Split(string(f.Text), "\n")
	for _, comment := range f.Comments {
		text := string(f.Text[comment.Start:comment.End])
		parsed, err := ignore.Parse(f.Path, comment.Line, text)
		if err != nil {
			return nil, err
		} else if parsed == nil {
			continue
		}
		if strings.HasPrefix(strings.TrimSpace(lines[comment.Line-1]), text[:2]) {
			parsed.Last = blockBelow(lines, comment.Line)
		}
		found = append(found, *parsed)
	}
	return found, nil
}

// blockBelow returns the last line of what starts below a line.
func blockBelow(lines []string, line int) (last int) {
	depth := func(text string) int { return len(text) - len(strings.TrimLeft(text, " \t")) }
	own := depth(lines[line-1])
	started := false
	for last = line; line < len(lines); line++ {
		text := strings.TrimRight(lines[line], " \t\r")
		switch code := strings.TrimSpace(text); {
		case code == "" && !started:
			return last
		case code == "":
			continue
		case !started:
			started = !strings.ContainsAny(code[:1], "@#/") // a decorator or a comment
		case depth(text) < own || depth(text) == own && !continuation.MatchString(code):
			return last
		}
		last = line + 1
	}
	return last
}

// continuation matches a line that goes on with the statement above, though it is not indented.
var continuation = regexp.MustCompile(`^([)\]}]|(else|elif|except|finally)\b)`)
