package cli

import (
	"cmp"
	"encoding"
	"go/types"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"

	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

func TestTheReferenceHasEveryKind(t *testing.T) {
	p := readPage(t, "docs/kinds.md")
	var written []string
	for _, row := range p.table("Kind") {
		written = append(written, row.names...)
		if !slices.Contains([]string{"fail", "note", "either"}, row.cells["Level"]) || row.cells["Meaning"] == "" ||
			row.cells["What to do"] == "" {
			t.Errorf("%s: %v needs a level, a meaning, and what to do", p.path, row.names)
		}
	}
	f := loadFlow(t)
	// Some statuses are also kinds. The product's own rule says which.
	statuses := map[*types.Var]func(string) bool{
		f.field(reflect.TypeFor[mutant.Verdict](), "Status"): func(s string) bool { return mutant.Status(s).Missed() },
		f.field(reflect.TypeFor[report.Check](), "Status"):   func(s string) bool { return report.Check{Status: s}.Owed() },
	}
	holdBothWays(t, p, written, f.texts(t, f.field(reflect.TypeFor[report.Finding](), "Kind"), statuses))
}

// taggedFields returns the type of each field that an encoder writes, at any depth, by its path: "findings.diff.after".
func taggedFields(of reflect.Type, tag string) map[string]reflect.Type {
	found := map[string]reflect.Type{}
	for slices.Contains([]reflect.Kind{reflect.Pointer, reflect.Slice, reflect.Map}, of.Kind()) {
		of = of.Elem()
	}
	if of.Kind() != reflect.Struct || of.Implements(reflect.TypeFor[encoding.TextMarshaler]()) {
		return found
	}
	for field := range of.Fields() {
		name, _, _ := strings.Cut(field.Tag.Get(tag), ",")
		prefix := ""
		if name == "-" || !field.IsExported() && !field.Anonymous {
			continue
		} else if name != "" || !field.Anonymous {
			name = cmp.Or(name, field.Name)
			found[name], prefix = field.Type, name+"."
		}
		for path, inner := range taggedFields(field.Type, tag) {
			found[prefix+path] = inner
		}
	}
	return found
}

func TestTheReferenceHasEveryFieldOfTheReport(t *testing.T) {
	p, fields := readPage(t, "docs/report.md"), taggedFields(reflect.TypeFor[report.Report](), "json")
	var written []string
	for _, row := range p.table("Field") {
		// A section that is named for a list has the fields of its items. Elsewhere a name is a whole path.
		prefix := ""
		if list := strings.ToLower(row.section); fields[list] != nil {
			prefix = list + "."
		}
		for _, name := range row.names {
			written = append(written, prefix+name)
		}
	}
	holdBothWays(t, p, written, slices.Collect(maps.Keys(fields)))
}

func TestTheReferenceHasEveryCode(t *testing.T) {
	p := readPage(t, "docs/report.md")
	var written, coded []string
	for _, row := range p.table("Code") {
		written = append(written, row.names...)
	}
	for _, code := range report.Codes() {
		coded = append(coded, string(code))
	}
	holdBothWays(t, p, written, coded)
}

// tomlType names a type as the reference does.
func tomlType(of reflect.Type) string {
	switch {
	case of == reflect.TypeFor[toml.LocalDate]():
		return "date"
	case of.Kind() == reflect.Pointer:
		return tomlType(of.Elem())
	case of.Kind() == reflect.Slice:
		return tomlType(of.Elem()) + "s"
	case of.Kind() == reflect.Struct || of.Kind() == reflect.Map:
		return "table"
	}
	return of.Kind().String()
}

func TestTheReferenceHasEveryKeyOfTheConfig(t *testing.T) {
	p := readPage(t, "docs/config.md")
	var written, coded []string
	for _, row := range p.table("Key") {
		table, form := strings.Trim(row.section, "[]"), "table"
		if strings.HasPrefix(row.section, "[[") {
			form = "tables"
		}
		written = append(written, table+": "+form)
		for _, key := range row.names {
			written = append(written, table+"."+key+": "+row.cells["Type"])
		}
	}
	for path, of := range taggedFields(reflect.TypeFor[config.Config](), "toml") {
		coded = append(coded, path+": "+tomlType(of))
	}
	holdBothWays(t, p, written, coded)
}

func TestTheManualsConfigsLoad(t *testing.T) {
	loaded := 0
	for _, p := range manual(t) {
		for _, b := range p.blocks {
			if b.language != "toml" {
				continue
			}
			loaded++
			if err := loadExample(t.TempDir(), []byte(b.text)); err != nil {
				t.Errorf("%s: %v, in:\n%s", p.path, err, b.text)
			}
		}
	}
	if loaded == 0 {
		t.Error("the manual has no toml block")
	}
}

// loadExample loads a config in a folder, having made the folders of its suites.
func loadExample(root string, text []byte) error {
	c, err := config.Parse(config.Name, text)
	if err != nil {
		return err
	}
	for _, suite := range c.Suites {
		if !filepath.IsLocal(suite.Dir) {
			continue
		} else if err := os.MkdirAll(filepath.Join(root, suite.Dir), 0o700); err != nil {
			return err
		}
	}
	if err := os.WriteFile(filepath.Join(root, config.Name), text, 0o600); err != nil {
		return err
	}
	_, err = config.Load(root)
	return err
}

var (
	ownVariable  = regexp.MustCompile(`\b(PLUMBLINE_[A-Z_]+)`)
	hereDocument = regexp.MustCompile(`<<(PLUMBLINE_[A-Z_]+)`)
)

func TestTheReferenceHasEveryVariable(t *testing.T) {
	var coded []string
	source := os.DirFS(filepath.Join(repositoryRoot, "internal"))
	err := fs.WalkDir(source, ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && slices.Contains([]string{"testdata", "node_modules", "__pycache__"}, entry.Name()):
			return fs.SkipDir
		case entry.IsDir() || strings.HasSuffix(path, "_test.go"):
			return nil
		}
		text, err := fs.ReadFile(source, path)
		delimiters := firstGroups(hereDocument, string(text))
		coded = append(coded, slices.DeleteFunc(firstGroups(ownVariable, string(text)), func(name string) bool {
			return slices.Contains(delimiters, name)
		})...)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	p := readPage(t, "docs/config.md")
	var written []string
	for _, row := range p.table("Variable") {
		written = append(written, firstGroups(ownVariable, strings.Join(row.names, " "))...)
	}
	holdBothWays(t, p, written, coded)
}
