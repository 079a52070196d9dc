package mutation

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/lang/target"
	"github.com/plumbline-dev/plumbline/internal/proc"
)

func TestARunIsWatchedNoMoreThanItNeedsToBe(t *testing.T) {
	const unwatched, connections, files = proc.Unwatched, proc.Connections, proc.Files
	type watches = [2]proc.Watch // of a switched run, and a plain one
	holdFacts(t, func(x *checkerFixture) watches {
		return watches{x.watchFor(x.s, target.Request{}), x.watchFor(x.s, target.Request{Build: target.Plain})}
	}, prepared(func(x *checkerFixture) { x.Cache = "somewhere" }, []fact[watches]{
		{"for the cache", unchanged, watches{files, files}},
		{"without one", func(x *checkerFixture) { x.Cache = "" }, watches{unwatched, unwatched}},
		{"a baseline without one", func(x *checkerFixture) { x.Cache, x.s.green = "", false },
			watches{connections, unwatched}},
		{"it starts programs", func(x *checkerFixture) { x.s.StartsPrograms = true }, watches{unwatched, unwatched}},
		{"no mutant can change its files", func(x *checkerFixture) { x.s.SelfContained = true },
			watches{unwatched, unwatched}},
		{"its baseline shows them", func(x *checkerFixture) {
			x.s.SelfContained, x.s.green = true, false
		}, watches{files, unwatched}},
		{"the watch may be what upsets a test", func(x *checkerFixture) { x.a.markPlain() }, watches{files, unwatched}},
		{"or the suite", func(x *checkerFixture) { x.s.harness.markPlain() }, watches{files, unwatched}},
	}))
}

func TestWhatARunUsedDecidesWhetherItsSuiteIsCachedAndRunsInCompany(t *testing.T) {
	see := func(x *checkerFixture, asked, got proc.Watch, services ...string) {
		x.noteUsage(x.s, nil, target.Request{Watch: asked}, proc.Seen{Watch: got, Services: services})
	}
	configured := func(x *checkerFixture, s config.Suite) { x.s.fixture, x.Fixtures.Suites = 0, []config.Suite{s} }
	holdFacts(t, func(x *checkerFixture) string {
		see(x, proc.Files, proc.Files) // a later run takes nothing back
		_, blind := x.s.usage.used()
		var words []string
		for i, holds := range []bool{
			blind, !(&group{suites: x.suites}).cacheable(), x.s.alone.Load(), x.s.repeatKills.Load(),
		} {
			if holds {
				words = append(words, []string{"blind", "uncached", "alone", "wary"}[i])
			}
		}
		return strings.Join(words, " ")
	}, []fact[string]{
		{"all was seen", func(x *checkerFixture) { x.s.Networked = true }, ""},
		{"its files were not", func(x *checkerFixture) { see(x, proc.Connections, proc.Connections) }, "blind"},
		{"they need not be", func(x *checkerFixture) {
			x.s.SelfContained = true
			see(x, proc.Unwatched, proc.Unwatched)
		}, ""},
		{"except in the baseline", func(x *checkerFixture) {
			x.s.SelfContained, x.s.green = true, false
			see(x, proc.Files, proc.Unwatched)
		}, "blind"},
		{"connections could not be seen", func(x *checkerFixture) {
			x.s.Networked = true
			see(x, proc.Files, proc.Unwatched)
		}, "blind uncached"},
		{"nor those of its programs", func(x *checkerFixture) {
			x.s.StartsPrograms = true
			see(x, proc.Connections, proc.Unwatched)
		}, "blind uncached"},
		{"they were not asked for", func(x *checkerFixture) {
			x.s.Networked = true
			see(x, proc.Unwatched, proc.Unwatched)
		}, "blind"},
		{"a service", func(x *checkerFixture) { see(x, proc.Files, proc.Files, "db") }, "uncached alone wary"},
		{"that all workers share", func(x *checkerFixture) {
			configured(x, config.Suite{})
			see(x, proc.Files, proc.Files, "db")
		}, "uncached alone wary"},
		{"of each worker's own", func(x *checkerFixture) {
			configured(x, config.Suite{Setup: "createdb test$PLUMBLINE_WORKER"})
			see(x, proc.Files, proc.Files, "db")
		}, ""},
		{"a flaky test", func(x *checkerFixture) { x.a.set(flaky) }, "uncached"},
		{"a broken frame", func(x *checkerFixture) { x.s.harness.set(broken) }, "uncached"},
	})
}

func TestAServiceIsWarnedOfOnceAndOnlyIfMutantsWillMeetIt(t *testing.T) {
	uses := func(services ...string) func(*checkerFixture) {
		return func(x *checkerFixture) { x.noteUsage(x.s, nil, target.Request{}, proc.Seen{Services: services}) }
	}
	holdFacts(t, func(x *checkerFixture) (text string) {
		x.warnOfService(x.s)
		x.warnOfService(x.s)
		for _, f := range x.results().Findings {
			if len(x.warned) != 1 || x.warned[0] != "warning: "+f.Message {
				t.Errorf("warnings: %q", x.warned)
			}
			text += fmt.Sprint(f.ID, " ", f.Kind, " ", f.Level, " ",
				f.Message[strings.Index(f.Message, "("):strings.Index(f.Message, ")")+1])
		}
		return text
	}, []fact[string]{
		{"none", unchanged, ""},
		{"three", uses("c", "a", "b", "a"), "outside-service:p outside-service note (a, b, c)"},
		{"four", uses("a", "b", "c", "d"), "outside-service:p outside-service note (a, b, c, more)"},
		{"in a suite that is left out", func(x *checkerFixture) { uses("a")(x); x.s.harness.set(unrelated) }, ""},
	})
}

func TestAFileCountsAsOpenedIfAnyRunOpenedIt(t *testing.T) {
	s, x := newScriptedRun(t), newScene()
	l := s.open()
	defer l.Close()
	w := l.Workers[0]
	in := func(name string) string { return w.Copy.Path(filepath.Join(s.root, name)) }
	x.noteUsage(x.s, w, target.Request{},
		proc.Seen{Opened: []string{in("a"), filepath.Join(w.Copy.Temp, "passing")}, Examined: []string{in("b"), in("c")}})
	x.noteUsage(x.s, w, target.Request{}, proc.Seen{Opened: []string{in("b")}, Examined: []string{in("a")}})
	if paths, _ := x.s.usage.used(); strings.ReplaceAll(fmt.Sprint(paths), s.root, "") != "map[/a:true /b:true /c:false]" {
		t.Errorf("got %v", paths)
	}
}

func TestOnlyRunsThatAreStoppedCountAsHangingAndOnlyARedControlIsExcerpted(t *testing.T) {
	s, x := newScriptedRun(t), newScene()
	l := s.open()
	defer l.Close()
	x.target, x.pool = s.sample, l
	x.noteUsage(x.s, nil, target.Request{}, proc.Seen{Services: []string{"db"}})
	s.a.kills(0)
	for _, c := range []struct {
		mutant int
		does   act
		want   string
	}{{target.None, passes, "false 0 0"}, {target.None, fails, "true 0 0"}, {0, passes, "false 0 1"}} {
		s.b.does = always(c.does)
		o, err := x.run(t.Context(), l.Workers[0], target.Request{Mutant: c.mutant})
		if got := fmt.Sprint(string(o.Output) == "(output)", x.hanging.Load(), len(x.warned)); got != c.want || err != nil {
			t.Errorf("%+v: got %s, %v", c, got, err)
		}
	}
}
