package prove

import (
	"fmt"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/engine/enginetest"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
)

var stacks = enginetest.Layout(`
-- go.mod --
module m
-- lib.py --
def work(): pass # code
def setup(): pass # setup-in-code
-- test_a.py --
class Fake:
    def get(self): pass # fake
class Unused: pass
def verify(x): assert x # verify
def answer(x): return x # answer
def bare(t, tb, self, cls): return 1 # bare
def make_user(name): return name # maker
def make_sure(name): assert name # no-maker
def setup_db(): pass # setup
def tear_down(): pass # teardown
TABLE = [1] # value
def test_a(): Fake() # test
def test_b(): pass # other-test
def tearDownModule(): pass # last-teardown
x = make_user(1) or (lambda: 1) # setup-line
-- lib.go --
package m
func Work() {} // go-code
-- a_test.go --
package m
func TestA(t *testing.T) {} // go-test
func handle() {} // go-handler
-- lib.rb --
w # before-in-code
-- ATest.java --
x // setUp
-- a.test.js --
f() // beforeAll
-- a_test.rb --
x # beforeEach
y # afterAll
z # plain
`)

func TestAStackTellsWhoseDoingAFailureIs(t *testing.T) {
	phase := func(p runner.Phase) func(*runner.Failure) { return func(f *runner.Failure) { f.Phase = p } }
	saying := func(message string) func(*runner.Failure) { return func(f *runner.Failure) { f.Message = message } }
	detached := func(f *runner.Failure) { f.Detached = true }
	for _, c := range []struct {
		test   string
		kind   runner.Kind
		stack  string
		change func(*runner.Failure)
		want   reason
		at     string
	}{
		{"test", runner.Check, "library test", nil, ownCheck, "test"},
		{"test", runner.Crash, "test", nil, ownCheck, "test"},
		{"test", runner.Check, "verify test", nil, ownCheck, "verify"},
		{"test", runner.Check, "answer test", nil, ownCheck, "answer"},
		{"test", runner.Check, "no-maker test", nil, ownCheck, "no-maker"},
		{"test", runner.Check, "maker verify test", nil, ownCheck, "maker"},
		{"test", runner.Crash, "value test", nil, ownCheck, "value"},
		{"test", runner.Check, "test code test", nil, ownCheck, "test"},
		{"test", runner.Check, "test setup", nil, ownCheck, "test"},
		{"test", runner.Check, "verify other-test", nil, ownCheck, "verify"},
		{"test", runner.Check, "library", nil, ownCheck, ""},
		{"test", runner.Crash, "code test", nil, codeCrash, "code"},
		{"test", runner.Check, "mock code test", nil, codeCrash, "code"},
		{"test", runner.Missing, "code test", saying("'Unused' object has no attribute"), codeCrash, "code"},
		{"test", runner.Missing, "code test", saying("'test_a' object has no attribute"), codeCrash, "code"},
		{"test", runner.Crash, "code test", saying("'Fake' object has no attribute"), codeCrash, "code"},
		{"", runner.Missing, "code test", saying("'Fake' object has no attribute"), codeCrash, "code"},
		{"test", runner.Missing, "code test", saying("'Fake' object has no attribute"), missingName, "test"},
		{"test", runner.Missing, "code test", nil, codeCrash, "code"},
		{"test", runner.Missing, "test", nil, missingName, "test"},
		{"test", runner.Missing, "", nil, missingName, ""},
		{"test", runner.Crash, "code test", phase(runner.Import), loadFailure, "code"},
		{"test", runner.Missing, "test", phase(runner.Build), loadFailure, "test"},
		{"test", runner.Crash, "code verify", phase(runner.Setup), inSetup, "verify"},
		{"test", runner.Crash, "code", phase(runner.Setup), inSetup, "code"},
		{"test", runner.Crash, "code setup test", nil, inSetup, "setup"},
		{"test", runner.Check, "setup other-test", nil, inSetup, "setup"},
		{"test", runner.Check, "maker test", nil, inSetup, "maker"},
		{"test", runner.Check, "bare test", nil, inSetup, "bare"},
		{"test", runner.Crash, "answer test", nil, inSetup, "answer"},
		{"test", runner.Crash, "test code test", nil, inFake, "test"},
		{"test", runner.Check, "fake code test", nil, inFake, "fake"},
		{"test", runner.Crash, "test", phase(runner.Teardown), inTeardown, "test"},
		{"test", runner.Check, "teardown", nil, ownCheck, "teardown"},
		{"test", runner.Crash, "teardown", nil, inTeardown, "teardown"},
		{"test", runner.Check, "code teardown", nil, inTeardown, "teardown"},
		{"test", runner.Check, "last-teardown", nil, inTeardown, "last-teardown"},
		{"other-test", runner.Check, "teardown", nil, inTeardown, "teardown"},
		{"go-test", runner.Check, "go-test", phase(runner.Teardown), ownCheck, "go-test"},
		{"go-test", runner.Check, "gomock.Call go-code go-test", nil, inFake, "go-test"},
		{"go-test", runner.Crash, "gomock.Call go-code go-test", nil, codeCrash, "go-code"},
		{"go-test", runner.Check, "library go-code go-test", nil, codeCrash, "go-code"},
		{"go-test", runner.Check, "go-code gomock.Call go-test", nil, codeCrash, "go-code"},
		{"go-test", runner.Check, "go-handler net/http.serve", detached, inFake, "go-handler"},
		{"go-test", runner.Check, "go-handler x.org/grpc.serve", detached, inFake, "go-handler"},
		{"go-test", runner.Check, "go-handler net/http.serve", nil, ownCheck, "go-handler"},
		{"go-test", runner.Check, "go-handler library", detached, ownCheck, "go-handler"},
		{"", runner.Check, "plain beforeEach", nil, inSetup, "plain"},
		{"", runner.Check, "afterAll", nil, inTeardown, "afterAll"},
		{"", runner.Check, "plain", nil, ownCheck, "plain"},
		{"", runner.Check, "setUp", nil, inSetup, "setUp"},
		{"", runner.Check, "beforeAll", nil, ownCheck, "beforeAll"},
		{"", runner.Crash, "before-in-code plain", nil, codeCrash, "before-in-code"},
		{"test", runner.Check, "setup-line test", nil, ownCheck, "setup-line"},
		{"test", runner.Crash, "setup-in-code test", nil, codeCrash, "setup-in-code"},
		{"test", runner.Check, "verify test", phase(runner.Teardown), ownCheck, "verify"},
		{"test", runner.Check, "verify code test", phase(runner.Body), inFake, "verify"},
		{"test", runner.Check, "verify test code", nil, ownCheck, "verify"},
		{"go-test", runner.Check, "gomock.Call go-handler", nil, ownCheck, "go-handler"},
		{"fake", runner.Check, "fake code", nil, inFake, "fake"},
	} {
		f, place := failure(stacks, c.kind, c.stack), runner.Frame{}
		var test *source.Decl
		if c.test != "" {
			test = declAt(stacks, c.test)
		}
		if c.change != nil {
			c.change(&f)
		}
		if c.at != "" {
			place = at(stacks, c.at)
		}
		if got := classify(stacks, test, f); got.reason != c.want || got.at != place || got.Message != f.Message {
			t.Errorf("%+v gives reason %d at %s, want %d at %s", f, got.reason, got.at, c.want, place)
		}
	}
}

