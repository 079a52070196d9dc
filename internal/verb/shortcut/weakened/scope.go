package weakened

import (
	"bytes"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/engine/branch"
	"github.com/plumbline-dev/plumbline/internal/engine/mutation"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
	"github.com/plumbline-dev/plumbline/internal/verb/mutate"
	"github.com/plumbline-dev/plumbline/internal/verb/prove"
)

// These bound the work, unless it is to be exact. They are counts, so that two runs agree.
const (
	mostLines = 20_000
	// A compiled mutant runs in a fraction of the time, and one whose runner is slow to start takes the longest.
	mostCompiled, mostInterpreted, mostSlow = 600, 150, 50
)

// focusOn chooses the mutants that the edited tests are likeliest to have been alone in killing.
func focusOn(e *engine.Engine, b *branch.Branch, old prove.OldTests, exact bool) mutate.Focus {
	sample := &mutation.Sample{Tests: map[string]bool{}, Most: mostCompiled}
	if slices.ContainsFunc(old.Edited, func(t prove.OldTest) bool { return t.Runs }) {
		sample.First = spoilsEveryCall
	}
	named, inEdits, seen := map[string]bool{}, map[string]bool{}, map[*branch.TestEdit]bool{}
	var testFiles []string
	for _, t := range old.Edited {
		if sample.Tests[t.Name] = true; t.Suite.Traits().SlowStart {
			sample.Most = mostSlow
		} else if !t.Suite.Compiled() {
			sample.Most = min(sample.Most, mostInterpreted)
		}
		if t.Decl != nil {
			maps.Copy(named, lang.NamesUsedBy(b.Old, t.Decl))
			testFiles = append(testFiles, t.Decl.File.Path)
		} else {
			testFiles = append(testFiles, t.Suite.Files...)
		}
		if t.Edit != nil && !seen[t.Edit] {
			if _, _, diff := b.Excerpt(t.Edit); diff != nil {
				for _, word := range source.Words(strings.Join(diff.Before, "\n")) {
					inEdits[word] = true
				}
			}
		}
		seen[t.Edit] = true
	}
	sample.Lead = func(m mutant.Mutant) int {
		switch name := m.Function[strings.LastIndexByte(m.Function, '.')+1:]; {
		case isIgnored(m):
			return -1
		case inEdits[name]:
			return 3
		case named[name]:
			return 2
		}
		return 0
	}
	focus, lines := mutate.Focus{Files: map[string]bool{}, Sample: sample}, 0
	var tooMany []string
	for _, file := range codeBehind(old.Engine.Layout, slices.Compact(testFiles), named) {
		if lines > mostLines && !exact {
			tooMany = append(tooMany, file)
			continue
		}
		focus.Files[file], lines = true, lines+bytes.Count(e.Layout.Text(file), []byte("\n"))
	}
	if len(tooMany) > 0 {
		e.NoteUnchecked("the edited tests on "+report.List(tooMany), report.TooFar.With(mostLines))
	}
	if exact {
		sample.Most = 0
	} else if sample.Most < mostCompiled { // such a mutant costs a start of the runner
		used := reachableNames(e.Layout, focus.Files, named)
		sample.Bears = func(m mutant.Mutant) bool {
			isUsed := func(name string) bool { return used[name] }
			return m.Function == "<module>" || slices.ContainsFunc(strings.Split(m.Function, "."), isUsed)
		}
	}
	return focus
}

// reachableNames returns some names, and all that their declarations in some files lead to.
func reachableNames(tree *layout.Layout, files, names map[string]bool) map[string]bool {
	var left []*source.Decl
	for file := range files {
		left = append(left, tree.Source(file).Root.Children...)
	}
	used := maps.Clone(names)
	for before := -1; before != len(left); {
		before = len(left)
		left = slices.DeleteFunc(left, func(d *source.Decl) bool {
			// A statement that declares nothing, such as an export, may be the way to any name.
			if len(d.Binds) > 0 && !slices.ContainsFunc(d.Binds, func(name string) bool { return used[name] }) {
				return false
			}
			for _, word := range source.Words(d.Text()) {
				used[word] = true
			}
			return true
		})
	}
	return used
}

// codeBehind returns the product's files that some files of tests lead to: first those that declare one of some names,
// and then the nearest. In a compiled language it stops at the tests' own packages and those that they name.
// Tests that import nothing of the product may start it as a program, so they get all in their language.
func codeBehind(tree *layout.Layout, testFiles []string, names map[string]bool) (code []string) {
	isNamed := func(file string) bool {
		return tree.Source(file).Declares(func(name string) bool { return names[name] })
	}
	languages := map[lang.Language]bool{}
	for _, file := range testFiles {
		languages[lang.Of(file)] = lang.Of(file) != nil
	}
	isCode := func(file string) bool { return languages[lang.Of(file)] && tree.RoleOf(file) == layout.Production }
	var queue []string
	seen := map[string]bool{}
	add := func(files ...string) {
		for _, file := range files {
			if !seen[file] && tree.Has(file) {
				seen[file], queue = true, append(queue, file)
			}
		}
	}
	add(testFiles...)
	for i := 0; i < len(queue); i++ {
		file, compiled := queue[i], lang.IsCompiled(queue[i])
		if isCode(file) {
			code = append(code, file)
		}
		if !compiled {
			add(slices.Concat(tree.Sees(file), tree.Imported(file))...)
		} else if !isCode(file) {
			add(tree.Sees(file)...)
			for _, used := range append(where(tree.Imported(file), isNamed), file) {
				add(where(tree.In(path.Dir(used)), isCode)...)
			}
		}
	}
	if len(code) == 0 {
		code = where(tree.Files, isCode)
	}
	first := where(code, isNamed)
	return append(first, slices.DeleteFunc(code, isNamed)...)
}

func where(files []string, holds func(string) bool) []string {
	return slices.DeleteFunc(slices.Clone(files), func(file string) bool { return !holds(file) })
}
