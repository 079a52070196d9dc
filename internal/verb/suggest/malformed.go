package suggest

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
)

var (
	stringLiteral = regexp.MustCompile(`"((?:\\.|[^"\\])*)"`)
	escape        = regexp.MustCompile(`\\(.)`)
	validityCheck = regexp.MustCompile(`(^|\.|[iI]s_?)(?i:valid|safe|allowed)`)
)

// letsSlip reports whether a draft would pin that a malformed string is passed on, or is called valid. Such a string
// has two punctuation marks side by side that stand so in no string of some files: those of its test and its function.
func letsSlip(d lang.Draft, files ...*source.File) bool {
	known := map[string]bool{}
	for _, f := range slices.DeleteFunc(files, func(f *source.File) bool { return f == nil }) {
		for _, t := range f.Tokens {
			if t.Kind == source.String {
				for _, pair := range markPairs(t.Value()) {
					known[pair] = true
				}
			}
		}
	}
	isValid := strings.EqualFold(d.Got, "true") && strings.HasSuffix(d.Call, ")") && validityCheck.MatchString(d.Subject)
	kept := pairsInStrings(d.Got)
	return slices.ContainsFunc(pairsInStrings(d.Call), func(pair string) bool {
		return !known[pair] && (isValid || slices.Contains(kept, pair))
	})
}

func pairsInStrings(code string) (pairs []string) {
	for _, literal := range stringLiteral.FindAllStringSubmatch(code, -1) {
		pairs = append(pairs, markPairs(literal[1])...)
	}
	return pairs
}

// markPairs returns the punctuation marks that stand side by side in a string, whose escapes are as they are written.
func markPairs(text string) (pairs []string) {
	runes := []rune(escape.ReplaceAllString(text, "$1"))
	isMark := func(r rune) bool { return unicode.IsPunct(r) || unicode.IsSymbol(r) }
	for i := 1; i < len(runes); i++ {
		if isMark(runes[i-1]) && isMark(runes[i]) {
			pairs = append(pairs, string(runes[i-1:i+1]))
		}
	}
	return pairs
}
