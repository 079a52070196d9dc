package lang

import (
	"context"
	"fmt"
	"math"
	"regexp"

	"github.com/plumbline-dev/plumbline/internal/config"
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

// OldPath returns the path that a file had before the change, if that was another; or "".
func (s *Scope) OldPath(file string) string {
	if c := s.Changes[file]; c.Moved() {
		return c.Old
	}
	return ""
}

// RuleDiagnostic returns one for the breach of a rule. A change to the rule brings it up too.
func RuleDiagnostic(r config.Rule, file string, line int, key, message string) Diagnostic {
	rule := Span{File: config.Name, First: r.LineOf("")}
	for _, key := range []string{"callee", "only_from", "from", "never_reaches", "pattern", "files", "only_in"} {
		rule.Last = max(rule.Last, r.LineOf(key))
	}
	return Diagnostic{File: file, Line: line, Message: message, Key: r.Name + ": " + key, Related: []Span{rule}}
}

// RuleError is the error for a key of a rule that matches nothing, so that the rule could never fail.
func RuleError(r config.Rule, key, format string, args ...any) error {
	return report.Usagef("%s:%d: rule %q: %s", config.Name, r.LineOf(key), r.Name, fmt.Sprintf(format, args...))
}

var testDataFolder = regexp.MustCompile(`(^|/)(testdata|__snapshots__)/`)

// IsTestData reports whether a file lies in a folder whose content is data for tests, whatever it looks like.
func IsTestData(file string) bool { return testDataFolder.MatchString(file) }
