package main

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// The sides of a change. On the second, the tests stay as they were before it.
const (
	shipped  = "shipped"
	untested = "untested"
)

// A scenario is one side of one change.
type scenario struct {
	project project
	change  change
	side    string
}

// name is the place of its repository in the work folder, and the start of its report's.
func (s scenario) name() string {
	return filepath.Join(s.project.set, s.project.Name, s.change.To+"-"+s.side)
}

func (b workbench) repository(s scenario) string { return filepath.Join(b.dir, s.name()) }

func (b workbench) shell(dir, line string, args ...string) error {
	_, err := output(b.command(dir, "sh", append([]string{"-c", line, "sh"}, args...)...))
	return err
}

// once returns the folder that fill has filled for a key, in this run or an earlier one.
func (b workbench) once(key []string, fill func(dir string) error) (string, error) {
	dir := filepath.Join(b.dir, "downloads", fmt.Sprintf("%.8x", sha256.Sum256(fmt.Appendf(nil, "%q", key))))
	if _, err := os.Stat(dir + ".done"); err == nil {
		return dir, nil
	} else if err := errors.Join(os.RemoveAll(dir), os.MkdirAll(dir, 0o700)); err != nil {
		return "", err
	} else if err := fill(dir); err != nil {
		return "", err
	}
	return dir, os.WriteFile(dir+".done", nil, 0o600)
}

func (b workbench) unpack(p project, version string) (string, error) {
	line := p.registry().unpack
	return b.once([]string{line, p.Package, version, p.Tidy}, func(dir string) error {
		if err := b.shell(dir, line, p.Package, version, filepath.Dir(dir)); err != nil {
			return err
		}
		return b.shell(dir, p.Tidy)
	})
}

// prepare downloads what a scenario needs, and makes its repository anew.
func (b workbench) prepare(s scenario) error {
	before, err := b.unpack(s.project, s.change.From)
	if err != nil {
		return err
	}
	after, err := b.unpack(s.project, s.change.To)
	if err != nil {
		return err
	} else if err := b.branch(s, before, after); err != nil {
		return err
	}
	return b.linkTools(s)
}

// linkTools gives a scenario's repository the packages that its tests need.
func (b workbench) linkTools(s scenario) error {
	if s.project.Needs == "" {
		return nil
	}
	r := s.project.registry()
	tools, err := b.once([]string{r.install, s.project.Needs}, func(dir string) error {
		return b.shell(dir, r.install, strings.Fields(s.project.Needs)...)
	})
	if err != nil {
		return err
	}
	return b.shell(b.repository(s), `ln -s "$1/$2" . && echo "/$2" >> .git/info/exclude`, tools, r.installed)
}

// These shell lines commit a folder's files. The message is to follow.
const (
	nextCommit = "export GIT_CONFIG_GLOBAL=/dev/null && git add -Af && " +
		"git -c user.name=bench -c user.email=bench@example.com commit -qm "
	firstCommit = "git init -q -b main && mkdir -p .git/info && " + nextCommit
)

// branch commits one release on main, and the scenario's side of the next on the branch "change".
// Tests that the change broke are taken out of both commits: to drop them in the change would fail it by itself.
func (b workbench) branch(s scenario, before, after string) error {
	dir, tests, out := b.repository(s), after, s.project.Red
	if s.side == untested {
		tests, out = before, slices.Concat(out, s.change.Broke)
	}
	if err := os.RemoveAll(dir); err != nil {
		return err
	} else if err := s.project.assemble(dir, before, before, out); err != nil {
		return err
	} else if err := b.shell(dir, firstCommit+`"$1" && git checkout -qb change && git rm -rq .`, s.change.From); err != nil {
		return err
	} else if err := s.project.assemble(dir, after, tests, out); err != nil {
		return err
	}
	return b.shell(dir, nextCommit+`"$1"`, s.change.To)
}

// assemble fills a folder with the tests of one release, less those named in out, and all other files of another.
func (p project) assemble(dir, code, tests string, out []string) error {
	take := func(release string, wantTests bool) error {
		return fs.WalkDir(os.DirFS(release), ".", func(file string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() || p.isTest(file) != wantTests {
				return err
			}
			info, err := entry.Info()
			if err != nil {
				return err
			}
			text, err := os.ReadFile(filepath.Join(release, file))
			if err != nil {
				return err
			} else if wantTests {
				text = withoutTests(text, out)
			}
			path := filepath.Join(dir, file)
			if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
				return err
			}
			return os.WriteFile(path, text, info.Mode().Perm())
		})
	}
	return errors.Join(take(code, false), take(tests, true))
}

// withoutTests renames the tests of some names so that they are none, or in JavaScript skips them.
func withoutTests(text []byte, names []string) []byte {
	for _, name := range names {
		name = regexp.QuoteMeta(name)
		text = regexp.MustCompile(`\b(func|def) (`+name+`\()`).ReplaceAll(text, []byte("$1 no$2"))
		text = regexp.MustCompile(`\b(it|test)(\(['"]`+name+`['"])`).ReplaceAll(text, []byte("$1.skip$2"))
	}
	return text
}

// commandIn returns a command that runs in a scenario's repository, with the project's tools first on PATH.
func (b workbench) commandIn(s scenario, program string, args ...string) *exec.Cmd {
	cmd := b.command(b.repository(s), program, args...)
	if r := s.project.registry(); s.project.Needs != "" {
		programs := filepath.Join(cmd.Dir, r.installed, r.programs)
		cmd.Env = append(cmd.Env, "PATH="+programs+string(filepath.ListSeparator)+os.Getenv("PATH"))
	}
	return cmd
}
