package accepted

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/report"
)

func rootWith(t *testing.T, text string) string {
	root := t.TempDir()
	err := errors.Join(os.Mkdir(filepath.Join(root, Dir), 0o700),
		os.WriteFile(filepath.Join(root, Path), []byte(text), 0o600))
	if err != nil {
		t.Fatal(err)
	}
	return root
}

func TestALineThatIsNoEntryIsAUsageError(t *testing.T) {
	lines := []string{"<<<<<<< HEAD", "{", `{"id":"a","reason":"r"}`, `{"id":"a","file":"f","reason":" "}`}
	for _, line := range lines {
		_, err := Read(rootWith(t, line))
		if _, usage := errors.AsType[*report.UsageError](err); !usage {
			t.Errorf("%s: got %v", line, err)
		}
	}
}

func TestAnUpdateSortsAndKeepsUnknownFields(t *testing.T) {
	const kept = `{"file":"z","id":"1","reason":"r","later":true}` + "\n"
	root := rootWith(t, kept+`{"file":"a","id":"2","reason":"r"}`+"\n"+`{"file":"a","id":"3","reason":"old"}`)
	add := []Entry{{File: "a", ID: "3", Reason: "a<b"}}
	wrote, err := Update(root, filepath.Join(t.TempDir(), "lock"), add, []string{"2"})
	if err != nil || !slices.Equal(wrote, []string{Attributes, Path}) {
		t.Fatal(wrote, err)
	}
	const want = `{"file":"a","function":"","id":"3","operator":"","change":"","reason":"a<b"}` + "\n" + kept
	if got, err := os.ReadFile(filepath.Join(root, Path)); string(got) != want {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestOnlyARegisteredKindIsReadFromAnIDOrAReason(t *testing.T) {
	RegisterKind("some-kind")
	got := []string{
		KindOf("some-kind-01234567"), KindOf("evidence-01234567"), KindOf("other-01234567"), KindOf("3f9a1c"),
		Scope("some-kind: it is meant"), Scope("note: it is meant"), Scope("some-kind"),
	}
	if !slices.Equal(got, []string{"some-kind", EvidencePrefix, "", "", "some-kind", "", ""}) {
		t.Errorf("got %q", got)
	}
}
