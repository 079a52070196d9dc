package lang

import (
	"fmt"
	"iter"
	"regexp"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/report"
)

// The kinds of findings that every language has an analyzer for. Each language gives them its own function.
var (
	Bypass = Analyzer{
		Name: "bypass", Level: report.LevelFail, Needs: CallGraph,
		Doc: "A function or a pattern is used where a rule forbids it",
	}
	ForbiddenPath = Analyzer{
		Name: "forbidden-path", Level: report.LevelFail, Needs: CallGraph,
		Doc: "Some code can reach what a rule says it never may",
	}
	InertResult = Analyzer{
		Name: "inert-result", Level: report.LevelNote, Needs: TypedProgram,
		Doc: "A result carries a decision, and a caller only asks whether there is one",
	}
	AssertingFake = Analyzer{
		Name: "asserting-fake", Level: report.LevelNote, Needs: TypedProgram,
		Doc: "A double fails the test from underneath the code under test",
	}
	NoAssertion = Analyzer{
		Name: "no-assertion", Level: report.LevelNote, Needs: TypedProgram, NotInCheck: true,
		Doc: "A test cannot fail, except by a crash or a hang",
	}
	DeadAssertion = Analyzer{
		Name: "dead-assertion", Level: report.LevelNote, Needs: RecordedRun,
		Doc: "A check in a passing test was never evaluated, or is written so that it cannot fail",
	}
	FakeDrift = Analyzer{
		Name: "fake-drift", Level: report.LevelNote, Needs: RecordedRun,
		Doc: "A double never does something that the real one can, or does what it cannot",
	}
	UntriedCombination = Analyzer{
		Name: "untried-combination", Level: report.LevelNote, Needs: RecordedRun, NotInCheck: true,
		Doc: "Two or three conditions have each been tried, but never in one call",
	}
)

// With returns the analyzer of a kind that runs a function.
func (a Analyzer) With(run func(*Pass) error) *Analyzer {
	a.Run = run
	return &a
}

var lookUpName = regexp.MustCompile(`^_*(?i:look_?up|find|get|search|fetch|load|read|parse|match|peek|query|resolve|` +
	`locate|scan|detect|as|to)($|[A-Z_\d])|(By|For|Of|At|Named)([A-Z]\w*)?$|_(by|for|of|at|named)(_\w+)?$`)

// IsLookUp reports whether a function is named like one whose empty result means "there is none".
// That is a fair thing to ask by itself, unless the result has a field that says yes or no.
func IsLookUp(name string, fields ...string) bool {
	return lookUpName.MatchString(name) && !slices.ContainsFunc(fields, verdictName.MatchString)
}

var verdictName = regexp.MustCompile(`(?i)^(is_?)?(allow(ed)?|granted|permitted|approved|denied|blocked)$`)

// ThisCheck is the subject of a message about a check, and some more that are dead for the same cause.
func ThisCheck(more int) string {
	if more > 0 {
		return fmt.Sprintf("This check, like %d more beside it,", more)
	}
	return "This check"
}

// AssertingFakeMessage is that of a finding about a double, and what it stands for.
func AssertingFakeMessage(double, real string) string {
	return double + ", a double of " + real + ", fails the test from underneath the code under test. " +
		"If it is never called, nothing is checked; and when it fires, each test that uses it dies here. " +
		"Have it record the call, and check that in the test."
}

// CombinationMessage is that of a finding about two or three conditions, which bear on each other through some state.
func CombinationMessage(function string, conditions []string, how, state string) string {
	tried := "Each has been tried"
	if len(conditions) == 3 {
		tried = "Every pair has been tried"
	}
	return fmt.Sprintf("No call of %s has %s at once. %s, and %s: %s.",
		function, report.List(conditions), tried, how, state)
}

// UntriedSets is given the sets of a function's branches that calls have taken, as bits, and which branch can follow
// which. It returns the untried pairs whose branches have each been taken, and the untried triples whose pairs have.
func UntriedSets(taken iter.Seq[uint64], branches int, follows func(i, j int) bool) (untried [][]int) {
	// with[i][j] has the branches that some call took together with both i and j.
	with := make([][64]uint64, branches)
	for set := range taken {
		for i := range branches {
			for j := i; j < branches && set>>i&1 == 1; j++ {
				with[i][j] |= set * (set >> j & 1)
			}
		}
	}
	for i := range branches {
		for j := i + 1; j < branches; j++ {
			if with[i][i] == 0 || with[j][j] == 0 || !follows(i, j) {
				continue
			} else if with[i][j] == 0 {
				untried = append(untried, []int{i, j})
				continue
			}
			for k := j + 1; k < branches; k++ {
				if with[i][k] != 0 && with[j][k] != 0 && with[i][j]>>k&1 == 0 && follows(i, k) && follows(j, k) {
					untried = append(untried, []int{i, j, k})
				}
			}
		}
	}
	return untried
}
