// Package noise names the kinds of code that few would test, and reads the patterns for their calls.
package noise

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// The kinds, as a finding words them.
const (
	Logging    = "logging"
	Metrics    = "metrics"
	Sleeping   = "a sleep"
	Capacity   = "a capacity hint"
	Wording    = "error wording"
	Closing    = "the closing of a file"
	Configured = "a call listed under notes"
	Timing     = "a timeout or a delay"
	Buffering  = "the size of a buffer"
	Pooling    = "a pool"

	// These are never more than a guess, which a witness overrules.
	Caching     = "a cache"
	FastPath    = "a fast path"
	Unreachable = "code that is marked as unreachable"
	Platform    = "code for another system or version"
	PassedUp    = "the handling of an error that a test cannot bring about"
	Releasing   = "the release of a resource"
	PlainMatch  = "a match that nothing longer would be mistaken for"
	Harmless    = "a statement that does no harm before its guard"
	Redundant   = "code that makes no difference for ordinary values"
	RuledOut    = "code for a value that its type rules out"
	Unread      = "a member's value that nothing reads"
)

// Patterns are the calls of one kind, parted by spaces.
type Patterns struct{ Kind, Patterns string }

// A Rule is one pattern.
type Rule struct {
	Kind    string // empty for a call that is taken out
	Pattern *regexp.Regexp
	Own     bool // it is the user's
}

// Wildcard reports whether the pattern starts with "*", and so names no package.
func (r Rule) Wildcard() bool { return strings.HasPrefix(r.Pattern.String(), "^.*") }

// A Matcher is a list of rules. The last that matches a call decides.
type Matcher []Rule

// Rules returns the usual ones, and the user's after them.
func Rules(usual []Patterns, configured []string) (rules Matcher) {
	for _, each := range usual {
		for pattern := range strings.FieldsSeq(each.Patterns) {
			rules = append(rules, newRule(each.Kind, pattern))
		}
	}
	for _, pattern := range configured {
		rules = append(rules, newRule(Configured, pattern))
	}
	return rules
}

// newRule reads a pattern, in which "*" stands for any text. With "!" before it, its calls are no noise.
func newRule(kind, pattern string) Rule {
	r := Rule{Kind: kind, Own: kind == Configured}
	pattern, negated := strings.CutPrefix(pattern, "!")
	if negated {
		r.Kind = ""
	}
	r.Pattern = regexp.MustCompile("^" + strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*") + "$")
	return r
}

// Kind returns that of the last rule that applies to a call, or "".
func (m Matcher) Kind(applies func(Rule) bool) string {
	for _, r := range slices.Backward(m) {
		if applies(r) {
			return r.Kind
		}
	}
	return ""
}

// KindOfCall is Kind for a call that has only one name.
func (m Matcher) KindOfCall(name string) string {
	return m.Kind(func(r Rule) bool { return r.Pattern.MatchString(name) })
}

// All returns the kind of the first of some things if all of them are noise, and otherwise "".
func All[T any](things []T, kindOf func(T) string) (first string) {
	for _, thing := range things {
		kind := kindOf(thing)
		if kind == "" {
			return ""
		}
		first = cmp.Or(first, kind)
	}
	return first
}
