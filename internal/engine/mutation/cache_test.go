package mutation

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/lang/target"
	"github.com/plumbline-dev/plumbline/internal/repo/store"
	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

const (
	judged   = "killed A, survived"
	recalled = "killed A cached, survived cached"
)

func (s *scriptedRun) write(name, text string) {
	s.Helper()
	if err := os.WriteFile(filepath.Join(s.root, name), []byte(text), 0o600); err != nil {
		s.Fatal(err)
	}
}

// newCached returns a scripted run that has been run once, after a change. Its suite links a.go, and opens data.
func newCached(t *testing.T, change func(*scriptedRun)) *scriptedRun {
	s := newScriptedRun(t)
	s.Cache, s.tests, s.subjects = t.TempDir(), s.tests[:1], s.subjects[:2]
	s.inputs.Files, s.opens = []string{filepath.Join(s.root, "a.go")}, filepath.Join(s.root, "data")
	for _, name := range []string{"a.go", "data", "other"} {
		s.write(name, "")
	}
	s.a.kills(0)
	s.a.meets(passes, 1)
	change(s)
	return s.gives(judged)
}

func asItIs(*scriptedRun) {}

func TestAStoredVerdictNeedsOnlyAGreenBaseline(t *testing.T) {
	s := newCached(t, func(s *scriptedRun) { s.tests = append(s.tests, s.b); s.b.cost = time.Minute })
	s.write("other", "changed")
	s.gives(recalled).prepared("AB").lists("p.B: slow; test order, for 1 kill: the")
	s.a.does = always(fails)
	s.gives("skipped/not-run, skipped/not-run")
}

func TestAVerdictGoesWithTheCodeThatItRestsOn(t *testing.T) {
	s := newCached(t, asItIs)
	s.write("a.go", "changed")
	s.gives(judged).gives(recalled)
}

func TestAVerdictGoesWithAFileThatARunOpened(t *testing.T) {
	s := newCached(t, asItIs)
	s.write("data", "changed")
	s.gives(judged).gives(recalled)
}

func TestAVerdictGoesWithAnyFileWhereRunsCannotBeWatched(t *testing.T) {
	s := newCached(t, func(s *scriptedRun) { s.StartsPrograms = true }).gives(recalled)
	s.write("other", "changed")
	s.gives(judged)
}

func TestAVerdictGoesWithAnyFileOrVariableThatASetupCouldRead(t *testing.T) {
	s := newCached(t, func(s *scriptedRun) { s.Fixture, s.configured = "db", []config.Suite{{Name: "db", Setup: "true"}} })
	t.Setenv("SHLVL", "99")
	s.gives(recalled).write("other", "changed")
	s.gives(judged).Setenv("SOME", "thing")
	s.gives(judged).configured[0].Setup = ":"
	s.gives(judged)
}

func TestAVerdictGoesWithTheVariablesThatItsCodeCouldRead(t *testing.T) {
	s := newCached(t, func(s *scriptedRun) {
		s.inputs.Reads = func(name string) bool { return name != "UNREAD" }
		s.inputs.Names = func(name string) bool { return name == "GITHUB_SHA" }
	})
	t.Setenv("UNREAD", "x")
	t.Setenv("GITHUB_RUN_ID", "x")
	s.gives(recalled).Setenv("GITHUB_SHA", "x")
	s.gives(judged).Setenv("OTHER", "x")
	s.gives(judged)
}

func TestAVerdictGoesWithItsSettings(t *testing.T) {
	s := newCached(t, asItIs)
	s.inputs.Settings = []string{"-race"}
	s.gives(judged).Exact = true
	s.gives(judged).Rebuild = true
	s.gives(judged)
}

func TestAVerdictGoesWithHowTheTestsHaveFared(t *testing.T) {
	s := newCached(t, func(s *scriptedRun) { s.tests = append(s.tests, s.b) })
	s.b.does = always(skips)
	s.gives(judged)
}

func TestOnlyAChangedMutantIsJudgedAgain(t *testing.T) {
	s := newCached(t, asItIs)
	s.subjects[1].Edits = []mutant.Edit{{Text: "other"}}
	s.gives("killed A cached, survived").gives(recalled)
}

func TestARunThatMetAFlakyTestStoresNothing(t *testing.T) {
	s := newCached(t, func(s *scriptedRun) {
		s.tests, s.b.does = append(s.tests, s.b), when(func(now observedRun) bool { return now.nth == 2 }, fails)
	})
	s.gives(judged)
}

