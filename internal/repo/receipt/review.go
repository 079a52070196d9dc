package receipt

// Reviews is the check that all reviews are stored under. No required check can have this name.
const Reviews = ""

// A Review is what one reviewer said of a tree. The receipt's outcome is its verdict, or [Void] if it gave none.
type Review struct {
	// Reviewer is empty in the record of running an earlier round's evidence again.
	Reviewer string    `json:"reviewer"`
	Program  bool      `json:"program"` // it is part of a round, and not added by hand
	Branch   string    `json:"branch"`  // empty if none was checked out
	Base     string    `json:"base"`
	Findings []Finding `json:"findings,omitempty"`
}

// A Claim is a finding as its reviewer wrote it.
type Claim struct {
	Class   string `json:"class"`
	File    string `json:"file"`
	Line    int    `json:"line"`
	Message string `json:"message"`
	Probe   *Probe `json:"probe,omitempty"`
	Test    *Test  `json:"test,omitempty"`
}

// A Probe is an edit that the suite is said to miss.
type Probe struct {
	File    string  `json:"file"`
	Find    string  `json:"find"`
	Replace *string `json:"replace"`
}

// A Test is a file of tests that are said to fail, or to catch a probe.
type Test struct {
	File string `json:"file"`
	Text string `json:"text"`
}

// A Status is what came of running a claim's evidence.
type Status string

const (
	Confirmed    Status = "confirmed"
	Refuted      Status = "refuted"
	Unconfirmed  Status = "unconfirmed" // it has none
	Inconclusive Status = "untried"     // it could not be run to a verdict here

	// These are for evidence of an earlier round.

	Unfixed  Status = "unfixed"
	Fixed    Status = "fixed"
	Obsolete Status = "obsolete" // it no longer fits the code
)

// A Finding is a claim with what came of running its evidence.
type Finding struct {
	Claim
	Status Status `json:"standing"`
	Detail string `json:"detail,omitempty"` // what the runs showed
	// Reviewers made the claim.
	Reviewers []string `json:"reviewers"`
	// Missed is set if the suite misses the probe.
	Missed bool `json:"missed,omitempty"`
	// Failing names the tests of the claim that fail on the code, and Catching those that fail only with a probe.
	Failing  []string `json:"failing,omitempty"`
	Catching []string `json:"catching,omitempty"`
	// Edit identifies the code that the probe makes, however it is written.
	Edit string `json:"edit,omitempty"`
}
