package js

import (
	"context"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/textfile"
)

// A Proposer is a runner whose own command init can propose, for a package that has no test script.
type Proposer interface {
	Propose() lang.Check
}

var declarationsOrBundle = regexp.MustCompile(`[._-](d|min)\.\w+$`)

func (l *Language) Tools() lang.Tools {
	return lang.Tools{
		Project: lang.ProjectKind{
			Name: "Node projects", Marks: l.ProjectFiles(), Unmarked: true, Propose: l.proposeChecks,
		},
		Atypical: declarationsOrBundle,
	}
}

// proposeChecks takes the package's own scripts, whichever runner those start.
func (l *Language) proposeChecks(p lang.Project) (checks []lang.Check) {
	var manifest struct{ Scripts map[string]string }
	_ = json.Unmarshal(textfile.Decode(p.Text("package.json")), &manifest) // one that is broken has no scripts
	manager := packageManager(p)
	for _, name := range []string{"lint", "typecheck", "type-check", "test"} {
		if script := manifest.Scripts[name]; script != "" && !strings.Contains(script, "no test specified") {
			c := lang.Check{Name: manager + "-" + name, Run: manager + " run " + name, Tests: name == "test"}
			checks = append(checks, c)
		}
	}
	if test := p.FirstTest(l); test != "" && !slices.ContainsFunc(checks, func(c lang.Check) bool { return c.Tests }) {
		name, dir := l.SuiteOf(context.Background(), p.Env, test) // it only reads files
		if r, ok := lang.RunnerNamed(name).(Proposer); ok && dir == p.Dir {
			checks = append(checks, r.Propose())
		}
	}
	return checks
}

// packageManager goes by a lock file in the package's folder or at the root.
func packageManager(p lang.Project) string {
	locks := [][2]string{{"bun.lockb", "bun"}, {"bun.lock", "bun"}, {"pnpm-lock.yaml", "pnpm"}, {"yarn.lock", "yarn"}}
	for _, lock := range locks {
		if p.Has(lock[0]) || p.Env.Layout.Has(lock[0]) {
			return lock[1]
		}
	}
	return "npm"
}
