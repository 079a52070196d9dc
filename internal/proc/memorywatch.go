package proc

import "time"

// A memoryReading is the most that a run is known to have held, and whether that was too much.
type memoryReading struct {
	bytes int64
	over  bool
}

// with returns the higher of two readings.
func (r memoryReading) with(other memoryReading) memoryReading {
	return memoryReading{bytes: max(r.bytes, other.bytes), over: r.over || other.over}
}

// watchMemory reads a run's memory at intervals, and kills the run once it is over its limit. It serves the systems
// whose keeper is not a process. The returned function stops the watch, and gives the peak.
func watchMemory(every time.Duration, read func() memoryReading, kill func()) (stop func() memoryReading) {
	stopped, result := make(chan struct{}), make(chan memoryReading)
	go func() {
		var peak memoryReading
		defer func() { result <- peak }()
		for !peak.over {
			select {
			case <-stopped:
				return
			case <-time.After(every):
				peak = peak.with(read())
			}
		}
		kill()
	}()
	return func() memoryReading {
		close(stopped)
		return <-result
	}
}
