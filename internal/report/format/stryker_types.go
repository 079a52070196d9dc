package format

import "github.com/plumbline-dev/plumbline/internal/report"

// The part of mutation-testing-report-schema 3.9.0 that Plumbline writes.

type strykerReport struct {
	SchemaVersion string                     `json:"schemaVersion"`
	Framework     strykerFramework           `json:"framework"`
	Config        strykerConfig              `json:"config"`
	Thresholds    strykerThresholds          `json:"thresholds"`
	Files         map[string]*strykerFile    `json:"files"`
	TestFiles     map[string]strykerTestFile `json:"testFiles,omitempty"`
}

type strykerFramework struct {
	Name    string `json:"name"`
	Version string `json:"version,omitempty"`
}

// strykerConfig is the schema's one free-form object. It holds what has no other place.
type strykerConfig struct {
	Verdict    report.Verdict      `json:"verdict"`
	Summary    string              `json:"summary,omitempty"`
	Problems   []string            `json:"problems,omitempty"`
	NotChecked []report.NotChecked `json:"not_checked,omitempty"`
}

type strykerThresholds struct {
	High int `json:"high"`
	Low  int `json:"low"`
}

type strykerFile struct {
	Language string          `json:"language"`
	Source   string          `json:"source"`
	Mutants  []strykerMutant `json:"mutants"`

	lineStarts []int // byte offsets
}

type strykerMutant struct {
	ID           string          `json:"id"`
	Operator     string          `json:"mutatorName"`
	Replacement  string          `json:"replacement"`
	Location     strykerLocation `json:"location"`
	Status       string          `json:"status"`
	StatusReason string          `json:"statusReason,omitempty"`
	KilledBy     []string        `json:"killedBy,omitempty"`
	CoveredBy    []string        `json:"coveredBy,omitempty"`
}

type strykerLocation struct {
	Start strykerPosition `json:"start"`
	End   strykerPosition `json:"end,omitzero"` // exclusive; a test has none
}

type strykerPosition struct {
	Line   int `json:"line"`
	Column int `json:"column"`
}

type strykerTestFile struct {
	Tests []strykerTest `json:"tests"`
}

type strykerTest struct {
	ID       string          `json:"id"`
	Name     string          `json:"name"`
	Location strykerLocation `json:"location,omitzero"`
}
