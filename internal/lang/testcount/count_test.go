package testcount

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
)

func describe(r Result) string {
	word := "ok"
	switch {
	case len(r.Failing) > 0:
		word = "failing"
	case r.Refused:
		word = "refused"
	case len(r.Empty) > 0:
		word = "empty"
	case len(r.Uncounted) > 0:
		word = "uncounted"
	case r.Counted == nil:
		word = "unknown"
	}
	if n := r.Counted; n != nil {
		word += fmt.Sprintf(" %d %d %d", n.Passed, n.Failed, n.Skipped)
	}
	return word
}

func TestRecordedOutputIsCountedHoweverItArrives(t *testing.T) {
	recorded, err := txtar.ParseFile("testdata/recorded.txtar")
	if err != nil || len(recorded.Files) == 0 {
		t.Fatal(err)
	}
	for _, f := range recorded.Files {
		parts := strings.Split(f.Name, " | ")
		exitCode, _ := strconv.Atoi(parts[1])
		for _, pieces := range [][]string{{string(f.Data)},
			strings.Split(strings.ReplaceAll(string(f.Data), "\n", "\r\n"), ""), {strings.TrimRight(string(f.Data), "\n")}} {
			var c Counter
			for _, piece := range pieces {
				fmt.Fprint(&c, piece)
			}
			if got := describe(c.Result(exitCode)); got != parts[2] {
				t.Errorf("%s: got %s", f.Name, got)
			}
		}
	}
}

func TestOtherOutputIsNotARunners(t *testing.T) {
	for _, output := range []string{
		"OK", "FAILED", "2 warnings in 0.10s", "Found 0 errors in 3 files", "    1 failed in 0.05s",
		"ok 1 - a line of TAP\n# pass 0", "FAIL: something",
		"--- FAIL: TestQuoted (0.00s)", "  0 pending", "Tests: none", `{"Time":"now","Level":"info"}`,
		strings.Repeat("x", 3*maxLine) + "no tests ran in 0.01s",
	} {
		var c Counter
		if fmt.Fprintln(&c, output); describe(c.Result(0)) != "unknown" {
			t.Errorf("%.60q: got %s", output, describe(c.Result(0)))
		}
	}
}

func TestEachRunnerIsSummedByItself(t *testing.T) {
	for output, want := range map[string]string{
		"s.\n" + strings.Repeat("-", 70) + "\nRan 1 test in 0.000s\n\nOK (skipped=1)":         "ok 1 0 1",
		"test_a (m.U.test_a) ... ok\n\nRan 1 test in 0.000s\n\nOK (skipped=3)":                "ok 1 0 3",
		"      Tests  1 passed (1)\n     Errors  1 error":                                     "failing 1 0 0",
		"ImportError while loading conftest '/app/conftest.py'.":                              "failing 0 0 0",
		"1 xpassed, 1 error, 2 errors in 0.01s":                                               "failing 1 3 0",
		"=== 1 error in 0.01s ===":                                                            "failing 0 1 0",
		"      Tests  1 passed | 2 expected fail (3)":                                         "ok 3 0 0",
		"# suites 0\n# pass 1\n# fail 2\n# cancelled 4":                                       "failing 1 6 0",
		"test result: ok. 0 passed; 0 failed; 2 ignored; 1 measured; 0 filtered out":          "ok 1 0 2",
		"1 of 2\r2 passed in 0.01s":                                                           "ok 2 0 0",
		"..FE.s [ 50%]\n.F [100%]":                                                            "failing 4 3 1",
		".. [100%]\n2 passed, 1 skipped in 0.01s":                                             "ok 2 0 1",
		"Ran 1 test in 0.000s\n\nFAILED (unexpected successes=1)\nRan 1 test in 0.000s\n\nOK": "failing 2 0 0",
		// Dots count as passes only right above their summary, and only once.

		".\nloading\n\nRan 1 test in 0.000s\n\nOK (skipped=1)": "empty 0 0 1",

		".\n-\nRan 1 test in 0.000s\n\nOK\ns\n-\nRan 1 test in 0.000s\n\nOK (skipped=1)":                         "ok 1 0 1",
		".\n-\nRan 1 test in 0.000s\n\nOK\ntest_a (m.U.test_a) ... ok\n\nRan 1 test in 0.000s\n\nOK (skipped=3)": "ok 2 0 3",
		"a (m.U.a) ... ok\nb (m.U.b) ... ok\n\n-\nRan 2 tests in 0.000s\n\nOK (skipped=3)":                       "ok 2 0 3",
		"no tests ran in 0.01s\n2 passed in 0.01s":                                                               "ok 2 0 0",

		"Tests:       2 passed, 2 total\n1 skipped in 0.01s":           "empty 2 0 1",
		"Test Suites: 1 failed, 1 total\nTests:       0 total":         "failing 0 0 0",
		"FAIL\tm/a [build failed]\nok  \tm/b\t0.01s [no tests to run]": "failing 0 0 0",

		"ok  \tm/a\t(cached)\nok  \tm/b\t0.01s [no tests to run]":           "uncounted",
		"==== 1 passed, 1 xfailed, 3 warnings in 61.00s (0:01:01) ====\n.s": "ok 2 0 0",
	} {
		var c Counter
		if fmt.Fprintln(&c, output); describe(c.Result(0)) != want {
			t.Errorf("%q: got %s", output, describe(c.Result(0)))
		}
	}
}

func TestOnlyARunnersOwnExitCodeIsARefusal(t *testing.T) {
	for exitCode, want := range map[int]string{0: "empty 0 0 0", 1: "empty 0 0 0", 5: "refused 0 0 0"} {
		var c Counter
		const output = "no tests ran in 0.01s\n      Tests  no tests\n"
		if n, err := fmt.Fprint(&c, output); n != len(output) || err != nil {
			t.Errorf("wrote %d: %v", n, err)
		}
		if got := describe(c.Result(exitCode)); got != want {
			t.Errorf("exit code %d: got %s", exitCode, got)
		}
	}
}

func TestNoMoreOfALineIsKeptThanIsLookedAt(t *testing.T) {
	var c Counter
	for range 3 {
		fmt.Fprint(&c, strings.Repeat("x", maxLine-1))
	}
	if len(c.line) != maxLine {
		t.Errorf("%d bytes are kept", len(c.line))
	}
}

func TestASummaryIsReadBehindATasksPrefix(t *testing.T) {
	for _, prefix := range []string{"@shop/api:test: ", "packages/api test:unit: ", "api-1  | ", "[0] "} {
		var c Counter
		if fmt.Fprintln(&c, prefix+"Tests:       1 failed, 2 passed, 3 total"); describe(c.Result(0)) != "failing 2 1 0" {
			t.Errorf("%q: got %s", prefix, describe(c.Result(0)))
		}
	}
}
