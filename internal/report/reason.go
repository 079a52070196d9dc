package report

import (
	"fmt"
	"slices"
)

// A Code names a cause for programs, ours too. It is stable, and docs/report.md lists them all.
type Code string

// UnknownCode is for an entry of a stored report that has no code, and a sentence that is not in the catalogue.
const UnknownCode Code = "unknown"

// A Reason says why something was not checked. All are declared in the catalogue, which is the files reasons_*.go.
// Sentences for one cause share a code. Branch on the code, never on the text.
type Reason struct {
	Code Code   `json:"code,omitempty"`
	Text string `json:"reason"`
}

// NotChecked names something that the verdict does not cover. [Reason.About] and its like make one.
type NotChecked struct {
	What string `json:"what"`
	Reason
	File  string `json:"file,omitempty"`  // set when What starts with this path
	Stage string `json:"stage,omitempty"` // of check, if only that one left it out
}

// catalogue has each code with each form that its text takes, as a format of package fmt.
var catalogue []Reason

// reason declares a reason. If its sentence has formatting verbs, [Reason.With] must fill them in.
func reason(code Code, sentence string) Reason {
	catalogue = append(catalogue, Reason{code, sentence})
	return Reason{code, sentence}
}

// relayed declares a reason whose whole text is given to [Reason.With], because a parser, git or the sandbox words it.
// Start is how that text begins, if it always does so.
func relayed(code Code, start string) Reason {
	catalogue = append(catalogue, Reason{code, start + "%s"})
	return Reason{code, "%s"}
}

// Codes returns all codes, sorted.
func Codes() []Code {
	codes := []Code{UnknownCode}
	for _, r := range catalogue {
		codes = append(codes, r.Code)
	}
	slices.Sort(codes)
	return slices.Compact(codes)
}

// With fills in the data of a reason from the catalogue.
func (r Reason) With(data ...any) Reason { return Reason{r.Code, fmt.Sprintf(r.Text, data...)} }

// About returns the entry for a thing that was not checked for this reason.
func (r Reason) About(what string) NotChecked { return NotChecked{What: what, Reason: r} }

// AboutFile is About for a file or a folder.
func (r Reason) AboutFile(file string) NotChecked {
	return NotChecked{What: file, File: file, Reason: r}
}

// AboutLine is About for a line of a file.
func (r Reason) AboutLine(file string, line int) NotChecked {
	return NotChecked{What: fmt.Sprintf("%s:%d", file, line), File: file, Reason: r}
}
