package mutation

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/engine/pool"
)

// withService gives the sample a suite whose commands each note their name and worker in a log, and then run these
// lines.
func (s *scriptedRun) withService(setup, reset, teardown string) (log func() string) {
	path := filepath.Join(s.TempDir(), "log")
	line := func(name, rest string) string { return "printf '" + name + "%s ' $DB >>" + path + "; " + rest }
	s.Fixture, s.tests, s.subjects = "db", s.tests[:1], s.subjects[:1]
	s.configured = []config.Suite{{Name: "other", Setup: "false"}, {
		Name: "db", Setup: line("setup", setup), Reset: line("reset", reset), Teardown: line("teardown", teardown),
		Env: map[string]string{"DB": "$PLUMBLINE_WORKER"},
	}}
	s.a.meets(passes, 0)
	return func() string {
		text, _ := os.ReadFile(path)
		_ = os.Remove(path)
		return condense(strings.Fields(string(text)))
	}
}

func TestAServiceIsSetUpOnceAndResetBetweenAnyTwoRuns(t *testing.T) {
	s := newScriptedRun(t)
	log := s.withService("", "", "")
	for range 2 {
		s.gives("survived")
		if got := log(); got != "setup0 reset0×4 teardown0" || len(s.turns) != 5 ||
			strings.Join(s.turns[4].Env, " ") != "PLUMBLINE_WORKER=0 DB=0" {
			t.Errorf("got %s, for the runs %+v", got, s.turns)
		}
	}
	if len(s.results.Problems) > 0 || s.heard.stages[len(s.heard.stages)-1] != "tearing down" {
		t.Errorf("problems %q, stages %q", s.results.Problems, s.heard.stages)
	}
}

func TestATeardownThatFailedIsAProblemAndStaysOwed(t *testing.T) {
	s := newScriptedRun(t)
	log := s.withService("", "", "seq 13; exit 7")
	want := "the teardown of suite \"db\" in plumbline.toml failed with exit code 7, for " +
		"PLUMBLINE_WORKER=0:\n  2\n  3\n  " +
		"4\n  5\n  6\n  7\n  8\n  9\n  10\n  11\n  12\n  13"
	if s.gives("survived"); strings.Join(s.results.Problems, "") != want {
		t.Errorf("got %q", s.results.Problems)
	}
	log()
	if s.gives("survived"); !strings.HasPrefix(log(), "teardown0 setup0") {
		t.Error("the next run did not tear down first")
	}
}

func TestAFailedSetupOrResetEndsTheRun(t *testing.T) {
	for want, lines := range map[string][2]string{"setup0": {"false", ""}, "setup0 reset0 teardown0": {"", "false"}} {
		s := newScriptedRun(t)
		log := s.withService(lines[0], lines[1], "")
		if err, got := s.try(), log(); err == nil || !strings.Contains(err.Error(), "failed with exit code 1") ||
			got != want {
			t.Errorf("got %v after %s, want %s", err, got, want)
		}
	}
}

func TestAResetOfWhatAllWorkersShareRunsOneAtATime(t *testing.T) {
	s := newScriptedRun(t)
	log := s.withService("", "", "")
	s.workers, s.configured[1].Setup, s.configured[1].Env = 2, "", nil
	if s.gives("survived").prepared("A rec:A×2 A"); log() != "reset×4 teardown" {
		t.Errorf("the runs were %s", s.phrase)
	}
}

func TestAVariableThatCannotBeExpandedEndsTheRun(t *testing.T) {
	s := newScriptedRun(t)
	log := s.withService("", "", "")
	s.configured[1].Env = map[string]string{"DB": "${NO_SUCH_VARIABLE?is needed}"}
	if err := s.try(); err == nil || !strings.HasPrefix(err.Error(), `plumbline.toml, suite "db": env DB`) || log() != "" {
		t.Errorf("got %v", err)
	}
}

func TestAServerThatASetupStartsLivesThroughResetsAndEndsWithTheRun(t *testing.T) {
	s, file := newScriptedRun(t), filepath.Join(t.TempDir(), "pid")
	s.withService("sleep 600 & echo $! >"+file, "kill -0 $(cat "+file+")", "")
	s.gives("survived")
	pid, err := os.ReadFile(file)
	if _, alive := os.Stat("/proc/" + strings.TrimSpace(string(pid))); err != nil || alive == nil {
		t.Errorf("process %s is still there, or never was: %v", pid, err)
	}
}

func TestAnInterruptedCommandSaysWhichItWas(t *testing.T) {
	s := newScriptedRun(t)
	begun := filepath.Join(t.TempDir(), "begun")
	s.withService("touch "+begun+"; sleep 600", "", "")
	l := s.open()
	defer l.Close()
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		for _, err := os.Stat(begun); err != nil && ctx.Err() == nil; _, err = os.Stat(begun) {
			time.Sleep(ms)
		}
		cancel()
	}()
	f := pool.NewFixtures(l, s.configured)
	if _, err := f.Enter(ctx, l.Workers[0], 1); !errors.Is(err, context.Canceled) ||
		!strings.HasPrefix(err.Error(), `the setup of suite "db" did not finish`) {
		t.Errorf("got %v", err)
	}
	if problems := f.Close(ctx, &recordingObserver{}); problems != nil {
		t.Errorf("got %q", problems)
	}
}

func TestTheFirstSuiteIsSetUpAndItsResetIsTimed(t *testing.T) {
	l := newScriptedRun(t).open()
	defer l.Close()
	f, heard := pool.NewFixtures(l, []config.Suite{{Reset: "true", Env: map[string]string{"A": "b"}}}),
		&recordingObserver{}
	for range 2 {
		if env, err := f.Enter(t.Context(), l.Workers[0], 0); !slices.Contains(env, "A=b") || err != nil {
			t.Errorf("got %q, %v", env, err)
		}
	}
	if problems := f.Close(t.Context(), heard); f.ResetCost(0) <= 0 || f.ResetCost(-1) != 0 || len(problems) > 0 {
		t.Errorf("a reset takes %s; %q", f.ResetCost(0), problems)
	}
}