func TestAnUnexpectedPassIsNoRedOfItsOwn(t *testing.T) {
	for message, isOwn := range map[string]bool{"unexpected success: it passes": false, "no unexpected success": true} {
		_, _, wrong := Diagnose(stacks, nil, redWith(runner.Failure{Kind: runner.Check, Message: message}))
		enginetest.Same(t, wrong == "", isOwn)
	}
}

func TestARedIsBlamedOnItsBestFailure(t *testing.T) {
	fails := func(kind runner.Kind, stack string) runner.Failure { return failure(stacks, kind, stack) }
	fault := func(phase runner.Phase) engine.Tally {
		return engine.Tally{Faulted: true, Failures: []runner.Failure{{Phase: phase, Kind: runner.Check, Message: "it said"}}}
	}
	passed := fault(runner.Teardown)
	passed.Results = []*runner.Test{{Status: runner.Passed}}
	for _, c := range []struct {
		tally     engine.Tally
		at, wrong string
	}{
		{redWith(fails(runner.Check, "setup"), fails(runner.Check, "verify test"), fails(runner.Crash, "code"),
			fails(runner.Check, "teardown")), "verify", ""},
		{redWith(fails(runner.Hang, "code")), "code", ""},
		{redWith(fails(runner.Check, "setup"), fails(runner.Check, "teardown")), "setup", "fails in its set-up"},
		{redWith(fails(runner.Hang, "")), "test", "hangs outside the code under test"},
		{redWith(fails(runner.Crash, "test")), "test", "crashes in its own code"},
		{fault(runner.Import), "test", "does not build or import"},
		{fault(runner.Body), "test", "fails in its set-up"},
		{fault(runner.Teardown), "test", "does not run, and the run fails outside any test"},
		{passed, "test", "passes, in a run that fails outside any test"},
	} {
		lines(t, fmt.Sprintln(Diagnose(stacks, declAt(stacks, "test"), c.tally)),
			fmt.Sprintln(at(stacks, c.at), "it said", c.wrong))
	}
	lines(t, fmt.Sprintln(Diagnose(stacks, nil, redWith(runner.Failure{Kind: runner.Check, Message: "[XPASS(strict)]"}))),
		" [XPASS(strict)] passes, and is marked as one that fails", "")
}

func TestAnErrorThatATestMakesForItsCallbackIsItsCheck(t *testing.T) {
	tree := enginetest.Layout(`
-- lib.js --
emit() // code
-- a.test.js --
it("a", (done) => { // test
  on((v) => done(same(v, 2) ? null : new Error("wrong"))); // given
  on((v) => { throw new Error("fake"); done(); }); // thrown
  on((callback) => callback(new Error("fake"))); // passed-on
});
`)
	for _, c := range []struct {
		line, message string
		want          reason
	}{
		{"given", "Error: wrong", ownCheck}, {"given", "TypeError: null", inFake},
		{"thrown", "Error: fake", inFake}, {"passed-on", "Error: fake", inFake},
	} {
		f := failure(tree, runner.Crash, c.line+" code")
		f.Message = c.message
		if got := classify(tree, declAt(tree, "test"), f).reason; got != c.want {
			t.Errorf("%+v: got %d", c, got)
		}
	}
}