func TestACacheThatCannotBeWrittenIsSaidOnce(t *testing.T) {
	s := newCached(t, func(s *scriptedRun) { s.Cache = filepath.Join(s.root, "other", "below a file") })
	if len(s.heard.warned) != 1 || !strings.HasPrefix(s.heard.warned[0], "verdicts are not cached: ") {
		t.Errorf("warnings: %q", s.heard.warned)
	}
}

func TestAVerdictGoesWithAVariableThatItsSuiteNames(t *testing.T) {
	for _, value := range []string{"$HOSTNAME", "${HOSTNAME}"} {
		s := newCached(t, func(s *scriptedRun) {
			s.Fixture, s.configured = "db", []config.Suite{{Name: "db", Env: map[string]string{"HOST": value}}}
		})
		s.gives(recalled).Setenv("HOSTNAME", "other"+value)
		s.gives(judged)
	}
}

func TestAFlakyTestTakesStoredVerdictsAway(t *testing.T) {
	s := newCached(t, func(s *scriptedRun) { s.tests = append(s.tests, s.b) })
	s.addMutant(2)
	s.b.differs, s.b.does = []int32{2}, when(func(now observedRun) bool {
		return recorded(now) && len(s.turns) == 1
	}, fails)
	s.gives(recalled + ", survived").lists("p.B: flaky; test order, for 1 kill: the")
	s.b.does = nil
	s.gives(judged + ", survived")
}

func TestAFileThatChangesDuringTheRunKeepsItsVerdictsOutOfTheCache(t *testing.T) {
	for _, name := range []string{"a.go", "data"} {
		s := newCached(t, func(s *scriptedRun) {
			s.frame = func(now observedRun) act {
				s.write(name, strings.Repeat("x", now.nth))
				return passes
			}
		})
		if len(s.heard.warned) != 1 ||
			!strings.HasSuffix(s.heard.warned[0],
				name+" changed during the run, so the verdicts that rest on it are not cached") {
			t.Errorf("warnings: %q", s.heard.warned)
		}
		if stored, _ := os.ReadDir(s.Cache); len(stored) > 0 {
			t.Errorf("%s: %v is stored", name, stored)
		}
	}
}

func TestAVerdictGoesWithAFileOutsideTheRepository(t *testing.T) {
	outside := filepath.Join(t.TempDir(), "lib.go")
	s := newCached(t, func(s *scriptedRun) { s.inputs.Files = append(s.inputs.Files, outside) }).gives(recalled)
	if err := os.Mkdir(outside, 0o700); err != nil {
		t.Fatal(err)
	}
	s.gives(judged)
}

func TestARecordListsEachFileAndNoteOnceAndOldOnesGo(t *testing.T) {
	s := newCached(t, func(s *scriptedRun) { s.tests, s.b.does = append(s.tests, s.b), always(skips) })
	stale := filepath.Join(s.Cache, "stale.json")
	if err := errors.Join(os.WriteFile(stale, nil, 0o600), os.Chtimes(stale, time.Time{}, time.Unix(1, 0))); err != nil {
		t.Fatal(err)
	}
	s.subjects[1].Edits = []mutant.Edit{{Text: "other"}}
	s.gives("killed A cached, survived")
	stored, _ := os.ReadDir(s.Cache)
	if len(stored) != 1 {
		t.Fatalf("stored: %v", stored)
	}
	r, _ := store.Cache[cacheEntry]{Dir: s.Cache}.Get(strings.TrimSuffix(stored[0].Name(), ".json"))
	if len(r.Files) != 1 || len(r.Notes) != 1 || len(r.Verdicts) != 3 {
		t.Errorf("got %+v", r)
	}
}

func TestVerdictsAreStoredAsTheRunGoesButNotAfterEachMutant(t *testing.T) {
	x := newScene()
	x.cache.store, x.cache.groups, x.m.verdict = store.Cache[cacheEntry]{Dir: t.TempDir()},
		[]*group{{key: "k", mutants: x.mutants}}, mutant.Verdict{Status: mutant.Survived}
	stored := func() int {
		x.saveIfDue(t.Context())
		r, _ := x.cache.store.Get("k")
		return len(r.Verdicts)
	}
	first, due := stored(), time.Until(x.cache.nextDue)
	x.mutants[1].verdict, x.cache.nextDue = x.m.verdict, time.Now().Add(time.Hour)
	early := stored()
	x.cache.nextDue = time.Time{}
	if late := stored(); first != 1 || early != 1 || late != 2 || due <= 0 {
		t.Errorf("%d, %d and %d are stored; the next was due in %s", first, early, late, due)
	}
}

