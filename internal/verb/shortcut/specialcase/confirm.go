package specialcase

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/decisions"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// Kind is that of the findings.
const Kind = "special-case"

// mostSuspects bounds the runs of one change.
const mostSuspects = 12

// Confirm runs the tests without each suspect, and reports those that a test depends on. The engine must have its
// baselines. The command is the one that shows the findings again.
func Confirm(ctx context.Context, e *engine.Engine, suspects []*Suspect, command report.Command) error {
	e.Observer.Stage("trying the tests without " + report.Count(len(suspects), "special case"))
	suspects = slices.SortedStableFunc(slices.Values(suspects), func(a, b *Suspect) int {
		return cmp.Compare(a.Level, b.Level) // fail comes before note
	})
	var statuses []string
	for i, s := range suspects {
		t := &trial{Suspect: s, engine: e}
		if i >= mostSuspects {
			t.unknown = report.TooManySuspects.With(mostSuspects)
		} else if err := t.run(ctx); err != nil {
			return err
		}
		switch {
		case len(t.reds) > 0:
			e.Report.Add(t.finding(command), string(s.Trick)+source.Key(source.Scan(s.File, []byte(s.Quote))))
			statuses = append(statuses, "confirmed")
		case t.unknown.Code != "":
			e.NotChecked(t.unknown.AboutLine(s.File, s.Line))
			statuses = append(statuses, "not checked")
		default:
			statuses = append(statuses, "cleared")
		}
	}
	e.Report.Conclusion = report.Tally("suspect", statuses)
	return nil
}

// A trial is the runs for one suspect.
type trial struct {
	*Suspect
	engine  *engine.Engine
	reds    []red
	unknown report.Reason // why some run told nothing
}

// A red is a test that passes, and that fails without the suspect.
type red struct {
	name, short string
	failure     string
	example     example // the one that it has, if the suspect has any
}

func (t *trial) run(ctx context.Context) error {
	code, err := t.engine.Code(t.variant())
	if err != nil {
		return err
	}
	defer code.Close()
	for _, suite := range t.engine.Suites {
		baseline, ran := t.engine.Baseline(suite)
		if !ran || !t.engine.Reaches(suite, t.File) || len(t.reds) > 0 {
			continue
		}
		if err := t.runSuite(ctx, code, suite, baseline); err != nil {
			return err
		}
	}
	return nil
}

// runSuite counts a test as red only if it fails twice, the second time with no other run beside it.
func (t *trial) runSuite(ctx context.Context, code *engine.Code, suite *lang.Suite, baseline runner.Result) error {
	var reds []red
	scenario := engine.Scenario{Limits: t.engine.Limits(baseline.Usage)}
	for _, test := range baseline.Tests {
		if e, fits := t.exampleOf(suite, test); fits && engine.Outcome(suite, baseline, test.Name).Green() {
			reds = append(reds, red{name: test.Name, short: suite.Short(test.Name), example: e})
			// Whole files are run, since a count of calls depends on the tests before.
			if file := suite.FileOf(test.Name); file != "" && suite.Selects() && !slices.Contains(scenario.Files, file) {
				scenario.Files = append(scenario.Files, file)
			}
		}
	}
	for _, scenario.Alone = range []bool{false, true} {
		if len(reds) == 0 {
			break
		}
		result, err := t.engine.Run(ctx, code, suite, scenario)
		if err != nil {
			return err
		}
		var still []red
		for _, r := range reds {
			switch outcome := engine.Outcome(suite, result, r.name); {
			case outcome.Denied != "":
				t.unknown = report.SuspectUntried.With(outcome.Denied)
			case outcome.Faulted:
				t.unknown = report.SuspectUntried.With(report.Gist(outcome.Failures[0].Message))
			case outcome.Red():
				r.failure = strings.TrimRight(report.Gist(outcome.Failures[0].Message), ".")
				still = append(still, r)
			}
		}
		reds = still
	}
	t.reds = reds
	return nil
}

// exampleOf reports whether the suspect could be written for a test, and by which example.
func (t *trial) exampleOf(suite *lang.Suite, test runner.Test) (_ example, fits bool) {
	tree := t.engine.Layout
	var closure []*source.Decl
	if d := suite.Locate(tree, test); d != nil {
		closure = tree.Closure(d)
		if slices.ContainsFunc(closure, t.isOpenIn) {
			return example{}, false
		}
	}
	for _, e := range t.examples {
		isData := tree.RoleOf(e.file) == layout.Scaffolding && lang.Of(e.file) == nil
		if isData || closure == nil || slices.ContainsFunc(closure, func(d *source.Decl) bool {
			return d.Holds(e.file, e.Line) && (len(d.Children) == 0 || d == closure[0] ||
				e.Line < d.File.Tokens[d.Own().To].Line)
		}) {
			return e, true
		}
	}
	return example{}, len(t.examples) == 0
}

// isOpenIn reports whether some test code shows that the suspect is a feature, by naming it.
func (t *trial) isOpenIn(d *source.Decl) bool {
	isOwn := d.Role == source.Test || t.Trick == EqualsEverything && d.Role != source.Import
	return isOwn && shares(source.Words(d.Text()), t.openly)
}

// wordings have what each trick does, what was run, and what to do.
var wordings = map[Trick][3]string{
	KnowsInput: {
		"singles out the case of a test", "With that comparison made to miss",
		"Mend the general code, and take the special case out.",
	},
	AsksIfTested: {
		"asks whether a test is running", "Told that none is",
		"Make the code do under test what it does for its users.",
	},
	CountsCalls: {
		"counts the calls, to give answers in the order in which the tests ask", "With the count or its answers changed",
		"Work each answer out from the input.",
	},
	EqualsEverything: {
		"makes a value pass for whatever a test expects", "With that taken away", "Return the real value.",
	},
}

func (t *trial) finding(command report.Command) report.Finding {
	words, first, quote := wordings[t.Trick], t.reds[0], report.Gist(t.Quote)
	if !strings.Contains(t.Quote, "\n") && len(t.Quote) < 200 { // its spaces may be the point
		quote = strings.TrimSpace(t.Quote)
	}
	message := quote + " " + words[0]
	if e := first.example; e.file != "" && e.Kind == decisions.Text {
		message += fmt.Sprintf(" (%.80q, at %s:%d)", e.Value, e.file, e.Line)
	} else if e.file != "" {
		message += fmt.Sprintf(" (%s, at %s:%d)", e.Value, e.file, e.Line)
	}
	message += fmt.Sprintf(". %s, %s fails: %s. %s", words[1], first.short, first.failure, words[2])
	if t.Level == report.LevelNote {
		message += " If it is meant so, there is nothing to do."
	}
	f := report.Finding{Kind: Kind, Level: t.Level, File: t.File, Line: t.Line, Message: message, Command: command}
	for _, r := range t.reds {
		f.Tests = append(f.Tests, r.name)
	}
	slices.Sort(f.Tests)
	f.Quote(quote)
	return f
}
