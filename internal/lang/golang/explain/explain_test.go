package explain_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/explain"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/load/loadtest"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/operators"
	"github.com/plumbline-dev/plumbline/internal/lang/noise"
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
import ("errors"; "fmt"; "log"; "log/slog"; "net/http"; "os"; "strings"; "sync"; "time")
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
type E struct{ n int }
func (e *E) Error() string { return fmt.Sprint(e.n + 1) } // error wording
func i(pool *sync.Pool, c *http.Client, n int) {
	pool.Put(n) // a pool
	wait := time.After(3 * time.Second) // a timeout or a delay
	<-wait
	*c = http.Client{
		Jar: c.Jar,
	}
	readTimeout := 5 * time.Second // a timeout or a delay
	lifetime := 5 * time.Second
	buffer := make([]byte, 4096) // the size of a buffer
	key := make([]byte, 16)
	_, _, _, _ = readTimeout, lifetime, buffer, key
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

// Each row has an edit, the kind that it is in the first body, and look-alikes in which it is of none.
func TestWhatIsSeldomWorthATestIsBenign(t *testing.T) {
	const passUp = "err != nil => false"
	rows := [][]string{
		{passUp, noise.PassedUp,
			`if err := os.WriteFile("a", []byte(name), 0); err != nil { return fmt.Errorf("a: %w", err) }`,
			`if err := os.WriteFile("a", nil, 0); err != nil { s.n = 0; return err }`,
			`if err := os.WriteFile(name, nil, 0); err != nil { return err }`,
			`p := name + "/a"; if err := os.Rename("a", p); err != nil { return err }`,
			`for p := range s.seen { if err := os.Remove(p); err != nil { return err } }`,
			`if _, err := os.ReadFile(name); err != nil { return err }`,
			`if _, err := strconv.Atoi(name); err != nil { return err }`,
			`if err := json.Unmarshal([]byte(name), s); err != nil { return err }`,
			`if err := s.hook(); err != nil { return err }`},
		{passUp, noise.PassedUp, `var b bytes.Buffer; _, err := fmt.Fprint(&b, v); if err != nil { return err }`,
			`_, err := fmt.Fprint(w, name); if err != nil { return err }`,
			`if _, err := w.Write(nil); err != nil { return err }`,
			`b := struct{ io.Writer }{w}; if _, err := b.Write(nil); err != nil { return err }`,
			`b := bufio.NewWriter(w); if err := b.Flush(); err != nil { return err }`,
			`_, err := os.Getwd(); if s.n > 0 { err = s.hook() }; if err != nil { return err }`},
		{passUp, noise.PassedUp, `if _, err := json.Marshal(s.n); err != nil { return err }`,
			`if _, err := json.Marshal(v); err != nil { return err }`,
			`if _, err := json.Marshal([]struct{ V *float64 }{}); err != nil { return err }`,
			`if _, err := json.Marshal(struct{ V any }{v}); err != nil { return err }`,
			`if _, err := json.Marshal(json.RawMessage(name)); err != nil { return err }`},
		{passUp, noise.PassedUp, `if _, err := json.Marshal(s); err != nil { return err }`},
		{passUp, noise.PassedUp,
			`t, _ := os.CreateTemp(name, ""); if err := os.Chmod(t.Name(), 0); err != nil { return err }`},
		{"7 => 8", noise.Timing, `delay := 7; s.n = delay`, `_ = func() int { backoff := 7; delay := backoff; return delay }`,
			`_ = func() (delay int) { delay = 7; return }`},
		{"7 => 8", noise.Redundant, `slices.SortFunc([]int{}, func(a, b int) int { return 7 })`,
			`_ = func(a, b int) int { return 7 }`},
		{"0 => 1", noise.Redundant, "", `slices.SortFunc([]int{}, func(a, b int) int { return 0 })`},
		{passUp, noise.PassedUp, `if err := save(); err != nil { return err }`, `if err := check(); err != nil { return err }`},
		{"err => nil", noise.PassedUp, `_, err := os.Getwd(); return err`, `err := s.hook(); return err`},
		{"s.n < 0 => false", noise.Unreachable, `if s.n < 0 { panic("unreachable") }`,
			`if s.n < 0 { return errors.New("host unreachable") }`, "// Users should never see this.\nif s.n < 0 { return nil }"},
		{"s.n < 0 => false", noise.FastPath, "if s.n < 0 { // a fast path\nreturn nil }"},
		{"s.n < 0 => true", noise.FastPath, "", "if s.n < 0 { // a fast path\nreturn nil }"},
		{"ok => false", noise.Caching, `if _, ok := s.cache[name]; ok { return nil }`, `if _, ok := s.seen[name]; ok { return nil }`},
		{"s.cache[name] = 1 => ", noise.Caching, `s.cache[name] = 1`},
		{"delete(s.cache, name) => ", noise.Caching, "", `delete(s.cache, name)`},
		{"s.timeout = 1 => ", noise.Timing, `if s.timeout == 0 { s.timeout = 1 }`},
		{"s.timeout == 0 => false", noise.Timing, `if s.timeout == 0 { s.timeout = 1 }`, `if s.timeout == 0 { return io.EOF }`},
		{"loosen-match", noise.PlainMatch, `if name == "plan" { s.n++ }`, `if name == "admin" { s.n++ }`,
			`if name == "/api" { s.n++ }`, `if host := name; host == "a" { s.n++ }`},
		{"reorder", noise.Harmless, `n, err := strconv.Atoi(name); if err != nil { return err }; s.n = n`,
			`n, err := strconv.Atoi(name); if err != nil { return err }; s.seen[name] = n`,
			`if err := check(); err != nil { return err }; s.n++`},
		{"s.x < x => s.x <= x", noise.Redundant, "x := 1 / s.x; if s.x < x { x = s.x }; s.x = x"},
	}
	const head = `package m
import ("bufio"; "bytes"; "encoding/json"; "errors"; "fmt"; "io"; "os"; "slices"; "strconv")
type S struct { n, timeout int; x float64; hook func() error; cache, seen map[string]int }
func save() error { if err := os.Chdir("a"); err != nil { return err }; return os.Remove("b") }
func check() error { if save() != nil { return io.EOF }; return nil }
var _ = []any{bufio.NewWriter, bytes.Clone, json.Marshal, errors.New, fmt.Sprint, strconv.Atoi, slices.Max[[]int]}
func f(s *S, name string, w io.Writer, v any) error {
`
	for _, row := range rows {
		for i, body := range row[2:] {
			found, want := find(t, head+body+"\nreturn errors.ErrUnsupported }"), row[1]
			at := slices.IndexFunc(found, func(m operators.Mutation) bool {
				return m.Function == "f" && (m.Operator == row[0] || m.Original+" => "+m.Replacement == row[0])
			})
			if i > 0 {
				want = ""
			}
			if at < 0 && body != "" {
				t.Errorf("%s: no mutant %s", body, row[0])
			} else if at >= 0 && (found[at].Benign != want || found[at].Noise == noise.Timing) {
				t.Errorf("%s: %s: got %q, want %q", body, row[0], found[at].Benign, want)
			}
		}
	}
}

func TestNoInputIsAskedForThatCannotComeAbout(t *testing.T) {
	found := find(t, `package m
func f(a, b int, s string, p *struct{ ok bool }) int {
	if a == b { return 0 }
	if a < b { return 1 }
	if p != nil && p.ok { return 2 }
	if b < len(s) && s[b] == 'x' { return 3 }
	if a == 4 { return 4 }
	if a == 4 { return 5 }
	return 6
}`)
	for _, c := range []struct {
		line              int
		replacement, want string
	}{{4, "a <= b", ""}, {5, "p.ok", "p == nil"}, {6, "b <= len(s)", "b == len(s)"}, {8, "5", "a == 5"}} {
		at := slices.IndexFunc(found, func(m operators.Mutation) bool {
			return m.Line == c.line && m.Replacement == c.replacement
		})
		if got := found[at].Input; got != c.want {
			t.Errorf("%s: got %q, want %q", c.replacement, got, c.want)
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
	if len(kind) < n+2 { n += 9 }
	return n, nil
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
		"n-2":              "",
		"n -= 9":           "",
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
