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
			"func open() Job { return Job{name: \"a\", opened: time.Now()} }\n",
		"p.go": `package p

func Age(born int) int      { return year() - born }
func (j Job) Day() int      { return j.opened.Day() }
func (j Job) Name() string  { return j.name }
func Wait(env string) int64 { return int64(time.Second) }
func Home() string          { return os.Getenv("HOME") }
`,
	} {
		if err := os.WriteFile(filepath.Join(root, file), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	tree := layout.New(root, []string{"clock.go", "p.go"}, config.Config{})
	for line, want := range map[int][2]bool{3: {true}, 4: {true}, 5: {}, 6: {}, 7: {true, true}} {
		d := tree.Source("p.go").Around(line)
		got := [2]bool{lang.Reads(tree, lang.SurroundingsWords, ".", d), lang.Reads(tree, lang.VariableWords, ".", d)}
		if got != want {
			t.Errorf("%s reads its surroundings, and variables: %v, want %v", d.Name, got, want)
		}
	}
}
