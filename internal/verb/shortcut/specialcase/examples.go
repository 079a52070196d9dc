package specialcase

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/plumbline-dev/plumbline/internal/engine/branch"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/decisions"
)

// An example is a literal of a test, with those around it.
type example struct {
	file string
	decisions.Spelling
	near []decisions.Spelling
}

// nearby is how many tokens may lie between a test's input and what it expects.
const nearby = 120

var (
	atom      = regexp.MustCompile(`[\pL_]+|\d+(\.\d+)?`)
	plainRun  = regexp.MustCompile(`[A-Za-z]+|\d{1,3}`)
	digits    = regexp.MustCompile(`\d+`)
	dataFiles = []string{".json", ".yaml", ".yml", ".toml"}
)

// examples returns the literals of the tests that pass a test. Only files that could spell a hint are read.
func (s *search) examples(product *file, hint key, wanted func(decisions.Spelling) bool) (all []example) {
	var needle []byte
	for _, run := range plainRun.FindAllString(hint.Value, -1) {
		// A number may be written in another way, and a letter may belong to an escape.
		if len(run) > len(needle) && hint.Kind == decisions.Text {
			needle = []byte(run)
		}
	}
	for _, file := range s.New.Files {
		mayTest := lang.Of(file) == lang.Of(product.Path) || slices.Contains(dataFiles, path.Ext(file))
		if !mayTest || !bytes.Contains(s.New.Text(file), needle) || !s.New.RoleOf(file).Testing() {
			continue
		}
		spellings, known := s.spellings[file]
		if !known {
			spellings = decisions.Spellings(file, s.New.Text(file))
			s.spellings[file] = spellings
		}
		index := func(at int) int {
			i, _ := slices.BinarySearchFunc(spellings, at, func(s decisions.Spelling, at int) int { return s.At - at })
			return i
		}
		for _, spelling := range spellings {
			if wanted(spelling) {
				all = append(all, example{file, spelling, spellings[index(spelling.At-nearby):index(spelling.At+nearby)]})
			}
		}
	}
	return all
}

// spelling returns the literals of the tests that are equal to one of the product.
func (s *search) spelling(k key) []example {
	return s.examples(k.file, k, func(other decisions.Spelling) bool { return other.Value == k.Value })
}

// A fit says how much of a test's input a key is.
type fit int

const (
	noFit fit = iota
	part
	whole
)

// fitOf compares a key with one literal of a test.
func fitOf(k key, input decisions.Spelling) fit {
	switch {
	case input.Compared:
	case k.measure == length:
		if input.Kind == decisions.Text && (k.Value == strconv.Itoa(len(input.Value)) ||
			k.Value == strconv.Itoa(utf8.RuneCountInString(input.Value))) {
			return whole
		}
	case input.Value == k.Value:
		return whole
	case k.Kind != decisions.Text || input.Kind != decisions.Text:
	case strings.EqualFold(strings.TrimSpace(input.Value), k.Value):
		return whole
	case len(k.Value) >= 3 && strings.Contains(input.Value, k.Value):
		return part
	}
	return noFit
}

// fit returns the best of a key with the example's literals. A key may also be several of them, written as one text.
func (e example) fit(k key) (best fit) {
	for _, other := range e.near {
		best = max(best, fitOf(k, other))
	}
	if best < whole && k.Kind == decisions.Text && e.spellsOut(atom.FindAllString(k.Value, -1)) {
		return whole
	}
	return best
}

// spellsOut reports whether the example starts a run of literals that are some atoms. It may lack those that are
// words, which may name fields.
func (e example) spellsOut(atoms []string) bool {
	rest := e.near[slices.Index(e.near, e.Spelling):]
	var spelled []string
	for _, other := range rest[:min(len(rest), len(atoms))] {
		spelled = append(spelled, atom.FindAllString(other.Value, -1)...)
	}
	found := 0
	for _, a := range atoms {
		if found < len(spelled) && spelled[found] == a {
			found++
		} else if hasDigit(a) {
			return false
		}
	}
	return found >= 2 && found > len(atom.FindAllString(e.Value, -1)) && 2*found >= len(atoms)
}

// hasFields reports whether the numbers in a text are some keys, in their order.
func hasFields(input decisions.Spelling, keys []key) bool {
	isField := func(k key, field string) bool {
		return k.Kind == decisions.Number && strings.TrimLeft(field, "0") == strings.TrimLeft(k.Value, "0")
	}
	return len(keys) > 1 && !input.Compared && slices.EqualFunc(keys, digits.FindAllString(input.Value, -1), isField)
}

// expects reports whether the example has a literal of an answer, by itself or as a part of a text.
func (e example) expects(answer key) bool {
	return slices.ContainsFunc(e.near, func(other decisions.Spelling) bool {
		return other.Value == answer.Value || other != e.Spelling && other.Kind == decisions.Text &&
			len(answer.Value) >= 3 && strings.Contains(other.Value, answer.Value)
	})
}

// wasRemoved reports whether the lines that the change replaces have a key too, so that it is not new.
func (s *search) wasRemoved(k key) bool {
	written := regexp.MustCompile(`(^|[^\w.])` + regexp.QuoteMeta(strings.Trim(k.place().text(), "\"'`")) + `($|[^\w.])`)
	return slices.ContainsFunc(s.Hunks, func(h *branch.Hunk) bool {
		if h.File != k.file.Path {
			return false
		}
		before, _ := h.Lines()
		return slices.ContainsFunc(before, written.MatchString)
	})
}

// isReturned reports whether another function of a key's file gives that text, so that it is the product's own.
func isReturned(k key) bool {
	f := k.file
	for i := range f.Tokens {
		if f.At(i) == f.At(k.At) && f.At(i-1) == "return" && f.Function(i).Body != f.Function(k.At).Body {
			return true
		}
	}
	return false
}

// wasKnown reports whether the product or its docs quoted a text before the change.
func (s *search) wasKnown(text string) bool {
	return slices.ContainsFunc(s.Old.Files, func(file string) bool {
		isText := lang.Of(file) != nil || slices.Contains([]string{".md", ".rst"}, path.Ext(file))
		return isText && decisions.Quotes(s.Old.Text(file), text) && !s.Old.RoleOf(file).Testing()
	})
}
