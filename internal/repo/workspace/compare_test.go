//go:build unix

package workspace

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func init() { RegisterCacheFolder("__pycache__") }

// withModule adds the submodule s, which has the submodule s/t.
const withModule = `git init -q -b main s; git init -q -b main s/t; echo 1 | tee s/f > s/t/g
	printf '[submodule "s"]\npath = s\nurl = ./s\nignore = all\n' > .gitmodules
	for r in s/t s .; do git -C $r add -A 2>/dev/null; git -C $r commit -qm module; done
`

// bumpInner commits an edit in s/t, and the move in each repository above it.
const bumpInner = `echo 2 > s/t/g; git -C s/t commit -qam two; git -C s commit -qam two
	git update-index s; git commit -qm two
`

// compared makes a base with one script and a change with another, and holds that comparing them writes nothing.
func compared(t *testing.T, base, change string) (fixture, Comparison) {
	f := newFixture(t, committed+"\n"+base+"\ngit tag base\n"+change)
	before := contents(f.root)
	repo, s := f.scan()
	c, err := repo.Compare(t.Context(), f.keeper, s, filepath.Join(t.TempDir(), "scratch"), "base")
	if err != nil {
		t.Fatal(err)
	} else if !maps.Equal(before, contents(f.root)) {
		t.Error("the repository has changed")
	}
	return f, c
}

// sketch writes an added file as +a, a removed one as -a, nested work in brackets, and what is unseen after a question
// mark.
func sketch(changes []Change, unseen map[Obstacle][]string) string {
	var words []string
	for _, c := range changes {
		word := cmp.Or(c.New, "-"+c.Old)
		if c.Old == "" {
			word = "+" + word
		}
		if len(c.Work) > 0 {
			word += "(" + sketch(c.Work, nil) + ")"
		}
		words = append(words, word)
	}
	names := map[Obstacle]string{LeftOut: "sparse", NotCheckedOut: "module", NoRepository: "loose"}
	for _, why := range slices.Sorted(maps.Keys(unseen)) {
		words = append(words, names[why]+"?"+strings.Join(slices.Compact(unseen[why]), ","))
	}
	return strings.Join(words, " ")
}

