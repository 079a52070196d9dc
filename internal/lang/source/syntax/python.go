package syntax

import (
	"embed"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
)

//go:embed python/*.py
var pythonFiles embed.FS

var python = language{
	needs:    "Python 3.8 or later",
	programs: pythons,
	files:    []fs.FS{pythonFiles},
	flags:    []string{"-I", "-S", "-B", "-W", "ignore"}, // nothing but the standard library can be imported
	main:     "python/serve.py",
}

// pythons lists the interpreters that could be the one that runs a folder's code, likeliest first.
func pythons(root, dir string) []string {
	programs := Interpreters(root, dir)
	// A pytest on PATH may be a link into an environment that is not, as with pipx.
	if link, err := exec.LookPath("pytest"); err == nil {
		if target, err := filepath.EvalSymlinks(link); err == nil && target != link {
			programs = append(programs, filepath.Join(filepath.Dir(target), "python3"))
		}
	}
	return append(programs, "python3", "python")
}

// Interpreters returns the paths at which the project's own environments, and then the active one, would have a Python.
// If the active one is the project's, no other is tried.
func Interpreters(root, dir string) (paths []string) {
	environments := Environments(root, dir)
	if active := os.Getenv("VIRTUAL_ENV"); slices.Contains(environments, active) {
		environments = []string{active}
	} else if active != "" {
		environments = append(environments, active)
	}
	for _, environment := range environments {
		paths = append(paths, filepath.Join(environment, "bin/python"), filepath.Join(environment, "Scripts/python.exe"))
	}
	return paths
}

// Environments returns the virtual environments, and conda's, in dir and above it up to root, nearest first.
func Environments(root, dir string) (found []string) {
	for ; root != ""; dir = filepath.Dir(dir) {
		children, _ := os.ReadDir(dir) // a folder that cannot be read has none
		for _, child := range children {
			if child.Type().IsRegular() {
				continue
			}
			has := func(mark string) bool {
				_, err := os.Stat(filepath.Join(dir, child.Name(), mark))
				return err == nil
			}
			if has("pyvenv.cfg") || has("conda-meta") {
				found = append(found, filepath.Join(dir, child.Name()))
			}
		}
		if dir == filepath.Clean(root) || dir == filepath.Dir(dir) {
			break
		}
	}
	return found
}
