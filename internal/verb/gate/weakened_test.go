package gate

import (
	"context"
	"strings"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/report"
)

const canary = `canary = { file = "a.txt", find = "a", replace = "b" }`

// compared returns the report on a config against that of a base, with all its records committed.
func compared(was, is string, branched, binding bool) *report.Report {
	g := &gate{report: report.New("test"), config: parsed(is), current: listed("", nil)}
	g.reportChangedChecks(base{"0123456789abcdef", parsed(was), branched},
		deferrals{g.config.Deferred, g.config.Deferred}, binding)
	return g.report
}

func TestACheckIsWeakerIfItAsksForLess(t *testing.T) {
	g := newProject(t, "", "").look("")
	x := func(keys ...string) string { return check("c", "x", keys...) }
	all := x("runs = 2", "clean = true", `max_age = "1h"`, `binds = "commit"`, `inputs = ["a.txt", "out"]`,
		`covers = ["a.txt"]`, canary)
	for fact, c := range map[string]struct{ was, is, want string }{
		"not if it is the same":   {all, all, ""},
		"nor if it asks for more": {x("count_tests = false", `inputs = ["a.txt"]`), all, ""},
		"nor if it never counted": {x("count_tests = false"), x("count_tests = false"), ""},
		"manual":                  {x(), manual("c"), "it is manual now"},
		"not if it was":           {manual("c"), manual("c"), ""},
		"a sure command":          {x(), check("c", "x || true"), "its command, x || true, cannot fail"},
		"in place of a person":    {manual("c"), check("c", "true"), "its command, true, cannot fail"},
		"not if it was sure":      {check("c", "true"), check("c", ":"), ""},
		"nor for another command": {x(), check("c", "y"), ""},
		"fewer runs":              {x("runs = 3"), x("runs = 2"), "runs is 2, and was 3"},
		"not clean":               {x("clean = true"), x(), "it is no longer clean"},
		"no count":                {x(), x("count_tests = false"), "its tests are no longer counted"},
		"no max_age":              {x(`max_age = "1ns"`), x(), "it has lost its max_age"},
		"a longer one":            {x(`max_age = "1ns"`), x(`max_age = "2w"`), "max_age is 2w, and was 1ns"},
		"not a shorter one":       {x(`max_age = "2w"`), x(`max_age = "1ns"`), ""},
		"not bound to the commit": {x(`binds = "commit"`), x(), "it is no longer bound to the commit"},
		"narrow inputs":           {x(), x(`inputs = ["a.txt"]`), "its inputs leave out .gitignore and plumbline.toml"},
		"not wider ones":          {x(`inputs = ["a.txt"]`), x(), ""},
		"nor a dead glob less":    {x(`inputs = ["a.txt", "gone"]`), x(`inputs = ["a.txt"]`), ""},
		"nor a dead glob mended":  {x(`inputs = ["gone"]`), x(`inputs = ["a.txt"]`), ""},
		"an ignored input less": {x(`inputs = ["a.txt", "out"]`), x(`inputs = ["a.txt"]`),
			"its inputs leave out out/empty"},
		"also for all git's files":   {x(`inputs = ["out"]`), x(), "its inputs leave out out/empty"},
		"not if another glob has it": {x(`inputs = ["out"]`), x(`inputs = ["out/*"]`), ""},
		"narrow covers": {x(`covers = ["*.txt", "*.toml"]`), x(`covers = ["*.toml"]`),
			"it no longer covers a.txt"},
		"no canary": {x(canary), x(), "it has lost its canary"},
	} {
		if got := strings.Join(g.weakenings(parsed(c.was).Checks[0], parsed(c.is).Checks[0]), "; "); got != c.want {
			t.Errorf("%s: got %q, want %q", fact, got, c.want)
		}
	}
}

func TestAWeakenedCheckSaysHowAndWhatToDo(t *testing.T) {
	sameLines(t,
		describe(compared(check("gone", "x")+check("c", "y", "runs = 2", "clean = true"), check("c", "y"), true, true)),
		"plumbline.toml:0 fail weakened: The check gone is weaker than at commit 0123456789ab: it is gone.",
		`Put it back; or commit a [[deferred]] record with name = "gone", a reason and evidence.`,
		"$ git diff 0123456789ab -- :/plumbline.toml",
		"plumbline.toml:1 fail weakened: The check c is weaker than at commit 0123456789ab: runs is 1, and was 2; it is no "+
			"longer clean.",
		`Put it back; or commit a [[deferred]] record with name = "c", a reason and evidence.`,
		"$ git diff 0123456789ab -- :/plumbline.toml")
}

func TestAChangeThatOnlyAReaderCanJudgeIsANote(t *testing.T) {
	for fact, c := range map[string]struct{ was, is, want string }{
		"a name":           {check("c", "x"), check("d", "x"), `name is "d", and was "c"`},
		"a manual check's": {manual("c"), manual("d"), `name is "d", and was "c"`},
		"a command":        {check("c", "x"), check("c", "y"), `run is "y", and was "x"`},
		"what a person does": {manual("c"), table("check", []string{`name = "c"`, `manual = "glance"`}),
			`manual is "glance", and was "look at it"`},
		"a command for a task": {manual("c"), check("c", "x"), `manual is "", and was "look at it"`},
	} {
		t.Run(fact, func(t *testing.T) {
			sameLines(t, describe(compared(c.was, c.is, true, true)),
				"plumbline.toml:1 note redefined: Since commit 0123456789ab, the check c has changed: "+c.want+
					". See that it is no weaker.",
				"$ git diff 0123456789ab -- :/plumbline.toml")
		})
	}
}

