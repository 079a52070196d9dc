// Package rt is the runtime that instrumented code imports. Its source is
// copied into the user's module, so it is written in the oldest Go, imports
// only syscall, prints nothing, and allocates nothing while mutated code runs.
//
// It learns which mutant is on from a control file whose path is compiled in.
// That reaches package initialisers, a test binary that starts itself again
// with no environment, and a program that a test builds. Events are appended to
// the same file as they happen, so a crash loses none.
package rt

import "syscall"

// The control file starts with one record: the mutant's slot and its function's
// gate. Each later record is an event: kind, process id, index, microseconds.
// A record is four little-endian 32-bit words.
const RecordSize = 16

// The kinds of event, and what their index is.
const (
	Hello    = iota + 1 // a process started; the slot that it read
	Started             // a test
	Passed              // a test
	Failed              // a test
	Skipped             // a test
	Reached             // the first slot of a site
	Differed            // a slot
)

// Recording is the value of Mutant in a run that traces every site.
const Recording = -1

var (
	// Mutant is the slot of the mutant that is on. Slots start at 1.
	Mutant int32
	// Gate says which functions run their switched body.
	Gate [gates]bool
	// Called is set, atomically, when a call that a mutant makes only once is
	// reached. It lasts as long as the process, whatever tests start and end.
	Called [onceFlags]uint32

	control, openError = syscall.Open(controlPath, syscall.O_RDWR|syscall.O_APPEND|syscall.O_CLOEXEC, 0)
	pid                = syscall.Getpid()

	// Sites and Slots mark those that were reached, and that differed. Each is
	// logged once between one test's start or end and the next. The races on these
	// are harmless: at worst an event is logged twice, or under a neighbouring test.
	Sites, Slots [slots]bool
	running      [tests]bool
)

func init() {
	var header [RecordSize]byte
	if openError != nil {
		return
	}
	if n, _ := syscall.Read(control, header[:]); n != RecordSize {
		return
	}
	Mutant = word(header[0:])
	for i := range Gate {
		Gate[i] = Mutant == Recording || Mutant > 0 && int32(i) == word(header[4:])
	}
	log(Hello, int(Mutant))
}

func word(b []byte) int32 { return int32(b[0]) | int32(b[1])<<8 | int32(b[2])<<16 | int32(b[3])<<24 }

func log(kind, index int) {
	if openError != nil {
		return
	}
	var now syscall.Timeval
	if kind < Reached {
		syscall.Gettimeofday(&now)
	}
	var record [RecordSize]byte
	for i, w := range [...]uint32{uint32(kind), uint32(pid), uint32(index), uint32(now.Sec)*1000000 + uint32(now.Usec)} {
		record[4*i], record[4*i+1], record[4*i+2], record[4*i+3] = byte(w), byte(w>>8), byte(w>>16), byte(w>>24)
	}
	for {
		if _, err := syscall.Write(control, record[:]); err != syscall.EINTR {
			return
		}
	}
}

// Reach notes that a site was reached. It returns 0 unless one of the site's
// first few slots, those with probes, has yet to differ.
//
//go:norace
//go:noinline
func Reach(site, probed int) int {
	if !Sites[site] {
		log(Reached, site)
		Sites[site] = true
	}
	for _, seen := range Slots[site : site+probed] {
		if !seen {
			return 1
		}
	}
	return 0
}

// Differ notes that a mutant would have computed something else.
//
//go:norace
//go:noinline
func Differ(slot int) {
	if !Slots[slot] {
		log(Differed, slot)
		Slots[slot] = true
	}
}

// Try runs the probes of some slots, if they have yet to differ. A probe
// returns 1 for a difference, and so does one that panics.
//
//go:norace
//go:noinline
func Try(first, count int, probe func(slot Int) Int) {
	for slot := first; slot < first+count; slot++ {
		if !Slots[slot] && try(slot, probe) != 0 {
			Differ(slot)
		}
	}
}

func try(slot int, probe func(Int) Int) (differs Int) {
	differs = 1
	defer func() { recover() }()
	return probe(Int(slot))
}

// Int is here because the user's code may give "int" another meaning.
type Int int

// T is the part of testing.TB that Test needs.
type T interface {
	Name() string
	Cleanup(func())
	Failed() bool
	Skipped() bool
}

// Test is the first statement of each test and fuzz target.
func Test(t T, index int, name string) {
	if t.Name() != name {
		return // another test is using this one as a helper
	}
	mark(Started, index)
	t.Cleanup(func() { // registered first, so it runs last, and after parallel subtests
		switch {
		case t.Failed():
			mark(Failed, index)
		case t.Skipped():
			mark(Skipped, index)
		default:
			mark(Passed, index)
		}
	})
}

// Example starts an example, and returns the function that ends it. Whether it
// passed shows only in the output.
//
//go:norace
func Example(index int) func() {
	for _, busy := range running[:] {
		if busy {
			return func() {} // a test or another example has called it
		}
	}
	mark(Started, index)
	return func() { mark(Passed, index) }
}

//go:norace
func mark(kind, index int) {
	running[index] = kind == Started
	log(kind, index)
	if Mutant == Recording {
		for i := range Sites {
			Sites[i] = false
		}
		for i := range Slots {
			Slots[i] = false
		}
	}
}
