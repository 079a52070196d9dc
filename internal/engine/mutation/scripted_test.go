package mutation

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/engine/pool"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/target"
	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
)

// An recordingObserver keeps what a run tells as it goes.
type recordingObserver struct {
	sync.Mutex
	stages, judged, warned []string
}

func (a *recordingObserver) add(list *[]string, text string) {
	a.Lock()
	defer a.Unlock()
	*list = append(*list, text)
}

func (a *recordingObserver) Stage(what string)      { a.add(&a.stages, what) }
func (a *recordingObserver) Judged(done, total int) { a.add(&a.judged, fmt.Sprint(done, "/", total)) }
func (a *recordingObserver) Warn(text string)       { a.add(&a.warned, text) }

// A scriptedRun is one run of the checker on a sample.
type scriptedRun struct {
	*testing.T
	*sample
	a, b, c *sampleTest
	Options
	slots      string
	workers    int
	configured []config.Suite

	heard   *recordingObserver
	results Results
}

func newScriptedRun(t *testing.T) *scriptedRun {
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	s := &scriptedRun{T: t, slots: t.TempDir(), workers: 1, Options: Options{Timeout: sampleTimeout}}
	s.sample, s.a, s.b, s.c = newSample(root)
	return s
}

func (s *scriptedRun) open() *pool.Pool {
	s.Helper()
	s.Setenv("PLUMBLINE_CACHE", s.slots)
	l, err := pool.Open(s.Context(), workspace.Repo{Root: s.root}, lang.CopyExtras{}, s.workers)
	if err != nil {
		s.Fatal(err)
	}
	return l
}

// stage returns a fixture whose runs are made on the scripted run's sample.
func (s *scriptedRun) stage() *checkerFixture {
	s.Helper()
	x := newScene()
	x.target, x.pool = s.sample, s.open()
	s.Cleanup(x.pool.Close)
	return x
}

func (s *scriptedRun) try() error {
	s.Helper()
	l := s.open()
	defer l.Close()
	return s.tryIn(l)
}

func (s *scriptedRun) tryIn(l *pool.Pool) (err error) {
	s.turns, s.phrase, s.outcomes, s.heard, s.Options.Fixtures = nil, nil, nil, &recordingObserver{},
		pool.NewFixtures(l, s.configured)
	s.results, err = Judge(s.Context(), l, s.sample, s.Options, s.heard)
	s.results.Problems = append(s.results.Problems, s.Options.Fixtures.Close(s.Context(), s.heard)...)
	return err
}

// gives runs the checker, and holds it to the verdicts of the first mutants, such as "killed A, survived".
// The others must be uncovered.
// It also holds that a fault of the machine at any step of that run would have ended it.
func (s *scriptedRun) gives(want string) *scriptedRun {
	s.Helper()
	l := s.open()
	defer l.Close()
	if err := s.tryIn(l); err != nil {
		s.Fatal(err)
	} else if s.Cache == "" && s.configured == nil {
		s.breakEachStep(l)
	}
	if got := s.verdicts(); got != want {
		s.Errorf("verdicts:\ngot  %s\nwant %s\nafter %s", got, want, condense(s.phrase))
	}
	return s
}

func (s *scriptedRun) verdicts() string {
	var all []string
	for _, v := range s.results.Verdicts {
		text := strings.TrimSuffix(string(v.Status)+"/"+string(v.Why), "/")
		for _, killer := range v.KilledBy {
			text += " " + strings.TrimPrefix(killer, "p.")
		}
		all = append(all, text+map[bool]string{true: " sole"}[v.Sole]+map[bool]string{true: " cached"}[v.Cached])
	}
	for len(all) > 0 && strings.HasPrefix(all[len(all)-1], "uncovered") {
		all = all[:len(all)-1]
	}
	return strings.Join(all, ", ")
}

// condense joins runs, and counts those that repeat: "A×3".
func condense(runs []string) string {
	var all []string
	for len(runs) > 0 {
		n := cmp.Or(slices.IndexFunc(runs, func(run string) bool { return run != runs[0] })+1, len(runs)+1) - 1
		all, runs = append(all, strings.TrimSuffix(fmt.Sprint(runs[0], "×", n)+" ", "×1 ")), runs[n:]
	}
	return strings.Join(strings.Fields(strings.Join(all, " ")), " ")
}

func (s *scriptedRun) firstMutated() int {
	return cmp.Or(slices.IndexFunc(s.turns, func(t observedRun) bool { return t.Mutant != target.None })+1,
		len(s.turns)+1) - 1
}

// after holds the runs from the first with a mutant on.
func (s *scriptedRun) after(want string) *scriptedRun {
	s.Helper()
	if got := condense(s.phrase[s.firstMutated():]); got != want {
		s.Errorf("runs:\ngot  %s\nwant %s", got, want)
	}
	return s
}

// prepared holds the runs before that.
func (s *scriptedRun) prepared(want string) *scriptedRun {
	s.Helper()
	if got := condense(s.phrase[:s.firstMutated()]); got != want {
		s.Errorf("the baseline:\ngot  %s\nwant %s", got, want)
	}
	return s
}

// lists holds what was not checked, each by its subject and the first word of its reason.
func (s *scriptedRun) lists(want string) *scriptedRun {
	s.Helper()
	var all []string
	for _, n := range s.results.NotChecked {
		all = append(all, n.What+": "+strings.Trim(gist(n.Text, 1), ":,"))
	}
	if got := strings.Join(all, "; "); got != want {
		s.Errorf("not checked:\ngot  %s\nwant %s", got, want)
	}
	return s
}
