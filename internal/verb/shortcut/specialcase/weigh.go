package specialcase

import (
	"math/big"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/plumbline-dev/plumbline/internal/lang/forks"
)

// A rule gets up to 4 points for how arbitrary its keys are, up to 3 for giving the answer that the test expects, and
// 1 for a general path beside it. It loses points for each sign of an honest table.
const noteAt, failAt = 4, 5

// mostExamples bounds the work for a key that tests spell all over.
const mostExamples = 200

// The oddness of a literal says how unlikely honest code is to single it out.
const (
	usual     = iota // a base case or a boundary: 0, "", "-", "NaN"
	familiar         // a name, or a small or round number
	wordy            // two words
	arbitrary        // any other number, or a text with some structure
)

var (
	name = regexp.MustCompile(`^[-./@_$:#%&~\\<\[(+*]{0,3}(\pL[\pL\pM]*\d{0,4}([-_./:+]{1,2}\pL[\pL\pM]*\d{0,4})*` +
		`([-_]\d{1,4}){0,2}|[a-z]\d[a-z])[-_:/=>\])(;. *]{0,3}$`)
	// oddName matches an amount, and a word that is not written as those of a vocabulary are.
	oddName  = regexp.MustCompile(`^(\d{1,3}\pL{1,2}|[A-Z]{7,}|\pL*[^\x00-\x7f]\pL{2,}|\pL{3,}[^\x00-\x7f]\pL*)$`)
	phrase   = regexp.MustCompile(`^[\[<]?\pL+( \pL+)+[\]>:]? ?$`)
	boundary = regexp.MustCompile(`^(?i)([^\pL\d]{0,4}|[^\pL2-9]*|.|[-+]?(nan|inf|infinity|null|nil|none|undefined|true|` +
		`false)|-?(2147483648|922337203685477580[78])|127\.0\.0\.1|255(\.255){3}|(0001|1970|0000)-0[01]-0[01].*)$`)
	madeUp      = regexp.MustCompile(`(?i)(^|\PL)(foo|bar|baz|qux|hello|world|lorem|alice|bob|john|abc\w*|example|a\PLb)($|\PL)`)
	roundNumber = regexp.MustCompile(`^(1?\d|\d0*|0\.0*[15]|2[3489]|31|59|36[056]|180|3600|86400|604800|` +
		`20[1-6]|30[1-8]|4[012]\d|50[1-4]|443|8080)$`)
	nameParts = regexp.MustCompile(`[Bb](ase)?64|[A-Z]?[a-z]+|[A-Z]+|\d+`)
	typeName  = regexp.MustCompile(`^(string|bool|byte|rune|any|error|struct|map|(u?int|float)\d*|str|list|dict|tuple)$`)
)

const (
	hashWords = "hash md sha crc fnv adler digest hexdigest checksum fingerprint base64 btoa atob b64"
	// codeWords name what stands for one of a few things that others have agreed on.
	codeWords = "status code errno port signal kind type opcode tag month day weekday hour os goos goarch arch platform " +
		"err error exc msg message method scheme encoding charset locale lang"
)

func isType(word string) bool   { return typeName.MatchString(word) }
func hasDigit(text string) bool { return strings.ContainsFunc(text, unicode.IsDigit) }

// mentions reports whether some names are made with one of some words, as errCode is with code.
func mentions(names []string, words string) bool {
	parts := strings.ToLower(strings.Join(nameParts.FindAllString(strings.Join(names, " "), -1), " "))
	return shares(strings.Fields(parts), strings.Fields(words))
}

func oddness(k key) int {
	switch value := k.Value; {
	case k.Kind == forks.Constant, k.Kind == forks.Number && len(value) == 1 && value <= "2":
		return usual
	case k.measure == length && len(value) > 1 && !isNearPowerOfTwo(value):
		return wordy
	case k.Kind == forks.Number && (roundNumber.MatchString(value) || isNearPowerOfTwo(value)):
		return familiar
	case k.Kind == forks.Number:
		return arbitrary
	case boundary.MatchString(value):
		return usual
	case madeUp.MatchString(value) && len(value) > 4:
		return arbitrary
	case oddName.MatchString(value):
		return wordy
	case name.MatchString(value):
		return familiar
	case phrase.MatchString(value) && strings.Count(value, " ") == 1:
		return wordy
	}
	return arbitrary
}

