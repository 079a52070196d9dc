package format

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/report"
)

const (
	filesHeading = "Failures  Notes  Caught  Missed  File"
	maxFiles     = 20
)

// filesTable sums up a whole project's mutants by file, those with most failures first.
// There is none for a single file. Path rewrites a path from the root.
func filesTable(r *report.Report, path func(string) string) []string {
	type sums struct{ failures, notes, caught, missed int }
	files := map[string]sums{}
	for _, m := range r.Mutants {
		s := files[m.File]
		if m.Status.Detected() {
			s.caught++
		} else if m.Status.Missed() && !m.Excused() && !isEquivalent(m) {
			s.missed++
		} else {
			continue
		}
		files[m.File] = s
	}
	if r.Command != "mutate" || isChange(r) || len(files) < 2 {
		return nil
	}
	for _, f := range r.Findings {
		if s, known := files[f.File]; known {
			if fails(f) {
				s.failures++
			} else {
				s.notes++
			}
			files[f.File] = s
		}
	}
	names := slices.SortedFunc(maps.Keys(files), func(a, b string) int {
		return cmp.Or(files[b].failures-files[a].failures, files[b].missed-files[a].missed, cmp.Compare(a, b))
	})
	rows := []string{filesHeading}
	add := func(s sums, name string) {
		rows = append(rows, fmt.Sprintf("%8d %6d %7d %7d  %s", s.failures, s.notes, s.caught, s.missed, name))
	}
	var rest sums
	for i, name := range names {
		if s := files[name]; i < maxFiles {
			add(s, path(name))
		} else {
			rest = sums{rest.failures + s.failures, rest.notes + s.notes, rest.caught + s.caught, rest.missed + s.missed}
		}
	}
	if len(names) > maxFiles {
		add(rest, "in "+report.Count(len(names)-maxFiles, "more file"))
	}
	return rows
}
