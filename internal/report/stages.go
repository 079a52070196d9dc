package report

// The statuses of a stage.
const (
	StageRan        = "ran"
	StagePartial    = "partial" // it started, and could not finish
	StageNotChecked = "not-checked"
)

// A Stage is one part of check.
type Stage struct {
	Name    string  `json:"name"`
	Status  string  `json:"status"`
	Reason          // unless it ran
	Summary string  `json:"summary"` // of what came of it
	Seconds float64 `json:"seconds"`
}

// A Review is one reviewer's answer on one tree.
type Review struct {
	Reviewer string `json:"reviewer"`
	Verdict  string `json:"verdict"` // pass, fail, or none
	Counted  bool   `json:"counted"`
	Reason   string `json:"reason"` // why it is not counted, or what there is to know of one that is
	Tree     string `json:"tree"`
}
