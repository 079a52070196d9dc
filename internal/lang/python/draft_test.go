package python_test

import (
	"context"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/engine/enginetest"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// Each archive is a project. Its lines that start with "+" are those that the drafts add, for the mutants and the
// observed values in its comment.
func TestDraftsAreWrittenAsTheProjectWould(t *testing.T) {
	names, _ := filepath.Glob("testdata/draft-*.txtar")
	for _, name := range names {
		t.Run(layout.Stem(name), func(t *testing.T) { checkDrafts(t, name, func(text string) string { return text }) })
	}
	t.Run("saved on Windows", func(t *testing.T) {
		checkDrafts(t, "testdata/draft-unittest.txtar", func(text string) string {
			return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n")
		})
	})
}

func checkDrafts(t *testing.T, name string, save func(string) string) {
	text, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	archive := txtar.Parse(text)
	var given struct {
		Mutants []report.Mutant
		Values  map[string]string
	}
	if err := json.Unmarshal(archive.Comment, &given); err != nil {
		t.Fatal(err)
	}
	project, saved, want := "", layout.Variant{}, map[string]string{}
	for _, f := range archive.Files {
		before, after := "", ""
		for line := range strings.Lines(string(f.Data)) {
			if after += strings.TrimPrefix(line, "+"); !strings.HasPrefix(line, "+") {
				before += line
			}
		}
		if before != "" || after == "" {
			project += "-- " + f.Name + " --\n" + before
		}
		if want[f.Name] = after; before == after {
			delete(want, f.Name)
		} else if before != "" {
			const noEnd = "<no newline>\n"
			before, after = strings.TrimSuffix(before, noEnd), strings.TrimSuffix(after, noEnd)
			saved[f.Name], want[f.Name] = []byte(save(before)), save(after)
		}
	}
	withFiles(t, project, saved, func(e *engine.Engine) {
		writer := lang.Of("a.py").(lang.TestWriter)
		observe := func(context.Context, layout.Variant) (map[string]string, error) { return given.Values, nil }
		drafts, err := writer.Draft(t.Context(), e.Env(), given.Mutants, observe)
		if err != nil {
			t.Fatal(err)
		}
		drafts = slices.CompactFunc(drafts, func(a, b lang.Draft) bool { return a.Call == b.Call }) // the first choices
		written, err := writer.Write(e.Env(), drafts, lang.Final)
		if err != nil {
			t.Fatal(err)
		}
		enginetest.Same(t, strings.Join(slices.Sorted(maps.Keys(written)), " "), strings.Join(slices.Sorted(maps.Keys(want)), " "))
		for file, text := range written {
			enginetest.Same(t, string(text), want[file])
		}
	})
}
