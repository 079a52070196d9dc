//go:build linux && !amd64

package proc

// withOlderCalls has none to add on arm64. No other architecture has a sandbox.
func withOlderCalls(calls map[uint32][]operand) map[uint32][]operand { return calls }
