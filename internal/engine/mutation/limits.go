package mutation

import (
	"time"

	"github.com/plumbline-dev/plumbline/internal/lang/target"
	"github.com/plumbline-dev/plumbline/internal/proc"
)

const (
	// slowdown is how many times its baseline a run may take, besides Options.Timeout.
	slowdown = 3
	// Past these allowances a run may be a hang. That is no verdict:
	// other tests get their turn before the whole timeout is waited out.
	suspectCPU  = 30 * time.Millisecond
	suspectIdle = 100 * time.Millisecond
	// A run that waits for timers of leastPause or more may sleep longSleep times Options.Timeout more than others.
	// One with shorter timers is taken to poll.
	leastPause = 50 * time.Millisecond
	longSleep  = 5
	// leastMemory is the cap on a mutant's run, unless its suite needs more.
	leastMemory = 1 << 30
)

// usual returns what a selection costs with no mutant.
func (c *checker) usual(sel selection) proc.Usage {
	if sel.parts != nil {
		var sum proc.Usage
		for _, p := range sel.parts {
			sum.Wall, sum.CPU = sum.Wall+p.usage.Wall, sum.CPU+p.usage.CPU
		}
		return sum
	}
	c.mu.Lock()
	measured, ok := c.measured[sel.key()]
	if !ok && sel.scope != some { // it costs no more than the whole
		measured, ok = c.measured[selectionKey{suite: sel.suite, scope: whole}]
	}
	c.mu.Unlock()
	if ok {
		return measured
	}
	sum := sel.suite.start
	for _, t := range sel.tests {
		sum.Wall += t.cost
		// Recording is what made the test's own process slower than that.
		share := min(1, float64(t.cost+1)/float64(t.recordedCost+1))
		sum.CPU += time.Duration(share * float64(max(0, t.aloneUsage.CPU-sel.suite.start.CPU)))
	}
	return sum
}

// measure notes a green run with no mutant. The costliest one counts.
func (c *checker) measure(sel selection, usage proc.Usage) {
	c.mu.Lock()
	defer c.mu.Unlock()
	old := c.measured[sel.key()]
	c.measured[sel.key()] = proc.Usage{Wall: max(old.Wall, usage.Wall), CPU: max(old.CPU, usage.CPU)}
	sel.suite.peakMemory.Store(max(sel.suite.peakMemory.Load(), usage.Memory))
}

func (c *checker) limits(sel selection, cpu, idle time.Duration) proc.Limits {
	usual := c.usual(sel)
	usual.Memory = sel.suite.peakMemory.Load()
	allowed := proc.Allowance{CPU: cpu, Idle: idle, Slowdown: slowdown, LeastMemory: leastMemory, Memory: c.Memory}
	return allowed.Limits(usual)
}

// fullLimits returns the limits past which a mutant has timed out.
func (c *checker) fullLimits(sel selection) proc.Limits { return c.limits(sel, c.Timeout, c.Timeout) }

// shortLimits returns the limits past which a run is a possible hang.
func (c *checker) shortLimits(sel selection) proc.Limits {
	return c.limits(sel, min(c.Timeout, suspectCPU), min(c.Timeout, suspectIdle))
}

// controlLimits returns the limits for a control, which may meet a cold cache.
func (c *checker) controlLimits(sel selection) proc.Limits {
	return c.limits(sel, c.Timeout+time.Minute, c.Timeout+10*time.Second)
}

func (c *checker) baselineLimits() proc.Limits { return proc.Allowance{Memory: c.Memory}.Unmeasured() }

// recordingLimits leave room for the cost of recording. They are for a suite
// that is known to finish, of which one test may still wait for ever when alone.
func (c *checker) recordingLimits(s *suite) proc.Limits {
	usual, limits := c.usual(s.all(whole, target.Switched)), c.baselineLimits()
	limits.CPU, limits.Idle = 5*c.Timeout+time.Second+50*usual.CPU, c.Timeout+time.Second+slowdown*usual.Wall
	if !proc.HasKeeperProcess {
		limits.CPU += 50 * usual.Wall
	}
	return limits
}

// repeats returns how many runs of the given cost fit a budget, within bounds.
func repeats(budget, cost time.Duration, least, most int) int {
	return min(max(int(budget/(cost+1)), least), most)
}
