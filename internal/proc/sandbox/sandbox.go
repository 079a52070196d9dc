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
)

// maxKept bounds the files that are remembered from one command to the next.
const maxKept = 10_000

// A Sandbox gives the runs of one command their policies. A nil one gives none.
type Sandbox struct {
	common Policy
	memory string
}

// Settings are what holds for all runs of a command.
type Settings struct {
	Repo    string
	Write   []string // absolute; others are left out
	Connect []string
	// Slot is a path beside which the journal may lie. No other command uses it meanwhile, and changed code cannot write there.
	Slot string
}

// Open starts a journal. It begins with the files that tests left behind during earlier commands.
func Open(settings Settings) (*Sandbox, error) {
	s := &Sandbox{common: Policy{Repo: settings.Repo}, memory: filepath.Join(filepath.Dir(settings.Slot), "left-behind.json")}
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
	// A new name tells a keeper that has served another sandbox to forget it. The folder takes a killed command's journal with it.
	dir := settings.Slot + ".journal"
	if err := errors.Join(os.RemoveAll(dir), os.Mkdir(dir, 0o700)); err != nil {
		return nil, err
	}
	file, err := os.CreateTemp(dir, "")
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	s.common.Journal, s.common.Started = file.Name(), changeTime(info)
	return s, (&journal{file: file, facts: map[fact]bool{}}).add(s.recall()...)
}

// Policy returns that for a run, which may write in some folders of its own.
func (s *Sandbox) Policy(changed, provisioned bool, own ...string) *Policy {
	if s == nil {
		return nil
	}
	p := s.common
	p.Changed, p.Provisioned, p.Write = changed, provisioned, slices.Concat(own, p.Write)
	return &p
}

// stamp changes whenever somebody changes a file.
func stamp(path string) string {
	info, err := os.Lstat(path)
	if err != nil {
		return ""
	} else if info.IsDir() {
		return "folder"
	}
	return fmt.Sprint(info.Size(), info.ModTime().UnixNano())
}

func (s *Sandbox) recall() (facts []fact) {
	var stamps map[string]string
	text, _ := os.ReadFile(s.memory)
	_ = json.Unmarshal(text, &stamps) // without them, changed code is only allowed less
	for path, old := range stamps {
		if stamp(path) == old {
			facts = append(facts, fact{kept, path})
		}
	}
	return facts
}

// Close remembers the files that tests have left behind, so that the next command gives the same verdicts.
func (s *Sandbox) Close() {
	if s == nil {
		return
	}
	defer os.RemoveAll(filepath.Dir(s.common.Journal))
	j, err := openJournal(s.common.Journal)
	if err != nil {
		return
	}
	defer j.file.Close()
	if j.catchUp() != nil || len(j.facts) == 0 {
		return
	}
	stamps := map[string]string{}
	keep := func(path string, _ fs.DirEntry, err error) error {
		if err != nil || len(stamps) == maxKept || j.has(usersOwn, path) {
			return fs.SkipAll
		} else if repo := s.common.Repo; j.has(backedUp, path) || within(repo, path) && cacheOf(repo, path) == "" { // it may be the user's
			return nil
		} else if now := stamp(path); now != "" {
			stamps[path] = now
		}
		return nil
	}
	for f := range j.facts {
		switch f.Kind {
		case kept:
			_ = keep(f.Target, nil, nil)
		case created:
			_ = filepath.WalkDir(f.Target, keep)
		}
	}
	text, _ := json.Marshal(stamps) // it is only text
	_ = maybe.WriteFile(s.memory, text, 0o600)
}
