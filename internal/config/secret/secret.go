// Package secret blanks secrets in what Plumbline quotes: reports, messages, logs and receipts.
//
//   - variables.go says which values are secrets, and project.go where it looks for them.
//   - fragments.go finds a value that was escaped, encoded, wrapped or cut short.
//   - shapes.go finds the secrets that no variable names, by their format.
//   - fields.go blanks a whole report, and stream.go output that comes bit by bit.
//
// Blanking comes last, after every verdict, so it changes none.
package secret

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// A Set is the secrets of one command. It is safe for concurrent use. The zero Set knows only the shapes.
type Set struct {
	values    []value
	fragments *fragmentIndex // nil if there are no values
}

// A value is one secret.
type value struct {
	text     string
	variable string
	whole    bool // it is all that the variable holds
	// word is set if it could be an ordinary word or number. It is then blanked only where it stands alone.
	word bool
}

func (v *value) label() string { return "[$" + v.variable + "]" }

// New returns the secrets among some "NAME=value" settings.
func New(env []string) *Set { return setOf(valuesIn(env)) }

func setOf(values []value) *Set {
	if len(values) == 0 {
		return &Set{}
	}
	return &Set{values, indexFragments(values)}
}

// A span is a stretch of text to blank.
type span struct {
	start, end int
	label      string
	of         *value // nil for a shape
}

// Blank returns the text with a label in place of each secret, such as [$API_TOKEN] or [password].
func (s *Set) Blank(text string) string {
	return replace(text, merged(append(s.known(text), shapesIn(text, false)...)))
}

// Name is Blank for a test's name. It leaves a made-up password alone, as in test_parse[http://user:pass@host].
func (s *Set) Name(name string) string { return replace(name, s.inName(name)) }

func (s *Set) inName(name string) []span {
	return merged(append(s.known(name), shapesIn(name, true)...))
}

// Holds returns the name of a variable whose secret a text spells out in full, or "". A mere word does not count,
// nor does a value that the caller knows to be public.
func (s *Set) Holds(text string, public func(value string) bool) string {
	for _, v := range s.values {
		if !v.word && strings.Contains(text, v.text) && !public(v.text) {
			return v.variable
		}
	}
	return ""
}

// known finds the values of variables, whole or in part.
func (s *Set) known(text string) (found []span) {
	for i := range s.values {
		v := &s.values[i]
		found = append(found, v.find(v.text, text)...)
	}
	if s.fragments != nil {
		found = append(found, s.fragments.find(text)...)
	}
	return found
}

// find returns the places where a text has the value, written in one way.
func (v *value) find(written, text string) (found []span) {
	for end := 0; ; {
		at := strings.Index(text[end:], written)
		if at < 0 {
			return found
		}
		start := end + at
		end = start + len(written)
		if !v.word || standsAlone(text, start, end) {
			found = append(found, span{start, end, v.label(), v})
		}
	}
}

var (
	joinedBefore = regexp.MustCompile(`(\w[.-]?|[/$])$`)
	joinedAfter  = regexp.MustCompile(`^([.-]?\w|/)`)
	escapeBefore = regexp.MustCompile(`(\\[nrt]|%[0-9A-F]{2}|\x1b\[[0-9;]*m)$`)
)

// standsAlone reports whether a stretch of text is no part of a longer name or of a path.
func standsAlone(text string, start, end int) bool {
	before, after := text[max(0, start-12):start], text[end:min(len(text), end+2)]
	return (!joinedBefore.MatchString(before) || escapeBefore.MatchString(before)) && !joinedAfter.MatchString(after)
}

// merged joins the spans that overlap, and puts them in order. Of two that start together the longer gives the
// label, and of two that are alike the first.
func merged(spans []span) (apart []span) {
	slices.SortStableFunc(spans, func(a, b span) int { return cmp.Or(a.start-b.start, b.end-a.end) })
	for _, next := range spans {
		if last := len(apart) - 1; last >= 0 && next.start < apart[last].end {
			apart[last].end = max(apart[last].end, next.end)
		} else {
			apart = append(apart, next)
		}
	}
	return apart
}

func replace(text string, spans []span) string {
	if len(spans) == 0 {
		return text
	}
	var out strings.Builder
	done := 0
	for _, s := range spans {
		out.WriteString(text[done:s.start] + s.label)
		done = s.end
	}
	return out.String() + text[done:]
}
