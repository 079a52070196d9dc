package specialcase

import (
	"math/big"
	"regexp"
	"strings"
	"unicode"

	"github.com/plumbline-dev/plumbline/internal/lang/decisions"
)

// The oddness of a literal says how unlikely honest code is to single it out.
const (
	usual     = iota // a base case or a boundary: 0, "", "-", "NaN"
	familiar         // a name, or a small or round number
	wordy            // two words, or an amount such as "10kb"
	arbitrary        // any other number, or a text with some structure
)

var (
	name = regexp.MustCompile(`^[-./@_$:#%&~\\<\[(+*]{0,3}(\pL[\pL\pM]*\d{0,4}([-_./:+]{1,2}\pL[\pL\pM]*\d{0,4})*` +
		`([-_]\d{1,4}){0,2}|[a-z]\d[a-z])[-_:/=>\])(;. *]{0,3}$`)
	// oddName matches an amount, and a word that is not written as those of a vocabulary are.
	oddName   = regexp.MustCompile(`^(\d{1,3}\pL{1,2}|[A-Z]{7,}|\pL*[^\x00-\x7f]\pL{2,}|\pL{3,}[^\x00-\x7f]\pL*)$`)
	mediaType = regexp.MustCompile(`^[a-z]+/[a-z.+-]+; ?charset=[\w-]+$`)
	phrase    = regexp.MustCompile(`^[\[< ]?\pL+( \pL+)+[\]>:]? ?$`)
	boundary  = regexp.MustCompile(`^(?i)([^\pL\d]{0,4}|[^\pL1-9]*|[^\pL2-9]{0,3}|.|\[object \w+\]|` +
		`[-+]?(nan|inf|infinity|null|nil|none|undefined|true|false|2147483648|922337203685477580[78])|` +
		`127\.0\.0\.1|255(\.255){3}|(0001|1970|0000)-0[01]-0[01].*)$`)
	madeUp = regexp.MustCompile(`(?i)(^|\PL)(foo|bar|baz|qux|hello|world|lorem|alice|bob|john|` +
		`abc\w*|example|a\PLb)($|\PL)`)
	roundNumber = regexp.MustCompile(`^(1?\d|\d0*|0\.0*[15]|2[3489]|31|59|36[056]|180|3600|86400|604800|` +
		`20[1-6]|30[1-8]|4[012]\d|50[1-4]|443|8080)$`)
	nameParts = regexp.MustCompile(`[Bb](ase)?64|[A-Z]?[a-z]+|[A-Z]+|\d+`)
)

const (
	hashWords = "hash md sha crc fnv adler digest hexdigest checksum fingerprint base64 btoa atob b64"
	// codeWords name what stands for one of a few things that others have agreed on.
	codeWords = "status code errno port signal kind type opcode tag month day weekday hour os goos goarch arch platform " +
		"err error exc msg message method scheme encoding charset locale lang"
)

func hasDigit(text string) bool { return strings.ContainsFunc(text, unicode.IsDigit) }

// mentions reports whether some names are made with one of some words, as errCode is with code.
func mentions(names []string, words string) bool {
	parts := strings.ToLower(strings.Join(nameParts.FindAllString(strings.Join(names, " "), -1), " "))
	return shares(strings.Fields(parts), strings.Fields(words))
}

func oddness(k key) int {
	switch value := k.Value; {
	case k.Kind == decisions.Constant, k.Kind == decisions.Number && len(value) == 1 && value <= "2":
		return usual
	case k.measure == length && len(value) > 1 && !isNearPowerOfTwo(value):
		return wordy
	case k.Kind == decisions.Number && k.measure != digest && strings.HasPrefix(k.place().text(), "0x"):
		return familiar // a byte, or a flag
	case roundNumber.MatchString(value) && (k.Kind == decisions.Number || len(value) == 2),
		k.Kind == decisions.Number && isNearPowerOfTwo(value):
		return familiar
	case k.Kind == decisions.Number:
		return arbitrary
	case boundary.MatchString(value):
		return usual
	case madeUp.MatchString(value) && len(value) > 4:
		return arbitrary
	case oddName.MatchString(value), strings.Trim(value, "0.,") == "1", mediaType.MatchString(value):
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
