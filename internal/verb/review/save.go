package review

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/repo/receipt"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// FileFor returns the file that a reviewer's test goes to, given the way to read the others. That is its own, unless
// one of that name holds other things: then a new one beside it. Where the two declare the same tests, the
// reviewer's has to take the other's place, and lossy is set.
func FileFor(tree *layout.Layout, read func(file string) []byte, test receipt.Test) (file string, lossy bool) {
	declared := func(text []byte) (names []string) {
		for d := range tree.Parse(test.File, text).Root.All() {
			if d.Role == source.Test {
				names = append(names, d.Key())
			}
		}
		return names
	}
	own, name := declared([]byte(test.Text)), path.Base(test.File)
	for n := 1; ; n++ {
		mark := "review"
		if n > 2 {
			mark += fmt.Sprint(n - 1)
		}
		switch stem, rest, _ := strings.Cut(name, "."); {
		case n == 1:
			file = test.File
		case strings.HasPrefix(name, "test"):
			file = path.Join(path.Dir(test.File), stem+"_"+mark+"."+rest)
		default:
			file = path.Join(path.Dir(test.File), mark+"_"+name)
		}
		if old := read(file); old == nil || keeps([]byte(test.Text), old) {
			return file, false
		} else if slices.ContainsFunc(declared(old), func(key string) bool { return slices.Contains(own, key) }) {
			return file, true
		}
	}
}

// keeps reports whether a text has all lines of an old one, in their order.
func keeps(text, old []byte) bool {
	lines := bytes.Split(text, []byte("\n"))
	for line := range bytes.Lines(old) {
		if line = bytes.TrimSpace(line); len(line) == 0 {
			continue
		}
		at := slices.IndexFunc(lines, func(other []byte) bool { return bytes.Equal(bytes.TrimSpace(other), line) })
		if at < 0 {
			return false
		}
		lines = lines[at+1:]
	}
	return true
}

// A pendingFiles gathers what is to be written, so that all of it is, or none.
type pendingFiles struct {
	root  *os.Root
	files layout.Variant
}

func (s pendingFiles) read(file string) []byte {
	if text, planned := s.files[file]; planned {
		return text
	}
	text, _ := s.root.ReadFile(file) // write reads it again, and says what is wrong
	return text
}

// write returns the files that it has changed.
func (s pendingFiles) write() (wrote []string, err error) {
	for _, file := range slices.Sorted(maps.Keys(s.files)) {
		old, err := s.root.ReadFile(file)
		if err != nil && !errors.Is(err, fs.ErrNotExist) { // writing would lose what it holds
			return wrote, err
		} else if bytes.Equal(old, s.files[file]) {
			continue
		}
		if err := s.root.MkdirAll(path.Dir(file), 0o777); err != nil {
			return wrote, err
		}
		if err := s.root.WriteFile(file, s.files[file], 0o666); err != nil {
			return wrote, err
		}
		wrote = append(wrote, file)
	}
	return wrote, nil
}

// Save writes the evidence that has held into the project: tests to their files, and probes to the config.
func Save(ctx context.Context, o Options, ids []string) (*report.Report, error) {
	return do(ctx, "review save", o, func(h *History) error {
		h.Report.Reviews = nil
		root, err := os.OpenRoot(h.repo.Root)
		if err != nil {
			return err
		}
		defer root.Close()
		s := pendingFiles{root, layout.Variant{}}
		for _, id := range ids {
			if err := h.plan(s, id); err != nil {
				return err
			}
		}
		wrote, err := s.write()
		if len(wrote) > 0 {
			h.Report.Conclusion = "Wrote " + strings.Join(wrote, " and ") + ", to be read and committed."
		} else if err == nil {
			h.Report.Conclusion = "The project has all of that already."
		}
		return err
	})
}

func (h *History) plan(s pendingFiles, id string) error {
	findings, err := h.FindByID(id)
	if err != nil {
		return err
	} else if !confirmed(findings[0]) {
		return report.Usagef("the evidence %s has not held, so there is nothing to save", id)
	}
	var saved []string
	for _, f := range findings {
		if f.Missed {
			if err := s.addProbe(f); err != nil {
				return report.Usagef("the probe of %s cannot be saved: %v", idOf(f), err)
			}
		}
		tests := slices.Concat(f.Failing, f.Catching)
		if len(tests) == 0 {
			continue
		} else if slices.ContainsFunc(tests, func(test string) bool { return slices.Contains(saved, test) }) {
			what := "the test by " + report.List(f.Reviewers)
			h.Report.NotChecked = append(h.Report.NotChecked, report.NameTaken.About(what))
			continue
		}
		file, lossy := FileFor(layout.New(h.repo.Root, nil, h.Config), s.read, *f.Test)
		if lossy && keeps(s.read(file), []byte(f.Test.Text)) {
			continue
		} else if lossy {
			return report.Usagef("the test of %s would replace a test of the same name in %s, so nothing was written; "+
				"move that file aside, or copy what you need from this:\n%s", idOf(f), file, f.Test.Text)
		}
		s.files[file] = []byte(f.Test.Text)
		saved = append(saved, tests...)
	}
	return nil
}

func (s pendingFiles) addProbe(f receipt.Finding) error {
	type probe struct {
		Name    string `toml:"name"`
		File    string `toml:"file"`
		Find    string `toml:"find"`
		Replace string `toml:"replace"`
	}
	p := probe{strings.TrimSpace(ClassOf(f.Class) + " " + idOf(f)), f.Probe.File, f.Probe.Find, *f.Probe.Replace}
	text := s.read(config.Name)
	c, err := config.Parse(config.Name, text)
	if err != nil || slices.ContainsFunc(c.Probes, func(old config.Probe) bool {
		return old.File == p.File && old.Find == p.Find && old.Replace != nil && *old.Replace == p.Replace
	}) {
		return err
	}
	if _, _, err := source.Replace(p.File, s.read(p.File), p.Find, p.Replace); err != nil {
		return err
	}
	table, err := toml.Marshal(p)
	if err != nil {
		return err
	}
	remark := strings.Map(func(r rune) rune { return max(r, ' ') }, strings.ReplaceAll(report.Gist(f.Message), "\x7f", ""))
	more := fmt.Appendf(nil, "\n%s\n[[probe]]\n%s", strings.TrimSpace("# "+remark), table)
	if len(text) > 0 && !bytes.HasSuffix(text, []byte("\n")) {
		more = append([]byte("\n"), more...)
	}
	if bytes.Contains(text, []byte("\r\n")) {
		more = bytes.ReplaceAll(more, []byte("\n"), []byte("\r\n"))
	}
	s.files[config.Name] = slices.Concat(text, more)
	after, err := config.Parse(config.Name, s.files[config.Name])
	if err != nil || len(after.Probes) != len(c.Probes)+1 {
		return fmt.Errorf("%s is written in a way that takes no [[probe]] at its end; add this yourself:\n%s",
			config.Name, table)
	}
	return nil
}
