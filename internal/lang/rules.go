package lang

import (
	"errors"
	"fmt"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// A rule does not say which language its names are of. So each language tries it, and it is an error in the config
// only if none knows them.

// ruleTries is what has come of that for one rule.
type ruleTries struct {
	applied, claimed bool
	err              error
}

// A NearMiss is the error of a language that knows the module which a rule names, and not the rest of the name.
type NearMiss struct{ Err error }

func (e NearMiss) Error() string { return e.Err.Error() }

// OpenRules returns the rules that name functions, less those that a language has claimed.
func (s *Scope) OpenRules() []config.Rule {
	return slices.DeleteFunc(slices.Clone(s.Config.Rules), func(r config.Rule) bool {
		return r.Pattern != "" || s.rules[r.Name].claimed
	})
}

// Tried takes note that a language has applied a rule, or else why it could not.
func (s *Scope) Tried(r config.Rule, err error) {
	tries := s.rules[r.Name]
	if near, isNear := errors.AsType[NearMiss](err); isNear {
		tries.err = near.Err
	} else if tries.err == nil {
		tries.err = err
	}
	tries.applied = tries.applied || err == nil
	if s.rules == nil {
		s.rules = map[string]ruleTries{}
	}
	s.rules[r.Name] = tries
}

// Claim is Tried for a language that keeps the rules which it can apply from the later languages.
func (s *Scope) Claim(r config.Rule, err error) {
	if s.Tried(r, err); err == nil {
		s.rules[r.Name] = ruleTries{applied: true, claimed: true}
	}
}

// UnappliedRule returns the error for the first rule that no language could apply, or nil.
func (s *Scope) UnappliedRule() error {
	for _, r := range s.OpenRules() {
		if tries := s.rules[r.Name]; !tries.applied && tries.err != nil {
			return tries.err
		} else if !tries.applied {
			return RuleError(r, "", "nothing is called %s; no code could be read that it may name", r.Callee+r.From)
		}
	}
	return nil
}

// CannotApply adds the problem of a file that a rule is about, and that cannot be read.
func (s *Scope) CannotApply(r config.Rule, file string, why error) {
	s.Problems = append(s.Problems, fmt.Sprintf("The rule %q cannot be applied to %s: %v", r.Name, file, why))
}

// RuleDiagnostic returns one for the breach of a rule. A change to the rule brings it up too.
func RuleDiagnostic(r config.Rule, file string, line int, key, message string) Diagnostic {
	rule := Span{File: config.Name, First: r.LineOf("")}
	for _, key := range []string{"callee", "only_from", "from", "never_reaches", "pattern", "files", "only_in"} {
		rule.Last = max(rule.Last, r.LineOf(key))
	}
	return Diagnostic{File: file, Line: line, Message: message, Key: r.Name + ": " + key, Related: []Span{rule}}
}

// RuleError is the error for a key of a rule that matches nothing, so that the rule could never fail.
func RuleError(r config.Rule, key, format string, args ...any) error {
	return report.Usagef("%s:%d: rule %q: %s", config.Name, r.LineOf(key), r.Name, fmt.Sprintf(format, args...))
}
