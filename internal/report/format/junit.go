package format

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/report"
)

type junitReport struct {
	XMLName xml.Name `xml:"testsuites"`
	junitTotals
	Suite junitSuite `xml:"testsuite"`
}

type junitTotals struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
	Time     string `xml:"time,attr"`
}

type junitSuite struct {
	junitTotals
	Skipped int         `xml:"skipped,attr"`
	Cases   []junitCase `xml:"testcase"`
	Output  string      `xml:"system-out"`
}

type junitCase struct {
	Name    string      `xml:"name,attr"`
	Class   string      `xml:"classname,attr"`
	Skipped *string     `xml:"skipped"`
	Error   *junitFault `xml:"error"`
	Failure *junitFault `xml:"failure"`
}

type junitFault struct {
	Type    string `xml:"type,attr"`
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

func newFault(kind, text string) *junitFault {
	text = inertLines(text)
	first, _, _ := strings.Cut(text, "\n")
	return &junitFault{inert(kind), cmp.Or(first, inert(kind)), text}
}

func writeJUnit(w io.Writer, r *report.Report, _ Options) error {
	suite := junitSuite{junitTotals: junitTotals{Name: inert(title(r)), Time: "0"}}
	if r.Mutation != nil {
		suite.Time = fmt.Sprintf("%.3f", max(r.Mutation.Seconds, 0))
	}
	names := unique{}
	add := func(name string, c junitCase) {
		c.Name, c.Class = names.name(inert(name)), cmp.Or(inert(c.Class), suite.Name)
		suite.Cases = append(suite.Cases, c)
	}
	if verdictOf(r) == report.Pass {
		add("verdict", junitCase{})
	}
	for _, problem := range problemsOf(r) {
		suite.Errors++
		add("problem", junitCase{Error: newFault("problem", problem)})
	}
	failures, notes := byLevel(r)
	for _, f := range failures {
		suite.Failures++
		name := heading(f)
		if f.ID != "" && f.ID != f.Kind {
			name += " " + f.ID
		}
		add(name, junitCase{Class: f.File, Failure: newFault(kindOf(f), details(f))})
	}
	for _, n := range r.NotChecked {
		suite.Skipped++
		// Many viewers show only the name of a skipped case.
		add(fmt.Sprintf("Not checked: %s (%s)", n.What, n.Text), junitCase{Class: n.File, Skipped: new(inert(n.Text))})
	}
	suite.Tests = len(suite.Cases)

	// A note neither passes nor fails, so it is no case.
	output := []string{Headline(r)}
	for _, f := range append(suggestionsAsNotes(r), notes...) {
		output = append(output, heading(f)+"\n"+details(f))
	}
	suite.Output = inertLines(strings.Join(output, "\n\n"))

	encoded, err := xml.MarshalIndent(junitReport{junitTotals: suite.junitTotals, Suite: suite}, "", "  ")
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, encoded)
	return err
}
