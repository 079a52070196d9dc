package prove

import (
	"cmp"
	"regexp"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
)

// A reason is why a test is red. Only the first two are its own.
type reason int

const (
	ownCheck    reason = iota + 1 // in its own check, or in a helper that it calls
	codeCrash                     // in the code under test
	loadFailure                   // the tests did not build or import
	missingName                   // a typo, a missing fixture, or a name that the code lacks
	testCrash                     // the test itself crashes, on something other than an empty result
	inSetup
	inFake
	inTeardown
	outsideTest // the test passed, and the run failed
	absent      // the run lacked the test, and failed
)

var reasonWords = map[reason]string{
	loadFailure: "does not build or import",
	missingName: "fails on a name that is not there",
	testCrash:   "crashes in its own code",
	inSetup:     "fails in its set-up",
	inFake:      "fails inside a fake, underneath the code that it tests",
	inTeardown:  "fails in its teardown",
	outsideTest: "passes, in a run that fails outside any test",
	absent:      "does not run, and the run fails outside any test",
}

// A cause is a failure with its reason.
type cause struct {
	runner.Failure
	reason reason
	at     runner.Frame // where it is shown; it may be zero
	late   bool         // it is in a teardown
}

func (c cause) own() bool { return c.reason == ownCheck || c.reason == codeCrash }

func (t *testCase) causeOnOld() cause { return bestCause(t.ranOn.code.Layout, t.decl, t.onOld) }

// bestCause picks one of a red's failures: the first that is the test's own, or else the first.
// A teardown's is not its own after a failed set-up. Test may be nil.
func bestCause(tree *layout.Layout, test *source.Decl, tally engine.Tally) (best cause) {
	for _, f := range tally.Failures {
		c := classify(tree, test, f)
		switch {
		case !tally.Faulted || c.reason == loadFailure:
		case f.Phase == runner.Teardown && len(tally.Results) == 0:
			c.reason = absent
		case f.Phase == runner.Teardown:
			c.reason = outsideTest
		default:
			c.reason = inSetup
		}
		if best.reason == 0 || c.own() && !best.own() && !(c.late && best.reason == inSetup) {
			best = c
		}
	}
	if best.at.File == "" && test != nil {
		best.at = placeOf(test)
	}
	return best
}

// classify reads a failure's stack. One that is the fault of test code is shown there. Test may be nil.
func classify(tree *layout.Layout, test *source.Decl, f runner.Failure) cause {
	s := stack{tree: tree, test: test, failure: f}
	s.frames = filter(f.Stack, func(frame runner.Frame) bool { return tree.Has(frame.File) })
	if s.failsOnPurpose() {
		f.Kind, s.failure.Kind = runner.Check, runner.Check
	}
	c := cause{Failure: f, reason: s.reason(), at: engine.Place(tree, f), late: s.inTeardown()}
	if at := slices.IndexFunc(s.frames, s.inTestCode); at >= 0 && !c.own() && c.reason != loadFailure {
		c.at = s.frames[at]
	}
	return c
}

// A stack is a failure's frames that lie in the repository, innermost first.
type stack struct {
	frames  []runner.Frame
	tree    *layout.Layout
	test    *source.Decl // may be nil
	failure runner.Failure
}

var (
	setupName    = regexp.MustCompile(`(?i)^_*(async)?(set_?up|before|arrange|given)`)
	teardownName = regexp.MustCompile(`(?i)^_*(async)?(tear_?down|after(each|all|test))`)
	afterAllName = regexp.MustCompile(`(?i)^_*(tear_?down_?(class|module|suite)|after_?all)`)
	makerName    = regexp.MustCompile(
		`^_*(?i:must)?_?(?i:new|make|create|build|start|open|init|prepare|load|seed|connect)($|[^a-z])|(?i:fixture)`)
)

func (s stack) reason() reason {
	f := s.failure
	// Top is the test code at the top of the stack. If production code has called it, it is a fake.
	top := s.frames
	if at := slices.IndexFunc(s.frames, func(frame runner.Frame) bool { return !s.inTestCode(frame) }); at >= 0 {
		top = s.frames[:at]
	}
	inCode, belowCode := len(top) == 0 && len(s.frames) > 0, len(top) > 0 && len(top) < len(s.frames)
	inOwnBody := slices.ContainsFunc(top, s.inTest) &&
		(f.Phase == runner.Body || lang.ConventionsOf(s.test.File.Path).ChecksInCleanup)
	switch {
	case f.Phase == runner.Build || f.Phase == runner.Import:
		return loadFailure
	case f.Kind == runner.Missing && !inCode:
		return missingName
	case f.Phase == runner.Setup || s.inHelperNamed(setupName):
		return inSetup
	case belowCode && f.Kind == runner.Crash:
		return inFake
	case inOwnBody && !s.inSetupHelper():
		return ownCheck
	case s.inTeardown():
		if len(top) == len(s.frames) && s.checksAfterTest() {
			return ownCheck
		}
		return inTeardown
	case inCode && f.Kind == runner.Missing && s.fakeLacksMember():
		return missingName
	case inCode && f.Kind == runner.Check && s.inMock():
		return inFake
	case inCode:
		return codeCrash
	case belowCode, len(top) > 0 && lang.InServer(f):
		return inFake
	case s.inSetupHelper():
		return inSetup
	}
	return ownCheck
}

