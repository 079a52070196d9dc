package mutation

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/gotest"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/lang/target"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

// A sample is a target that needs no build. Its tests do what they are told, under Go's own runner in a
// second process of this binary. Its traces, times and files are declared, so that the checker's choices can be held.
type sample struct {
	target.Suite
	root     string
	start    time.Duration
	tests    []*sampleTest
	subjects []target.Candidate
	frame    func(observedRun) act // before the first test
	inputs   target.Inputs
	opens    string        // a file that each run reads
	cpu      time.Duration // of each run
	twice    bool          // there is a second suite, mc, with the same tests
	unbuilt  bool          // no mutant compiles by itself

	mu       sync.Mutex
	twins    int  // the runs that have been prepared to start together
	paired   bool // the second of those is yet to start
	turns    []observedRun
	phrase   []string // for each of them
	outcomes []target.Outcome
}

type sampleTest struct {
	target.Test
	cost    time.Duration
	differs []int32
	reads   []string
	does    func(observedRun) act
	rows    []*sampleTest
	runs    int
	absent  bool // it is declared, but the runner leaves it out
}

// An observedRun is what a test can tell about its run.
type observedRun struct {
	target.Request
	nth    int  // of this test's runs, from 1
	beside bool // a copy of it is running
}

func (t observedRun) mutated() bool       { return t.Mutant != target.None }
func (t observedRun) alone() bool         { return len(t.Only) == 1 }
func (t observedRun) hasShortLimit() bool { return t.Limits.CPU < sampleTimeout }

const sampleTimeout = 2 * suspectCPU

type act string

const (
	passes         act = ""
	fails          act = "fail"
	failsElsewhere act = "fail elsewhere"
	crashes        act = "crash"
	spins          act = "spin"
	stalls         act = "stall"
	skips          act = "skip"
	lingers        act = "run in parallel"
)

// when makes a test do something in some turns, and pass in the others.
func when(holds func(observedRun) bool, does act) func(observedRun) act {
	return func(t observedRun) act {
		if holds(t) {
			return does
		}
		return passes
	}
}

// A scriptedTest tells the second process what a test does.
type scriptedTest struct {
	Name string
	Act  act
	Rows []scriptedTest
}

func TestMain(m *testing.M) {
	if os.Getenv("SAMPLE") == "" {
		m.Run()
		return
	}
	var frame scriptedTest
	if err := json.Unmarshal([]byte(os.Getenv("SAMPLE")), &frame); err != nil || frame.Act != passes {
		panic(fmt.Sprint("before the first test ", err))
	}
	var tests []testing.InternalTest
	for _, c := range frame.Rows {
		tests = append(tests, testing.InternalTest{Name: c.Name, F: c.play})
	}
	testing.Main(regexp.MatchString, tests, nil, nil)
}

func (c scriptedTest) play(t *testing.T) {
	fmt.Println("@start", t.Name())
	for _, row := range c.Rows {
		t.Run(row.Name, row.play)
	}
	switch c.Act {
	case fails:
		t.Error("here")
	case failsElsewhere:
		t.Error("there")
	case crashes:
		os.Exit(3)
	case spins:
		for time.Now().Year() > 0 {
		}
	case stalls: // on a socket, which something could yet connect to
		l, _ := net.Listen("tcp", "127.0.0.1:0")
		_, _ = l.Accept()
	case lingers:
		t.Parallel()
	case skips:
		fmt.Println("@skip", t.Name())
		t.SkipNow()
	}
	fmt.Println("@end", t.Name())
}

func (s *sample) Candidates() []target.Candidate               { return s.subjects }
func (s *sample) Inputs(int) target.Inputs                     { return s.inputs }
func (s *sample) Advice(tests []string) string                 { return "--skip " + strings.Join(tests, ",") }
func (s *sample) Excerpt(_ *target.Worker, said []byte) string { return "(output)" }

func (s *sample) Suites() []target.Suite {
	suite := s.Suite
	for _, t := range s.tests {
		suite.Tests = append(suite.Tests, t.Test)
	}
	second := suite
	if second.Name = "q"; s.twice {
		return []target.Suite{suite, second}
	}
	return []target.Suite{suite}
}

func (s *sample) Prepare(context.Context, *target.Worker, target.Request) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.twins++
	return nil
}

// begin decides what each test does in a run.
func (s *sample) begin(r target.Request) (now observedRun, frame scriptedTest) {
	s.mu.Lock()
	defer s.mu.Unlock()
	now = observedRun{Request: r, nth: len(s.turns) + 1, beside: s.twins > 1 || s.paired}
	var cueOf func(t *sampleTest) scriptedTest
	cueOf = func(t *sampleTest) scriptedTest {
		c := scriptedTest{Name: t.Name}
		if t.does != nil {
			c.Act = t.does(observedRun{r, t.runs + 1, now.beside})
		}
		for _, row := range t.rows {
			if !row.absent {
				c.Rows = append(c.Rows, cueOf(row))
			}
		}
		return c
	}
	if frame = cueOf(&sampleTest{rows: s.tests}); s.frame != nil {
		frame.Act = s.frame(now)
	}
	s.paired, s.twins = s.twins > 1, 0
	return now, frame
}

