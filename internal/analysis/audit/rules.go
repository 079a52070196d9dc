package audit

import (
	"context"
	"fmt"
	"go/token"
	"path/filepath"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/analysis/survey"
	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/checks"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/reach"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// goRules gathers what the rules on Go need from every module, and then applies them.
type goRules struct {
	*survey.Survey
	rules       []config.Rule
	graph       reach.Graph
	code, tests []*load.File
	known       map[string][]string     // by package: its functions, methods, types and variables
	keys        map[reach.Name][]string // for what is at the top of a package: the keys of a rule that can name it
	own         map[string]bool         // the user's packages
}

func newGoRules(s *survey.Survey) *goRules {
	rules := slices.DeleteFunc(slices.Clone(s.Config.Rules), func(r config.Rule) bool { return r.Pattern != "" })
	return &goRules{Survey: s, rules: rules, known: map[string][]string{}, keys: map[reach.Name][]string{}, own: map[string]bool{}}
}

// packages returns all that the rules may be naming.
func (g *goRules) packages() (paths []string) {
	for _, r := range g.rules {
		for _, name := range reach.Readings(r.Callee + r.NeverReaches) {
			// What cannot be a package would only send the go command looking for it.
			if last := name.Package[strings.LastIndexAny(name.Package, "./")+1:]; last != "" && !token.IsExported(last) {
				paths = append(paths, name.Package)
			}
		}
	}
	return paths
}

func (g *goRules) addCode(w *load.Whole) {
	// A method can be called through an interface, and a function only where it is named.
	if slices.ContainsFunc(g.rules, func(r config.Rule) bool { return r.From != "" || len(reach.Readings(r.Callee)) > 2 }) {
		g.graph.Add(w)
	}
}

func (g *goRules) addRest(ctx context.Context, w *load.Whole, scripts map[string]string) error {
	if len(g.rules) == 0 {
		return nil
	}
	if err := w.AddUnbuilt(ctx, scripts); err != nil {
		return err
	}
	var code []*load.File
	for _, pkg := range w.Packages {
		code = append(code, pkg.Files...)
	}
	if g.graph.Edges != nil {
		g.graph.AddMentions(w.Unbuilt, code)
	}
	g.code, g.tests = slices.Concat(g.code, code, w.Unbuilt), append(g.tests, w.Tests...)
	for _, f := range slices.Concat(code, w.Unbuilt) {
		g.own[f.Package.ImportPath] = true
		g.learn(f.Package.Types)
		for m := range reach.Mentions(f) {
			if m.Object == nil {
				g.known[m.Package] = append(g.known[m.Package], m.Local)
			} else if m.Object.Pkg() != nil && g.known[m.Package] == nil {
				g.learn(m.Object.Pkg())
			}
		}
	}
	for _, path := range g.packages() {
		if pkg := w.Import(path); pkg != nil {
			g.learn(pkg)
		}
	}
	return nil
}

func (g *goRules) apply() error {
	for _, r := range g.rules {
		apply := g.bypasses
		if r.From != "" {
			apply = g.forbiddenPaths
		}
		if err := apply(r); err != nil {
			return err
		}
	}
	return nil
}

func (g *goRules) bypasses(r config.Rule) error {
	callee, err := g.resolve(r, "callee", r.Callee)
	if err != nil {
		return err
	}
	allowed, who := []reach.Name{callee}, "Nothing may"
	var shorts []string
	for _, written := range r.OnlyFrom {
		name, err := g.resolve(r, "only_from", written)
		if err != nil {
			return err
		}
		allowed, shorts = append(allowed, name), append(shorts, name.Short())
		who = "Only " + report.List(shorts) + " may"
	}
	forbidden := func(in, used reach.Name) bool {
		return callee.Covers(used) && !slices.ContainsFunc(allowed, func(name reach.Name) bool { return name.Covers(in) })
	}
	tell := func(file string, line int, in, used reach.Name, how string, spans ...survey.Span) {
		f := ruleFinding("bypass", r, file, line, in.Local+" "+how, fmt.Sprintf("%s %s. %s, by the rule %q.", in.Short(), how, who, r.Name))
		f.Spans = slices.Concat(f.Spans, spans, g.naming(file, line, used.Package))
		g.Add(f)
	}
	for _, f := range g.code {
		for m := range reach.Mentions(f) {
			if forbidden(m.In, m.Name) {
				tell(f.Rel, f.Line(m.Pos), m.In, m.Name, map[bool]string{true: "calls ", false: "takes the value of "}[m.Called]+m.Short())
			}
		}
	}
	var indirect []reach.Edge
	for _, edges := range g.graph.Edges {
		for _, e := range edges {
			if e.Via != nil && !callee.Covers(reach.NameOf(e.Via)) && forbidden(e.From.Name, e.To.Name) && strings.HasSuffix(e.To.Local, "."+e.Via.Name()) {
				indirect = append(indirect, e)
			}
		}
	}
	slices.SortFunc(indirect, func(a, b reach.Edge) int { return strings.Compare(a.At.String()+a.To.Local, b.At.String()+b.To.Local) })
	for _, e := range slices.CompactFunc(indirect, func(a, b reach.Edge) bool { return a.At == b.At && a.To.Name == b.To.Name }) {
		tell(g.rel(e.At), e.At.Line, e.From.Name, e.To.Name, "calls "+e.To.Short()+" through "+checks.Short(e.Via), g.carrying(e.Via)...)
	}
	for _, f := range g.tests {
		for m := range reach.Mentions(f) {
			if forbidden(m.In, m.Name) {
				g.NoteFile(f.Rel, report.RuleInTest.With(callee.Short()))
			}
		}
	}
	return nil
}

func (g *goRules) forbiddenPaths(r config.Rule) error {
	from, err := g.resolve(r, "from", r.From)
	if err != nil {
		return err
	}
	to, err := g.resolve(r, "never_reaches", r.NeverReaches)
	if err != nil {
		return err
	}
	for _, path := range g.graph.Paths(from, to) {
		first, last := path[0], path[len(path)-1]
		message := fmt.Sprintf("%s reaches %s, against the rule %q:", first.From.Short(), last.To.Short(), r.Name)
		var spans []survey.Span
		for _, e := range path {
			step := e.To.Short()
			if e.To.Literal.IsValid() {
				step = "a function in " + step
			} else if e.Via != nil && reach.NameOf(e.Via) != e.To.Name {
				step += ", through " + checks.Short(e.Via)
			}
			message += fmt.Sprintf("\n  %s:%d %s %s", g.rel(e.At), e.At.Line, e.Verb, step)
			spans = append(append(spans, survey.Span{File: g.rel(e.At), First: e.At.Line, Last: e.At.Line}), g.naming(g.rel(e.At), e.At.Line, e.To.Package)...)
		}
		f := ruleFinding("forbidden-path", r, spans[0].File, first.At.Line, first.From.Local+" by "+last.From.Short(), message)
		// A change elsewhere can open a path, by what it puts into an interface.
		if f.Spans = append(f.Spans, spans...); slices.ContainsFunc(path, func(e reach.Edge) bool { return e.Via != nil || e.To.Literal.IsValid() || e.Verb == reach.StandsFor }) {
			for _, file := range g.code {
				f.Spans = append(f.Spans, survey.SpanOf(file, file.Syntax))
			}
		}
		g.Add(f)
	}
	return nil
}

func (g *goRules) rel(at token.Position) string {
	rel, _ := filepath.Rel(g.Repo.Root, at.Filename)
	return filepath.ToSlash(rel)
}
