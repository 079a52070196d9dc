package golang

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"time"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
	"github.com/plumbline-dev/plumbline/internal/lang/target"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

// A workerState is what one worker keeps between runs.
type workerState struct {
	control  *os.File           // turns a mutant on, and takes the events of the run
	switched *workspace.Overlay // the instrumented source
	specs    map[*load.Suite]proc.Spec
	binaries map[binaryKey]binary
}

type binaryKey struct {
	kind  buildKind
	suite *load.Suite
}

type binary struct {
	path     string
	mutant   int
	modified time.Time
}

// stateOf returns a worker's state, and makes it on first use.
func (t *Target) stateOf(w *target.Worker) (_ *workerState, err error) {
	if state := t.workers[w.Index]; state != nil {
		return state, nil
	}
	state := &workerState{specs: map[*load.Suite]proc.Spec{}, binaries: map[binaryKey]binary{}}
	path := filepath.Join(w.Copy.Scratch, "control")
	files := t.plan.Runtime(path)
	maps.Copy(files, t.plan.Files)
	if state.switched, err = t.env.Snapshot().Overlay(files); err != nil {
		return nil, err
	}
	if state.control, err = os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600); err != nil {
		return nil, err
	}
	t.workers[w.Index] = state
	return state, nil
}

func (state *workerState) close() {
	if state != nil {
		state.control.Close()
	}
}

// Close releases what the workers kept.
func (t *Target) Close() {
	for _, state := range t.workers {
		state.close()
	}
}

// Prepare implements [target.Target].
func (t *Target) Prepare(ctx context.Context, w *target.Worker, r target.Request) error {
	state, err := t.stateOf(w)
	if err == nil {
		_, err = t.prepare(ctx, w, state, r)
	}
	return err
}

// prepare readies the worker's copy for a request, and returns the binary to run.
func (t *Target) prepare(ctx context.Context, w *target.Worker, state *workerState, r target.Request) (string, error) {
	s := t.suites[r.Suite]
	key, overlay, wanted := binaryKey{switchedBuild, s}, state.switched, target.None
	var err error
	if r.Build == target.Plain && r.Mutant == target.None {
		key.kind, overlay = plainBuild, nil
	} else if r.Build == target.Plain {
		key.kind, wanted = editedBuild, r.Mutant
		m := t.mutations[r.Mutant]
		edited := map[string][]byte{m.Source.Path: mutant.Apply(m.Source.Source, m.Edits)}
		if overlay, err = t.env.Snapshot().Overlay(edited); err != nil {
			return "", err
		}
	}
	if err := w.Copy.Restore(ctx, overlay); err != nil {
		return "", err
	}
	// A test can delete its own binary.
	if have, ok := state.binaries[key]; ok && have.mutant == wanted {
		if info, err := os.Stat(have.path); err == nil && info.ModTime().Equal(have.modified) {
			return have.path, nil
		}
	}
	path := t.binaryPath(w, key.kind, s)
	delete(state.binaries, key)
	if key.kind == switchedBuild && canRelocate(t.builder.Copy, w.Copy) {
		err = relocate(t.binaryPath(t.builder, templateBuild, s), t.builder.Copy, path, w.Copy)
	} else {
		err = t.compile(ctx, w, key.kind, []*load.Suite{s})
	}
	if err != nil {
		return "", err
	}
	info, err := os.Stat(path)
	if err != nil {
		return "", err
	}
	state.binaries[key] = binary{path: path, mutant: wanted, modified: info.ModTime()}
	return path, nil
}
