package proc

import "context"

// A Log records every process that is run under a context. Its methods are called from many goroutines.
// A turn of a resident process has a spec with no Path.
type Log interface {
	// Start is called before the process starts. The function that it returns is called once the run is over.
	Start(Spec) func(Result, error)
}

type logKey struct{}

// WithLog returns a context whose runs go to a log.
func WithLog(ctx context.Context, log Log) context.Context {
	return context.WithValue(ctx, logKey{}, log)
}

// logStart records a run in the context's log, if it has one.
func logStart(ctx context.Context, spec Spec) func(Result, error) {
	if log, ok := ctx.Value(logKey{}).(Log); ok {
		return log.Start(spec)
	}
	return func(Result, error) {}
}
