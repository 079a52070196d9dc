package lang

// A Analyzed is a language that has analyzers of its own.
type Analyzed interface{}
