package mutate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

// maxInputs is how many missing cases one message names.
const maxInputs = 3

// message gives the evidence, and says what to do.
func (p place) message(flags []string) string {
	first := p.mutants[0]
	switch standingOf(first) {
	case noisy:
		return fmt.Sprintf("No test notices this change to %s.", first.Noise)
	case benign:
		return fmt.Sprintf("No test notices this change to what seems to be %s.", first.Benign)
	case searched:
		return fmt.Sprintf("No test notices this change, and none of %s shows a difference.",
			report.Count(first.Tried, "generated input"))
	case witnessed:
		if p.extent == neverRun {
			return p.gap(flags) + " For a start: " + first.Witness.Result() + "."
		}
		return first.Witness.Sentence("with this edit") + ". " + p.gap(flags)
	}
	return p.gap(flags)
}

// gap says what the tests lack, as far as their runs show.
func (p place) gap(flags []string) string {
	first := p.mutants[0]
	last := slices.MaxFunc(p.mutants, func(a, b report.Mutant) int { return a.Line - b.Line }).Line
	switch {
	case p.extent == neverRun && first.Function == "main":
		return "No test calls main. Move its work to a function that one does; or, if it is only glue, put the comment " +
			"\"plumbline:ignore reason\" above it."
	case p.extent == neverRun && slices.ContainsFunc(flags, leavesTestsOut):
		return fmt.Sprintf("No test that ran calls %s. Try those that --run or --skip left out, or add one.", first.Function)
	case p.extent == neverRun:
		return fmt.Sprintf("No test calls %s. Add one that does, or delete it.", first.Function)
	case p.extent == someCode && last > first.Line:
		return fmt.Sprintf("No test runs lines %d to %d. Add one that does.", first.Line, last)
	case p.extent == someCode:
		return "No test runs this code. Add one that does."
	case p.extent == emptied:
		return fmt.Sprintf("%s %s, and nothing fails if its whole body goes. Add a check on what it does.",
			who(first.Tests, "calls", "call"), first.Function)
	case first.Operator == "drop-await":
		return who(first.Tests, "reaches", "reach") +
			" this, and nothing fails if it is not waited for. Add a check on what comes after it."
	case first.Operator == "add-member":
		return fmt.Sprintf("A new member of %s that nothing handles would pass. Add a test that walks them all.",
			first.Original)
	case first.Why == mutant.NoDistinguishingInput:
		return who(first.Tests, "reaches", "reach") + " this, but never with " + p.inputs()
	case first.Why == mutant.NoAssertion:
		return fmt.Sprintf("This does something else in %s, and no check notices. Add one on the outcome, or a case in "+
			"which it shows.", strings.Replace(who(first.Tests, "", ""), "The ", "the ", 1))
	}
	return who(first.Tests, "reaches", "reach") +
		" this, and nothing fails with the change. Add a check or a case that would."
}

func leavesTestsOut(flag string) bool {
	return strings.HasPrefix(flag, "--run=") || strings.HasPrefix(flag, "--skip=")
}

// inputs names the cases that no test has. Beside one that is known to exist, it names none that may not.
func (p place) inputs() string {
	var inputs []string
	for _, m := range p.mutants {
		// A returned call may never have another result, and the witness may show only its effect.
		mayBeEffect := m.Witness != nil && m.Operator == "return" && strings.HasSuffix(m.Original, ")")
		if m.Why == mutant.NoDistinguishingInput && m.Input != "" && !slices.Contains(inputs, m.Input) && !mayBeEffect &&
			len(inputs) < maxInputs && standingOf(m) == standingOf(p.mutants[0]) {
			inputs = append(inputs, m.Input)
		}
	}
	switch len(inputs) {
	case 0:
		return "an input on which the two differ. Add that case."
	case 1:
		return inputs[0] + ". Add that case."
	}
	return strings.Join(inputs, ", nor with ") + ". Add those cases."
}

// who names some tests, with the verb that agrees.
func who(tests []string, one, many string) string {
	text := "The tests " + many
	if len(tests) == 1 {
		text = shortName(tests[0]) + " " + one
	} else if len(tests) > 1 {
		text = shortName(tests[0]) + " and " + report.Count(len(tests)-1, "other") + " " + many
	}
	return strings.TrimSpace(text)
}

func shortName(test string) string {
	if _, title, found := strings.Cut(test, " > "); found {
		return `"` + title + `"`
	} else if _, name, found := strings.Cut(test, "::"); found {
		return name
	}
	return test[strings.LastIndexByte(test, '.')+1:]
}