func (s stack) inTeardown() bool {
	return s.failure.Phase == runner.Teardown || s.inHelperNamed(teardownName)
}

// checksAfterTest reports whether a failure in a teardown is a check on what the test has done, such as that it has
// logged no error. A test that calls nothing has done nothing, and a whole group's teardown is no one test's.
func (s stack) checksAfterTest() bool {
	if s.failure.Kind != runner.Check || s.test == nil || s.inHelperNamed(afterAllName) {
		return false
	}
	f := s.test.File
	for i := cmp.Or(s.test.Body, s.test.From+1); i < s.test.To; i++ {
		if f.IsWord(i) && f.At(i+1) == "(" {
			return true
		}
	}
	return false
}

// failsOnPurpose reports whether what looks like a crash is the test's way to fail a check.
func (s stack) failsOnPurpose() bool {
	if s.failure.Kind != runner.Crash || len(s.frames) == 0 || !s.inTest(s.frames[0]) {
		return false
	}
	l, ok := lang.Of(s.test.File.Path).(lang.CallbackLanguage)
	return ok && l.FailsOnPurpose(s.test, s.frames[0].Line, s.failure.Message)
}

func (s stack) inTestCode(frame runner.Frame) bool {
	return s.tree.RoleOf(frame.File).Testing() || inEmbedded(s.tree, frame)
}

func (s stack) inTest(frame runner.Frame) bool {
	if s.test == nil {
		return false
	}
	isDeclared := s.test.Role == source.Test || s.test.IsTestMethod()
	return isDeclared && s.test.Holds(frame.File, frame.Line) || inEmbedded(s.tree, frame)
}

// helper returns the outermost test code on the stack that is no test, and that lies above the test's own; or nil.
func (s stack) helper() (helper *source.Decl) {
	for _, frame := range s.frames {
		if s.inTest(frame) {
			break
		}
		if !s.inTestCode(frame) {
			continue
		}
		if d := s.tree.Source(frame.File).Around(frame.Line); d.Role != source.Test && d.Parent != nil {
			helper = d
		}
	}
	return helper
}

// inHelperNamed goes by the outline, and in a language that has none by the names in the frames.
func (s stack) inHelperNamed(pattern *regexp.Regexp) bool {
	if helper := s.helper(); helper != nil && pattern.MatchString(helper.Short()) {
		return true
	}
	return slices.ContainsFunc(s.frames, func(frame runner.Frame) bool {
		return lang.IsForeign(frame.File) && s.inTestCode(frame) && pattern.MatchString(frame.Function)
	})
}

// inSetupHelper reports whether the test's helper makes something for it, where another would check something.
func (s stack) inSetupHelper() bool {
	helper := s.helper()
	if helper == nil || !helper.Func || !helper.Returns() {
		return false
	}
	isImplicit := func(name string) bool { return lang.IsTestHandle(name) || lang.IsReceiver(name) }
	takesNothing := every(helper.Parameters(), isImplicit)
	return takesNothing || makerName.MatchString(helper.Short()) || s.failure.Kind == runner.Crash
}

// inMock reports whether a library's mock, which the code under test has called, failed the test.
func (s stack) inMock() bool {
	return s.failure.Stack[0] != s.frames[0] && lang.ConventionsOf(s.frames[0].File).InMock(s.failure)
}

// fakeLacksMember reports whether the code called something that one of the test's fakes does not have.
func (s stack) fakeLacksMember() bool {
	class, found := lang.ClassLackingMember(s.failure)
	isClass := func(d *source.Decl) bool { return d.Role == source.Group && d.Name == class }
	return found && s.test != nil && slices.ContainsFunc(s.tree.Closure(s.test), isClass)
}

// Diagnose reads the failures of a red test, for which there is no run that passes. It returns the one that is the
// test's own, or else why none is, in words that follow "it". Test may be nil.
func Diagnose(tree *layout.Layout, test *source.Decl, tally engine.Tally) (at runner.Frame, message, wrong string) {
	c := bestCause(tree, test, tally)
	switch {
	case lang.IsUnexpectedPass(c.Failure):
		wrong = "passes, and is marked as one that fails"
	case c.reason == ownCheck && c.Kind == runner.Hang:
		wrong = "hangs outside the code under test"
	case c.reason == ownCheck && c.Kind != runner.Check:
		wrong = reasonWords[testCrash]
	case !c.own():
		wrong = reasonWords[c.reason]
	}
	return c.at, c.Message, wrong
}
