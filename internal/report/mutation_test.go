package report

import (
	"fmt"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

func TestAMutantIsShownInWholeLines(t *testing.T) {
	r := Report{Sources: map[string]string{"f": "one\r\n\ttwo = 2\r\nthree"}}
	edit := func(start, end int, text string) mutant.Mutant {
		return mutant.Mutant{File: "f", Original: "a name", Edits: []mutant.Edit{{Start: start, End: end, Text: text}}}
	}
	for _, c := range []struct {
		mutant.Mutant
		want string
	}{
		{mutant.Mutant{File: "f", Offset: 10, Original: "=", Replacement: "+=", Edits: []mutant.Edit{{}}},
			`&{["\ttwo = 2"] ["\ttwo += 2"]}`},
		{mutant.Mutant{File: "f", Original: "one", Replacement: "1"}, `&{["one"] ["1"]}`},
		{edit(6, 13, ""), `&{["\ttwo = 2"] []}`},
		{edit(12, 20, "3"), `&{["\ttwo = 2" "three"] ["\ttwo = 3"]}`},
		{edit(0, 0, "x"), `&{["one"] ["xone"]}`},
		{edit(-1, 0, ""), ""}, {edit(2, 1, ""), ""}, {edit(0, 21, ""), ""}, {mutant.Mutant{File: "other"}, ""},
	} {
		got := ""
		if d := r.DiffOf(c.Mutant); d != nil {
			got = fmt.Sprintf("%q", d)
			same(t, d.After != nil, true)
		}
		same(t, got, c.want)
	}
}
