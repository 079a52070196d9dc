package enginetest

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// Fragile is the line of a [[suite]] with which [EachFault] can keep one of its runs from starting.
const Fragile = `reset = '''
n=1; until (set -C; : > "$MARKS/reset.$n") 2>/dev/null; do n=$((n+1)); done
[ ! -e "$MARKS/fault.$n" ]
'''
`

// FragileGo is [Go] with such a suite.
const FragileGo = Go + marks + "[[suite]]\nname = \"go\"\n" + Fragile

// EachFault does some work again and again, with a fault before each of its runs in turn, and holds that the fault
// ends it.
// The counts of `on` start afresh each time.
func EachFault(t *testing.T, work func() error) {
	t.Helper()
	marks := os.Getenv("MARKS")
	for n := 1; ; n++ {
		if err := os.RemoveAll(marks); err != nil {
			t.Fatal(err)
		}
		Write(t, marks, fmt.Sprintf("-- fault.%d --\n", n))
		err := errors.Join(work(), os.Remove(filepath.Join(marks, fmt.Sprint("fault.", n))))
		if runs := Runs("reset"); runs < n {
			if n == 1 || err != nil {
				t.Errorf("in %d runs with no fault: %v", runs, err)
			}
			return
		} else if runs > n || err == nil || !strings.Contains(err.Error(), "the reset of suite") {
			t.Fatalf("after a fault before run %d of %d: %v", n, runs, err)
		}
	}
}
