// Package runlog keeps the log of one command: each process that it ran, with its folder, limits, outcome and output.
//
// A mutation run starts hundreds of processes a second, so the log is gathered in memory, within fixed bounds, and only
// what is left at the end is blanked and written. It keeps the start and the end of a run. Of what lies between it
// keeps the latest of each outcome, so that a thousand killed mutants do not push out one failure with no mutant.
package runlog

import (
	"context"
	"sync"
	"time"

	"github.com/plumbline-dev/plumbline/internal/config/secret"
	"github.com/plumbline-dev/plumbline/internal/proc"
)

// A section is a group of entries with a size limit of its own.
type section int

const (
	first    section = iota
	last             // an entry that is pushed out of here goes to one of the following, by its outcome
	problems         // an error, a limit, a denial, a failure with no mutant, or a note
	killed           // a failure with a mutant
	passed
	sections
)

// maxSize holds the limits, in bytes.
var maxSize = [sections]int{
	first: 128 << 10, last: 128 << 10, problems: 384 << 10, killed: 256 << 10, passed: 128 << 10,
}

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
	file         logFile

	mu       sync.Mutex
	kept     [sections]queue
	running  map[*entry]bool
	started  int // processes
	count    int // entries, with the notes
	lastNote string
	ranTools bool // something other than git
	mutants  bool
}

// New starts the log of a command, such as "gate run", in a folder. Stream, if set, gets every entry as it comes.
func New(command, dir string, secrets *secret.Set, stream func(lines string)) *Log {
	return &Log{
		command: command, dir: dir, began: time.Now(), secrets: secrets, stream: stream, running: map[*entry]bool{},
	}
}

type logKey struct{}

// Attach returns a context whose processes go to the log.
func (l *Log) Attach(ctx context.Context) context.Context {
	return proc.WithLog(context.WithValue(ctx, logKey{}, l), recorder{log: l})
}

// OfMutant returns a context whose processes are logged as runs of a mutant.
func OfMutant(ctx context.Context, id string) context.Context {
	if l, ok := ctx.Value(logKey{}).(*Log); ok {
		return proc.WithLog(ctx, recorder{l, id})
	}
	return ctx
}

// A recorder adds the processes of one context to a log.
type recorder struct {
	log    *Log
	mutant string
}

func (r recorder) Start(spec proc.Spec) func(proc.Result, error) {
	l := r.log
	l.mu.Lock()
	l.count++
	l.started++
	number := l.started
	e := &entry{order: l.count, text: startText(number, time.Since(l.began), r.mutant, spec)}
	if !l.ranTools && !isGit(spec) {
		l.ranTools = true
		go l.repoOf(context.Background(), "") // now, so that the end of the run does not wait for git
	}
	l.mutants = l.mutants || r.mutant != ""
	l.running[e] = true
	l.mu.Unlock()
	l.emit(e.text)

	return func(result proc.Result, err error) {
		outcome, output := outcomeOf(number, result, err), outputOf(spec, result)
		if spec.Live { // it has been shown already
			l.emit(outcome)
		} else if l.stream != nil {
			l.emit(outcome + output)
		}
		l.mu.Lock()
		defer l.mu.Unlock()
		delete(l.running, e)
		e.text += outcome + output
		e.section = sectionOf(r.mutant != "", spec, result, err)
		l.keep(e)
	}
}

// Note adds what the user was told, unless that is what the last note said.
func (l *Log) Note(text string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if text != l.lastNote {
		l.count++
		l.lastNote = text
		l.keep(&entry{order: l.count, section: problems, text: note(time.Since(l.began), text)})
	}
}

// WorthSaving reports whether the log is worth saving. One that has only git's commands is not, unless the verdict is
// in doubt.
func (l *Log) WorthSaving(inDoubt bool) bool {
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

// emit passes some lines to the stream, if there is one.
func (l *Log) emit(lines string) {
	if l.stream != nil {
		l.stream(l.printable(lines))
	}
}

// keep stores a finished entry, and drops old ones to stay within the limits.
func (l *Log) keep(e *entry) {
	if l.kept[first].size < maxSize[first] {
		l.kept[first].push(e)
		return
	}
	l.kept[last].push(e)
	for l.kept[last].size > maxSize[last] {
		old := l.kept[last].pop()
		l.kept[old.section].push(old)
		for l.kept[old.section].size > maxSize[old.section] {
			l.kept[old.section].pop()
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
