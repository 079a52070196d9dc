package gate

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
	"github.com/plumbline-dev/plumbline/internal/report"
)

func TestOnlyALackOfChecksIsUnconfigured(t *testing.T) {
	same(t, Unconfigured(&report.Report{NoChecks: true, Problems: []string{noChecks}}), true)
	same(t, Unconfigured(&report.Report{NoChecks: true, Problems: []string{noChecks, "another"}}), false)
	same(t, Unconfigured(&report.Report{}), false)
}

func TestAPathIsShownFromTheReadersFolderIfItIsInTheRepository(t *testing.T) {
	g := &gate{Options: Options{Dir: "/repo/sub"}, repo: &workspace.Workspace{Repo: workspace.Repo{Root: "/repo"}}}
	same(t, g.displayPath("/repo/.git/log"), filepath.FromSlash("../.git/log"))
	same(t, g.displayPath("/elsewhere/log"), "/elsewhere/log")
}

func TestTimesAreInUTCAndCommitsHaveTwelveDigits(t *testing.T) {
	same(t, formatTime(time.Date(2026, 3, 1, 14, 5, 9, 0, time.FixedZone("", 2*60*60))), "2026-03-01 12:05 UTC")
	same(t, workspace.ShortID("0123456789abcdef"), "0123456789ab")
	same(t, workspace.ShortID(""), "")
}

func TestWhatTheGateSaysIsInItsReport(t *testing.T) {
	g := &gate{report: report.New("test")}
	g.addFinding(stale, report.LevelFail, 7, "c", "it is old", command("run", "two words"))
	g.problem("%d are lost", 2)
	g.notChecked("this", report.Reason{Text: "no time"})
	sameLines(t, describe(g.report), "plumbline.toml:7 fail stale: it is old", "$ plumbline gate run 'two words'",
		"problem: 2 are lost", "not checked: this: no time")
}

func TestACommandReportsFromTheRootAndClearsUp(t *testing.T) {
	p := newProject(t, "", "")
	var used *gate
	r := must(do(t.Context(), "gate test", Options{Dir: p.path("out")}, func(g *gate) error {
		used = g
		same(t, g.Dir, p.path("out"))
		same(t, os.WriteFile(filepath.Join(g.scratch, "litter"), nil, 0o600), nil)
		return errors.New("it broke")
	}))
	same(t, r.Command+" "+statuses(r)+" "+describe(r), "gate test unverified: problem: it broke")
	same(t, r.Root, p.root)
	same(t, r.Checks != nil, true) // the JSON has a list
	_, err := os.Stat(used.scratch)
	same(t, errors.Is(err, os.ErrNotExist), true)
	if _, err := used.repo.Keeper.Run(t.Context(), proc.Shell("true", "")); proc.HasKeeperProcess && err == nil {
		t.Error("its keeper still runs processes")
	}
}

func TestACommandDoesNoWorkWhereItCannotOpenTheRepository(t *testing.T) {
	work := func(*gate) error { return errors.New("it worked") }
	p, outside := newProject(t, "", ""), t.TempDir()
	t.Setenv("GIT_CEILING_DIRECTORIES", filepath.Dir(outside))
	sameLines(t, usage(do(t.Context(), "gate test", Options{Dir: outside}, work)),
		"the gate binds receipts to git's trees, and git finds no working tree in "+outside+"; *")

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	r := must(do(ctx, "gate test", p.options(), work))
	same(t, r.Incomplete, true)
	same(t, r.Root, p.root)

	t.Setenv("TMPDIR", p.path("gone"))
	sameLines(t, describe(must(do(t.Context(), "gate test", p.options(), work))), "problem: * no such file or directory")
}

func TestACommitIsReadWithItsOwnConfigAndFiles(t *testing.T) {
	p := newProject(t, check("then", "x"), commit)
	p.configure(check("now", "x"))
	at, disk := p.look("main"), p.look("")
	same(t, at.config.Checks[0].Name+" "+disk.config.Checks[0].Name, "then now")
	same(t, at.current.commit+"\n"+at.report.Tree, p.id("HEAD HEAD^{tree}"))
	same(t, disk.current.commit+"\n"+disk.report.Tree, p.sh("git add -A; git rev-parse HEAD; git write-tree"))
	same(t, disk.current.onDisk && !at.current.onDisk, true)
}

func TestACommitLacksWhatIsNotCheckedOutHere(t *testing.T) {
	p := newProject(t, "", commit+"git sparse-checkout set --no-cone '/*' '!a.txt'")
	same(t, strings.Join(p.look("HEAD").current.Absent, " "), "a.txt")
}

func TestWhatCannotBeReadIsNamed(t *testing.T) {
	p := newProject(t, "nonsense", commit)
	g := p.open()
	for fact, c := range map[string]struct{ revision, from, want string }{
		"a broken config":   {"", "out", "plumbline.toml:1: *"},
		"that of a commit":  {"HEAD", "out", p.id("HEAD")[:12] + ":plumbline.toml:1: *"},
		"an unknown commit": {"nowhere", "out", "nowhere is not a commit here; *"},
		"a missing folder":  {"", "gone", "--from " + p.path("gone") + ": there is no such folder; *"},
		"a file for one":    {"", "a.txt", "--from " + p.path("a.txt") + ": there is no such folder; *"},
	} {
		t.Run(fact, func(t *testing.T) {
			g.From = []string{p.path(c.from)}
			sameLines(t, usage(nil, g.load(t.Context(), c.revision)), c.want)
		})
	}
}

func TestReceiptsThatCannotBeListedAreAnError(t *testing.T) {
	_, err := newProject(t, "", "mkdir .git/plumbline; : > .git/plumbline/receipts").open().loadChecks(t.Context())
	if err == nil || !strings.HasPrefix(err.Error(), "cannot read the receipts: ") {
		t.Errorf("got %v", err)
	}
}

func TestChecksAreTakenInTheConfigsOrder(t *testing.T) {
	g := newProject(t, check("a", "x")+check("b", "x")+check("unit", "x"), "").open()
	names := func(checks []config.Check) (text string) {
		for _, c := range checks {
			text += c.Name + " "
		}
		return text
	}
	same(t, names(must(g.loadChecks(t.Context()))), "a b unit ")
	same(t, names(must(g.loadChecks(t.Context(), "b"))), "b ")
	same(t, names(must(g.loadChecks(t.Context(), "unit", "a"))), "a unit ")
	same(t, names(g.config.Checks), "a b unit ")
	_, err := g.loadChecks(t.Context(), "a", "unti")
	sameLines(t, usage(nil, err), `plumbline.toml: no check is called "unti"; *`)
}

func TestExportedReceiptsAreNoChange(t *testing.T) {
	g := newProject(t, "", commit+"echo b > a.txt; : > "+receiptName).look("")
	same(t, strings.Join(must(g.changedSince(t.Context(), g.current.commit)), " "), "a.txt")
	stopsWhenInterrupted(t, func(ctx context.Context) error {
		_, err := g.changedSince(ctx, g.current.commit)
		return err
	})
}

func TestAnInterruptStopsTheLoading(t *testing.T) {
	g := newProject(t, "", commit).open()
	for _, revision := range []string{"", "HEAD"} {
		stopsWhenInterrupted(t, func(ctx context.Context) error { return g.load(ctx, revision) })
	}
}
