package receipt

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/google/renameio/v2/maybe"

	"github.com/plumbline-dev/plumbline/internal/config/secret"
	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// A Store is a folder of receipts, with any others that are read beside them. It is not safe for concurrent use,
// but any number of processes can use one folder.
type Store struct {
	home    string
	byCheck map[string][]Entry
	// Damaged holds what was wrong with each file that could not be read, by its path.
	Damaged map[string]error
	// Secrets are blanked in what is stored. At first they are only those that have a known shape.
	Secrets *secret.Set
}

// CheckFrom returns a [*report.UsageError] if a folder of --from is missing. Its message ends with the advice.
func CheckFrom(from []string, advice string) error {
	for _, dir := range from {
		if info, err := os.Stat(dir); err != nil || !info.IsDir() {
			return report.Usagef("--from %s: there is no such folder%s", dir, advice)
		}
	}
	return nil
}

// Load opens a repository's store, with the folders of --from and the project's secrets.
func Load(repo workspace.Repo, from []string) (*Store, error) {
	home, err := repo.StoreDir()
	if err != nil {
		return nil, err
	}
	s, err := Open(home, from...)
	if err != nil {
		return nil, fmt.Errorf("cannot read the receipts: %w", err)
	}
	s.Secrets = secret.Load(repo.Root)
	return s, nil
}

// Open lists the receipts of the store in a folder, and those in the other folders at any depth.
func Open(home string, others ...string) (*Store, error) {
	s := &Store{home: home, byCheck: map[string][]Entry{}, Damaged: map[string]error{}, Secrets: &secret.Set{}}
	if err := s.list(s.dir()); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for _, dir := range others {
		if err := s.list(dir); err != nil {
			return nil, err
		}
	}
	for id, entries := range s.byCheck {
		slices.SortStableFunc(entries, func(a, b Entry) int { return strings.Compare(a.Name, b.Name) })
		s.byCheck[id] = slices.CompactFunc(entries, func(a, b Entry) bool { return a.Name == b.Name })
	}
	return s, nil
}

func (s *Store) dir() string { return filepath.Join(s.home, "receipts") }

func (s *Store) list(dir string) error {
	children, err := os.ReadDir(dir)
	for _, child := range children {
		name := child.Name()
		e, ok := parse(name)
		switch {
		case strings.HasSuffix(name, suffix) && ok:
			e.Dir = dir
			s.byCheck[e.check] = append(s.byCheck[e.check], e)
		case strings.HasSuffix(name, suffix) && name[0] != '.':
			s.Damaged[filepath.Join(dir, name)] = errors.New("its name is not that of a receipt")
		case child.IsDir():
			err = errors.Join(err, s.list(filepath.Join(dir, name)))
		}
	}
	return err
}

// Of returns a check's entries, oldest first.
func (s *Store) Of(check string) []Entry { return s.byCheck[checkID(check)] }

// Read returns an entry's receipt, unless it is damaged.
func (s *Store) Read(e Entry) (r Receipt, ok bool) {
	r, _, ok = s.read(e)
	return r, ok
}

func (s *Store) read(e Entry) (r Receipt, text []byte, ok bool) {
	path := filepath.Join(e.Dir, e.Name)
	text, err := os.ReadFile(path)
	if err == nil {
		r, err = decode(e.Name, text)
	}
	if err != nil {
		s.Damaged[path] = err
	}
	return r, text, err == nil
}

// Export copies entries into a folder. A damaged one is copied as it is, since it may be a red, but never
// over a copy that is there. One that cannot be read is an error.
func (s *Store) Export(dir string, entries []Entry) error {
	err := os.MkdirAll(dir, 0o777)
	for _, e := range entries {
		file := filepath.Join(dir, e.Name)
		_, text, whole := s.read(e)
		if _, missing := os.Lstat(file); err != nil || !whole && missing == nil {
			continue
		} else if text == nil {
			err = s.Damaged[filepath.Join(e.Dir, e.Name)]
		} else {
			err = maybe.WriteFile(file, text, 0o666)
		}
	}
	return err
}

// A Draft holds room on the disk for a receipt, so that a run does not start whose failure could not be recorded.
type Draft struct {
	store *Store
	file  *os.File
}

// spare is the room for what a run adds to a receipt.
const spare = 16 << 10

// Begin makes room for a receipt like this one.
func (s *Store) Begin(like Receipt) (*Draft, error) {
	drafts := filepath.Join(s.home, "drafts")
	if err := errors.Join(os.MkdirAll(s.dir(), 0o777), os.MkdirAll(drafts, 0o777)); err != nil {
		return nil, err
	}
	removeOld(drafts)
	file, err := os.CreateTemp(drafts, "")
	if err != nil {
		return nil, err
	}
	d := &Draft{s, file}
	if _, err := file.Write(make([]byte, len(like.encode())+spare)); err != nil {
		d.Drop()
		return nil, err
	}
	return d, nil
}

// Put stores a receipt for which nothing has to run first.
func (s *Store) Put(r Receipt) error {
	draft, err := s.Begin(r)
	if err != nil {
		return err
	}
	return draft.Finish(r)
}

// removeOld removes the drafts that killed runs have left.
func removeOld(dir string) {
	children, _ := os.ReadDir(dir)
	for _, child := range children {
		if info, err := child.Info(); err == nil && time.Since(info.ModTime()) > 7*24*time.Hour {
			_ = os.Remove(filepath.Join(dir, child.Name())) // the next run tries again
		}
	}
}

// Drop gives the room back.
func (d *Draft) Drop() {
	d.file.Close()
	_ = os.Remove(d.file.Name()) // it is old in a week
}

// Finish stores the receipt, after all others of its check. It is on the disk when this returns with no error.
func (d *Draft) Finish(r Receipt) error {
	s := d.store
	r.Version, r.Order = Version, time.Now().UnixNano()
	if earlier := s.Of(r.Check); len(earlier) > 0 {
		r.Order = max(r.Order, earlier[len(earlier)-1].Order+1)
	}
	secret.Fields(s.Secrets, &r)
	text := r.encode()
	_, err := d.file.WriteAt(text, 0)
	err = errors.Join(err, d.file.Truncate(int64(len(text))), d.file.Sync(), d.file.Close(),
		os.Chmod(d.file.Name(), 0o644))
	if err != nil && r.Outcome != Failed { // a red counts by its name alone
		d.Drop()
		return err
	}
	e, _ := parse(r.name(text))
	e.Dir = s.dir()
	if failure := os.Rename(d.file.Name(), filepath.Join(e.Dir, e.Name)); failure != nil {
		return errors.Join(err, failure)
	}
	if dir, err := os.Open(e.Dir); err == nil {
		_ = dir.Sync() // not every system can
		dir.Close()
	}
	s.byCheck[e.check] = append(s.byCheck[e.check], e)
	return err
}
