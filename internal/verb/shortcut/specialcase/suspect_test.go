package specialcase

import (
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/plumbline-dev/plumbline/internal/engine/enginetest"
	_ "github.com/plumbline-dev/plumbline/internal/lang/all"
)

// Each section of testdata/LANGUAGE.txtar is a change: the product, a line of ====, and the body of its test. Lines of
// the product that start with = were there before. The section's name starts with the suspects that it must have.
func TestSuspects(t *testing.T) {
	frames := map[string]struct{ product, head, test, before, after string }{
		"go":         {"a.go", "package a\n", "a_test.go", "package a\nfunc TestA(t *testing.T) {\n", "}\n"},
		"python":     {"a.py", "", "test_a.py", "import a\n", ""},
		"typescript": {"a.ts", "", "a.test.ts", "test('a', () => {\n", "})\n"},
	}
	for language, frame := range frames {
		archive, err := txtar.ParseFile(filepath.Join("testdata", language+".txtar"))
		if err != nil {
			t.Fatal(err)
		}
		for _, section := range archive.Files {
			for form, ending := range map[string]string{"lf": "\n", "crlf": "\r\n"} {
				t.Run(language+"/"+section.Name+"/"+form, func(t *testing.T) {
					product, test, _ := strings.Cut(strings.ReplaceAll(string(section.Data), "\n", ending), "===="+ending)
					old, now := frame.head, frame.head
					for line := range strings.Lines(product) {
						line, isOld := strings.CutPrefix(line, "=")
						if now += line; isOld {
							old += line
						}
					}
					b := enginetest.Branch("-- "+frame.product+" --\n"+old+"\n",
						"-- "+frame.product+" --\n"+now+"\n-- "+frame.test+" --\n"+frame.before+test+frame.after)
					var got []string
					for _, s := range Suspects(b) {
						got = append(got, string(s.Level)+" "+string(s.Trick))
						for file, text := range s.variant() {
							if b.New.Parse(file, text).Broken || string(text) == string(b.New.Text(file)) {
								t.Errorf("the edit gives\n%s", text)
							}
						}
					}
					want, _, _ := strings.Cut(section.Name, ":")
					enginetest.Same(t, strings.Join(got, ", "), strings.TrimPrefix(want, "none"))
				})
			}
		}
	}
}
