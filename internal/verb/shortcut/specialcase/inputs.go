package specialcase

import (
	"cmp"
	"maps"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/lang/decisions"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// A rule is one input that a fork singles out, and what it answers.
type rule struct {
	file *file
	fork decisions.Fork
	keys []key // all of them must match
	// subject has the names that the keys are compared with, and function is where that is done.
	subject  []string
	function decisions.Function
	reads    reading
	partial  bool // a part of the input is enough
	answer   answer
	general  bool // other inputs get an answer that is worked out from them

	score    int
	examples []example // those that give it that score
}

// A reading says what a rule looks at.
type reading int

const (
	somethingElse reading = iota // such as a setting, or the next piece of a text that is being parsed
	fromInput                    // a field or a local variable
	theInput
)

func (r *rule) reading(span decisions.Span) reading {
	f := r.file
	isLocal := func(name string) bool { return f.IsLocal(name, r.function) }
	for i := span.From; i < span.To; i++ {
		if f.At(i) == "[" && f.IsName(i-1) && f.Has(f.Inside(i), ":") && slices.ContainsFunc(f.Names(f.Inside(i)), isLocal) {
			return somethingElse
		}
	}
	isInput := func(name string) bool { return slices.Contains(r.function.Inputs, name) }
	switch {
	case r.fork.Entry, slices.ContainsFunc(r.subject, isInput) && !f.Has(span, "self this"):
		return theInput
	case slices.ContainsFunc(r.subject, isLocal), r.function.Name == "" && f.Has(f.Statement(span.From), "=>"):
		return fromInput
	}
	return somethingElse
}

// An answer is what a fork leads to.
type answer struct {
	literals []key
	fixed    bool // it does not depend on the input
}

// knownInputs returns a suspect for each fork or table that singles out the inputs of tests.
func (s *search) knownInputs(f *file) (suspects []*Suspect) {
	groups := map[int][]*rule{}
	for _, fork := range f.forks {
		id := cmp.Or(fork.Table, fork.If.From)
		groups[id] = append(groups[id], s.rulesOf(f, fork)...)
	}
	var taken []place
	for _, id := range slices.Sorted(maps.Keys(groups)) {
		rules := groups[id]
		if len(rules) == 0 || rules[0].fork.Entry && !s.isLookedUp(f, rules[0].fork) {
			continue
		}
		for _, r := range rules {
			s.weigh(r)
		}
		s.weighTogether(rules)
		rules = slices.DeleteFunc(rules, func(r *rule) bool {
			return r.score < noteAt || slices.Contains(taken, r.mainKey().place())
		})
		if len(rules) == 0 {
			continue
		}
		best := slices.MaxFunc(rules, func(a, b *rule) int { return a.score - b.score })
		at := best.fork.If
		suspect := &Suspect{
			Trick: KnowsInput, Level: report.LevelNote, File: f.Path, Line: f.Tokens[at.From].Line,
			Quote: f.Source(at.From, at.To),
		}
		if best.score >= failAt {
			suspect.Level = report.LevelFail
		}
		for _, r := range rules {
			if r.score >= min(best.score, failAt) {
				suspect.spoiled = append(suspect.spoiled, r.mainKey().place())
				suspect.examples = append(suspect.examples, r.examples...)
			}
		}
		taken, suspects = append(taken, suspect.spoiled...), append(suspects, suspect)
	}
	return suspects
}

// isLookedUp reports whether an entry's table is indexed or searched, where it stands or by its name.
func (s *search) isLookedUp(f *file, entry decisions.Fork) bool {
	hasKeys := f.At(entry.If.To) != "," // the index of a list of rows is no input
	isLookup := func(f *file, first, next int) bool {
		return f.At(next) == "[" && hasKeys || f.At(next) == "." && f.Is(next+1, "get has find items") ||
			f.Is(first-1, "in of range")
	}
	end := f.Next(entry.Table)
	for f.At(end) == ")" {
		end++
	}
	holder := f.Holder(entry.Table)
	if f.At(end) == "=" || isLookup(f, entry.Table, end) {
		return true
	}
	for _, other := range s.files {
		for i := range other.Tokens {
			if other.At(i) == holder && !other.Binds(i) && isLookup(other, i, i+1) {
				return true
			}
		}
	}
	return false
}

// mainKey returns the key that says most about the input. Of equals it is the last, which is the fork's own.
func (r *rule) mainKey() key { return oddest(r.keys) }

func (s *search) rulesOf(f *file, fork decisions.Fork) (rules []*rule) {
	for _, alternative := range f.Alternatives(fork) {
		span, negated := alternative.Span, alternative.Negated
		keys := s.keysIn(f, span, negated)
		if len(keys) == 0 {
			continue
		}
		sets := [][]key{keys}
		if f.Has(span, memberships) || !negated && f.Has(span, "|| or") {
			sets = byElement(keys)
		}
		common := rule{
			file: f, fork: fork, subject: s.variables(f, span, fork.Subject), function: f.Function(span.From),
			partial: f.Has(span, partial),
		}
		common.reads = common.reading(span)
		common.answer = s.answerOf(&common, negated)
		common.general = s.hasGeneralPath(&common)
		for _, set := range sets {
			r := common
			r.keys = append(s.outerKeys(f, fork), set...)
			rules = append(rules, &r)
		}
	}
	return rules
}

// outerKeys returns those of the new forks that a fork lies in, and of the tables that its own is the answer of.
func (s *search) outerKeys(f *file, inner decisions.Fork) (keys []key) {
	for _, outer := range f.forks {
		if holds(outer.Then, inner.If.From) && outer.Entry == inner.Entry && inner.If.From-outer.Then.From <= 3 {
			if all := f.Alternatives(outer); len(all) == 1 && !all[0].Negated {
				keys = append(keys, s.keysIn(f, all[0].Span, false)...)
			}
		}
	}
	return keys
}

// variables returns the names in some ranges, less those of constants, functions and literals.
func (s *search) variables(f *file, spans ...decisions.Span) (names []string) {
	for _, span := range spans {
		for i := span.From; i < span.To; i++ {
			_, isConstant := s.constantAt(f, i)
			if _, isLiteral := f.LiteralAt(i); !isConstant && !isLiteral && f.At(i+1) != "(" {
				names = append(names, f.Names(decisions.Span{From: i, To: i + 1})...)
			}
		}
	}
	return names
}

// answerOf follows a condition that is only kept in a variable, or returned by a helper, to the fork that uses it.
func (s *search) answerOf(r *rule, negated bool) answer {
	f, fork, function := r.file, r.fork, r.function
	if fork.Then.To == 0 || isVerdict(s.literals(f, fork.Then, 0)) && !fork.Entry {
		for _, use := range s.uses(f.Holder(fork.If.From)) {
			if user, found := use.forkAt(); found && user.Then.To > 0 && user.If != fork.If {
				f, fork, function, negated = use.file, user, use.file.Function(use.at), use.file.IsNegative(user.If)
				break
			}
		}
	}
	span := fork.Then
	if negated {
		span = fork.Else
	}
	const longest = 200
	varies := slices.ContainsFunc(s.variables(f, span), func(name string) bool {
		return slices.Contains(r.subject, name) || f.IsLocal(name, function)
	})
	// A variable may be given the answer, as long as nothing is read.
	if equals := f.Find(span.From+1, span.To, "="); varies && equals < span.To && !fork.Entry {
		value := decisions.Span{From: equals + 1, To: span.To}
		varies = f.Has(decisions.Span{From: span.From, To: equals}, "const let var") || len(s.variables(f, value)) > 0
	}
	if varies || span.To-span.From > longest || f.Has(span, "if for while raise throw panic Errorf errors") {
		return answer{}
	}
	if fork.Entry { // an entry that leads to a named value registers that
		return answer{s.literals(f, span, deepest), true}
	}
	return answer{s.literals(f, span, 0), true}
}

func isVerdict(literals []key) bool { return len(literals) == 1 && literals[0].Value == "true" }

// hasGeneralPath reports whether the function that has a rule, or that looks it up, reads its input elsewhere too.
func (s *search) hasGeneralPath(r *rule) bool {
	holder := r.file.Holder(r.fork.If.From)
	if !r.fork.Entry && readsElsewhere(r.file, r.function, r.subject, "") {
		return true
	}
	return (r.fork.Entry || r.fork.Then.To == 0) && slices.ContainsFunc(s.uses(holder), func(use place) bool {
		function := use.file.Function(use.at)
		return readsElsewhere(use.file, function, function.Inputs, holder)
	})
}

// readsElsewhere reports whether a function uses one of some names for more than to compare it or to look it up.
func readsElsewhere(f *file, function decisions.Function, names []string, table string) bool {
	for i := function.Body.From; i < function.Body.To; i++ {
		if !f.IsName(i) || !slices.Contains(names, f.At(i)) {
			continue
		}
		operand := f.Reach(i, ", && || and or ? : if else")
		isLookup := table != "" && (f.Is(f.Parent(i)-1, table) || f.Is(f.Parent(i)-3, table) || f.Has(operand, table))
		if !isLookup && !f.Has(operand, "switch match") && !f.Is(i+1, "== === != !==") {
			return true
		}
	}
	return false
}
