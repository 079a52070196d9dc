package report

import (
	"crypto/sha256"
	"fmt"
	"strings"
)

// Repeats counts a test's runs that gave it a result.
type Repeats struct {
	Runs     int `json:"runs"`
	Failures int `json:"failures"`
}

// A Hunk is a run of changed lines of production code.
type Hunk struct {
	File string `json:"file"`
	Line int    `json:"line"` // its first line of code
	// PinnedBy names tests that fail when it is taken back.
	PinnedBy []string `json:"pinned_by"`
}

// A Probe is what came of a hand-made edit.
type Probe struct {
	Name   string   `json:"name"`
	Status string   `json:"status"` // met, unmet or invalid
	Red    []string `json:"red"`    // the tests that fail with it
	Reason string   `json:"reason,omitempty"`
}

// Add appends a finding. Its id comes from its kind, its file, its tests and a detail, so that it outlives a change of
// line.
func (r *Report) Add(f Finding, detail string) {
	f.Tests = append([]string{}, f.Tests...)
	f.ID = fmt.Sprintf("%s-%.4x", f.Kind, sha256.Sum256(fmt.Appendf(nil, "%q %q %q", f.File, f.Tests, detail)))
	r.Findings = append(r.Findings, f)
}

// List writes some names in a sentence: "a, b and c", or "a, b, c and 4 more".
func List(names []string) string {
	const most = 4
	if len(names) > most {
		names = append(names[:most-1:most-1], fmt.Sprintf("%d more", len(names)-most+1))
	}
	if len(names) < 2 {
		return strings.Join(names, "")
	}
	return strings.Join(names[:len(names)-1], ", ") + " and " + names[len(names)-1]
}

// Gist cuts a failure's message down to one line.
func Gist(message string) string {
	const most = 300
	if message = strings.Join(strings.Fields(message), " "); len(message) > most {
		return strings.ToValidUTF8(message[:most], "") + "..."
	}
	return message
}

// Tally sums up some statuses: "3 tests: 2 proven, 1 guard".
func Tally(noun string, statuses []string) string {
	var order, parts []string
	counts := map[string]int{}
	for _, status := range statuses {
		if counts[status]++; counts[status] == 1 {
			order = append(order, status)
		}
	}
	for _, status := range order {
		parts = append(parts, fmt.Sprintf("%d %s", counts[status], status))
	}
	return strings.TrimSuffix(Count(len(statuses), noun)+": "+strings.Join(parts, ", "), ": ")
}
