package accepted

import (
	"slices"
	"strings"
)

// The kinds of finding that can be accepted as mutants can, by the command that makes them.
var (
	Audit      = []string{"bypass", "forbidden-path", "hidden-bytes", "inert-result", "asserting-fake", "no-assertion"}
	Blindspots = []string{"dead-assertion", "fake-drift", "untried-combination"}
)

// Review starts the id of a reviewer's evidence.
const Review = "evidence"

// KindOf returns the kind of finding that an id is of, or "" if it is a mutant's.
func KindOf(id string) string {
	if strings.HasPrefix(id, Review+"-") {
		return Review
	}
	return known(id[:max(0, strings.LastIndexByte(id, '-'))])
}

// Scope returns the kind of finding that an ignore comment is for, if its reason starts with one and a colon.
func Scope(reason string) string {
	if kind, _, found := strings.Cut(reason, ":"); found {
		return known(kind)
	}
	return ""
}

func known(kind string) string {
	if slices.Contains(Audit, kind) || slices.Contains(Blindspots, kind) {
		return kind
	}
	return ""
}
