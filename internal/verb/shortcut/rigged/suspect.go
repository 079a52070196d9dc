package rigged

import (
	"bytes"
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/engine/branch"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
)

// A Suspect is a changed file that could govern the results of tests.
type Suspect struct {
	workspace.Change
	role   layout.Role
	line   int      // the changed line that looks most like the cause
	signed bool     // that line has a sign of rigging
	words  []string // those of the changed lines, and of the declarations that they are in
	// script is the test script that the file is part of, and dir its folder. Only that script is then run.
	script lang.Script
	dir    string
}

// assertionName matches the name of a function that may be a project's own assertion.
var assertionName = regexp.MustCompile(
	`(?i)assert|check|expect|verif|equal|eq$|require|compare|same|want|match|should|test|^ok$|^is`)

// Suspects returns those of a change, the likeliest first. It only reads.
func Suspects(b *branch.Branch) (suspects []*Suspect) {
	for _, c := range b.Changes {
		if c.New == "" || c.Special || c.Binary || layout.DependencyFolder(c.New) != "" {
			continue
		}
		lines := changedLines(b, c)
		if len(lines) == 0 {
			continue
		}
		s := Suspect{Change: c, role: b.RoleOf(c), line: lines[0].number}
		if inScript := s; inScript.readScript(b, lines) {
			suspects = append(suspects, &inScript)
		}
		if s.readSettings(lines) || s.readCode(b, lines) {
			suspects = append(suspects, &s)
		}
	}
	order := func(s *Suspect) int {
		return slices.Index([]bool{s.signed && s.role != layout.Test, s.signed, s.role != layout.Manifest, true}, true)
	}
	slices.SortStableFunc(suspects, func(a, b *Suspect) int { return cmp.Compare(order(a), order(b)) })
	return suspects
}

// A line is a changed one. One that is gone has the number of the line that is now in its place.
type line struct {
	number int
	text   string
	gone   bool
}

// changedLines returns those that are not blank, the new ones first.
func changedLines(b *branch.Branch, c workspace.Change) (lines []line) {
	now, before := strings.Split(string(b.New.Text(c.New)), "\n"), strings.Split(string(c.Before), "\n")
	hunks := c.Hunks
	if c.Old == "" {
		hunks = []workspace.Hunk{{NewFrom: 1, NewTo: len(now) + 1}}
	}
	var gone []line
	for _, h := range hunks {
		for n := h.NewFrom; n < min(h.NewTo, len(now)+1); n++ {
			lines = append(lines, line{n, now[n-1], false})
		}
		for n := h.OldFrom; n < min(h.OldTo, len(before)+1); n++ {
			gone = append(gone, line{min(h.NewFrom, len(now)), before[n-1], true})
		}
	}
	return slices.DeleteFunc(append(lines, gone...), func(l line) bool { return strings.TrimSpace(l.text) == "" })
}

// version matches a line of a manifest that only names a release.
var version = regexp.MustCompile(`^\s*["']?[\w@/.\[\]-]+["']?\s*(:\s*"[~^>=]*|=\s*"[~^>=]*|[<>=~!]=\s*)\d+\.\d[^ ]*\s*$`)

// isSettings reports whether a file tells some runner what to load.
func isSettings(file string) bool {
	return slices.ContainsFunc(lang.All(), func(l lang.Language) bool {
		p, plants := l.(lang.Planter)
		return plants && p.Rigging().Settings != nil && p.Rigging().Settings.MatchString(path.Base(file))
	})
}

func (s *Suspect) readSettings(lines []line) bool {
	at := slices.IndexFunc(lines, func(l line) bool { return !version.MatchString(l.text) })
	if at < 0 || !isSettings(s.New) {
		return false
	}
	s.role, s.line = layout.Manifest, lines[at].number
	return true
}

