package gate

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/plumbline-dev/plumbline/internal/engine/enginetest"
	"github.com/plumbline-dev/plumbline/internal/proc/sandbox"
	"github.com/plumbline-dev/plumbline/internal/report"
)

func (p project) tryDrill(o DrillOptions) (*report.Report, error) {
	p.t.Setenv("PLUMBLINE_CACHE", p.t.TempDir())
	p.t.Setenv(sandbox.Variable, enginetest.SandboxSetting())
	if o.Dir = p.root; o.Timeout == 0 {
		o.Timeout = time.Minute
	}
	return Drill(p.t.Context(), o, p.observer)
}

func (p project) drill(o DrillOptions) *report.Report { return must(p.tryDrill(o)) }

// faults writes a drill's verdict, and what came of each fault. A canary has a ~.
func faults(r *report.Report) string {
	text := string(r.Verdict) + ":"
	for _, f := range r.Faults {
		text += fmt.Sprintf(" %s/%s%s=%s", f.Check, map[bool]string{true: "~"}[f.Canary], f.File, f.Status)
	}
	return text
}

func TestADrillTellsWhichChecksNoticeTheirCanary(t *testing.T) {
	p := newProject(t, check("sharp", "grep a a.txt", canary)+check("blunt", "true", canary)+check("bare", "true"), "")
	r := p.drill(DrillOptions{})
	same(t, r.Command+" "+faults(r), "gate drill fail: sharp/~a.txt=noticed blunt/~a.txt=missed")
	sameLines(t, describe(r), "a.txt:1 fail disarmed: blunt still exits with 0 with its canary's edit made, so it "+
		"no longer guards this. Mend the check.",
		"$ plumbline gate drill blunt --file a.txt", "not checked: whether bare can fail: it has no canary and no covers")
	same(t, fmt.Sprint(r.Conclusion, *r.Findings[0].Diff, r.Checks == nil), "2 faults: 1 noticed, 1 missed{[a] [b]} true")
	same(t, strings.Join(p.observer.stages, "\n"), "sharp: running it with no fault\nsharp: fault 1 of 1, "+
		"in a.txt\nsharp: running it again with no fault\n"+
		"blunt: running it with no fault\nblunt: fault 1 of 1, in a.txt")
	same(t, p.read("a.txt")+p.observer.output.String(), "a\n")
	same(t, statuses(p.status()), "fail: sharp=never-ran blunt=never-ran bare=never-ran")
}

func TestADrillFindsTheFilesThatACheckOnlySaysItCovers(t *testing.T) {
	p := newProject(t, check("c", "sh -n x/a.sh", `covers = ["x/*.sh", "y/*.sh", "*.sh"]`),
		"mkdir x y z; touch x/a.sh y/a.sh y/b.sh top.sh z/a.sh; ln -s a.sh z/link.sh")
	r := p.drill(DrillOptions{})
	same(t, faults(r), "fail: c/top.sh=missed c/x/a.sh=noticed c/y/a.sh=missed")
	sameLines(t, describe(r),
		"top.sh:1 fail ungoverned: c says that it covers this file, and still exits with 0 with a fault in it. Make the "+
			"check look at it, or narrow its covers.",
		"$ plumbline gate drill c --file top.sh",
		"y/a.sh:1 fail ungoverned: c says *", "The file stands for 1 other in y/.", "$ plumbline gate drill c --file y/a.sh",
		"not checked: 1 other file that c covers: * --all takes *", "not checked: z/a.sh: no check covers it")
	same(t, r.NotChecked[1].File, "z/a.sh")
	// a failure that names the file is no luck
	same(t, p.observer.stages[len(p.observer.stages)-1], "c: fault 3 of 3, in y/a.sh")

	r = p.drill(DrillOptions{Files: []string{"x/a.sh"}})
	same(t, faults(r)+describe(r)+r.Conclusion, "pass: c/x/a.sh=noticed1 fault: 1 noticed")
	same(t, usage(p.tryDrill(DrillOptions{Files: []string{"z/a.sh"}})),
		"no check that is asked for covers z/a.sh, or has its canary there")
}

func TestADrillWithNothingToTryDoesNotPass(t *testing.T) {
	p := newProject(t, check("bare", "true")+check("lost", "true", `covers = ["none"]`), "touch a.sh")
	r := p.drill(DrillOptions{Names: []string{"bare"}})
	sameLines(t, faults(r)+describe(r),
		"unverified:problem: There is nothing to drill. Give a [[check]] in plumbline.toml a canary, *",
		"not checked: whether bare can fail: *")
	same(t, r.Faults != nil, true)
	r = p.drill(DrillOptions{Names: []string{"lost"}})
	same(t, faults(r)+describe(r),
		"fail:plumbline.toml:4 fail dead-glob: The covers of lost match no file.\n$ plumbline gate drill lost")
	same(t, len(p.observer.stages), 0)
	sameLines(t, usage(p.tryDrill(DrillOptions{Names: []string{"other"}})), "plumbline.toml: *")
}

