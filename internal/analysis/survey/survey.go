// Package survey is what audit and blindspots stand on: the typed Go of a repository, and the sieve
// that a finding goes through, which knows the change, the accepted findings and the ignore comments.
package survey

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"go/ast"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/config/accepted"
	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// Options are those of both verbs.
type Options struct {
	engine.Options
	Since  string
	Strict bool     // notes fail too
	IDs    []string // if there are any, only these findings
	// Accept is the reason for which to accept those findings, in place of reporting them.
	Accept string
}

// A Span is some lines of a file.
type Span struct {
	File        string
	First, Last int
}

const lastLine = math.MaxInt

// SpanOf returns the lines of a node.
func SpanOf(f *load.File, n ast.Node) Span { return Span{f.Rel, f.Line(n.Pos()), f.Line(n.End())} }

// Move returns a span of no lines, which a change touches by moving the file.
func Move(file string) Span { return Span{file, -1, -1} }

// A Finding has no id and no command yet.
type Finding struct {
	report.Finding
	// Key tells it from the others of its kind in its file, and outlives a change of lines.
	Key string
	// Spans are the lines that it is about, besides its own. A change to any of them brings it up.
	Spans []Span
}

// A Survey gathers findings.
type Survey struct {
	*engine.Engine
	// Partial is set if only some of the repository is looked at, so that an acceptance which meets nothing may still be needed.
	Partial bool
	// Args are the words of the command that come before its flags.
	Args []string

	options  Options
	kinds    []string
	alone    bool // other modules are left out
	findings []Finding
	changed  map[string]workspace.Change // by its new path; nil without a revision to compare with
}

// Do does a verb's work, and returns the report of the findings of some kinds that it adds, in their order.
func Do(ctx context.Context, command string, kinds []string, o Options, observer report.Observer, work func(*Survey) error) (*report.Report, error) {
	o.Jobs, o.OnlyCompiled = 1, true
	return engine.Do(ctx, command, o.Options, observer, func(t *engine.Engine) (err error) {
		if o.Since != "" {
			if t.Report.Base, err = t.Repo.MergeBase(ctx, t.Keeper, "--since", o.Since); err != nil {
				return err
			}
		}
		return In(ctx, t, kinds, o, work)
	})
}

// In is Do in an open trial, whose report names the command and the base.
func In(ctx context.Context, t *engine.Engine, kinds []string, o Options, work func(*Survey) error) error {
	s := &Survey{Engine: t, Args: []string{t.Report.Command}, options: o, kinds: kinds}
	entries, err := accepted.Read(t.Repo.Root)
	if err == nil && o.Since != "" {
		err = s.readChange(ctx)
	}
	if err != nil {
		return err
	}
	if err = work(s); err != nil || len(t.Report.Problems) > 0 {
		s.Partial = true
	}
	return cmp.Or(err, s.sift(entries))
}

func (s *Survey) readChange(ctx context.Context) error {
	compared, err := s.Compare(ctx, s.Report.Base)
	s.changed = map[string]workspace.Change{}
	for _, c := range compared.Changes {
		s.changed[c.New] = c
	}
	if len(compared.Changes) == 0 && err == nil {
		s.Report.Problems = append(s.Report.Problems, "Nothing has changed since the merge base with "+s.options.Since+", so there is nothing to look at.")
	}
	return err
}

// OfChange reports whether only a change is looked at.
func (s *Survey) OfChange() bool { return s.changed != nil }

// MovedFrom returns the path that a file had before the change, if that was another; or "".
func (s *Survey) MovedFrom(file string) string {
	if c := s.changed[file]; c.Moved() {
		return c.Old
	}
	return ""
}

// Touched reports whether a span is part of what is looked at.
func (s *Survey) Touched(span Span) bool {
	c, changed := s.changed[span.File]
	if span == Move(span.File) {
		return s.changed == nil || c.Moved()
	}
	return s.changed == nil || changed && c.Touches(span.First, span.Last)
}

