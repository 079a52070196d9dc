package branch

import (
	"path"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang"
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
		isSample := strings.Contains("/"+file, "/testdata/") || strings.Contains(file, "fixtures")
		if b.RoleOf(c) != layout.Scaffolding || source.LanguageOf(file) != source.Data && !isSample {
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

// mentions says what a test's strings name of a data file.
type mentions struct{ name, stem, folder, sibling bool }

// use looks at the strings of a test's closure.
func (data *dataFile) use(closure []*source.Decl) use {
	var m mentions
	file, test := Path(data.Change), closure[0].File
	namedAlike, isCode := layout.Stem(file) == layout.Stem(test.Path), source.LanguageOf(file) != source.Data
	if class := closure[0].Parent; class != nil && class.Parent != nil && layout.ListsFixture(class.Text(), file) {
		return byName
	}
	for _, d := range closure {
		for _, t := range d.File.Tokens[d.Own().From:d.Own().To] {
			if t.Kind == source.Word && namedAlike && strings.Contains(strings.ToLower(t.Text), "snapshot") {
				m.folder = true
			}
			if t.Kind == source.String && !(d.Role == source.Import && isCode) {
				data.readString(&m, t, test)
			}
		}
	}
	switch {
	case m.name, m.folder && m.stem:
		return byName
	case m.folder && !m.sibling:
		return byFolder
	}
	return unused
}

// readString adds what the paths in one of a test's strings name.
func (data *dataFile) readString(m *mentions, t source.Token, test *source.File) {
	file, conventions := Path(data.Change), lang.ConventionsOf(test.Path)
	name, dir := path.Base(file), path.Dir(file)
	needsDotDot := conventions.FolderIsPackage && !layout.Within(path.Dir(test.Path), file)
	isOnePath := !strings.Contains(strings.TrimSpace(t.Value()), " ")
	for text := range strings.FieldsSeq(t.Value()) {
		if needsDotDot && !strings.Contains(text, "..") {
			continue
		}
		text = path.Clean(text)
		last := path.Base(text)
		if strings.ContainsAny(last, "*%{") { // a glob or a format
			text = path.Dir(text)
			globbed, _ := path.Match(last, name) // what is no glob matches nothing
			m.folder = m.folder || globbed && text == "." && last != "*"
		}
		inFolderPath := text != "." && isOnePath && strings.Contains("/"+dir+"/", "/"+strings.TrimLeft(text, "./")+"/")
		m.folder = m.folder || inFolderPath || text == path.Base(dir) && conventions.IsEmbedDirective(t)
		m.name = m.name || last == name
		m.stem = m.stem || text == layout.Stem(file)
		m.sibling = m.sibling || slices.Contains(data.siblings, last)
	}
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
		rowsOnly = rowsOnly && use == byFolder
		if data.New != "" {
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
