package report

// A Suggestion is a test that passes on the real code, and fails with a mutant that no other test catches.
type Suggestion struct {
	// File and Line are those of the first mutant.
	File string `json:"file"`
	Line int    `json:"line"`
	// Call is what the test checks. Got is its result on the real code, and Mutated with the first mutant.
	Call    string `json:"call"`
	Got     string `json:"got"`
	Mutated string `json:"mutated"`
	// Mutants holds the ids of those that it catches.
	Mutants []string `json:"mutants"`
	// TestFile is where it goes. Patch adds it there by itself.
	TestFile string `json:"test_file"`
	Patch    string `json:"patch"`
}

// Reasons why a finding has no suggestion.
var (
	NoInput = reason("no-suggestion",
		"the search found no call that shows it, and its tests leave no value unchecked that does")
	NoDraft = reason("no-suggestion",
		"its call needs something that a test should not use, or has a result that a test should not pin")
	OnlyHangs     = reason("no-suggestion", "with it the call never ends, so no assertion could fail")
	DraftFails    = reason("no-suggestion", "the test that was tried does not pass on the real code: %s")
	DraftMisses   = reason("no-suggestion", "the test that was tried passes with the mutant too")
	DraftUnsteady = reason("no-suggestion", "the test that was tried does not pass every time")
	DraftUnfit    = reason("no-suggestion", "the test that was tried %s")
	NoTestWriter  = reason("no-suggestion", "Plumbline writes no tests for this runner")
	ManyRounds    = reason("no-suggestion", "it only came to light with the new tests; run suggest again after --write")
	SearchIsOff   = reason("no-suggestion", "the search for inputs is off")
)
