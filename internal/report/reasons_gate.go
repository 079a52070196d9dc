package report

// Reasons of gate, review and init.
var (
	Deferred        = reason("deferred", "deferred %s")
	OnRecord        = reason("deferred", "on the record: %s; evidence: %s")
	NoCheckRequired = reason("not-configured", "it requires no check")
	Uncovered       = reason("not-configured", "no check covers it")
	NoCanary        = reason("not-configured", "it has no canary and no covers")
	InputsAbsent    = reason("not-checked-out", "not checked out, so a check that runs here does not see it")
	NoBase          = relayed("no-base", "")
	NoTestCount     = reason("not-recorded", "%s gave no count; with -v it does")
	LocalHook       = reason("local-hook", "the hook lies in this one, so commit it")
	RedAnyway       = reason("tests-fail", "it is red anyway")
	Unplantable     = reason("not-code", "no fault can be planted in a link or a binary file")
	OnePerTopFolder = reason("sampled",
		"one file stands for its type in a top-level folder; --all takes one in every folder")
	OnePerFolder     = reason("sampled", "one file stands for its type in a folder; --file takes any")
	NoReview         = reason("no-review", "there is none of this tree")
	ObsoleteEvidence = reason("obsolete-evidence",
		"an earlier round's evidence no longer fits, so nothing shows that it is fixed: %s")
	NameTaken = reason("not-saved", "not saved, since another of that name is")
	Guessed   = reason("guessed", "they are guesses, and none has run")
)
