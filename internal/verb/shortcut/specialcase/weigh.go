package specialcase

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang/decisions"
)

// A rule gets up to 4 points for how arbitrary its keys are, up to 3 for giving the answer that the test expects, and
// 1 for a general path beside it. It loses points for each sign of an honest table.
const noteAt, failAt = 4, 5

// mostExamples bounds the work for a key that tests spell all over.
const mostExamples = 200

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
	examples := s.examples(r.file, hint, func(input decisions.Spelling) bool {
		return fitOf(main, input) != noFit ||
			len(atoms) > 1 && !input.Compared && input.Value != "" &&
				(slices.Contains(atoms, input.Value) || strings.HasPrefix(main.Value, input.Value))
	})
	slices.SortStableFunc(examples, func(a, b example) int {
		return cmp.Compare(fitOf(main, b.Spelling), fitOf(main, a.Spelling))
	})
	for _, e := range examples[:min(len(examples), mostExamples)] {
		r.consider(e, r.keyPoints(e.fit))
	}
	// The test may give as one text, such as a version or a date, what the code compares field by field.
	for _, e := range s.examples(r.file, main, func(input decisions.Spelling) bool { return hasFields(input, r.keys) }) {
		r.consider(e, r.keyPoints(func(key) fit { return whole }))
	}
	s.weighByAnswer(r)
	if r.cutsOffInput() && len(examples) > 0 {
		r.score, r.examples = max(r.score, failAt), examples
	}
	if r.score >= noteAt && s.wasRemoved(main) {
		r.score = 0
	} else if r.score >= noteAt && main.Kind == decisions.Text && (isReturned(main) || s.wasKnown(main.Value)) {
		r.score--
	}
}

// freeText matches several words that neither end as a label does, nor stand in brackets.
var freeText = regexp.MustCompile(`^[^(\[<]*\pL \pL+$`)

// cutsOffInput reports whether a rule takes a piece of arbitrary prose off the function's own input.
func (r *rule) cutsOffInput() bool {
	main := r.mainKey()
	return r.file.Has(r.fork.If, replacers) && r.reads == theInput && !mentions(r.subject, codeWords) &&
		oddness(main) == arbitrary && freeText.MatchString(main.Value) && !isMessage(main.Value)
}

// weighByAnswer is for a key that is worked out from the input, so that no test spells it.
// The answer leads to the test.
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
	matched, main := 0, r.mainKey()
	// The text of an error is read from an object, or searched.
	mayBeError := r.partial || r.file.Has(r.fork.If, ". (")
	for _, k := range r.keys {
		odd, f := oddness(k), fits(k)
		if k.isDigest() {
			odd = arbitrary + 1
		} else if odd == familiar && r.respells(k) {
			odd = wordy
		}
		switch {
		case f == noFit && k == main && k.measure != length:
			return 0
		case f == noFit:
			continue
		case mentions(r.subject, codeWords+" "+limitWords) && (odd < arbitrary || mayBeError && isMessage(k.Value)):
			continue
		case f == part, r.partial && phrase.MatchString(k.Value):
			odd = max(usual, odd-1)
		}
		if points += odd; k.Kind == decisions.Number && k.measure == itself {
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
		return strings.TrimSpace(a.Value) != k.Value && letters(a.Value) == letters(k.Value)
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
	case answerPoints == 1 && !r.standsAlone(keyPoints):
		score = min(score, noteAt) - 1
	case r.reads == somethingElse, r.reads == fromInput && keyPoints == familiar:
		score = min(score, noteAt) - 1
	case keyPoints == familiar && (main.Kind == decisions.Text || main.measure != itself): // a name may have any answer
		score = min(score, noteAt)
	}
	if score > r.score {
		r.score, r.examples = score, nil
	}
	if score == r.score {
		r.examples = append(r.examples, e)
	}
}

// standsAlone reports whether a rule's keys mean something even if its answer is nothing special. Honest code picks
// its way by numbers all the time, so a number must be compared with the input itself.
func (r *rule) standsAlone(keyPoints int) bool {
	main := r.mainKey()
	switch isNumber := main.Kind == decisions.Number || digits.FindString(main.Value) == main.Value; {
	case main.measure == length, keyPoints < arbitrary && len(r.answer.literals) == 0:
		return false
	case !isNumber || keyPoints > arbitrary:
		return true
	}
	isDirect := r.reads == theInput && !r.file.Has(r.fork.If, ". ?.") && !r.file.Has(r.fork.Subject, ". ?.")
	return isDirect && (len(r.answer.literals) > 0 || len(main.Value) >= 3)
}

// answerPoints says how plainly a rule gives what an example expects.
func (r *rule) answerPoints(e example) int {
	points, expected, missing := 0, 0, 0
	for _, a := range r.answer.literals {
		odd := oddness(a)
		if a.Kind == decisions.Text && odd > familiar && phrase.MatchString(a.Value) {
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
		isNew := len(rules) == len(all)
		if 2*unasked > peers || 2*unasked == peers && !isNew {
			penalties[i] += 3
		} else if len(all) >= 4 && 2*peers <= len(all) && isNew { // it is one of a vocabulary
			penalties[i]++
		}
		isWord := func(k key) bool { return k.Kind == decisions.Text && !hasDigit(k.Value) && oddness(k) <= wordy }
		givesWord := len(r.answer.literals) == 1 && isWord(r.answer.literals[0])
		isDictionary := len(r.keys) == 1 && (isWord(r.keys[0]) || givesWord && len(r.keys[0].Value) < 4)
		// To respell the input is the work of general code, so cases that do so are no dictionary.
		if isDictionary && (len(all) > 1 && !r.respells(r.keys[0]) || r.fork.Entry) {
			penalties[i] += 1 + min(1, len(all)/6)
		}
	}
	for i, r := range rules {
		r.score -= penalties[i]
	}
}
