package workspace

import (
	"path/filepath"
	"slices"
	"strings"
)

var cacheFolders []string

// RegisterCacheFolder names the folders in which a language keeps code that it has compiled from the files beside
// them. That code has the user's own paths in it, so no copy holds such a folder. It is for a package's initialiser.
func RegisterCacheFolder(name string) { cacheFolders = append(cacheFolders, name) }

func isCacheFolder(name string) bool { return slices.Contains(cacheFolders, name) }

func inCacheFolder(file string) bool {
	parts := strings.Split(file, "/")
	return slices.ContainsFunc(parts[:len(parts)-1], isCacheFolder)
}

var isToolFolder = func(string) bool { return false }

// RegisterToolFolders gives the test for a folder that a tool has filled with installed packages or with its cache.
// Untracked files in one count as ignored. It is for a package's initialiser.
func RegisterToolFolders(is func(dir string) bool) { isToolFolder = is }

// inToolFolder returns a test for whether a path, from the root, is such a folder or lies in one.
// The test is for one goroutine's use.
func (r Repo) inToolFolder() (in func(path string) bool) {
	known := map[string]bool{".": false}
	in = func(path string) bool {
		path = filepath.Clean(path)
		is, asked := known[path]
		if !asked {
			is = in(filepath.Dir(path)) || isCacheFolder(filepath.Base(path)) || isToolFolder(r.Path(path))
			known[path] = is
		}
		return is
	}
	return in
}
