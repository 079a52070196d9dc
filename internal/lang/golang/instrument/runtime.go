package instrument

import (
	_ "embed"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/inject"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/instrument/rt"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/lang/target"
)

// runtimeName starts every name that the instrumenter adds.
const runtimeName = inject.Name

// HeaderSize is the length of a control file that has no events yet.
const HeaderSize = rt.RecordSize

//go:embed rt/rt.go
var runtimeSource []byte

// Runtime returns the files of the runtime package, by the user's paths, for a
// copy whose control file is at the given path.
func (p *Plan) Runtime(control string) map[string][]byte {
	config := fmt.Sprintf("const gates, slots, tests, onceFlags = %d, %d, %d, %d\n\nvar controlPath = %q\n",
		p.gates, len(p.slots), p.tests, p.onceFlags, control)
	return inject.Runtime(p.home, runtimeSource, config)
}

// Header returns the content of the control file for a request.
func (p *Plan) Header(r target.Request) []byte {
	header := make([]byte, HeaderSize)
	binary.LittleEndian.PutUint32(header, uint32(p.slotFor(r)))
	if r.Mutant != target.None {
		binary.LittleEndian.PutUint32(header[4:], uint32(p.Switches[r.Mutant].gate))
	}
	return header
}

func (p *Plan) slotFor(r target.Request) int32 {
	switch {
	case r.Build == target.Recording:
		return rt.Recording
	case r.Mutant == target.None:
		return 0
	}
	return int32(p.Switches[r.Mutant].slot)
}

// ErrNotSwitched means that a process did not confirm the setting that it was given.
var ErrNotSwitched = errors.New("the test process did not read its switch")

// Read decodes the events that the process pid and its children appended to
// the control file. It sets the outcome's tests and traces, and nothing else.
func (p *Plan) Read(events []byte, r target.Request, pid int, tests []load.Test) (target.Outcome, error) {
	log := eventLog{Plan: p, running: map[int32]*testRun{}}
	confirmed := false
	for record := range slices.Chunk(events[:len(events)-len(events)%rt.RecordSize], rt.RecordSize) {
		word := func(i int) uint32 { return binary.LittleEndian.Uint32(record[4*i:]) }
		kind, own, index := word(0), int(word(1)) == pid, int32(word(2))
		switch {
		case kind == rt.Hello:
			confirmed = confirmed || own && index == p.slotFor(r)
		case kind == rt.Reached || kind == rt.Differed:
			log.trace(kind, index)
		case !own || index < 0 || int(index) >= len(tests): // a child's tests are part of the test that started it
		case kind == rt.Started:
			log.start(index, tests[index].Name(), word(3))
		default:
			log.end(index, kind, word(3))
		}
	}
	if !confirmed {
		return target.Outcome{}, ErrNotSwitched
	}
	return log.outcome(r.Build == target.Recording), nil
}

// A testRun is one run of one test.
type testRun struct {
	runner.Test
	started    uint32
	overlapped bool // with another, so that its trace is not its own
	trace      target.Trace
}

// An eventLog collects the events of one process.
type eventLog struct {
	*Plan
	runs           []*testRun
	running        map[int32]*testRun
	whole, startup target.Trace
}

func (l *eventLog) start(index int32, name string, now uint32) {
	s := &testRun{Test: runner.Test{Name: name}, started: now, overlapped: len(l.running) > 0}
	if len(l.running) == 1 { // any more are marked already
		for _, other := range l.running {
			other.overlapped = true
		}
	}
	l.running[index] = s
	l.runs = append(l.runs, s)
}

var statuses = map[uint32]runner.Status{rt.Passed: runner.Passed, rt.Failed: runner.Failed, rt.Skipped: runner.Skipped}

func (l *eventLog) end(index int32, kind, now uint32) {
	if s := l.running[index]; s != nil {
		s.Status = statuses[kind]
		s.Duration = max(0, time.Duration(int32(now-s.started))*time.Microsecond)
		delete(l.running, index)
	}
}

func (l *eventLog) trace(kind uint32, index int32) {
	if index <= 0 || int(index) >= len(l.slots) {
		return
	}
	l.add(&l.whole, kind, int(index))
	if len(l.runs) == 0 {
		l.add(&l.startup, kind, int(index))
	} else if len(l.running) == 1 {
		for _, s := range l.running {
			l.add(&s.trace, kind, int(index))
		}
	}
}

func (l *eventLog) add(t *target.Trace, kind uint32, index int) {
	if kind == rt.Differed {
		s := l.slots[index]
		t.Differed = append(t.Differed, int32(s.mutation))
		if s.sure {
			t.Changed = append(t.Changed, int32(s.mutation))
		}
		return
	}
	for _, s := range l.slots[index : index+l.slots[index].siteSize] {
		t.Reached = append(t.Reached, int32(s.mutation))
		if !s.complete {
			t.Differed = append(t.Differed, int32(s.mutation))
		}
		if s.sure && s.differs == "" {
			t.Changed = append(t.Changed, int32(s.mutation))
		}
	}
}

func (l *eventLog) outcome(traced bool) target.Outcome {
	o := target.Outcome{
		Whole:   l.whole.Union(target.Trace{}), // which sorts it
		Startup: l.startup.Union(target.Trace{}),
		During:  map[string]target.Trace{},
	}
	for _, s := range l.runs {
		o.Tests = append(o.Tests, s.Test)
		if traced && !s.overlapped {
			o.During[s.Name] = s.trace.Union(o.During[s.Name])
		}
	}
	return o
}
