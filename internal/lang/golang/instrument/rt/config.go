package rt

// The instrumenter writes its own version of this file into each copy.

const (
	gates     = 1
	slots     = 1
	tests     = 1
	onceFlags = 1
)

var controlPath = ""
