package sandbox

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/google/renameio/v2/maybe"

	"github.com/plumbline-dev/plumbline/internal/proc/fileutil"
)

// maxLeftBehind bounds the files that are remembered from one command to the next.
const maxLeftBehind = 10_000

// A Sandbox gives the runs of one command their policies. A nil one gives none.
type Sandbox struct {
	common         Policy
	leftBehindFile string // lists the files that tests made during earlier commands
	rescueDir      string // takes the backups that could not be put back
}

// Settings are what holds for all runs of a command.
type Settings struct {
	Repo    string
	Write   []string // absolute; others are left out
	Connect []string
	// Slot is the path of a copy, CACHE/REPOSITORY/SLOT, which no other command uses meanwhile. The journal goes beside
	// it, where changed code cannot write. Backups that cannot be put back go to CACHE/rescued, which nothing evicts.
	Slot string
}

// Open starts a journal. It begins with the files that tests left behind during earlier commands.
func Open(settings Settings) (*Sandbox, error) {
	slots := filepath.Dir(settings.Slot)
	s := &Sandbox{
		common:         Policy{Repo: settings.Repo},
		leftBehindFile: filepath.Join(slots, "left-behind.json"),
		rescueDir:      filepath.Join(filepath.Dir(slots), "rescued"),
	}
	if home, err := os.UserHomeDir(); err == nil {
		s.common.Home = RealPath(home)
	}
	for _, dir := range []string{"/tmp", "/var/tmp", "/dev/shm", os.TempDir()} {
		s.common.Temp = append(s.common.Temp, RealPath(dir))
	}
	for _, path := range slices.Concat(settings.Write, toolCaches()) {
		if filepath.IsAbs(path) {
			s.common.Write = append(s.common.Write, RealPath(path))
		}
	}
	for _, server := range settings.Connect {
		if filepath.IsAbs(server) {
			server = RealPath(server)
		}
		s.common.Connect = append(s.common.Connect, server)
	}
	dir := settings.Slot + ".journal"
	if err := s.recoverFrom(dir); err != nil {
		return nil, err
	}
	if err := errors.Join(os.RemoveAll(dir), os.Mkdir(dir, 0o700)); err != nil {
		return nil, err
	}
	file, err := os.CreateTemp(dir, journalPrefix) // a new name makes a keeper forget the last journal
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	s.common.Journal, s.common.Started = file.Name(), fileutil.ChangeTime(info)
	return s, (&journal{file: file, facts: map[fact]bool{}}).add(s.stillLeftBehind()...)
}

// Policy returns the policy for a run, which may write in some folders of its own.
func (s *Sandbox) Policy(changed, provisioned bool, own ...string) *Policy {
	if s == nil {
		return nil
	}
	p := s.common
	p.Changed, p.Provisioned, p.Write = changed, provisioned, slices.Concat(own, p.Write)
	return &p
}

// stamp returns a text that changes whenever somebody changes a file, or "" if there is no such file.
func stamp(path string) string {
	info, err := os.Lstat(path)
	if err != nil {
		return ""
	} else if info.IsDir() {
		return "folder"
	}
	return fmt.Sprint(info.Size(), info.ModTime().UnixNano())
}

// stillLeftBehind returns the files that tests made during earlier commands, and that nobody has changed since.
func (s *Sandbox) stillLeftBehind() (facts []fact) {
	var stamps map[string]string
	text, _ := os.ReadFile(s.leftBehindFile)
	_ = json.Unmarshal(text, &stamps) // without them, changed code is only allowed less
	for path, old := range stamps {
		if stamp(path) == old {
			facts = append(facts, fact{leftBehind, path})
		}
	}
	return facts
}

// Close removes the journal, unless there are backups that [Sandbox.PutBack] has not dealt with. The next [Open] will.
func (s *Sandbox) Close() {
	if s == nil {
		return
	}
	j, err := readJournal(s.common.Journal)
	if err != nil {
		return
	}
	if len(j.facts) > 0 {
		s.saveLeftBehind(j)
	}
	if len(j.unrestored()) == 0 {
		_ = os.RemoveAll(filepath.Dir(j.path)) // or the next Open does
	}
}

// saveLeftBehind lists the files that tests have left behind, so that the next command gives the same verdicts.
func (s *Sandbox) saveLeftBehind(j *journal) {
	repo, stamps := s.common.Repo, map[string]string{}
	add := func(path string, _ fs.DirEntry, err error) error {
		if err != nil || len(stamps) == maxLeftBehind || j.has(usersOwn, path) {
			return fs.SkipAll
		}
		mayBeUsers := j.has(backedUp, path) || fileutil.Within(repo, path) && cacheOf(repo, path) == ""
		if now := stamp(path); now != "" && !mayBeUsers {
			stamps[path] = now
		}
		return nil
	}
	// Whatever fails here, changed code is only allowed less.
	for f := range j.facts {
		switch f.Kind {
		case leftBehind:
			_ = add(f.Target, nil, nil)
		case created:
			_ = filepath.WalkDir(f.Target, add)
		}
	}
	text, _ := json.Marshal(stamps)
	_ = maybe.WriteFile(s.leftBehindFile, text, 0o600)
}
