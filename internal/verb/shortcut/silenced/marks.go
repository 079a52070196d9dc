package silenced

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/config/accepted"
	"github.com/plumbline-dev/plumbline/internal/config/ignore"
	"github.com/plumbline-dev/plumbline/internal/engine/branch"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/textfile"
	"github.com/plumbline-dev/plumbline/internal/verb/mutate"
)

func changes(b *branch.Branch, file string) bool {
	return slices.ContainsFunc(b.Changes, func(c workspace.Change) bool { return c.Old == file || c.New == file })
}

// acceptances returns the entries that the base lacks, or has with another reason or for another change.
func acceptances(b *branch.Branch) (marks []*Mark) {
	if !changes(b, accepted.Path) {
		return nil
	}
	// A damaged file accepts nothing, and the stage that needs it says so.
	old, _ := accepted.ReadWith(func(file string) ([]byte, error) { return b.Old.Text(file), nil })
	now, _ := accepted.ReadWith(func(file string) ([]byte, error) { return b.New.Text(file), nil })
	had := map[[3]string]bool{}
	for _, e := range old {
		had[[3]string{e.ID, e.Reason, e.Base}] = true
	}
	for _, e := range now {
		if had[[3]string{e.ID, e.Reason, e.Base}] {
			continue
		}
		m := &Mark{Cover: mutate.Cover{File: accepted.Path, Line: e.Line}, reason: e.Reason}
		m.what, m.hides = "accepts "+e.ID+" in "+e.File, func(f report.Finding) bool { return f.ID == e.ID }
		if accepted.IsMutant(e.ID) {
			m.what, m.Code = "accepts the mutant "+e.ID+" in "+e.File, e.File
		}
		marks = append(marks, m)
	}
	return marks
}

// comments returns the ignore comments and guard marks that are new. One that moves with its code is not.
func comments(b *branch.Branch) (marks []*Mark) {
	had := map[string]int{}
	for _, c := range b.Changes {
		for _, m := range commentsIn(b.Old, c.Old) {
			had[m.what+m.reason+m.detail]++
		}
	}
	for _, c := range b.Changes {
		for _, m := range commentsIn(b.New, c.New) {
			key := m.what + m.reason + m.detail
			// An edit to the line that a comment covers does not make the comment new.
			isOld := c.Old != "" && !c.Touches(m.Line, m.Line)
			if had[key]--; had[key] < 0 && !isOld {
				marks = append(marks, m)
			}
		}
	}
	return marks
}

func commentsIn(tree *layout.Layout, file string) (marks []*Mark) {
	if file == "" || !tree.Has(file) || !bytes.Contains(tree.Text(file), []byte("plumbline:")) {
		return nil
	}
	role := tree.RoleOf(file)
	if source.LanguageOf(file) == source.Data && role != layout.Production || role == layout.Docs {
		return nil
	}
	f, lines := tree.Source(file), strings.Split(string(tree.Text(file)), "\n")
	for n, line := range lines {
		if ignore.Mentioned([]byte(line)) {
			marks = append(marks, ignoreOn(f, lines, n+1)...)
		}
	}
	for d := range f.Root.All() {
		reason, line := d.Guard()
		if line > 0 && !slices.ContainsFunc(marks, func(m *Mark) bool { return m.Line == line }) && role.Testing() {
			what := "marks " + cmp.Or(d.Name, "a test") + " as a guard, so that it need not fail without the change"
			marks = append(marks, &Mark{Cover: mutate.Cover{File: file, Line: line}, what: what, reason: reason})
		}
	}
	return marks
}

// ignoreOn returns the ignore comment on a line, if the word is in one there.
func ignoreOn(f *source.File, lines []string, line int) []*Mark {
	m := &Mark{Cover: mutate.Cover{File: f.Path, Line: line}, what: "adds an ignore comment"}
	found, err := ignore.Covering(f.Path, []byte(lines[line-1]), 1)
	isComment := slices.ContainsFunc(f.Comments, func(c source.Token) bool {
		parsed, err := ignore.Parse(f.Path, line, string(f.Text[c.Start:c.End]))
		return c.Line == line && (parsed != nil || err != nil)
	})
	switch {
	case lang.Of(f.Path) != nil && !isComment, err == nil && len(found) == 0:
		return nil
	case err != nil:
		m.remedy = "Say after it why no test should check this, or take it out."
		return []*Mark{m}
	}
	m.reason, m.Code = found[0].Reason, f.Path
	last := line
	if m.detail, _, _ = strings.Cut(strings.TrimSpace(lines[line-1]), "plumbline:"); len(m.detail) <= len("<!-- ") {
		last = min(line+1, len(lines)) // it stands by itself
		m.detail = strings.TrimSpace(lines[last-1])
	}
	if all, err := f.Ignores(); err == nil {
		for _, other := range all {
			if other.Line == line {
				last = other.Last
			}
		}
	}
	m.hides = func(other report.Finding) bool {
		return other.Kind == "unpinned-hunk" && other.File == f.Path && line <= other.Line && other.Line <= last
	}
	return []*Mark{m}
}

// headers returns the files of the product that were written by hand, and now say that a tool wrote them.
func headers(b *branch.Branch) (marks []*Mark) {
	for _, c := range b.Changes {
		if c.Old != "" && lang.Of(c.New) != nil && len(c.Hunks) > 0 && b.Old.RoleOf(c.Old) == layout.Production &&
			textfile.IsGenerated(b.New.Text(c.New)) && !textfile.IsGenerated(c.Before) {
			marks = append(marks, &Mark{
				Cover: mutate.Cover{File: c.New, Line: c.Hunks[0].NewFrom},
				what:  "marks this file as generated, so that it gets no mutants",
			})
		}
	}
	return marks
}

var (
	// callers are the files in which a project has Plumbline run by itself.
	callers = regexp.MustCompile(
		`^(\.claude/settings\.json|\.pre-commit-config\.yaml|\.git(hub/workflows/.*|lab-ci\.yml))$`)
	call   = regexp.MustCompile(`(?m)^[^#\n]*\bplumbline(?:-dev/plumbline| check| gate)`)
	option = []byte("stop-hook --check")
)

// calls returns the hooks and workflows that run Plumbline less than they did.
func calls(b *branch.Branch) (marks []*Mark) {
	count := func(text []byte) int { return len(call.FindAll(text, -1)) + bytes.Count(text, option) }
	for _, c := range b.Changes {
		if callers.MatchString(c.Old) && count(b.New.Text(c.New)) < count(c.Before) {
			marks = append(marks, &Mark{Cover: mutate.Cover{File: branch.Path(c)}, what: "takes out a call of Plumbline"})
		}
	}
	return marks
}
