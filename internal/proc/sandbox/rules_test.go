package sandbox

import (
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/proc/fileutil"
)

// A fixture is a command's sandbox, with a folder for real files.
type fixture struct {
	*testing.T
	root        string
	settings    Settings
	box         *Sandbox
	provisioned bool
}

func newFixture(t *testing.T, settings Settings) *fixture {
	slots := filepath.Join(t.TempDir(), "repository")
	if err := os.Mkdir(slots, 0o700); err != nil {
		t.Fatal(err)
	}
	settings.Slot = filepath.Join(slots, "slot")
	f := &fixture{T: t, root: RealPath(t.TempDir()), settings: settings}
	f.open()
	t.Cleanup(func() { f.box.Close() })
	return f
}

// open starts the next command.
func (f *fixture) open() {
	var err error
	f.box.Close()
	if f.box, err = Open(f.settings); err != nil {
		f.Fatal(err)
	}
}

// write makes a file in the fixture's folder, and returns its path.
func (f *fixture) write(name, text string) string {
	path := filepath.Join(f.root, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		f.Fatal(err)
	} else if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		f.Fatal(err)
	}
	return path
}

// decide uses rules of its own, as another worker would.
func (f *fixture) decide(changed bool, op Op, target string) bool {
	var r Rules
	if err := r.Begin(*f.box.Policy(changed, f.provisioned, "/copy")); err != nil {
		f.Fatal(err)
	}
	defer r.journal.file.Close()
	allowed, err := r.Decide(Access{op, target})
	if err != nil {
		f.Fatal(err)
	}
	return allowed
}

func (f *fixture) unchanged(op Op, target string) { f.decide(false, op, target) }

func (f *fixture) allows(want bool, op Op, targets ...string) {
	f.Helper()
	for _, target := range targets {
		if got := f.decide(true, op, target); got != want {
			f.Errorf("%s %s: allowed is %v", op, target, got)
		}
	}
}

func TestTheCopyAndTheConfiguredFoldersAreWritable(t *testing.T) {
	f := newFixture(t, Settings{Write: []string{"/data/models", "relative"}})
	f.allows(true, Delete, "/copy", "/copy/a/b", "/data/models/big")
	f.allows(false, Delete, "/copy2/a", "/data/models.txt", "/data", "relative/a")
}

func TestFilesAreCreatedOnlyWhereTheUnchangedTestsDo(t *testing.T) {
	f := newFixture(t, Settings{})
	f.allows(false, Create, "/srv/a")
	f.unchanged(Create, "/srv/a")
	f.allows(true, Create, "/srv/b", "/srv/a/deep/er")
	f.allows(true, Delete, "/srv/a", "/srv/b", "/srv/a/deep")
	f.allows(false, Create, "/srv/other/a", "/a")
	f.allows(false, Delete, "/srv/other", "/srv")
}

func TestACacheInUseTakesNewFilesAndKeepsItsOld(t *testing.T) {
	f := newFixture(t, Settings{})
	f.unchanged(Create, "/home/u/.cache/app/3f/entry")
	f.allows(true, Create, "/home/u/.cache/app/9a/entry")
	f.allows(true, Touch, "/home/u/.cache/app/00/old")
	f.allows(false, Delete, "/home/u/.cache/app/00/old")
	f.allows(false, Create, "/home/u/.cache/other/entry")
}

func TestAFileOfTheUsersStaysTheirsWhateverTheUnchangedTestsDo(t *testing.T) {
	f := newFixture(t, Settings{})
	const settings = "/home/u/.apprc"
	f.unchanged(Rename, settings)
	f.unchanged(Create, settings)
	for _, op := range []Op{Replace, Append, Delete, Rename} {
		f.unchanged(op, settings)
		f.allows(false, op, settings)
	}
}

func TestATemporaryFileThatWasThereIsPutBack(t *testing.T) {
	f := newFixture(t, Settings{})
	fixed, log, lock := f.write("fixed", "before"), f.write("app.out", "x"), f.write("lock", "")
	read, written := f.write("read.db", "rows"), f.write("written.db", "rows")
	f.unchanged(Replace, fixed)
	emptied := f.write("emptied.out", "lines")
	f.unchanged(Append, log)
	f.unchanged(Append, emptied)
	for _, path := range []string{lock, read, written} {
		f.unchanged(Write, path)
	}
	f.write("written.db", "more rows")
	f.unchanged(Create, written+"-journal")
	f.allows(true, Delete, fixed)
	f.allows(true, Append, log, emptied)
	f.allows(true, Write, lock, written)
	f.allows(false, Write, read)
	f.allows(false, Replace, log, f.write("beside", "x"))

	f.write("app.out", "x and more")
	f.write("emptied.out", "")
	f.write("written.db-journal", "half a transaction")
	if err := errors.Join(os.Remove(fixed), f.box.PutBack()); err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]string{
		fixed: "before", written: "rows", written + "-journal": "", log: "x and more", emptied: "lines",
	} {
		if got, _ := os.ReadFile(path); string(got) != want {
			t.Errorf("%s holds %q, want %q", path, got, want)
		}
	}
}

