// Package accepted reads and writes the file of mutants that may survive, and of findings that may stay.
//
// It is made to merge: each line is one JSON object that stands by itself, the
// lines are sorted, and a .gitattributes beside it has git keep both sides.
package accepted

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2/maybe"

	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/textfile"
)

// Where the file is, from the repository's root.
const (
	Dir        = ".plumbline"
	Path       = Dir + "/accepted.jsonl"
	Attributes = Dir + "/.gitattributes"
)

// An Entry accepts one mutant or finding. The id decides which; the rest is for people,
// and for telling whether a run should have met it.
type Entry struct {
	File     string `json:"file"`
	Function string `json:"function"`
	ID       string `json:"id"`
	Operator string `json:"operator"`
	Change   string `json:"change"`
	Reason   string `json:"reason"`
	// Was is "uncovered" or "no-distinguishing-input" if the mutant differed in no test when it was accepted.
	Was string `json:"was,omitempty"`
	// Base is the commit that the change started from, for a finding about one.
	// It tells a new acceptance from one that has landed.
	Base string `json:"base,omitempty"`

	Line int    `json:"-"`
	text []byte // as it was read, with any fields that are unknown here
}

// Differs returns the entry of a mutant that is now known to differ in some test.
func (e Entry) Differs() Entry {
	e.Was, e.text = "", nil
	return e
}

// Read returns the entries. A line that is not one is a [*report.UsageError].
func Read(root string) ([]Entry, error) {
	return ReadWith(func(file string) ([]byte, error) { return os.ReadFile(filepath.Join(root, file)) })
}

// ReadWith is Read with another way to read a file of the repository.
func ReadWith(read func(file string) ([]byte, error)) ([]Entry, error) {
	text, err := read(Path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, report.Usagef("%v", err)
	}
	var entries []Entry
	for i, line := range bytes.Split(textfile.Decode(text), []byte("\n")) {
		e := Entry{Line: i + 1, text: bytes.TrimSpace(line)}
		if len(e.text) == 0 {
			continue
		}
		switch err := json.Unmarshal(e.text, &e); {
		case bytes.HasPrefix(e.text, []byte("<<<<<<<")):
			return nil, report.Usagef("%s:%d: a merge conflict; keep the lines of both sides", Path, e.Line)
		case err != nil:
			return nil, report.Usagef("%s:%d: each line must be one JSON object, in UTF-8: %v", Path, e.Line, err)
		case e.ID == "" || e.File == "":
			return nil, report.Usagef("%s:%d: an id and a file are needed; plumbline accept writes them", Path, e.Line)
		case strings.TrimSpace(e.Reason) == "":
			return nil, report.Usagef("%s:%d: mutant %s needs a reason", Path, e.Line, e.ID)
		}
		entries = append(entries, e)
	}
	return entries, nil
}

// Update adds entries, each in place of any with its id, and removes those with
// the given ids. It returns the files that it wrote. Lock is a file that keeps
// two updates apart.
func Update(root, lock string, add []Entry, remove []string) (wrote []string, err error) {
	guard := flock.New(lock)
	if err := errors.Join(os.MkdirAll(filepath.Dir(lock), 0o777), guard.Lock()); err != nil {
		return nil, err
	}
	defer guard.Close()
	entries, err := Read(root)
	if err != nil {
		return nil, err
	}
	gone := map[string]bool{}
	for _, id := range remove {
		gone[id] = true
	}
	for _, e := range add {
		gone[e.ID] = true
	}
	entries = append(slices.DeleteFunc(entries, func(e Entry) bool { return gone[e.ID] }), add...)
	slices.SortStableFunc(entries, func(a, b Entry) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Function, b.Function), cmp.Compare(a.ID, b.ID))
	})
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	for _, e := range entries {
		if e.text != nil {
			text.WriteString(string(e.text) + "\n")
		} else if err := encoder.Encode(e); err != nil {
			return nil, err
		}
	}
	if err := os.MkdirAll(filepath.Join(root, Dir), 0o777); err != nil {
		return nil, err
	}
	if _, err := os.Lstat(filepath.Join(root, Attributes)); err != nil {
		const keepBothSides = "accepted.jsonl merge=union\n"
		if err := os.WriteFile(filepath.Join(root, Attributes), []byte(keepBothSides), 0o644); err != nil {
			return nil, err
		}
		wrote = append(wrote, Attributes)
	}
	return append(wrote, Path), maybe.WriteFile(filepath.Join(root, Path), text.Bytes(), 0o644)
}
