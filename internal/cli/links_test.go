package cli

import (
	"net/url"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var notInAnchor = regexp.MustCompile(`[^\pL\pN _-]`)

// anchorOf returns the name that GitHub gives a heading.
func anchorOf(heading string) string {
	return strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(heading), ""), " ", "-")
}

func TestTheManualsLinksResolve(t *testing.T) {
	for _, p := range manual(t) {
		for _, link := range p.links {
			to, err := url.Parse(link)
			if err != nil {
				t.Errorf("%s: %v", p.path, err)
				continue
			} else if to.IsAbs() {
				continue
			}
			file := p.path
			if to.Path != "" {
				file = path.Join(path.Dir(p.path), to.Path)
			}
			if _, err := os.Stat(filepath.Join(repositoryRoot, file)); err != nil || !filepath.IsLocal(file) {
				t.Errorf("%s links to %s, which is not in the repository", p.path, link)
			} else if to.Fragment != "" &&
				!slices.ContainsFunc(readPage(t, file).headings, func(h string) bool { return anchorOf(h) == to.Fragment }) {
				t.Errorf("%s links to %s, but %s has no such heading", p.path, link, file)
			}
		}
	}
}

func TestTheReadmeLinksToEveryPage(t *testing.T) {
	pages := manual(t)
	for _, p := range pages[1:] {
		if !slices.Contains(pages[0].links, p.path) {
			t.Errorf("README.md has no link to %s", p.path)
		}
	}
}
