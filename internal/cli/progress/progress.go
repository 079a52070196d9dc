// Package progress tells a waiting person how a run is going: on one live line
// at a terminal, and in a plain line now and then anywhere else.
package progress

import (
	"fmt"
	"io"
	"strings"
	"sync"
	"time"
	"unicode"
)

const (
	liveEvery  = 100 * time.Millisecond
	plainEvery = 10 * time.Second
	clearLine  = "\r\x1b[K"
)

// A Display shows progress until it is closed. It is safe for concurrent use.
type Display struct {
	out     io.Writer
	width   int // of the terminal; 0 if there is none
	stop    chan struct{}
	stopped sync.WaitGroup

	mu          sync.Mutex
	stage       string
	since       time.Time // when the stage began
	done, total int
	midLine     bool // another program's output has left a line open
}

// New starts a display. Width is the terminal's, or 0 if out is not one.
func New(out io.Writer, width int) *Display {
	d := &Display{out: out, width: width, stop: make(chan struct{})}
	every := plainEvery
	if width > 0 {
		every = liveEvery
	}
	d.stopped.Go(func() {
		ticker := time.NewTicker(every)
		defer ticker.Stop()
		for {
			select {
			case <-d.stop:
				return
			case <-ticker.C:
				d.mu.Lock()
				d.show()
				d.mu.Unlock()
			}
		}
	})
	return d
}

// Stage announces what is being done now, unless that was the last thing announced.
func (d *Display) Stage(what string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if what == d.stage {
		return
	}
	d.stage, d.since, d.done, d.total = what, time.Now(), 0, 0
	d.show()
}

// Judged counts mutants. A count of zero starts a stage.
func (d *Display) Judged(done, total int) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if done > 0 {
		d.done = max(d.done, done)
		return
	}
	d.stage, d.since, d.done, d.total = "running mutants", time.Now(), 0, total
	d.show()
}

// Warn writes a line that stays.
func (d *Display) Warn(text string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.clear()
	fmt.Fprintln(d.out, "plumbline:", strings.Map(func(r rune) rune {
		if !unicode.IsPrint(r) {
			return '?'
		}
		return r
	}, strings.ReplaceAll(text, "##[", "## [")))
}

// Print writes whole lines that stay, as they are.
func (d *Display) Print(lines string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.clear()
	fmt.Fprint(d.out, lines)
}

// Close stops the display, and takes a live line off the screen.
func (d *Display) Close() {
	close(d.stop)
	d.stopped.Wait()
	d.clear()
}

// Write passes on another program's output. No stage may be showing.
func (d *Display) Write(p []byte) (int, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if len(p) > 0 {
		d.midLine = p[len(p)-1] != '\n'
	}
	return d.out.Write(p)
}

// clear moves to the start of an empty line.
func (d *Display) clear() {
	if d.midLine {
		fmt.Fprintln(d.out)
	} else if d.width > 0 {
		fmt.Fprint(d.out, clearLine)
	}
	d.midLine = false
}

func (d *Display) show() {
	if d.stage == "" {
		return
	}
	line := "plumbline: " + describe(d.stage, d.done, d.total, time.Since(d.since))
	if d.width == 0 {
		fmt.Fprintln(d.out, line)
		return
	}
	// A line that wraps cannot be cleared.
	fmt.Fprint(d.out, clearLine, line[:min(len(line), d.width-1)])
}

func describe(stage string, done, total int, elapsed time.Duration) string {
	switch {
	case total == 0 && elapsed < time.Second:
		return stage
	case total == 0:
		return fmt.Sprintf("%s (%s)", stage, elapsed.Round(time.Second))
	case done*10 < total || elapsed < time.Second:
		// the first ones pay for the controls, and with a budget are the dearest
		return fmt.Sprintf("%s: %d of %d", stage, done, total)
	}
	left := elapsed / time.Duration(done) * time.Duration(total-done)
	return fmt.Sprintf("%s: %d of %d, about %s left", stage, done, total, max(time.Second, left.Round(time.Second)))
}
