//go:build unix

package workspace

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
)

const committed = `git init -q -b main . && mkdir d && echo 1 > a && echo 2 > d/b && echo 3 > 'd e' &&
	echo out > .gitignore && git add -A && git commit -qm first`

func (f fixture) content() Content {
	repo := must(find(f.Context(), f.keeper, f.root, f.root))
	return must(repo.Content(f.Context(), f.keeper, []string{filepath.Join(f.root, "report")}, f.TempDir()))
}

func TestContentIsWhatACommitOfEverythingHolds(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes many runs of git")
	}
	for name, script := range map[string]string{
		"nothing":             "true",
		"edits":               "echo x > a; rm d/b; echo y > 'new\nline é'; chmod +x 'd e'; echo z > out",
		"staged and then not": "echo x > a; git add a; echo y > a; git rm -q --cached d/b; echo n > n; git add -N n",
		"a file for a folder": "rm -r d; echo x > d; rm a; mkdir a; echo y > a/b",
		"a link for a folder": "mv d real; ln -s real d",
		"a conflict": "git checkout -qb o; echo o > a; git rm -q d/b; git commit -qam o; git checkout -q main; " +
			"echo m | tee a > d/b; git commit -qam m; ! git merge -q o",
		"converted line ends":   "git config core.autocrlf true; git config core.safecrlf true; printf 'x\\r\\n' > a",
		"a split index":         "git update-index --split-index; echo x > a",
		"a sparse checkout":     "git sparse-checkout set --cone --sparse-index nowhere; echo x > a",
		"no index":              "rm .git/index",
		"an empty file":         ": > a",
		"a name like a pattern": "echo x > ':(glob)*'; echo y > -n",
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, committed+"\n"+script)
			before := contents(f.root)
			got := f.content()
			if !reflect.DeepEqual(before, contents(f.root)) {
				t.Error("the repository has changed")
			}
			sh(t, f.root, "git -c core.safecrlf=false add -A; git commit -qm all --allow-empty")
			repo := must(find(f.Context(), f.keeper, f.root, f.root))
			if want := must(repo.ContentAt(f.Context(), f.keeper, "HEAD")); got.Tree != want.Tree ||
				!reflect.DeepEqual(got.Files, want.Files) {
				t.Errorf("got  %v\nwant %v", got, want)
			}
		})
	}
}

func TestContentSeesWhatGitStatusDoesNot(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes many runs of git")
	}
	const module = `git init -q -b main s; echo 1 > s/f; git -C s add f; git -C s commit -qm s; `
	for name, c := range map[string]struct{ before, change, differs string }{
		"assumed unchanged":    {"git update-index --assume-unchanged a", "echo changed > a", "a"},
		"assumed, and gone":    {"git update-index --assume-unchanged a", "rm a", "a"},
		"skipped":              {"git update-index --skip-worktree a", "echo changed > a", "a"},
		"in a submodule":       {module + "git add s; git commit -qm s", "echo changed > s/f", "s"},
		"twice in a submodule": {module + "git add s; git commit -qm s; echo once > s/f", "echo twice > s/f", "s"},
		"in an ignored submodule": {module + "git add s; git config diff.ignoreSubmodules all",
			"git -C s commit -qm more --allow-empty", "s"},
		"in a repository, unborn":  {"git init -q s", "echo new > s/f", "s"},
		"but not a report":         {"true", "echo x > report", ""},
		"but not another worktree": {"true", "git worktree add -q w; echo changed > w/a", ""},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, committed+"\n"+c.before)
			before := f.content()
			sh(t, f.root, c.change)
			if got := Differences(before.Files, f.content().Files); strings.Join(got, " ") != c.differs {
				t.Errorf("got %q", got)
			}
		})
	}
}

func TestContentFailsWhereGitCannotReadAFile(t *testing.T) {
	f := newFixture(t, committed+"\necho 'a filter=broken' > .gitattributes; git config filter.broken.clean false; git "+
		"config filter.broken.required true; echo changed > a")
	repo := must(find(f.Context(), f.keeper, f.root, f.root))
	if _, err := repo.Content(f.Context(), f.keeper, nil, t.TempDir()); err == nil {
		t.Error("no error")
	}
}

func TestWritingTheSameBytesIsNoSwap(t *testing.T) {
	if testing.Short() {
		t.Skip("it writes a file many times")
	}
	file, text := filepath.Join(t.TempDir(), "generated"), slices.Repeat([]byte("line\n"), 20_000)
	write := func() {
		f := must(os.Create(file))
		must(f.Write(text[:100]))
		must(f.Write(text[100:]))
		f.Close()
	}
	write()
	if got := (Repo{Root: filepath.Dir(file)}).Swapped([]string{"generated"}, func() {
		for range 2000 {
			write()
		}
	}); len(got) > 0 {
		t.Errorf("got %q", got)
	}
}
