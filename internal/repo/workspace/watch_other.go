//go:build !linux

package workspace

// A watcher knows nothing on this system, so a copy is checked file by file.
type watcher struct{}

func newWatcher() *watcher { return nil }

func (*watcher) watch(full, dir string) bool { return false }

func (*watcher) changes() (touched map[string][]string, known bool) { return nil, false }

func (*watcher) close() {}

// Swapped runs a function, and cannot tell on this system what the files hold meanwhile.
func (Repo) Swapped(files []string, during func()) []string {
	during()
	return nil
}

// Opened runs a function, and cannot tell on this system which of the files are opened meanwhile.
func Opened(files []string, during func()) (opened []string, known bool) {
	during()
	return nil, false
}