func (s *sample) Run(ctx context.Context, w *target.Worker, r target.Request) (target.Outcome, error) {
	if s.unbuilt && r.Build == target.Plain && r.Mutant != target.None {
		return target.Outcome{}, &target.BuildError{Output: "refused"}
	}
	now, frame := s.begin(r)
	cues, _ := json.Marshal(frame)
	filter := gotest.Filter{}.ExceptSubtests(r.Without).Except(r.Except)
	if len(r.Only) > 0 {
		filter = filter.Only(r.Only)
	}
	spec := proc.Spec{Path: os.Args[0], Args: append(filter.Args(), fmt.Sprint("-test.failfast=", r.FailFast)),
		Dir: w.Copy.Path(s.root), Env: []string{"SAMPLE=" + string(cues)}, Test: true}
	if r.ListSubtests {
		spec.Args = append(spec.Args, gotest.Verbose)
	}
	if regexp.MustCompile(`"(spin|stall)"`).Match(cues) { // other runs end, however slow the machine is
		spec.Limits = r.Limits
	}
	p, err := runOnce(ctx, w.Keeper, spec)
	if err != nil {
		return target.Outcome{}, err
	}
	if p.Seen.Watch = r.Watch; r.Watch == proc.Files && s.opens != "" {
		p.Seen.Opened = []string{w.Copy.Path(s.opens)}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	o := s.read(p, r)
	s.turns, s.phrase, s.outcomes = append(s.turns, now), append(s.phrase, phrase(now, o)), append(s.outcomes, o)
	return o, nil
}

var processes sync.Map

// runOnce starts no second process with the same cues and flags.
func runOnce(ctx context.Context, k *proc.Keeper, spec proc.Spec) (proc.Result, error) {
	key := fmt.Sprint(spec.Args, spec.Env, spec.Limits)
	if p, ok := processes.Load(key); ok {
		return p.(proc.Result), ctx.Err()
	}
	p, err := k.Run(ctx, spec)
	if err == nil {
		processes.Store(key, p)
	}
	return p, err
}

// read adds the declared times and traces of the tests that did start.
func (s *sample) read(p proc.Result, r target.Request) (o target.Outcome) {
	said := func(word, name string) bool { return strings.Contains(string(p.Stdout), word+" "+name+"\n") }
	p.Usage, o.During = proc.Usage{Wall: s.start, CPU: s.cpu}, map[string]target.Trace{}
	var started []runner.Test
	for _, t := range s.tests {
		if !said("@start", t.Name) {
			continue
		}
		result, differs := runner.Test{Name: t.Name, Duration: t.cost}, t.differs
		for _, row := range t.rows {
			if said("@start", t.Name+"/"+row.Name) {
				result.Duration, differs = result.Duration+row.cost, slices.Concat(differs, row.differs)
			}
		}
		if said("@end", t.Name) {
			result.Status = runner.Passed
		} else if said("@skip", t.Name) {
			result.Status = runner.Skipped
		}
		started, p.Usage.Wall, t.runs = append(started, result), p.Usage.Wall+result.Duration, t.runs+1
		if r.Build == target.Recording {
			o.During[t.Name] = target.Trace{}.Union(target.Trace{Reached: differs, Differed: differs})
			o.Whole, o.Sources = o.Whole.Union(o.During[t.Name]), append(o.Sources, t.reads...)
		}
	}
	o.Result = gotest.Read(p, started, nil)
	o.SubtestsOf = gotest.Subtests(o.Output)
	return o
}

// phrase describes a run: its build, its mutant, the tests that started and those left out of them, and a mark if it
// was red.
//
//	AB      A and B pass with no mutant          rec:A   while recording       plain:A   on a build of its own
//	1:A!    A fails with mutant 1                1:A?    it is stopped early   1:A??     it is stopped at the timeout
func phrase(now observedRun, o target.Outcome) string {
	text := map[target.Build]string{target.Recording: "rec:", target.Plain: "plain:"}[now.Build]
	if now.Suite > 0 {
		text = "q:" + text
	}
	if now.mutated() {
		text += fmt.Sprint(now.Mutant, ":")
	}
	var started string
	for _, t := range o.Tests {
		started += t.Name
	}
	if text += cmp.Or(started, "()"); len(now.Without.Names) > 0 {
		text += "-" + strings.Join(now.Without.Names, "")
	}
	switch {
	case o.End != proc.Exited && now.hasShortLimit():
		text += "?"
	case o.End != proc.Exited:
		text += "??"
	case !o.Passed:
		text += "!"
	}
	return text
}

// newSample has tests A, B and C and three mutants, which differ in none of them yet. Its times are such that
// tests are picked one by one, none is slow, and no kill is repeated just for being cheap.
func newSample(root string) (s *sample, a, b, c *sampleTest) {
	s = &sample{Suite: target.Suite{Name: "p"}, root: root, start: time.Second}
	s.inputs.Reads, s.inputs.Names = func(string) bool { return false }, func(string) bool { return false }
	for i, name := range []string{"A", "B", "C"} {
		s.tests = append(s.tests, &sampleTest{Test: target.Test{Name: name}, cost: 700 * ms})
		s.addMutant(i)
	}
	return s, s.tests[0], s.tests[1], s.tests[2]
}

func (s *sample) addMutant(i int) {
	s.subjects = append(s.subjects,
		target.Candidate{Mutant: mutant.Mutant{ID: fmt.Sprint("m", i), File: "a.go", Function: "Fn"}, Switched: true,
			Traced: true, Suites: []int{0}})
}

// addSuite has every mutant linked by a second suite too.
func (s *sample) addSuite() {
	s.twice = true
	for i := range s.subjects {
		s.subjects[i].Suites = []int{0, 1}
	}
}

// kills has these mutants differ in the test, and fail it.
func (t *sampleTest) kills(mutants ...int32) { t.meets(fails, mutants...) }

// meets has these mutants differ in the test, and make it do something.
func (t *sampleTest) meets(does act, mutants ...int32) {
	before := t.does
	t.differs, t.does = append(t.differs, mutants...), func(now observedRun) act {
		if slices.Contains(mutants, int32(now.Mutant)) {
			return does
		} else if before != nil {
			return before(now)
		}
		return passes
	}
}
