package proc

import (
	"cmp"
	"time"
)

// An Allowance says how much more than usual a run may take. All limits on tests are made from one.
type Allowance struct {
	CPU, Idle   time.Duration // besides Slowdown times the usual
	Slowdown    time.Duration // a factor
	LeastMemory int64         // the cap, unless the run usually needs a third of that or more
	Memory      int64         // the cap that the user has set, or 0
}

// Limits returns those for a run, given the usual cost of one like it.
func (a Allowance) Limits(usual Usage) Limits {
	return Limits{
		CPU:    a.CPU + a.Slowdown*usual.CPU,
		Idle:   a.Idle + a.Slowdown*usual.Wall,
		Memory: cmp.Or(a.Memory, max(a.LeastMemory, 3*usual.Memory)),
	}
}

// firstTime bounds a run whose cost is not known.
const firstTime = 10 * time.Minute

// Unmeasured returns the limits for a run whose usual cost is not known.
func (a Allowance) Unmeasured() Limits {
	return Limits{CPU: 10 * firstTime, Idle: max(firstTime, a.Idle), Memory: cmp.Or(a.Memory, TotalMemory()/2)}
}

// LimitsFor returns the limits for a run of tests as they are, or of a check. The usual cost is zero if it is
// not known. Timeout and memory are the user's flags.
func LimitsFor(usual Usage, timeout time.Duration, memory int64) Limits {
	a := Allowance{CPU: timeout, Idle: timeout, Slowdown: 5, LeastMemory: 2 << 30, Memory: memory}
	if usual == (Usage{}) {
		return a.Unmeasured()
	}
	return a.Limits(usual)
}
