package report

// An Observer hears how a run is going. Its methods are called from many goroutines.
type Observer interface {
	// Stage announces what is being done now.
	Stage(what string)
	// Judged tells how many of the mutants that need a run have had it.
	Judged(done, total int)
	// Warn tells something that should not wait for the report.
	Warn(text string)
}

// Quiet passes on no stage. It is for work that is all one stage of another command.
type Quiet struct{ Observer }

// Stage implements [Observer].
func (Quiet) Stage(string) {}
