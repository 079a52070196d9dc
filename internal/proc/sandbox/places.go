package sandbox

import (
	"os"
	"os/user"
	"path/filepath"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/proc/fileutil"
)

// RealPath follows the symbolic links in as much of an absolute path as exists.
func RealPath(path string) string {
	if real, err := filepath.EvalSymlinks(path); err == nil {
		return real
	} else if path == filepath.Dir(path) {
		return path
	}
	return filepath.Join(RealPath(filepath.Dir(path)), filepath.Base(path))
}

// cacheOf returns the cache that a path is part of, going by its name, or "". The names of the folders above the
// repository do not count for the files in it.
func cacheOf(repo, path string) string {
	start := ""
	if fileutil.Within(repo, path) {
		start = filepath.Clean(repo)
	}
	names := strings.Split(strings.TrimPrefix(path, start), string(filepath.Separator))
	at := slices.IndexFunc(names, isCacheName)
	if at < 0 || start != "" && at == len(names)-1 {
		return ""
	}
	if name := names[at]; at+1 < len(names) && (name == ".cache" || name == "Caches") { // one folder for each program
		at++
	}
	return start + strings.Join(names[:at+1], string(filepath.Separator))
}

// isCacheName takes "go-cache", ".mypy_cache" and "cache.db", but not "cached-orders".
func isCacheName(name string) bool {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return r < 'a' || r > 'z' })
	return slices.ContainsFunc(words, func(word string) bool {
		return strings.HasSuffix(word, "cache") || word == "caches"
	})
}

// temporary reports whether a path lies in one of the system's temporary folders, and is no part of the user's own.
func (p Policy) temporary(path string) bool {
	return slices.ContainsFunc(p.Temp, func(dir string) bool {
		inHome := fileutil.Within(p.Home, path) && !fileutil.Within(p.Home, dir)
		return fileutil.Within(dir, path) && !fileutil.Within(p.Repo, path) && !inHome
	})
}

// toolCaches returns the folders that common build tools manage by themselves. They add to these, and clear them out,
// at times that a run of the unchanged tests does not show.
func toolCaches() []string {
	// A folder that is not known gives a relative path, which is left out.
	cache, _ := os.UserCacheDir()
	config, _ := os.UserConfigDir()
	home, _ := os.UserHomeDir()
	dirs := []string{
		os.Getenv("GOCACHE"), filepath.Join(cache, "go-build"), filepath.Join(config, "go", "telemetry"),
		filepath.Join(cache, "staticcheck"), filepath.Join(cache, "golangci-lint"),
		os.Getenv("npm_config_cache"), filepath.Join(home, ".npm"),
		filepath.Join(home, ".cargo", ".global-cache"), filepath.Join(home, ".cargo", ".global-cache-journal"),
	}
	if u, err := user.Current(); err == nil {
		dirs = append(dirs, "/tmp/hsperfdata_"+u.Username) // each JVM removes the files of those that were killed
	}
	return dirs
}
