package report

// Reasons about mutants, and code that has none.
var (
	Accepted      = reason("accepted", "accepted: %s")
	Confined      = reason("confined", "confined: %s")
	MemberRefused = reason("invalid-mutant",
		"a new member does not compile, so the build holds this set and no test has to")
	IllTyped           = reason("invalid-mutant", "a mutant does not pass the runner's check of types")
	ListedOnly         = reason("listed-only", "--list runs no test")
	MutantsInterrupted = reason("interrupted", "interrupted; nor have the latest kills had their control")
	StoppedEarly       = reason("stopped-early", "the run could not go on")
	OtherShards        = reason("other-shards",
		"this is one shard; plumbline report merges them, and gives the score")
	ShardMissing    = reason("shard-missing", "its report is missing")
	Excluded        = reason("left-out", "a file that exclude in plumbline.toml keeps from being mutated")
	OtherLanguage   = reason("left-out", "only %s was named; with no arguments, all languages are mutated")
	NoChangedMutant = reason("nothing-to-check",
		"no line with a mutant has changed in these packages, so no test ran")
	IdleOperator = reason("idle-operator",
		"skipped: these packages have no set that code can walk, such as constants that end in a count, or a "+
			"list of them all")
	Generated = reason("generated", "generated")
	UntypedC  = reason("unsupported-language",
		"some code that uses C has no type, and so may lack mutants; line %d: %s")
	Table       = reason("not-code", "a table of %d values; data is not mutated")
	Tooling     = reason("not-code", "types, settings, docs or a tool's output")
	Markup      = reason("unsupported-language", "only the scripts of a Vue or Svelte file are mutated")
	PrintedCode = reason("not-code", "an f-string prints this expression's own text, so it is not mutated")
	LeftAlone   = reason("not-code", "%s is not mutated")
	Unwritable  = reason("unreadable",
		"some edits here cannot be written in the file's encoding, so they were not tried")
	PlainUnfinished = reason("other-command", "it did not finish, so Plumbline's own runs were not checked against it")
	PlainDecides    = reason("slow-path",
		"%s, so all verdicts were made anew, each by the exit code of that command")
	PlainAlways  = reason("slow-path", "%s, so each verdict is the exit code of the project's own command")
	SearchFailed = reason("no-search", "the search failed, so their levels go by their operators: %s")
	Unparsed     = relayed("unreadable", "")
	KilledAlone  = reason("killed-alone",
		"the killer ran by itself; --exact runs it after the tests before it")
	UntrustedTest    = reason("untrusted-test", "only a test that was set aside could tell")
	RareKill         = reason("flaky", "%s failed in %d of %d runs with it, too seldom to count as a kill")
	RebuiltForResult = reason("slow-path",
		"instrumentation changes its result, so it ran on a rebuild for each mutant that needed it")
	RebuiltForSource = reason("slow-path",
		"it reads the source, so it ran on a rebuild for each mutant that needed it")
	RebuiltForKills = reason("slow-path",
		"instrumentation changes its result, so its kills were confirmed on a rebuild")
)
