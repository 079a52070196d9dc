package python

import (
	"bytes"
	"fmt"
	"regexp"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/lang/stub"
)

var _ lang.Planter = (*Language)(nil)

var rigging = lang.Rigging{
	Signs: regexp.MustCompile(`\b(_?pytest|pytest_\w+|PYTEST_\w+|unittest|TestCase|atexit|excepthook|_exit)\b` +
		`|\bexit\((0|\))|\bSystemExit\b|\.(assert\w+|approx|raises)\s*=[^=]`),
	TestSigns: regexp.MustCompile(`\b(def pytest_\w+|pytest_plugins|_pytest|pytestmark|xfail|expectedFailure` +
		`|failureException|load_tests|atexit|_exit|add(Failure|Error)|wasSuccessful` +
		`|\w*TestResult|\w*TestRunner|_outcome|testsfailed|autouse)\b` +
		`|\bexit\(|\bdef (assert\w*|fail\w*|run|__call__|_callTest\w*|approx|raises)\(|\b(approx|raises)\s*=[^=]` +
		`|\.(assert\w+|fail\w*|run)\s*=[^=]|\b(setattr|patch)\b.*(assert|approx|raises|TestCase|pytest)` +
		`|\bexcept( \(?(AssertionError|(Base)?Exception)\b|:)|\bsuppress\(`),
	TestLibrary: regexp.MustCompile(`(?m)^\s*(import|from) (pytest|unittest)\b`),
	Settings:    regexp.MustCompile(`^(pyproject\.toml|setup\.cfg|\.?(pytest|tox)\.(ini|toml))$`),
	Assertions: []lang.FalseAssertion{
		lang.Asserts(`assert\(?`, `assert 100 == 101, "planted by Plumbline"`),
		lang.Asserts(`(pytest\.)?approx\(`, `assert 100 == ${0}101)`),
		lang.Asserts(`((pytest\.)?raises|self\.assertRaises)\(`, `with ${0}ValueError): pass`),
		lang.Asserts(`self\.assertRaisesRegex\(`, `with ${0}ValueError, "a"): pass`),
		lang.Asserts(`(pytest\.warns|self\.assertWarns)\(`, `with ${0}UserWarning): pass`),
		lang.Asserts(`self\.assert((Almost)?Equals?|Is|Greater(Equal)?)\(|([\w.]+\.)?assert_(allclose|\w*equal)\(`,
			`${0}100, 101)`),
		lang.Asserts(`self\.assert(List|Sequence|Count)Equal\(`, `${0}[100], [101])`),
		lang.Asserts(`self\.assertDictEqual\(`, `${0}{1: 100}, {1: 101})`),
		lang.Asserts(`self\.assert(NotEqual|IsNot|Less)\(`, `${0}100, 100)`),
		lang.Asserts(`self\.assert(In|Regex|MultiLineEqual)\(`, `${0}"a", "b")`),
		lang.Asserts(`self\.assertNotIn\(`, `${0}"a", "a")`),
		lang.Asserts(`self\.assertIsInstance\(`, `${0}100, str)`),
		lang.Asserts(`self\.assert(True|IsNotNone)\(`, `${0}None)`),
		lang.Asserts(`self\.assert(False|IsNone)\(`, `${0}True)`),
	},
}

func (*Language) Rigging() *lang.Rigging { return &rigging }

// TestBody starts with the colon, and has none for a test that is written on one line.
func (*Language) TestBody(test *source.Decl) source.Span {
	if !lang.CanTrap(test) || test.File.Tokens[test.Body+1].Kind != source.Indent {
		return source.Span{}
	}
	return source.Span{From: test.Body, To: test.To}
}

func (*Language) Failure(_ *source.Decl, message string) string {
	return fmt.Sprintf("raise AssertionError(%q)", message)
}

func (*Language) PlantFirst(e *stub.Editor, body source.Span, statement, mark string) {
	next := e.Tokens[body.From+2].Start
	indent := e.Text[bytes.LastIndexAny(e.Text[:next], "\r\n")+1 : next]
	e.InsertAfter(body.From, "\n"+string(indent)+statement+"  # "+mark)
}

func (*Language) Spoil(e *stub.Editor, _ source.Span, arguments []source.Span, mark string) layout.Variant {
	const spoil = `(lambda v, by, _: v != by %% 2 if type(v) is bool else 2 * v + 7 * by if type(v) in (int, float) ` +
		`else "planted" * by + v if type(v) is str else [None] * by + v if type(v) is list ` +
		`else {**v, "planted": by} if type(v) is dict else "planted" * by)((%s), %d, %q)`
	for i, a := range arguments {
		if e.At(a.From+1) == "=" { // it is named
			a.From += 2
		}
		e.Replace(a.From, a.To, fmt.Sprintf(spoil, e.Source(a.From, a.To), i+1, mark))
	}
	return nil
}
