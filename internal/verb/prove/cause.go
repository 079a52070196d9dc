package prove

import (
	"regexp"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
)

// A reason is why a test is red. The first two are its own.
type reason int

const (
	checked  reason = iota + 1 // in its own check, or in a helper that it calls
	crashed                    // in the code under test
	unloaded                   // the tests did not build or import
	misnamed                   // a typo, a missing fixture, or a name that the code lacks
	slipped                    // the test itself crashes, on something other than an empty result
	inSetup
	inFake
	inTeardown
	outside // the test passed, and the run failed
)

var reasonWords = map[reason]string{
	unloaded: "does not build or import", misnamed: "fails on a name that is not there", inSetup: "fails in its set-up",
	slipped: "crashes in its own code",
	inFake:  "fails inside a fake, underneath the code that it tests", inTeardown: "fails in its teardown", outside: "passes, in a run that fails outside any test",
}

// A cause is a failure, with whose doing it was.
type cause struct {
	runner.Failure
	reason reason
	at     runner.Frame // where it is shown; it may be zero
}

func (c cause) own() bool { return c.reason == checked || c.reason == crashed }

func (r *run) causeOf(s *subject, t engine.Tally, code *engine.Code) cause {
	return bestCause(code.Layout, s.decl, t)
}

// bestCause picks the best of a red's failures: a test that gets to its own check has, whatever else went wrong.
func bestCause(l *layout.Layout, test *source.Decl, t engine.Tally) (best cause) {
	for _, f := range t.Failures {
		c := classify(l, test, f)
		if t.Faulted && c.reason != unloaded {
			if c.reason = inSetup; f.Phase == runner.Teardown {
				c.reason = outside
			}
		}
		if best.reason == 0 || c.own() && !best.own() {
			best = c
		}
	}
	if best.at.File == "" && test != nil {
		best.at = runner.Frame{File: test.File.Path, Line: test.Line()}
	}
	return best
}

var (
	setupName    = regexp.MustCompile(`(?i)^_*(async)?(set_?up|before|arrange|given)`)
	teardownName = regexp.MustCompile(`(?i)^_*(async)?(tear_?down|after(each|all|test))`)
	makerName    = regexp.MustCompile(`^_*(?i:must)?_?(?i:new|make|create|build|start|open|init|prepare|load|seed|connect)($|[^a-z])|(?i:fixture)`)
	// emptiness matches the crashes that come of using what a stub returns.
	emptiness = regexp.MustCompile(`NoneType|undefined|null|nil (pointer|map)|out of range|KeyError|StopIteration|not enough values|is not iterable|not subscriptable`)
	objectOf  = regexp.MustCompile(`'(\w+)' object has no attribute`)
)

