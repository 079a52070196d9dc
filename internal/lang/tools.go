package lang

// A Tooled knows the commands that a language's projects use as checks.
type Tooled interface{}
