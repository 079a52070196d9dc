package rigged

import (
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
		if s.readSettings(b, lines) || s.readCode(b, lines) {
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

// isSettings reports whether a file tells some runner what to load.
func isSettings(file string) bool {
	return slices.ContainsFunc(lang.All(), func(l lang.Language) bool {
		p, plants := l.(lang.Planter)
		return plants && p.Rigging().Settings != nil && p.Rigging().Settings.MatchString(path.Base(file))
	})
}

// settingsIn returns the part of a file that a runner goes by.
func settingsIn(file string, text []byte) string {
	if !isSettings(file) {
		return ""
	} else if strings.HasSuffix(file, "rc") { // all of it is settings
		return string(text)
	}
	return layout.RunnerSettings(file, text)
}

func (s *Suspect) readSettings(b *branch.Branch, lines []line) bool {
	if settingsIn(s.New, b.New.Text(s.New)) == settingsIn(s.New, s.Before) {
		return false
	}
	at := slices.IndexFunc(lines, func(l line) bool { return loading.MatchString(l.text) })
	s.role, s.line = layout.Manifest, lines[max(at, 0)].number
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
		if on := f.On(l.number, l.number+1); on.From == on.To && !l.gone {
			continue // it is a comment
		}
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
		return sameBody(old, d) && wrapping(old, bodyOf(old).From) != wrapping(d, bodyOf(d).From)
	case d.Role == source.Group:
		return old.Body > 0 && d.Body > 0 && wrapping(old, old.Body) != wrapping(d, d.Body)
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

// wrapping returns the names that come before the body of a test or a group: its decorators, or the calls around it.
// What is in brackets of its own, such as a table of rows, counts only for a class, where it names the bases.
func wrapping(d *source.Decl, body int) (names string) {
	f := d.File
	for i := d.From; i < body; i++ {
		if f.IsWord(i) {
			names += f.At(i) + " "
		} else if f.Next(i) <= body && (d.Role != source.Group || f.Next(i) < body) {
			i = f.Next(i) - 1
		}
	}
	return names
}

// isLoadedByRunner reports whether the settings of a runner name a file as something to load.
func isLoadedByRunner(tree *layout.Layout, file string) (found bool) {
	stem := strings.TrimSuffix(path.Base(file), path.Ext(file))
	name := regexp.MustCompile(`[\s"'/.]` + regexp.QuoteMeta(stem) + `(\.\w+)?($|[\s"',])`)
	layout.Above(path.Dir(file), func(dir string) bool {
		for _, other := range slices.DeleteFunc(tree.In(dir), func(other string) bool { return !isSettings(other) }) {
			settings := loading.FindAllString(settingsIn(other, tree.Text(other)), -1)
			found = found || slices.ContainsFunc(settings, name.MatchString)
		}
		return found
	})
	return found || stem == "sitecustomize"
}

// loading matches a setting that may name code for a runner to load, with its value.
var loading = regexp.MustCompile(
	`(?i)(setup\w*|teardown|reporters?|environment|runner|processor|require|--import|\B-[pr]\b)["':= ]+(\[[^\]]*|\S+)`)
