package stubs

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/lang/stub"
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
			if f.Tokens[i].Kind != source.String {
				continue
			}
			spec := imported{path: f.Tokens[i].Value(), from: i, to: i + 1}
			spec.name = packageName.FindStringSubmatch(path.Base(majorVersion.ReplaceAllString(spec.path, "")))[1]
			if f.At(i-1) == "." || f.IsWord(i-1) && f.At(i-1) != "import" {
				spec.name, spec.from = f.At(i-1), i-1
			}
			list = append(list, spec)
		}
	}
	return list
}

// usesPackage reports whether a file has a name before a dot.
func usesPackage(f *source.File, name string) bool {
	for i := range f.Tokens {
		if f.At(i) == name && f.At(i+1) == "." && f.At(i-1) != "." {
			return true
		}
	}
	return false
}

// fixImports blanks a file's imports that are not used, and adds those that it needs from the files that its text
// comes from. Some of those may be nil.
func (w *writer) fixImports(f *source.File, origins []*source.File) []byte {
	origins = slices.DeleteFunc(origins, func(origin *source.File) bool { return origin == nil })
	e, has := stub.Edit(f), map[string]bool{"_": true, ".": true}
	for _, spec := range importsOf(f) {
		has[spec.name] = true
		nameIsRight := slices.ContainsFunc(origins, func(origin *source.File) bool { return usesPackage(origin, spec.name) })
		unused := nameIsRight && !usesPackage(f, spec.name) || w.unused[fileImport{f.Path, spec.path}]
		if unused && spec.path != "C" {
			e.Replace(spec.from, spec.to, fmt.Sprintf("_ %q", spec.path))
		}
	}
	clause := packageNameAt(f)
	if clause >= len(f.Tokens) {
		return e.Bytes()
	}
	for _, origin := range origins {
		for _, spec := range importsOf(origin) {
			if spec.path == "embed" && strings.Contains(string(f.Text), "//go:embed") {
				e.InsertAfter(clause, `; import _ "embed"`)
			}
			if !has[spec.name] && usesPackage(f, spec.name) && !w.unused[fileImport{f.Path, spec.path}] {
				has[spec.name] = true
				e.InsertAfter(clause, fmt.Sprintf("; import %s %q", spec.name, spec.path))
			}
		}
	}
	return e.Bytes()
}
