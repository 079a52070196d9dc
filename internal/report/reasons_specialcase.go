package report

// Reasons about code that may answer the tests and not the problem.
var (
	NoSuspectCode   = reason("nothing-to-check", "no new code looks written for a test")
	SuspectUntried  = reason("problem", "it looks written for a test, and the tests could not run without it: %s")
	TooManySuspects = reason("budget", "it looks written for a test, and only %d such places are tried")
)
