package sandbox

import (
	"bytes"
	"encoding/json"
	"io"
	"math"
	"os"
)

// A kind is a sort of fact. Besides these, each [Op] is one: changed code may do it, as the unchanged tests have.
type kind string

const (
	created      kind = "created"       // tests made this file or folder, and so all that is in it
	leftBehind   kind = "left-behind"   // tests made it during an earlier command, and nobody has changed it since
	usersOwn     kind = "users-own"     // a file of the user's has been here, so tests may only be putting it back
	createsIn    kind = "creates-in"    // the unchanged tests make files in this folder
	cacheRoot    kind = "cache-root"    // they write somewhere in this cache
	backedUp     kind = "backed-up"     // it is a temporary file that was there before, and there is a copy of it
	needsRestore kind = "needs-restore" // changed code has used such a file
	serves       kind = "serves"        // tests listen on this socket
)

// A fact is one line of a journal.
type fact struct {
	Kind   kind
	Target string
}

// journalPrefix starts the name of a journal's file.
const journalPrefix = "journal-"

// A journal is a file of facts that several processes append to.
type journal struct {
	path  string
	file  *os.File
	read  int64
	facts map[fact]bool
}

func openJournal(path string) (*journal, error) {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_APPEND, 0)
	return &journal{path: path, file: file, facts: map[fact]bool{}}, err
}

// readJournal returns all the facts of a journal that nobody adds to any more.
func readJournal(path string) (*journal, error) {
	j, err := openJournal(path)
	if err != nil {
		return nil, err
	}
	defer j.file.Close()
	return j, j.catchUp()
}

// catchUp reads what has been added since the last call.
func (j *journal) catchUp() error {
	text, err := io.ReadAll(io.NewSectionReader(j.file, j.read, math.MaxInt64-j.read))
	text = text[:bytes.LastIndexByte(text, '\n')+1]
	for line := range bytes.Lines(text) {
		var f fact
		if err := json.Unmarshal(line, &f); err != nil {
			return err
		}
		j.facts[f] = true
	}
	j.read += int64(len(text))
	return err
}

func (j *journal) has(k kind, target string) bool { return j.facts[fact{k, target}] }

func (j *journal) add(facts ...fact) error {
	var lines bytes.Buffer
	for _, f := range facts {
		if !j.facts[f] {
			j.facts[f] = true
			_ = json.NewEncoder(&lines).Encode(f) // it is only text
		}
	}
	if lines.Len() == 0 {
		return nil
	}
	_, err := j.file.Write(lines.Bytes()) // at once, so that no other process's lines come between
	return err
}
