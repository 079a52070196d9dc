package sandbox

import (
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// A world is a command's sandbox, with a folder for real files.
type world struct {
	*testing.T
	root        string
	settings    Settings
	box         *Sandbox
	provisioned bool
}

func newWorld(t *testing.T, settings Settings) *world {
	settings.Slot = filepath.Join(t.TempDir(), "slot")
	w := &world{T: t, root: RealPath(t.TempDir()), settings: settings}
	w.open()
	t.Cleanup(func() { w.box.Close() })
	return w
}

// open starts the next command.
func (w *world) open() {
	var err error
	w.box.Close()
	if w.box, err = Open(w.settings); err != nil {
		w.Fatal(err)
	}
}

// write makes a file in the world's folder, and returns its path.
func (w *world) write(name, text string) string {
	path := filepath.Join(w.root, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		w.Fatal(err)
	} else if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		w.Fatal(err)
	}
	return path
}

// decide uses rules of its own, as another worker would.
func (w *world) decide(changed bool, op Op, target string) bool {
	var r Rules
	if err := r.Begin(*w.box.Policy(changed, w.provisioned, "/copy")); err != nil {
		w.Fatal(err)
	}
	defer r.journal.file.Close()
	allowed, err := r.Decide(Access{op, target})
	if err != nil {
		w.Fatal(err)
	}
	return allowed
}

func (w *world) unchanged(op Op, target string) { w.decide(false, op, target) }

func (w *world) allows(want bool, op Op, targets ...string) {
	w.Helper()
	for _, target := range targets {
		if got := w.decide(true, op, target); got != want {
			w.Errorf("%s %s: allowed is %v", op, target, got)
		}
	}
}

func TestTheCopyAndTheConfiguredFoldersAreWritable(t *testing.T) {
	w := newWorld(t, Settings{Write: []string{"/data/models", "relative"}})
	w.allows(true, Delete, "/copy", "/copy/a/b", "/data/models/big")
	w.allows(false, Delete, "/copy2/a", "/data/models.txt", "/data", "relative/a")
}

func TestFilesAreCreatedOnlyWhereTheUnchangedTestsDo(t *testing.T) {
	w := newWorld(t, Settings{})
	w.allows(false, Create, "/srv/a")
	w.unchanged(Create, "/srv/a")
	w.allows(true, Create, "/srv/b", "/srv/a/deep/er")
	w.allows(true, Delete, "/srv/a", "/srv/b", "/srv/a/deep")
	w.allows(false, Create, "/srv/other/a", "/a")
	w.allows(false, Delete, "/srv/other", "/srv")
}

func TestACacheInUseTakesNewFilesAndKeepsItsOld(t *testing.T) {
	w := newWorld(t, Settings{})
	w.unchanged(Create, "/home/u/.cache/app/3f/entry")
	w.allows(true, Create, "/home/u/.cache/app/9a/entry")
	w.allows(true, Touch, "/home/u/.cache/app/00/old")
	w.allows(false, Delete, "/home/u/.cache/app/00/old")
	w.allows(false, Create, "/home/u/.cache/other/entry")
}

func TestAFileOfTheUsersStaysTheirsWhateverTheUnchangedTestsDo(t *testing.T) {
	w := newWorld(t, Settings{})
	const settings = "/home/u/.apprc"
	w.unchanged(Rename, settings)
	w.unchanged(Create, settings)
	for _, op := range []Op{Replace, Append, Delete, Rename} {
		w.unchanged(op, settings)
		w.allows(false, op, settings)
	}
}

func TestATemporaryFileThatWasThereIsOnlyLent(t *testing.T) {
	w := newWorld(t, Settings{})
	fixed, log, lock := w.write("fixed", "before"), w.write("app.out", "x"), w.write("lock", "")
	read, written := w.write("read.db", "rows"), w.write("written.db", "rows")
	w.unchanged(Replace, fixed)
	emptied := w.write("emptied.out", "lines")
	w.unchanged(Append, log)
	w.unchanged(Append, emptied)
	for _, path := range []string{lock, read, written} {
		w.unchanged(Write, path)
	}
	w.write("written.db", "more rows")
	w.unchanged(Create, written+"-journal")
	w.allows(true, Delete, fixed)
	w.allows(true, Append, log, emptied)
	w.allows(true, Write, lock, written)
	w.allows(false, Write, read)
	w.allows(false, Replace, log, w.write("beside", "x"))

	w.write("app.out", "x and more")
	w.write("emptied.out", "")
	w.write("written.db-journal", "half a transaction")
	if err := errors.Join(os.Remove(fixed), w.box.PutBack()); err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]string{fixed: "before", written: "rows", written + "-journal": "", log: "x and more", emptied: "lines"} {
		if got, _ := os.ReadFile(path); string(got) != want {
			t.Errorf("%s holds %q, want %q", path, got, want)
		}
	}
}

