//go:build go1.21

package search

import (
	"math"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"unicode"
)

const (
	// largestSmall bounds numbers in a place that is [Place.Small].
	largestSmall = 10000
	// longestText bounds the strings that are made to meet a limit.
	longestText = 5000
	// tooLarge is a number that no integer holds.
	tooLarge = "99999999999999999999"
)

var (
	usualNumbers = []int64{0, 0, 1, 1, 2, 2, 3, 4, 5, 7, 10, 100, 1000, -1, -2}
	usualTexts   = []string{"", "a", "b", "A", "ab", "1", "0", " ", "a b", "é"}
	usualLetters = []string{"a", "b", "z", "A", "Z", "0", "1", "9", " ", ".", "-", "_", "/", ",", "+", "\n", "é"}
	usualWords   = []string{"a", "b", "A", "0", "1", "2", "10"}
	digits       = regexp.MustCompile(`\d+`)
	signs        = regexp.MustCompile(`[^\pL\d\s.]+|^`)
	names        = regexp.MustCompile(`\pL+`)
	words        = regexp.MustCompile(`[\pL\d]+`)
)

// setLiteral gives a node of a basic type a new value.
func (g *generator) setLiteral(n *node) {
	switch constants := g.Constants[g.real.nameOf(n.typ)]; {
	case len(constants) > 0:
		c := pick(g, constants)
		n.name, n.value = c.Name, c.Literal
	case n.typ.Kind() == reflect.Bool:
		n.value = whole(int64(g.Intn(2)))
	case n.typ.Kind() == reflect.String:
		n.value = g.text()
	default:
		g.setNumber(n, g.number())
	}
}

func (g *generator) setNumber(n *node, l Literal) {
	if g.place.Small && math.Abs(l.Float) > largestSmall {
		l = whole(l.Int % largestSmall)
	}
	n.setNumber(l)
}

// fromRow takes the next literal of a kind from the row. Now and then it passes over one, such as a row's name.
func (g *generator) fromRow(isText bool) (Literal, bool) {
	for i, l := range g.row {
		if l.IsText == isText && !g.oneIn(4) {
			g.row = append(g.row[:i], g.row[i+1:]...)
			return l, true
		}
	}
	return Literal{}, false
}

// fromTests returns any literal of a kind that the place's tests have.
func (g *generator) fromTests(isText bool) (Literal, bool) {
	for try := 0; try < 4 && len(g.place.Rows) > 0; try++ {
		if l := pick(g, g.Rows[pick(g, g.place.Rows)]); l.IsText == isText {
			return l, true
		}
	}
	return Literal{}, false
}

func (g *generator) number() Literal {
	if l, ok := g.fromRow(false); ok {
		return l
	} else if len(g.numbers) > 0 && g.oneIn(2) {
		l, by := pick(g, g.numbers), pick(g, []int64{-1, 0, 0, 1})
		if l.Float != 0 && math.Abs(l.Float) < 1 { // a step of 1 would lead far from it
			return Literal{Float: l.Float * math.Pow(2, float64(by))}
		}
		return moved(l, by)
	} else if l, ok := g.fromTests(false); ok && g.oneIn(3) {
		return l
	}
	return whole(pick(g, usualNumbers))
}

func moved(l Literal, by int64) Literal {
	return Literal{Int: l.Int + by, Float: l.Float + float64(by)}
}

func (g *generator) text() Literal {
	if l, ok := g.fromRow(true); ok {
		return l
	} else if len(g.texts) > 0 && g.oneIn(3) {
		return pick(g, g.texts)
	} else if l, ok := g.fromTests(true); ok && !g.oneIn(3) {
		return l
	}
	return text(pick(g, usualTexts))
}

// variedNumber returns one near another, or that bears on it.
func (g *generator) variedNumber(l Literal) Literal {
	other := g.number()
	switch g.Intn(8) {
	case 0, 1:
		return moved(l, pick(g, []int64{-1, 1}))
	case 2:
		return Literal{Int: -l.Int, Float: -l.Float}
	case 3:
		return Literal{Int: l.Int / 2, Float: l.Float / 2}
	case 4:
		if product := l.Float * other.Float; math.Abs(product) < 1<<62 {
			return Literal{Int: l.Int * other.Int, Float: product}
		}
	case 5:
		return moved(l, other.Int%(1<<40))
	}
	return other
}

// variedText returns a string that is one edit away from another. Neighbours are the input's other strings.
func (g *generator) variedText(s string, neighbours []string) string {
	from := g.Intn(len(s) + 1)
	if g.oneIn(3) {
		from = pick(g, []int{0, len(s)})
	}
	to, piece := from, g.piece(neighbours)
	part := func(pattern *regexp.Regexp) {
		if found := pattern.FindAllStringIndex(s, 16); found != nil {
			span := pick(g, found)
			from, to = span[0], span[1]
		}
	}
	switch g.Intn(13) {
	case 0: // cut
		to, piece = from+g.Intn(len(s)-from+1), ""
	case 1: // replace a letter, or drop it
		if to = min(len(s), from+1); g.oneIn(2) {
			piece = ""
		}
	case 9: // keep the length
		to, piece = min(len(s), from+1), pick(g, usualLetters)
	case 2, 3: // replace a number
		part(digits)
		old, _ := strconv.ParseInt(s[from:to], 10, 32) // 0 serves as well
		piece = strings.TrimPrefix(strconv.FormatInt(g.variedNumber(whole(old)).Int, 10), "-")
		if g.oneIn(3) {
			piece = pick(g, []string{"0", "01", "10", tooLarge})
		}
	case 4: // replace a word, if it can with one of the tests
		part(words)
		if known := names.FindAll(g.text().Text, 16); known != nil {
			piece = string(pick(g, known))
		}
	case 10: // replace the last word, or any, with a plain one or one that the code knows
		if part(words); g.oneIn(2) {
			from, to = len(strings.TrimRightFunc(s, isInWord)), len(s)
		}
		if piece = pick(g, usualWords); len(g.texts) > 0 && g.oneIn(3) {
			piece = string(pick(g, g.texts).Text)
		}
	case 11: // replace a sign with one that the code knows
		if part(signs); len(g.texts) > 0 {
			piece = string(pick(g, g.texts).Text)
		}
	case 5: // repeat a part
		piece = s[g.Intn(from+1):from]
	case 6: // meet a limit of length
		if length := int(g.number().Int); 0 <= length && length <= len(s) {
			return s[:length]
		} else if 0 <= length && length <= longestText {
			piece = strings.Repeat(pick(g, []string{"a", "1"}), length-len(s))
		}
	case 7:
		if g.oneIn(2) && len(s) < longestText/10 {
			return pick(g, []func(string) string{strings.ToUpper, strings.ToLower, strconv.Quote, strconv.Quote})(s)
		}
	}
	if len(s)+len(piece) > longestText {
		return s[:from]
	}
	return s[:from] + piece + s[to:]
}

func isInWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// piece returns something to put into a string.
func (g *generator) piece(neighbours []string) string {
	switch g.Intn(6) {
	case 0, 1:
		if len(g.texts) > 0 {
			return string(pick(g, g.texts).Text)
		}
	case 2:
		if l := g.number(); 0 < l.Int && l.Int <= unicode.MaxRune && (l.Int >= ' ' || g.oneIn(4)) {
			// It may be a letter that the code compares with.
			return string(rune(l.Int))
		}
	case 3:
		other := string(g.text().Text)
		if len(neighbours) > 0 && g.oneIn(2) {
			other = pick(g, neighbours)
		}
		return other[g.Intn(len(other)+1):]
	}
	return pick(g, usualLetters)
}
