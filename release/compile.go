package main

import (
	"debug/buildinfo"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"
)

// A stamp is what Go has recorded in a binary about its commit.
type stamp struct {
	version string
	time    time.Time
}

// A compiler writes the binary of the source in root to a file.
type compiler func(root string, t target, file string) (stamp, error)

// compile builds a static binary that holds no local path.
func compile(root string, t target, file string) (stamp, error) {
	git := exec.Command("git", "rev-parse", "--verify", "--quiet", "HEAD")
	git.Dir = root
	head, err := git.Output()
	if err != nil {
		return stamp{}, fmt.Errorf("the version comes from git, which finds no commit here (%w); build in a clone", err)
	}
	build := exec.Command("go", "build", "-trimpath", "-buildvcs=true", "-ldflags=-s -w", "-o", file, "./cmd/plumbline")
	build.Dir = root
	// Each has a value, since go takes an empty one from the user's "go env -w".
	build.Env = append(os.Environ(), "GOOS="+t.os, "GOARCH="+t.arch, "CGO_ENABLED=0",
		"GOFLAGS=-mod=readonly", "GOWORK=off", "GOAMD64=v1", "GOARM64=v8.0", "GOFIPS140=off")
	if out, err := build.CombinedOutput(); err != nil {
		return stamp{}, fmt.Errorf("go build for %s/%s: %w\n%s", t.os, t.arch, err, out)
	}
	return stampOf(file, strings.TrimSpace(string(head)))
}

// stampOf reads a binary's stamp, which must be that of the commit. In a linked
// worktree Go may stamp nothing, or the commit of a repository around it.
func stampOf(file, commit string) (stamp, error) {
	info, err := buildinfo.ReadFile(file)
	if err != nil {
		return stamp{}, err
	}
	settings := map[string]string{}
	for _, s := range info.Settings {
		settings[s.Key] = s.Value
	}
	if settings["vcs.revision"] != commit || info.Main.Version == "(devel)" {
		return stamp{}, errors.New("the binary is not stamped with this commit's version, as happens in a linked worktree; " +
			"build in a clone")
	}
	committed, err := time.Parse(time.RFC3339, settings["vcs.time"])
	return stamp{info.Main.Version, committed}, err
}
