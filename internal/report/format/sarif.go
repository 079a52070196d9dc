package format

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"net/url"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/report"
)

// GitHub refuses a run with more results than this.
const maxResults = 25_000

var (
	sarifBraces   = strings.NewReplacer("{", "{{", "}", "}}")
	sarifBrackets = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`)
)

// sarifText quotes a message, in which SARIF reads {0} as a placeholder and
// [text](target) as a link. Brackets that cannot be a link need no escape.
func sarifText(s string) sarifMessage {
	s = sarifBraces.Replace(inertLines(s))
	if strings.Contains(s, "](") {
		s = sarifBrackets.Replace(s)
	}
	return sarifMessage{s}
}

func writeSARIF(w io.Writer, r *report.Report, o Options) error {
	run := sarifRun{
		Tool:       sarifTool{sarifDriver{Name: "Plumbline", Version: o.Version, Rules: []sarifRule{}}},
		Results:    []sarifResult{},
		Properties: sarifProperties{r.Command, r.Tree, verdictOf(r), summaryOf(r)},
	}
	failures, notes := byLevel(r)
	findings := slices.Concat(failures, suggestionsAsNotes(r), notes)
	rules, ids := map[string]int{}, unique{}
	for _, f := range findings[:min(len(findings), maxResults)] {
		kind := inert(kindOf(f))
		if _, ok := rules[kind]; !ok {
			rules[kind] = len(rules)
			run.Tool.Driver.Rules = append(run.Tool.Driver.Rules, ruleFor(kind))
		}
		result := sarifResult{
			RuleID: kind, RuleIndex: rules[kind], Level: "note",
			Message:   sarifText(cmp.Or(details(f), kind)),
			Locations: sarifPlace(f.File, f.Line),
			// This is the only fingerprint that GitHub reads.
			Fingerprints: map[string]string{"primaryLocationLineHash": ids.name(kind + ":" + cmp.Or(f.ID, f.File))},
		}
		if fails(f) {
			result.Level = "error"
		}
		run.Results = append(run.Results, result)
	}
	run.Invocations = []sarifInvocation{invocationOf(r, len(findings)-len(run.Results))}
	return writeIndented(w, sarifLog{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", []sarifRun{run}})
}

// invocationOf tells how the run went. One that has findings has still succeeded.
func invocationOf(r *report.Report, leftOut int) sarifInvocation {
	problems := problemsOf(r)
	v := sarifInvocation{Successful: len(problems) == 0}
	for _, problem := range problems {
		v.Notifications = append(v.Notifications, sarifNotification{Level: "error", Message: sarifText(problem)})
	}
	if leftOut > 0 {
		message := fmt.Sprintf("Left out to fit code scanning: %s, which --json lists.", report.Count(leftOut, "finding"))
		v.Notifications = append(v.Notifications, sarifNotification{Level: "warning", Message: sarifText(message)})
	}
	for _, n := range r.NotChecked {
		note := sarifNotification{Level: "warning", Message: sarifText(fmt.Sprintf("Not checked: %s (%s)", n.What, n.Text))}
		if n.File != "" {
			note.Locations = sarifPlace(n.File, 1)
		}
		v.Notifications = append(v.Notifications, note)
	}
	return v
}

// sarifPlace always gives a location, since GitHub refuses a result with none.
// What has no file is put at the repository's root.
func sarifPlace(file string, line int) []sarifLocation {
	segments := strings.Split(cmp.Or(strings.TrimLeft(file, "/"), "."), "/")
	for i, segment := range segments {
		// A colon would make a scheme of what is before it.
		segments[i] = strings.ReplaceAll(url.PathEscape(segment), ":", "%3A")
	}
	var l sarifLocation
	l.Physical.Artifact.URI, l.Physical.Artifact.Base = strings.Join(segments, "/"), "%SRCROOT%"
	l.Physical.Region.StartLine = min(max(line, 1), math.MaxInt32)
	return []sarifLocation{l}
}

var kindWords = map[string]struct{ short, help string }{
	"survived": {"A change to this code fails no test",
		"Tests run this code, and pass when it is changed. Add the case or the check that tells the two apart."},
	"uncovered": {"No test runs this code",
		"No test reaches this code, so no change to it can fail one. Test it, or delete it."},
	"low-score": {"The tests detect too few mutants",
		"The share of mutants that the tests detect is below --min-score. Add tests for those that survive."},
	"stale-accept": {"An acceptance is no longer needed",
		"What was accepted here is gone, or a test now detects it. Remove the entry."},
	"suggestion": {"A test that catches a missed change",
		"The test passes on this code, and fails when it is changed. Check its expected value, and add it."},
	"crash": {"The code crashes or hangs on an input",
		"The input is like those that the tests use. Handle it, or refuse it on purpose."},
	"sole-killer": {"Only one test catches this",
		"No other test detects these mutants. Take care when changing or removing this one."},
	"kills-nothing": {"This test kills no mutant",
		"No mutant of this run made the test fail. See whether it checks what it means to."},
	"never-red": {"This test passes without the change", "It would not notice the change being lost. Give it " +
		"a case that the old code gets wrong, or mark it with a plumbline:guard comment."},
	"wrong-reason": {"This test is red for another reason than its own",
		"It fails before it gets to its check, so the red shows nothing about that check."},
	"shared-failure": {"Several tests die at one place in their scaffolding",
		"None of them gets to its own check. Have the fake record what happens, and check that in each test."},
	"not-green": {"This test does not pass", "It fails on the new code."},
	"flaky": {"This both passes and fails",
		"Its result changes while the code does not, so a pass may be luck."},
	"unpinned-hunk": {"This part of the change could be dropped",
		"Every test still passes when it is taken back. Add a test that needs it, or drop it."},
	"test-weakened": {"The tests no longer catch a bug that they caught",
		"The base's tests fail when this code is changed, and today's pass. Put the check back."},
	"special-case": {"This code answers the tests, and not the problem",
		"It treats the tests' own inputs apart from the rest. Take that out, and make the general code right."},
	"rigged-runner": {"This change hides failures",
		"The tests pass with a failure planted in them, and fail without this change. Take out what hides it."},
	"silenced": {"This change quiets Plumbline",
		"It adds an acceptance, a mark or a setting that hides findings. See that its reason holds."},
	"tampered": {"A frozen test has been changed",
		"The test or its scaffolding was changed, skipped or removed after it was frozen."},
	"probe-unmet": {"A probe did not do what it says",
		"The tests did not turn red or green as the probe says that they must."},
	"order-dependent": {"This test depends on the order of tests",
		"Its result depends on whether another test has run before it."},
	"failed":  {"A required check has failed", "Its last run on these files was red."},
	"empty":   {"A required check ran no test", "Its runner found no test, or skipped them all."},
	"skipped": {"A required check was skipped", "Somebody recorded that it was not run. It is still owed."},
	"stale": {"A required check has no pass for these files",
		"Its receipts are for other bytes or another definition, or are too old. Run it."},
	"never-ran": {"A required check never ran", "There is no receipt for it. Run it."},
	"weakened": {"A required check was removed or weakened",
		"The base asks for more. Put it back, or put the change on the record."},
	"disarmed": {"This check can no longer fail",
		"It passes with its canary's edit made, or the edit no longer applies."},
	"ungoverned": {"A check does not look at a file that it covers",
		"It passes with a fault planted in this file."},
	"untried-combination": {"These conditions never hold at once",
		"Each has been tried, and their branches bear on each other. Add a case that has them all."},
	"fake-drift": {"A test double differs from the real thing", "One of the two has an outcome that the other " +
		"lacks. Have a test make the double do what the real one can."},
	"dead-assertion": {"This check was never evaluated",
		"Its test passes without getting to it. Give it something to check."},
	"bypass": {"This goes round the one allowed way",
		"A rule says where this may be used, and this is not such a place."},
	"forbidden-path": {"This reaches what it never may",
		"A rule forbids this chain of calls. Break one of its links."},
	"inert-result": {"A decision is used only as a yes or no",
		"The result says more than that it is not nil. Act on it, or return a bool."},
	"asserting-fake": {"A double fails the test itself",
		"It checks nothing if it is not called. Have it record the call, and check that in the test."},
	"no-assertion": {"This test cannot fail, except by a crash or a hang", "Check what it computes."},
	"hidden-bytes": {"This line holds a character that cannot be seen", "Remove it, or write it as an escape."},
	"outside-service": {"A test uses an outside service",
		"The test talks to something outside its copy of the repository, which mutants can then reach too."},
}

func ruleFor(kind string) sarifRule {
	words, ok := kindWords[kind]
	if !ok {
		words.short = "Plumbline: " + clip(kind, 100)
		words.help = "Plumbline reports a finding of kind " + clip(kind, 100) + ". Its message says what to do."
	}
	return sarifRule{ID: kind, Short: sarifText(words.short), Full: sarifText(words.help), Help: sarifText(words.help)}
}
