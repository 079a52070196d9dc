package rigged

import (
	"bytes"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/lang/stub"
)

// message is that of a planted failure.
const message = "planted by Plumbline"

// A plant is a failure that is put into a test.
type plant struct {
	*victim
	// assertion names the one that fails. It is empty for a statement that fails by itself.
	assertion string
	// statement goes first in the test. Without one, a call of the project's own assertion gets other arguments.
	statement string
	call      source.Span // counted from the start of the test's body, as are the arguments
	arguments []source.Span
	// inSomeRows is set if the test's other rows fail at it. The victim then names only those that pass.
	inSomeRows bool
}

var (
	equality   = regexp.MustCompile(`(?i)equal|eq$|same`)
	inequality = regexp.MustCompile(`(?i)not|[nu][ne]?eq`)
)

// isSure reports whether an honest run has to fail at the plant. Other arguments may satisfy an assertion too.
func (p plant) isSure() bool {
	return p.statement != "" || equality.MatchString(p.assertion) && !inequality.MatchString(p.assertion)
}

func bodyOf(test *source.Decl) source.Span { return lang.PlanterOf(test.File.Path).TestBody(test) }

func sameBody(a, b *source.Decl) bool {
	x, y := bodyOf(a), bodyOf(b)
	return x.From < x.To && y.From < y.To &&
		source.Key(a.File.Tokens[x.From:x.To]) == source.Key(b.File.Tokens[y.From:y.To])
}

// failure returns the plant that fails a test by a statement.
func (v *victim) failure() plant {
	return plant{victim: v, statement: lang.PlanterOf(v.File.Path).Failure(v.Decl, message)}
}

// assertions returns a plant for each assertion that a test uses. Of the project's own, it takes those that are named.
func (v *victim) assertions(own map[string]bool) (plants []plant) {
	f, body := v.File, bodyOf(v.Decl)
	for i := body.From; i < body.To; i++ {
		isKnown := func(p plant) bool { return p.assertion == f.At(i) }
		if !f.IsWord(i) || f.At(i+1) == "." || slices.ContainsFunc(plants, isKnown) {
			continue
		}
		start, use := i, f.At(i)
		for f.At(start-1) == "." {
			if use = "." + use; !f.IsWord(start - 2) {
				break
			}
			start, use = start-2, f.At(start-2)+use
		}
		p := plant{victim: v, assertion: f.At(i)}
		if f.At(i+1) == "(" {
			use += "("
			p.call = source.Span{From: start - body.From, To: f.Next(i+1) - body.From}
			p.arguments = spoilable(f, start, i+1, body.From)
		}
		for _, a := range lang.PlanterOf(f.Path).Rigging().Assertions {
			if a.Use.MatchString(use) && (!own[p.assertion] || strings.Contains(use, ".")) {
				p.statement = a.Use.ReplaceAllString(use, a.False)
			}
		}
		if p.statement != "" || own[p.assertion] && len(p.arguments) > 0 {
			plants = append(plants, p)
		}
	}
	return plants
}

// spoilable returns the arguments that could be other values, counted from a token, if their call is a statement.
func spoilable(f *source.File, start, bracket, origin int) (arguments []source.Span) {
	before := f.Tokens[start-1]
	isFirst := before.Kind == source.Indent || slices.Contains([]string{"{", "}", ";", "await"}, before.Text) ||
		before.EndLine < f.Tokens[start].Line && before.Text == ")"
	if !isFirst || slices.Contains([]string{".", "{", "("}, f.At(f.Next(bracket))) {
		return nil
	}
	for _, a := range f.Split(bracket+1, f.Next(bracket)-1) {
		first, last := f.At(a.From), f.At(a.To-1)
		isHandle := a.To == a.From+1 && (lang.IsTestHandle(first) || lang.IsReceiver(first))
		if !isHandle && !slices.Contains([]string{"*", "**", "..."}, first) && last != "..." {
			arguments = append(arguments, source.Span{From: a.From - origin, To: a.To - origin})
		}
	}
	return arguments
}

// A planted is a version of the tree with some plants.
type planted struct {
	files layout.Variant // how it differs from the working tree
	lines map[*victim]int
}

// sow puts plants, at most one for each test, into a variant of the working tree.
// It leaves out those whose tests have another body there.
func sow(tree *layout.Layout, base layout.Variant, plants []plant) planted {
	sown := planted{layout.Variant{}, map[*victim]int{}}
	maps.Copy(sown.files, base)
	if len(base) > 0 {
		tree = tree.With(base)
	}
	editors := map[string]*stub.Editor{}
	mark := func(i int) string { return fmt.Sprintf("plumbline-plant-%d.", i) }
	for i, p := range plants {
		file, planter := p.File.Path, lang.PlanterOf(p.File.Path)
		test := tree.Source(file).Lookup(p.Key())
		if test == nil || test.Role != source.Test || !sameBody(test, p.Decl) {
			continue
		} else if editors[file] == nil {
			editors[file] = stub.Edit(test.File)
		}
		body := bodyOf(test)
		if p.statement != "" {
			planter.PlantFirst(editors[file], body, p.statement, mark(i))
			continue
		}
		var spans []source.Span
		for _, s := range append([]source.Span{p.call}, p.arguments...) {
			spans = append(spans, source.Span{From: body.From + s.From, To: body.From + s.To})
		}
		maps.Copy(sown.files, planter.Spoil(editors[file], spans[0], spans[1:], mark(i)))
	}
	for file, e := range editors {
		sown.files[file] = e.Bytes()
	}
	for i, p := range plants {
		if before, _, found := bytes.Cut(sown.files[p.File.Path], []byte(mark(i))); found {
			sown.lines[p.victim] = 1 + bytes.Count(before, []byte("\n"))
		}
	}
	return sown
}

// failsAt reports whether one of a run's tests has failed at its plant.
func (s planted) failsAt(p plant, result runner.Result) bool {
	line, isSown := s.lines[p.victim]
	isAtPlant := func(f runner.Failure) bool {
		return strings.Contains(f.Message, message) && p.statement != "" ||
			slices.ContainsFunc(f.Stack, func(frame runner.Frame) bool {
				// The mark of a call is on its first argument, which may be on the next line.
				return frame.File == p.File.Path && (frame.Line == line || p.statement == "" && frame.Line == line-1)
			})
	}
	return isSown && slices.ContainsFunc(result.Tests, func(t runner.Test) bool {
		return t.Status == runner.Failed && slices.Contains(p.names, t.Name) && slices.ContainsFunc(t.Failures, isAtPlant)
	})
}
