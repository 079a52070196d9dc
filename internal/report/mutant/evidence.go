package mutant

import "strings"

// Evidence is what a search has found out about a change that no test notices. It is zero if none was possible.
type Evidence struct {
	Witness *Witness `json:"witness,omitempty"`
	// Tried counts the inputs of a search that was thorough, and found no witness.
	Tried int `json:"tried,omitempty"`
	// Crash is a call like those of the tests, on which the real code crashes or hangs. It has no Mutated.
	Crash *Witness `json:"crash,omitempty"`
}

// A Witness is a call that gives another result with the change. Its fields are one line each.
type Witness struct {
	// Call is source text: an expression, after any statements that it needs, with "; " between them.
	Call string `json:"call"`
	// Got and Mutated are the results without the change and with it, as source text.
	// Where there is no value, they are [Endless] or start with [Raises] or [Panics].
	Got     string `json:"got"`
	Mutated string `json:"mutated"`
	// Imports says where each name in Call and Got comes from, in its language's own terms.
	Imports map[string]string `json:"imports,omitempty"`
}

// The results that are no values. The first two are followed by what is thrown.
const (
	Raises  = "raises "
	Panics  = "panics: "
	Endless = "never ends"
)

// Result says what the call does without the change, as in "Fare(12) returns 300".
func (w Witness) Result() string {
	if !strings.HasSuffix(w.Call, ")") && isValue(w.Got) {
		return w.Call + " is " + w.Got
	}
	return w.Call + " " + outcome(w.Got)
}

// Sentence says what it does on both sides. The clause names the changed one.
func (w Witness) Sentence(clause string) string {
	if isValue(w.Got) && isValue(w.Mutated) {
		return w.Result() + "; " + clause + ", " + w.Mutated
	}
	return w.Result() + "; " + clause + ", it " + outcome(w.Mutated)
}

func isValue(result string) bool {
	return result != Endless && !strings.HasPrefix(result, Raises) && !strings.HasPrefix(result, Panics)
}

func outcome(result string) string {
	if isValue(result) {
		return "returns " + result
	}
	return result
}
