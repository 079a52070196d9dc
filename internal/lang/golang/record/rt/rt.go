// Package rt is the runtime of a recording. Its source is copied into the user's module, so it is written in the
// oldest Go. It prints nothing, and it allocates only when something happens for the first time.
//
// Each event is a line that is appended to a file at once, so that a crash loses none,
// and a test's child processes are recorded too.
package rt

import (
	"errors"
	"os"
	"reflect"
	"runtime"
	"strconv"
	"strings"
	"sync"
)

// MaxMasks is how many sets of branches are recorded for one function. One more tells that there were too many.
const MaxMasks = 2000

var (
	log, _ = os.OpenFile(logPath, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0600)

	// These let most calls return without the lock. A race on them only makes a call take it.
	hit    [probes]bool
	recent [functions][16]uint64
	full   [functions]bool
	calls  [probes]struct {
		test, count int
		last        uintptr
	}
	started int // the number of tests so far

	mu        sync.Mutex
	logged    = map[event]bool{}
	masks     [functions]int
	running   [tests]int
	current   string
	sentinels []sentinel
)

type event struct {
	kind   byte
	id     int
	number uint64
	text   string
}

// logOnce writes an event, unless it has been. The lock is held.
func logOnce(e event, test func() string) bool {
	if logged[e] {
		return false
	}
	logged[e] = true
	fields := []string{string(rune(e.kind)), strconv.Itoa(e.id), strconv.FormatUint(e.number, 10), e.text, test()}
	line := strings.Join(fields, "\t") + "\n"
	if _, err := log.WriteString(line); err != nil { // a lost event would make what ran look dead
		println("plumbline: cannot write " + logPath + ": " + err.Error())
		os.Exit(2)
	}
	return true
}

func noTest() string { return "" }

// thisTest looks for a test on the stack, and else takes the last to have started.
func thisTest() string {
	var callers [64]uintptr
	frames, test := runtime.CallersFrames(callers[:runtime.Callers(3, callers[:])]), current
	for more := true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		name := frame.Function[strings.LastIndexByte(frame.Function, '/')+1:]
		if parts := strings.Split(name, "."); len(parts) > 1 && strings.HasSuffix(frame.File, "_test.go") {
			for i, known := range testNames {
				if running[i] > 0 && strings.HasSuffix(known, "."+parts[1]) {
					test = known
				}
			}
		}
	}
	return test
}

// T is the part of testing.TB that is needed here.
type T interface {
	Name() string
	Cleanup(func())
}

// Test is the first statement of each test. Its cleanup runs last, and after parallel subtests.
func Test(t T, test int, _ string) {
	defer func() { recover() }() // a test may be called with a handle that is not real
	count(test, 1)
	t.Cleanup(func() { count(test, -1) })
}

// Example is Test for an example, which must defer what it returns.
func Example(test int) func() {
	count(test, 1)
	return func() { count(test, -1) }
}

func count(test, n int) {
	mu.Lock()
	defer mu.Unlock()
	if running[test] += n; n > 0 {
		current, started = testNames[test], started+1
	}
}

// Hit notes that a statement was reached. Unless test is -1, that counts only while that test runs.
//
//go:norace
func Hit(probe, test int) {
	if !hit[probe] {
		hit[probe] = firstHit(probe, test)
	}
}

func firstHit(probe, test int) bool {
	mu.Lock()
	defer mu.Unlock()
	if test >= 0 && running[test] == 0 {
		return false
	}
	logOnce(event{kind: 'h', id: probe}, noTest)
	return true
}

// Name returns that of the top test of a handle, or "".
func Name(t interface{ Name() string }) (name string) {
	defer func() { recover() }()
	if name = t.Name(); strings.IndexByte(name, '/') >= 0 {
		name = name[:strings.IndexByte(name, '/')]
	}
	return name
}

// HitBy is Hit for a helper, which many tests share.
func HitBy(probe int, test string) {
	mu.Lock()
	defer mu.Unlock()
	logOnce(event{kind: 'h', id: probe, text: test}, noTest)
}

// Called notes the caller of the function that calls it.
//
//go:norace
func Called(probe int) {
	if calls[probe].test != started {
		calls[probe].test, calls[probe].count = started, 0
	}
	if calls[probe].count++; calls[probe].count > 1000 {
		return
	}
	var pc [1]uintptr
	if runtime.Callers(3, pc[:]); pc[0] != calls[probe].last {
		calls[probe].last = pc[0]
		calledFrom(probe, pc[0])
	}
}

func calledFrom(probe int, pc uintptr) {
	frame, _ := runtime.CallersFrames([]uintptr{pc}).Next()
	HitBy(probe, frame.File[strings.LastIndexByte(frame.File, '/')+1:]+":"+strconv.Itoa(frame.Line))
}

// Mask is here because the user's code may give "uint64" another meaning.
type Mask uint64

// LogBranches is deferred by a function, and notes the branches that this call of it has taken.
//
//go:norace
func LogBranches(function int, mask *Mask) {
	taken := uint64(*mask)
	if slot := &recent[function][taken*0x9e3779b97f4a7c15>>60]; *slot != taken && taken != 0 && !full[function] {
		*slot = taken
		full[function] = logBranches(function, taken)
	}
}

func logBranches(function int, taken uint64) (full bool) {
	mu.Lock()
	defer mu.Unlock()
	if logOnce(event{kind: 'm', id: function, number: taken}, thisTest) {
		masks[function]++
	}
	return masks[function] > MaxMasks
}

type sentinel struct {
	id  int
	err error
}

// Sentinel makes an error known by a number.
func Sentinel(id int, err error) {
	mu.Lock()
	defer mu.Unlock()
	sentinels = append(sentinels, sentinel{id, err})
}

// LogResults is deferred by a double's method, with pointers to its results.
// It sees a panic on the stack, and does not recover from it.
func LogResults(method int, results ...interface{}) {
	var callers [3]uintptr
	frames := runtime.CallersFrames(callers[:runtime.Callers(2, callers[:])])
	var outcomes []string
	for more := true; more; {
		var frame runtime.Frame
		if frame, more = frames.Next(); frame.Function == "runtime.gopanic" {
			outcomes, results = []string{"panic"}, nil
		} else if frame.Function == "runtime.Goexit" {
			return
		} else if !strings.Contains(frame.Function, "deferwrap") {
			break
		}
	}
	for _, result := range results {
		outcomes = append(outcomes, describe(reflect.ValueOf(result).Elem()))
	}
	mu.Lock()
	defer mu.Unlock()
	logOnce(event{kind: 'g', id: method, text: strings.Join(outcomes, " ")}, thisTest)
}

// describe gives true, false, nil or value; or error, with the number of each sentinel that it is.
func describe(v reflect.Value) (outcome string) {
	switch v.Kind() {
	case reflect.Bool:
		return strconv.FormatBool(v.Bool())
	case reflect.Interface, reflect.Ptr, reflect.Func:
		if v.IsNil() {
			return "nil"
		}
	}
	if v.Type() != reflect.TypeOf((*error)(nil)).Elem() {
		return "value"
	}
	mu.Lock()
	known := sentinels
	mu.Unlock()
	defer func() { recover() }() // of the error's own methods
	outcome = "error"
	for _, s := range known {
		if errors.Is(v.Interface().(error), s.err) {
			outcome += ":" + strconv.Itoa(s.id)
		}
	}
	return outcome
}
