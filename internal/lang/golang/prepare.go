package golang

import (
	"context"
	"os"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
	"github.com/plumbline-dev/plumbline/internal/lang/target"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

// prepare puts the worker's copy in the state for a request, and returns the binary to run.
func (t *Target) prepare(ctx context.Context, w *target.Worker, b *bench, s *load.Suite, r target.Request) (string, error) {
	key, overlay, wanted := binaryKey{switched, s}, b.switched, target.None
	if r.Build == target.Plain {
		key.kind, overlay = plain, nil
	}
	if r.Build == target.Plain && r.Mutant != target.None {
		m := t.mutations[r.Mutant]
		var err error
		if overlay, err = t.env.Snapshot().Overlay(map[string][]byte{m.Source.Path: mutant.Apply(m.Source.Source, m.Edits)}); err != nil {
			return "", err
		}
		key.kind, wanted = edited, r.Mutant
	}
	if err := w.Copy.Restore(ctx, overlay); err != nil {
		return "", err
	}
	// A test can delete its own binary.
	if have, ok := b.binaries[key]; ok && have.mutant == wanted {
		if info, err := os.Stat(have.path); err == nil && info.ModTime().Equal(have.info.ModTime()) {
			return have.path, nil
		}
	}
	made := binary{path: t.binary(w, key.kind, s), mutant: wanted}
	delete(b.binaries, key)
	var err error
	if key.kind == switched && canRelocate(t.built.Copy, w.Copy) {
		err = relocate(t.binary(t.built, masters, s), t.built.Copy, made.path, w.Copy)
	} else {
		err = t.compile(ctx, w, key.kind, []*load.Suite{s})
	}
	if err != nil {
		return "", err
	}
	if made.info, err = os.Stat(made.path); err != nil {
		return "", err
	}
	b.binaries[key] = made
	return made.path, nil
}
