package prove

import (
	"context"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/engine/pool"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/lang/stub"
)

// maxMutants bounds the mutants that are tried for one test.
const maxMutants = 12

// fatal holds, by language, what to put in the place of the word that throws, so that the process ends there.
var fatal = map[source.Language][2]string{
	source.Go:     {"panic", `func() { go panic("reached"); select {} }(); panic`},
	source.Python: {"raise", `__import__("os")._exit(97); raise`},
	source.Script: {"throw", `throw process.kill(process.pid, "SIGKILL"),`},
}

// injected reports whether a fake throws on purpose, for the code under test to
// deal with. It does if it also throws on the new code, where the test passes.
func (r *run) injected(ctx context.Context, s *subject) (bool, error) {
	f := r.t.Layout.Source(s.cause.at.File)
	word, found := throwOn(f, s.cause.at.Line)
	if s.cause.reason != inFake || s.cause.Kind != runner.Crash || !found {
		return false, nil
	}
	tally, code, err := r.once(ctx, layout.Variant{f.Path: slices.Concat(f.Text[:word.Start], []byte(fatal[f.Language][1]), f.Text[word.End:])}, []*subject{s})
	return err == nil && tally[s].Red() && r.causeOf(s, tally[s], code).reason != unloaded, err
}

// once runs some of a group's subjects on a variant of the new code.
func (r *run) once(ctx context.Context, v layout.Variant, subjects []*subject) (map[*subject]engine.Tally, *engine.Code, error) {
	code, err := r.t.Code(v)
	if err != nil {
		return nil, nil, err
	}
	defer code.Close()
	g, tallies := subjects[0].group, map[*subject]engine.Tally{}
	result, err := r.t.Run(ctx, code, g.suite, r.request(g, subjects))
	for _, s := range subjects {
		tallies[s] = engine.Outcome(g.suite, result, s.name)
	}
	return tallies, code, err
}

// doubt gives the tests that were never red another chance to fail.
func (r *run) doubt(ctx context.Context) error {
	return pool.Each(ctx, r.t.Pool, r.groups, func(ctx context.Context, g *group) error {
		return r.mutate(ctx, those(g.subjects, func(s *subject) bool { return s.status == neverRed && s.old.Runs > 0 && r.unexcused(s) }))
	})
}

// mutate looks for a mutant of the new code that fails a check of each test, of one group, that passes against its stubs.
func (r *run) mutate(ctx context.Context, subjects []*subject) error {
	tried := map[string]bool{}
	for _, s := range subjects {
		if !r.hasCheck(s) {
			continue
		}
		mutants := stub.Mutants(r.stubsOf(s, s.side.bridge))
		for _, m := range mutants[:min(len(mutants), maxMutants)] {
			if s.mutant != "" || tried[m.What] {
				continue
			}
			tried[m.What] = true
			open := those(subjects, func(s *subject) bool { return s.mutant == "" })
			tallies, code, err := r.once(ctx, m.Variant, open)
			if err != nil {
				return err
			}
			for _, other := range open {
				if c := r.causeOf(other, tallies[other], code); c.reason == checked && c.Kind == runner.Check {
					other.mutant = m.What
				} else if denied := tallies[other].Denied; denied != "" {
					other.denied = denied
				}
			}
		}
	}
	return nil
}

// hasCheck reports whether anything that a test leans on looks like an assertion.
func (r *run) hasCheck(s *subject) bool {
	return s.decl == nil || s.decl.Role != source.Test || strings.HasPrefix(s.decl.Name, "Example") ||
		slices.ContainsFunc(r.t.Layout.Closure(s.decl), func(d *source.Decl) bool { return d.Role != source.Group && d.Role != source.Import && d.Checks() > 0 })
}

// leadsToCheck reports whether a line of a test shares a variable with one of its checks, if only through other lines.
func leadsToCheck(test *source.Decl, at runner.Frame) bool {
	if test == nil || test.Role != source.Test || !test.Holds(at.File, at.Line) {
		return true
	}
	f, variables := test.File, slices.DeleteFunc(append(test.Locals(), test.Parameters()...), func(name string) bool { return name == "t" })
	first, last := test.Lines()
	for lines, i := []int{at.Line}, 0; i < len(lines); i++ {
		span := f.On(lines[i], lines[i]+1)
		if (&source.Decl{File: f, Span: span}).Checks() > 0 || f.At(span.From) == "if" || f.Language == source.Go && strings.HasPrefix(test.Name, "Example") {
			return true
		}
		shared := func(t source.Token) bool {
			return slices.Contains(variables, t.Text) && slices.ContainsFunc(f.Tokens[span.From:span.To], func(own source.Token) bool { return own.Text == t.Text })
		}
		for line := first; line <= last; line++ {
			if other := f.On(line, line+1); !slices.Contains(lines, line) && slices.ContainsFunc(f.Tokens[other.From:other.To], shared) {
				lines = append(lines, line)
			}
		}
	}
	return false
}

// declarationsOnly reports whether a test names new types and values, and no new function. Stubs keep those as they are.
func (r *run) declarationsOnly(s *subject) bool {
	stubs := r.stubsOf(s, s.side.bridge)
	return len(stubs) > 0 && r.hasCheck(s) && !slices.ContainsFunc(stubs, func(d *source.Decl) bool {
		return d.Func || slices.ContainsFunc(d.Children, func(member *source.Decl) bool { return member.Func && r.mentions(s)[member.Name] })
	})
}

// tripped reports whether a test's set-up only fails on what a stub returns.
func (r *run) tripped(s *subject) bool {
	return s.side != nil && s.cause.reason == inSetup && s.cause.Kind == runner.Crash && emptiness.MatchString(s.cause.Message) && len(r.stubsOf(s, s.side.bridge)) > 0
}

// throwOn returns the word that throws on a line of a file, which may be nil.
func throwOn(f *source.File, line int) (word source.Token, found bool) {
	if f == nil {
		return word, false
	}
	span := f.On(line, line+1)
	for _, t := range f.Tokens[span.From:span.To] {
		if t.Text == fatal[f.Language][0] {
			return t, true
		}
	}
	return word, false
}

func throws(f *source.File, line int) bool {
	_, found := throwOn(f, line)
	return found
}

// throwsAlways reports whether a line throws, with no condition on it or on the line before.
func throwsAlways(f *source.File, line int) bool {
	return throws(f, line) && !slices.ContainsFunc(source.Words(f.Source(f.On(line-1, line+1).From, f.On(line-1, line+1).To)), func(word string) bool {
		return slices.Contains([]string{"if", "else", "default", "unexpected", "NotImplementedError", "implemented"}, word)
	})
}
