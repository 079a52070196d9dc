package report

// Reasons why check did not look for a rigged runner or for what is silenced, or not everywhere.
var (
	NothingToRig    = reason("nothing-to-check", "the change has nothing that could govern the results of other tests")
	NothingSilenced = reason("nothing-to-check", "the change adds nothing that quiets Plumbline")
	NoPlant         = reason("nothing-to-check", "no failure could be planted there")
	PlantedInSome   = reason("sampled", "failures were planted only in the nearest")
	PlantUnfinished = reason("stopped-early", "a run with a planted failure was stopped")
	ScriptFails     = reason("tests-fail", "it fails, and does not show the planted failure: %s")
	NotUncovered    = reason("no-search", "the mutants that it covers could not be run: %s")
)