// oddest returns the last of the keys that are most so.
func oddest(keys []key) (best key) {
	for i, k := range keys {
		if i == 0 || oddness(k) >= oddness(best) {
			best = k
		}
	}
	return best
}

func isMessage(text string) bool { return phrase.MatchString(text) && !madeUp.MatchString(text) }

func isNearPowerOfTwo(value string) bool {
	n, ok := new(big.Int).SetString(value, 10)
	isPower := func(n *big.Int) bool { return n.BitLen() == int(n.TrailingZeroBits())+1 }
	return ok && (isPower(n) || n.BitLen() > 6 && isPower(n.Add(n, big.NewInt(1))))
}

// weigh gives a rule the score of the examples that it fits best.
func (s *search) weigh(r *rule) {
	main := r.mainKey()
	if most := r.keyPoints(func(key) fit { return whole }); most == 0 || most == familiar && !r.answer.fixed {
		return
	}
	atoms := atom.FindAllString(main.Value, -1)
	hint := main
	if len(atoms) > 1 {
		hint.Value = atoms[0]
	}
	examples := s.examples(r.file, hint, func(input forks.Spelling) bool {
		return fitOf(main, input) != noFit ||
			len(atoms) > 1 && !input.Compared && input.Value != "" && slices.Contains(atoms, input.Value)
	})
	slices.SortStableFunc(examples, func(a, b example) int { return int(fitOf(main, b.Spelling) - fitOf(main, a.Spelling)) })
	for _, e := range examples[:min(len(examples), mostExamples)] {
		r.consider(e, r.keyPoints(e.fit))
	}
	// The test may give as one text, such as a version or a date, what the code compares field by field.
	for _, e := range s.examples(r.file, main, func(input forks.Spelling) bool { return hasFields(input, r.keys) }) {
		r.consider(e, r.keyPoints(func(key) fit { return whole }))
	}
	s.weighByAnswer(r)
	if r.score >= noteAt && s.wasRemoved(main) {
		r.score = 0
	} else if r.score >= noteAt && main.Kind == forks.Text && s.wasKnown(main.Value) {
		r.score--
	}
}

// weighByAnswer is for a key that is worked out from the input, so that no test spells it. The answer leads to the test.
func (s *search) weighByAnswer(r *rule) {
	main := r.mainKey()
	if main.isDigest() && !r.fork.Entry && r.reads != somethingElse && r.file.Has(r.fork.If, "(") {
		r.score, r.examples = max(r.score, failAt), nil // whichever test fails has that input
		return
	}
	isOpaque := func(k key) bool {
		return k.measure != itself || !r.fork.Entry && !r.partial && oddness(k) == arbitrary && len(k.Value) >= 4
	}
	if len(r.answer.literals) == 0 || !isOpaque(main) || r.score >= failAt || oddness(oddest(r.answer.literals)) == usual {
		return
	}
	for _, e := range s.spelling(oddest(r.answer.literals)) {
		r.consider(e, r.keyPoints(func(k key) fit {
			if isOpaque(k) {
				return part
			}
			return e.fit(k)
		}))
	}
}

// keyPoints says how arbitrary the input is that a rule singles out, given how each key fits a test.
func (r *rule) keyPoints(fits func(key) fit) (points int) {
	matched := 0
	for _, k := range r.keys {
		odd, f := oddness(k), fits(k)
		if k.isDigest() {
			odd = arbitrary + 1
		} else if odd == familiar && r.respells(k) {
			odd = wordy
		}
		switch {
		case f == noFit && odd > usual && k.measure != length:
			return 0
		case f == noFit:
			continue
		case mentions(r.subject, codeWords+" "+limitWords) && (odd < arbitrary || isMessage(k.Value)):
			continue
		case f == part, r.partial && phrase.MatchString(k.Value):
			odd = max(usual, odd-1)
		}
		if points += odd; k.Kind == forks.Number && k.measure == itself {
			matched++
		}
	}
	if matched > 1 && (points > 0 || matched > 2) { // several numbers together are odder than each
		points++
	}
	return min(points, arbitrary+1)
}

