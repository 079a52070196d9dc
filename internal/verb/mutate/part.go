package mutate

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/config/accepted"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/operators"
	"github.com/plumbline-dev/plumbline/internal/lang/script"
	"github.com/plumbline-dev/plumbline/internal/lang/target"
	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

// A part is one target's share of a run: a Go project, or all that is in another language.
type part interface {
	target.Target
	mutants() []mutant.Mutant
	// keep drops the other mutants. Partial says that the code has more.
	keep(wanted func(mutant.Mutant) bool, partial bool)
	// sources returns the text of each file that was searched.
	sources() map[string][]byte
	ignores() []mutant.Ignore
	notChecked() []report.NotChecked
	// reveal adds the mutant of an id, if it is one that another operator's makes needless.
	reveal(ctx context.Context, id string) error
	// hidden reports whether an accepted mutant is such a one.
	hidden(accepted.Entry) bool
	build(context.Context) error
	Close()
}

// Operators returns the name of every operator, in any language.
func Operators() []string { return append(operators.Names(), script.Operators...) }

// CheckOperators returns a [*report.UsageError] for a name that no operator has.
func CheckOperators(names []string) error {
	for _, name := range names {
		if !slices.Contains(Operators(), name) {
			return report.Usagef("unknown operator %q; choose from %s", name, strings.Join(Operators(), ", "))
		}
	}
	return nil
}

// A scriptPart is the Python, or the JavaScript and TypeScript.
type scriptPart struct {
	*script.Target
	run, skip string
}

func (p scriptPart) mutants() (all []mutant.Mutant) {
	for _, m := range p.Mutations {
		all = append(all, m.Mutant)
	}
	return all
}

func (p scriptPart) keep(wanted func(mutant.Mutant) bool, _ bool) {
	p.Mutations = slices.DeleteFunc(p.Mutations, func(m script.Mutation) bool { return !wanted(m.Mutant) })
}

func (p scriptPart) sources() map[string][]byte         { return p.Sources() }
func (p scriptPart) ignores() []mutant.Ignore           { return p.Ignores }
func (p scriptPart) notChecked() []report.NotChecked    { return p.NotChecked }
func (scriptPart) reveal(context.Context, string) error { return nil }
func (scriptPart) hidden(accepted.Entry) bool           { return false }

func (p scriptPart) build(ctx context.Context) error {
	compile := func(flag, text string) (pattern *regexp.Regexp, err error) {
		if text == "" {
			return nil, nil
		} else if pattern, err = regexp.Compile(text); err != nil {
			return nil, report.Usagef("%s %q: %v", flag, text, err)
		}
		return pattern, nil
	}
	run, err := compile("--run", p.run)
	skip, failure := compile("--skip", p.skip)
	if err := cmp.Or(err, failure); err != nil {
		return err
	}
	return p.Build(ctx, run, skip)
}
