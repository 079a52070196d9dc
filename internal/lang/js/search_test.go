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

// A wantedSearch is what a comment in an archive expects, and what the search has answered.
type wantedSearch struct {
	file, code, old, want string
	answer                searched
}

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
			job := interpreted.Job{ID: len(jobs), Changes: []interpreted.Change{c}}
			jobs = append(jobs, job)
			wanted = append(wanted, wantedSearch{file: f.Name, code: strings.TrimSpace(m[1]), old: m[2], want: m[4]})
		}
	}
	return jobs, wanted
}

// A searched is the answer to one job.
type searched struct {
	mutant.Evidence
	Error string
}

// search lays out an archive, and searches for the changes in its comments.
func search(t *testing.T, archive *txtar.Archive, tests func(file string) []string) (root string, all []wantedSearch) {
	enginetest.Needs(t, "node")
	root, dir := t.TempDir(), t.TempDir()
	files, err := txtar.FS(archive)
	jobs, all := jobsIn(t, archive, dir)
	for i := range jobs {
		jobs[i].TestFiles = tests(all[i].file)
	}
	request := interpreted.Search{Root: root, Effort: 1, Answers: filepath.Join(dir, "answers"), Jobs: jobs}
	err = errors.Join(err, os.CopyFS(root, files), os.CopyFS(dir, os.DirFS("search")), babel.Unpack(dir))
	if err := errors.Join(err, interpreted.WriteJSON(filepath.Join(dir, "search.json"), request)); err != nil {
		t.Fatal(err)
	}
	lines := strings.Split(strings.TrimSpace(enginetest.Sh(t, dir, "node search.cjs && grep done answers")), "\n")
	if len(lines) != len(jobs) {
		t.Fatalf("%d of %d jobs have an answer", len(lines), len(jobs))
	}
	for i, line := range lines {
		if err := json.Unmarshal([]byte(line), &all[i].answer); err != nil || all[i].answer.Error != "" {
			t.Fatal(all[i].code, err, all[i].answer.Error)
		}
	}
	if _, err := os.Stat(filepath.Join(dir, "written")); err == nil {
		t.Error("a call has written a file")
	}
	return root, all
}

func TestTheSearchFindsWitnessesAndClaimsNoMoreThanItKnows(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/search.txtar")
	if err != nil {
		t.Fatal(err)
	}
	_, all := search(t, archive, func(string) []string { return []string{"src/all.test.ts"} })
	for _, s := range all {
		got := "nothing"
		if w := s.answer.Witness; w != nil {
			got = w.Call + " => " + w.Got + " | " + w.Mutated
		} else if s.answer.Tried > 0 {
			got = "thorough"
		}
		if crash := s.answer.Crash; crash != nil {
			got += ", but " + crash.Result()
		}
		isSurplus := s.answer.Crash != nil && !strings.Contains(s.want, ", but ")
		if isSurplus || !regexp.MustCompile(s.want).MatchString(got) {
			t.Errorf("%s\n got %s\nwant %s", s.code, got, s.want)
		}
	}
}
