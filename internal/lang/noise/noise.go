// Package noise names the kinds of code that few would test, and reads the patterns for their calls.
package noise

import (
	"regexp"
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
)

// Patterns are the calls of one kind, parted by spaces.
type Patterns struct{ Kind, Patterns string }

// A Rule is one pattern.
type Rule struct {
	Kind    string // empty for a call that is taken out
	Pattern *regexp.Regexp
	Own     bool // it is the user's
}

// Rules returns the usual ones, and the user's after them. The last that matches a call decides.
func Rules(usual []Patterns, configured []string) (rules []Rule) {
	add := func(kind string, patterns []string) {
		for _, pattern := range patterns {
			r := Rule{Kind: kind, Own: kind == Configured}
			pattern, negated := strings.CutPrefix(pattern, "!")
			if negated {
				r.Kind = ""
			}
			r.Pattern = regexp.MustCompile("^" + strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*") + "$")
			rules = append(rules, r)
		}
	}
	for _, each := range usual {
		add(each.Kind, strings.Fields(each.Patterns))
	}
	add(Configured, configured)
	return rules
}
