package stubs

import (
	"regexp"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/lang/stub"
)

// errorType gives a file an error value that needs no import.
const errorType = `
type mutantError_ struct{}

func (mutantError_) Error() string { return "a mutant's error" }
`

var numberType = regexp.MustCompile(`^(u?int\d*|float\d+|byte|rune|time\.Duration)$`)

// ReturnNonZero makes a function return values that are not zero at once.
func ReturnNonZero(d *source.Decl) []byte {
	if d.Body == 0 || !d.Returns() {
		return nil
	}
	var values []string
	for _, result := range signatureOf(d).results {
		values = append(values, nonZero(result.kind))
	}
	return stub.Edit(d.File).InsertAfter(d.Body, " return "+strings.Join(values, ", ")+";").Append(errorType).Bytes()
}

// nonZero returns an expression of a type. It is zero after all where the type's name does not tell of another.
func nonZero(kind string) string {
	switch {
	case kind == "bool":
		return "true"
	case kind == "string" || kind == "any":
		return `"x"`
	case kind == "error":
		return "mutantError_{}"
	case numberType.MatchString(kind):
		return "1"
	case strings.HasPrefix(kind, "[]"):
		return "make(" + kind + ", 1)"
	case strings.HasPrefix(kind, "*"):
		return "new(" + kind[1:] + ")"
	}
	return "*new(" + kind + ")"
}

// NegateIf negates the condition of an if statement that has no assignment before it.
func NegateIf(d *source.Decl, at int) []byte {
	block := d.File.Find(at, d.To, "{")
	if d.File.Find(at, block, ":=", "=") < block {
		return nil
	}
	return stub.Negate(d, at+1, block, "!")
}
