package survey

import (
	"go/token"
	"regexp"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/config/accepted"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/explain"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

// comment matches an ignore comment in any language: what is before it on its line, and its reason.
var comment = regexp.MustCompile(`^(.*?)(?://|#|--|;|/\*|<!--|%) ?plumbline:ignore(?:$|[\s:]+(.*?)\s*(?:\*/|-->)?\s*$)`)

// ignored returns the reason that a comment gives for a finding's line, or "".
func (s *Survey) ignored(f Finding) (string, error) {
	text := s.Layout.Text(f.File)
	if !strings.Contains(string(text), "plumbline:ignore") {
		return "", nil
	}
	var ignores []mutant.Ignore
	if parsed, err := load.Parse(token.NewFileSet(), f.File, f.File, text); err == nil && strings.HasSuffix(f.File, ".go") {
		if ignores, err = explain.Ignores(parsed); err != nil {
			return "", err
		}
	} else {
		for i, line := range strings.Split(string(text), "\n") {
			parts := comment.FindStringSubmatch(strings.TrimRight(line, "\r"))
			if parts == nil {
				continue
			}
			ignore := mutant.Ignore{Reason: parts[2], First: i + 1, Last: i + 1}
			if strings.TrimSpace(parts[1]) == "" {
				ignore.Last++
			}
			if ignore.Reason == "" && ignore.First <= f.Line && f.Line <= ignore.Last {
				return "", report.Usagef("%s:%d: plumbline:ignore needs a reason after it", f.File, i+1)
			}
			ignores = append(ignores, ignore)
		}
	}
	for _, ignore := range ignores {
		if scope := accepted.Scope(ignore.Reason); ignore.First <= f.Line && f.Line <= ignore.Last && (scope == "" || scope == f.Kind) {
			return ignore.Reason, nil
		}
	}
	return "", nil
}
