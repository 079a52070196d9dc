// Package vitest runs the project's own vitest, with a reporter that writes events.
package vitest

import (
	"context"
	_ "embed"
	"fmt"
	"regexp"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/interpreted"
	"github.com/plumbline-dev/plumbline/internal/lang/js"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
)

//go:embed vitest.cjs
var reporter []byte

// Runner is vitest.
type Runner struct{ js.Names }

func (Runner) Name() string                      { return "vitest" }
func (Runner) Evidence(p js.Package) js.Evidence { return p.Uses("vitest", "vitest.config.") }

func (Runner) Traits() lang.Traits {
	return lang.Traits{Selects: true, PerFile: true, ReportsLate: true}
}

func (Runner) Open(_ context.Context, env *lang.Env, s *lang.Suite) lang.Driver {
	return driver{js.FindTool(env, s, "vitest.mjs", reporter)}
}

// A driver implements [interpreted.Driver].
type driver struct{ js.Tool }

// longestPattern is well below what one argument may hold.
const longestPattern = 100_000

func (d driver) flags(l runner.Launch) []string {
	flags := []string{
		"run", "--reporter=" + d.HookPath(l), "--includeTaskLocation", "--coverage.enabled=false", "--bail=0",
	}
	if pattern := titlePattern(l.Only, l.Aliases); pattern != "" && len(pattern) < longestPattern {
		flags = append(flags, "--testNamePattern="+pattern)
	}
	if l.Seed != 0 {
		flags = append(flags, "--sequence.shuffle.tests", fmt.Sprint("--sequence.seed=", l.Seed), "--no-file-parallelism")
	}
	return flags
}

func (d driver) Prepare(_ context.Context, j lang.Job) (proc.Spec, []runner.Failure, error) {
	spec, err := d.Spec(j.Worker.Copy, j.Launch, append(d.flags(j.Launch), "--passWithNoTests"))
	return spec, nil, err
}

func (driver) Modes() []interpreted.Mode { return []interpreted.Mode{interpreted.Warm} }

func (d driver) MutantSpec(l interpreted.Launch) (proc.Spec, error) {
	flags := d.flags(l.Launch)
	// This flag also lets a group with no test pass, so it is only for a file that may not be vitest's.
	if !l.Listed {
		flags = append(flags, "--passWithNoTests")
	}
	return d.ProbedSpec(l, flags)
}

func (driver) BeforeRun(_ *workspace.Copy, turn *interpreted.Instructions) error {
	turn.Pattern = titlePattern(turn.Only, turn.Aliases)
	return nil
}

// repeatMark is what the reporter adds to a name that an earlier test has too.
var repeatMark = regexp.MustCompile(` #\d+$`)

// titlePattern returns one that matches at least the named tests. Vitest joins the parts of a name with spaces.
func titlePattern(tests []string, aliases runner.Aliases) string {
	if aliases.HasAny(tests) {
		return ""
	}
	var alternatives []string
	for _, test := range tests {
		_, title, _ := strings.Cut(test, js.Separator)
		pattern := regexp.QuoteMeta(repeatMark.ReplaceAllString(title, ""))
		alternatives = append(alternatives, `^\s*`+strings.ReplaceAll(pattern, js.Separator, "(?: >)? ")+`(?: #\d+)?$`)
	}
	return strings.Join(alternatives, "|")
}
