package format

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	source "github.com/yuin/goldmark/text"

	"github.com/plumbline-dev/plumbline/internal/report"
)

const (
	oldTest = "func TestCalc(t *testing.T) {\n\tcheck(t, Calc(2, 1), 2)\n}\n"
	newRow  = "\tcheck(t, Calc(1, 2), 2)\n"
)

// suggested is a report of suggest that adds some lines to a test, and leaves one finding.
func suggested(lines string) *report.Report {
	r, at := sample(), strings.Index(oldTest, "}")
	r.Command, r.Tests, r.Conclusion = "suggest", nil, "1 suggestion, for 2 mutants; 1 finding left with none"
	r.Patch = report.Patch("calc_test.go", []byte(oldTest), []udiff.Edit{{Start: at, End: at, New: lines}})
	r.Suggestions = []report.Suggestion{{
		File: "calc.go", Line: 5, Call: "Calc(1, 2)", Got: "2", Mutated: "1", Mutants: []string{"m2", "m1"},
		TestFile: "calc_test.go", Patch: r.Patch,
	}}
	r.Findings = r.Findings[1:2]
	r.Findings[0].Level = report.LevelNote
	r.Conclude()
	return r
}

func TestGitTakesTheTextOfSuggest(t *testing.T) {
	git := need(t, "git")
	const other = "diff --git a/x b/x\nnew file mode 100644\n--- /dev/null\n+++ b/x\n@@ -0,0 +1 @@\n+x\n"
	for _, c := range []struct{ name, file, head, added, tail string }{
		{"plain", "a_test.py", "a\n", "new\n", "b\n"},
		{"at the end", "a_test.py", "a\n", "new\n", ""},
		{"CRLF", "a_test.py", "a\r\n", "new\r\n\r\n", "b\r\n"},
		{"no final newline", "a_test.py", "a\n", "new\n", "b"},
		{"a byte order mark", "a_test.py", "\ufeffa\n", "new\n", "b\n"},
		{"Latin-1", "a_test.py", "caf\xe9\n", "new\n", "b\n"},
		{"lines like headings", "a_test.py", "-- a\n", "++ b\n@@ -1 +1 @@\n", "\\ c\n"},
		{"a new file", "new/a_test.py", "", "new\n", ""},
		{"a space", "my tests/a b.py", "a\n", "new\n", "b\n"},
		{"a new file with a space", "my tests/a b.py", "", "new\n", ""},
		{"letters", "größe/测试.py", "a\n", "new\n", "b\n"},
		{"letters and a space", "größe 1/测试.py", "", "new\n", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			dir := t.TempDir()
			path := filepath.Join(dir, c.file)
			var saved []byte
			if c.head != "" {
				saved = []byte(c.head + c.tail)
				if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
					t.Fatal(err)
				} else if err := os.WriteFile(path, saved, 0o600); err != nil {
					t.Fatal(err)
				}
			}
			r := suggested(newRow)
			r.Patch = report.Patch(c.file, saved, []udiff.Edit{{Start: len(c.head), End: len(c.head), New: c.added}})
			r.Problems = []string{other, "--- want\n+++ got\n@@ -1 +1 @@\n-1\n+2", "@@ -1,2 +1,2 @@\n a"}
			r.Suggestions[0].File, r.Findings[0].File, r.Conclusion = "@@ -1 +1 @@", "@@ -2 +2 @@", "@@ -3 +3 @@"

			apply := exec.Command(git, "apply")
			apply.Dir, apply.Stdin = dir, strings.NewReader(string(Sign(r, "text", []byte(render(t, "text", r)))))
			apply.Env = append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1",
				"GIT_CEILING_DIRECTORIES="+filepath.Dir(dir))
			if out, err := apply.CombinedOutput(); err != nil {
				t.Fatalf("%v: %s", err, out)
			}
			if got, err := os.ReadFile(path); string(got) != c.head+c.added+c.tail {
				t.Errorf("the file has %q: %v", got, err)
			}
			if entries, err := os.ReadDir(dir); len(entries) != 1 {
				t.Errorf("the folder has %v: %v", entries, err)
			}
		})
	}
}

func TestTextSendsGitToTheRootForATestOutsideTheFolder(t *testing.T) {
	r := suggested(newRow)
	r.Root = t.TempDir()
	for dir, want := range map[string]string{".": "to git apply.", "src": "to git -C .. apply."} {
		var out strings.Builder
		if err := writeText(&out, r, Options{Dir: filepath.Join(r.Root, dir)}); err != nil {
			t.Fatal(err)
		}
		contains(t, out.String(), want)
	}
}

