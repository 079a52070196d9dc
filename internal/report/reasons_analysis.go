package report

// Reasons of audit and blindspots.
var (
	NotGo         = reason("unsupported-language", "not Go")
	NotAnalyzed   = reason("unsupported-language", "not %s")
	TextRulesOnly = reason("unsupported-language",
		"not %s, so only hidden bytes and text rules were looked for")
	RulesOnly       = reason("not-built", "%s; only the rules were applied, to the names in it")
	RuleInTest      = reason("exempt", "it uses %s, and rules are not applied to tests")
	Dependencies    = reason("exempt", "dependencies, which only a text rule that names the folder looks at")
	TestData        = reason("exempt", "test data, whose hidden bytes may be meant")
	TooLarge        = reason("limit", "too large to be searched for hidden bytes")
	TooManyLines    = reason("limit", "it has more lines with hidden bytes than are shown")
	TooManyBranches = reason("limit", "only the first %d branches of a function are combined")
	TooManySets     = reason("limit", "its calls take too many sets of branches to record")
	UTF16           = reason("unreadable", "it is UTF-16, which is not searched for hidden bytes")
	Binary          = reason("unreadable", "it is named like source, and is binary")
	Unchanged       = reason("outside-change", "about code that has not changed since %s")
	NoSuchFinding   = reason("nothing-to-check", "no finding has this id now; it is mended, or mistyped")
	NoTestNeeded    = reason("nothing-to-check",
		"no %s test was needed: it touches no check, double or pair of branches that one runs")
	NotParsed  = reason("unreadable", "only hidden bytes and text rules were looked for, since %s")
	Unresolved = reason("unresolved", "it is not known where %s goes, so the rule %q could not follow it")
	UnusedName = reason("unresolved",
		"nothing uses it, and its package is not read; so check its spelling in the rule %q")
	NothingRecorded    = reason("not-recorded", "the probes recorded nothing; in JavaScript they need Node 20.16 or later")
	BrokenByProbes     = reason("not-recorded", "they do not run with the probes of blindspots in them: %s")
	OwnCommand         = reason("not-recorded", "it runs a command of your own, whose tests are not recorded")
	NoModule           = reason("not-built", "it is in no Go module, so only hidden bytes and text rules were looked for")
	FileNotCollected   = reason("not-collected", "it is named like a test, and the test command takes no test from it")
	Embedded           = reason("not-recorded", "its text is embedded in a program, so it cannot take probes")
	FailedWhenRecorded = reason("not-recorded",
		"it failed while it was recorded, and passes otherwise; what it would have tried after that is missing")
)
