package mutation

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/config"
)

func TestAVerdictIsKeyedOnTheBytesOfThisProgram(t *testing.T) {
	path, _ := os.Executable()
	program, _ := os.ReadFile(path)
	if got, err := ownDigest(); got != fmt.Sprintf("%x", sha256.Sum256(program)) || err != nil {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestAFileIsKnownByItsPathFromTheRootIfItIsInside(t *testing.T) {
	s := newScriptedRun(t)
	s.write("a", "")
	l := s.open()
	defer l.Close()
	d, outside := digester{pool: l, known: map[fileUse]string{}}, filepath.Join(t.TempDir(), "b")
	for path, want := range map[string]string{filepath.Join(s.root, "a"): "a", outside: outside} {
		u := d.use(path, true)
		if _, err := d.digest(u); u != (fileUse{want, true}) || err != nil {
			t.Errorf("%s is %+v: %v", path, u, err)
		}
	}
	// Only what is inside cannot change meanwhile.
	if _, kept := d.known[fileUse{"a", true}]; !kept || len(d.known) != 1 {
		t.Errorf("known: %v", d.known)
	}
}

func TestAFingerprintTellsHowEachTestHasFared(t *testing.T) {
	seen := map[string]string{}
	for fact, change := range map[string]func(*checkerFixture){
		"as it is": unchanged, "set aside": func(x *checkerFixture) { x.a.set(red) },
		"upset by switches": func(x *checkerFixture) { x.a.markPlain() },
		"it did not run":    func(x *checkerFixture) { x.a.ran = false },
	} {
		x := newScene()
		x.target = newScriptedRun(t).sample
		change(x)
		key, err := x.fingerprint(x.s)
		if other, same := seen[key]; same || err != nil {
			t.Errorf("%s is as %s: %v", fact, other, err)
		}
		seen[key] = fact
	}
}

func TestOnlyASetupOrAResetCouldReadAnything(t *testing.T) {
	with := func(s config.Suite) func(*checkerFixture) {
		return func(x *checkerFixture) { x.s.fixture, x.Fixtures.Suites = 0, []config.Suite{s} }
	}
	holdFacts(t, func(x *checkerFixture) bool { return x.hasCommands(x.s) }, []fact[bool]{
		{"no suite", unchanged, false}, {"a teardown", with(config.Suite{Teardown: "x"}), false},
		{"a reset", with(config.Suite{Reset: "x"}), true},
	})
}
