package gate

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/repo/receipt"
	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
)

// A version is one version of the files, which receipts may be about.
type version struct {
	workspace.Content
	repo     workspace.Repo
	commit   string // for the files on disk, HEAD
	onDisk   bool
	outputs  []string                   // the files that the report goes to
	bindings map[string]func() *binding // by inputs
}

func newVersion(repo workspace.Repo, commit string, content workspace.Content, onDisk bool, outputs []string) *version {
	content.Files = receipt.Exclude(content.Files)
	return &version{
		Content: content, repo: repo, commit: commit, onDisk: onDisk, outputs: outputs,
		bindings: map[string]func() *binding{},
	}
}

// A binding is the files that some inputs select.
type binding struct {
	files     []workspace.File
	digest    string
	absent    string   // a digest of the paths that are not checked out, if there are any
	unmatched []string // the globs that match nothing
	allFiles  bool     // none matches, so it has all files
}

func definitionOf(c config.Check) receipt.Definition {
	return receipt.Definition{
		Run: c.Run, Manual: c.Manual, Clean: c.Clean, CountTests: *c.CountTests, Inputs: c.Inputs, Binds: c.Binds,
	}
}

// key identifies a check together with all that it is bound to. Stored receipts depend on how it is made.
func (s *version) key(c config.Check) string { return s.keyWith(c, s.binding(c.Inputs).absent) }

// wholeKey is the key that a checkout of all files has.
func (s *version) wholeKey(c config.Check) string { return s.keyWith(c, "") }

func (s *version) keyWith(c config.Check, absent string) string {
	commit := ""
	if c.Binds == config.BindsCommit {
		commit = s.commit
	}
	files := s.binding(c.Inputs).digest + absent
	parts := append([]string{c.Run, c.Manual, fmt.Sprint(c.Clean, *c.CountTests), c.Binds, commit, files}, c.Inputs...)
	return fmt.Sprintf("%x", sha256.Sum256([]byte(strings.Join(parts, "\x00"))))
}

func (s *version) binding(inputs config.Globs) *binding { return s.startBinding(inputs)() }

// startBinding starts to work a binding out, and returns the way to wait for it.
func (s *version) startBinding(inputs config.Globs) func() *binding {
	id := strings.Join(inputs, "\x00")
	if s.bindings[id] == nil {
		s.bindings[id] = sync.OnceValue(func() *binding { return s.bind(inputs) })
		go s.bindings[id]()
	}
	return s.bindings[id]
}

func (s *version) bind(inputs config.Globs) *binding {
	b := &binding{files: s.Files}
	if inputs != nil {
		b = s.narrow(inputs)
	}
	absent := slices.DeleteFunc(slices.Clone(s.Absent), func(file string) bool { return !contains(b.files, file) })
	if len(absent) > 0 {
		b.absent = fmt.Sprintf("%x", sha256.Sum256([]byte(strings.Join(absent, "\x00"))))
	}
	b.digest = workspace.DigestOf(b.files)
	return b
}

// contains reports whether a path is among some sorted files, or lies in a repository that is.
func contains(files []workspace.File, file string) bool {
	byPath := func(f workspace.File, file string) int { return strings.Compare(f.Path, file) }
	for ; file != "."; file = path.Dir(file) {
		if _, found := slices.BinarySearchFunc(files, file, byPath); found {
			return true
		}
	}
	return false
}

// selector returns the test for whether inputs take a file. A nested repository is taken whole if they could take
// any file of it, since a commit does not list those.
func selector(globs config.Globs) func(workspace.File) bool {
	match := globs.Matcher()
	return func(f workspace.File) bool {
		if globs == nil || match(f.Path) {
			return true
		}
		if !f.Nested() || slices.Contains(globs, "!"+f.Path) || slices.Contains(globs, "!"+f.Path+"/**") {
			return false
		}
		return slices.ContainsFunc(globs.Positive(), func(glob string) bool {
			base, rest := doublestar.SplitPattern(glob)
			descends := strings.Contains(rest, "/") || strings.Contains(rest, "**")
			return within(f.Path, base) || within(base, f.Path) && descends
		})
	}
}

func within(dir, file string) bool { return dir == "." || strings.HasPrefix(file+"/", dir+"/") }

func (s *version) narrow(inputs config.Globs) *binding {
	b, selects := &binding{files: make([]workspace.File, 0, len(s.Files))}, selector(inputs)
	for _, f := range s.Files {
		if selects(f) {
			b.files = append(b.files, f)
		}
	}
	var ignored []string
	for _, glob := range inputs.Positive() {
		if slices.ContainsFunc(b.files, selector(config.Globs{glob})) {
			continue
		}
		found := s.ignored(glob, inputs)
		ignored = append(ignored, found...)
		if len(found) == 0 {
			b.unmatched = append(b.unmatched, glob)
		}
	}
	slices.Sort(ignored)
	for _, file := range slices.Compact(ignored) {
		digest, _, _ := workspace.Sum(s.repo.Path(file)) // one that cannot be read differs from every one that can
		b.files = append(b.files, workspace.File{Path: file, Mode: ignoredMode, ID: digest})
	}
	slices.SortStableFunc(b.files, func(a, b workspace.File) int { return strings.Compare(a.Path, b.Path) })
	if len(b.files) == 0 { // a receipt that is bound to nothing would hold for ever
		b.files, b.allFiles = s.Files, true
	}
	return b
}

// ignoredMode stands in for git's mode in a file that it ignores.
const ignoredMode = "ignored"

// ignored looks on disk for a glob that matches none of git's files. A "**" that starts among
// those does not go into ignored folders: it would find every dependency and every cache.
func (s *version) ignored(glob string, inputs config.Globs) (files []string) {
	root, match := os.DirFS(s.repo.Root), config.Globs{glob}.Matcher()
	base, rest := doublestar.SplitPattern(glob)
	take := func(file string) {
		// Git's own files count only if the glob starts among them.
		inGit := slices.Contains(strings.Split(strings.TrimPrefix(file, base+"/"), "/"), ".git")
		own := receipt.IsFile(file) || slices.Contains(s.outputs, s.repo.Path(file))
		if match(file) && inputs.Match(file) && !contains(s.Files, file) && !own && !inGit {
			files = append(files, file)
		}
	}
	dirs := map[string]bool{}
	for _, f := range s.Files {
		if within(base, f.Path) && strings.Contains(rest, "**") {
			for dir := path.Dir(f.Path); !dirs[dir] && within(base, dir); dir = path.Dir(dir) {
				dirs[dir] = true
			}
		}
	}
	for dir := range dirs {
		children, _ := fs.ReadDir(root, dir)
		for _, child := range children {
			if !child.IsDir() {
				take(path.Join(dir, child.Name()))
			}
		}
	}
	if len(dirs) > 0 {
		return files
	}
	matches, _ := doublestar.Glob(root, glob, doublestar.WithNoFollow()) // the pattern is sound
	for _, top := range matches {
		_ = fs.WalkDir(root, top, func(file string, d fs.DirEntry, err error) error {
			if err == nil && !d.IsDir() {
				take(file)
			} else if err == nil && d.Name() == ".git" {
				return fs.SkipDir
			}
			return nil
		})
	}
	return files
}