func TestMutantsThatTheSameSuitesBearOnShareARecord(t *testing.T) {
	x := newScriptedRun(t).stage()
	idle, other := newSuite(1, target.Suite{Name: "q"}, -1), newSuite(2, target.Suite{Name: "r"}, -1)
	idle.harness.set(unrelated)
	x.Cache, x.suites = t.TempDir(), append(x.suites, idle, other)
	x.mutants[1].Suites, x.mutants[2].Suites = []int{0, 1}, []int{2}
	if err := x.loadCached(t.Context()); err != nil || len(x.cache.groups) != 2 || len(x.cache.groups[0].mutants) != 2 {
		t.Fatalf("%d groups: %v", len(x.cache.groups), err)
	}
	// A flaky test keeps only its own group from being recalled, and a note comes only with a verdict.
	for _, g := range x.cache.groups {
		r := cacheEntry{Notes: []report.NotChecked{{What: g.suites[0].Name}},
			Verdicts: map[string]cachedVerdict{g.mutants[0].cacheKey(): {}}}
		if err := x.cache.store.Put(g.key, r); err != nil {
			t.Fatal(err)
		}
	}
	x.cache.groups, x.s.usage.connectionsUnseen = nil, true
	if err := x.loadCached(t.Context()); err != nil || x.m.verdict.Cached || !x.mutants[2].verdict.Cached ||
		len(x.cache.notes) != 1 {
		t.Errorf("notes %v: %v", x.cache.notes, err)
	}
	x.cache.groups, x.cache.notes, x.mutants = nil, nil, x.mutants[1:2]
	x.s.usage.connectionsUnseen = false
	if err := x.loadCached(t.Context()); err != nil || len(x.cache.notes) != 0 {
		t.Errorf("notes %v: %v", x.cache.notes, err)
	}
}

func TestAKillIsStoredBeforeTheNextMutantRuns(t *testing.T) {
	var stored []os.DirEntry
	newCached(t, func(s *scriptedRun) {
		s.frame = func(now observedRun) act {
			if now.Mutant == 1 {
				stored, _ = os.ReadDir(s.Cache)
			}
			return passes
		}
	})
	if len(stored) != 1 {
		t.Errorf("stored: %v", stored)
	}
}

func TestAStoredKillSaysIfItsKillerRanByItself(t *testing.T) {
	holdFacts(t, func(x *checkerFixture) bool {
		x.cache.store = store.Cache[cacheEntry]{Dir: t.TempDir()}
		err := x.saveGroup(t.Context(), &group{key: "k", mutants: x.mutants})
		r, _ := x.cache.store.Get("k")
		if len(r.Verdicts) != 1 || err != nil {
			t.Errorf("got %+v, %v", r, err)
		}
		return r.Verdicts[x.m.cacheKey()].Single
	}, prepared(func(x *checkerFixture) { x.killed().controlled, x.mutants[2].verdict.Cached = true, true }, []fact[bool]{
		{"it ran in its suite", unchanged, false},
		{"by itself", func(x *checkerFixture) { x.m.kill.single = true }, true},
		{"a matrix has run the suite too", func(x *checkerFixture) { x.m.kill.single, x.Matrix = true, true }, false},
	}))
}

func TestAVerdictThatIsLeftOpenTakesAnotherRunsAway(t *testing.T) {
	x, theirs := newScene(), cachedVerdict{Verdict: mutant.Verdict{Status: mutant.Survived}}
	x.cache.store = store.Cache[cacheEntry]{Dir: t.TempDir()}
	err := errors.Join(x.cache.store.Put("k", cacheEntry{Verdicts: map[string]cachedVerdict{x.m.cacheKey(): theirs}}),
		x.saveGroup(t.Context(), &group{key: "k", mutants: x.mutants}))
	if r, _ := x.cache.store.Get("k"); len(r.Verdicts) > 0 || err != nil {
		t.Errorf("got %+v, %v", r, err)
	}
}

func TestARunThatJudgedNothingWritesNoRecord(t *testing.T) {
	x := newScene()
	x.cache.store, x.m.verdict.Cached = store.Cache[cacheEntry]{Dir: t.TempDir()}, true
	err := x.saveGroup(t.Context(), &group{key: "k", mutants: x.mutants[:1]})
	if _, stored := x.cache.store.Get("k"); stored || err != nil {
		t.Errorf("stored: %v, %v", stored, err)
	}
}

func TestARunWithNoCacheLooksNothingUp(t *testing.T) {
	x := newScriptedRun(t).stage()
	if err := x.loadCached(t.Context()); err != nil || x.cache.groups != nil {
		t.Errorf("%d groups: %v", len(x.cache.groups), err)
	}
}
