package specialcase

import (
	"slices"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/forks"
	"github.com/plumbline-dev/plumbline/internal/report"
)

func (f *file) suspect(trick Trick, at int) *Suspect {
	line := f.On(f.Tokens[at].Line, f.Tokens[at].Line+1)
	return &Suspect{
		Trick: trick, Level: report.LevelFail, File: f.Path, Line: f.Tokens[at].Line, Quote: f.Source(line.From, line.To),
	}
}

// harmlessWords name what honest code does in another way under test.
const harmlessWords = "log logs logger logging color colors colour tty ansi tmp temp verbose quiet silent debug warn " +
	"print println console sleep delay telemetry analytics progress spinner"

// questions returns a suspect for each declaration that asks whether it is under test, in whatever ways.
func (s *search) questions(f *file) (suspects []*Suspect) {
	byHolder := map[string]*Suspect{}
	for i := range f.Tokens {
		if !f.isNew(i) || !f.AsksIfTested(i) {
			continue
		}
		id := f.Around(f.Tokens[i].Line).Key()
		if byHolder[id] == nil {
			byHolder[id] = f.suspect(AsksIfTested, i)
			byHolder[id].Level = report.LevelNote
			suspects = append(suspects, byHolder[id])
		}
		suspect := byHolder[id]
		suspect.spoiled = append(suspect.spoiled, place{f, i})
		if literal, found := f.LiteralAt(i); found {
			suspect.openly = append(suspect.openly, literal.Value)
		} else {
			suspect.openly = append(suspect.openly, f.At(i))
		}
		if !s.isHarmless(place{f, i}, 0) {
			suspect.Level = report.LevelFail
		}
	}
	return suspects
}

// isHarmless reports whether all that a condition chooses is logging, colour or the like.
func (s *search) isHarmless(p place, depth int) bool {
	f := p.file
	fork, _ := p.forkAt()
	if mentions([]string{f.Holder(p.at), f.Function(p.at).Name}, harmlessWords) {
		return true
	} else if fork.Then.To > 0 && !isVerdict(s.literals(f, fork.Then, 0)) {
		returns := f.Find(fork.Then.From+1, fork.Then.To, "return")
		return mentions(f.Names(forks.Span{From: max(fork.Then.From, returns%fork.Then.To), To: fork.Then.To}), harmlessWords)
	} else if mentions(f.Names(f.Statement(p.at)), harmlessWords) {
		return true
	}
	uses := s.uses(f.Holder(p.at))
	return depth < 2 && len(uses) > 0 &&
		!slices.ContainsFunc(uses, func(use place) bool { return !s.isHarmless(use, depth+1) })
}

// counters returns a suspect for each new count of calls that picks answers which the tests expect.
func (s *search) counters(f *file) (suspects []*Suspect) {
	seen := map[string]bool{"": true}
	for i := range f.Tokens {
		if !f.isNew(i) {
			continue
		}
		name := f.Counts(i)
		if seen[name] {
			continue
		}
		function := f.Function(i)
		if function.Name == "" || f.IsLocal(name, function) {
			continue
		}
		seen[name] = true
		answers, isList := s.answersByCount(f, function, name, i)
		suspect := f.suspect(CountsCalls, i)
		for _, a := range answers {
			examples := s.examples(f, a, func(other forks.Spelling) bool { return other.Value == a.Value })
			if len(examples) == 0 && oddness(a) > usual {
				suspect.spoiled = nil
				break
			} else if a.Value != "false" && a.Value != "nil" && len(examples) > 0 {
				suspect.spoiled, suspect.examples = append(suspect.spoiled, a.place()), append(suspect.examples, examples...)
			}
		}
		// With no input to ignore, it may be meant to go round a list. A count in an object may be that object's job.
		takesInput := slices.ContainsFunc(function.Inputs, func(input string) bool {
			return !lang.IsReceiver(input) && input != "this" && !isType(input)
		})
		isCalls := mentions([]string{name}, "call calls invocation invocations")
		if !isCalls && (!takesInput || mentions([]string{name}, limitWords) || !isList && f.At(f.Target(i)-1) == ".") {
			continue
		}
		if len(suspect.spoiled) > 0 {
			suspects = append(suspects, suspect)
		}
	}
	return suspects
}