func TestAWeakeningFailsUnlessItIsOnTheRecord(t *testing.T) {
	c2, c1 := check("c", "x", "runs = 2"), check("c", "x")
	for fact, c := range map[string]struct{ was, is, want string }{
		"nothing has changed":          {c2, c2, ""},
		"a check is new":               {c2, c2 + check("d", "y"), ""},
		"it has become manual":         {c1, manual("c"), "weakened!"},
		"it is renamed and weaker":     {c2, check("e", "y") + check("d", "x"), "weakened! redefined"},
		"another command is no rename": {c1, check("d", "y"), "weakened!"},
		"nor is another task": {manual("c"), table("check", []string{`name = "d"`, `manual = "glance"`}),
			"weakened!"},
		"nor a twin that was there":        {c1 + check("d", "x"), check("d", "x"), "weakened!"},
		"a record of its name":             {c2, c1 + deferral("c"), "weakened"},
		"for one that is gone":             {c2, deferral("other") + deferral("c"), "weakened"},
		"not one of another name":          {c2, c1 + deferral("d"), "weakened!"},
		"nor one that has ended":           {c2, c1 + deferral("c", "until = 2020-01-01"), "weakened!"},
		"nor one that the base had before": {c2 + deferral("c"), c1 + deferral("c"), "weakened!"},
	} {
		if got := kinds(compared(c.was, c.is, true, true)); got != c.want {
			t.Errorf("%s: got %q, want %q", fact, got, c.want)
		}
	}
}

func TestAWeakeningOnTheRecordGivesItsReason(t *testing.T) {
	sameLines(t, compared(check("c", "x"), deferral("c"), true, true).Findings[0].Message,
		"The check c is weaker than at commit *: it is gone. On the record: no board")
}

func TestARecordThatIsNotCommittedAllowsNoWeakening(t *testing.T) {
	g := &gate{report: report.New("test"), config: parsed(deferral("c"))}
	g.reportChangedChecks(base{"1", parsed(check("c", "x")), true}, deferrals{written: g.config.Deferred}, true)
	same(t, kinds(g.report), "weakened!")
}

func TestAWeakeningIsANoteOffABranchOrOutsideTheWholeGate(t *testing.T) {
	same(t, kinds(compared(check("c", "x"), "", false, true)), "weakened")
	same(t, kinds(compared(check("c", "x"), "", true, false)), "weakened")
}

func TestTheBaseIsWhereTheWorkLeftTheDefaultBranch(t *testing.T) {
	const origin = "git update-ref refs/remotes/origin/main HEAD;"
	for fact, c := range map[string]struct {
		script, flag string
		branched     bool
		notChecked   string
	}{
		"uncommitted work on it": {"", "", false, ""},
		"a new branch":           {"git checkout -qb work", "", true, ""},
		"commits not yet pushed": {origin + ": > plumbline.toml;" + commit, "", true, ""},
		"or what --base names":   {": > plumbline.toml;" + commit, "first", true, ""},
		"HEAD, if there is none": {"git branch -m work", "", false,
			"not checked: whether a check was removed or weakened: there is no default branch to compare with, *"},
	} {
		t.Run(fact, func(t *testing.T) {
			p := newProject(t, check("c", "x"), commit+"git tag first;"+c.script)
			g := p.look("HEAD")
			g.Base = c.flag
			b := must(g.findBase(t.Context()))
			same(t, b.commit+"\n", p.read(".git/refs/tags/first"))
			same(t, g.report.Base, b.commit)
			same(t, b.branched, c.branched)
			same(t, len(b.config.Checks), 1)
			sameLines(t, describe(g.report), c.notChecked)
		})
	}
}

func TestThereIsNoBaseBeforeTheFirstCommit(t *testing.T) {
	g := newProject(t, check("c", "x"), "").look("")
	same(t, must(g.findBase(t.Context())).commit+describe(g.report), "")
}

func TestABaseWithABrokenConfigIsNotCompared(t *testing.T) {
	p := newProject(t, "nonsense", commit+": > plumbline.toml")
	g := p.look("")
	same(t, must(g.findBase(t.Context())).commit, g.current.commit)
	sameLines(t, describe(g.report),
		"not checked: whether a check was removed or weakened: "+g.current.commit[:12]+":plumbline.toml:1: *")
}

func TestABaseThatCannotBeFoundIsAnError(t *testing.T) {
	g := newProject(t, "", commit).look("HEAD")
	stopsWhenInterrupted(t, func(ctx context.Context) error {
		_, err := g.findBase(ctx)
		return err
	})
	g.Base = "nowhere"
	_, err := g.findBase(t.Context())
	sameLines(t, usage(nil, err), "--base nowhere: there is no such revision; *")
}
