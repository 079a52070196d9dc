//go:build unix

package workspace

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/proc/fileutil"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func sh(t *testing.T, dir, script string) string {
	t.Helper()
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir = dir
	cmd.Env = proc.SetEnv(Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_AUTHOR_NAME=test",
		"GIT_AUTHOR_EMAIL=test@example.com",
		"GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.com")
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", script, err, out)
	}
	return strings.TrimSpace(string(out))
}

// contents describes every file, folder and link below dir.
func contents(dir string) map[string]string {
	all := map[string]string{}
	_ = filepath.WalkDir(dir, func(path string, d fs.DirEntry, _ error) error {
		text, _ := os.ReadFile(path)
		link, _ := os.Readlink(path)
		all[strings.TrimPrefix(path, dir)] = fmt.Sprint(must(d.Info()).Mode(), link, string(text))
		return nil
	})
	return all
}

type fixture struct {
	*testing.T
	root, cache string
	keeper      *proc.Keeper
}

func newFixture(t *testing.T, script string) fixture {
	f := fixture{t, must(filepath.EvalSymlinks(t.TempDir())), t.TempDir(), must(proc.NewKeeper())}
	t.Cleanup(f.keeper.Close)
	sh(t, f.root, script)
	return f
}

func (f fixture) scan() (Repo, *Snapshot) {
	repo := must(find(f.Context(), f.keeper, f.root, f.root))
	return repo, must(Scan(f.Context(), repo, nil, nil))
}

func (f fixture) copy() *Copy {
	_, s := f.scan()
	c := must(s.Claim(f.Context(), f.cache, 1))[0]
	f.restore(c, nil)
	return c
}

func (f fixture) restore(c *Copy, o *Overlay) {
	f.Helper()
	if err := c.Restore(f.Context(), o); err != nil {
		f.Fatal(err)
	}
}

const someFiles = "mkdir -p a/b/c empty; echo one > a/one; echo two > a/b/c/two; echo run > run; chmod +x run; " +
	"ln -s a/one link"

func TestRestoreUndoesAnyDamage(t *testing.T) {
	for _, damage := range []string{
		"echo new > a/b/new; mkdir -p x/y; echo z > x/y/z",
		"echo changed > a/one",
		"cp -p a/one ref; echo eno > a/one; touch -r ref a/one",
		"rm -r a",
		"mv a moved; echo changed > moved/one",
		"mv a moved; echo changed > moved/b/c/two; mv moved a",
		"rm -r a/b; echo file > a/b; rm run; mkdir run",
		"rm -r a/b; ln -s .. a/b",
		"chmod 0 a/b/c/two a/b/c a/b; chmod -x run",
		"rm link; ln -s run link; rmdir empty",
		`rm -r "$PWD"`,
		`rm -r "$(dirname "$PWD")"`,
	} {
		for _, watched := range []bool{true, false} {
			if !watched && strings.Contains(damage, "touch -r") {
				continue // only a watcher can tell
			}
			f := newFixture(t, someFiles)
			c := f.copy()
			if !watched {
				c.watcher.close()
				c.watcher = nil
			}
			for range 2 { // what was restored must be watched again
				sh(t, c.Path(f.root), "touch "+c.Temp+"/left; "+damage)
				if f.restore(c, nil); !maps.Equal(contents(c.Path(f.root)), contents(f.root)) || len(contents(c.Temp)) != 1 {
					t.Errorf("after %q, watched %v:\n got %v\nwant %v", damage, watched, contents(c.Path(f.root)), contents(f.root))
				}
			}
			c.Close()
		}
	}
}

func TestAnOverlayComesAndGoesAndNeverWritesThroughALink(t *testing.T) {
	outside := filepath.Join(t.TempDir(), "outside")
	f := newFixture(t, someFiles+"; echo mine > "+outside+"; ln -s "+outside+" out; ln -s a linked")
	c := f.copy()
	defer c.Close()
	before := contents(c.Path(f.root))
	in := func(name string) string { return filepath.Join(f.root, name) }
	f.restore(c,
		must(c.snapshot.Overlay(map[string][]byte{
			in("a/one"): []byte("1\n"), in("new/deep/file"): []byte("2\n"), in("out"): []byte("3\n"),
		})))
	if got := sh(t, c.Path(f.root), "cat a/one new/deep/file out "+outside); got != "1\n2\n3\nmine" {
		t.Errorf("got %q", got)
	}
	if f.restore(c, nil); !maps.Equal(contents(c.Path(f.root)), before) {
		t.Errorf("left with %v", contents(c.Path(f.root)))
	}
	if _, err := c.snapshot.Overlay(map[string][]byte{in("linked/one"): nil}); err == nil {
		t.Error("a file behind a linked folder was overlaid")
	}
}

