package gotest

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
)

//go:embed hooks/hooks.go.txt
var hooks []byte

// hookSites are the functions of package testing that get a call on their first line, by how that starts.
var hookSites = map[string][][2]string{
	"testing.go": {
		{"func (m *M) Run() (code int) {", "defer plumblineRun(m)()"},
		{"func tRunner(t *T, fn func(t *T)) {", "plumblineStart(&t.common)"},
		{"func (c *common) log(s string", "plumblineLog(c, s)"},
		{"func (c *common) Fail() {", "plumblineFail(c)"},
		{"func (t *T) report() {", "plumblineEnd(&t.common)"},
	},
	"fuzz.go": {
		{"func fRunner(f *F, fn func(*F)) {", "plumblineStart(&f.common)"},
		{"func (f *F) report() {", "plumblineEnd(&f.common)"},
	},
	"run_example.go": {{"func runExample(eg InternalExample) (ok bool) {", "defer plumblineExample(eg.Name, &ok)()"}},
}

// Overlayable returns a path to the toolchain below which files can be overlaid. The go command overlays nothing in the
// module cache, where a downloaded toolchain lies, but it does not look behind links: link is where to make one.
func Overlayable(goroot, modules, link string) (string, error) {
	if rel, err := filepath.Rel(modules, goroot); err != nil || !filepath.IsLocal(rel) {
		return goroot, nil
	} else if os.Symlink(goroot, link) != nil {
		return "", fmt.Errorf("cannot link to the toolchain in %s; install that version of Go", goroot)
	}
	return link, nil
}

// WriteHooks writes a build overlay into dir, and returns its path. With it,
// package testing reports events, and the whole stack of each failure: its own
// output names one line, which cannot tell a test's check from a fake's.
func WriteHooks(goroot, dir string) (string, error) {
	files := map[string][]byte{"plumbline.go": hooks}
	for name, sites := range hookSites {
		text, err := os.ReadFile(filepath.Join(goroot, "src", "testing", name))
		if err != nil {
			return "", err
		}
		for _, site := range sites {
			at := bytes.Index(text, []byte("\n"+site[0]))
			if at < 0 {
				return "", fmt.Errorf("this version of Go is not supported: its package testing lacks %q; please report this", site[0])
			}
			at += 1 + bytes.IndexByte(text[at+1:], '\n')
			text = slices.Concat(text[:at], []byte(site[1]), text[at:])
		}
		files[name] = text
	}
	overlay := struct{ Replace map[string]string }{map[string]string{}}
	err := os.MkdirAll(dir, 0o700)
	for name, text := range files {
		overlay.Replace[filepath.Join(goroot, "src", "testing", name)] = filepath.Join(dir, name)
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, name), text, 0o600))
	}
	text, _ := json.Marshal(overlay) // a map of strings always can be
	path := filepath.Join(dir, "overlay.json")
	return path, errors.Join(err, os.WriteFile(path, text, 0o600))
}
