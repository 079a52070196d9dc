package testcount

import (
	"fmt"
	"testing"
)

func TestTheHooksCountsAreTakenOnlyIfNoPackageBypassedThem(t *testing.T) {
	const (
		quiet   = "ok  \tm/a\t0.01s\n"
		verbose = "--- PASS: TestA (0.00s)\n" + quiet
		two     = "binaries 1\npassed 2\nskipped 1\n"
	)
	for _, c := range []struct{ output, told, want string }{
		{quiet, two, "ok 2 0 1"},
		{"", two, "ok 2 0 1"},
		{quiet + quiet, two + two, "ok 4 0 2"},
		{"FAIL\tm/b [build failed]\n" + quiet, two, "failing 2 0 1"},
		{quiet + quiet, two, "uncounted"},
		{quiet, two + "around\n", "uncounted"},
		{"", "binaries 1\naround\n", "uncounted"},
		{verbose + quiet, "", "uncounted"},
		{verbose, two + "around\n", "uncounted"},
		{verbose + verbose, two, "ok 2 0 0"},
	} {
		var counter Counter
		fmt.Fprint(&counter, c.output)
		counter.AddGoCounts(c.told)
		if describe(counter.Result(0)) != c.want {
			t.Errorf("%q with %q: got %s", c.output, c.told, describe(counter.Result(0)))
		}
	}
}
