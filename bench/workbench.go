package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"time"

	"github.com/plumbline-dev/plumbline/internal/report"
)

// A workbench is a temporary folder that holds the tools and the modules.
type workbench struct {
	ctx context.Context
	dir string
}

func (b workbench) tool(name string) string { return filepath.Join(b.dir, "bin", name) }

func (b workbench) command(dir, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(b.ctx, program, args...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "GOBIN="+b.tool(""))
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	return cmd
}

func output(cmd *exec.Cmd) ([]byte, error) {
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%s: %w\n%s%s", cmd, err, out, &stderr)
	}
	return out, nil
}

func (b workbench) install(pkg string) error {
	_, err := output(b.command(".", "go", "install", pkg))
	return err
}

// layOut copies a release, and runs its tests once so that its dependencies are built.
func (b workbench) layOut(m module) (string, error) {
	out, err := output(b.command(b.dir, "go", "mod", "download", "-json", m.release))
	if err != nil {
		return "", err
	}
	var downloaded struct{ Dir string }
	if err := json.Unmarshal(out, &downloaded); err != nil {
		return "", err
	}
	dir := filepath.Join(b.dir, m.name)
	if err := os.CopyFS(dir, os.DirFS(downloaded.Dir)); err != nil {
		return "", err
	}
	if m.red != "" {
		if err := takeOut(dir, m.red); err != nil {
			return "", err
		}
	}
	_, err = output(b.command(dir, "go", "test", "-vet=off", "-count=1", "./..."))
	return dir, err
}

// takeOut renames a test so that it is none.
func takeOut(dir, test string) error {
	paths, _ := filepath.Glob(filepath.Join(dir, "*_test.go")) // the pattern is sound
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		if err := os.WriteFile(path, bytes.ReplaceAll(text, []byte("func "+test+"("), []byte("func no"+test+"(")),
			0o600); err != nil {
			return err
		}
	}
	return nil
}

type measured struct {
	report.Report
	took time.Duration
	peak int64 // of Plumbline's own process
}

var highWater = regexp.MustCompile(`VmHWM:\s*(\d+) kB`)

// scored mutates a module, and fails unless every mutant gets a verdict of its own run.
func (b workbench) scored(dir string, args ...string) (measured, error) {
	r, err := b.plumbline(dir, args...)
	if err == nil && (r.Mutation.Score == nil || r.Mutation.Cached > 0) {
		err = fmt.Errorf("plumbline gave no score, or used %d stored verdicts: %q", r.Mutation.Cached, r.Problems)
	}
	return r, err
}

func (b workbench) plumbline(dir string, args ...string) (measured, error) {
	// Go's build cache is keyed on the path, so new copies find nothing of an earlier run in it.
	copies, err := os.MkdirTemp(b.dir, "copies")
	if err != nil {
		return measured{}, err
	}
	defer os.RemoveAll(copies)
	var stdout, stderr bytes.Buffer
	args = append([]string{"mutate", "--jobs", "2", "--json", "--search-effort=0"}, args...) // as other tools do none
	cmd := b.command(dir, b.tool("plumbline"), args...)
	cmd.Env, cmd.Stdout, cmd.Stderr = append(cmd.Env, "PLUMBLINE_CACHE="+copies), &stdout, &stderr
	started := time.Now()
	if err := cmd.Start(); err != nil {
		return measured{}, err
	}
	exited := make(chan error)
	go func() { exited <- cmd.Wait() }()
	var m measured
	for m.took == 0 {
		select {
		case <-exited: // survivors are exit code 1; the report tells
			m.took = time.Since(started)
		case <-time.After(10 * time.Millisecond):
			status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", cmd.Process.Pid))
			if match := highWater.FindSubmatch(status); match != nil {
				kilobytes, _ := strconv.ParseInt(string(match[1]), 10, 64)
				m.peak = kilobytes << 10
			}
		}
	}
	if err := json.Unmarshal(stdout.Bytes(), &m.Report); err != nil {
		return m, fmt.Errorf("plumbline wrote no report: %w\n%s", err, &stderr)
	}
	return m, nil
}
