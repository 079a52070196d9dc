package gate

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/repo/receipt"
	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
)

// bound writes the files that some inputs select, and then the globs that are dead.
func bound(s *version, inputs string) string {
	b := s.binding(strings.Fields(inputs))
	var words []string
	for _, f := range b.files {
		words = append(words, f.Path)
	}
	if b.allFiles {
		words = []string{fmt.Sprint("all ", len(words))}
	}
	for _, glob := range b.unmatched {
		words = append(words, "dead:"+glob)
	}
	return strings.Join(words, " ")
}

// listed returns a subject with some files, each written as PATH=ID.
func listed(commit string, absent []string, files ...string) *version {
	content := workspace.Content{Absent: absent}
	for _, file := range files {
		path, id, _ := strings.Cut(file, "=")
		content.Files = append(content.Files, workspace.File{Path: path, Mode: "100644", ID: id})
	}
	return newVersion(workspace.Repo{}, commit, content, true, nil)
}

// receiptName is that of a receipt.
const receiptName = "1-c-passed-aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa-b-c.receipt.json"

func TestAKeyChangesWithTheDefinition(t *testing.T) {
	s := listed("1", nil, "a=1")
	seen := map[string]string{}
	for _, text := range []string{
		check("c", "x"), check("c", "y"), check("c", "x", "clean = true"), check("c", "x", "count_tests = false"),
		check("c", "x", `binds = "commit"`),
		check("c", "x", `inputs = ["a"]`), check("c", "x", `inputs = ["*"]`), manual("c"),
		table("check", []string{`name = "c"`, `manual = "x"`}),
	} {
		key := s.key(parsed(text).Checks[0])
		same(t, seen[key], "")
		seen[key] = text
	}
	same(t, seen[s.key(checkOf("x", "runs = 3", `max_age = "1h"`, `covers = ["a"]`))], check("c", "x"))
}

func TestAKeyChangesWithWhatItIsBoundTo(t *testing.T) {
	for fact, c := range map[string]struct {
		key   string
		other *version
		holds bool
	}{
		"an edit":                          {"", listed("1", nil, "a=1", "b=2"), false},
		"an edit of an input":              {`inputs = ["b"]`, listed("1", nil, "a=1", "b=2"), false},
		"but not of another file":          {`inputs = ["a"]`, listed("1", nil, "a=1", "b=2"), true},
		"nor an exported receipt":          {"", listed("1", nil, "a=1", "b=1", "ci/"+receiptName+"=1"), true},
		"nor the commit":                   {"", listed("2", nil, "a=1", "b=1"), true},
		"unless it binds that":             {`binds = "commit"`, listed("2", nil, "a=1", "b=1"), false},
		"a file that is not checked out":   {"", listed("1", []string{"b"}, "a=1", "b=1"), false},
		"one within a submodule":           {"", listed("1", []string{"b/c/d"}, "a=1", "b=1"), false},
		"but not one that is not an input": {`inputs = ["a"]`, listed("1", []string{"b"}, "a=1", "b=1"), true},
	} {
		check := checkOf("x", c.key)
		if holds := c.other.key(check) == listed("1", nil, "a=1", "b=1").key(check); holds != c.holds {
			t.Errorf("%s: the key holds: %v", fact, holds)
		}
	}
}

func TestKeysAreThoseOfStoredReceipts(t *testing.T) {
	s, c := listed("1", []string{"a", "b"}, "a=1", "b=2"), checkOf("x", `inputs = ["a", "b"]`, `binds = "commit"`)
	same(t, s.key(c), "b3c6e8d270f24343d05bafb37160a5fab4e3b8ac741375ba5680769898118467")
	same(t, s.wholeKey(c), "13e84446f1a3b7f699121b436b602dc9968bb97d89f719fb184f8e7d98e1576a")
	same(t, s.wholeKey(c), listed("1", nil, "a=1", "b=2").key(c))
}

func TestAReceiptHoldsTheDefinition(t *testing.T) {
	same(t, fmt.Sprint(definitionOf(checkOf("x", "clean = true", `inputs = ["a"]`))),
		fmt.Sprint(receipt.Definition{Run: "x", Clean: true, CountTests: true, Inputs: []string{"a"}, Binds: "tree"}))
	same(t, definitionOf(parsed(manual("c")).Checks[0]).Manual, "look at it")
}