func TestACheckThatIsRedAnywayCannotBeDrilled(t *testing.T) {
	r := newProject(t, check("c", "seq 12; pwd; echo; exit 4", canary), "").drill(DrillOptions{})
	sameLines(t, faults(r)+describe(r),
		"unverified:problem: c cannot be drilled: in a copy with no fault it does not pass: exit code 4",
		"4\n5\n6\n7\n8\n9\n10\n11\n12", r.Root, "not checked: whether c can fail: it is red anyway")
}

func TestACheckThatIsPastItsLimitWithNoFaultCannotBeDrilled(t *testing.T) {
	once := "grep a a.txt && { mkdir " + t.TempDir() + "/mark || sleep 60; }"
	r := newProject(t, check("c", once, canary), "").drill(DrillOptions{Timeout: 100 * time.Millisecond})
	sameLines(t, strings.Split(describe(r), "\n")[0],
		"problem: c cannot be drilled: with no fault it passed at first, and then did not: "+pastLimit)
}

func TestAFailureThatCouldBeLuckNeedsAPassAfterIt(t *testing.T) {
	for fact, c := range map[string]struct{ says, want string }{
		"it names the file":         {"[ -e $mark ] && echo a.txt", "pass: first/~a.txt=noticed c/~a.txt=noticed"},
		"it names no file":          {"echo", "unverified: first/~a.txt=noticed c/~a.txt=unknown"},
		"it names the file, always": {"echo a.txt", "unverified: first/~a.txt=noticed c/~a.txt=unknown"},
	} {
		t.Run(fact, func(t *testing.T) {
			once := "mark=" + t.TempDir() + "/mark; " + c.says + "; mkdir $mark 2>/dev/null"
			r := newProject(t, check("first", "grep a a.txt", canary)+check("c", once, canary), "").drill(DrillOptions{})
			if same(t, faults(r), c.want); r.Verdict != report.Pass {
				sameLines(t, strings.Split(describe(r), "\n")[0],
					"problem: c cannot be drilled: with no fault it passed at first, and then did not: exit code 1")
			}
		})
	}
}

func TestACheckThatGivesNoAnswerHasNotNoticed(t *testing.T) {
	p := newProject(t,
		check("killed", "grep a a.txt || kill -TERM $$", canary)+check("asleep", "grep a a.txt || sleep 600", canary), "")
	r := p.drill(DrillOptions{Names: []string{"killed"}})
	same(t, faults(r)+" "+describe(r), "unverified: killed/~a.txt=unknown problem: killed gave no answer with a fault "+
		"in a.txt: it was killed by signal 15.")
	r = p.drill(DrillOptions{Names: []string{"asleep"}, Timeout: 100 * time.Millisecond})
	sameLines(t, faults(r)+" "+describe(r), "unverified: asleep/~a.txt=unknown problem: asleep gave no answer with "+
		"a fault in a.txt: it was stopped at its limit *")
}

func TestADrillSaysWhenACommandSwallowsAFailure(t *testing.T) {
	r := newProject(t, check("c", `grep -q a a.txt || printf '%s\n' '--- FAIL: TestA (0.00s)' FAIL 'FAIL	m	0.1s'`, canary),
		"").drill(DrillOptions{})
	sameLines(t, r.Findings[0].Message, "c still exits with 0 *", "* does report a failure, and the command swallows it.")
}

func TestACheckMustBeBoundToWhatItGuards(t *testing.T) {
	p := newProject(t, check("c", "cat a.txt *.sh | sh -n && grep a a.txt", canary, `covers = ["**/*.sh"]`,
		`inputs = ["in.sh"]`), "touch in.sh out.sh other.txt")
	sameLines(t, describe(p.drill(DrillOptions{Files: []string{"a.txt"}})),
		"a.txt:1 fail ungoverned: c is to guard files that are not among its inputs, so its receipt outlives a fault "+
			"in them: a.txt and out.sh. Add them to inputs.",
		"$ plumbline gate drill c")
}

func TestACheckWithNoCanaryMustBeBoundToWhatItCovers(t *testing.T) {
	g := newProject(t, "", "touch in.sh out.sh").look("")
	g.reportUnbound(checkOf("x", `covers = ["*.sh"]`, `inputs = ["in.sh"]`))
	sameLines(t, describe(g.report), "out.sh:1 fail ungoverned: *: out.sh. Add them to inputs.", "*")
}

func TestADrillThatCannotMakeItsCopyDoesNotPass(t *testing.T) {
	p := newProject(t, check("c", "grep a a.txt", canary), "")
	t.Setenv("PLUMBLINE_CACHE", p.path("a.txt"))
	sameLines(t, describe(must(Drill(t.Context(), DrillOptions{Options: p.options()}, p.observer))), "problem: *a.txt*")
}

func TestADrillStopsWhenInterrupted(t *testing.T) {
	p := newProject(t, check("c", "grep a a.txt", canary), "")
	t.Setenv("PLUMBLINE_CACHE", t.TempDir())
	x := must(p.look("").executor(t.Context(), p.observer))
	stopsWhenInterrupted(t, func(ctx context.Context) error {
		return x.drill(ctx, x.config.Checks[0], DrillOptions{Timeout: time.Minute})
	})
	same(t, len(x.report.Problems)+len(x.report.Findings), 0)
}
