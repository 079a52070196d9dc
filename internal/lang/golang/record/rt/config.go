package rt

// This file lets the package compile here. A recording writes its own.

const (
	probes    = 1
	functions = 1
	tests     = 1
	logPath   = ""
)

var testNames [tests]string
