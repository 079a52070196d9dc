package writer

import (
	"cmp"
	"context"
	"fmt"
	"go/types"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

const (
	// mostTests bounds those that get probes for one mutant.
	mostTests = 2
	// longestValue is the most source text that an assertion pins.
	longestValue = 60
)

// FromProbes returns assertions on the unchecked values of the tests that reach some mutants.
func (p *Project) FromProbes(ctx context.Context, missed []report.Mutant, observe lang.Observe) ([]lang.Draft, error) {
	byTest, aims := map[string][]unchecked{}, map[string][]string{}
	for _, f := range p.Tests {
		importPath, _ := p.Tree.ImportPath(path.Dir(f.Rel))
		for _, test := range load.TestsIn(f) {
			if strings.HasPrefix(test.Name(), "Test") {
				byTest[importPath+"."+test.Name()] = p.uncheckedIn(f, test.Decl)
			}
		}
	}
	for _, m := range missed {
		tests := slices.DeleteFunc(slices.Clone(m.Tests), func(test string) bool { return len(byTest[test]) == 0 })
		name := strings.ToLower(lastWord.FindString(m.Function))
		distance := func(test string) int { return either(strings.Contains(strings.ToLower(test), name), 0, 1) }
		slices.SortStableFunc(tests, func(a, b string) int { return cmp.Compare(distance(a), distance(b)) })
		for _, test := range tests[:min(len(tests), mostTests)] {
			aims[test] = append(aims[test], m.ID)
		}
	}
	var all []unchecked
	tests := slices.Sorted(maps.Keys(aims))
	for _, test := range tests {
		all = append(all, byTest[test]...)
	}
	if len(all) == 0 {
		return nil, nil
	}
	values, err := observe(ctx, probesFor(all...))
	var drafts []lang.Draft
	for _, test := range tests {
		for _, v := range byTest[test] {
			if plan := p.assertion(v, values[v.key()]); plan != nil {
				drafts = append(drafts, lang.Draft{
					Mutants: aims[test], Shape: lang.Assertion, File: v.file.Rel, Subject: v.subject, Call: v.text,
					Got: values[v.key()], Probes: probesFor(v), Key: v.key(), Plan: plan,
				})
			}
		}
	}
	return drafts, err
}

func (v unchecked) key() string {
	return fmt.Sprintf("%s:%d:%s", v.file.Rel, v.file.Line(v.at), v.text)
}

func (v unchecked) offset() int { return lineStart(v.file.Source, v.file.Offset(v.at)) }

// assertion returns nil for a value that was not seen, or is unfit to pin.
func (p *Project) assertion(v unchecked, got string) *insertion {
	h, c := p.homeIn(v.file), &check{value: v.text, label: v.text}
	if got = p.fitToPin(h, got, v.typ, v.file, v.made); got == "" || !c.expect(v.typ, got, "") {
		return nil
	}
	indent, _ := indentOf(v.file, v.at)
	text := ""
	for line := range strings.Lines(c.render(h, v.handle, "").text()) {
		text += indent + "\t" + line
	}
	return &insertion{
		file: h.file, at: v.offset(), text: text, imports: h.imports(), apart: copyOf(v.file, v.test, v.at, v.at, text),
	}
}

// constantFor returns the name of a type's exported constant that has a value, or else that value.
func constantFor(h *home, t *types.Named, value string) string {
	pkg := t.Obj().Pkg()
	for _, name := range pkg.Scope().Names() {
		c, ok := pkg.Scope().Lookup(name).(*types.Const)
		if ok && c.Exported() && types.Identical(c.Type(), t) && c.Val().ExactString() == value {
			return h.prefix(pkg.Path(), pkg.Name()) + name
		}
	}
	return value
}

// probesFor returns the test files with a probe for each of some values, and one more for each of their packages.
func probesFor(values ...unchecked) layout.Variant {
	files := layout.Variant{}
	for _, own := range groupBy(values, func(v unchecked) *load.File { return v.file }) {
		var edits []mutant.Edit
		for _, v := range own {
			text := fmt.Sprintf("plumblineProbe(%q, func() interface{} { return %s })\n", v.key(), v.text)
			edits = append(edits, mutant.Edit{Start: v.offset(), Text: text})
		}
		f, name := own[0].file, own[0].file.Syntax.Name.Name
		files[f.Rel] = lang.AddLines(f.Source, edits)
		helper := path.Join(path.Dir(f.Rel), "plumbline_"+name+"_probe_test.go")
		files[helper] = fmt.Appendf(nil, probe, name, runner.Observed)
	}
	return files
}

// probe names its imports, since the package may declare "os" or "fmt". A value that it cannot record gets no draft.
const probe = `package %s

import (
	plumblineFmt "fmt"
	plumblineOS "os"
	plumblineReflect "reflect"
)

func plumblineProbe(key string, read func() interface{}) {
	defer func() { recover() }()
	var text string
	switch v := plumblineReflect.ValueOf(read()); {
	case v.Kind() == plumblineReflect.String:
		text = plumblineFmt.Sprintf("%%q", v.String())
	case v.Kind() >= plumblineReflect.Uint && v.Kind() <= plumblineReflect.Uintptr:
		text = plumblineFmt.Sprint(v.Uint())
	default:
		text = plumblineFmt.Sprintf("%%#v", v.Interface())
	}
	const flags = plumblineOS.O_APPEND | plumblineOS.O_CREATE | plumblineOS.O_WRONLY
	if f, err := plumblineOS.OpenFile(plumblineFolder+"/%s", flags, 0600); err == nil {
		f.WriteString(key + "\t" + text + "\n")
		f.Close()
	}
}

var plumblineFolder = plumblineOS.TempDir()
`
