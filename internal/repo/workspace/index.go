package workspace

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/proc/fileutil"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// An index is a copy of git's, with an object store of its own. After a failure, it does nothing more.
type index struct {
	ctx    context.Context
	keeper *proc.Keeper
	repo   Repo
	dir    string // where git writes
	git    func(...string) proc.Spec
	err    error
	settings

	keepTexts bool                   // store the files that it takes in, and not only their ids
	skips     func(file string) bool // the files whose changes it leaves out
}

// strictSettings turn off all that could let git take a changed file for the one in the index.
var strictSettings = strings.Fields(`-c core.splitIndex=false -c index.sparse=false -c core.safecrlf=false
	-c core.fsmonitor=false -c core.untrackedCache=false
	-c core.ignoreStat=false -c core.trustCtime=true -c core.checkStat=default`)

// copyIndex works in a new folder in scratch.
func (r Repo) copyIndex(ctx context.Context, k *proc.Keeper, scratch string) (x *index, err error) {
	x = &index{ctx: ctx, keeper: k, repo: r}
	if err := os.MkdirAll(scratch, 0o700); err != nil {
		return nil, err
	}
	if x.dir, err = os.MkdirTemp(scratch, "index"); err != nil {
		return nil, err
	}
	objects := filepath.Join(x.dir, "objects")
	if err := os.MkdirAll(filepath.Join(objects, "info"), 0o700); err != nil {
		return nil, err
	}
	if err := os.WriteFile(filepath.Join(objects, "info", "alternates"), r.alternates(), 0o600); err != nil {
		return nil, err
	}
	if err := x.reset(); err != nil {
		return nil, err
	}
	env := proc.SetEnv(gitEnviron(), "GIT_INDEX_FILE="+x.path(), "GIT_OBJECT_DIRECTORY="+objects)
	x.git = func(args ...string) proc.Spec {
		args = slices.Concat(strictSettings, []string{"-c", "core.hooksPath=" + os.DevNull}, args)
		return proc.Spec{Path: "git", Dir: r.Root, Env: env, Args: args}
	}
	x.settings = parseSettings(x.run(nil, "config", "-z", "--list"))
	return x, nil
}

