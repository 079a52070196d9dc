package engine

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/engine/enginetest"
	"github.com/plumbline-dev/plumbline/internal/lang/golang"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/proc"
)

func TestAGoPackageRunsAsGoTestWouldRunItInEachCopy(t *testing.T) {
	root := enginetest.Repo(t, module+`-- a_test.go --
//go:build mine
package m
import ("flag"; "os"; "path/filepath"; "runtime"; "strings"; "testing")
var linked string
func TestPlace(t *testing.T) {
	_, file, _, _ := runtime.Caller(0)
	if dir, _ := os.Getwd(); dir != filepath.Dir(file) || !strings.HasPrefix(os.Getenv("PATH"), runtime.GOROOT()+"/bin:") || os.Getenv("GOTMPDIR") != os.TempDir() || os.Getenv("MARKS") == "" {
		t.Error(dir, file, os.Environ())
	}
}
func TestFlags(t *testing.T) { t.Error(filepath.Base(os.Args[0]), linked, testing.Short(), flag.Lookup("test.shuffle").Value, flag.Lookup("test.paniconexit0").Value) }
func TestRows(t *testing.T) { t.Run("a", func(*testing.T) {}); t.Run("b", func(t *testing.T) { t.Error("b") }) }
func TestSkipped(t *testing.T) {}
`, "")
	t.Setenv("GOTMPDIR", t.TempDir())
	t.Setenv("PATH", t.TempDir()+":"+os.Getenv("PATH"))
	t.Setenv("GOFLAGS", "-short -count=2 -ldflags=-X=m.linked=yes")
	lines(t, within(t, Options{Dir: root, Jobs: 2, Tags: "mine", Skip: "Skipped"}, func(tr *Engine) {
		s := tr.Suites[0]
		for _, w := range append(tr.Pool.Workers, tr.Pool.Workers[0]) {
			lines(t, fared(tr.execute(t.Context(), job{suite: s, code: tr.Current, worker: w})),
				"m.TestPlace+ m.TestFlags-(m.test yes true off true) m.TestRows-(b)")
		}
		lines(t,
			fared(tr.Run(t.Context(), tr.Current, s,
				Scenario{Selection: runner.Selection{
					Only: []string{"m.TestRows"}, Subtests: map[string][]string{"m.TestRows": {"a"}},
				}})), "m.TestRows+")
		lines(t,
			fared(tr.Run(t.Context(), tr.Current, s,
				Scenario{Selection: runner.Selection{Only: []string{"m.TestFlags"}, Seed: 7}})), "m.TestFlags-(* 7 true)")
		builds := filepath.Join(tr.Pool.Workers[0].Copy.Scratch, "build*")
		enginetest.Same(t, len(must(filepath.Glob(builds))), 1)
		tr.Current.Close()
		enginetest.Same(t, len(must(filepath.Glob(builds))), 0)
	}), "pass", "not checked: *")
}

// builds is a log that counts the commands which build tests.
type builds struct{ atomic.Int64 }

func (b *builds) Start(spec proc.Spec) func(proc.Result, error) {
	if slices.Contains(spec.Args, "-c") {
		b.Add(1)
	}
	return func(proc.Result, error) {}
}

func TestSuitesThatAreBuiltTogetherRunAsTheyWouldApart(t *testing.T) {
	test := func(dir, body string) string {
		return "-- " + dir + "/a_test.go --\npackage a\nimport \"testing\"\nfunc TestA(t *testing.T) { " + body + " }\n"
	}
	root := enginetest.Repo(t, module+test("a", "")+test("b/a", `t.Error("own")`)+test("c", "")+
		"-- bare/a.go --\npackage bare\n-- off/a.go --\n//go:build never\npackage off", "")
	lines(t, within(t, Options{Dir: root, Jobs: 2}, func(tr *Engine) {
		var count builds
		ctx := proc.WithLog(t.Context(), &count)
		runAll := func(code *Code) (all []string) {
			for range 2 {
				enginetest.Same(t, tr.Prebuild(ctx, code, tr.Suites), nil)
			}
			for _, s := range tr.Suites {
				r := must(tr.execute(ctx, job{suite: s, code: code, worker: tr.Pool.Workers[1]}))
				all = append(all, fmt.Sprint(s.Dir, " ", len(r.Tests), len(r.Faults), r.Passed))
			}
			return all
		}
		enginetest.Same(t, strings.Join(runAll(tr.Current), ", "),
			"a 1 0 true, b/a 1 0 false, bare 0 0 true, c 1 0 true, off 0 0 true")
		enginetest.Same(t, count.Load(), 3) // all but the namesake, that one, and the package that is refused
		broken := must(tr.Code(layout.Variant{"bare/a.go": []byte("package bare\nvar _ = none")}))
		enginetest.Same(t, strings.Join(runAll(broken), ", "),
			"a 1 0 true, b/a 1 0 false, bare 0 1 false, c 1 0 true, off 0 0 true")
	}), "pass")
}

