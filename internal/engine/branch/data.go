package branch

import (
	"path"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
)

// A dataFile is a changed file that tests may read, and do not import.
type dataFile struct {
	workspace.Change
	siblings []string // the names of the other files in its folder
}

func (b *Branch) findData() {
	for _, c := range b.Changes {
		file := Path(c)
		if b.RoleOf(c) != layout.Scaffolding || source.LanguageOf(file) != source.Data && !strings.Contains("/"+file, "/testdata/") && !strings.Contains(file, "fixtures") {
			continue
		}
		data := &dataFile{Change: c}
		for _, other := range b.New.In(path.Dir(file)) {
			if other != file {
				data.siblings = append(data.siblings, path.Base(other))
			}
		}
		b.data = append(b.data, data)
	}
}

// A use is how sure it is that a test reads a file.
type use int

const (
	unused   use = iota
	byFolder     // it names the folder, or a glob, and no other file there
	byName
)

// use looks at the strings of a test's closure.
func (data *dataFile) use(closure []*source.Decl) use {
	file, test := Path(data.Change), closure[0].File
	name, dir := path.Base(file), path.Dir(file)
	near := layout.Within(path.Dir(test.Path), file)
	var folder, stem, sibling bool
	for _, d := range closure {
		for _, t := range d.File.Tokens[d.Own().From:d.Own().To] {
			if t.Kind == source.Word && strings.Contains(strings.ToLower(t.Text), "snapshot") && layout.Stem(file) == layout.Stem(test.Path) {
				folder = true
			}
			if t.Kind != source.String || d.Role == source.Import && source.LanguageOf(file) != source.Data {
				continue
			}
			for text := range strings.FieldsSeq(t.Value()) {
				if !near && test.Language == source.Go && !strings.Contains(text, "..") {
					continue
				}
				text = path.Clean(text)
				last := path.Base(text)
				globbed, _ := path.Match(last, name)
				if last == name {
					return byName
				} else if strings.ContainsAny(last, "*%{") {
					text = path.Dir(text)
					folder = folder || globbed && text == "." && last != "*"
				}
				stem = stem || text == layout.Stem(file)
				sibling = sibling || slices.Contains(data.siblings, last)
				folder = folder || text != "." && !strings.Contains(strings.TrimSpace(t.Value()), " ") && strings.Contains("/"+dir+"/", "/"+strings.TrimLeft(text, "./")+"/") ||
					text == path.Base(dir) && strings.HasPrefix(t.Value(), "//go:embed")
			}
		}
	}
	switch {
	case folder && stem:
		return byName
	case folder && !sibling:
		return byFolder
	}
	return unused
}

// addData adds what the changed data files do to a test.
func (b *Branch) addData(t *Touch, closure []*source.Decl) {
	rowsOnly := t.Level == Untouched
	for _, data := range b.data {
		use := data.use(closure)
		if use == unused {
			continue
		}
		t.Level = max(t.Level, TouchedUp)
		if data.New != "" && (data.Old == "" || use == byName && len(b.New.Text(data.New)) > len(data.Before)) {
			t.Level, t.Via = Altered, append(t.Via, data.New)
		}
		if rowsOnly = rowsOnly && use == byFolder; data.New != "" {
			t.Rows = append(t.Rows, layout.Stem(data.New))
		}
	}
	if !rowsOnly {
		t.Rows = nil
	}
}

// DataOf returns the changed data files that an old test reads, less those that are new.
func (b *Branch) DataOf(closure []*source.Decl) (changes []workspace.Change) {
	for _, data := range b.data {
		if data.Old != "" && data.use(closure) != unused {
			changes = append(changes, data.Change)
		}
	}
	return changes
}