func TestTheChangeIsWhatIsOnDisk(t *testing.T) {
	const (
		executable  = "chmod +x a; git commit -qam x; git config core.fileMode false"
		filtered    = "echo 'a filter=f' > .git/info/attributes; "
		monitored   = `git config core.fsmonitor "printf 't\\\\0' #"; git status -s; git status -s`
		allFiltered = "echo '* filter=f' > .git/info/attributes; git config filter.f.clean cat"
		oddNames    = `echo x > 'é"\\'; echo x > "$(printf 'n\nl')"`
		backAgain   = "git -C s checkout -q HEAD~1; git -C s/t checkout -q HEAD~1"
		sparse      = "; git sparse-checkout set --cone --sparse-index nowhere"
	)
	for name, c := range map[string]struct{ base, change, want string }{
		"nothing":             {"", "", ""},
		"assumed unchanged":   {"", "git update-index --assume-unchanged a; echo x > a", "a"},
		"skipped":             {"", "git update-index --skip-worktree a; echo x > a", "a"},
		"skipped and removed": {"", "git update-index --skip-worktree d/b; rm -r d", "-d/b"},
		"ignoreStat": {"git config core.ignoreStat true; echo n > n; git add n; git commit -qm n",
			"echo x > n", "n"},
		"a monitor that lies":    {monitored, "echo xx > a", "a"},
		"ignored and tracked":    {"echo 1 > out; git add -f out; git commit -qm out", "echo x > out", "out"},
		"intended to be added":   {"", "echo new > out; : > empty; git add -fN out empty", "+empty +out"},
		"no longer executable":   {executable, "chmod -x a", "a"},
		"all files executable":   {executable, "chmod +x d/b", ""},
		"a filter that hides":    {filtered + "git config filter.f.clean 'head -1'", "echo x >> a; git add a", "a"},
		"a filter with no edit":  {filtered + "git config filter.f.clean 'head -1'", "touch a", ""},
		"a filter and odd names": {allFiltered, oddNames, "+n\nl +é\"\\\\"},
		"an optional, lost one":  {filtered + "git config filter.f.clean no-such-program", "echo x > a", "a"},
		"sparse, and untouched":  {"", "echo x > a" + sparse, "a"},
		"sparse, and edited":     {"", "echo x > d/b; git commit -qam x" + sparse, "sparse?d/b"},
		"sparse, and removed":    {"", "git rm -q d/b a; git commit -qm x" + sparse, "-a sparse?d/b"},
		"sparse, and moved out":  {"", "git mv a d/a; git commit -qm x" + sparse, "-a sparse?d/a"},
		"sparse, and put back":   {"true" + sparse, "mkdir d; echo x > d/b; echo y > d/new", "d/b +d/new"},
		"sparse, and hidden":     {"true" + sparse, "git update-index --skip-worktree a; rm a", "-a"},
		"sparse by patterns": {"", "echo x > a; git commit -qam x; git sparse-checkout set --no-cone '/*' '!a'",
			"sparse?a"},
		"a submodule as it was":   {withModule, "mkdir s/__pycache__; echo x > s/__pycache__/f.pyc", ""},
		"work in a submodule":     {withModule, "echo x > s/f; echo new > s/new", "s(s/f +s/new)"},
		"hidden in a submodule":   {withModule, "git -C s update-index --assume-unchanged f; echo x > s/f", "s(s/f)"},
		"work two levels down":    {withModule, "echo x > s/t/g", "s(s/t(s/t/g) s/t/g)"},
		"a commit in one":         {withModule, "git -C s commit -qm more --allow-empty", "s"},
		"a bump":                  {withModule, bumpInner, "s"},
		"a bump, not on disk":     {withModule, bumpInner + "rm -rf s; mkdir s", "module?s"},
		"a bump, not updated":     {withModule, bumpInner + backAgain, "module?s"},
		"a bump of an absent one": {withModule, bumpInner + "rm -rf s/t; mkdir s/t", "s module?s/t"},
		"a bump beside one":       {withModule, "rm -rf s/t; mkdir s/t; echo x > s/f; git -C s commit -qam x", "s"},
		"absent, and untouched":   {withModule, "rm -rf s; mkdir s", ""},
		"without its repository":  {withModule, "rm -rf s/.git", "loose?s"},
		"an empty repository":     {"", "git init -q n", ""},
		"a repository, unborn":    {"", "git init -q n; echo new > n/f", "+n(+n/f)"},
		"a clone":                 {"", "git clone -q . n", "+n"},
		"a linked worktree":       {"", "git worktree add -q w; echo x > w/a", ""},
	} {
		t.Run(name, func(t *testing.T) {
			if testing.Short() && (c.base == withModule || strings.Contains(c.base+c.change, "sparse")) {
				t.Skip("it takes many runs of git")
			}
			t.Parallel()
			if _, got := compared(t, c.base, c.change); sketch(got.Changes, got.Unseen) != c.want {
				t.Errorf("got %q, want %q", sketch(got.Changes, got.Unseen), c.want)
			}
		})
	}
}

func TestHunksAreOfTheTextOnDisk(t *testing.T) {
	const encoded = "echo 'a filter=f' > .git/info/attributes\n" +
		"git config filter.f.clean base64; git config filter.f.smudge 'base64 -d'\n"
	for name, setting := range map[string]string{"a filter that encodes": encoded, "a NUL": ""} {
		t.Run(name, func(t *testing.T) {
			f, c := compared(t, setting+`printf 'one\0\ntwo\nthree\n' > a; git commit -qam lines`,
				`printf 'one\0\ntwo\nfour\n' > a`)
			got := fmt.Sprint(c.Changes[0].Hunks)
			if got != "[{3 4 3 4}]" || string(c.Changes[0].Before) != "one\x00\ntwo\nthree\n" {
				t.Errorf("got %s from %q", got, c.Changes[0].Before)
			}
			if patch := must(c.Patch(t.Context(), f.keeper)); setting != "" && strings.Contains(string(patch), "four") {
				t.Errorf("the patch is %q", patch)
			}
		})
	}
}