func TestATerminalGetsThePatchAsText(t *testing.T) {
	var out strings.Builder
	if err := writeText(&out, suggested("a\x1b[2J\r\n"), Options{Terminal: true}); err != nil {
		t.Fatal(err)
	}
	contains(t, out.String(), "\n+++ b/calc_test.go\n", "\n+a\\x1b[2J\n")
}

func TestEveryFormatTellsOfASuggestion(t *testing.T) {
	for _, name := range Names() {
		r := suggested(newRow)
		out := render(t, name, r)
		if name == "stryker" { // it has only mutants
			contains(t, out, r.Conclusion)
		} else {
			contains(t, out, r.Conclusion, "check(t, Calc(1, 2), 2)", "calc_test.go", "No test runs this code")
		}
		if strings.Contains(out, "score 50%") {
			t.Errorf("%s gives the score from before the new tests", name)
		}
		r.Wrote = []string{"calc_test.go"}
		if out = render(t, name, r); name != "json" {
			contains(t, strings.ReplaceAll(out, "`", ""), "Wrote calc_test.go")
		}
	}
}

// codeBlocks returns what a reader of Markdown finds between fences.
func codeBlocks(comment string) (blocks []string) {
	root := goldmark.New().Parser().Parse(source.NewReader([]byte(comment)))
	for node := root.FirstChild(); node != nil; node = node.NextSibling() {
		if block, ok := node.(*ast.FencedCodeBlock); ok {
			blocks = append(blocks, string(block.Lines().Value([]byte(comment))))
		}
	}
	return blocks
}

func TestMarkdownHoldsTheWholePatch(t *testing.T) {
	r := suggested(strings.Repeat("long ", 200) + "\n")
	r.Patch += " ```\n ````\n ~~~\n @octocat <b>\n"
	out := render(t, "markdown", r)
	checkMarkdown(t, out)
	if blocks := codeBlocks(out); !slices.Equal(blocks, []string{r.Patch}) {
		t.Errorf("the blocks are %q", blocks)
	}
	if strings.Count(out, CheckTheValues) != 1 || strings.Contains(out, "only for reading") {
		t.Error(out)
	}
	contains(t, out, "- `calc.go:5` `Calc(1, 2)` returns `2`; with the mutant, `1`\n")
	contains(t, render(t, "markdown", suggested("a\r\n")), "only for reading", "`plumbline suggest .` prints it")
}

func TestMarkdownLeavesOutAPatchThatDoesNotFit(t *testing.T) {
	for rows, fits := range map[int]bool{1500: true, 2200: false} {
		r := suggested(strings.Repeat(newRow, rows))
		r.Suggestions, r.Findings = slices.Repeat(r.Suggestions, 500), slices.Repeat(r.Findings, 1000)
		out := render(t, "markdown", r)
		checkMarkdown(t, out)
		contains(t, out, "more suggestions, which", "more notes, which", "not built on linux")
		if strings.Contains(out, r.Patch) != fits || strings.Contains(out, newRow) != fits ||
			strings.Contains(out, "The patch is left out") == fits {
			t.Errorf("with %d rows:\n%s", rows, clip(out, 2000))
		}
	}
}

func TestPageShowsATestBesideItsSurvivor(t *testing.T) {
	const beside = `(([a, b]) => a.right <= b.left)([...document.querySelectorAll(".pair > *")].map(` +
		`(e) => e.getBoundingClientRect()))`
	b := newBrowser(t)
	b.open(suggested(newRow))
	b.expect(`all("#advice")`, CheckTheValues+" To add them:plumbline suggest . --write")
	b.expect(`all(".pair ins")`, "+  if true {,+  \tcheck(t, Calc(1, 2), 2)")
	b.expect(beside, "true")
	b.press("/twice")
	b.expect(`all("#count")`, "0 suggestions")
	b.press(kb.Escape + "/calc_test" + kb.Enter + "j" + kb.Enter)
	b.expect(`document.activeElement.closest(".code") !== null`, "true")
	b.press("/" + kb.Backspace + kb.Escape + "4")
	b.expect(`all(".card:has(.suggested) .id")`, "m1,m2")

	b.press("1")
	b.do(chromedp.EmulateViewport(360, 700))
	b.expect(`[`+beside+`, document.documentElement.scrollWidth <= innerWidth]`, "false,true")

	// A hunk is none of the report's mutants.
	hunk := suggested(newRow)
	hunk.Suggestions[0].Mutants[0] = "unpinned-hunk-3f9a1c00"
	b.open(hunk)
	b.expect(`all(".pair :is(.message, del, summary)")`,
		"Calc(1, 2) returns 2; with this hunk taken back, 1.,It catches 1 more mutant")

	for _, s := range attacks {
		b.open(hostileSuggestions(s))
		b.expect(`[window.owned, all("img, b, i").length, all(".pair").length]`, ",0,1")
	}
}
