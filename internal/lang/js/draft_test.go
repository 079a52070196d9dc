package js_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/engine/enginetest"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/interpreted"
	"github.com/plumbline-dev/plumbline/internal/lang/js"
	"github.com/plumbline-dev/plumbline/internal/lang/js/babel"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

type missed struct {
	mutant.Mutant
	Witness *mutant.Witness `json:"witness"`
	Tests   []string        `json:"tests"`
}

// withoutAdditions takes the lines that start with "+" out of an archive, and returns each test file with them.
// A file that has no others is not there yet. One whose name says so is saved as on Windows.
func withoutAdditions(archive *txtar.Archive) (want layout.Variant, tests []string) {
	want = layout.Variant{}
	for i, f := range archive.Files {
		var before, after []byte
		for line := range bytes.Lines(f.Data) {
			if !bytes.HasPrefix(line, []byte("+")) {
				before = append(before, line...)
			}
			after = append(after, bytes.TrimPrefix(line, []byte("+"))...)
		}
		if strings.Contains(f.Name, "windows") {
			saved := func(text []byte) []byte {
				return []byte("\ufeff" + strings.ReplaceAll(strings.TrimSpace(string(text)), "\n", "\r\n"))
			}
			before, after = saved(before), saved(after)
		}
		if archive.Files[i].Data = before; strings.Contains(f.Name, ".test.") {
			if want[f.Name] = after; before != nil {
				tests = append(tests, f.Name)
			}
		}
	}
	archive.Files = slices.DeleteFunc(archive.Files, func(f txtar.File) bool { return f.Data == nil })
	return want, tests
}

func TestDraftsLookLikeTheTestsAroundThem(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/write.txtar")
	if err != nil {
		t.Fatal(err)
	}
	want, tests := withoutAdditions(archive)
	root, all := search(t, archive, func(file string) []string {
		isElsewhere := func(test string) bool { return path.Dir(test) != path.Dir(file) }
		return slices.DeleteFunc(slices.Clone(tests), isElsewhere)
	})
	request := struct {
		Root      string   `json:"root"`
		TestFiles []string `json:"test_files"`
		Missed    []missed `json:"missed"`
	}{Root: root, TestFiles: tests}
	for i, s := range all {
		m := mutant.Mutant{ID: fmt.Sprint(i), File: s.file, Function: s.want, Original: s.old}
		if request.Missed = append(request.Missed, missed{m, s.answer.Witness, []string{}}); s.answer.Witness == nil {
			t.Errorf("%s has no witness", s.code)
		}
	}
	dir := t.TempDir()
	err = errors.Join(os.CopyFS(dir, os.DirFS("search")), os.CopyFS(dir, os.DirFS("write")), babel.Unpack(dir))
	if err := errors.Join(err, interpreted.WriteJSON(filepath.Join(dir, "request.json"), request)); err != nil {
		t.Fatal(err)
	}
	drafts, faults, err := js.DraftsIn([]byte(enginetest.Sh(t, dir, "node write.cjs && cat answer.json")))
	if err != nil || len(faults) > 0 {
		t.Fatal(err, faults)
	}
	tree := layout.New(root, slices.Sorted(slices.Values(tests)), config.Config{})
	written, err := js.New().Write(&lang.Env{Layout: tree}, drafts, lang.Final)
	if err != nil {
		t.Fatal(err)
	}
	for file, text := range written {
		if want[file] == nil {
			t.Errorf("%s is written:\n%s", file, text)
		}
	}
	for file, text := range want {
		if got := tree.With(written).Text(file); !bytes.Equal(got, text) {
			t.Errorf("%s is\n%s\nwant\n%s", file, got, text)
		}
	}
}