// classify reads a failure's stack. Test may be nil.
func classify(l *layout.Layout, test *source.Decl, f runner.Failure) cause {
	stack := slices.DeleteFunc(slices.Clone(f.Stack), func(frame runner.Frame) bool { return !l.Has(frame.File) })
	production := func(frame runner.Frame) bool { return !l.RoleOf(frame.File).Testing() }
	own := func(frame runner.Frame) bool {
		return test != nil && test.Role == source.Test && test.Holds(frame.File, frame.Line)
	}
	c := cause{Failure: f, at: engine.Place(l, f)}
	in := func(reason reason) cause {
		if at := slices.IndexFunc(stack, func(frame runner.Frame) bool { return !production(frame) }); at >= 0 && reason > crashed {
			c.at = stack[at]
		}
		c.reason = reason
		return c
	}

	// Callers holds the test code at the top of the stack, and helper is the part of it that the test itself calls.
	callers := stack
	if at := slices.IndexFunc(stack, production); at >= 0 {
		callers = stack[:at]
	}
	var helper *source.Decl
	for _, frame := range stack {
		if own(frame) {
			break
		} else if d := l.Source(frame.File).Around(frame.Line); !production(frame) && d.Role != source.Test && d.Parent != nil {
			helper = d
		}
	}
	named := func(pattern *regexp.Regexp) bool {
		return helper != nil && pattern.MatchString(helper.Short()) ||
			slices.ContainsFunc(stack, func(frame runner.Frame) bool {
				return !production(frame) && !own(frame) && source.LanguageOf(frame.File) > source.Script && pattern.MatchString(frame.Function)
			})
	}
	switch {
	case f.Phase == runner.Build || f.Phase == runner.Import:
		c.reason = unloaded
		return c
	case f.Kind == runner.Missing && (len(callers) > 0 || len(stack) == 0):
		return in(misnamed)
	case f.Phase == runner.Setup || named(setupName):
		return in(inSetup)
	case len(callers) > 0 && len(callers) < len(stack) && f.Kind == runner.Crash:
		return in(inFake)
	case len(callers) > 0 && slices.ContainsFunc(callers, own) && (f.Phase == runner.Body || test.File.Language == source.Go) && (helper == nil || !prepares(helper, f)):
		return in(checked)
	case f.Phase == runner.Teardown || named(teardownName):
		return in(inTeardown)
	case len(stack) == 0:
		return in(checked)
	case len(callers) == 0 && f.Kind == runner.Missing && lacksMember(l, test, f.Message):
		return in(misnamed)
	case len(callers) == 0 && f.Kind == runner.Check && source.LanguageOf(stack[0].File) == source.Go && f.Stack[0] != stack[0] && mocked(f.Stack):
		return in(inFake)
	case len(callers) == 0:
		return in(crashed)
	case len(callers) < len(stack), f.Detached && served(f.Stack):
		return in(inFake)
	case helper != nil && prepares(helper, f):
		return in(inSetup)
	}
	return in(checked)
}

// prepares reports whether a helper that a test calls makes something for it, where another would check something.
func prepares(helper *source.Decl, f runner.Failure) bool {
	if !helper.Func || !helper.Returns() {
		return false
	}
	given := slices.DeleteFunc(helper.Parameters(), func(name string) bool { return slices.Contains([]string{"t", "tb", "self", "cls"}, name) })
	return len(given) == 0 || makerName.MatchString(helper.Short()) || f.Kind == runner.Crash
}

// mocked reports whether a library of mocks failed the test.
func mocked(stack []runner.Frame) bool {
	return slices.ContainsFunc(stack, func(frame runner.Frame) bool { return strings.Contains(frame.Function, "mock") })
}

// served reports whether a goroutine runs test code on behalf of a library, as a server runs a handler.
func served(stack []runner.Frame) bool {
	return slices.ContainsFunc(stack, func(frame runner.Frame) bool {
		return strings.HasPrefix(frame.Function, "net/") || strings.Contains(frame.Function, "grpc")
	})
}

// lacksMember reports whether the code called something that one of the test's fakes does not have.
func lacksMember(l *layout.Layout, test *source.Decl, message string) bool {
	match := objectOf.FindStringSubmatch(message)
	return match != nil && test != nil && slices.ContainsFunc(l.Closure(test), func(d *source.Decl) bool { return d.Role == source.Group && d.Name == match[1] })
}

// Blame reads the failures of a red test, for which there is no run that passes. It returns the one that is the
// test's own, or else why none is, in words that follow "it". Test may be nil.
func Blame(l *layout.Layout, test *source.Decl, t engine.Tally) (at runner.Frame, message, wrong string) {
	c := bestCause(l, test, t)
	switch {
	case strings.HasPrefix(c.Message, "[XPASS(strict)]"):
		wrong = "passes, and is marked as one that fails"
	case c.reason == checked && c.Kind == runner.Hang:
		wrong = "hangs outside the code under test"
	case c.reason == checked && c.Kind != runner.Check:
		wrong = reasonWords[slipped]
	case !c.own():
		wrong = reasonWords[c.reason]
	}
	return c.at, c.Message, wrong
}
