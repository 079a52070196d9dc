package js_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/plumbline-dev/plumbline/internal/engine/enginetest"
	"github.com/plumbline-dev/plumbline/internal/lang/interpreted"
	"github.com/plumbline-dev/plumbline/internal/lang/js/babel"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

var changeComment = regexp.MustCompile(`(?m)^(.*)//~ (.*?) ~ ?(.*?) ~ (.*)$`)

// A wantedSearch is what a comment in testdata/search.txtar expects.
type wantedSearch struct{ code, want string }

// jobsIn writes the changed files that the comments of an archive describe.
func jobsIn(t *testing.T, archive *txtar.Archive, dir string) (jobs []interpreted.Job, wanted []wantedSearch) {
	for _, f := range archive.Files {
		text := string(f.Data)
		for _, m := range changeComment.FindAllStringSubmatch(text, -1) {
			line := strings.Replace(m[0], m[2], m[3], 1)
			c := interpreted.Change{File: f.Name, Changed: filepath.Join(dir, fmt.Sprint("changed-", len(jobs)))}
			if err := os.WriteFile(c.Changed, []byte(strings.Replace(text, m[0], line, 1)), 0o600); err != nil {
				t.Fatal(err)
			}
			job := interpreted.Job{ID: len(jobs), Changes: []interpreted.Change{c}, TestFiles: []string{"src/all.test.ts"}}
			jobs, wanted = append(jobs, job), append(wanted, wantedSearch{strings.TrimSpace(m[1]), m[4]})
		}
	}
	return jobs, wanted
}

func TestTheSearchFindsWitnessesAndClaimsNoMoreThanItKnows(t *testing.T) {
	enginetest.Needs(t, "node")
	archive, err := txtar.ParseFile("testdata/search.txtar")
	if err != nil {
		t.Fatal(err)
	}
	root, dir := t.TempDir(), t.TempDir()
	files, err := txtar.FS(archive)
	jobs, wanted := jobsIn(t, archive, dir)
	request := interpreted.Search{Root: root, Effort: 1, Answers: filepath.Join(dir, "answers"), Jobs: jobs}
	err = errors.Join(err, os.CopyFS(root, files), os.CopyFS(dir, os.DirFS("search")), babel.Unpack(dir))
	if err := errors.Join(err, interpreted.WriteJSON(filepath.Join(dir, "search.json"), request)); err != nil {
		t.Fatal(err)
	}
	output := enginetest.Sh(t, dir, "node search.cjs && grep done answers")
	for i, line := range strings.SplitN(strings.TrimSpace(output), "\n", len(jobs)) {
		var answer struct {
			mutant.Evidence
			Error string
		}
		if err := json.Unmarshal([]byte(line), &answer); err != nil || answer.Error != "" {
			t.Fatal(wanted[i].code, err, answer.Error)
		}
		got := "nothing"
		if w := answer.Witness; w != nil {
			got = w.Call + " => " + w.Got + " | " + w.Mutated
		} else if answer.Tried > 0 {
			got = "thorough"
		}
		if !regexp.MustCompile(wanted[i].want).MatchString(got) {
			t.Errorf("%s\n got %s\nwant %s", wanted[i].code, got, wanted[i].want)
		}
	}
	if answered := strings.Count(output, `"done"`); answered != len(jobs) {
		t.Errorf("%d of %d jobs have an answer", answered, len(jobs))
	}
	if _, err := os.Stat(filepath.Join(dir, "written")); err == nil {
		t.Error("a call has written a file")
	}
}
