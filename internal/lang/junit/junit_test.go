package junit

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/proc"
)

func collect(t *testing.T, report string) runner.Result {
	t.Helper()
	events, err := Read("report.xml", strings.NewReader(report))
	if err != nil {
		t.Fatal(err)
	}
	return Collect(proc.Result{End: proc.Exited, ExitCode: 1}, events)
}

// summary has a line for each test, and one below it for each failure.
func summary(t *testing.T, report string) string {
	t.Helper()
	words := map[runner.Status]string{runner.Passed: "passed", runner.Failed: "failed", runner.Skipped: "skipped"}
	var lines []string
	for _, test := range collect(t, report).Tests {
		lines = append(lines, strings.TrimSpace(test.Name+" "+words[test.Status]+" "+test.Reason))
		for _, f := range test.Failures {
			first, _, _ := strings.Cut(f.Message, "\n")
			lines = append(lines, fmt.Sprintf("  %s %s %v %s", f.Phase, f.Kind, f.Stack, strings.TrimSpace(first)))
		}
	}
	return strings.Join(lines, "\n")
}

func suite(cases string) string { return `<testsuite name="s">` + cases + `</testsuite>` }

func TestRunners(t *testing.T) {
	for file, want := range map[string]string{
		"pytest": `test_cart.test_passes passed
test_cart.test_twice failed
  body check [test_cart.py:13 test_cart.py:16] assert 1 == 2
  teardown crash [test_cart.py:6] failed on teardown with "OSError: cannot close"
test_cart.test_setup failed
  setup crash [test_cart.py:10] failed on setup with "OSError: cannot open"
test_cart.test_crash failed
  body crash [test_cart.py:18] KeyError: 'key'
test_cart.test_missing failed
  body missing [test_cart.py:19] NameError: name 'total' is not defined
test_cart.test_output failed
  body check [test_cart.py:20] Failed: red #x00
test_cart.test_xfail skipped known
test_cart.test_xpass failed
  body check [] [XPASS(strict)]
test_cart.test_skip skipped no network
test_cart.TestCart.test_id[a b::c[0]] passed`,
		"pytest-collection": `pytest.test_import failed
  import missing [test_import.py:1 /python/importlib/__init__.py:126] ` +
			"ImportError: cannot import name 'absent' from 'os' (/python/os.py)",
		"vitest": `cart.test.js.cart > adds [1] a::b passed
cart.test.js.cart > fails failed
  body check [cart.test.js:4] expected 1 to be 2 // Object.is equality
cart.test.js.cart > crashes failed
  body crash [cart.test.js:5] Cannot read properties of null (reading 'x')
cart.test.js.cart > lacks failed
  body missing [cart.test.js:6] {}.total is not a function
cart.test.js.cart > skips skipped
cart.test.js.cart > waits skipped
cart.test.js.cart > same failed
  body check [cart.test.js:9] expected 1 to be 3 // Object.is equality
import.test.js.import.test.js failed
  import missing [import.test.js:1] Cannot find module './absent.js' imported from /project/import.test.js`,
		"surefire": `shop.CartTest.flaky passed
  body check [shop/CartTest.java:9] too early
shop.CartTest.fails failed
  body check [shop/CartTest.java:14] first
  body check [shop/CartTest.java:15] second
shop.CartTest.crashes failed
  body crash [java/util/Objects.java:259 shop/Cart.java:4] no cart`,
		"nextest": `shop::cart.tests::adds passed
  body check [src/cart.rs:7] thread 'tests::adds' panicked at src/cart.rs:7:5:
shop::cart.tests::sums failed
  body check [src/cart.rs:19] thread 'tests::sums' panicked at src/cart.rs:19:5:`,
	} {
		t.Run(file, func(t *testing.T) {
			raw, err := os.ReadFile("testdata/" + file + ".xml")
			if err != nil {
				t.Fatal(err)
			}
			for _, end := range []string{"\n", "\r\n"} {
				if got := summary(t, strings.ReplaceAll(string(raw), "\n", end)); got != want {
					t.Fatalf("with lines ending in %q, got\n%s\nwant\n%s", end, got, want)
				}
			}
		})
	}
}

