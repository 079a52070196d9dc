package stub

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang/source"
)

// An imported package has the name that is written, or else a guess at its own.
type imported struct {
	name, path string
	from, to   int // its tokens
}

var (
	packageName  = regexp.MustCompile(`(?s)^(?:go-)?(.*?)(?:-go|\.go|\.v\d+)?$`)
	majorVersion = regexp.MustCompile(`/v\d+$`)
)

func importsOf(f *source.File) (list []imported) {
	for _, d := range f.Root.Children {
		for i := d.From; d.Role == source.Import && i < d.To; i++ {
			if t := f.Tokens[i]; t.Kind == source.String {
				spec := imported{packageName.FindStringSubmatch(path.Base(majorVersion.ReplaceAllString(t.Value(), "")))[1], t.Value(), i, i + 1}
				if f.At(i-1) == "." || f.IsWord(i-1) && f.At(i-1) != "import" {
					spec.name, spec.from = f.At(i-1), i-1
				}
				list = append(list, spec)
			}
		}
	}
	return list
}

func qualifies(f *source.File, name string) bool {
	for i := range f.Tokens {
		if f.At(i) == name && f.At(i+1) == "." && f.At(i-1) != "." {
			return true
		}
	}
	return false
}

// fixImports blanks those that are not used, and adds those of the donors that are.
func (b *Bridge) fixImports(f *source.File, donors []*source.File) []byte {
	donors = slices.DeleteFunc(donors, func(donor *source.File) bool { return donor == nil })
	e, has := &edits{File: f}, map[string]bool{"_": true, ".": true}
	for _, spec := range importsOf(f) {
		guessed := slices.ContainsFunc(donors, func(donor *source.File) bool { return qualifies(donor, spec.name) })
		if has[spec.name] = true; spec.path != "C" && (guessed && !qualifies(f, spec.name) || b.unused[[2]string{f.Path, spec.path}]) {
			e.replace(spec.from, spec.to, fmt.Sprintf("_ %q", spec.path))
		}
	}
	clause := f.Find(0, len(f.Tokens), "package") + 1
	for _, donor := range donors {
		for _, spec := range importsOf(donor) {
			if spec.path == "embed" && strings.Contains(string(f.Text), "//go:embed") && clause < len(f.Tokens) {
				e.after(clause, `; import _ "embed"`)
			}
			if !has[spec.name] && qualifies(f, spec.name) && !b.unused[[2]string{f.Path, spec.path}] && clause < len(f.Tokens) {
				has[spec.name] = true
				e.after(clause, fmt.Sprintf("; import %s %q", spec.name, spec.path))
			}
		}
	}
	return e.apply()
}
