package prove

import (
	"context"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/layout"
	"github.com/plumbline-dev/plumbline/internal/runner"
	"github.com/plumbline-dev/plumbline/internal/source"
	"github.com/plumbline-dev/plumbline/internal/stub"
	"github.com/plumbline-dev/plumbline/internal/trial"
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
	if s.cause.reason != inFake || s.cause.Kind != runner.Crash || f == nil {
		return false, nil
	}
	span, words := f.On(s.cause.at.Line, s.cause.at.Line+1), fatal[f.Language]
	at := slices.IndexFunc(f.Tokens[span.From:span.To], func(t source.Token) bool { return t.Text == words[0] })
	if at < 0 {
		return false, nil
	}
	word := f.Tokens[span.From+at]
	tally, code, err := r.once(ctx, layout.Variant{f.Path: slices.Concat(f.Text[:word.Start], []byte(words[1]), f.Text[word.End:])}, []*subject{s})
	return err == nil && tally[s].Red() && r.causeOf(s, tally[s], code).reason != unloaded, err
}

// once runs some of a group's subjects on a variant of the new code.
func (r *run) once(ctx context.Context, v layout.Variant, subjects []*subject) (map[*subject]trial.Tally, *trial.Code, error) {
	code, err := r.t.Code(v)
	if err != nil {
		return nil, nil, err
	}
	defer code.Close()
	g, tallies := subjects[0].group, map[*subject]trial.Tally{}
	result, err := r.t.Run(ctx, code, g.suite, r.request(g, subjects))
	for _, s := range subjects {
		tallies[s] = trial.Outcome(g.suite, result, s.name)
	}
	return tallies, code, err
}

// mutate looks for a mutant of the new code that fails a check of each test, of one group, that passes against its stubs.
func (r *run) mutate(ctx context.Context, subjects []*subject) error {
	tried := map[string]bool{}
	for _, s := range subjects {
		mutants := stub.Mutants(r.stubsOf(s, s.side.bridge))
		for _, m := range mutants[:min(len(mutants), maxMutants)] {
			if s.mutant != "" || tried[m.What] || !r.hasCheck(s) {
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
				}
			}
		}
	}
	return nil
}

// hasCheck reports whether anything that a test leans on looks like an assertion.
func (r *run) hasCheck(s *subject) bool {
	return s.decl == nil || s.decl.Role != source.Test || s.decl.Name[:min(7, len(s.decl.Name))] == "Example" ||
		slices.ContainsFunc(r.t.Layout.Closure(s.decl), func(d *source.Decl) bool { return d.Role != source.Group && d.Role != source.Import && d.Checks() > 0 })
}
