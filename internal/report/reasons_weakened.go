package report

// Reasons why the base's tests were not compared with today's, or not in full.
var (
	NoTestEdits         = reason("nothing-to-check", "the change takes nothing from the tests that were there")
	FailuresHidden      = reason("tests-fail", "the change hides failures")
	OldTestsUnfit       = reason("does-not-compile", "with that, the old tests do not load on the new code: %s")
	OldTestNeedsOldCode = reason("does-not-compile", "it does not load on the new code")
	OldTestDenied       = reason("sandbox-denied", "an old test has no result: %s")
	NoMutantsForSuite   = reason("unsupported-language", "a junit suite judges no mutants")
	NotSampled          = reason("sampled", "only the %d that the fewest other tests reach were tried; --exact tries all")
	TooFar              = reason("sampled", "only the nearest %d lines were mutated; --exact takes all")
)
