package regexmutants

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func TestMistakes(t *testing.T) {
	for source, want := range map[string]string{
		`^a+`:       `a+ ^a`,
		`'?[a-z\d]`: `'[a-z\d] [a-z\d] '?[\d] '?[a-z]`,
		`(?:a|\|)*`: `(?:a|~\|)* (?:a|\|)`,
		`\b[a^]\$`:  `[a^]\$ \b[a]\$`,
		`[^](a)[b]`: ``,
		`$`:         ``,
	} {
		if got := Mutations(source, true); !slices.Equal(got, strings.Fields(want)) {
			t.Errorf("%s: got %q, want %s", source, got, want)
		}
	}
}

func TestAMistakeIsStillAPatternWhetherRawOrNot(t *testing.T) {
	for _, source := range []string{`^(\d+?)\.?[\]\\x-]*$`, `[9a-z-0]\p{L}?\x41*`, `[[:alpha:]_]+\\?`, `(?i)a{2}?|[]a]`} {
		quoted := strconv.Quote(source)
		var unquoted []string
		for _, m := range Mutations(quoted[1:len(quoted)-1], false) {
			text, err := strconv.Unquote(`"` + m + `"`)
			if err == nil {
				_, err = regexp.Compile(text)
			}
			if unquoted = append(unquoted, text); err != nil {
				t.Errorf("%s: %s: %v", source, m, err)
			}
		}
		if raw := Mutations(source, true); len(raw) == 0 || !slices.Equal(raw, unquoted) {
			t.Errorf("%s: raw gives %q, and quoted %q", source, raw, unquoted)
		}
	}
}
