package silenced

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/engine/branch"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/repo/writtenlines"
	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/textfile"
	"github.com/plumbline-dev/plumbline/internal/verb/mutate"
)

// settings returns the ways in which the config hides more than the base's. Those of the checks and the reviews are
// left to the gate and the tally, which report them as weakened.
func settings(b *branch.Branch) (marks []*Mark) {
	// A base whose config cannot be read has allowed nothing. Today's has been read before any stage.
	old, _ := config.Parse(config.Name, b.Old.Text(config.Name))
	now, _ := config.Parse(config.Name, b.New.Text(config.Name))
	lines := strings.Split(string(textfile.Decode(b.New.Text(config.Name))), "\n")
	add := func(key, entry, format string, args ...any) *Mark {
		line := lineOf(lines, key, entry)
		m := &Mark{Cover: mutate.Cover{File: config.Name, Line: line}, reason: commentAt(lines, line)}
		m.what, marks = fmt.Sprintf(format, args...), append(marks, m)
		return m
	}
	if files := newlyExcluded(b, old, now); len(files) > 0 {
		excludes(b, add("exclude", "", "keeps %s from being mutated", report.List(files)), files)
	}
	if !changes(b, config.Name) {
		return marks
	}
	for _, list := range []struct {
		key, what string
		old, now  []string
	}{
		{"notes", "makes notes of the survivors in calls of %s", old.Mutate.Notes, now.Mutate.Notes},
		{"scaffolding", "has %s taken for scaffolding, which gets no mutants", old.Prove.Scaffolding, now.Prove.Scaffolding},
		{"production", "has %s taken for the product, and not for tests", old.Prove.Production, now.Prove.Production},
		{"write", "lets changed code write to %s", old.Sandbox.Write, now.Sandbox.Write},
		{"connect", "lets changed code connect to %s", old.Sandbox.Connect, now.Sandbox.Connect},
	} {
		for _, entry := range list.now {
			if !slices.Contains(list.old, entry) && !strings.HasPrefix(entry, "!") {
				add(list.key, entry, list.what, entry)
			}
		}
	}
	if now.Gate.AllowUnrun && !old.Gate.AllowUnrun && len(old.Checks) > 0 {
		add("allow_unrun", "", "makes notes of the required checks that have not run")
	}
	for _, d := range now.Deferred {
		if !slices.ContainsFunc(old.Deferred, d.Same) {
			m := add("", "", "defers %q", d.Name)
			m.Line, m.reason = d.Line, d.Reason
		}
	}
	lost := func(table string, old, now map[string]string) {
		for _, name := range slices.Sorted(maps.Keys(old)) {
			if text, kept := now[name]; !kept && !slices.Contains(slices.Collect(maps.Values(now)), old[name]) {
				add("", "", "removes the %s %q", table, name)
			} else if kept && text != old[name] {
				add("[["+table, `"`+name+`"`, "alters the %s %q", table, name)
			}
		}
	}
	lost("suite", byName(old.Suites, suiteText), byName(now.Suites, suiteText))
	lost("probe", byName(old.Probes, probeText), byName(now.Probes, probeText))
	lost("rule", byName(old.Rules, ruleText), byName(now.Rules, ruleText))
	return marks
}

// byName returns what decides the findings of each of some tables, as text that can be compared.
func byName[T any](tables []T, describe func(T) (name, text string)) map[string]string {
	texts := map[string]string{}
	for _, t := range tables {
		name, text := describe(t)
		texts[name] += text
	}
	return texts
}

func suiteText(s config.Suite) (name, text string) {
	return cmp.Or(s.Name, s.Dir, s.Runner, "."), fmt.Sprintf("%q %q", []string{s.Runner, s.Dir, s.Run, s.Report}, s.Env)
}

func probeText(p config.Probe) (name, text string) {
	edit := []string{p.File, p.Find, *cmp.Or(p.Replace, new("")), p.Patch, p.At}
	return p.Name, fmt.Sprintf("%q %q %q", edit, p.Red, p.Green)
}

func ruleText(r config.Rule) (name, text string) {
	subject := []string{r.Callee, r.From, r.NeverReaches, r.Pattern}
	return r.Name, fmt.Sprintf("%q %q %q %q", subject, r.OnlyFrom, r.Files, r.OnlyIn)
}

// newlyExcluded returns the source files that get no mutants now, and would have got some: also one that has moved.
func newlyExcluded(b *branch.Branch, old, now config.Config) (files []string) {
	if len(now.Mutate.Exclude) == 0 {
		return nil
	}
	was, is, oldPaths := old.Mutate.Exclude.Matcher(), now.Mutate.Exclude.Matcher(), map[string]string{}
	for _, c := range b.Changes {
		oldPaths[c.New] = c.Old
	}
	return slices.DeleteFunc(slices.Clone(b.New.Files), func(file string) bool {
		return !is(file) || was(cmp.Or(oldPaths[file], file)) || lang.Of(file) == nil ||
			b.New.RoleOf(file) != layout.Production
	})
}

// excludes has a mark fail if the change writes code in some files that it excludes. A tool's code has no mutants.
func excludes(b *branch.Branch, m *Mark, files []string) {
	written := lang.WrittenLines(b.New, b.Changes)
	m.Excluded = writtenlines.Lines{}
	for _, h := range b.Hunks {
		isByTool := textfile.IsGenerated(b.New.Text(h.File))
		if slices.Contains(files, h.File) && !h.Inert && len(written[h.File]) > 0 && !isByTool {
			m.Excluded[h.File] = written[h.File]
		}
	}
	if len(m.Excluded) > 0 {
		m.remedy = "It also changes the code in " + report.List(slices.Sorted(maps.Keys(m.Excluded))) +
			". Take that out of exclude and test it, or land the exclusion by itself first."
	}
}

// lineOf returns the first line that has an entry, from the first that has a key. It is 0 if there is none.
func lineOf(lines []string, key, entry string) int {
	has := func(text string) func(string) bool {
		return func(line string) bool {
			return text != "" && strings.Contains(line, text) && !strings.HasPrefix(strings.TrimSpace(line), "#")
		}
	}
	at := slices.IndexFunc(lines, has(key))
	if at < 0 {
		return 0
	}
	return 1 + at + max(0, slices.IndexFunc(lines[at:], has(entry)))
}

var trailingComment = regexp.MustCompile(`^(?:[^"'#]|"[^"]*"|'[^']*')*#(.*)`)

// commentAt returns the comment at the end of a line, or else the one on the line above.
func commentAt(lines []string, line int) string {
	for n := line; n > 0 && n >= line-1; n-- {
		found := trailingComment.FindStringSubmatch(lines[n-1])
		if found != nil && (n == line || strings.HasPrefix(strings.TrimSpace(lines[n-1]), "#")) {
			return strings.TrimSpace(found[1])
		}
	}
	return ""
}
