package engine

import (
	"regexp"
	"slices"
	"strings"
)

// SkipExactly returns the alternative of --skip for the test of a full name, or for a test file.
func SkipExactly(name string) string { return "^" + regexp.QuoteMeta(name) + "$" }

// withoutSkipped takes the files that --skip names exactly out of a list, and out of the copies.
// Their tests may be past choosing, if they do not load.
func (e *Engine) withoutSkipped(files []string) []string {
	return slices.DeleteFunc(files, func(file string) bool {
		skipped := e.Skip != "" && strings.Contains("|"+e.Skip+"|", "|"+SkipExactly(file)+"|")
		if skipped {
			e.copyExtras.Skip = append(e.copyExtras.Skip, e.Repo.Path(file))
		}
		return skipped
	})
}