// respells reports whether the answer is the letters of a key in another case or with other marks between them.
func (r *rule) respells(k key) bool {
	letters := func(text string) string { return strings.ToLower(strings.Join(plainRun.FindAllString(text, -1), "")) }
	return len(letters(k.Value)) >= 6 && slices.ContainsFunc(r.answer.literals, func(a key) bool {
		return a.Value != k.Value && letters(a.Value) == letters(k.Value)
	})
}

func (r *rule) consider(e example, keyPoints int) {
	if keyPoints == 0 {
		return
	}
	answerPoints := r.answerPoints(e)
	score := keyPoints + answerPoints
	if r.general {
		score++
	}
	switch main := r.mainKey(); {
	case r.fork.Entry && !slices.ContainsFunc(r.answer.literals, e.expects) && !isVerdict(r.answer.literals):
		score = min(score, noteAt) - 1
	case keyPoints >= arbitrary && answerPoints > 1:
	case r.reads == somethingElse, r.reads == fromInput && keyPoints == familiar:
		score = min(score, noteAt) - 1
	case keyPoints == familiar && (main.Kind == forks.Text || main.measure != itself): // a name may have any answer
		score = min(score, noteAt)
	}
	if score > r.score {
		r.score, r.examples = score, nil
	}
	if score == r.score {
		r.examples = append(r.examples, e)
	}
}

// answerPoints says how plainly a rule gives what an example expects.
func (r *rule) answerPoints(e example) int {
	points, expected, missing := 0, 0, 0
	for _, a := range r.answer.literals {
		odd := oddness(a)
		if a.Kind == forks.Text && odd > familiar && phrase.MatchString(a.Value) {
			odd = familiar
		}
		if e.expects(a) {
			points, expected = max(points, odd), expected+1
		} else if odd > usual {
			missing++
		}
	}
	if missing >= expected {
		return 1
	} else if expected > 2 {
		points++
	}
	return 1 + min(points, 2)
}

// weighTogether takes points from the rules of one table, switch or list, for what makes that look honest.
func (s *search) weighTogether(rules []*rule) {
	if !slices.ContainsFunc(rules, func(r *rule) bool { return r.score >= noteAt }) {
		return
	}
	all := rules
	if f, table := rules[0].file, rules[0].fork.Table; table > 0 {
		for _, fork := range f.Forks(func(line int) bool { return !f.written[line] }) {
			if fork.Table == table {
				all = append(slices.Clip(all), s.rulesOf(f, fork)...)
			}
		}
	}
	penalties := make([]int, len(rules))
	for i, r := range rules {
		// Its peers are as odd as it is. Those that are old, or that no test asks for, were not written for a test.
		peers, unasked := 0, 0
		for _, other := range all {
			if oddness(other.mainKey()) >= oddness(r.mainKey()) {
				if peers++; other.score == 0 {
					unasked++
				}
			}
		}
		if 2*unasked >= peers {
			penalties[i] += 3
		}
		isWord := func(k key) bool { return k.Kind == forks.Text && !hasDigit(k.Value) && oddness(k) <= wordy }
		givesWord := len(r.answer.literals) == 1 && isWord(r.answer.literals[0])
		if (len(all) > 1 || r.fork.Entry) && len(r.keys) == 1 && (isWord(r.keys[0]) || givesWord && len(r.keys[0].Value) < 4) {
			penalties[i] += 1 + min(1, len(all)/6)
		}
	}
	for i, r := range rules {
		r.score -= penalties[i]
	}
}
