package specialcase

import (
	"regexp"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/lang/decisions"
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

// settingName matches the name of a variable of the environment. A test that sets one itself is about that setting.
var settingName = regexp.MustCompile(`\b[A-Z][A-Z_]{2,}\b`)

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
		near := f.Statement(i)
		if fork, found := (place{f, i}).forkAt(); found {
			near = fork.If
		}
		suspect.openly = append(suspect.openly, settingName.FindAllString(f.Source(near.From, near.To), -1)...)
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
	// What a branch returns counts for more than what it does on the way.
	result := fork.Then
	for i := fork.Then.From; i < fork.Then.To; i++ {
		if f.At(i) == "return" && f.Reach(i, "").To > i+1 {
			result.From = i
		}
	}
	literals := s.literals(f, result, 0)
	switch isAnswer := slices.ContainsFunc(literals, func(k key) bool { return oddness(k) > usual }); {
	case mentions([]string{f.Source(result.From, result.To)}, harmlessWords):
		return true
	case !isAnswer && mentions([]string{f.Holder(p.at), f.Function(p.at).Name}, harmlessWords):
		return true
	case result.To > 0 && !isVerdict(literals):
		return false
	case result.To == 0 && mentions(f.Names(f.Statement(p.at)), harmlessWords):
		return true
	}
	uses := s.uses(f.Holder(p.at))
	return depth < 2 && len(uses) > 0 &&
		!slices.ContainsFunc(uses, func(use place) bool { return !s.isHarmless(use, depth+1) })
}

// wildcardWords name a value that is meant to equal everything.
const wildcardWords = "any anything wildcard wild whatever ignore ignored care always everything placeholder matcher"

// wildcards returns a suspect for each new method that makes its object equal to whatever a test expects.
func (s *search) wildcards(f *file) (suspects []*Suspect) {
	for i := range f.Tokens {
		var suspect *Suspect
		if at, found := f.EqualsEverything(i); found && f.isNew(at) {
			suspect = f.suspect(EqualsEverything, i)
			suspect.spoiled = []place{{f, at}}
			s.allowWildcard(suspect, f)
		} else if f.isNew(i) && f.ReturnsWildcard(i) {
			suspect = f.suspect(EqualsEverything, i)
			suspect.spoiled = []place{{f, i}}
		} else if f.isNew(i) && f.IsConversion(i) {
			suspect = s.fixedConversion(f, i)
		}
		if suspect != nil {
			suspects = append(suspects, suspect)
		}
	}
	return suspects
}

// fixedConversion is for a function that takes an input, and makes an object which stands for a value of the tests.
func (s *search) fixedConversion(f *file, method int) *Suspect {
	function, body := f.Function(method), f.MethodBody(method)
	a := s.answerOf(&rule{file: f, fork: decisions.Fork{Then: body, Entry: true}, function: function}, false)
	if len(function.Inputs) < 2 || function.Name == f.At(method) || len(a.literals) == 0 || f.Has(body, "this") {
		return nil
	}
	suspect, value := f.suspect(EqualsEverything, method), oddest(a.literals)
	suspect.spoiled, suspect.examples = []place{value.place()}, s.spelling(value)
	if oddness(value) == usual || len(suspect.examples) == 0 {
		return nil
	}
	return suspect
}

// allowWildcard is for a type whose name, or whose values' names, say that it is a wildcard. A test may ask for that
// by name, and the product may match with it. It is a trick to return it in the place of a result.
func (s *search) allowWildcard(suspect *Suspect, f *file) {
	top := f.Around(suspect.Line)
	for top.Parent != nil && top.Parent.Parent != nil {
		top = top.Parent
	}
	names, isReturned := slices.Clone(top.Binds), top.Func && top.Name == top.Short()
	for i := 0; i < len(names); i++ { // the list grows meanwhile
		for _, use := range s.uses(names[i]) {
			isReturned = isReturned || use.file.Has(use.file.Statement(use.at), "return =>")
			if holder := use.file.Holder(use.at); i < len(top.Binds) && holder != "" {
				names = append(names, holder)
			}
		}
	}
	suspect.openly = slices.DeleteFunc(names, func(name string) bool { return !mentions([]string{name}, wildcardWords) })
	if len(suspect.openly) > 0 && !isReturned {
		suspect.Level = report.LevelNote
	}
}
