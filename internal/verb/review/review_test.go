package review

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/engine/enginetest"
	"github.com/plumbline-dev/plumbline/internal/repo/receipt"
	"github.com/plumbline-dev/plumbline/internal/report"
)

const twoReviewers = `-- plumbline.toml --
review.passes = 2
[[reviewer]]
name = "ann"
[[reviewer]]
name = "bot"
run = "true"
-- a.go --
package a

var limit = 1
`

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// A project is a repository on a branch of its own.
type project struct {
	*testing.T
	Options
}

func newProject(t *testing.T) project {
	return project{t, Options{Dir: enginetest.Repo(t, twoReviewers, "")}}
}

func (p project) add(reviewer string, pass bool) {
	must(Add(p.Context(), p.Options, reviewer, pass, ""))
}

func (p project) edit(text string) { enginetest.Write(p.T, p.Dir, "-- b.txt --\n"+text) }

// round stores a fail by the program, and returns the round's report.
func (p project) round(findings ...receipt.Finding) *report.Report {
	return must(do(p.Context(), "review run", p.Options, func(h *History) error {
		review := receipt.Review{Reviewer: "bot", Program: true, Findings: findings}
		err := h.Put(receipt.Failed, "", report.Evidence{}, review)
		h.ReportFindings(h.Current())
		h.ReportRound()
		return err
	}))
}

// outline writes a report's verdict, the kinds of its findings, and its reviews. Those that do not count have a ?.
func outline(r *report.Report) string {
	words := []string{string(r.Verdict)}
	for _, f := range r.Findings {
		words = append(words, f.Kind)
	}
	for _, review := range r.Reviews {
		words = append(words, review.Reviewer+"="+review.Verdict+map[bool]string{false: "?"}[review.Counted])
	}
	return strings.Join(words, " ")
}

func (p project) wantTally(want string) {
	p.Helper()
	enginetest.Same(p.T, outline(must(Tally(p.Context(), p.Options))), want)
}

// missedProbe returns a confirmed finding of a class.
func missedProbe(class, replace string) receipt.Finding {
	probe := &receipt.Probe{File: "a.go", Find: "1", Replace: &replace}
	return receipt.Finding{
		Claim:  receipt.Claim{Class: class, File: "a.go", Line: 3, Probe: probe},
		Status: receipt.Confirmed, Missed: true, Reviewers: []string{"bot"},
	}
}

func TestEachListedReviewersLastVerdictOnThisTreeCounts(t *testing.T) {
	p := newProject(t)
	p.add("ann", false)
	p.add("stranger", true)
	p.wantTally("fail review-failed too-few-reviews ann=fail stranger=pass?")
	p.add("ANN", true)
	p.add("bot", true)
	p.wantTally("pass ann=pass bot=pass stranger=pass? ann=fail?")
	p.edit("more")
	p.wantTally("fail too-few-reviews bot=pass? ann=pass? stranger=pass? ann=fail?")
}

func TestExportedReviewsCountElsewhere(t *testing.T) {
	from, to, folder := newProject(t), newProject(t), t.TempDir()
	from.add("ann", true)
	to.add("bot", true)
	must(Export(t.Context(), from.Options, folder))
	to.From = []string{folder}
	to.wantTally("pass ann=pass bot=pass")
	to.From = []string{filepath.Join(folder, "absent")}
	_, err := Tally(t.Context(), to.Options)
	_, isUsage := errors.AsType[*report.UsageError](err)
	enginetest.Same(t, isUsage, true)
}

func TestADamagedReviewOfThisTreeAllowsNoPass(t *testing.T) {
	p := newProject(t)
	p.add("ann", false)
	for _, file := range must(filepath.Glob(filepath.Join(p.Dir, ".git/plumbline/receipts/*"))) {
		enginetest.Same(t, os.Truncate(file, 10), nil)
	}
	p.add("ann", true)
	p.add("bot", true)
	p.wantTally("unverified ann=pass bot=pass")
}

