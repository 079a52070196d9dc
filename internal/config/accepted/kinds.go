package accepted

import (
	"slices"
	"strings"
)

// EvidencePrefix starts the id of a reviewer's evidence.
const EvidencePrefix = "evidence"

// kinds are those whose findings can be accepted as mutants can. Those of audit and blindspots are registered.
var kinds = map[string]bool{}

// IsOfChange reports whether a kind of finding is about a change, and can be accepted until that has landed.
func IsOfChange(kind string) bool {
	return slices.Contains([]string{
		"unpinned-hunk", "never-red", "wrong-reason", "shared-failure", "test-dropped", "one-proof", "stale-guard",
		"test-weakened", "special-case", "rigged-runner",
	}, kind)
}

// IsMutant reports whether an id, or the start of one, has the form of a mutant's. All others start with a kind.
func IsMutant(id string) bool { return !strings.Contains(id, "-") }

// RegisterKind adds one. It is for initialisers.
func RegisterKind(kind string) { kinds[kind] = true }

// KindOf returns the kind of finding that an id is of, or "" if it is a mutant's or cannot be accepted.
func KindOf(id string) string {
	if strings.HasPrefix(id, EvidencePrefix+"-") {
		return EvidencePrefix
	}
	if kind := id[:max(0, strings.LastIndexByte(id, '-'))]; kinds[kind] || IsOfChange(kind) {
		return kind
	}
	return ""
}

// Scope returns the kind of finding that an ignore comment is for, if its reason starts with one and a colon.
func Scope(reason string) string {
	if kind, _, found := strings.Cut(reason, ":"); found && (kinds[kind] || IsOfChange(kind)) {
		return kind
	}
	return ""
}
