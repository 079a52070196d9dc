package target

import "strings"

// A Command is the project's own way to run one or more of a target's suites, with no hook in the runner.
// A request for a [Bare] build of any of those suites runs all of it.
type Command struct {
	Name string
	Dir  string
	Memory
	// Apart is set if the hooked runs take its test files one by one.
	Apart bool
	// Together lists, in ascending order, the mutants that could be killed through state which those suites share.
	Together []int32
	// Decides is set once its exit code gives the verdicts.
	Decides bool
	// TakeSlowPath replaces those suites with one whose command Decides. No run may be going on.
	TakeSlowPath func()
}

// A Memory keeps the points on which a command and the hooked runs have agreed.
type Memory interface {
	Agreed(Point) bool
	Agree(Point)
}

// A Point is something that the two are compared on.
type Point string

const (
	OnBaseline Point = "baseline"
	OnKill     Point = "kill"
	OnSurvivor Point = "survivor"
)

// OnTree is the point that the command has passed on one tree, with all that can fail it.
func OnTree(id string) Point { return Point("tree-" + strings.ReplaceAll(id, ":", "-")) }
