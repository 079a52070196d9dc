package report

// Reasons about the change, and the files that it is read from.
var (
	Unreadable       = reason("unreadable", "it cannot be read")
	ChangedDuringRun = reason("changed-during-run", "changed during the run; some tests saw the new version")
	NoOutline        = reason("unreadable", "it could not be parsed, so its tests and new names may be missed: %s")
	SparseChange     = reason("not-checked-out", "part of the change, and left out by the sparse checkout")
	SubmoduleMoved   = reason("not-checked-out", "moved by the change, and not checked out at that commit")
	SubmoduleMissing = reason("not-checked-out", "a submodule's folder that has files, and no repository")
	TestsAbsent      = reason("not-checked-out", "not checked out, so no test that lies there has run")
	NestedRepository = reason("other-project", "a repository of its own, whose code and tests are not looked at")
	NestedWork       = reason("other-project", "uncommitted work in a repository of its own")
	NotStaged        = reason("left-out", "what is on disk there is not staged")
	OtherModule      = reason("other-module", "another module; run plumbline in its folder")
	NotBuilt         = reason("not-built", "not built on %s/%s with these tags")
	NotBuiltHere     = reason("not-built", "not built here")
	IgnoredFolder    = reason("not-built", "in a folder that the go command passes over")
	NoDiff           = reason("nothing-to-check",
		"there is none since %s, so the reviewers were given no diff; --base names an earlier revision")
	Unreached       = reason("outside-change", "tests that the change does not reach")
	LinkOrSubmodule = reason("not-revertible", "a link or a submodule, which is as it is now on both sides")
	SettingsHunk    = reason("not-revertible", "settings and dependencies are not taken back one by one")
	HunkNeedsOthers = reason("not-revertible",
		"it can only be taken back with %s, and no test is seen to need this part")
	HunkNeedsTooMany = reason("not-revertible", "it needs too many other hunks in order to build")
	HunkBreaksBuild  = reason("not-revertible", "the tests do not build without it: %s")
	HunkNotCode      = reason("not-code", "it is not code, and no code names it")
	HunkNoSuite      = reason("no-suite", "no suite is known to test it")
	HunkDenied       = reason("sandbox-denied", "a test that might need it has no result: %s")
	HunkOnlyFlaky    = reason("flaky", "only a flaky test might need it")
	NoHunks          = reason("left-out", "--no-hunks")
	HunksBlocked     = reason("tests-fail", "some tests of the change do not pass")
)