func TestAHomeFolderIsNeverTemporaryNorProvisioned(t *testing.T) {
	w := newWorld(t, Settings{})
	t.Setenv("HOME", w.root)
	settings := w.write("tmp/.app/settings.json", "x")
	for w.open(); changeTime(mustStat(t, settings)) >= w.box.common.Started; { // the clock has long ticks
		w.open()
	}
	w.provisioned = true
	w.unchanged(Replace, settings)
	w.unchanged(Replace, w.write("tmp/.app/settings.json", "y"))
	w.allows(false, Replace, settings)
	madeBySetup := w.write("worker0.db", "x")
	w.unchanged(Write, madeBySetup)
	w.allows(true, Write, madeBySetup)
}

func mustStat(t *testing.T, path string) os.FileInfo {
	info, err := os.Stat(path)
	if err != nil {
		t.Fatal(err)
	}
	return info
}

func TestTheRepositoryIsNeverATemporaryFolder(t *testing.T) {
	w := newWorld(t, Settings{})
	w.settings.Repo, w.provisioned = filepath.Join(w.root, "tmp", "cache"), true
	w.open()
	source, named, cached := w.write("tmp/cache/a.go", "x"), w.write("tmp/cache/cache.go", "x"), w.write("tmp/cache/.mypy_cache/a", "x")
	for _, path := range []string{source, named, cached} {
		w.unchanged(Replace, path)
	}
	w.allows(false, Replace, source, named)
	w.allows(true, Replace, cached)
	golden := filepath.Join(w.settings.Repo, "golden")
	w.unchanged(Create, golden)
	w.write("tmp/cache/golden", "x")
	w.open()
	w.allows(false, Replace, golden)
}

func TestTheNextCommandKnowsWhatTestsLeftUntilSomebodyChangesIt(t *testing.T) {
	w := newWorld(t, Settings{})
	dir := filepath.Join(w.root, "made")
	w.unchanged(Create, dir)
	left, edited := w.write("made/left", "x"), w.write("made/edited", "x")
	w.open()
	w.open()
	w.allows(true, Replace, left, edited)
	w.box.Close()
	w.box = nil
	added := w.write("made/added", "the user's")
	w.write("made/edited", "the user's")
	w.open()
	w.allows(true, Delete, left, dir)
	w.allows(true, Create, filepath.Join(dir, "new"))
	w.allows(false, Delete, edited, added)
	w.allows(false, Rename, dir)
}

func TestAServerMustBeAllowedOrProvisioned(t *testing.T) {
	w := newWorld(t, Settings{Connect: []string{"LocalHost:5432", "127.0.0.1:6379", "192.0.2.7:*", "*:443", "/sockets/pg", "@bus"}})
	w.allows(true, Connect, "127.0.0.1:5432", "[::1]:5432", "[::1]:6379", "192.0.2.7:1", "192.0.2.9:443", "/sockets/pg/.s.5432", "@bus")
	w.allows(false, Connect, "127.0.0.1:5433", "192.0.2.8:5432", "127.0.0.2:6379", "/sockets/pg2", "@bus2")
	w.unchanged(Connect, "127.0.0.1:1000")
	w.provisioned = true
	w.unchanged(Connect, "127.0.0.1:2000")
	w.allows(true, Connect, "127.0.0.1:2000")
	w.allows(false, Connect, "127.0.0.1:1000")
	w.provisioned = false
	w.allows(false, Connect, "127.0.0.1:2000")
}

// Whatever changed code tries, in whatever order, it gains nothing over a file that was there before.
func TestChangedCodeTeachesNothing(t *testing.T) {
	ops := []Op{Append, Write, Replace, Delete, Rename, Link, Chmod}
	users := []string{"/tmp", "/tmp/notes", "/tmp/dir/notes", "/home/u/.cache/app/old", "/home/u/notes"}
	for seed := range uint64(20) {
		w, random := newWorld(t, Settings{}), rand.New(rand.NewPCG(seed, 0))
		for n := range 40 {
			fresh := filepath.Join(filepath.Dir(users[random.IntN(len(users))]), "new"+strings.Repeat("r", n))
			w.decide(random.IntN(2) == 0, Create, fresh)
			w.allows(false, ops[random.IntN(len(ops))], users[random.IntN(len(users))])
		}
	}
}

func TestAdviceGivesTheLinesThatAllowIt(t *testing.T) {
	t.Setenv("HOME", "/home/u")
	needs := []Access{{Connect, "127.0.0.1:5432"}, {Write, `/home/u/a "b".db`}, {Append, `/home/u/a "b".db`}, {Connect, "/run/s"}}
	if got, want := settingsFor(needs), []string{`write = ["~/a \"b\".db"]`, `connect = ["/run/s", "127.0.0.1:5432"]`}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if got := Advice(append(needs, Access{Signal, "process 7"})); !strings.Contains(got, Variable) || strings.Contains(got, "[sandbox]") {
		t.Errorf("no line allows a signal, but got %q", got)
	}
}
