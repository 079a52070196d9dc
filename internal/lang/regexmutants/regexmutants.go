// Package regexmutants makes small mistakes in regular expressions, in the syntax that Go, Python and JavaScript share.
package regexmutants

import (
	"regexp"
	"slices"
	"strings"
)

// most bounds the mistakes in one pattern.
const most = 12

// In a string that is not raw, the backslash of a pattern's escape is written twice.
const (
	rawEscape    = `\\(?:[pPu]\{[^}]*\}|[pP]\w|x\w\w|u\w{4}|.)`
	quotedEscape = `\\\\\\\\|\\` + rawEscape + `|` + rawEscape
)

// A syntax parts a pattern into pieces, and a class into its members.
type syntax struct{ piece, member *regexp.Regexp }

func newSyntax(escape string) syntax {
	one := `(?:` + escape + `|[^\]])`
	return syntax{
		piece:  regexp.MustCompile(`(?s)` + escape + `|\[\^?\]?(?:\[:\w+:\]|` + one + `)*\]|\(\?|[*+?]\??|.`),
		member: regexp.MustCompile(`(?s)\[:\w+:\]|` + one + `(?:-` + one + `)?`),
	}
}

var syntaxes = map[bool]syntax{true: newSyntax(rawEscape), false: newSyntax(quotedEscape)}

// Mutations returns patterns that differ from one in a single place. Source is what stands between the quotes.
//
//	^a+         =>    a+    and    ^a
//	'?[a-z_]    =>    '[a-z_]    and    [a-z_]    and    '?[_]    and    '?[a-z]
//	a|b         =>    a|~b
func Mutations(source string, raw bool) (all []string) {
	s := syntaxes[raw]
	pieces := s.piece.FindAllString(source, -1)
	replace := func(from, to int, with string) {
		text := strings.Join(pieces[:from], "") + with + strings.Join(pieces[to:], "")
		if text != "" && !slices.Contains(all, text) {
			all = append(all, text)
		}
	}
	for i, piece := range pieces {
		switch {
		case piece == "|":
			replace(i, i+1, "|~")
		case piece == "^", piece == "$", piece == `\b` && raw, piece == `\\b` && !raw:
			replace(i, i+1, "")
		case i > 0 && strings.Contains("*+?", piece[:1]):
			replace(i, i+1, "")
			if piece[0] != '+' && !strings.Contains("(|)}>", pieces[i-1]) {
				replace(i-1, i+1, "")
			}
		case len(piece) > 2 && piece[0] == '[':
			for _, smaller := range s.smallerClasses(piece) {
				replace(i, i+1, smaller)
			}
		}
	}
	return all[:min(len(all), most)]
}

// smallerClasses returns a class without each of its members in turn.
func (s syntax) smallerClasses(class string) (all []string) {
	inside := strings.TrimPrefix(class[1:len(class)-1], "^")
	head, members := class[:len(class)-1-len(inside)], s.member.FindAllString(inside, -1)
	// In JavaScript, "[^]" is a whole class, so the members that seem to follow it are none.
	if len(members) < 2 || inside[0] == ']' || strings.Join(members, "") != inside {
		return nil
	}
	for i := range members {
		// What follows could take on another meaning.
		if i+1 == len(members) || !strings.Contains("^-", members[i+1][:1]) {
			all = append(all, head+strings.Join(members[:i], "")+strings.Join(members[i+1:], "")+"]")
		}
	}
	return all
}
