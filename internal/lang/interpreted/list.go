package interpreted

import (
	"context"
	"encoding/json"
	"errors"
	"path/filepath"
	"slices"
	"time"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/target"
	"github.com/plumbline-dev/plumbline/internal/proc"
)

// A Lister is a [Driver] that works file by file, and names its test files with no server.
type Lister interface {
	// ListSpec returns a process that runs no test, and writes the event "file" for each test file.
	ListSpec(Launch) (proc.Spec, error)
}

// A fileList is the test files of a suite.
type fileList struct {
	files      []string
	fromRunner bool
	startCost  proc.Usage // of the runner
}

// testFiles takes the list from the runner where it can, since its config decides.
func (t *Target) testFiles(ctx context.Context, s *lang.Suite) (fileList, error) {
	list := fileList{files: s.Files, startCost: proc.Usage{Wall: 2 * time.Second, CPU: 2 * time.Second}}
	err := t.env.WithWorker(ctx, s, func(worker *target.Worker) error {
		settings, err := t.env.Enter(ctx, worker, s)
		if err != nil {
			return err
		}
		w, err := t.stateOf(worker)
		if err != nil {
			return err
		}
		ask := t.askServer
		if _, ok := s.Driver.(Lister); ok {
			ask = t.askLister
		}
		answer, err := ask(ctx, w, s, settings)
		if answer != nil {
			list = *answer
			list.files = below(w.Copy.Path(t.env.Repo.Root), answer.files)
		}
		return err
	})
	return list, err
}

// askLister returns paths in the copy, or nil if the runner fails. The runs of its tests will then show why.
func (t *Target) askLister(ctx context.Context, w *workerState, s *lang.Suite, settings []string) (*fileList, error) {
	spec, err := s.Driver.(Lister).ListSpec(t.launch(w, s, settings))
	if err := errors.Join(err, w.reset(false)); err != nil {
		return nil, err
	}
	spec.Test = true
	spec.Limits = t.env.Limits(proc.Usage{})
	spec.Sandbox = t.env.Policy(w.Worker, s, false)
	p, err := w.Keeper.Run(ctx, spec)
	if err != nil || !p.OK() {
		return nil, err
	}
	list := &fileList{fromRunner: true, startCost: p.Usage}
	log, err := t.readLog(w)
	for _, e := range log {
		if e.is("file") {
			list.files = append(list.files, e.File)
		}
	}
	return list, err
}

// askServer returns paths in the copy, or nil if the runner has no warm server.
func (t *Target) askServer(ctx context.Context, w *workerState, s *lang.Suite, settings []string) (*fileList, error) {
	if !proc.HasKeeperProcess || !slices.Contains(driverOf(s).Modes(), Warm) {
		return nil, nil
	}
	server, err := t.serverFor(ctx, w, serverKey{suite: s, mode: Warm}, settings)
	var paths []string
	if server == nil || json.Unmarshal([]byte(server.ready.Answer), &paths) != nil {
		return nil, err
	}
	return &fileList{files: paths, fromRunner: true, startCost: server.ready.Usage}, nil
}

// below returns the paths that lie in a folder, relative to it and with forward slashes.
func below(root string, paths []string) (files []string) {
	for _, path := range paths {
		if rel, err := filepath.Rel(root, path); err == nil && filepath.IsLocal(rel) {
			files = append(files, filepath.ToSlash(rel))
		}
	}
	return files
}