// reset copies the repository's index. The copy keeps its time, by which git knows the entries that it must not trust.
func (x *index) reset() error {
	if err := fileutil.Copy(x.repo.indexFile(), x.path()); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

func (x *index) path() string { return filepath.Join(x.dir, "index") }

// unreadable matches the warnings with which git passes over a folder or a file, and still succeeds.
var unreadable = regexp.MustCompile(`(?m)^warning: could not open directory |: Permission denied$`)

// ownFile matches the warning for one of git's own files, such as the ignore file in another user's home.
var ownFile = regexp.MustCompile(`(?m)^warning: unable to access .*$`)

func (x *index) run(input []byte, args ...string) []byte {
	if x.err != nil {
		return nil
	}
	spec := x.git(args...)
	spec.Input = input
	result, err := x.keeper.Run(x.ctx, spec)
	looks := args[0] == "ls-files" || args[0] == "diff-files"
	passedOver := looks && unreadable.Match(ownFile.ReplaceAll(result.Stderr, nil))
	x.err = err
	if err == nil && (!result.OK() || passedOver) {
		x.err = refusal(args[0], result)
	}
	if x.err != nil {
		return nil
	}
	return result.Stdout
}

// id is run for a command that prints an object's id.
func (x *index) id(input []byte, args ...string) string {
	return strings.TrimSpace(string(x.run(input, args...)))
}

func (x *index) writeTree() string { return x.id(nil, "write-tree", "--missing-ok") }

// put stores a text as it is.
func (x *index) put(text []byte) string {
	return x.id(text, "hash-object", "-w", "--no-filters", "--stdin")
}

// checkout returns a file as a checkout would write it.
func (x *index) checkout(f File) []byte {
	if x.err != nil {
		return nil
	}
	text := x.run(nil, "cat-file", "--filters", "--path="+f.Path, f.ID)
	if x.err != nil {
		x.err = fmt.Errorf("%s: %w", f.Path, x.err)
	}
	return append([]byte{}, text...)
}

// set puts entries in, whatever is on disk.
func (x *index) set(files []File) {
	var lines []byte
	for _, f := range files {
		lines = fmt.Appendf(lines, "%s %s\t%s\x00", f.Mode, f.ID, f.Path)
	}
	x.run(lines, "update-index", "-z", "--index-info")
}

// with returns a tree that is another one with some entries put in. The index then holds it.
func (x *index) with(tree string, files []File) string {
	if len(files) == 0 {
		return tree
	}
	x.run(nil, "read-tree", "--no-recurse-submodules", tree)
	x.set(files)
	return x.writeTree()
}

// begin runs git beside what follows, and returns the way to wait for its output.
func (x *index) begin(args ...string) (wait func() []byte) {
	other, out := *x, make(chan []byte, 1)
	go func() {
		if other.keeper, other.err = proc.NewKeeper(); other.err != nil {
			out <- nil
			return
		}
		defer other.keeper.Close()
		out <- other.run(nil, args...)
	}()
	return func() []byte {
		text := <-out
		x.err = cmp.Or(x.err, other.err)
		return text
	}
}

func (x *index) update(paths []string, flags ...string) {
	if len(paths) > 0 {
		x.run(joined(paths), slices.Concat([]string{"update-index"}, flags, []string{"-z", "--stdin"})...)
	}
}

// records splits the output of a git command that was given -z.
func records(out []byte) []string {
	if len(out) == 0 {
		return nil
	}
	return strings.Split(string(bytes.TrimSuffix(out, []byte{0})), "\x00")
}

// joined is the inverse of records.
func joined(paths []string) []byte { return []byte(strings.Join(paths, "\x00") + "\x00") }

// addAll takes in every change that git sees. It returns the untracked repositories, which it leaves out.
func (x *index) addAll() (nested []string) {
	var gone, changed []string
	untracked := x.begin("ls-files", "-z", "--others", "--exclude-standard")
	diff := records(x.run(nil, "diff-files", "-z", "--name-status", "--no-renames", "--ignore-submodules=dirty"))
	for ; len(diff) > 1; diff = diff[2:] {
		if diff[0] == "D" {
			gone = append(gone, diff[1])
		} else if !x.skips(diff[1]) {
			changed = append(changed, diff[1])
		}
	}
	for _, path := range slices.DeleteFunc(records(untracked()), x.repo.inToolFolder()) {
		if dir, isRepo := strings.CutSuffix(path, "/"); isRepo {
			nested = append(nested, dir)
		} else if !x.skips(path) {
			changed = append(changed, path)
		}
	}
	x.update(gone, "--force-remove")
	slices.Sort(changed)
	x.add(slices.Compact(changed))
	return nested
}

// backdated returns the files that were changed in the second in which the index was written, and given an older time.
// Git counts in whole seconds, so it may take them for unchanged.
func (x *index) backdated(files []File) []File {
	index, err := os.Stat(x.repo.indexFile())
	if err != nil {
		return nil
	}
	written := index.ModTime().Unix()
	return slices.DeleteFunc(slices.Clone(files), func(f File) bool {
		info, err := os.Lstat(x.repo.Path(f.Path))
		return err != nil || !f.Regular() || info.ModTime().Unix() >= written ||
			fileutil.ChangeTime(info).Unix() != written
	})
}

// mostRetried bounds the search for the files that git cannot take in.
const mostRetried = 100

// add takes files in. Git stops at the first that it cannot, so the error comes from trying each by itself.
func (x *index) add(paths []string) {
	if x.err != nil {
		return
	}
	flags := []string{"--add", "--remove", "--replace"}
	if !x.keepTexts {
		flags = append(flags, "--info-only")
	}
	x.update(paths, flags...)
	if x.err == nil || len(paths) > mostRetried {
		return
	}
	var refused []string
	for _, path := range paths {
		alone := *x
		alone.err = nil
		alone.update([]string{path}, flags...)
		if alone.err != nil {
			refused = append(refused, path)
		}
	}
	if len(refused) > 0 {
		const advice = "put that right, or have git ignore what is not needed"
		x.err = fmt.Errorf("git cannot add %s; %s:\n%w", report.List(refused), advice, x.err)
	}
}

// A marked file is one that git has been told not to look at.
type marked struct {
	path   string
	sparse bool
}

func (x *index) list() (files []File, hidden []marked) {
	lines := records(x.run(nil, "ls-files", "-z", "--stage", "-v"))
	if x.err != nil {
		return nil, nil
	}
	files = make([]File, 0, len(lines))
	for _, line := range lines {
		head, path, _ := strings.Cut(line, "\t") // a letter, a mode, an id and a stage
		files = append(files, File{Path: path, Mode: head[2:8], ID: head[9 : len(head)-2]})
		if head[0] == 'S' || head[0] == 's' || head[0] == 'h' {
			hidden = append(hidden, marked{path, head[0] != 'h'})
		}
	}
	return files, hidden
}
