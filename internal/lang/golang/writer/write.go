package writer

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/format"
	"go/token"
	"maps"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

// An insertion is the plan for a row or an assertion in a test that is there.
type insertion struct {
	file    string
	at      int
	text    string // whole lines
	imports []string
	apart   testCopy
}

func (*insertion) IsPlan() {}

// A testCopy is an old test with one change, for the form [lang.Apart].
type testCopy struct {
	at   int
	rest string // all that follows its name
}

func copyOf(f *load.File, test *ast.FuncDecl, from, to token.Pos, text string) testCopy {
	return testCopy{offsetAfter(f, test), f.Between(test.Name.End(), from) + text + f.Between(to, test.End())}
}

// An addition is all that one file gains.
type addition struct {
	saved   []byte
	lines   []mutant.Edit // in tests that are there
	tests   []mutant.Edit
	imports []string
}

// Write returns the files of some drafts, with those in them.
func Write(tree *layout.Layout, drafts []lang.Draft, form lang.Form) (layout.Variant, error) {
	files, names := layout.Variant{}, map[string]bool{}
	for _, own := range groupBy(drafts, func(d lang.Draft) string { return d.File }) {
		a := &addition{saved: tree.Text(own[0].File)}
		var fresh []*newTest
		for _, d := range own {
			switch plan := d.Plan.(type) {
			case *insertion:
				if a.imports = append(a.imports, plan.imports...); form == lang.Apart {
					a.addTest(plan.apart.at, "func Test"+d.Name()+plan.apart.rest+"\n")
				} else if e := (mutant.Edit{Start: plan.at, Text: plan.text}); !slices.Contains(a.lines, e) {
					a.lines = append(a.lines, e)
				}
			case *newTest:
				if form == lang.Apart {
					a.addNew("Test"+d.Name(), []*newTest{plan})
				} else {
					fresh = append(fresh, plan)
				}
			}
		}
		for _, group := range groupBy(fresh, (*newTest).group) {
			a.addNew(nameFor(group, names), group)
		}
		var err error
		if files[own[0].File], err = a.apply(); err != nil {
			return nil, fmt.Errorf("%s: %w", own[0].File, err)
		}
	}
	return files, nil
}

func (a *addition) addNew(name string, group []*newTest) {
	h, at := group[0].home.fresh(), group[0].at
	text := []byte(function(name, group, h))
	if clean, err := format.Source(text); err == nil { // or else the compiler will say why
		text = clean
	}
	for _, t := range group {
		a.imports = append(a.imports, t.home.imports()...)
	}
	if a.imports = append(a.imports, h.imports()...); h.head != "" {
		a.saved, at = []byte(h.head), len(h.head)
	}
	a.addTest(at, string(text))
}

func (a *addition) addTest(at int, text string) {
	followsBlank := bytes.HasSuffix(a.saved[:at], []byte("\n\n")) || bytes.HasSuffix(a.saved[:at], []byte("\n\r\n"))
	a.tests = append(a.tests, mutant.Edit{Start: at, Text: either(followsBlank, text+"\n", "\n"+text)})
}

// apply returns the file as gofmt has it, if that leaves the old lines as they are. Where a new line would change
// their alignment, a blank one sets it apart.
func (a *addition) apply() ([]byte, error) {
	f, err := load.Parse(token.NewFileSet(), "", "", a.saved)
	if err != nil {
		return nil, err
	}
	edits := slices.Concat(importLines(f, a.imports), a.tests)
	with := func(blankAt map[int]bool) []byte {
		all := slices.Clone(edits)
		for _, group := range groupBy(a.lines, func(e mutant.Edit) int { return e.Start }) {
			at := group[0].Start
			end, _ := nextLine(a.saved, at)
			next := bytes.TrimSpace(a.saved[at:end])
			blank := []mutant.Edit{{Start: at, Text: either(blankAt[at], "\n", "")}}
			all = slices.Concat(all, blank, group, either(len(next) > 0 && next[0] != '}', blank, nil))
		}
		return lang.AddLines(a.saved, all)
	}
	blankAt := map[int]bool{}
	if text, ok := formatted(a.saved, with(nil)); ok {
		return text, nil
	}
	for _, e := range a.lines {
		blankAt[e.Start] = true
	}
	best, ok := formatted(a.saved, with(blankAt))
	if !ok {
		return with(nil), nil
	}
	for _, at := range slices.Sorted(maps.Keys(blankAt)) {
		blankAt[at] = false
		if text, ok := formatted(a.saved, with(blankAt)); ok {
			best = text
		} else {
			blankAt[at] = true
		}
	}
	return best, nil
}

// formatted returns a file with its new lines as gofmt has them, and reports whether gofmt keeps the old ones.
func formatted(saved, written []byte) (_ []byte, keepsOld bool) {
	clean, err := format.Source(written)
	if err != nil {
		return nil, false
	}
	body := strings.TrimPrefix(string(saved), "\ufeff")
	old, now := slices.Collect(strings.Lines(body)), slices.Collect(strings.Lines(string(clean)))
	end, left := either(strings.HasSuffix(old[0], "\r\n"), "\r\n", "\n"), len(old)
	for i, line := range slices.Backward(now) {
		if line = strings.TrimRight(line, "\r\n"); left > 0 && strings.TrimRight(old[left-1], "\r\n") == line {
			now[i], left = old[left-1], left-1
		} else {
			now[i] = line + end
		}
	}
	return []byte(string(saved[:len(saved)-len(body)]) + strings.Join(now, "")), left == 0
}

// indentOf returns what stands before a position on its line, and reports whether that is only space.
func indentOf(f *load.File, pos token.Pos) (indent string, isSpace bool) {
	indent = string(f.Source[lineStart(f.Source, f.Offset(pos)):f.Offset(pos)])
	return indent, strings.TrimSpace(indent) == ""
}

func lineStart(text []byte, offset int) int { return bytes.LastIndexByte(text[:offset], '\n') + 1 }

// nextLine returns the offset of the line after the one that has an offset, or else the end of the text.
func nextLine(text []byte, offset int) (next int, found bool) {
	if n := bytes.IndexByte(text[offset:], '\n'); n >= 0 {
		return offset + n + 1, true
	}
	return len(text), false
}
