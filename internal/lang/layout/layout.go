// Package layout knows one version of a repository's files: which are tests,
// which serve them and which are the product, and what each test depends on.
package layout

import (
	"bytes"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
)

// A Variant gives some files other content. Nil content removes a file.
// Paths here are from the repository's root, with forward slashes.
type Variant map[string][]byte

// A Layout reads each file once, when it is first needed. It is safe for concurrent use.
type Layout struct {
	Files []string // sorted
	// Dependencies are the repository's other files, which lie in folders such as vendor.
	Dependencies []string
	// Unreadable are the files and folders that this user may not open.
	Unreadable []string

	root        string
	parser      *source.Parser
	config      config.Config
	base        *Layout // the working tree, if this is a variant of it
	variant     Variant
	collected   map[string]Collected
	byName      func() map[string][]string
	pytestGlobs func() []string
	djangoGlobs func() []string

	texts    memo[[]byte]
	sources  memo[*source.File]
	tokens   memo[[]source.Token]
	roles    memo[Role]
	declared memo[bool]
	packages memo[goPackage]
	scopes   memo[*scope]

	dependencyFolders memo[bool]
}

// A memo holds what was worked out for each path.
type memo[T any] struct {
	mu     sync.Mutex
	values map[string]T
}

// get makes a value without the lock, since that can ask for another. The first to be stored is kept.
func (m *memo[T]) get(key string, compute func() T) T {
	m.mu.Lock()
	value, ok := m.values[key]
	m.mu.Unlock()
	if ok {
		return value
	}
	value = compute()
	m.mu.Lock()
	defer m.mu.Unlock()
	if first, ok := m.values[key]; ok {
		return first
	} else if m.values == nil {
		m.values = map[string]T{}
	}
	m.values[key] = value
	return value
}

// New returns the layout of the working tree.
func New(root string, files []string, c config.Config) *Layout {
	l := &Layout{root: root, parser: source.NewParser(root), config: c}
	for _, file := range files {
		full := filepath.Join(root, file)
		info, err := os.Stat(full)
		if errors.Is(err, fs.ErrPermission) || err == nil && forbidden(full, info) {
			l.Unreadable = append(l.Unreadable, file)
		}
		if err != nil || !info.Mode().IsRegular() {
			continue
		} else if l.isDependency(file) {
			l.Dependencies = append(l.Dependencies, file)
		} else {
			l.Files = append(l.Files, file)
		}
	}
	return l.index()
}

// forbidden reports whether this user may not read a file or folder.
// It opens only what is not open to all, so that it costs most files nothing.
func forbidden(path string, info fs.FileInfo) bool {
	if info.Mode()&0o444 == 0o444 || !info.Mode().IsRegular() && !info.IsDir() {
		return false
	}
	f, err := os.Open(path)
	if err == nil {
		f.Close()
	}
	return errors.Is(err, fs.ErrPermission)
}

// With returns the layout of a variant of this one.
func (l *Layout) With(v Variant) *Layout {
	return (&Layout{Files: l.Files, root: l.root, parser: l.parser, config: l.config, base: l}).Replace(v)
}

// Replace gives a new layout of the working tree some files that are not as they are on disk, and returns it.
// A link is read as it is there.
func (l *Layout) Replace(v Variant) *Layout {
	l.variant = maps.Clone(v)
	maps.DeleteFunc(l.variant, func(_ string, text []byte) bool { return workspace.IsLink(text) })
	l.Files = slices.DeleteFunc(slices.Concat(l.Files, slices.Collect(maps.Keys(l.variant))), func(file string) bool {
		text, differs := l.variant[file]
		return differs && (text == nil || l.base == nil && l.isDependency(file))
	})
	return l.index()
}

func (l *Layout) index() *Layout {
	slices.Sort(l.Files)
	l.Files = slices.Compact(l.Files)
	l.pytestGlobs = sync.OnceValue(l.readPytestGlobs)
	l.djangoGlobs = sync.OnceValue(l.readDjangoGlobs)
	l.byName = sync.OnceValue(func() map[string][]string {
		byName := map[string][]string{}
		for _, file := range l.Files {
			byName[path.Base(file)] = append(byName[path.Base(file)], file)
		}
		return byName
	})
	return l
}

// Has reports whether a file is one of the repository's own: there, and neither ignored nor a dependency's.
func (l *Layout) Has(file string) bool {
	_, found := slices.BinarySearch(l.Files, file)
	return found
}

// Named returns the files of a name, in any folder.
func (l *Layout) Named(name string) []string { return l.byName()[name] }

// In returns the files that lie directly in a folder.
func (l *Layout) In(dir string) (files []string) {
	prefix := dir + "/"
	if dir == "." {
		prefix = ""
	}
	from, _ := slices.BinarySearch(l.Files, prefix)
	for _, file := range l.Files[from:] {
		if !strings.HasPrefix(file, prefix) {
			break
		} else if path.Dir(file) == dir {
			files = append(files, file)
		}
	}
	return files
}

// Text returns a file's content, or nil if there is no such file.
func (l *Layout) Text(file string) []byte {
	if text, differs := l.variant[file]; differs {
		return text
	} else if l.base != nil {
		return l.base.Text(file)
	}
	return l.texts.get(file, func() []byte {
		text, err := os.ReadFile(filepath.Join(l.root, file))
		if err != nil {
			return nil
		}
		return text
	})
}

// Source returns a file, parsed, or nil if there is none.
func (l *Layout) Source(file string) *source.File {
	if _, differs := l.variant[file]; !differs && l.base != nil {
		return l.base.Source(file)
	}
	return l.sources.get(file, func() *source.File {
		if text := l.Text(file); text != nil {
			return l.Parse(file, text)
		}
		return nil
	})
}

// Parse reads another text of a file, as [Layout.Source] would.
func (l *Layout) Parse(file string, text []byte) *source.File { return l.parser.Parse(file, text) }

// ProductDeclares reports whether some file of the product declares a name.
func (l *Layout) ProductDeclares(name string) bool {
	return l.declared.get(name, func() bool {
		return slices.ContainsFunc(l.Mentioning(name), func(file string) bool {
			return l.RoleOf(file) == Production && l.Source(file).Declares(func(other string) bool { return other == name })
		})
	})
}

// Mentioning returns the source files whose text holds a word.
func (l *Layout) Mentioning(word string) []string {
	return slices.DeleteFunc(slices.Clone(l.Files), func(file string) bool {
		return source.LanguageOf(file) == source.Data || !bytes.Contains(l.Text(file), []byte(word))
	})
}
