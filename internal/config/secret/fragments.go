package secret

import (
	"encoding/base64"
	"encoding/hex"
	"net/url"
	"regexp"
	"strconv"
	"strings"
)

// A runner seldom prints a value as it is. It quotes it, colours it, wraps it, or cuts its middle out:
//
//	Token made-up-4f9c1    'Token made-u...f9c1'    made\-up\-4f9c1    made%2Dup%2D4f9c1
//
// So values and texts are compared by their skeletons, which are their letters and digits alone: "madeup4f9c1". A
// stretch that the two share is blanked if it is the whole value, or too much of it to be there by chance. Next to the
// mark of a cut, less is enough.

// The least lengths of a shared stretch.
const (
	leastAtCut     = 3  // the start or the end of a value, next to a cut
	leastBesideCut = 6  // any part of it, next to a cut
	leastMixed     = 8  // a part that is unlike a word
	leastPlain     = 16 // any part
)

const (
	// maxPlaces bounds the work on a value that repeats itself.
	maxPlaces = 32
	// longText is the length from which a text may have been cut with no mark.
	longText = 1000
)

var (
	escape = regexp.MustCompile(`^(?:\\[nrt\\]|\\x[0-9a-fA-F]{2}|\\u[0-9a-fA-F]{4}|%[0-9a-fA-F]{2}|` +
		`&(?:#x?[0-9a-fA-F]+|amp|lt|gt|quot|apos);|\x1b\[[0-9;]*m)`)
	cutAfter  = regexp.MustCompile(`^[^\w\s]{0,3}(?:\.\.\.|…|\[\d+ chars\]|<truncated>)`)
	cutBefore = regexp.MustCompile(`(?:\.\.\.|…|\[\d+ chars\])[^\w\s]{0,3}$`)
)

func isAlphanumeric(c byte) bool { return c-'0' < 10 || c|0x20-'a' < 26 }

// skeleton returns a text's letters and digits, less those that spell an escape, and the offset of each.
// A cut leaves a dot, so that no stretch runs across it.
func skeleton(text string) (bones []byte, offsets []int32) {
	bones, offsets = make([]byte, 0, len(text)), make([]int32, 0, len(text))
	for i := 0; i < len(text); i++ {
		if c := text[i]; isAlphanumeric(c) {
			bones, offsets = append(bones, c), append(offsets, int32(i))
		} else if c == '.' && strings.HasPrefix(text[i:], "...") || c >= 0x80 && strings.HasPrefix(text[i:], "…") ||
			c == '[' && cutAfter.MatchString(text[i:min(len(text), i+20)]) {
			bones, offsets = append(bones, '.'), append(offsets, int32(i))
		} else if c == '\\' || c == '%' || c == '&' || c == '\x1b' {
			i += max(0, len(escape.FindString(text[i:min(len(text), i+24)]))-1)
		}
	}
	return bones, offsets
}

// A form is the skeleton of one way to write a value.
type form struct {
	bones   string
	of      *value
	encoded bool
}

// A place is an offset in a form.
type place struct {
	*form
	at int
}

// pieces lists the places of every three bytes in a row.
type pieces struct {
	places map[[leastAtCut]byte][]place
	starts [1 << 14]bool // by the first two of them: most of a text needs no look-up
	// short holds the escaped values whose skeletons say too little.
	short map[string]*value
}

func pair(bones []byte) int { return int(bones[0])<<7 | int(bones[1]) }

func index(values []value) *pieces {
	p := &pieces{places: map[[leastAtCut]byte][]place{}, short: map[string]*value{}}
	for i := range values {
		v := &values[i]
		if !v.word {
			// Quoted, what looks like an escape in the value itself stays in the skeleton.
			escaped := []string{v.text, strings.Trim(strconv.QuoteToASCII(v.text), `"`), url.QueryEscape(v.text),
				strings.ToLower(v.text), strings.ToUpper(v.text)}
			added := map[string]bool{}
			for _, text := range escaped {
				if bones, _ := skeleton(text); len(bones) < leastSecret {
					p.short[text] = v
				} else if !added[string(bones)] {
					added[string(bones)] = true
					p.add(text, form{of: v})
				}
			}
			p.add(hex.EncodeToString([]byte(v.text)), form{of: v, encoded: true})
		}
		// Base64 takes three bytes at a time, so a value reads in three ways, by the length of what comes before it.
		for before := range 3 {
			text := base64.RawStdEncoding.EncodeToString([]byte(strings.Repeat(" ", before) + v.text))
			p.add(text[(before*8+5)/6:(before+len(v.text))*8/6], form{of: v, encoded: true})
		}
	}
	return p
}

func (p *pieces) add(text string, f form) {
	bones, _ := skeleton(text)
	f.bones = string(bones)
	for at := 0; at+leastAtCut <= len(bones) && len(bones) >= leastSecret; at++ {
		if key := [leastAtCut]byte(bones[at:]); len(p.places[key]) < maxPlaces {
			p.places[key], p.starts[pair(key[:])] = append(p.places[key], place{&f, at}), true
		}
	}
}

func (p *pieces) in(text string) (found []span) {
	for escaped, v := range p.short {
		for from := 0; strings.Contains(text[from:], escaped); {
			start := from + strings.Index(text[from:], escaped)
			from = start + len(escaped)
			found = append(found, span{start, from, v.label(), v})
		}
	}
	bones, offsets := skeleton(text)
	for i := 0; i+leastAtCut <= len(bones); i++ {
		if !p.starts[pair(bones[i:])] {
			continue
		}
		for _, here := range p.places[[leastAtCut]byte(bones[i:])] {
			if i > 0 && here.at > 0 && bones[i-1] == here.bones[here.at-1] {
				continue // it was found one byte earlier
			}
			n := leastAtCut
			for i+n < len(bones) && here.at+n < len(here.bones) && bones[i+n] == here.bones[here.at+n] {
				n++
			}
			if s := (span{start: int(offsets[i]), end: int(offsets[i+n-1]) + 1, of: here.of}); here.tells(n, text, s) {
				if s.label = s.of.label(); here.encoded {
					s = widened(text, s)
				}
				found = append(found, s)
			}
		}
	}
	return found
}

// tells reports whether n bytes from this place, found in a text, give some of the value away.
func (p place) tells(n int, text string, s span) bool {
	if n == len(p.bones) || n >= leastPlain {
		return true
	} else if n >= leastMixed {
		// Much of any text's hex is the same.
		if digits, cases := changes(p.bones[p.at : p.at+n]); (digits >= 2 || digits+cases >= 4) && !p.encoded {
			return true
		}
	}
	before, after := text[max(0, s.start-20):s.start], text[s.end:min(len(text), s.end+20)]
	startsWord := before == "" || !isAlphanumeric(before[len(before)-1])
	endsWord := after == "" || !isAlphanumeric(after[0])
	cutOff, resumed := endsWord && cutAfter.MatchString(after), startsWord && cutBefore.MatchString(before)
	if n >= leastBesideCut {
		return cutOff || resumed || len(text) >= longText && (after == "" || before == "")
	}
	return cutOff && p.at == 0 && (startsWord || n > leastAtCut) ||
		resumed && p.at+n == len(p.bones) && (endsWord || n > leastAtCut)
}

// widened takes in the whole run of base64 or hex, whose edges have some bits of the value too.
func widened(text string, s span) span {
	part := func(c byte) bool { return isAlphanumeric(c) || c == '+' || c == '/' }
	for s.start > 0 && part(text[s.start-1]) {
		s.start--
	}
	for s.end < len(text) && (part(text[s.end]) || text[s.end] == '=') {
		s.end++
	}
	return s
}
