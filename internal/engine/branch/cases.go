package branch

import (
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

// A testCase is one input that a test tries: a row of a table, or a call of the product with literals in it.
type testCase struct {
	source.Span
	file     *source.File
	callee   string // empty for a row
	key      string
	literals []string
}

// casesIn returns those of a declaration, which may be nil.
func casesIn(tree *layout.Layout, d *source.Decl) (cases []testCase) {
	if d == nil {
		return nil
	}
	f, rows := d.File, d.Rows()
	add := func(span source.Span, callee string) {
		c := testCase{Span: span, file: f, callee: callee, key: source.Key(f.Tokens[span.From:span.To])}
		for _, t := range f.Tokens[span.From:span.To] {
			if isLiteral(t) {
				c.literals = append(c.literals, t.Text)
			}
		}
		if len(c.literals) > 0 || callee == "" {
			cases = append(cases, c)
		}
	}
	for i := d.Own().From; i < d.Own().To; i++ {
		if len(rows) > 0 && i >= rows[0].From {
			add(rows[0], "")
			i, rows = rows[0].To-1, rows[1:]
		} else if f.IsWord(i) && f.At(i+1) == "(" && tree.ProductDeclares(f.At(i)) {
			add(source.Span{From: i, To: f.Next(i + 1)}, f.At(i))
		}
	}
	return cases
}

func isLiteral(t source.Token) bool { return t.Kind == source.String || t.Kind == source.Number }

// takesOver reports whether a case seems to try the input of an old one. A row holds its expected value too.
func (c testCase) takesOver(old testCase) bool {
	shared := len(slices.DeleteFunc(slices.Clone(old.literals), func(l string) bool {
		return !slices.Contains(c.literals, l)
	}))
	if old.callee != "" {
		return shared == len(old.literals)
	}
	return c.key == old.key || shared > 0 && 2*shared >= len(old.literals)
}

func without(cases, others []testCase) []testCase {
	return slices.DeleteFunc(slices.Clone(cases), func(c testCase) bool {
		return slices.ContainsFunc(others, func(other testCase) bool { return other.key == c.key })
	})
}

// newCases returns those that the change gives some of today's tests.
func (b *Branch) newCases(tests ...*source.Decl) (cases []testCase) {
	for _, test := range tests {
		for _, d := range b.New.Closure(test) {
			cases = append(cases, without(casesIn(b.New, d), casesIn(b.Old, b.before(d.File.Path).Lookup(d.Key())))...)
		}
	}
	return cases
}

// inheritsCases reports whether a test comes of merging or splitting old ones: it stands where several are removed,
// most of its new cases are those that others have lost, or it has only the values of removed ones.
func (b *Branch) inheritsCases(test *source.Decl) bool {
	var lost []testCase
	replaced := 0
	for _, e := range b.TestEdits() {
		if e.New == nil && e.Old != nil && e.Old.Role == source.Test && e.isReplacedBy(test) {
			replaced++
		}
		if e.Old != nil && e.New != test {
			lost = append(lost, without(casesIn(b.Old, e.Old), casesIn(b.New, e.New))...)
		}
	}
	if inherits := replaced > 1 || b.hasOnlyRemovedValues(test); inherits || len(lost) == 0 {
		return inherits
	}
	fresh := b.newCases(test)
	own := slices.DeleteFunc(slices.Clone(fresh), func(c testCase) bool { return slices.ContainsFunc(lost, c.takesOver) })
	return 2*len(own) < len(fresh)
}

// hasOnlyRemovedValues reports whether a new test has cases, and the removed tests had every literal in those.
func (b *Branch) hasOnlyRemovedValues(test *source.Decl) bool {
	had := map[string]bool{}
	for _, e := range b.TestEdits() {
		if e.New != nil || e.Old == nil || e.Old.Role != source.Test {
			continue
		}
		for _, d := range b.Old.Closure(e.Old) {
			for _, t := range d.File.Tokens[d.Own().From:d.Own().To] {
				had[t.Text] = true
			}
		}
	}
	var literals []string
	for _, c := range casesOfTest(b.New, test) {
		literals = append(literals, c.literals...)
	}
	isNew := b.before(test.File.Path).Lookup(test.Key()) == nil
	return isNew && len(literals) > 0 && !slices.ContainsFunc(literals, func(l string) bool { return !had[l] })
}

// isReplacedBy reports whether some of a declaration's lines are written in the place of some of the edit's old ones.
func (e *TestEdit) isReplacedBy(d *source.Decl) bool {
	oldFirst, oldLast := e.Old.Lines()
	first, last := d.Lines()
	return e.Change.New == d.File.Path && slices.ContainsFunc(e.Change.Hunks, func(h workspace.Hunk) bool {
		return h.OldFrom <= oldLast && oldFirst < h.OldTo && h.NewFrom <= last && first < h.NewTo
	})
}

// LostCases tells what has become of the inputs that an edit takes out of test code.
type LostCases struct {
	// Explained counts those that some of the successors try now, or that name something which the product no longer has.
	// Gone counts the others.
	Explained, Gone int
	// PutBack is today's test code with those that are gone, and with the checks that the edit only deletes.
	// It is nil if there are none.
	PutBack layout.Variant
}

// LostCases looks for an edit's lost inputs among the new ones of some of today's tests.
func (b *Branch) LostCases(e *TestEdit, successors []*source.Decl) (lost LostCases) {
	fresh := b.newCases(successors...)
	old, now := casesIn(b.Old, e.Old), casesIn(b.New, e.New)
	var putBack []mutant.Edit
	for _, c := range without(old, now) {
		isTakenOver := slices.ContainsFunc(fresh, func(other testCase) bool { return other.takesOver(c) })
		if isTakenOver || b.namesWhatIsGone(c.file, c.Span) {
			lost.Explained++
			continue
		}
		if lost.Gone++; e.New != nil {
			putBack = append(putBack, e.restoreCase(c, old, now)...)
		}
	}
	if e.Old != nil && e.New == nil && lost.Explained == 0 && b.namesWhatIsGone(e.Old.File, e.Old.Span) {
		return LostCases{Explained: 1}
	}
	putBack = slices.Compact(append(putBack, b.restoreChecks(e, old)...))
	if len(putBack) > 0 {
		lost.PutBack = layout.Variant{e.New.File.Path: mutant.Apply(e.New.File.Text, putBack)}
	}
	return lost
}

// namesWhatIsGone reports whether some old test code has a member, an option or a keyword that the change takes out of
// the product, as when a feature is withdrawn.
func (b *Branch) namesWhatIsGone(f *source.File, span source.Span) bool {
	for i := span.From; i < span.To; i++ {
		isKey := f.At(i+1) == ":" || f.At(i+1) == "=" && (f.At(i-1) == "(" || f.At(i-1) == ",")
		name := f.At(i)
		if f.Tokens[i].Kind == source.String {
			name = f.Tokens[i].Value()
		} else if !f.IsWord(i) || f.At(i-1) != "." && !isKey {
			continue
		}
		spells := func(f *source.File) bool {
			return f != nil && slices.ContainsFunc(f.Tokens, func(t source.Token) bool {
				return t.Text == name || t.Kind == source.String && t.Value() == name
			})
		}
		hadIt := func(c workspace.Change) bool { return c.Old != "" && b.isProduction(c) && spells(b.Old.Source(c.Old)) }
		hasIt := func(file string) bool { return b.New.RoleOf(file) == layout.Production && spells(b.New.Source(file)) }
		if len(source.Words(name)) > 0 && len(name) > 2 && slices.ContainsFunc(b.Changes, hadIt) &&
			!slices.ContainsFunc(b.New.Mentioning(name), hasIt) {
			return true
		}
	}
	return false
}

// restoreCase puts a row before the nearest one that is still there, and a call's statement where it stood.
func (e *TestEdit) restoreCase(c testCase, old, now []testCase) []mutant.Edit {
	f, first := e.New.File, c.file.Tokens[c.From].Line
	if c.callee == "" {
		distance := func(other testCase) int { return max(other.From-c.From, c.From-other.From) }
		nearer := func(a, b testCase) int { return distance(a) - distance(b) }
		for _, near := range slices.SortedFunc(slices.Values(old), nearer) {
			if at := slices.IndexFunc(now, func(n testCase) bool { return n.callee == "" && n.key == near.key }); at >= 0 {
				return insertion(f.Tokens[now[at].From].Start, c.file.Source(c.From, c.To)+", ")
			}
		}
	}
	for _, h := range e.hunks() {
		if h.OldFrom <= first && first < h.OldTo {
			return insertion(offset(f.Text, h.NewFrom), statementAt(c.file, first))
		}
	}
	return nil
}

// restoreChecks puts back the lines with a check that the edit deletes, unless they have a case.
func (b *Branch) restoreChecks(e *TestEdit, cases []testCase) (edits []mutant.Edit) {
	for _, h := range e.hunks() {
		f := e.Old.File
		gone := &source.Decl{File: f, Span: f.On(h.OldFrom, h.OldTo)}
		hasCase := slices.ContainsFunc(cases, func(c testCase) bool { return c.From < gone.To && gone.From < c.To })
		if h.NewFrom == h.NewTo && gone.Checks() > 0 && !hasCase && !b.namesWhatIsGone(f, gone.Span) {
			text := f.Text[offset(f.Text, h.OldFrom):offset(f.Text, h.OldTo)]
			edits = append(edits, insertion(offset(e.New.File.Text, h.NewFrom), string(text))...)
		}
	}
	return edits
}

// hunks returns those that take lines from a declaration which stays in its file.
func (e *TestEdit) hunks() []workspace.Hunk {
	if e.Old == nil || e.New == nil || e.Old.File.Path != e.Change.Old {
		return nil
	}
	first, last := e.Old.Lines()
	return slices.DeleteFunc(slices.Clone(e.Change.Hunks), func(h workspace.Hunk) bool {
		return h.OldTo <= max(first, h.OldFrom) || h.OldFrom > last
	})
}

func insertion(at int, text string) []mutant.Edit {
	return []mutant.Edit{{Start: at, End: at, Text: text}}
}

// statementAt returns a line, with those that it takes to close its brackets.
func statementAt(f *source.File, line int) string {
	last := line
	for i := f.On(line, line+1).From; i < len(f.Tokens) && f.Tokens[i].Line <= last; i = f.Next(i) {
		last = max(last, f.Tokens[f.Next(i)-1].EndLine)
	}
	return strings.TrimRight(string(f.Text[offset(f.Text, line):offset(f.Text, last+1)]), "\r\n") + "\n"
}
