package lang_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/lang"
	_ "github.com/plumbline-dev/plumbline/internal/lang/all"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
)

func TestCodeReadsItsSurroundingsThroughCallsAndFields(t *testing.T) {
	root := t.TempDir()
	for file, text := range map[string]string{
		"clock.go": "package p\n\nfunc year() int { return time.Now().Year() }\n\n" +
			"func open() Job { return Job{name: \"a\", opened: time.Now()} }\n\nvar made int\n\n" +
			"func numbered() Job {\n\tmade++\n\treturn Job{number: made}\n}\n",
		"p.go": `package p

func Age(born int) int      { return year() - born }
func (j Job) Day() int      { return j.opened.Day() }
func (j Job) Name() string  { return j.name }
func Wait(env string) int64 { return int64(time.Second) }
func Home() string          { return os.Getenv("HOME") }
func (j Job) Number() int   { return j.number }
func Sum(n int) int         { n++; return n }
`,
	} {
		if err := os.WriteFile(filepath.Join(root, file), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	tree := layout.New(root, []string{"clock.go", "p.go"}, config.Config{})
	index := lang.IndexFolder(tree, ".")
	for line, want := range map[int]lang.Surroundings{
		3: lang.Machine, 4: lang.Machine, 5: 0, 6: 0, 7: lang.Variables, 8: lang.Counter, 9: 0,
	} {
		d := tree.Source("p.go").Around(line)
		if got := index.Reads(d); got != want {
			t.Errorf("%s reads %b of its surroundings, want %b", d.Name, got, want)
		}
	}
}
