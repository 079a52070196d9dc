package interpreted

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/target"
	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
)

// A workerState is a worker, with what it keeps between runs.
type workerState struct {
	*target.Worker
	dir          string // holds the dialect's programs for runs, and the files that they read
	events       *os.File
	instrumented *workspace.Overlay // the mutated files with their probes
	servers      []*server          // the one used last is last
}

// stateOf returns a worker's state, which it sets up on first use.
func (t *Target) stateOf(worker *target.Worker) (w *workerState, err error) {
	if w := t.workers[worker.Index]; w != nil {
		return w, nil
	}
	w = &workerState{Worker: worker}
	if w.dir, err = os.MkdirTemp(w.Copy.Scratch, "script"); err != nil {
		return nil, err
	}
	var mutated []string
	for _, file := range t.mutatedFiles() {
		mutated = append(mutated, t.inCopy(worker, file))
	}
	if err := errors.Join(t.unpack("run", w.dir), WriteJSON(filepath.Join(w.dir, "mutated.json"), mutated)); err != nil {
		return nil, err
	}
	if w.events, err = os.Create(filepath.Join(w.dir, "events")); err != nil {
		return nil, err
	}
	t.workers[w.Index] = w
	w.instrumented, err = t.instrument(worker, w.dir, w.events.Name())
	return w, err
}

// Close ends the servers.
func (t *Target) Close() {
	t.stopServers()
	for _, w := range t.workers {
		if w != nil {
			w.events.Close()
		}
	}
}

func (t *Target) stopServers() {
	for _, w := range t.workers {
		for w != nil && len(w.servers) > 0 {
			w.stop(w.servers[0])
		}
	}
}

// reset empties the events, and lets new processes find the table of sites only if they are to record.
func (w *workerState) reset(recording bool) error {
	from, to := filepath.Join(w.dir, SitesFile), filepath.Join(w.dir, "idle.json")
	if recording {
		from, to = to, from
	}
	_ = os.Rename(from, to) // it may be there already
	// Cutting a file to nothing would make ext4 flush it.
	_, err := w.events.WriteAt([]byte("\n"), 0)
	return errors.Join(err, w.events.Truncate(1))
}

func (t *Target) launch(w *workerState, s *lang.Suite, settings []string) Launch {
	l := t.env.Launch(w.Worker, s, settings)
	l.Events = w.events.Name()
	return Launch{Launch: l, Copy: w.Copy, Programs: w.dir}
}
