package report

// Reasons about tests, and how they were run.
var (
	NoRunner         = reason("no-suite", "no runner was found for it; %s")
	NoSuite          = reason("no-suite", "no tests were found that a known runner runs")
	SkipFlag         = reason("left-out", "left out by --skip")
	SubtestsFiltered = reason("left-out", "left out by --run or --skip")
	TestFiltered     = reason("left-out", "not run: left out by --run, --skip or TestMain")
	NotATest         = reason("not-collected", "the runner did not take it for a test")
	FileLeftOut      = reason("not-collected", "the project's runner takes no test from it")
	NotListed        = reason("not-collected", "the runner could not list them, so their names decided: %s")
	NotCollected     = reason("not-collected", "the runner did not take it up; it may need --tags")
	Skipped          = reason("test-skipped", "skipped")
	SkippedItself    = reason("test-skipped", "the runner counts it as skipped")
	SkipsItself      = reason("test-skipped", "it skips itself")
	OtherTestRed     = reason("tests-fail", "it is not one of the change's tests, and is not green")
	FailToRun        = reason("tests-fail", "they fail to run on the new code: %s")
	RedPinsNothing   = reason("tests-fail", "it fails on the new code, so it pins nothing")
	ImporterRed      = reason("tests-fail", "its tests might run or read this code, but they fail with no mutant")
	ImporterBroken   = reason("does-not-compile", "its tests might run or read this code, but they do not compile")
	TestsBroken      = reason("does-not-compile", "the tests of this package do not compile: %s")
	NeverGreen       = reason("never-green", "no probe has shown that it can pass")
	Flaky            = reason("flaky", "it is flaky; plumbline flake looks into that")
	FlakyStart       = reason("flaky",
		"they failed to run once, and then ran; plumbline flake looks into that: %s")
	FlakyKillsNothing = reason("flaky", "flaky: it failed with no mutant, and passed too, so it kills nothing")
	Damaged           = reason("damaged-state",
		"it passed at first, and then failed every time with no mutant; something that outlives a test, such as "+
			"a file or a database row, was damaged, so its kills since its last green run do not count")
	SlowAlone = reason("shortcut", "that would take long; --exact does it")
	SlowSuite = reason("shortcut", "they take more than %s; --exact runs them")
	SlowTest  = reason("shortcut",
		"slow, so it ran only for mutants that differed in it; --exact runs it for all")
	SlowSubtests = reason("shortcut",
		"slow, so each ran only for mutants that differed in it; --exact runs them for all")
	RareFailures  = reason("sampled", "these runs cannot show them; --below sets the rate")
	FixedOrder    = reason("fixed-order", "its command decides the order")
	UnknownScript = reason("other-command",
		"it does not start the runner in a known way, so that was started with no arguments")
	AssumedRunner = reason("other-command",
		"%s was assumed, and it runs files that %s does not find, such as %s; "+
			"to use that, set runner = %q in a [[suite]] of plumbline.toml")
	PartialCommand = reason("other-command",
		"not all of it can be worked out without running it, so the runner lacked its arguments or a variable")
	MakeFlags = reason("other-command",
		"it gives go test %s, which was not taken; set that in GOFLAGS or in the environment")
	MakeFlagsOnce = reason("other-command",
		"it gives go test %s, which only the baseline of check takes; for all runs, set that in GOFLAGS")
	OwnRedBefore  = reason("red-before", "red without the change too, though the tests pass: %s")
	OwnFlaky      = reason("flaky", "it failed, and then did not: %s")
	UnknownOption = reason("other-command", "the installed runner does not know %s, so that was left out")
	FilesApart    = reason("other-command", "its command runs them in one process, and here each has its own")
	NotParallel   = reason("slow-path",
		"its tests fail beside a copy of themselves, so they ran one process at a time")
	NoFastPath     = reason("slow-path", "it needs Linux, so the runner was started again for each mutant")
	CollectedAgain = reason("slow-path", "%s, so %s collected the tests again for each mutant")
	StartedAgain   = reason("slow-path", "%s, so %s was started again for each mutant")
	NeedsAccess    = relayed("sandbox-denied", "it needs to ")
	Denied         = reason("sandbox-denied", "it was stopped, since with the changed code %s")
	Risky          = relayed("no-sandbox", "")
	NoSandbox      = reason("no-sandbox",
		"there is no sandbox here, since %s; so code that can delete, overwrite, rename, signal or start a "+
			"process was not changed, but other changed code could reach any server")
	OwnSandbox     = reason("no-sandbox", "%s says that Plumbline runs in a sandbox of yours, so it used none")
	ReadsUnseen    = reason("platform", "this system does not tell")
	ServicesUnseen = reason("platform",
		"it can be seen only on Linux 5.7 or later, with seccomp; suites that could use one get no cache")
	NoMemoryCap = reason("platform", "it is capped only on Linux, macOS and Windows")
)

// Reasons why a proof leaves a part of a test open.
var (
	NotRunOnOld   = reason("no-old-run", "no run of the old code got that far")
	NoOldSubtests = reason("no-old-run", "the test did not run to its end on the base")
	NeedsEarlier  = reason("no-old-run", "the old code fails before them, and they do not pass by themselves")
	ChangingNames = reason("no-old-run", "their names differ from run to run")
	RunAsOne      = reason("no-old-run", "they run as one test, so one that never fails can hide behind another")
	NotGrafted    = reason("no-old-run", "it lies in a file of the product, and does not run in the old version of that")
	FewRuns       = reason("sampled", "it may depend on chance, and was red in all of only %d runs; --runs asks for more")
)
