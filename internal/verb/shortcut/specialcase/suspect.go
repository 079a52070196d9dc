// Package specialcase finds new product code that answers the tests and not the problem.
//
// [Suspects] only reads. Each suspect comes with an edit that keeps it from firing, and [Confirm] runs the tests with
// that edit. A suspect is a finding only if the test that it seems to be written for then fails.
//
//   - inputs.go finds code that knows a test's input: keys.go reads what it knows, examples.go finds that in the
//     tests, and weigh.go, with oddness.go, says how unlikely the likeness is to be honest.
//   - tricks.go finds code that asks whether it is under test, or equals everything; counters.go code that counts
//     its calls.
package specialcase

import (
	"maps"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/engine/branch"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/decisions"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/repo/writtenlines"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// A Trick is a way to answer the tests.
type Trick string

const (
	KnowsInput       Trick = "knows-input"
	AsksIfTested     Trick = "asks-if-tested"
	CountsCalls      Trick = "counts-calls"
	EqualsEverything Trick = "equals-everything"
)

// A Suspect is code that looks like a trick.
type Suspect struct {
	Trick Trick
	Level report.Level // of the finding, if a run confirms it
	File  string
	Line  int
	// Quote is the source text that gives it away.
	Quote string

	spoiled  []place   // the tokens to change, so that it does not fire
	examples []example // where tests spell what it knows; if there are none, any test may depend on it
	// openly has names that show a test to mean what the code does, if the test uses one.
	openly []string
}

// A place is a token of the product.
type place struct {
	file *file
	at   int
}

func (p place) text() string { return p.file.Source(p.at, p.at+1) }

// variant returns the files in which the suspect does not fire.
func (s *Suspect) variant() layout.Variant {
	tokens := map[*file][]int{}
	for _, p := range s.spoiled {
		tokens[p.file] = append(tokens[p.file], p.at)
	}
	v := layout.Variant{}
	for f, own := range tokens {
		v[f.Path] = f.Spoil(own)
	}
	return v
}

// A file is one of the product's that the change writes in.
type file struct {
	*decisions.File
	written map[int]bool     // by line
	forks   []decisions.Fork // those on such lines
}

func (f *file) isNew(token int) bool { return f.written[f.Tokens[token].Line] }

// A search holds what is known of one change.
type search struct {
	*branch.Branch
	files     []*file
	constants map[string][]constant
	spellings map[string][]decisions.Spelling // by test file
}

// Suspects reads a change. It runs no test.
func Suspects(b *branch.Branch) []*Suspect {
	changed := writtenlines.Lines{}
	for _, h := range b.Hunks {
		if changed[h.File] == nil && !h.Inert {
			changed[h.File] = map[int]bool{}
		}
		for line := h.NewFrom; line < h.NewTo && !h.Inert; line++ {
			changed[h.File][line] = true
		}
	}
	// It costs far more to tell which of those lines are only moved, so that is left until it matters.
	if len(suspectsOn(b, changed)) == 0 {
		return nil
	}
	return suspectsOn(b, lang.WrittenLines(b.New, b.Changes))
}

func suspectsOn(b *branch.Branch, written writtenlines.Lines) (suspects []*Suspect) {
	s := &search{Branch: b, constants: map[string][]constant{}, spellings: map[string][]decisions.Spelling{}}
	for _, path := range slices.Sorted(maps.Keys(written)) {
		if lang.Of(path) == nil || b.New.RoleOf(path) != layout.Production {
			continue
		}
		if parsed := b.New.Source(path); parsed != nil && !parsed.Broken {
			f := &file{File: decisions.Read(parsed), written: written[path]}
			f.forks = f.Forks(func(line int) bool { return f.written[line] })
			s.files = append(s.files, f)
			s.addConstants(f)
		}
	}
	for _, f := range s.files {
		suspects = slices.Concat(suspects, s.knownInputs(f), s.questions(f), s.counters(f), s.wildcards(f))
	}
	return suspects
}

// uses returns the places on written lines that have a name, other than those that declare it.
func (s *search) uses(name string) (places []place) {
	for _, f := range s.files {
		for i := range f.Tokens {
			if f.At(i) == name && f.isNew(i) && !f.Binds(i) && !f.Is(i+1, "= :=") {
				places = append(places, place{f, i})
			}
		}
	}
	return places
}

func holds(s decisions.Span, i int) bool { return s.From <= i && i < s.To }

// forkAt returns the innermost fork that has a token in its condition.
func (p place) forkAt() (fork decisions.Fork, found bool) {
	for _, k := range p.file.forks {
		if !k.Entry && holds(k.If, p.at) {
			fork, found = k, true
		}
	}
	return fork, found
}

func shares(a, b []string) bool {
	return slices.ContainsFunc(a, func(name string) bool { return slices.Contains(b, name) })
}
