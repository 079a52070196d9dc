package suggest

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/plumbline-dev/plumbline/internal/lang/layout"
)

func TestAPatchOnlyAddsAndGitAppliesIt(t *testing.T) {
	dir := t.TempDir()
	line := rapid.SampledFrom([]string{"}\n", "\n", "a\n", "b\r\n", "--- a/x\n", "\té\n"})
	rapid.Check(t, func(t *rapid.T) {
		old := rapid.SliceOfN(line, 1, 12).Draw(t, "old")
		now := slices.Clone(old)
		for _, added := range rapid.SliceOfN(line, 1, 8).Draw(t, "added") {
			now = slices.Insert(now, rapid.IntRange(0, len(now)).Draw(t, "at"), added)
		}
		end := rapid.SampledFrom([]string{"", "no newline"}).Draw(t, "end")
		before, after := []byte(strings.Join(old, "")+end), []byte(strings.Join(now, "")+end)
		patch := patchOf(layout.Variant{"a test": before}, layout.Variant{"a test": after})
		if _, hunks, _ := strings.Cut(patch, "\n@@"); strings.Contains(hunks, "\n-") {
			t.Fatalf("it removes a line:\n%s", patch)
		}
		path := filepath.Join(dir, "a test")
		if err := os.WriteFile(path, before, 0o600); err != nil {
			t.Fatal(err)
		}
		apply := exec.Command("git", "apply")
		apply.Dir, apply.Stdin = dir, strings.NewReader(patch)
		if out, err := apply.CombinedOutput(); err != nil {
			t.Fatalf("%s\n%s", out, patch)
		}
		if got, _ := os.ReadFile(path); string(got) != string(after) {
			t.Fatalf("got %q, want %q, from\n%s", got, after, patch)
		}
	})
}

func TestAChangedLineIsNoAddition(t *testing.T) {
	for before, after := range map[string]string{
		"a\nb\n": "b\na\n", "a\n": "a \n", "a\r\n": "a\n", "last": "last\nmore\n", "a\na\n": "a\nb\n",
	} {
		if _, onlyAdds := additions([]byte(before), []byte(after)); onlyAdds {
			t.Errorf("%q to %q only adds", before, after)
		}
	}
}

func TestANewTestIsOneAdditionThoughItEndsLikeTheOldOne(t *testing.T) {
	added, _ := additions([]byte("f {\n}\n\nh {\n}\n"), []byte("f {\n}\n\ng {\n}\n\nh {\n}\n"))
	if len(added) != 1 || added[0].New != "g {\n}\n\n" {
		t.Errorf("got %q", added)
	}
}
