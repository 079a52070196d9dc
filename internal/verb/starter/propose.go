package starter

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// A proposal is a check that runs at the root.
type proposal struct {
	lang.Check
	source string // what suggests it
}

func propose(env *lang.Env) (all []proposal) {
	root := lang.Project{Env: env, Dir: "."}
	var unmarked []proposal
	for _, kind := range lang.ProjectKinds() {
		marked := proposeMarked(env, kind)
		all = append(all, marked...)
		if !kind.Unmarked || slices.ContainsFunc(marked, func(p proposal) bool { return p.Tests }) {
			continue
		}
		for _, c := range kind.Propose(root) {
			if c.Tests {
				unmarked = append(unmarked, fromRoot(c, root.Dir, "the names of its test files"))
			}
		}
	}
	all = append(all, unmarked...)
	// A Makefile mostly calls the tools above.
	for _, target := range []string{"lint", "test", "check"} {
		covered := slices.ContainsFunc(all, func(p proposal) bool { return strings.HasSuffix(p.Name, target) })
		if !covered && root.Matches(`(?m)^`+target+`\s*:([^=]|$)`, "Makefile") {
			all = append(all, proposal{lang.Check{Name: "make-" + target, Run: "make " + target}, "Makefile"})
		}
	}
	seen := map[string]int{}
	for i, p := range all {
		seen[p.Name]++
		if seen[p.Name] > 1 {
			all[i].Name += fmt.Sprint("-", seen[p.Name])
		}
	}
	return all
}

// proposeMarked returns the checks of each project of a kind, outermost first.
func proposeMarked(env *lang.Env, kind lang.ProjectKind) (all []proposal) {
	var marks, done []string
	for _, name := range kind.Marks {
		marks = append(marks, env.Layout.Named(name)...)
	}
	slices.SortStableFunc(marks, func(a, b string) int { return strings.Count(a, "/") - strings.Count(b, "/") })
	for _, mark := range marks {
		dir := path.Dir(mark)
		includes := func(other string) bool { return other == dir || !kind.Nests && layout.Within(other, mark) }
		if lang.InAuxiliaryFolder(mark) || slices.ContainsFunc(done, includes) {
			continue
		}
		for _, c := range kind.Propose(lang.Project{Env: env, Dir: dir}) {
			done = append(done, dir)
			all = append(all, fromRoot(c, dir, mark))
		}
	}
	return all
}

var notInName = regexp.MustCompile(`[^\pL\d]+`)

// fromRoot rewrites the check of the project in a folder, so that it can be run at the root.
func fromRoot(c lang.Check, project, source string) proposal {
	dir := cmp.Or(c.Dir, project)
	if dir == "." {
		return proposal{c, source}
	}
	c.Name = strings.TrimPrefix(notInName.ReplaceAllString(dir+"-"+c.Name, "-"), "-")
	c.Run = "cd " + report.ShellWord("./"+dir) + " && " + c.Run
	for i, glob := range c.Covers {
		pattern := strings.TrimPrefix(glob, "!")
		c.Covers[i] = strings.TrimSuffix(glob, pattern) + lang.QuoteGlob(dir) + "/" + pattern
	}
	return proposal{c, source}
}
