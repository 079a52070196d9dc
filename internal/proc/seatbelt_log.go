//go:build darwin || linux

package proc

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os/exec"
	"regexp"
	"sync"
	"syscall"
	"time"
)

const (
	// markWait is how long the log has to deliver a denial, and markTries how often it gets the chance.
	// It may drop one, and it misses those from before it has started.
	markWait  = 500 * time.Millisecond
	markTries = 6
	// maxDenials is how many of a run's denials are kept.
	maxDenials = 20
)

// A denialLog follows macOS's log for the denials that carry one of its tags.
type denialLog struct {
	prefix  string // of every tag
	tags    int    // how many there have been
	cmd     *exec.Cmd
	stdin   io.Closer
	arrived chan struct{} // has a value after a message, and is closed after the last

	mu       sync.Mutex
	messages map[string][]string // by tag
}

// openDenialLog starts the log tool, which lives until close or this process's death.
func openDenialLog(tool, prefix string) (*denialLog, error) {
	// The shell ends its own process group when its input closes.
	const tether = `"$@" & exec >&-; read -r _; kill -s KILL -- -$$`
	cmd := exec.Command("/bin/sh", "-c", tether, "sh",
		tool, "stream", "--style", "ndjson", "--predicate", `eventMessage CONTAINS "`+prefix+`"`)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	stdin, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	events, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	l := &denialLog{
		prefix: prefix, cmd: cmd, stdin: stdin, arrived: make(chan struct{}, 1), messages: map[string][]string{},
	}
	go l.follow(events)
	return l, nil
}

func (l *denialLog) newTag() string {
	l.tags++
	return fmt.Sprint(l.prefix, "-", l.tags)
}

func (l *denialLog) follow(events io.Reader) {
	defer close(l.arrived)
	tagged := regexp.MustCompile(regexp.QuoteMeta(l.prefix) + `-\d+`)
	lines := bufio.NewScanner(events)
	lines.Buffer(nil, 4<<20) // a report may come with a stack trace
	for lines.Scan() {
		var event struct{ EventMessage string }
		_ = json.Unmarshal(lines.Bytes(), &event) // the first line is a heading
		tag := tagged.FindString(event.EventMessage)
		if tag == "" {
			continue
		}
		l.mu.Lock()
		if len(l.messages[tag]) < maxDenials {
			l.messages[tag] = append(l.messages[tag], event.EventMessage)
		}
		l.mu.Unlock()
		select {
		case l.arrived <- struct{}{}:
		default:
		}
	}
}

// take returns the messages that have come with a tag, and forgets them.
func (l *denialLog) take(tag string) []string {
	l.mu.Lock()
	defer l.mu.Unlock()
	messages := l.messages[tag]
	delete(l.messages, tag)
	return messages
}

// await waits a short while for a message with the tag. Ended is set if more waiting is of no use.
func (l *denialLog) await(ctx context.Context, tag string) (came, ended bool) {
	timeout := time.After(markWait)
	for len(l.take(tag)) == 0 {
		select {
		case _, open := <-l.arrived:
			if !open {
				return false, true
			}
		case <-ctx.Done():
			return false, true
		case <-timeout:
			return false, false
		}
	}
	return true, false
}

func (l *denialLog) close() {
	l.stdin.Close()
	_ = l.cmd.Wait() // it ends by its own signal
}