// Add adds a finding.
func (s *Survey) Add(f Finding) { s.findings = append(s.findings, f) }

func (s *Survey) sift(entries []accepted.Entry) error {
	slices.SortStableFunc(s.findings, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.Level, b.Level), slices.Index(s.kinds, a.Kind)-slices.Index(s.kinds, b.Kind))
	})
	seen, met, elsewhere := map[string]int{}, map[string]bool{}, 0
	var kinds []string
	var accepting []accepted.Entry
	for _, f := range s.findings {
		key := fmt.Sprintf("%q %q %q", f.Kind, f.File, f.Key)
		seen[key]++
		f.ID = fmt.Sprintf("%s-%.4x", f.Kind, sha256.Sum256(fmt.Append(nil, key, seen[key])))
		met[f.ID] = true
		reason, err := s.ignored(f)
		if err != nil {
			return err
		} else if at := slices.IndexFunc(entries, func(e accepted.Entry) bool { return e.ID == f.ID }); at >= 0 {
			reason = entries[at].Reason
		}
		switch {
		case len(s.options.IDs) > 0 && !slices.Contains(s.options.IDs, f.ID):
		case s.options.Accept != "":
			accepting = append(accepting, accepted.Entry{File: f.File, ID: f.ID, Operator: f.Kind, Change: report.Gist(f.Key), Reason: s.options.Accept})
		case !slices.ContainsFunc(append(f.Spans, Span{f.File, f.Line, f.Line}), s.Touched):
			elsewhere++
		case reason != "":
			entry := report.Accepted.With(reason).AboutLine(f.File, f.Line)
			entry.What += " (" + f.Kind + ")"
			s.Report.NotChecked = append(s.Report.NotChecked, entry)
		default:
			if f.Tests = append([]string{}, f.Tests...); s.options.Strict {
				f.Level = report.LevelFail
			}
			f.Command = s.Command(append(slices.Clone(s.Args), "--id", f.ID)...)
			s.Report.Findings, kinds = append(s.Report.Findings, f.Finding), append(kinds, f.Kind)
		}
	}
	if elsewhere > 0 {
		s.Note(report.Count(elsewhere, "finding"), report.Unchanged.With(s.options.Since))
	}
	if len(s.Report.Problems) > 0 && len(kinds) == 0 {
		return nil
	}
	if s.options.Accept != "" {
		return s.accept(accepting, met)
	}
	for _, id := range s.options.IDs {
		if !met[id] {
			s.Note(id, report.NoSuchFinding)
		}
	}
	for _, e := range entries {
		if slices.Contains(s.kinds, accepted.KindOf(e.ID)) && !met[e.ID] && !s.Partial && len(s.options.IDs) == 0 && s.changed == nil {
			message := fmt.Sprintf("The finding %s in %s is gone. Remove this line.", e.ID, e.File)
			s.Report.Add(report.Finding{Kind: "stale-accept", Level: report.LevelNote, File: accepted.Path, Line: e.Line, Message: message, Command: s.Command(s.Args...)}, e.ID)
		}
	}
	s.Report.Conclusion = report.Tally("finding", kinds)
	return nil
}

func (s *Survey) accept(entries []accepted.Entry, met map[string]bool) error {
	for _, id := range s.options.IDs {
		if !met[id] {
			return report.Usagef("there is no finding %s now; plumbline %s --json lists the ids", id, s.Args[0])
		}
	}
	store, err := s.Repo.StoreDir()
	if err != nil {
		return err
	}
	wrote, err := accepted.Update(s.Repo.Root, filepath.Join(store, "accepted.lock"), entries, nil)
	if err == nil {
		s.Report.Command, s.Report.NotChecked = "accept", []report.NotChecked{}
		s.Report.Conclusion = fmt.Sprintf("Accepted %s. Wrote %s, to be committed.", report.Count(len(entries), "finding"), strings.Join(wrote, " and "))
	}
	return err
}
