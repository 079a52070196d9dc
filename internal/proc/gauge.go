package proc

import "time"

// A memoryReading is the most that a run is known to have held, and whether that was too much.
type memoryReading struct {
	bytes int64
	over  bool
}

// A gauge holds a run to its memory limit, on the systems whose keeper is not a process.
type gauge struct {
	every time.Duration
	read  func() memoryReading
	end   func() // ends the run
}

// watch reads the gauge until the run is over its limit, and then ends the run.
// The returned function stops the watch, and gives the peak.
func (g gauge) watch() (stop func() memoryReading) {
	stopped, result := make(chan struct{}), make(chan memoryReading)
	go func() {
		var peak memoryReading
		defer func() { result <- peak }()
		for !peak.over {
			select {
			case <-stopped:
				return
			case <-time.After(g.every):
				peak = peak.with(g.read())
			}
		}
		g.end()
	}()
	return func() memoryReading {
		close(stopped)
		return <-result
	}
}

// with returns the higher of two readings.
func (r memoryReading) with(other memoryReading) memoryReading {
	return memoryReading{bytes: max(r.bytes, other.bytes), over: r.over || other.over}
}
