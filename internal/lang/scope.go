package lang

import (
	"context"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// A Scope is what one run of audit or blindspots looks at, and what its analyzers have found.
type Scope struct {
	*Env
	// Patterns choose packages of the module that the user stands in. With none, every project is looked at.
	Patterns []string
	// Paths are those of the patterns that name a file or a folder, from the root.
	Paths []string
	// Files, unless it is nil, narrows a recording to the projects that have one of them.
	Files []string
	// Changes has those of --since, by their files' new paths. Without that it is nil.
	Changes map[string]workspace.Change
	// Record runs suites on code that has probes in it, and returns their tests. A test that fails with no probes too
	// is an error. One that fails only with them is listed as not checked.
	Record func(ctx context.Context, probed layout.Variant, suites []*Suite) ([]runner.Test, error)

	Diagnostics []Diagnostic
	Problems    []string // what kept an analyzer from a part of its work
	// LeftOutSuites is set by a language that did not record some suites, since the change does not concern them.
	LeftOutSuites bool

	rules map[string]ruleTries // by name
}

// A Span is some lines of a file.
type Span struct {
	File        string
	First, Last int
}

// FileMove returns a span of no lines, which a change touches by moving the file.
func FileMove(file string) Span { return Span{file, -1, -1} }

// Run runs those of the analyzers that need one sort of facts.
func (s *Scope) Run(analyzers []*Analyzer, sort Facts, facts any) error {
	for _, a := range analyzers {
		if a.Needs != sort {
			continue
		}
		if err := a.Run(&Pass{Scope: s, Analyzer: a, Facts: facts}); err != nil {
			return err
		}
	}
	return nil
}

// Touched reports whether a span is part of the change. Without --since, all are.
func (s *Scope) Touched(span Span) bool {
	c, changed := s.Changes[span.File]
	if s.Changes == nil {
		return true
	} else if span == FileMove(span.File) {
		return c.Moved()
	}
	return changed && c.Touches(span.First, span.Last)
}

// TouchedFile is Touched for any line of a file.
func (s *Scope) TouchedFile(file string) bool { return s.Touched(Span{file, 0, math.MaxInt}) }

// Removing returns the files that have lost a line in which a name stood, or one a little below that.
// Such a change may have taken away the last use of what that names.
func (s *Scope) Removing(name string) (spans []Span) {
	const near = 20 // lines, since a result is used a little below its call
	for file, c := range s.Changes {
		lines := strings.Split(string(c.Before), "\n")
		mentions := func(from, to int) bool {
			return strings.Contains(strings.Join(lines[max(0, from):min(len(lines), to)], "\n"), name)
		}
		removes := func(h workspace.Hunk) bool { return h.OldTo > h.OldFrom && mentions(h.OldFrom-near, h.OldTo-1) }
		if c.Whole() && mentions(0, len(lines)) || slices.ContainsFunc(c.Hunks, removes) {
			spans = append(spans, Span{file, 0, math.MaxInt})
		}
	}
	return spans
}

// OldPath returns the path that a file had before the change, if that was another; or "".
func (s *Scope) OldPath(file string) string {
	if c := s.Changes[file]; c.Moved() {
		return c.Old
	}
	return ""
}

// Overlaps reports whether a file or a folder is, holds or lies in one that the user asked for.
func (s *Scope) Overlaps(name string) bool {
	return len(s.Patterns) == 0 || slices.ContainsFunc(s.Paths, func(asked string) bool {
		return layout.Within(asked, name) || layout.Within(name, asked)
	})
}

// NotCheckedFiles lists some files as not checked, or only counts them if they are many.
func (s *Scope) NotCheckedFiles(files []string, noun string, reason report.Reason) {
	const maxNamed = 20
	if len(files) > maxNamed {
		s.NotChecked(reason.About(report.Count(len(files), noun)))
		return
	}
	for _, file := range files {
		s.NotChecked(reason.AboutFile(file))
	}
}

var testDataFolder = regexp.MustCompile(`(^|/)(testdata|__snapshots__)/`)

// IsTestData reports whether a file lies in a folder whose content is data for tests, whatever it looks like.
func IsTestData(file string) bool { return testDataFolder.MatchString(file) }
