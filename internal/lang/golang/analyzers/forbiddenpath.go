package analyzers

import (
	"fmt"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/reach"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/typed"
)

// forbiddenPath applies the rules that have from and never_reaches.
var forbiddenPath = lang.ForbiddenPath.With(
	eachRule(func(r config.Rule) bool { return r.From != "" }, findForbiddenPaths))

func findForbiddenPaths(pass *lang.Pass, x *ruleIndex, r config.Rule) error {
	from, err := x.resolve(r, "from", r.From)
	if err != nil {
		return err
	}
	to, err := x.resolve(r, "never_reaches", r.NeverReaches)
	if err != nil {
		return err
	}
	for _, path := range x.graph.Paths(from, to) {
		first, last := path[0], path[len(path)-1]
		message := fmt.Sprintf("%s reaches %s, against the rule %q:", first.From.Short(), last.To.Short(), r.Name)
		key := first.From.Local + " by " + last.From.Short()
		d := lang.RuleDiagnostic(r, relative(pass.Scope, first.At.Filename), first.At.Line, key, message)
		for _, e := range path {
			file, line := relative(pass.Scope, e.At.Filename), e.At.Line
			d.Message += fmt.Sprintf("\n  %s:%d %s %s", file, line, e.Verb, describeTarget(e))
			d.Related = append(d.Related, lang.Span{File: file, First: line, Last: line})
			d.Related = append(d.Related, x.contextOf(file, line, e.To.Package)...)
		}
		// A change anywhere can open such a path, by what it puts into an interface or a variable.
		if slices.ContainsFunc(path, isDynamic) {
			for _, f := range x.code {
				d.Related = append(d.Related, spanOf(f, f.Syntax))
			}
		}
		pass.Report(d)
	}
	return nil
}

func isDynamic(e reach.Edge) bool {
	return e.Via != nil || e.To.Literal.IsValid() || e.Verb == reach.StandsFor
}

func describeTarget(e reach.Edge) string {
	if e.To.Literal.IsValid() {
		return "a function in " + e.To.Short()
	} else if e.Via != nil && reach.NameOf(e.Via) != e.To.Name {
		return e.To.Short() + ", through " + typed.Short(e.Via)
	}
	return e.To.Short()
}
