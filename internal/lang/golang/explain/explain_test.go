package explain_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/explain"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/load/loadtest"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/operators"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

func find(t *testing.T, source string) []operators.Mutation {
	t.Helper()
	found, _ := operators.Find(loadtest.File(t, source), operators.Select(), []load.Module{loadtest.Module})
	explainer := explain.New([]string{"*.hook"})
	for i, m := range found {
		found[i].Context = explainer.Context(m)
	}
	return found
}

// Each line's mutants are all of the kind that its comment names, or else none is noise. Dropping a recover never is.
func TestNoiseIsWhatNothingElseDependsOn(t *testing.T) {
	source := `package m
import ("errors"; "fmt"; "log"; "log/slog"; "os"; "strings"; "time")
type T struct{ hook func(int) }
func save(int) error
func f(t T, a, b int, err error, w *strings.Builder) (any, error) {
	log.Printf("%d", a+1) // logging
	if a > b { slog.Info("big", "by", a-b) } // logging
	log.Print(save(a + 1))
	if save(2) != nil {
		log.Print(3) // logging
	}
	if a > 5 {
		log.Fatal()
	}
	time.Sleep(2 * time.Second) // a sleep
	w.Grow(a * 2) // a capacity hint
	size := a + b // a capacity hint
	s := make([]int,
		a+1,
		size*2) // a capacity hint
	m := make(map[int]int, a+1) // a capacity hint
	c := make(chan int, a+1)
	err = fmt.Errorf("item %d: %w", a+1, err) // error wording
	err = errors.New("new")
	t.hook(a + 1) // a call listed under notes
	return []any{s, m, c}, fmt.Errorf("%w", save(a+1))
}
type Q struct{ ring []byte }
func (q *Q) Next() int
func (q *Q) Name() string
func (q *Q) full() bool { return len(q.ring) == cap(q.ring) }
func h(q *Q, n int) {
	defer func() { if r := recover(); r != nil { log.Print() } }() // logging
	log.Print(q.Next())
	log.Print(q.Name(), strings.Repeat("-", n+1), time.Since(time.Now()).Seconds()) // logging
	file, _ := os.Open("name")
	defer file.Close() // the closing of a file
	pipe, _, _ := os.Pipe()
	defer pipe.Close()
	q.ring = make([]byte, 0, n+1)
}
func g(a int) { log.Print(a); log.Print(a) } // logging
`
	lines, seen := strings.Split(source, "\n"), map[int]bool{}
	for _, m := range find(t, source) {
		seen[m.Line] = true
		_, want, _ := strings.Cut(lines[m.Line-1], "// ")
		if strings.Contains(m.Original, "recover") {
			want = ""
		}
		if m.Noise != want {
			t.Errorf("%s\n\t%s, %q for %q: got %q", strings.TrimSpace(lines[m.Line-1]), m.Operator, m.Replacement, m.Original,
				m.Noise)
		}
	}
	for i, line := range lines {
		if strings.Contains(line, "// ") && !seen[i+1] {
			t.Errorf("no mutant on %s", line)
		}
	}
}

func TestTheMissingInputIsInTheCodesWords(t *testing.T) {
	found := find(t, `package m
func f(age, n int, ok bool, kind string, x float64, err error) (int, error) {
	if age >= 18 && ok { n += age }
	if !ok || kind == "reset" { return n * 3, err }
	if x < 0.5 { return n - age, nil }
	if n == 1 || n == 3 || n == 5 { n = 7 }
	return 0, nil
}`)
	for replacement, want := range map[string]string{
		"age > 18":         "age == 18 while ok",
		"17":               "age == 17 while ok",
		"age >= 18":        "age >= 18 && !ok",
		"!ok":              `ok && kind == "reset"`,
		`"reset~"`:         `kind == "reset" while ok`,
		"n == 1 || n == 3": "n == 5 alone",
		"n -= age":         "age != 0",
		"n / 3":            "n != 0",
		"n + age":          "age != 0",
		"nil":              "err != nil",
		"0.5 + 1":          "x between 0.5 and 0.5 + 1",
		"true":             `ok && kind != "reset"`,
	} {
		var got []string
		for _, m := range found {
			if m.Replacement == replacement {
				got = append(got, m.Input)
			}
		}
		if !slices.Contains(got, want) {
			t.Errorf("%s: got %q, want %q", replacement, got, want)
		}
	}
}

func TestAClaimIsOneSentence(t *testing.T) {
	for comment, want := range map[string]string{
		"// f adds.\n":           "",
		"// Nevertheless, no.\n": "",
		"// f adds. It takes at\n// most two, e.g. a and b. Done.\n": "It takes at most two, e.g. a and b.",
		"// Rules:\n//   - MUST NOT block\n//   - be quick\n":        "MUST NOT block",
		"/* Always v1.2 */\n": "Always v1.2",
	} {
		if got := find(t, "package m\n"+comment+"func f() bool { return true }")[0].Claim; got != want {
			t.Errorf("%q: got %q, want %q", comment, got, want)
		}
	}
}

func TestAnIgnoreCoversWhatItStandsBy(t *testing.T) {
	ignores, err := explain.Ignores(loadtest.File(t, `package m

// f has a comment.
//
//plumbline:ignore the function
func f(a int) {
	//plumbline:ignore the statement
	if a > 0 {
		a++
	}
	if a > 1 { // plumbline:ignore the line
		a++
	}
	_ = "//plumbline:ignore"
}
`))
	want := []mutant.Ignore{
		{File: "a.go", Line: 5, Reason: "the function", First: 5, Last: 15},
		{File: "a.go", Line: 7, Reason: "the statement", First: 7, Last: 10},
		{File: "a.go", Line: 11, Reason: "the line", First: 11, Last: 11},
	}
	if err != nil || !slices.Equal(ignores, want) {
		t.Errorf("got %v, %v", ignores, err)
	}
}
