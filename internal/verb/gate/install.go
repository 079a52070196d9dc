package gate

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/google/renameio/v2/maybe"

	"github.com/plumbline-dev/plumbline/internal/report"
)

// The hook is a block of shell. It goes into a hook that is a shell script, since many such find their
// work by their own name. Any other hook is moved aside. It is called after the block by its old
// name, from a temporary folder that has links to all the other hooks.
const (
	blockStart = "# plumbline gate: start. To take this out, run: plumbline gate install --undo\n"
	blockEnd   = "# plumbline gate: end\n"
	block      = blockStart + `plumbline_refs=$(cat)
plumbline_program=$(command -v plumbline) || plumbline_program=%s
[ -x "$plumbline_program" ] || { echo "pre-push: plumbline is not on PATH, ` +
		`so nothing shows that the checks have passed" >&2; exit 1; }
printf '%%s' "$plumbline_refs" | "$plumbline_program" gate pre-push >&2 || exit 1
[ -z "$plumbline_refs" ] || exec <<PLUMBLINE_REFS
$plumbline_refs
PLUMBLINE_REFS
` + blockEnd

	backupSuffix = ".before-plumbline"
	ownHead      = "#!/bin/sh\n"
	ownTail      = `[ -x "$0` + backupSuffix + `" ] || exit 0
hooks=$(CDPATH= cd "$(dirname "$0")" && pwd -P) && twin=$(mktemp -d "$hooks.XXXXXX") || ` +
		`exec "$0` + backupSuffix + `" "$@"
trap 'rm -rf "$twin"' EXIT
trap 'exit 1' HUP INT TERM
for file in "$hooks"/* "$hooks"/.[!.]*; do
	[ "$file" = "$hooks/pre-push" ] || [ ! -e "$file" ] || ln -s "$file" "$twin"
done
ln -s "$hooks/pre-push` + backupSuffix + `" "$twin/pre-push" && "$twin/pre-push" "$@"
`
)

var (
	shellHead = regexp.MustCompile(`^#![^\n]*[/ ](ba|da|z|k)?sh( [^\n]*)?\n`)
	ourBlock  = regexp.MustCompile(`(?s)` + regexp.QuoteMeta(blockStart) + `.*?` + regexp.QuoteMeta(blockEnd))
)

// Install adds the gate to git's pre-push hook, or with undo takes it out again.
func Install(ctx context.Context, o Options, undo bool) (*report.Report, error) {
	return do(ctx, "gate install", o, func(g *gate) error {
		g.report.Checks = nil
		hook, private, err := g.repo.HookPath(ctx, g.repo.Keeper, "pre-push")
		if err != nil {
			return err
		}
		if info, err := os.Stat(filepath.Dir(hook)); err == nil && !info.IsDir() {
			const message = "core.hooksPath is %s, which is not a folder, so git runs no hook; unset it"
			return report.Usagef(message, filepath.Dir(hook))
		}
		if undo {
			g.report.Conclusion, err = g.uninstall(hook)
			return err
		}
		// An editor's git may have another PATH. A hook that others share names no path of this machine.
		program := "''"
		if self, err := os.Executable(); err == nil && private {
			program = report.ShellWord(filepath.ToSlash(self))
		}
		if !private {
			g.notChecked("pushes from other worktrees", report.LocalHook)
		}
		g.report.Conclusion, err = g.install(hook, fmt.Appendf(nil, block, program))
		return err
	})
}

func (g *gate) install(hook string, block []byte) (said string, err error) {
	name, ownHook := g.displayPath(hook), slices.Concat([]byte(ownHead), block, []byte(ownTail))
	info, err := os.Lstat(hook)
	if errors.Is(err, fs.ErrNotExist) {
		return conclusion(writeFile(hook, ownHook, 0o755), "Wrote %s.", name)
	} else if err != nil {
		return "", err
	}
	text, _ := os.ReadFile(hook) // one that cannot be read is moved aside
	if at := ourBlock.FindIndex(text); at != nil && info.Mode().IsRegular() {
		err := writeFile(hook, slices.Concat(text[:at[0]], block, text[at[1]:]), info.Mode().Perm()|0o100)
		return conclusion(err, "The gate is in %s already.", name)
	}
	if head := shellHead.Find(text); head != nil && info.Mode().IsRegular() && info.Mode()&0o100 != 0 {
		err := writeFile(hook, slices.Concat(head, block, text[len(head):]), info.Mode().Perm())
		return conclusion(err, "Added the gate to %s, ahead of what it does already.", name)
	}
	if _, err := os.Lstat(hook + backupSuffix); err == nil {
		return "", report.Usagef("both %s and %[1]s%s are there; remove the one that you do not need", name, backupSuffix)
	}
	if err := os.Rename(hook, hook+backupSuffix); err != nil {
		return "", err
	}
	if err := writeFile(hook, ownHook, 0o755); err != nil {
		return "", errors.Join(err, os.Rename(hook+backupSuffix, hook))
	}
	return conclusion(nil, "Wrote %s. The hook that was there is now %[1]s%s, and is called after the gate.",
		name, backupSuffix)
}

func (g *gate) uninstall(hook string) (said string, err error) {
	text, err := os.ReadFile(hook)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", err
	} else if !ourBlock.Match(text) {
		return conclusion(nil, "The gate is not in %s.", g.displayPath(hook))
	}
	if rest := ourBlock.ReplaceAll(text, nil); !bytes.Equal(rest, []byte(ownHead+ownTail)) {
		info, err := os.Stat(hook)
		if err == nil {
			err = writeFile(hook, rest, info.Mode().Perm())
		}
		return conclusion(err, "Took the gate out of %s.", g.displayPath(hook))
	}
	if _, err := os.Lstat(hook + backupSuffix); err == nil {
		return conclusion(os.Rename(hook+backupSuffix, hook), "Put the earlier hook back at %s.", g.displayPath(hook))
	}
	return conclusion(os.Remove(hook), "Removed %s.", g.displayPath(hook))
}

func writeFile(path string, text []byte, mode fs.FileMode) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	if err := maybe.WriteFile(path, text, mode); err != nil {
		return err
	}
	return os.Chmod(path, mode)
}

// conclusion returns the sentence for something that was done, unless that has failed.
func conclusion(err error, format string, args ...any) (string, error) {
	if err != nil {
		return "", err
	}
	return fmt.Sprintf(format, args...), nil
}
