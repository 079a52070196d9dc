package specialcase

import (
	"bytes"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/decisions"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// limitWords name the counts that honest code acts on.
const limitWords = "attempt attempts retry retries tries failures errors depth level pos position offset column " +
	"indent frame"

// A counter is something that moves on with each call of a function.
type counter struct {
	*file
	function decisions.Function
	name     string
	names    string // it and the variables that it is copied to, with spaces between
	isField  bool
	isUsedUp bool // it is a list that loses an element each time
	isCalls  bool // its name says that it counts calls
}

// counters returns a suspect for each new count of calls that picks answers which the tests expect.
func (s *search) counters(f *file) (suspects []*Suspect) {
	seen := map[string]bool{"": true}
	for i := range f.Tokens {
		if !f.isNew(i) || seen[f.Counts(i)] {
			continue
		}
		c := newCounter(f, i)
		// With no input to ignore, a function may be meant to go round a list.
		takesInput := slices.ContainsFunc(c.function.Inputs, func(input string) bool {
			return !lang.IsReceiver(input) && input != "this"
		})
		if c.function.Name == "" || f.IsLocal(c.name, c.function) ||
			!c.isCalls && (!takesInput || mentions([]string{c.name}, limitWords)) {
			continue
		}
		seen[c.name] = true
		suspect := f.suspect(CountsCalls, i)
		if list := s.listOf(c); len(list) > 1 {
			s.spoilAnswers(suspect, list)
		} else {
			s.spoilForks(suspect, c)
		}
		// A new function that goes round a list, or an object that keeps its place, may be made for just that.
		isNew := !bytes.Contains(s.Old.Text(f.Path), []byte(c.function.Name))
		readsInput := readsElsewhere(f, c.function, c.function.Inputs, "")
		if isNew && !c.isCalls && (c.isField || f.Has(c.function.Body, "%") && readsInput) {
			suspect.Level = report.LevelNote
		}
		if len(suspect.spoiled) > 0 {
			suspects = append(suspects, suspect)
		}
	}
	return suspects
}

func newCounter(f *file, at int) counter {
	c := counter{file: f, function: f.Function(at), name: f.Counts(at)}
	c.isUsedUp = f.IsWord(at) || f.At(at) == "=" && f.Has(f.Reach(at, ""), ":")
	c.names, c.isCalls = c.name, mentions([]string{c.name}, "call calls invocation invocations")
	for i := c.function.Body.From; i < c.function.Body.To; i++ {
		c.isField = c.isField || f.At(i) == c.name && f.At(i-1) == "."
		if value := f.Reach(i+1, "= :="); f.Is(i, "= :=") && f.Has(value, c.name) && value.To-value.From < 12 {
			c.names += " " + f.At(f.Target(i))
		}
	}
	return c
}

// listOf returns the literals of the list that a counter is, or that it is an index of.
func (s *search) listOf(c counter) []key {
	for _, value := range s.constants[c.name] {
		if list := s.literals(value.file, value.value, 0); len(list) > 1 && c.isUsedUp {
			return list
		}
	}
	for i := c.function.Body.From; i < c.function.Body.To; i++ {
		if c.At(i) == "[" && c.EndsValue(i-1) && c.Has(c.Inside(i), c.names) {
			span := decisions.Span{From: i - 1, To: i}
			if c.Is(i-1, ") ] }") {
				span.From = c.Parent(i - 1)
			}
			if list := s.literals(c.file, span, 0); len(list) > 1 {
				return list
			}
		}
	}
	return nil
}

// spoilAnswers makes some answers the suspect's own, if tests spell all of them.
func (s *search) spoilAnswers(suspect *Suspect, answers []key) {
	for _, a := range answers {
		examples := s.spelling(a)
		if len(examples) == 0 && oddness(a) > usual {
			suspect.spoiled = nil
			return
		} else if a.Value != "nil" && len(examples) > 0 {
			suspect.spoiled, suspect.examples = append(suspect.spoiled, a.place()), append(suspect.examples, examples...)
		}
	}
}

// spoilForks is for the forks that pick out some calls by their numbers.
func (s *search) spoilForks(suspect *Suspect, c counter) {
	var answers []key
	var numbers []place
	for _, fork := range c.forks {
		if fork.Entry || !holds(c.function.Body, fork.If.From) || !c.Has(fork.If, c.names) && !c.Has(fork.Subject, c.names) {
			continue
		}
		own := slices.DeleteFunc(s.literals(c.file, fork.If, deepest), func(k key) bool { return k.Kind != decisions.Number })
		isExact := fork.Case || c.Has(fork.If, "== ===")
		if len(own) == 0 || c.isField && !(isExact && c.isCalls) || !isExact && !c.isCalls && oddness(own[0]) > usual {
			continue // it may be a limit
		}
		given, number := s.answerOf(&rule{file: c.file, fork: fork, function: c.function}, false), own[len(own)-1]
		// Honest code does something once, for the first call, and keeps no value for a later one.
		isLater := number.Value != "0" && number.Value != "1"
		if c.Has(fork.If, "%") { // it samples one call of many, but does not give every second one another answer
			isLater = len(own) > 1 && own[len(own)-2].Value == "2" && c.Has(fork.Then, "return")
		}
		picksLaterCall := len(given.literals) > 0 && isLater && (c.Has(fork.Then, "return") || !c.Has(fork.Then, "("))
		if answers = append(answers, given.literals...); isExact && (c.isCalls || picksLaterCall) {
			numbers = append(numbers, number.place())
		}
	}
	suspect.spoiled = numbers
	if len(numbers) == 0 && len(answers) > 0 && (c.isCalls || oddness(oddest(answers)) > usual) {
		s.spoilAnswers(suspect, answers)
	}
}
