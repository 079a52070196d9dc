package runner

// A Selection says which of a suite's tests to run, and in which order.
type Selection struct {
	Files []string // test files, from the repository's root; all, if empty
	Only  []string // the names of tests; all, if empty
	// Subtests narrows some of those tests to these subtests, if the runner can.
	Subtests map[string][]string
	// Seed shuffles the tests, unless it is 0. Leaving some out keeps the order of the others.
	Seed int64
	// List asks for the files that the runner takes tests from, and runs none.
	List bool
}

// A Launch is what a runner needs to make the command for one run.
type Launch struct {
	Selection
	Root    string   // the repository, in the copy
	Origin  string   // the user's own
	Dir     string   // the suite's folder, in the copy
	Env     []string // the environment so far
	Scratch string   // a folder for the runner's hooks
	Cache   string   // a folder that outlives the run
	Events  string   // the file that the hooks append to
	Aliases Aliases
}
