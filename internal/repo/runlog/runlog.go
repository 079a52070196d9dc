// Package runlog keeps the log of one command: each process that it ran, with its folder, limits, outcome and output.
//
// A mutation run starts hundreds of processes a second, so the log is gathered in memory, within fixed bounds, and only
// what is left at the end is blanked and written. It keeps the start and the end of a run. Of what lies between it keeps
// the latest of each sort, so that a thousand killed mutants do not push out the one test that failed with none.
package runlog

import (
	"context"
	"sync"
	"time"

	"github.com/plumbline-dev/plumbline/internal/config/secret"
	"github.com/plumbline-dev/plumbline/internal/proc"
)

// A part is a share of the log's room.
type part int

const (
	first   part = iota
	last         // an entry that leaves this part goes to that of its sort
	trouble      // an error, a limit, a denial, a failure with no mutant, or a note
	killed       // a failure with a mutant
	green
	parts
)

// room is that of each part, in bytes.
var room = [parts]int{first: 128 << 10, last: 128 << 10, trouble: 384 << 10, killed: 256 << 10, green: 128 << 10}

// A queue holds entries, oldest first.
type queue struct {
	entries []*entry
	size    int
}

// A Log is safe for concurrent use.
type Log struct {
	command, dir string
	began        time.Time
	secrets      *secret.Set
	stream       func(string)
	shelf        shelf

	mu       sync.Mutex
	kept     [parts]queue
	running  map[*entry]bool
	started  int // processes
	count    int // entries, with the notes
	lastNote string
	ranTools bool // something other than git
	mutants  bool
}

// New starts the log of a command, such as "gate run", in a folder. Stream, if set, gets every entry as it comes.
func New(command, dir string, secrets *secret.Set, stream func(lines string)) *Log {
	return &Log{command: command, dir: dir, began: time.Now(), secrets: secrets, stream: stream, running: map[*entry]bool{}}
}

type logKey struct{}

// Hear returns a context whose processes go to the log.
func (l *Log) Hear(ctx context.Context) context.Context {
	return proc.WithLog(context.WithValue(ctx, logKey{}, l), listener{log: l})
}

// OfMutant returns a context whose processes are logged as runs of a mutant.
func OfMutant(ctx context.Context, id string) context.Context {
	if l, ok := ctx.Value(logKey{}).(*Log); ok {
		return proc.WithLog(ctx, listener{l, id})
	}
	return ctx
}

type listener struct {
	log    *Log
	mutant string
}

func (h listener) Start(spec proc.Spec) func(proc.Result, error) {
	l := h.log
	l.mu.Lock()
	l.count, l.started = l.count+1, l.started+1
	e, number := &entry{order: l.count}, l.started
	if !l.ranTools && !isGit(spec) {
		l.ranTools = true
		go l.repoOf(context.Background(), "") // now, so that the end of the run does not wait for git
	}
	l.mutants = l.mutants || h.mutant != ""
	e.text = opening(number, time.Since(l.began), h.mutant, spec)
	l.running[e] = true
	l.mu.Unlock()
	l.tell(e.text)

	return func(result proc.Result, err error) {
		outcome, output := outcomeOf(number, result, err), outputOf(spec, result)
		if spec.Live { // it has been shown already
			l.tell(outcome)
		} else if l.stream != nil {
			l.tell(outcome + output)
		}
		l.mu.Lock()
		defer l.mu.Unlock()
		delete(l.running, e)
		e.text, e.sort = e.text+outcome+output, sortOf(h.mutant != "", spec, result, err)
		l.keep(e)
	}
}

// Note adds what the user was told, unless that is what the last note said.
func (l *Log) Note(text string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if text != l.lastNote {
		l.count, l.lastNote = l.count+1, text
		l.keep(&entry{order: l.count, sort: trouble, text: note(time.Since(l.began), text)})
	}
}

// Explains reports whether the log is worth a file. One that has only git's commands is not, unless the verdict is in doubt.
func (l *Log) Explains(inDoubt bool) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.ranTools || inDoubt && l.started > 0
}

// RanMutants reports whether some process had a mutant.
func (l *Log) RanMutants() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.mutants
}

func (l *Log) tell(lines string) {
	if l.stream != nil {
		l.stream(l.printable(lines))
	}
}

func (l *Log) keep(e *entry) {
	if l.kept[first].size < room[first] {
		l.kept[first].push(e)
		return
	}
	for l.kept[last].push(e); l.kept[last].size > room[last]; {
		old := l.kept[last].pop()
		for l.kept[old.sort].push(old); l.kept[old.sort].size > room[old.sort]; {
			l.kept[old.sort].pop()
		}
	}
}

func (q *queue) push(e *entry) { q.entries, q.size = append(q.entries, e), q.size+len(e.text) }

func (q *queue) pop() *entry {
	e := q.entries[0]
	q.entries[0] = nil
	q.entries, q.size = q.entries[1:], q.size-len(e.text)
	return e
}
