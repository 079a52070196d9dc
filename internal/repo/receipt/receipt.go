// Package receipt keeps the record of what checks did, and on which bytes.
//
// Each receipt is one JSON file that is never changed, so writers need no lock,
// and stores are merged by copying. Its name repeats what a reader selects by,
// so that one listing of the folder stands in for an index, and ends with a sum
// of its bytes. A file that does not have the name that its bytes give is damaged.
package receipt

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// Version is that of the format.
const Version = 1

// An Outcome is what came of one run, or stands in for one.
type Outcome string

const (
	Passed   Outcome = "passed"
	Failed   Outcome = "failed"
	Empty    Outcome = "empty"
	Void     Outcome = "void" // the run was cut off, or its files changed under it
	Skipped  Outcome = "skipped"
	Attested Outcome = "attested"
)

// A Definition is the part of a check that can change the result of one run.
type Definition struct {
	Run        string   `json:"run,omitempty"`
	Manual     string   `json:"manual,omitempty"`
	Clean      bool     `json:"clean"`
	CountTests bool     `json:"count_tests"`
	Inputs     []string `json:"inputs,omitempty"`
	Binds      string   `json:"binds"`
}

// A Receipt records one run of a check, a skip, an attestation or a review.
type Receipt struct {
	Version    int        `json:"version"`
	Check      string     `json:"check"`
	Definition Definition `json:"definition"`
	// Key is a SHA-256 over the definition and all that the check is bound to.
	Key    string `json:"key"`
	Tree   string `json:"tree"`
	Commit string `json:"commit"` // HEAD at the time, whose tree may be another
	// Order is the time of writing in nanoseconds, or more where the clock has gone back.
	Order   int64   `json:"order"`
	Outcome Outcome `json:"outcome"`
	report.Evidence
	Note string `json:"note,omitempty"` // why it has that outcome
	// Review is set if it records a review. Its check is then [Reviews].
	Review *Review `json:"review,omitempty"`
}

// Ended returns when the run was over.
func (r Receipt) Ended() time.Time {
	return r.Started.Add(time.Duration(r.Seconds * float64(time.Second)))
}

// An Entry is a receipt's file, and what its name says. That is a claim until the file is read.
type Entry struct {
	Name, Dir string
	Order     int64
	Outcome   Outcome

	check, key, tree string // cut short
}

const (
	suffix    = ".receipt.json"
	keyDigits = 32
)

// IsFile reports whether a path is named as a receipt is.
func IsFile(path string) bool {
	if !strings.HasSuffix(path, suffix) {
		return false
	}
	_, ok := parse(path[strings.LastIndexByte(path, '/')+1:])
	return ok
}

// Exclude removes the exported receipts from a list of files. Those may lie in the tree that they are about.
func Exclude(files []workspace.File) []workspace.File {
	return slices.DeleteFunc(files, func(f workspace.File) bool { return IsFile(f.Path) })
}

func checkID(name string) string { return fmt.Sprintf("%.6x", sha256.Sum256([]byte(name))) }

// Is reports whether the entry is about the bytes and the definition that a key stands for.
func (e Entry) Is(key string) bool { return e.key == key[:keyDigits] }

// Tree returns the start of the id of the tree that it was made on.
func (e Entry) Tree() string { return e.tree }

func (r Receipt) name(text []byte) string {
	return fmt.Sprintf("%019d-%s-%s-%.*s-%s-%.8x%s",
		r.Order, checkID(r.Check), r.Outcome, keyDigits, r.Key, workspace.ShortID(r.Tree), sha256.Sum256(text), suffix)
}

func parse(name string) (e Entry, ok bool) {
	parts := strings.Split(name, "-")
	if len(parts) != 6 || len(parts[3]) != keyDigits {
		return e, false
	}
	order, err := strconv.ParseInt(parts[0], 10, 64)
	e = Entry{Name: name, Order: order, check: parts[1], Outcome: Outcome(parts[2]), key: parts[3], tree: parts[4]}
	return e, err == nil
}

func (r Receipt) encode() []byte {
	text, _ := json.MarshalIndent(r, "", "  ") // it has only strings, numbers and a time of this era
	return append(text, '\n')
}

func decode(name string, text []byte) (r Receipt, err error) {
	err = json.Unmarshal(text, &r)
	switch {
	case r.Version > Version:
		return Receipt{}, fmt.Errorf("it has version %d, and needs a newer plumbline", r.Version)
	case err != nil || r.Version < 1:
		return Receipt{}, errors.New("it is cut short or garbled")
	case r.name(text) != name:
		return Receipt{}, errors.New("it does not match its name's checksum")
	}
	return r, nil
}