func TestAHomeFolderIsNeverTemporaryNorProvisioned(t *testing.T) {
	f := newFixture(t, Settings{})
	t.Setenv("HOME", f.root)
	settings := f.write("tmp/.app/settings.json", "x")
	changed := fileutil.ChangeTime(mustStat(t, settings))
	if changed.IsZero() {
		t.Skip("this system has no change times, and learns nothing from the unchanged tests")
	}
	for f.open(); !changed.Before(f.box.common.Started); { // the clock has long ticks
		f.open()
	}
	f.provisioned = true
	f.unchanged(Replace, settings)
	f.unchanged(Replace, f.write("tmp/.app/settings.json", "y"))
	f.allows(false, Replace, settings)
	madeBySetup := f.write("worker0.db", "x")
	f.unchanged(Write, madeBySetup)
	f.allows(true, Write, madeBySetup)
}

func mustStat(t *testing.T, path string) os.FileInfo {
	info, err := os.Stat(path)
	if err != nil {
		t.Fatal(err)
	}
	return info
}

func TestTheRepositoryIsNeverATemporaryFolder(t *testing.T) {
	f := newFixture(t, Settings{})
	f.settings.Repo, f.provisioned = filepath.Join(f.root, "tmp", "cache"), true
	f.open()
	source, named := f.write("tmp/cache/a.go", "x"), f.write("tmp/cache/cache.go", "x")
	cached := f.write("tmp/cache/.mypy_cache/a", "x")
	for _, path := range []string{source, named, cached} {
		f.unchanged(Replace, path)
	}
	f.allows(false, Replace, source, named)
	f.allows(true, Replace, cached)
	golden := filepath.Join(f.settings.Repo, "golden")
	f.unchanged(Create, golden)
	f.write("tmp/cache/golden", "x")
	f.open()
	f.allows(false, Replace, golden)
}

func TestTheNextCommandKnowsWhatTestsLeftUntilSomebodyChangesIt(t *testing.T) {
	f := newFixture(t, Settings{})
	dir := filepath.Join(f.root, "made")
	f.unchanged(Create, dir)
	left, edited := f.write("made/left", "x"), f.write("made/edited", "x")
	f.open()
	f.open()
	f.allows(true, Replace, left, edited)
	f.box.Close()
	f.box = nil
	added := f.write("made/added", "the user's")
	f.write("made/edited", "the user's")
	f.open()
	f.allows(true, Delete, left, dir)
	f.allows(true, Create, filepath.Join(dir, "new"))
	f.allows(false, Delete, edited, added)
	f.allows(false, Rename, dir)
}

func TestAServerMustBeAllowedOrProvisioned(t *testing.T) {
	f := newFixture(t, Settings{Connect: []string{
		"LocalHost:5432", "127.0.0.1:6379", "192.0.2.7:*", "*:443", "/sockets/pg", "@bus",
	}})
	f.allows(true, Connect, "127.0.0.1:5432", "[::1]:5432", "[::1]:6379", "192.0.2.7:1", "192.0.2.9:443")
	f.allows(true, Connect, "/sockets/pg/.s.5432", "@bus")
	f.allows(false, Connect, "127.0.0.1:5433", "192.0.2.8:5432", "127.0.0.2:6379", "/sockets/pg2", "@bus2")
	f.unchanged(Connect, "127.0.0.1:1000")
	f.provisioned = true
	f.unchanged(Connect, "127.0.0.1:2000")
	f.allows(true, Connect, "127.0.0.1:2000")
	f.allows(false, Connect, "127.0.0.1:1000")
	f.provisioned = false
	f.allows(false, Connect, "127.0.0.1:2000")
}

// Whatever changed code tries, in whatever order, it gains nothing over a file that was there before.
func TestChangedCodeTeachesNothing(t *testing.T) {
	ops := []Op{Append, Write, Replace, Delete, Rename, Link, Chmod}
	users := []string{"/tmp", "/tmp/notes", "/tmp/dir/notes", "/home/u/.cache/app/old", "/home/u/notes"}
	for seed := range uint64(20) {
		f, random := newFixture(t, Settings{}), rand.New(rand.NewPCG(seed, 0))
		for n := range 40 {
			fresh := filepath.Join(filepath.Dir(users[random.IntN(len(users))]), "new"+strings.Repeat("r", n))
			f.decide(random.IntN(2) == 0, Create, fresh)
			f.allows(false, ops[random.IntN(len(ops))], users[random.IntN(len(users))])
		}
	}
}

func TestAdviceGivesTheLinesThatAllowIt(t *testing.T) {
	t.Setenv("HOME", "/home/u/")
	needs := []Access{
		{Connect, "127.0.0.1:5432"}, {Write, `/home/u/a "b".db`}, {Append, `/home/u/a "b".db`}, {Connect, "/run/s"},
	}
	want := []string{`write = ["~/a \"b\".db"]`, `connect = ["/run/s", "127.0.0.1:5432"]`}
	if got := settingsFor(needs); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	got := Advice(append(needs, Access{Signal, "process 7"}))
	if !strings.Contains(got, Variable) || strings.Contains(got, "[sandbox]") {
		t.Errorf("no line allows a signal, but got %q", got)
	}
}
