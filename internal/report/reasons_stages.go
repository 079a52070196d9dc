package report

// Reasons why a stage of check did not run, or not to its end.
var (
	OverBudget      = reason("budget", "the budget ran out")
	Interrupted     = reason("interrupted", "interrupted")
	CouldNotTell    = reason("problem", "it could not tell")
	ChangeUnread    = reason("problem", "the change could not be read")
	ProveUnfinished = reason("problem", "prove did not finish")
	TestsNotRun     = reason("problem", "the tests did not run")
	TestsRed        = reason("tests-fail", "the tests do not pass")
	CodeBroken      = reason("does-not-compile", "the code does not compile")
	FoundEarlier    = reason("found-earlier", "files have changed since %s found it; its command tries it again")
	NotConfigured   = reason("not-configured", "not configured")
	NoChange        = reason("nothing-to-check", "there is no change")
	NothingStaged   = reason("nothing-to-check", "nothing is being committed")
	NoCode          = reason("nothing-to-check", "the change has no code")
	NoCodeSeen      = reason("nothing-to-check",
		"there is no code in the part of the change that could be looked at")
	OnlyCosmetic    = reason("nothing-to-check", "the code changes only in its names, comments or layout")
	NothingToRecord = reason("nothing-to-check", "only for %s, and no %s has changed")
	NothingMutable  = reason("nothing-to-check", "no Go, Python, JavaScript or TypeScript has been written")
)
