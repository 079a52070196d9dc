package accepted

import "strings"

// EvidencePrefix starts the id of a reviewer's evidence.
const EvidencePrefix = "evidence"

// kinds are those of audit and blindspots, whose findings can be accepted as mutants can.
var kinds = map[string]bool{}

// RegisterKind adds one. It is for initialisers.
func RegisterKind(kind string) { kinds[kind] = true }

// KindOf returns the kind of finding that an id is of, or "" if it is a mutant's.
func KindOf(id string) string {
	if strings.HasPrefix(id, EvidencePrefix+"-") {
		return EvidencePrefix
	}
	if kind := id[:max(0, strings.LastIndexByte(id, '-'))]; kinds[kind] {
		return kind
	}
	return ""
}

// Scope returns the kind of finding that an ignore comment is for, if its reason starts with one and a colon.
func Scope(reason string) string {
	if kind, _, found := strings.Cut(reason, ":"); found && kinds[kind] {
		return kind
	}
	return ""
}