func TestEachFileGetsItsOwnHunks(t *testing.T) {
	_, c := compared(t,
		`echo '* -diff' > .git/info/attributes; seq 9 | tee edited > d/cut; seq 20 40 > old; printf '\0\377' > binary
		ln -s a relinked; echo was > linked; git add -A; git commit -qm files`,
		`seq 9 | sed 's/5/@@ -1 +1 @@/' > edited; seq 3 > d/cut; rm old; seq 20 41 > moved; printf '\0\376' > binary
		rm relinked linked; echo is > relinked; ln -s a linked; chmod +x a`)
	got := map[string]string{}
	for _, c := range c.Changes {
		got[c.New] = fmt.Sprint(c.Hunks, c.Whole(), c.Moved(), c.Link, c.Before != nil)
	}
	want := map[string]string{
		"a":        "[] false false false true",
		"binary":   "[] true false false true",
		"d/cut":    "[{4 10 4 4}] false false false true",
		"edited":   "[{5 6 5 6}] false false false true",
		"linked":   "[] true false true true",
		"moved":    "[{22 22 22 23}] false true false true",
		"relinked": "[] true false false false",
	}
	if !maps.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestAChangeTouchesItsHunksAndTheLineAfterARemoval(t *testing.T) {
	c := Change{Old: "a", New: "a", Hunks: []Hunk{{2, 3, 2, 4}, {6, 8, 7, 7}}}
	var touched []int
	for line := range 10 {
		if c.Touches(line, line) {
			touched = append(touched, line)
		}
	}
	if !slices.Equal(touched, []int{2, 3, 7}) || !c.Touches(1, 9) || !(Change{New: "a"}).Touches(1, 1) {
		t.Errorf("got %v", touched)
	}
}

func TestThePatchHasTheWorkInASubmodule(t *testing.T) {
	f, c := compared(t, withModule, "echo deep > s/t/g")
	if patch := must(c.Patch(t.Context(), f.keeper)); !strings.Contains(string(patch),
		"+++ b/s/t/g\n@@ -1 +1 @@\n-1\n+deep\n") {
		t.Errorf("got %q", patch)
	}
}

func TestTheTreeFollowsEachEditThatGitDoesNotSee(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes many runs of git")
	}
	f := newFixture(t, committed+"\n"+withModule+"git clone -q . n; git worktree add -q w; git init -q empty")
	tree := func() string {
		repo, s := f.scan()
		return must(repo.Tree(t.Context(), f.keeper, s, filepath.Join(t.TempDir(), "scratch")))
	}
	seen := []string{tree()}
	if want := sh(t, f.root, "git add -A --ignore-errors 2>/dev/null || true; git write-tree"); seen[0] != want {
		t.Errorf("got %s, and git has %s", seen[0], want)
	}
	for _, edit := range []string{
		"git update-index --assume-unchanged a; echo x > a", "echo x > s/t/g", "echo y > s/t/g", "echo x > empty/f",
		"echo 'd/b filter=f' > .git/info/attributes\n" +
			"git config filter.f.clean false; git config filter.f.required true; echo x > d/b",
		"echo y > d/b",
	} {
		sh(t, f.root, edit)
		if slices.Contains(seen, tree()) {
			t.Errorf("no new tree after %s", edit)
		}
		seen = append(seen, tree())
	}
}

func TestADamagedHistoryIsAnErrorAndNoAnswer(t *testing.T) {
	f := newFixture(t, committed+`
		git commit -qm second --allow-empty; git checkout -qb change; git commit -qm third --allow-empty; git tag first main~1
		object=.git/objects/$(git rev-parse main | sed 's|..|&/|'); rm -f $object; echo damaged > $object`)
	repo, _ := f.scan()
	if id, err := repo.Peel(t.Context(), f.keeper, "main"); err == nil {
		t.Errorf("main is %q", id)
	}
	for _, none := range []string{"nowhere", "HEAD^{tree}", "HEAD@{upstream}"} {
		if id, err := repo.Peel(t.Context(), f.keeper, none); id != "" || err != nil {
			t.Errorf("%s is %q: %v", none, id, err)
		}
	}
}
