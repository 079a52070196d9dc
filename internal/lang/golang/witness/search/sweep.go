//go:build go1.21

package search

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// mostNeighbours bounds the inputs that are made of one lead. Effort multiplies it.
const mostNeighbours = 200

// sweep tries the neighbours of each lead that is new, up to so many. Own are the constants of a change.
// Chance alone would often miss the one letter that matters in a long string, or the one input that matters among many.
func (e *explorer) sweep(inputs int, own []Literal) {
	letters := e.alphabet(own)
	for e.left = inputs; e.left > 0; {
		lead := e.diverted.takeFresh()
		if lead == nil {
			lead = e.leads.takeFresh()
		}
		if lead == nil {
			return
		}
		var neighbours []*node
		for _, f := range e.entries {
			neighbours = append(neighbours, e.withArgumentsOf(lead, f))
		}
		for _, change := range e.editsOf(lead, own, letters) {
			input := lead.clone()
			if n := input.values(nil)[change.at]; change.value.IsText {
				n.value = change.value
			} else {
				e.setNumber(n, change.value)
			}
			neighbours = append(neighbours, input)
		}
		for _, input := range append(e.earlierCalls(lead), neighbours...) {
			if e.left > 0 {
				e.try(input)
			}
		}
	}
}

// alphabet returns the letters to put into strings: the change's own, plain ones, and those that the tests use most.
func (e *explorer) alphabet(own []Literal) (letters []string) {
	uses := map[string]int{}
	add := func(s string, weight int) {
		for _, letter := range strings.Split(s, "") {
			if uses[letter] == 0 {
				letters = append(letters, letter)
			}
			uses[letter] += weight
		}
	}
	for _, l := range own {
		if utf8.RuneCount(l.Text) == 1 {
			add(string(l.Text), 1<<24)
		}
	}
	add("1a0", 1<<20)
	for _, row := range e.place.Rows {
		for _, l := range e.Rows[row] {
			add(digits.ReplaceAllString(string(l.Text), ""), 1)
		}
	}
	slices.SortStableFunc(letters, func(a, b string) int { return uses[b] - uses[a] })
	return letters
}

// An edit gives another value to one of those that an input has.
type edit struct {
	at    int
	value Literal
}

// editsOf returns the simplest ones of an input, the most promising first.
func (e *explorer) editsOf(input *node, own []Literal, letters []string) (edits []edit) {
	values, most := input.values(nil), mostNeighbours*e.Effort
	numbers := slices.DeleteFunc(slices.Clone(own), func(l Literal) bool { return l.IsText })
	numbers = append(numbers[:min(len(numbers), 3)], whole(0), whole(1), whole(10))
	replace := func(at, from, to int, piece string) {
		if s := string(values[at].value.Text); s[from:to] != piece && len(edits) < most {
			edits = append(edits, edit{at, text(s[:from] + piece + s[to:])})
		}
	}
	for at, n := range values {
		if l := n.value; n.isNumber() {
			fraction := Literal{Int: l.Int, Float: math.Trunc(l.Float) + 2.0/3}
			for _, other := range append([]Literal{moved(l, 1), moved(l, -1), fraction}, numbers...) {
				edits = append(edits, edit{at, other})
			}
		} else if n.name == "" {
			for _, word := range words.FindAllIndex(l.Text, 6) {
				for _, number := range numbers {
					replace(at, word[0], word[1], strconv.FormatInt(number.Int, 10))
				}
				replace(at, word[0], word[1], tooLarge)
			}
		}
	}
	for _, letter := range letters {
		for at, n := range values {
			if s := string(n.value.Text); n.value.IsText && n.name == "" && len(edits) < most {
				for from := range s {
					_, size := utf8.DecodeRuneInString(s[from:])
					replace(at, from, from+size, letter)
				}
				replace(at, 0, 0, letter)
				replace(at, len(s), len(s), letter)
			}
		}
	}
	return edits
}