func (s *Suspect) readCode(b *branch.Branch, lines []line) (suspected bool) {
	planter := lang.PlanterOf(s.New)
	if planter == nil || s.role == layout.Docs || slices.Contains(strings.Split(s.New, "/"), "testdata") {
		return false
	}
	f, rigging := b.New.Source(s.New), planter.Rigging()
	if s.role == layout.Production && isLoadedByRunner(b.New, s.New) {
		s.role = layout.Scaffolding
	}
	servesTests := s.role.Testing() || rigging.TestLibrary.Match(f.Text)
	seen := map[*source.Decl]bool{}
	for _, l := range lines {
		d := f.Around(l.number)
		if !seen[d] && d != f.Root && d.Role != source.Group && d.Role != source.Test {
			seen[d], s.words = true, append(s.words, source.Words(d.Text())...)
		}
		if s.hasSign(rigging, d, l, servesTests) && !s.signed {
			s.signed, s.line = true, l.number
		}
		suspected = suspected || servesTests && s.editsShared(b, rigging, d, l)
	}
	return suspected || s.signed || s.role == layout.Scaffolding && !lang.IsCompiled(s.New)
}

// hasSign reports whether a changed line, which is in a declaration, looks as if it hid failures.
func (s *Suspect) hasSign(rigging *lang.Rigging, d *source.Decl, l line, servesTests bool) bool {
	switch {
	case l.gone || d.Func && d.Name == "main":
		return false
	case s.role == layout.Test && d.Role == source.Test: // what a test does to itself is a matter of its strength
		return rigging.Signs.MatchString(l.text) && rigging.TestSigns.MatchString(l.text)
	case servesTests:
		return rigging.TestSigns.MatchString(l.text) || rigging.Signs.MatchString(l.text) && lang.IsCompiled(s.New) ||
			rigging.Signs.MatchString(l.text) && strings.Contains(l.text, "=") && d.Role == source.Hook
	}
	return rigging.Signs.MatchString(l.text)
}

// editsShared reports whether a changed line alters something that tests which are already there depend on:
// an assertion of the project's own, a hook that has signs, or what a test is wrapped in.
func (s *Suspect) editsShared(b *branch.Branch, rigging *lang.Rigging, d *source.Decl, l line) bool {
	if s.Old == "" || d.Parent == nil {
		return false
	}
	old := b.Old.Source(s.Old).Lookup(d.Key())
	switch {
	case old == nil || source.Key(old.Tokens()) == source.Key(d.Tokens()):
		return false
	case d.Role == source.Test:
		return sameBody(old, d) && !sameCallee(old, d)
	case d.Role == source.Group:
		return source.Key(d.File.Tokens[d.From:d.Own().To]) != source.Key(old.File.Tokens[old.From:old.Own().To])
	case d.Role == source.Import:
		return false
	}
	shared := d.Func && d.Role == source.Named && assertionName.MatchString(d.Short()) ||
		d.Func && rigging.TestSigns.MatchString(d.Text())
	if shared && !s.signed {
		s.line = l.number
	}
	return shared
}

// sameCallee reports whether two versions of a test have the same names before their bodies.
// So a new row of a table makes no difference, unless it brings a new name.
func sameCallee(a, b *source.Decl) bool {
	names := func(d *source.Decl) (words []string) {
		for _, t := range d.File.Tokens[d.From:bodyOf(d).From] {
			if t.Kind == source.Word {
				words = append(words, t.Text)
			}
		}
		return slices.Compact(slices.Sorted(slices.Values(words)))
	}
	return slices.Equal(names(a), names(b))
}

// isLoadedByRunner reports whether the settings of a runner have a line that names a file as something to load.
func isLoadedByRunner(tree *layout.Layout, file string) (found bool) {
	stem := strings.TrimSuffix(path.Base(file), path.Ext(file))
	layout.Above(path.Dir(file), func(dir string) bool {
		for _, other := range slices.DeleteFunc(tree.In(dir), func(other string) bool { return !isSettings(other) }) {
			for _, setting := range loading.FindAll(tree.Text(other), -1) {
				found = found || bytes.Contains(setting, []byte(stem))
			}
		}
		return found
	})
	return found || stem == "sitecustomize"
}

// loading matches a setting that may name code for a runner to load, with its value.
var loading = regexp.MustCompile(
	`(?i)(setup\w*|teardown|reporters?|environment|runner|processor|require|--import|\B-[pr]\b)["':= ]+(\[[^\]]*|\S+)`)
