package golang

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"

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
		m := t.Mutations[r.Mutant]
		var err error
		if overlay, err = t.snapshot.Overlay(map[string][]byte{m.Source.Path: mutant.Apply(m.Source.Source, m.Edits)}); err != nil {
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
	// Changing a byte of a binary would break its signature on macOS.
	if key.kind == switched && (w == t.built || runtime.GOOS != "darwin") {
		err = t.relocate(w, t.binary(t.built, masters, s), made.path)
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

// relocate copies a binary, and makes the paths in it lead to this worker's
// copy: that of the control file, and those that runtime.Caller gives a test
// looking for its data. It stands in for a build in each copy.
func (t *Target) relocate(w *target.Worker, master, path string) error {
	content, err := os.ReadFile(master)
	if err != nil {
		return err
	}
	for _, form := range []func(string) string{filepath.ToSlash, filepath.FromSlash} {
		from, to := []byte(form(t.built.Copy.Dir)), []byte(form(w.Copy.Dir))
		for rest := content; !bytes.Equal(from, to); {
			at := bytes.Index(rest, from)
			if at < 0 {
				break
			}
			rest = rest[at+copy(rest[at:], to):]
		}
	}
	if err := errors.Join(os.RemoveAll(path), os.MkdirAll(filepath.Dir(path), 0o700)); err != nil {
		return err
	}
	return os.WriteFile(path, content, 0o755)
}