func TestANestedRepositoryIsTakenIfAFileOfItCouldBe(t *testing.T) {
	for inputs, want := range map[string]bool{
		"lib/sub": true, "lib": true, "lib/sub/a.go": true, "lib/sub/deep/*.go": true, "**/*.go": true, "lib/*/a.go": true,
		"lib/**.go": true, "docs lib/sub/a.go": true,
		"*.go": false, "lib/*.go": false, "docs/**": false, "lib/subway/*.go": false, "li/**": false,
		"**/*.go !lib/sub": false, "**/*.go !lib/sub/**": false, "docs !**/*.md": false,
	} {
		if selector(strings.Fields(inputs))(workspace.File{Path: "lib/sub", Mode: "160000"}) != want {
			t.Errorf("%s: want %v", inputs, want)
		}
	}
	same(t, selector(config.Globs{"**/*.go"})(workspace.File{Path: "lib/sub", Mode: "100644"}), false)
	same(t, selector(nil)(workspace.File{Path: "a"}), true)
}

func TestInputsSelectGitsFilesAndNamedIgnoredOnes(t *testing.T) {
	p := newProject(t, "", `printf '%s\n' '.env*' '*.gen' cache >> .gitignore
		mkdir -p src/deep/er src/cache out/sub/.git out/linked
		for f in .env .env.local top.gen src/a.go src/a.gen src/deep/b.gen src/deep/er/c.go src/cache/c.gen \
			out/a out/sub/b out/sub/.git/HEAD out/linked/.git; do : > $f; done`)
	s := p.look("").current
	for fact, c := range map[string]struct{ inputs, want string }{
		"git's files":                        {"src a.txt", "a.txt src/a.go src/deep/er/c.go"},
		"less some":                          {"src !src/deep", "src/a.go"},
		"an ignored file, in its place":      {"a.txt .env", ".env a.txt"},
		"an ignored folder, without git's":   {"out", "out/a out/empty out/sub/b"},
		"all below one, each once":           {"out/**", "out/a out/empty out/sub/b"},
		"git's own, by their name":           {"out/sub/.git/*", "out/sub/.git/HEAD"},
		"less some of it":                    {"out !out/sub", "out/a out/empty"},
		"a ** stays out of ignored folders":  {"**/*.gen", "src/a.gen src/deep/b.gen top.gen"},
		"and below its start":                {"src/**/*.gen", "src/a.gen src/deep/b.gen"},
		"a * does not":                       {"src/*/*.gen", "src/cache/c.gen src/deep/b.gen"},
		"a glob that git's files match":      {"src/a.*", "src/a.go"},
		"a wide glob after a narrow one":     {".env .env*", ".env .env.local"},
		"a narrow glob after a wide one":     {".env* .env", ".env .env.local"},
		"a dead glob":                        {"gone a.txt lost/**", "a.txt dead:gone dead:lost/**"},
		"a ** that is dead":                  {"**/*.py src/a.go", "src/a.go dead:**/*.py"},
		"a ** that names an ignored folder":  {"**/cache src/a.go", "src/a.go dead:**/cache"},
		"a glob whose files are taken out":   {"src a.txt !src/**", "a.txt dead:src"},
		"all files, where nothing is chosen": {"gone", "all 5 dead:gone"},
	} {
		if got := bound(s, c.inputs); got != c.want {
			t.Errorf("%s: %s gave %q, want %q", fact, c.inputs, got, c.want)
		}
	}
}

func TestAnIgnoredInputIsBoundByItsBytes(t *testing.T) {
	p := newProject(t, check("c", "x", `inputs = ["out"]`), "")
	g := p.look("")
	c := g.config.Checks[0]
	key := g.current.key(c)
	same(t, fmt.Sprint(g.current.binding(c.Inputs).files),
		fmt.Sprint([]workspace.File{{Path: "out/empty", Mode: "ignored", ID: fmt.Sprintf("%x", sha256.Sum256(nil))}}))
	p.write("out/empty", "no longer")
	same(t, g.current.key(c), key) // one look is one version
	same(t, p.look("").current.key(c) == key, false)
}

func TestReportsAndExportedReceiptsAreNoIgnoredInputs(t *testing.T) {
	p := newProject(t, "", commit+": > out/report.json; : > out/"+receiptName)
	g := p.open()
	g.Outputs = []string{p.path("out/report.json")}
	for _, revision := range []string{"", "HEAD"} {
		same(t, g.load(t.Context(), revision), nil)
		same(t, bound(g.current, "out"), "out/empty")
	}
}
