package runlog

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/plumbline-dev/plumbline/internal/proc/fileutil"
	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
)

// Each run has a file of its own, so that runs need no lock: TIME-TREE-COMMAND-RANDOM.log, where TREE stands for the
// working tree. A command pushes out only its own older logs, so show never costs mutate its log.
const (
	keptOfCommand = 4 // in one working tree
	keptInAll     = 64
)

// A logFile is where a log is saved.
type logFile struct {
	finding sync.Mutex
	repo    workspace.Repo // that of the log's folder, once it is known

	saving sync.Mutex
	saved  string
	final  bool
}

// repoOf returns the repository that has a root. With none, it is the one that the command was started in.
func (l *Log) repoOf(ctx context.Context, root string) workspace.Repo {
	s := &l.file
	s.finding.Lock()
	defer s.finding.Unlock()
	if s.repo.Root == "" {
		s.repo = find(ctx, l.dir)
	}
	if root == "" || root == s.repo.Root || s.repo.InGit() && fileutil.Within(s.repo.Root, root) {
		return s.repo
	}
	return find(ctx, root)
}

// find returns a folder's repository, also after an interruption. Where git fails, the log goes to the cache.
func find(ctx context.Context, dir string) workspace.Repo {
	w, err := workspace.Open(context.WithoutCancel(ctx), dir)
	if err != nil {
		return workspace.Repo{Root: dir}
	}
	defer w.Close()
	return w.Repo
}

// folder returns the folder of a repository's logs, and the id of its working tree.
func (l *Log) folder(ctx context.Context, root string) (dir, tree string, err error) {
	repo := l.repoOf(ctx, root)
	store, err := repo.StoreDir()
	return filepath.Join(store, "runs"), fmt.Sprintf("%.4x", sha256.Sum256([]byte(repo.Root))), err
}

// namePart is the part of a file's name that the logs of one command in one working tree share.
func namePart(tree, command string) string {
	return "-" + tree + "-" + strings.ReplaceAll(command, " ", "_") + "-"
}

// Interrupted is the outcome of a run that has been asked to end, and has not yet.
const Interrupted = "interrupted"

// Save writes the log, readable only by its owner, in the store of the repository at root, and returns its path. It
// replaces what was saved as [Interrupted]. The context must not be one whose processes go to the log.
func (l *Log) Save(ctx context.Context, root, outcome string) (string, error) {
	s := &l.file
	s.saving.Lock()
	defer s.saving.Unlock()
	if s.final {
		return s.saved, nil
	}
	s.final = outcome != Interrupted
	dir, tree, err := l.folder(ctx, root)
	if err == nil {
		err = os.MkdirAll(dir, 0o777)
	}
	if err != nil {
		return "", err
	}
	file, err := os.CreateTemp(dir, time.Now().UTC().Format("20060102T150405.000")+namePart(tree, l.command)+"*.log")
	if err != nil {
		return "", err
	}
	_, err = file.WriteString(l.text(outcome))
	if err := errors.Join(err, file.Close()); err != nil {
		return "", errors.Join(err, os.Remove(file.Name()))
	}
	if s.saved != "" {
		_ = os.Remove(s.saved) // or a later run does
	}
	s.saved = file.Name()
	trim(dir, namePart(tree, l.command), filepath.Base(s.saved))
	return s.saved, nil
}

// trim removes the oldest logs, but not the one that was just written, whatever the clock says.
func trim(dir, part, own string) {
	files, _ := os.ReadDir(dir)
	all, alike := 1, 1
	for _, file := range slices.Backward(files) {
		same := strings.Contains(file.Name(), part)
		switch {
		case file.Name() == own:
		case all >= keptInAll || same && alike >= keptOfCommand:
			_ = os.Remove(filepath.Join(dir, file.Name())) // the next run tries again
		case same:
			all, alike = all+1, alike+1
		default:
			all++
		}
	}
}

// Latest returns the path of the newest log of some commands in the working tree at root, or "". One that
// ran mutants comes before one that did not, as when every verdict was in the cache.
func (l *Log) Latest(ctx context.Context, root string, commands ...string) (newest string) {
	dir, tree, err := l.folder(ctx, root)
	if err != nil {
		return ""
	}
	files, _ := os.ReadDir(dir)
	for _, file := range slices.Backward(files) {
		isOf := func(command string) bool { return strings.Contains(file.Name(), namePart(tree, command)) }
		if slices.ContainsFunc(commands, isOf) {
			path := filepath.Join(dir, file.Name())
			if text, _ := os.ReadFile(path); bytes.Contains(text, []byte("\n"+mutantMark)) {
				return path
			}
			newest = cmp.Or(newest, path)
		}
	}
	return newest
}

// text returns all that is kept, in the order in which it started.
func (l *Log) text(outcome string) string {
	l.mu.Lock()
	var entries []entry
	for _, q := range l.kept {
		for _, e := range q.entries {
			entries = append(entries, *e)
		}
	}
	for e := range l.running {
		entries = append(entries, entry{order: e.order, text: e.text + "  it was still running\n"})
	}
	l.mu.Unlock()
	slices.SortFunc(entries, func(a, b entry) int { return a.order - b.order })

	var text strings.Builder
	fmt.Fprintf(&text, "plumbline %s, in %s, at %s\n\n", l.command, l.dir, l.began.Format(time.RFC3339))
	next := 1
	for _, e := range entries {
		if e.order > next {
			fmt.Fprintf(&text, "[%d left out]\n", e.order-next)
		}
		text.WriteString(e.text)
		next = e.order + 1
	}
	text.WriteString(note(time.Since(l.began), outcome))
	return l.printable(text.String())
}