func TestABuildGivesAllItsErrorsAndRunsNothing(t *testing.T) {
	inRepo(t, enginetest.Go+"-- a_test.go --\n"+goHead+"func TestA(t *testing.T) { on(t) }\n-- bare/a.go --\npackage "+
		"bare\n-- off/a.go --\n//go:build never\npackage off", func(tr *Engine) {
		for _, s := range tr.Suites {
			lines(t, fmt.Sprint(tr.Build(t.Context(), tr.Current, s)), "[] <nil>")
		}
		enginetest.Same(t, enginetest.Runs("TestA"), 0)
		enginetest.Same(t, must(tr.Run(t.Context(), tr.Current, tr.Suites[1], Scenario{})).Passed, true)
		var broken strings.Builder
		for i := range 12 {
			fmt.Fprintf(&broken, "var _ = none%d\n", i)
		}
		code := must(tr.Code(layout.Variant{"bare/a.go": []byte("package bare\n" + broken.String())}))
		enginetest.Same(t, len(must(tr.Build(t.Context(), code, tr.Suites[1]))), 12)
		for range 2 {
			result := must(tr.Run(t.Context(), code, tr.Suites[1], Scenario{}))
			lines(t, fmt.Sprintln(result.Passed, len(result.Faults), result.Faults[11].Stack, result.Faults[11].Message),
				"false 12 [bare/a.go:13] undefined: none11", "")
		}
		code.Close()
	})
}

func TestTheModulesOfAWorkspaceAreOneProject(t *testing.T) {
	files := "-- w/go.work --\ngo 1.22\nuse ./a\nuse ./b\n" + empty("w/a/a.go w/b/a.go x/a.go x/a.py y/a.go z/a.go")
	for _, dir := range []string{"w/a", "w/b", "x", "y"} {
		files += "-- " + dir + "/go.mod --\nmodule " + dir + "\n"
	}
	inRepo(t, files+"-- z/go.mod --\nmodule z\n-- z/go.work --\nnonsense", func(tr *Engine) {
		projects, err := golang.Projects(tr.Env())
		var built []string
		for _, p := range projects {
			built = append(built, fmt.Sprint(slices.DeleteFunc(slices.Clone(tr.Layout.Files), func(file string) bool {
				return !golang.InProject(tr.Env(), p, file)
			})))
		}
		lines(t, strings.Join(built, " "), "[w/a/a.go w/b/a.go] [x/a.go] [y/a.go]")
		if _, failure := tr.Build(t.Context(), tr.Current, tr.Suites[len(tr.Suites)-1]); err == nil || failure == nil ||
			failure.Error() != err.Error() {
			t.Errorf("a broken module gives %v and %v", err, failure)
		}
	})
}

func TestAFileIsBuiltUnlessItsConstraintsSayNot(t *testing.T) {
	l := enginetest.Layout("-- a.go --\n//go:build b\npackage m\n-- c.go --\n//go:build c\npackage m\n-- bad.go " +
		"--\n//go:build (\npackage m")
	tr := Engine{Options: Options{Tags: "a,b"}}
	for file, want := range map[string]bool{
		"a.go": true, "c.go": false, "bad.go": true, "a_plan9.go": false, "a_plan9.py": true,
	} {
		if tr.InBuild(l, file) != want {
			t.Error(file)
		}
	}
}

func TestAModulesCopyHasWhatItsBuildNeeds(t *testing.T) {
	outside := must(filepath.EvalSymlinks(t.TempDir()))
	enginetest.Write(t, outside, "-- go.mod --\nmodule lib\n-- a.go --\npackage lib")
	root := enginetest.Repo(t,
		module+"require lib v0.0.0\nreplace lib => ./lib\n-- lib/go.mod --\nmodule lib\n-- a.go --\npackage m", "")
	relative := must(filepath.Rel(root, outside))
	enginetest.Write(t, root, module+"require lib v0.0.0\nreplace lib => "+relative)
	for _, o := range []Options{{Dir: root, Race: true, Tags: "a"}, {Dir: root, Here: true}} {
		lines(t, within(t, o, func(tr *Engine) {
			if err := tr.Pool.Restore(t.Context()); err != nil {
				t.Fatal(err)
			}
			_, err := os.Stat(filepath.Join(tr.inCopies(".")[0], relative, "a.go"))
			enginetest.Same(t, err, nil)
			if projects := must(golang.Projects(tr.Env())); !o.Here {
				lines(t, strings.Join(projects[0].BuildArgs, " "), "-tags=a -race")
			}
		}), "pass")
	}
	inRepo(t, module+empty("a.go"), func(tr *Engine) {
		enginetest.Same(t, len(must(golang.Projects(tr.Env()))[0].BuildArgs), 0)
	})
}

func TestAGoProjectThatCannotBeUsedIsNotTakenForNone(t *testing.T) {
	for _, file := range []string{"go.mod", "go.work"} {
		root := enginetest.Repo(t, "-- "+file+" --\nnonsense"+empty("sub/a"), "")
		if said := within(t, Options{Dir: filepath.Join(root, "sub"), Here: true},
			func(*Engine) {}); !strings.Contains(said, file) {
			t.Errorf("with a broken %s: %s", file, said)
		}
	}
}
