package lang

// A Stubber writes stubs of the names that old code lacks, so that new tests can run on it.
type Stubber interface{}
