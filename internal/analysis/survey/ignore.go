package survey

import (
	"go/token"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/config/accepted"
	"github.com/plumbline-dev/plumbline/internal/config/ignore"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/explain"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
)

// ignored returns the reason that a comment gives for a finding's line, or "".
func (s *Survey) ignored(f Finding) (string, error) {
	text := s.Layout.Text(f.File)
	if !ignore.Mentioned(text) {
		return "", nil
	}
	ignores, err := ignore.Covering(f.File, text, f.Line)
	if parsed, broken := load.Parse(token.NewFileSet(), f.File, f.File, text); broken == nil && strings.HasSuffix(f.File, ".go") {
		ignores, err = explain.Ignores(parsed)
	}
	if err != nil {
		return "", err
	}
	for _, ignore := range ignores {
		if scope := accepted.Scope(ignore.Reason); ignore.First <= f.Line && f.Line <= ignore.Last && (scope == "" || scope == f.Kind) {
			return ignore.Reason, nil
		}
	}
	return "", nil
}