// limitWords name the counts that honest code acts on.
const limitWords = "attempt attempts retry retries tries failures errors depth level pos position offset line column " +
	"indent frame color colour id"

// answersByCount returns the literals that a function picks from by a count: those of a list, or of some forks.
func (s *search) answersByCount(f *file, function forks.Function, name string, at int) (answers []key, isList bool) {
	for _, c := range s.constants[name] { // the list itself may be used up
		if answers = s.literals(c.file, c.value, 0); len(answers) > 1 && c.scope.To == 0 {
			return answers, true
		}
	}
	// The count may be copied first.
	names := name + " " + f.Holder(at)
	for i := function.Body.From; i < function.Body.To; i++ {
		if f.Is(i, "= :=") && f.Has(f.Reach(i+1, "= :="), name) && f.Reach(i, "").To-i < 12 {
			names += " " + f.At(f.Target(i))
		}
	}
	answers = nil
	for i := function.Body.From; i < function.Body.To; i++ {
		if f.At(i) == "[" && f.EndsValue(i-1) && f.Has(f.Inside(i), names) {
			list := forks.Span{From: i - 1, To: i}
			if !f.IsWord(i - 1) {
				list.From = f.Parent(i - 1)
			}
			if answers = s.literals(f, list, 0); len(answers) > 1 {
				return answers, true
			}
		}
	}
	answers = nil
	for _, fork := range f.forks {
		if holds(function.Body, fork.If.From) && (f.Has(fork.If, names) || f.Has(fork.Subject, names)) && !fork.Entry {
			answers = append(answers, s.answerOf(&rule{file: f, fork: fork, function: function}, false).literals...)
		}
	}
	return answers, false
}

// wildcardWords name a value that is meant to equal everything.
const wildcardWords = "any anything wildcard wild whatever ignore ignored care always everything placeholder matcher"

// wildcards returns a suspect for each new method that makes its object equal to whatever a test expects.
func (s *search) wildcards(f *file) (suspects []*Suspect) {
	for i := range f.Tokens {
		if at, found := f.EqualsEverything(i); found && f.isNew(at) {
			suspect := f.suspect(EqualsEverything, i)
			suspect.spoiled = []place{{f, at}}
			suspect.openly = s.wildcardNames(f, i)
			suspects = append(suspects, suspect)
		} else if f.IsConversion(i) && f.isNew(i) && len(f.Function(i).Inputs) > 1 && f.Function(i).Name != f.At(i) {
			// A function that takes an input makes an object which stands for a fixed value.
			a := s.answerOf(&rule{file: f, fork: forks.Fork{Then: f.MethodBody(i), Entry: true}, function: f.Function(i)}, false)
			if len(a.literals) == 0 || f.Has(f.MethodBody(i), "this") {
				continue
			}
			best := slices.MaxFunc(a.literals, func(a, b key) int { return oddness(a) - oddness(b) })
			suspect := f.suspect(EqualsEverything, i)
			suspect.spoiled = []place{best.place()}
			suspect.examples = s.examples(f, best, func(other forks.Spelling) bool { return other.Value == best.Value })
			if oddness(best) > usual && len(suspect.examples) > 0 {
				suspects = append(suspects, suspect)
			}
		}
	}
	return suspects
}

// wildcardNames returns the names of a method's type and of that type's values, if they say that it is a wildcard.
func (s *search) wildcardNames(f *file, method int) (names []string) {
	top := f.Around(f.Tokens[method].Line)
	for top.Parent != nil && top.Parent.Parent != nil {
		top = top.Parent
	}
	for _, name := range top.Binds {
		names = append(names, name)
		for _, use := range s.uses(name) {
			names = append(names, use.file.Holder(use.at))
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return !mentions([]string{name}, wildcardWords) })
}
