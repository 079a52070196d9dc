// Package mutant says what a mutant is: edits to source files, an id, and a
// verdict. It knows no language, and nothing about how a mutant is switched on.
package mutant

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
)

// An Edit replaces the bytes from Start up to End of the original file.
type Edit struct {
	File  string `json:"file"` // relative to the repository's root, with forward slashes
	Start int    `json:"start"`
	End   int    `json:"end"`
	Text  string `json:"text"`
}

// A Mutant is one small change to the program.
type Mutant struct {
	ID          string `json:"id"`
	File        string `json:"file"`
	Line        int    `json:"line"`
	Function    string `json:"function"` // or the variable whose initialiser it is in
	Operator    string `json:"operator"`
	Original    string `json:"original"`
	Replacement string `json:"replacement"`
	Offset      int    `json:"offset"` // of Original in File, in bytes; 0 if Original only names what changes
	// Edits give a program that compiles. They can say more than Replacement
	// does, to keep a variable or an import in use.
	Edits []Edit `json:"edits"`
	Context
}

// The subtle operators run only if they are named. No suite should be held to their mutants, but the loss of one that
// it used to kill shows a looser check.
const (
	Nudge   = "nudge"
	Reword  = "reword"
	Text    = "text"
	Lenient = "lenient"
)

// Subtle reports whether an operator is one of those.
func Subtle(operator string) bool {
	return slices.Contains([]string{Nudge, Reword, Text, Lenient}, operator)
}

// Context is what the source says about a mutant. Findings are made from it and
// from the verdict, so reports can be merged without the source.
type Context struct {
	Package      string `json:"package,omitempty"`
	FunctionLine int    `json:"function_line,omitempty"`
	// Claim is the sentence in which the function's comment promises something.
	Claim string `json:"claim,omitempty"`
	// Noise names the kind of code, such as logging, if it is one that few would test.
	Noise string `json:"noise,omitempty"`
	// Benign names what the code seems to be, such as a cache, if edits to that are seldom worth a test.
	// Unlike noise, it fails if there is a witness.
	Benign string `json:"benign,omitempty"`
	// Equivalent says why the mutant is proven to behave as the original does, in words that follow "because".
	Equivalent string `json:"equivalent,omitempty"`
	// Input is the case that tells the mutant from the original, in the code's own words.
	Input string `json:"input,omitempty"`
	// Guards is the last line of the error handling that the mutant shuts off.
	Guards int `json:"guards,omitempty"`
}

// An Ignore is a comment that accepts the survivors on some lines.
type Ignore struct {
	File        string
	Line        int
	Reason      string
	First, Last int
}

// A Status is what the tests made of a mutant.
type Status string

const (
	Killed    Status = "killed"    // a test failed
	Timeout   Status = "timeout"   // a test did not finish
	Survived  Status = "survived"  // tests reach it, and pass
	Uncovered Status = "uncovered" // no test reaches it
	Skipped   Status = "skipped"   // it has no verdict; Why says why
	Error     Status = "error"     // Plumbline failed to judge it
)

// A Why refines a status.
type Why string

const (
	NoDistinguishingInput Why = "no-distinguishing-input" // survived: it never computed another value
	NoAssertion           Why = "no-assertion"            // survived: it did, and no test noticed
	Equivalent            Why = "equivalent"              // survived or uncovered: no test could notice it
	OutOfMemory           Why = "memory"                  // killed: a test grew past the cap
	Sometimes             Why = "sometimes"               // killed: in some runs only
	OutOfCPU              Why = "cpu"                     // timeout
	Blocked               Why = "blocked"                 // timeout
	Listed                Why = "listed"                  // skipped: only a list was asked for
	NotRun                Why = "not-run"                 // skipped: the run stopped first
	Refused               Why = "does-not-compile"        // skipped: a check at compile time refuses it
	OverBudget            Why = "budget"                  // skipped: the time ran out
	UntrustedTest         Why = "untrusted-test"          // skipped: it rests on a test that fails with no mutant
	// skipped: the user has accepted it, and has not asked for it to run
	Accepted Why = "accepted"
	// skipped: it may not do what Detail says, or only tests that may not run with it could tell
	Confined Why = "confined"
)

// A Verdict is a status with its grounds.
type Verdict struct {
	Status   Status   `json:"status"`
	Why      Why      `json:"why"`
	KilledBy []string `json:"killed_by"`
	Cached   bool     `json:"cached"`
	Detail   string   `json:"detail,omitempty"` // what went wrong, for an error
	// Tests are those that reach a survivor; for NoAssertion, those in which it differed.
	Tests []string `json:"tests,omitempty"`
	// Sole is set if every other test was seen to pass. Only a matrix can tell.
	Sole bool `json:"sole,omitempty"`
	// OnlyDenied is set if it is confined because only tests that may not run with changed code could tell.
	OnlyDenied bool `json:"-"`
	// PassesOwn is set for a kill if a run has asked certain other tests first, and those reach it and pass.
	PassesOwn bool `json:"-"`
}

// Detected reports whether the tests noticed the mutant.
func (s Status) Detected() bool { return s == Killed || s == Timeout }

// Missed reports whether the tests pass with the mutant in place.
func (s Status) Missed() bool { return s == Survived || s == Uncovered }

// Apply returns source with the edits, which must not overlap, made to it.
func Apply(source []byte, edits []Edit) []byte {
	var out []byte
	done := 0
	for _, e := range slices.SortedStableFunc(slices.Values(edits), func(a, b Edit) int {
		return cmp.Or(a.Start-b.Start, a.End-b.End)
	}) {
		out = append(append(out, source[done:e.Start]...), e.Text...)
		done = e.End
	}
	return append(out, source[done:]...)
}

// IDs hands out ids that depend on what a mutant is, not on where it stands.
// The zero value is not usable; make one.
type IDs map[string]int

// Next returns the id for a description. Mutants of one description are told
// apart by their order.
func (seen IDs) Next(description ...string) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", description))
	key := string(sum[:])
	seen[key]++
	sum = sha256.Sum256(fmt.Appendf(sum[:], "%d", seen[key]))
	return hex.EncodeToString(sum[:6])
}
