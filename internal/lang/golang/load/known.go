package load

import (
	"context"
	"fmt"
	"maps"
	"slices"
)

// known is what the loads of a project have found out. Each reads the same working tree, so a later one starts from it.
type known struct {
	listings map[string][]*listed // by the go command that printed them
	programs map[string]*Program  // by programKey
}

// listOnce lists the packages that some patterns name, with their tests and all their imports.
// What [loader.relist] adds to those stays for later loads too.
func (l *loader) listOnce(ctx context.Context, forms []string) (_ []*listed, err error) {
	args := append([]string{"-deps", "-test", "-json=" + listedFields}, forms...)
	key, listings := l.commandKey(args), l.project.known.listings
	if listings[key] == nil {
		listings[key], err = l.list(ctx, args...)
	}
	return listings[key], err
}

// commandKey tells go list with some arguments from that in another copy or folder, or with other flags.
func (l *loader) commandKey(args []string) string {
	spec := l.project.Go(l.worker.Copy, "list", args...)
	return fmt.Sprintf("%q %q", spec.Dir, spec.Args)
}

// programKey is the same for two calls of [Load] that would give the same program.
func (l *loader) programKey(patterns []string, chosen map[string]bool) string {
	return fmt.Sprintf("%s %q %q", l.commandKey(patterns), l.root, slices.Sorted(maps.Keys(chosen)))
}
