package instrument_test

import (
	"encoding/binary"
	"errors"
	"fmt"
	"go/token"
	"strings"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/instrument"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/instrument/rt"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/load/loadtest"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/operators"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/lang/target"
)

const (
	process = 100
	child   = 101
)

var recording = target.Request{Mutant: target.None, Build: target.Recording}

// An event is a kind, a process, an index and a time.
type event [4]int32

// read decodes events for a program that has two tests and one mutant, in slot 1.
func read(t *testing.T, r target.Request, events ...event) (target.Outcome, error) {
	f := loadtest.File(t, "package m\nfunc f(a, b int) bool { return a < b }")
	mutations, _ := operators.Find(f, operators.Select("boundary"), nil)
	const source = "package m; func TestA(t *testing.T) {}; func TestB(t *testing.T) {}"
	tests, err := load.Parse(token.NewFileSet(), "m_test.go", "m_test.go", []byte(source))
	if err != nil {
		t.Fatal(err)
	}
	log, err := binary.Append(nil, binary.LittleEndian, events)
	if err != nil {
		t.Fatal(err)
	}
	plan := instrument.New(mutations, nil, instrument.Options{Home: loadtest.Module})
	return plan.Read(append(log, "cut short"...), r, process, load.TestsIn(tests))
}

func TestARunCountsOnlyIfItsOwnProcessReadItsSwitch(t *testing.T) {
	for hello, want := range map[event]error{
		{rt.Hello, process, 1}: nil,
		{rt.Hello, process, 0}: instrument.ErrNotSwitched,
		{rt.Hello, child, 1}:   instrument.ErrNotSwitched,
	} {
		if _, err := read(t, target.Request{Mutant: 0}, hello); !errors.Is(err, want) {
			t.Errorf("%v: got %v", hello, err)
		}
	}
}

func TestWhatAChildReachesBelongsToTheTestThatStartedIt(t *testing.T) {
	o, err := read(t, recording, event{rt.Hello, process, rt.Recording},
		event{rt.Started, process, 0, 10}, event{rt.Started, child, 1}, event{rt.Reached, child, 1},
		event{rt.Failed, process, 0, 30})
	if err != nil || len(o.Tests) != 1 || o.Tests[0].Status != runner.Failed || o.Tests[0].Duration.Microseconds() != 20 {
		t.Errorf("got %+v, %v", o.Tests, err)
	}
	if got := fmt.Sprint(o.Startup, o.During); got != "{[] [] []} map[TestA:{[0] [] []}]" {
		t.Errorf("got %s", got)
	}
}

func TestTestsThatOverlapHaveNoTracesOfTheirOwn(t *testing.T) {
	o, err := read(t, recording, event{rt.Hello, process, rt.Recording}, event{rt.Reached, process, 1},
		event{rt.Started, process, 0}, event{rt.Differed, process, 1}, event{rt.Started, process, 1})
	if got := fmt.Sprint(o.Startup, o.Whole, o.During); err != nil || got != "{[0] [] []} {[0] [0] [0]} map[]" {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestThereIsNoSwitchForWhatIsLeftOutOrInANosplitFunction(t *testing.T) {
	f := loadtest.File(t,
		"package m\nfunc f(a, b int) bool { return a < b }\n//go:nosplit\nfunc g(a int) bool { return a > 1 }")
	mutations, _ := operators.Find(f, operators.Select("boundary", "negate"), nil)
	plan := instrument.New(mutations, nil, instrument.Options{Home: loadtest.Module, Leave: map[int]bool{1: true}})
	var switched []bool
	for _, s := range plan.Switches {
		switched = append(switched, s.Switched)
	}
	if text := string(plan.Files[f.Path]); fmt.Sprint(switched) != "[true false false false]" ||
		strings.Contains(text, "a >= b") {
		t.Errorf("switched: %v in\n%s", switched, text)
	}
}
