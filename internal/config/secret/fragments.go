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

// The minimum lengths of a shared stretch.
const (
	minAtCut     = 3  // the start or the end of a value, next to a cut
	minBesideCut = 6  // any part of it, next to a cut
	minMixed     = 8  // a part that is unlike a word
	minPlain     = 16 // any part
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
func skeleton(text string) (letters []byte, offsets []int32) {
	letters, offsets = make([]byte, 0, len(text)), make([]int32, 0, len(text))
	for i := 0; i < len(text); i++ {
		if c := text[i]; isAlphanumeric(c) {
			letters, offsets = append(letters, c), append(offsets, int32(i))
		} else if c == '.' && strings.HasPrefix(text[i:], "...") || c >= 0x80 && strings.HasPrefix(text[i:], "…") ||
			c == '[' && cutAfter.MatchString(text[i:min(len(text), i+20)]) {
			letters, offsets = append(letters, '.'), append(offsets, int32(i))
		} else if c == '\\' || c == '%' || c == '&' || c == '\x1b' {
			i += max(0, len(escape.FindString(text[i:min(len(text), i+24)]))-1)
		}
	}
	return letters, offsets
}

// A form is the skeleton of one way to write a value.
type form struct {
	letters string
	of      *value
	encoded bool
}

// A place is an offset in a form.
type place struct {
	*form
	at int
}

// A fragmentIndex lists the places of every three bytes in a row.
type fragmentIndex struct {
	places map[[minAtCut]byte][]place
	starts [1 << 14]bool // by the first two of them: most of a text needs no look-up
	// short holds the escaped values whose skeletons say too little.
	short map[string]*value
}

func pair(letters []byte) int { return int(letters[0])<<7 | int(letters[1]) }

func indexFragments(values []value) *fragmentIndex {
	p := &fragmentIndex{places: map[[minAtCut]byte][]place{}, short: map[string]*value{}}
	for i := range values {
		v := &values[i]
		if !v.word {
			// Quoted, what looks like an escape in the value itself stays in the skeleton.
			escaped := []string{
				v.text, strings.Trim(strconv.QuoteToASCII(v.text), `"`), url.QueryEscape(v.text),
				strings.ToLower(v.text), strings.ToUpper(v.text),
			}
			added := map[string]bool{}
			for _, text := range escaped {
				if letters, _ := skeleton(text); len(letters) < minSecret {
					p.short[text] = v
				} else if !added[string(letters)] {
					added[string(letters)] = true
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

func (p *fragmentIndex) add(text string, f form) {
	letters, _ := skeleton(text)
	f.letters = string(letters)
	for at := 0; at+minAtCut <= len(letters) && len(letters) >= minSecret; at++ {
		if key := [minAtCut]byte(letters[at:]); len(p.places[key]) < maxPlaces {
			p.places[key] = append(p.places[key], place{&f, at})
			p.starts[pair(key[:])] = true
		}
	}
}

// find returns the stretches of a text that give some of a value away.
func (p *fragmentIndex) find(text string) (found []span) {
	for escaped, v := range p.short {
		found = append(found, v.find(escaped, text)...)
	}
	letters, offsets := skeleton(text)
	for i := 0; i+minAtCut <= len(letters); i++ {
		if !p.starts[pair(letters[i:])] {
			continue
		}
		for _, here := range p.places[[minAtCut]byte(letters[i:])] {
			if i > 0 && here.at > 0 && letters[i-1] == here.letters[here.at-1] {
				continue // it was found one byte earlier
			}
			n := minAtCut
			for i+n < len(letters) && here.at+n < len(here.letters) && letters[i+n] == here.letters[here.at+n] {
				n++
			}
			s := span{start: int(offsets[i]), end: int(offsets[i+n-1]) + 1, of: here.of}
			if here.reveals(n, text, s) {
				s.label = s.of.label()
				if here.encoded {
					s = widened(text, s)
				}
				found = append(found, s)
			}
		}
	}
	return found
}

// reveals reports whether n bytes from this place, found in a text, give some of the value away.
func (p place) reveals(n int, text string, s span) bool {
	if n == len(p.letters) || n >= minPlain {
		return true
	} else if n >= minMixed {
		// Much of any text's hex is the same.
		if digits, cases := changes(p.letters[p.at : p.at+n]); (digits >= 2 || digits+cases >= 4) && !p.encoded {
			return true
		}
	}
	before, after := text[max(0, s.start-20):s.start], text[s.end:min(len(text), s.end+20)]
	startsWord := before == "" || !isAlphanumeric(before[len(before)-1])
	endsWord := after == "" || !isAlphanumeric(after[0])
	cutOff, resumed := endsWord && cutAfter.MatchString(after), startsWord && cutBefore.MatchString(before)
	if n >= minBesideCut {
		return cutOff || resumed || len(text) >= longText && (after == "" || before == "")
	}
	return cutOff && p.at == 0 && (startsWord || n > minAtCut) ||
		resumed && p.at+n == len(p.letters) && (endsWord || n > minAtCut)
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
