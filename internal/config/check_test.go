package config_test

import (
	"strings"
	"testing"
	"time"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/encoding/unicode"

	"github.com/plumbline-dev/plumbline/internal/config"
)

const unit = "[[check]]\nname = 'unit'\nrun = 'true'\n"

func TestAMistakeInTheGateGetsALineAndAWayOut(t *testing.T) {
	const deferred = unit + "[[deferred]]\nname = 'n'\nreason = 'r'\nevidence = 'e'\n"
	for text, want := range map[string]string{
		unit + "rusn = 5\n":                 `:4: unknown key "check.rusn"; did you mean "run`,
		unit + "max-age = '1h'\n":           `:4: unknown key "check.max-age"; did you mean "max_age"?`,
		unit + "command = 'x'\n":            `:4: unknown key "check.command"; choose from name, run, manual`,
		"[[checks]]\nname = 'a'\n":          `:1: unknown key "checks"; did you mean "check"?`,
		"manual = 'a'\n":                    `:1: unknown key "manual"; put it below a heading: [[check]]`,
		unit + "canary = { fiel = 'a' }\n":  `did you mean "file"?`,
		unit + "runs = '5'\n":               ":4: runs must be a whole number",
		unit + "runs = 0\n":                 ":4: runs must be from 1",
		unit + "clean = 'yes'\n":            ":4: clean must be true or false",
		unit + "inputs = '*.py'\n":          ":4: inputs must be a list",
		unit + "inputs = []\n":              ":4: with no inputs",
		unit + "inputs = ['a[']\n":          `:4: "a[" is not a glob`,
		unit + "covers = ['../x']\n":        `:4: "../x" is not in this repository`,
		unit + "max_age = 24\n":             ":4: max_age must be text",
		unit + "max_age = '1 day'\n":        `:4: max_age "1 day" is not a length of time`,
		unit + "max_age = '-1h'\n":          `:4: max_age "-1h" is not`,
		unit + "binds = 'comit'\n":          `:4: binds cannot be "comit"; did you mean "commit"?`,
		unit + "manual = 'look'\n":          ":4: a check has either run or manual",
		unit + "canary = { file = 'a' }\n":  ":4: a canary needs all of",
		unit + "canary = 'a'\n":             ":4: canary must be one table",
		unit + "[check.canary]\nfile='a'\n": ":4: a canary needs all of",
		unit + "name = 'b'\n":               "its own [[heading]]",
		unit + unit:                         `:5: another check is called "unit"`,
		unit + "fault = “x”\n":              "straight quotes",
		unit + "fault = \"a\\d\"\n":         "single quotes",
		unit + "runs =\u00a05\n":            ":4: this line holds a space",
		unit + "<<<<<<< HEAD\n":             ":4: a merge conflict",
		"[[check]]\nname='a'\nrun='# x'\n":  `:3: the check "a" needs run`,
		"[[check]]\nrun = 'true'\n":         ":1: a check needs a name",
		deferred + "check = 'uint'\n":       `:8: no check is called "uint"; did you mean "unit"?`,
		deferred + "check = 'unit'\n":       ":8: a check is deferred up to a date",
		deferred + "until = 'soon'\n":       ":8: until must be a date",
		deferred + "until = 2027-13-01\n":   ":8: until must be a date",
		"[[deferred]]\nname = 'n'\n":        `:1: "n" needs a reason`,
	} {
		if _, err := load(t, text); err == nil || !strings.HasPrefix(err.Error(), config.Name+":") ||
			!strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestACheckIsTheSameHoweverItIsSaved(t *testing.T) {
	const text = "[[check]]\nname = 'größe'\nmax_age = '2d'\nrun = '''\na\nb\n'''\n"
	windows := strings.ReplaceAll(text, "\n", "\r\n")
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(windows)
	for _, saved := range []string{text, "\ufeff" + windows, wide} {
		c, err := load(t, saved)
		if err != nil {
			t.Fatal(err)
		}
		if got := c.Checks[0]; got.Name != "größe" || got.Run != "a\nb" || got.Lasts != 48*time.Hour || *got.Runs != 1 {
			t.Errorf("%q: got %+v", saved, got)
		}
	}
}

func TestADeferralHoldsThroughItsLastDay(t *testing.T) {
	for _, until := range []string{"2027-03-01", "'2027-03-01'"} {
		c, err := load(t, "[[deferred]]\nname = 'n'\nreason = 'r'\nevidence = 'e'\nuntil = "+until)
		if err != nil {
			t.Fatal(err)
		}
		if end := time.Date(2027, 3, 2, 0, 0, 0, 0, time.UTC); c.Deferred[0].Expired(end.Add(-time.Second)) ||
			!c.Deferred[0].Expired(end) {
			t.Errorf("%s does not end at %v", until, end)
		}
	}
}

func TestGlobs(t *testing.T) {
	files := strings.Fields("a.py README.md src/a.py src/gen/b.py src2/c.go docs/x/y.md [id]/p.ts")
	for globs, want := range map[string]string{
		`"**/*.py"`:                       "a.py src/a.py src/gen/b.py",
		`"*.py"`:                          "a.py",
		`"./src/"`:                        "src/a.py src/gen/b.py",
		`"sr*"`:                           "src/a.py src/gen/b.py src2/c.go",
		`"src", "!**/gen"`:                "src/a.py",
		`"!**/*.md", "docs"`:              "a.py src/a.py src/gen/b.py src2/c.go docs/x/y.md [id]/p.ts",
		`"[id]/*.ts"`:                     "[id]/p.ts",
		`"**/*.{go,md}", "!./README.md" `: "src2/c.go docs/x/y.md",
		`"."`:                             strings.Join(files, " "),
	} {
		c, err := load(t, unit+"inputs = ["+globs+"]")
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, file := range files {
			if c.Checks[0].Inputs.Match(file) {
				got = append(got, file)
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %s", globs, got)
		}
	}
}

func FuzzGlobsMissNothingThatThePatternMatches(f *testing.F) {
	for _, seed := range [][2]string{
		{"**/a", "a"}, {"a/**", "a"}, {"a/**/b", "a/b"}, {`a\*b`, "a*b"}, {"{a,b}/c", "b/c"}, {"[a-c]x", "bx"},
	} {
		f.Add(seed[0], seed[1])
	}
	f.Fuzz(func(t *testing.T, pattern, file string) {
		if matched, err := doublestar.Match(pattern, file); matched && err == nil && pattern != "" && pattern[0] != '!' &&
			strings.ToValidUTF8(pattern+" "+file, "") == pattern+" "+file && !(config.Globs{pattern}).Match(file) {
			t.Errorf("%q misses %q", pattern, file)
		}
	})
}