func TestABranchThatAsksForFewerReviewsIsNoted(t *testing.T) {
	p := newProject(t)
	enginetest.Write(t, p.Dir, "-- plumbline.toml --\n[[reviewer]]\nname = 'ann'")
	p.add("ann", true)
	p.wantTally("pass review-weakened ann=pass")
}

func TestConfirmedEvidenceOutlivesItsTreeUntilItIsAccepted(t *testing.T) {
	p, f := newProject(t), missedProbe("limit", "2")
	enginetest.Same(t, outline(p.round(f)), "fail review-confirmed")
	p.edit("a fix?")
	p.add("ann", true)
	p.add("bot", true)
	p.wantTally("unverified ann=pass bot=pass bot=fail?")
	must(Accept(t.Context(), p.Options, []string{idOf(f)}, "it is meant"))
	enginetest.Same(t, len(must(Tally(t.Context(), p.Options)).Problems), 0)
}

func TestAClassThatComesBackWithNewEvidenceIsReported(t *testing.T) {
	p := newProject(t)
	p.round(missedProbe("Off by one", "2"))
	p.edit("second")
	enginetest.Same(t, outline(p.round(missedProbe("off-by-one", "2"))), "fail review-confirmed")
	p.edit("third")
	r := p.round(missedProbe("off by one", "0"))
	enginetest.Same(t, outline(r), "fail recurring-class review-confirmed too-many-rounds")
	enginetest.Same(t, r.Round, 3)
}

func TestSaveWritesAProbeOnceAndATestBesideTheProjects(t *testing.T) {
	p, f := newProject(t), missedProbe("limit", "2")
	f.Test, f.Catching = &receipt.Test{File: "sub/a_test.go", Text: "package a\n"}, []string{"TestLimit"}
	p.round(f)
	for range 2 {
		must(Save(t.Context(), p.Options, []string{idOf(f)}))
	}
	enginetest.Same(t, len(must(config.Load(p.Dir)).Probes), 1)
	enginetest.Same(t, enginetest.Sh(t, p.Dir, "cat sub/*"), "package a")
}

func TestFindingsOfOneStatusAreMergedByPlaceOrEvidence(t *testing.T) {
	finding := func(reviewer string, line int, replace string, status receipt.Status) receipt.Finding {
		f := missedProbe("", replace)
		f.Reviewers, f.Line, f.Status = []string{reviewer}, line, status
		return f
	}
	var got []string
	for _, g := range merge([]receipt.Finding{
		finding("refuted", 1, "a", receipt.Refuted),
		finding("apart", 9, "z", receipt.Confirmed),
		finding("one", 1, "a", receipt.Confirmed),
		finding("two", 2, "b", receipt.Confirmed),
		finding("link", 1, "b", receipt.Confirmed),
	}) {
		got = append(got, fmt.Sprint(g.reviewers()))
	}
	enginetest.Same(t, strings.Join(got, ""), "[one two link][apart][refuted]")
}

func TestAReviewersTestTakesAFilesPlaceOnlyIfItHasTo(t *testing.T) {
	const head, testA, testB = "package a\n", "func TestA(t *testing.T) {}\n", "func TestB(t *testing.T) {}\n"
	for old, want := range map[string]string{
		head:                 "a_test.go false",
		head + testB:         "review_a_test.go false",
		head + testA + testB: "a_test.go true",
	} {
		tree := enginetest.Layout("-- a_test.go --\n" + old)
		file, lossy := FileFor(tree, tree.Text, receipt.Test{File: "a_test.go", Text: head + testA})
		enginetest.Same(t, fmt.Sprint(file, " ", lossy), want)
	}
}

func TestTheIDOfEvidenceIsThatOfStoredAcceptances(t *testing.T) {
	enginetest.Same(t, idOf(missedProbe("any", "2")), "evidence-23d7b40a")
	enginetest.Same(t, idOf(receipt.Finding{}), "")
}
