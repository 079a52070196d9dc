package format

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/plumbline-dev/plumbline/internal/report"
)

var ownCommand = regexp.MustCompile(`^::(error|warning|notice) (file=[^:,]+,(line=\d+,)?)?title=[^:,]+::`)

// checkInert holds every format's output against what terminals and CI runners obey.
func checkInert(t *testing.T, r *report.Report) {
	for _, name := range Names() {
		if name == "stryker" && len(r.Mutants) == 0 {
			continue
		}
		out := render(t, name, r)
		if !utf8.ValidString(out) {
			t.Errorf("%s is not UTF-8", name)
		}
		for line := range strings.SplitSeq(out, "\n") {
			steers := strings.ContainsFunc(line, func(r rune) bool {
				return r != '\t' && unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl)
			})
			command := strings.HasPrefix(strings.TrimSpace(line), "::") && !(name == "github" && ownCommand.MatchString(line))
			if steers || command || strings.Contains(line, "##[") || strings.Contains(line, "##vso[") {
				t.Errorf("%s writes %q", name, clip(line, 300))
			}
		}
	}
}

func TestTextStaysTextInEveryFormat(t *testing.T) {
	for name, r := range awkward() {
		t.Run(name, func(t *testing.T) { checkInert(t, r) })
	}
}

func FuzzTextStaysText(f *testing.F) {
	for _, s := range attacks {
		f.Add(s, 2)
	}
	f.Fuzz(func(t *testing.T, s string, n int) {
		r := hostile(s, n)
		checkInert(t, r)
		checkMarkdown(t, render(t, "markdown", r))
		parseJUnit(t, r)
	})
}

func TestEveryFormatSaysWhatWasNotChecked(t *testing.T) {
	for _, name := range Names() {
		t.Run(name, func(t *testing.T) { contains(t, render(t, name, sample()), "calc_windows.go", "not built on linux") })
	}
}

func TestNoFormatChangesTheReport(t *testing.T) {
	for _, name := range Names() {
		r := sample()
		if render(t, name, r); !reflect.DeepEqual(r, sample()) {
			t.Errorf("%s changed the report", name)
		}
	}
}

type fullDisk struct{}

var errFull = errors.New("disk full")

func (fullDisk) Write([]byte) (int, error) { return 0, errFull }

func TestEveryFormatReportsAFailedWrite(t *testing.T) {
	for name, write := range formats {
		if err := write(fullDisk{}, sample(), Options{}); !errors.Is(err, errFull) {
			t.Errorf("%s returned %v", name, err)
		}
	}
}

func TestJSONEscapesKeepTheValue(t *testing.T) {
	for _, s := range attacks {
		want := hostile(strings.ToValidUTF8(s, "?"), 3)
		if got := decode[report.Report](t, render(t, "json", want)); !reflect.DeepEqual(&got, want) {
			t.Errorf("%q came back as %q", s, got.Command)
		}
	}
}

func BenchmarkTwentyThousandMutants(b *testing.B) {
	r := large()
	for _, name := range Names() {
		b.Run(name, func(b *testing.B) {
			var size int
			for b.Loop() {
				size = len(render(b, name, r))
			}
			b.ReportMetric(float64(size), "bytes")
		})
	}
}

func decode[T any](t *testing.T, encoded string) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(encoded), &value); err != nil {
		t.Fatal(err)
	}
	return value
}

func checkSchema(t *testing.T, format, path string) {
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	schema, err := compiler.Compile(path)
	if err != nil {
		t.Fatal(err)
	}
	for name, r := range awkward() {
		if format == "stryker" && len(r.Mutants) == 0 {
			continue
		}
		value, err := jsonschema.UnmarshalJSON(strings.NewReader(render(t, format, r)))
		if err == nil {
			err = schema.Validate(value)
		}
		if err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

// need returns the path of the first of the programs that is installed.
func need(t testing.TB, programs ...string) string {
	for _, program := range programs {
		if path, err := exec.LookPath(program); err == nil {
			return path
		}
	}
	if os.Getenv("CI") != "" {
		t.Fatalf("%s is not installed", programs[0])
	}
	fmt.Fprintf(os.Stderr, "NOT TESTED: %s needs %s\n", t.Name(), programs[0])
	t.SkipNow()
	return ""
}
