package workspace

// This file undoes the ways in which git can be told to overlook what is on disk:
// marks in the index, a sparse checkout, core.fileMode and clean filters.

import (
	"bytes"
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/proc"
)

// settings are those of git's config that can hide something.
type settings struct {
	sparse      bool
	ignoreModes bool
	filters     []string // the drivers that rewrite a file as git takes it in
}

// pointerFilters store a hash of the whole file, so they hide no edit. Undoing them can mean a download.
var pointerFilters = []string{"lfs", "annex"}

// parseSettings reads the output of "git config -z --list".
func parseSettings(list []byte) (s settings) {
	for _, entry := range records(list) {
		key, value, hasValue := strings.Cut(entry, "\n")
		on := !hasValue || !slices.Contains([]string{"false", "no", "off", "0", ""}, strings.ToLower(value))
		switch driver, isFilter := strings.CutPrefix(strings.TrimSuffix(key, path.Ext(key)), "filter."); {
		case key == "core.sparsecheckout":
			s.sparse = on
		case key == "core.filemode":
			s.ignoreModes = !on && runtime.GOOS != "windows" // which has none
		case isFilter && !slices.Contains(pointerFilters, driver):
			s.filters = append(s.filters, driver)
		}
	}
	return s
}

// splitMarks separates the files that a sparse checkout leaves out from those whose marks could hide a change.
func (x *index) splitMarks(marks []marked) (absent []string, suspect []marked) {
	var doubtful []string
	for _, m := range marks {
		switch {
		case !m.sparse || !x.sparse || !x.missing(m.path):
			suspect = append(suspect, m)
		case x.missing(path.Dir(m.path)): // nearly all of a large repository, so git is not asked
			absent = append(absent, m.path)
		default:
			doubtful = append(doubtful, m.path)
		}
	}
	leftOut := x.leftOut(doubtful)
	for _, file := range doubtful {
		if leftOut[file] {
			absent = append(absent, file)
		} else {
			suspect = append(suspect, marked{path: file})
		}
	}
	slices.Sort(absent)
	return absent, suspect
}

func (x *index) missing(file string) bool {
	_, err := os.Lstat(x.repo.Path(file))
	return err != nil && !errors.Is(err, fs.ErrPermission)
}

func (x *index) unmark(marks []marked) {
	var paths []string
	for _, m := range marks {
		paths = append(paths, m.path)
	}
	x.update(paths, "--no-assume-unchanged")
	x.update(paths, "--no-skip-worktree")
}

// leftOut reports which of some paths the rules of a sparse checkout leave out. Before 2.41 git has no command
// for that, so it is made to check out empty files of those names in a scratch folder.
func (x *index) leftOut(paths []string) map[string]bool {
	if !x.sparse || len(paths) == 0 || x.err != nil {
		return nil
	}
	probe := *x
	if probe.dir, x.err = os.MkdirTemp(x.dir, "sparse"); x.err != nil {
		return nil
	}
	folder := filepath.Join(probe.dir, "files")
	probe.err = os.Mkdir(folder, 0o700)
	probe.git = func(args ...string) proc.Spec {
		spec := x.git(args...)
		spec.Dir = folder
		spec.Env = proc.SetEnv(slices.Clone(spec.Env),
			"GIT_DIR="+x.repo.gitDir, "GIT_WORK_TREE="+folder, "GIT_INDEX_FILE="+probe.path())
		return spec
	}
	empty, files := probe.put(nil), make([]File, 0, len(paths))
	for _, file := range paths {
		files = append(files, File{Path: file, Mode: plainMode, ID: empty})
	}
	probe.set(files)
	probe.run(nil, "read-tree", "--reset", "-u", "--no-recurse-submodules", probe.writeTree())
	_, marks := probe.list()
	x.err = probe.err
	leftOut := map[string]bool{}
	for _, m := range marks {
		leftOut[m.path] = m.sparse
	}
	return leftOut
}

// hiddenEdits returns, as they are on disk, the files that differ from their entries in a way that git overlooks.
func (x *index) hiddenEdits(files []File, absent []string) (edited []File) {
	if !x.ignoreModes && len(x.filters) == 0 {
		return nil
	}
	files = slices.DeleteFunc(slices.Clone(files), func(f File) bool {
		_, isAbsent := slices.BinarySearch(absent, f.Path)
		return isAbsent || x.skips(f.Path)
	})
	rewritten := x.rewritten(files)
	for _, entry := range files {
		f := entry
		// A bit that is gained does not count: the setting is for file systems on which every file has it.
		if x.ignoreModes && f.Mode == executableMode {
			if info, err := os.Lstat(x.repo.Path(f.Path)); err == nil && info.Mode()&0o100 == 0 {
				f.Mode = plainMode
			}
		}
		// A filter has lost nothing if a checkout gives the file back.
		if rewritten[f.Path] {
			if text := x.onDisk(f.Path); !bytes.Equal(text, x.checkout(f)) {
				f.ID = x.put(text)
			}
		}
		if f.Mode != entry.Mode || f.ID != entry.ID {
			edited = append(edited, f)
		}
	}
	return edited
}

// quoted escapes a path as git reads it between double quotes.
var quoted = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)

// rewritten reports which of some files go through a filter, and have other bytes on disk than in their entries.
func (x *index) rewritten(files []File) map[string]bool {
	filtered := x.filtered(files)
	if len(filtered) == 0 {
		return nil
	}
	files = slices.DeleteFunc(slices.Clone(files), func(f File) bool { return !filtered[f.Path] })
	var lines []byte
	for _, f := range files {
		lines = append(lines, `"`+quoted.Replace(f.Path)+"\"\n"...)
	}
	rewritten := map[string]bool{}
	for i, id := range strings.Fields(string(x.run(lines, "hash-object", "--no-filters", "--stdin-paths"))) {
		rewritten[files[i].Path] = id != files[i].ID
	}
	return rewritten
}

func (x *index) onDisk(file string) []byte {
	text, err := os.ReadFile(x.repo.Path(file))
	x.err = cmp.Or(x.err, err)
	return text
}

// filtered reports which of some files go through one of the filters.
func (x *index) filtered(files []File) map[string]bool {
	if len(x.filters) == 0 {
		return nil
	}
	var paths []string
	for _, f := range files {
		if f.Regular() {
			paths = append(paths, f.Path)
		}
	}
	filtered := map[string]bool{}
	if len(paths) == 0 {
		return filtered
	}
	// Each answer is a path, the attribute's name and its value.
	for answer := range slices.Chunk(records(x.run(joined(paths), "check-attr", "-z", "--stdin", "filter")), 3) {
		if slices.Contains(x.filters, answer[len(answer)-1]) {
			filtered[answer[0]] = true
		}
	}
	return filtered
}
