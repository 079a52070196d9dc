package decisions

import (
	"math/big"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/lang/stub"
)

var opposites = map[string]string{"true": "false", "True": "False", "false": "true", "False": "True"}

// Spoil returns the file with some literals and names made into others, so that what matched them no longer does.
func (f *File) Spoil(tokens []int) []byte {
	editor, taken := stub.Edit(f.File), map[string]bool{}
	for i := range f.Tokens {
		literal, _ := f.LiteralAt(i)
		taken[literal.Value] = true
	}
	for _, i := range slices.Compact(slices.Sorted(slices.Values(tokens))) {
		editor.Replace(i, i+1, f.spoiled(i, taken))
	}
	return editor.Bytes()
}

func (f *File) spoiled(i int, taken map[string]bool) string {
	switch written := f.Source(i, i+1); {
	case f.Tokens[i].Kind == source.String:
		at := strings.IndexAny(written, "\"'`/")
		if at < 0 { // the text of an element
			return "~~" + written
		} else if strings.HasPrefix(written[at:], strings.Repeat(written[at:at+1], 3)) {
			at += 2
		}
		return written[:at+1] + "~~" + strings.ReplaceAll(written[at+1:], "|", "|~~") // also each choice of a pattern
	case strings.HasPrefix(written, "'"):
		return "'~'"
	case f.Tokens[i].Kind == source.Number:
		return otherNumber(written, taken)
	case opposites[written] != "":
		return opposites[written]
	case written == "isinstance":
		return "not isinstance"
	case written == "Testing" && f.At(i+1) == "(": // this is false, and keeps the import in use
		return "Testing == nil && testing.Testing"
	default:
		return written + "_"
	}
}

// otherNumber returns a number near another. In Go it must fit the same type, and no case may have it already.
func otherNumber(written string, taken map[string]bool) string {
	digits := strings.TrimSuffix(written, "n")
	n, isWhole := new(big.Int).SetString(digits, 0)
	if !isWhole {
		return "1" + written
	}
	step := big.NewInt(1)
	if n.BitLen() > 6 {
		step.Neg(step)
	}
	for taken[n.String()] {
		n.Add(n, step)
	}
	taken[n.String()] = true
	return n.String() + written[len(digits):]
}