func TestShapes(t *testing.T) {
	failing := func(attributes string) string {
		return suite(`<testcase name="a"><failure ` + attributes + `/></testcase>`)
	}
	for _, c := range []struct{ name, report, want string }{
		{"nested", suite(`<testsuite name="in"><testcase name="a"/></testsuite><testcase name="b"/>`),
			"in.a passed\ns.b passed"},
		{"wrong totals", `<testsuite tests="9" failures="x"><testcase name="a"/></testsuite>`, "a passed"},
		{"no tests", `<testsuites tests="3"/>`, ""},
		{"XML 1.1", `<?xml version="1.1"?>` + suite(`<testcase name="a"/>`), "s.a passed"},
		{"not run", suite(`<testcase name="a" status="notrun"/>`), "s.a skipped"},
		{"disabled", suite(`<testcase name="a" status="disabled"/><testcase name="b" status="skipped"/><testcase name="c" ` +
			`status="run"/>`), "s.a skipped\ns.b skipped\ns.c passed"},
		{"statuses of another meaning", suite(`<testcase name="a" status="notrunnable"/><testcase name="b" ` +
			`status="disabled-retries"/><testcase name="c" status="skipped-setup"/>`), "s.a passed\ns.b passed\ns.c passed"},
		{"a list of cases is no case", suite(`<testcases><testcase name="a"/></testcases>`), "a passed"},
		{"skipped twice", suite(`<testcase name="a"><skipped message="first"/></testcase><testcase name="a"><skipped ` +
			`message="second"/></testcase>`), "s.a skipped first"},
		{"passed, then failed", suite(`<testcase name="a"/><testcase name="a"><failure/></testcase>`),
			"s.a failed\n  body check [] failure"},
		{"failed and skipped", suite(`<testcase name="a"><failure/><skipped/></testcase>`),
			"s.a failed\n  body check [] failure"},
		{"an error that a retry mended", suite(`<testcase name="a"><flakyError/></testcase>`),
			"s.a passed\n  body crash [] flakyError"},
		{"an error on a retry", suite(`<testcase name="a"><rerunError/></testcase>`),
			"s.a failed\n  body crash [] rerunError"},
		{"an error that is an assertion", suite(`<testcase name="a"><error type="org.ComparisonFailure"/></testcase>`),
			"s.a failed\n  body check [] org.ComparisonFailure"},
		{"a Python traceback", suite(`<testcase name="a"><failure message="no">File "t.py", line 9, in test&#10;File ` +
			`"m.py", line 2</failure></testcase>`), "s.a failed\n  body check [m.py:2 t.py:9] no"},
		{"tabs and non-characters", failing("message='a\tb\x1f\ufffe\uffff\U00010000'"),
			"s.a failed\n  body check [] a\tb\U00010000"},
		{"a lone carriage return", suite("<testcase name='a'><failure> \r a\rb</failure></testcase>"),
			"s.a failed\n  body check [] a"},
		{"text around the root", "note" + suite(`<testcase name="a"/>`) + "note", "s.a passed"},
		{"passed, then skipped", suite(`<testcase name="a"/><testcase name="a"><skipped/></testcase>`), "s.a passed"},
		{"skipped, then passed", suite(`<testcase name="a"><skipped message="no"/></testcase><testcase name="a"/>`),
			"s.a passed"},
		{"raw controls", failing("message='\x1b[31mred\x1b[0m\x00!'"), "s.a failed\n  body check [] red!"},
		{"escaped controls", failing("message='&#27;[31mred&#x1B;[0m&#0;!'"), "s.a failed\n  body check [] red!"},
		{"bad UTF-8", failing("message='a\xffb'"), "s.a failed\n  body check [] a\ufffdb"},
		{"assertion about an error", failing(`type="AssertionError" message="expected ReferenceError"`),
			"s.a failed\n  body check [] expected ReferenceError"},
		{"error not raised", failing(`message="Failed: DID NOT RAISE ImportError"`),
			"s.a failed\n  body check [] Failed: DID NOT RAISE ImportError"},
		{"at the depth limit", strings.Repeat("<testsuite>", MaxDepth-1) + `<testcase name="a"/>` +
			strings.Repeat("</testsuite>", MaxDepth-1), "a passed"},
	} {
		if got := summary(t, c.report); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestErrorOfASuiteIsAFault(t *testing.T) {
	r := collect(t, suite(`<error message="no database"/><testcase name="a"/>`))
	if len(r.Faults) != 1 || r.Faults[0].Message != "no database" {
		t.Errorf("faults: %+v", r.Faults)
	}
}

func TestAFrameKeepsItsFunction(t *testing.T) {
	for text, want := range map[string]string{
		"at shop.Cart.total(Cart.java:4)": "total", `File "cart.py", line 4, in total`: "total",
	} {
		if stack := frames(text); len(stack) != 1 || stack[0].Function != want {
			t.Errorf("%s: got %#v", text, stack)
		}
	}
}

func TestPlaceAndTime(t *testing.T) {
	for _, c := range []struct {
		report, place string
		took          time.Duration
	}{
		{suite(`<testcase name="a" file="a.rb" line="14" time="1.5"/>`), "a.rb:14", 1500 * time.Millisecond},
		{`<testsuite name="pytest"><testcase name="a" file="a.py" line="14"/></testsuite>`, "a.py:15", 0},
		{`<testsuite file="a.js"><testcase name="a" time="NaN"/></testsuite>`, "a.js:0", 0},
		{`<testsuite name="pytest"><testcase name="a" file="a.py" time="0.5"/></testsuite>`, "a.py:0",
			500 * time.Millisecond},
		{`<testsuite name="pytest-like"><testcase name="a" file="a.py" line="14" time="Inf"/></testsuite>`, "a.py:14", 0},
		{suite(`<testcase name="a" time="2"/><testcase name="a" time="1"/>`), ":0", 3 * time.Second},
	} {
		test := collect(t, c.report).Tests[0]
		if place := fmt.Sprintf("%s:%d", test.File, test.Line); place != c.place || test.Duration != c.took {
			t.Errorf("%s: got %s and %s, want %s and %s", c.report, place, test.Duration, c.place, c.took)
		}
	}
}

func TestEncodings(t *testing.T) {
	for _, c := range []struct {
		label string
		encoding.Encoding
	}{
		{"UTF-8", unicode.UTF8BOM},
		{"UTF-16", unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)},
		{"UTF-16", unicode.UTF16(unicode.BigEndian, unicode.UseBOM)},
		{"UTF-16", unicode.UTF8},
		{"ISO-8859-1", charmap.ISO8859_1},
	} {
		report, err := c.NewEncoder().String(`<?xml version="1.0" encoding="` + c.label + `"?>` +
			suite(`<testcase name="café"/>`))
		if err != nil {
			t.Fatal(err)
		}
		if got := summary(t, report); got != "s.café passed" {
			t.Errorf("%v labelled %s: got %q", c.Encoding, c.label, got)
		}
	}
}

func TestErrors(t *testing.T) {
	text := strings.NewReader
	for _, c := range []struct {
		in   io.Reader
		want string
	}{
		{text(""), "report.xml:1: not a JUnit report: it is empty"},
		{text(" \n"), "report.xml:2: not a JUnit report: it is empty"},
		{text("3"), "report.xml:1: not a JUnit report: it holds text, but no XML"},
		{text("<testsuites-old/>"), "report.xml:1: not a JUnit report: it starts with <testsuites-old>"},
		{text("<testsuite></testcase>"),
			"report.xml:1: not a JUnit report: XML syntax error on line 1: element <testsuite> " +
				"closed by </testcase>"},
		{text("3 tests passed"), "report.xml:1: not a JUnit report: it holds text, but no XML"},
		{text("<html/>"), "report.xml:1: not a JUnit report: it starts with <html>"},
		{text("<testsuite>\n<testcase/>"), "report.xml:2: the XML is cut short"},
		{text(`<testsuite><testcase name="a`), "report.xml:1: the XML is cut short"},
		{text("<testsuite><![CDATA[a"), "report.xml:1: the XML is cut short"},
		{text(strings.Repeat("<testsuite>", MaxDepth+1)),
			"report.xml:1: not a JUnit report: it is nested deeper than the limit of 100"},
		{bytes.NewReader(make([]byte, MaxBytes+1)), "report.xml is over the limit of 64 MiB for a JUnit report"},
		{iotest.ErrReader(io.ErrClosedPipe), "report.xml: " + io.ErrClosedPipe.Error()},
	} {
		if events, err := Read("report.xml", c.in); err == nil || err.Error() != c.want || events != nil {
			t.Errorf("got %d events and %v, want %s", len(events), err, c.want)
		}
	}
}

func FuzzRead(f *testing.F) {
	files, _ := filepath.Glob("testdata/*.xml")
	for _, file := range files {
		raw, err := os.ReadFile(file)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(raw)
	}
	f.Add([]byte("\xff\xfe<\x00a"))
	f.Fuzz(func(t *testing.T, raw []byte) {
		events, err := Read("report.xml", bytes.NewReader(raw))
		if err != nil && !strings.HasPrefix(err.Error(), "report.xml") {
			t.Errorf("the error does not name the file: %v", err)
		}
		if r := runner.Collect(proc.Result{End: proc.Exited}, append(events, runner.Event{Event: "done"}),
			nil); r.EndedEarly {
			t.Errorf("a test has no end: %+v", events)
		}
	})
}

func TestACaseThatComesAgainIsARetryOnlyIfTheRunShowsThat(t *testing.T) {
	const (
		mended = `<testcase name="a"><failure/></testcase><testcase name="a"/>`
		red    = `<testcase name="b"><failure/></testcase>`
	)
	for _, c := range []struct {
		cases    string
		exitCode int
		want     runner.Status
	}{
		{mended, 0, runner.Passed}, {mended, 1, runner.Failed},
		{mended + red, 1, runner.Failed}, {mended + red + red, 1, runner.Passed},
	} {
		events, err := Read("report.xml", strings.NewReader(suite(c.cases)))
		r := Collect(proc.Result{ExitCode: c.exitCode}, events)
		if a := r.Test("s.a"); err != nil || a.Status != c.want || len(a.Failures) != 1 || r.Passed != (c.exitCode == 0) {
			t.Errorf("%+v: got %+v, %v", c, r, err)
		}
	}
}
