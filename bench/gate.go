package main

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/plumbline-dev/plumbline/internal/repo/receipt"
)

const (
	gateFiles    = 50_000
	gateReceipts = 10_000
	gateRounds   = 21

	gateConfig = `
[[check]]
name = "all"
run = "! grep -q broken d0/s0/f0.py"
[[check]]
name = "python"
run = "true"
inputs = ["**/*.py"]
[[check]]
name = "folder"
run = "true"
inputs = ["d1/**", "!**/*.md"]
[[check]]
name = "head"
run = "true"
binds = "commit"
[[deferred]]
name = "a record"
reason = "to be shown"
evidence = "plumbline.toml"
paths = ["d0"]
`
)

// gate times gate status beside git status, in a large repository with many receipts.
func (b workbench) gate() error {
	dir := filepath.Join(b.dir, "large")
	for i := range gateFiles {
		file := filepath.Join(dir, fmt.Sprintf("d%d/s%d/f%d.%s", i%50, i/50%40, i, []string{"py", "go", "md"}[i%3]))
		if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
			return err
		} else if err := os.WriteFile(file, fmt.Appendln(nil, i), 0o600); err != nil {
			return err
		}
	}
	shell := func(line string) error {
		_, err := output(b.command(dir, "sh", "-ec", `commit() { git add -A; git -c gc.auto=0 -c user.name=b `+
			`-c user.email=b@example.com commit -qm "$1"; }; `+line, b.tool("plumbline"), gateConfig))
		return err
	}
	if err := shell(`printf %s "$1" > plumbline.toml; git init -q -b main; commit first; "$0" gate run`); err != nil {
		return err
	}
	if err := fillStore(filepath.Join(dir, ".git", "plumbline")); err != nil {
		return err
	}
	fmt.Println("| State | `gate status`, ms | `git status`, ms | Ratio |\n|---|---|---|---|")
	for _, state := range []struct{ name, line, wantExit string }{
		{"All passed", "true", "0"},
		{"A branch with a failed check, and uncommitted work",
			`git checkout -qb change; echo broken >> d0/s0/f0.py; commit ` +
				`broken; echo new > new.py; ! "$0" gate run all`, "1"},
	} {
		// Git reads a file again if it is as new as the index.
		if err := shell(state.line + `; sleep 2; git status; code=0; "$0" gate status || code=$?; test $code = ` +
			state.wantExit); err != nil {
			return err
		}
		var took [2][]time.Duration
		for range gateRounds {
			for i, args := range [][]string{{b.tool("plumbline"), "gate", "status"}, {"git", "status"}} {
				started := time.Now()
				_ = b.command(dir, args[0], args[1:]...).Run() // its exit code has been checked
				took[i] = append(took[i], time.Since(started))
			}
		}
		ours, theirs := slices.Sorted(slices.Values(took[0]))[gateRounds/2],
			slices.Sorted(slices.Values(took[1]))[gateRounds/2]
		fmt.Printf("| %s | %d | %d | %.1f |\n", state.name, ours.Milliseconds(), theirs.Milliseconds(),
			ours.Seconds()/theirs.Seconds())
	}
	return b.ctx.Err()
}

// fillStore repeats the receipts that are there: half for the same bytes, and half for others.
func fillStore(home string) error {
	store, err := receipt.Open(home)
	if err != nil {
		return err
	}
	names := []string{"all", "python", "folder", "head"}
	for i := len(names); i < gateReceipts; i++ {
		r, ok := store.Read(store.Of(names[i%len(names)])[0])
		if !ok {
			return fmt.Errorf("damaged receipts: %v", store.Damaged)
		}
		if i < gateReceipts/2 {
			r.Key = fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, i)))
			r.Tree = r.Key[:40]
		}
		draft, err := store.Begin(r)
		if err != nil {
			return err
		} else if err := draft.Finish(r); err != nil {
			return err
		}
	}
	return nil
}