func TestALinkIntoTheRepositoryLeadsIntoTheCopy(t *testing.T) {
	f := newFixture(t, someFiles+`; ln -s "$PWD/a/one" absolute; echo beside > ../beside; ln -s ../beside up`)
	c := f.copy()
	defer c.Close()
	if got := sh(t, c.Path(f.root),
		"echo changed > absolute; cat a/one up "+f.root+"/a/one"); got != "changed\nbeside\none" {
		t.Errorf("got %q", got)
	}
}

func TestTheNextRunSeesAnEditThatKeptSizeAndTime(t *testing.T) {
	f := newFixture(t, someFiles)
	if fileutil.ChangeTime(must(os.Stat(f.root))).IsZero() {
		t.Skip("this system gives no change time")
	}
	f.copy().Close()
	sh(t, f.root, "cp -p a/one ref; echo eno > a/one; touch -r ref a/one")
	c := f.copy()
	defer c.Close()
	if got := sh(t, c.Path(f.root), "cat a/one"); got != "eno" {
		t.Errorf("got %q", got)
	}
}

func TestGitInACopyLeavesTheUsersRepositoryAlone(t *testing.T) {
	main := newFixture(t, someFiles+"; git init -q; git add -A; git commit -qm first; git worktree add -q ../linked")
	linked := main
	linked.root = filepath.Join(filepath.Dir(main.root), "linked")
	before := contents(main.root)
	for _, f := range []fixture{main, linked} {
		c := f.copy()
		got := sh(t, c.Path(f.root), "git log --format=%s; git rev-parse --show-toplevel; git rm -qr a; git commit -qm "+
			"second; git branch new; echo x > run; git stash -q")
		if want := "first\n" + must(filepath.EvalSymlinks(c.Path(f.root))); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
		c.Close()
	}
	if !maps.Equal(contents(main.root), before) {
		t.Error("the user's repository changed")
	}
}

func TestTreeIsGitsOwnIDAndCostsTheRepositoryNothing(t *testing.T) {
	f := newFixture(t,
		someFiles+"; echo ignored > .gitignore; git init -q; git add -A; git commit -qm first; touch ignored")
	tree := func() string {
		repo, s := f.scan()
		return must(repo.Tree(t.Context(), f.keeper, s, filepath.Join(t.TempDir(), "scratch")))
	}
	if got, want := tree(), sh(t, f.root, "git rev-parse 'HEAD^{tree}'"); got != want {
		t.Errorf("clean: got %s, want %s", got, want)
	}
	sh(t, f.root, "echo new > untracked; echo changed > run")
	before := contents(f.root)
	got := tree()
	if !maps.Equal(contents(f.root), before) {
		t.Error("the user's repository changed")
	}
	if want := sh(t, f.root, "git add -A; git write-tree"); got != want {
		t.Errorf("with changes: got %s, want %s", got, want)
	}
	sh(t, f.root, "rm -rf .git")
	plain := tree()
	if sh(t, f.root, "echo chengad > run"); len(plain) != 64 || tree() == plain {
		t.Errorf("outside git, %s stayed the same", plain)
	}
}

func TestSlotsAreExclusiveAndReused(t *testing.T) {
	f := newFixture(t, someFiles)
	first, second := f.copy(), f.copy()
	defer second.Close()
	first.Close()
	third := f.copy()
	defer third.Close()
	if first.Dir == second.Dir || third.Dir != first.Dir || len(first.Dir) != len(second.Dir) {
		t.Errorf("got %s, %s, %s", first.Dir, second.Dir, third.Dir)
	}
}

func TestOldCopiesAreEvictedUnlessInUse(t *testing.T) {
	if testing.Short() {
		t.Skip("it makes many repositories")
	}
	busy := newFixture(t, someFiles)
	held := busy.copy()
	defer held.Close()
	var last *Copy
	for i := range keptRepos + 3 {
		f := newFixture(t, someFiles)
		f.cache = busy.cache
		last = f.copy()
		if last.Close(); i == keptRepos+1 {
			sh(t, "/", "rm -r "+f.root)
			defer func(gone string) {
				if _, err := os.Stat(gone); err == nil {
					t.Error("the copy of a deleted repository is still there")
				}
			}(last.Dir)
		}
	}
	homes := must(filepath.Glob(filepath.Join(busy.cache, "*", originRecord)))
	if len(homes) > keptRepos+1 || len(contents(held.Path(busy.root))) < 5 || len(contents(last.Dir)) < 5 {
		t.Errorf("left with %q", homes)
	}
}
