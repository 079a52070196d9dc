package prove

import (
	"bytes"
	"context"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/engine/branch"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

// maxSalvageRuns bounds the runs in which single declarations are taken out. After those, whole files are.
const maxSalvageRuns = 12

// runWhatLoads runs the old tests on the new code. One that uses a name which is gone would keep the others of its
// file or package from loading, so it is taken out.
func (o *oldSuite) runWhatLoads(ctx context.Context) (runner.Result, error) {
	for round := 0; ; round++ {
		result, err := o.runOnNewCode(ctx)
		if err != nil || len(result.Faults) == 0 {
			o.noteTakenOut()
			return result, err
		}
		why := report.Gist(result.Faults[0].Message)
		if round < maxSalvageRuns && o.takeOut(result.Faults) || o.giveUpFiles(result.Faults) || o.giveUpSupport(why) {
			continue
		}
		o.problem("The old tests of %s do not load on the new code, so nothing shows that today's catch what they did: %s.",
			o.suite.Name, why)
		for file := range o.branch.OldTestsRenamed() {
			if slices.Contains(o.suite.Files, file) || !o.suite.Compiled() && layout.Within(o.suite.Dir, file) {
				o.repairs[file] = o.branch.New.Text(file)
			}
		}
		return result, nil
	}
}

// takeOut blanks the declarations of old test code at which some faults lie, and reports whether there were any.
// An import takes today's form. Every line keeps its number.
func (o *oldSuite) takeOut(faults []runner.Failure) bool {
	tree, edits := o.old.Layout.With(o.repairs), map[string][]mutant.Edit{}
	inTestCode := func(f runner.Frame) bool { return tree.Has(f.File) && tree.RoleOf(f.File).Testing() }
	for _, fault := range faults {
		at := slices.IndexFunc(fault.Stack, inTestCode)
		if at < 0 || lang.Of(fault.Stack[at].File) == nil || fault.Phase != runner.Build && fault.Phase != runner.Import {
			continue
		}
		f, line := tree.Source(fault.Stack[at].File), fault.Stack[at].Line
		d := f.Around(line)
		span, text := d.Span, ""
		if d.Role == source.Import && lang.IsCompiled(f.Path) { // it is no longer used, or no longer there
			span = f.On(line, line+1)
		} else if d.Role == source.Import {
			text = o.todaysImport(d)
		}
		if d.Parent == nil || span.From >= span.To {
			continue
		}
		edit := mutant.Edit{Start: f.Tokens[span.From].Start, End: f.Tokens[span.To-1].End}
		lostLines := strings.Count(f.Source(span.From, span.To), "\n") - strings.Count(text, "\n")
		edit.Text = text + strings.Repeat("\n", max(0, lostLines))
		overlaps := func(other mutant.Edit) bool { return other.Start < edit.End && edit.Start < other.End }
		if !slices.ContainsFunc(edits[f.Path], overlaps) {
			edits[f.Path] = append(edits[f.Path], edit)
		}
	}
	for file := range edits {
		o.repairs[file] = append([]byte{}, mutant.Apply(tree.Text(file), edits[file])...)
	}
	return len(edits) > 0
}

// todaysImport returns what today's version of a file has in the place of an old import, if that differs; or "".
func (o *oldSuite) todaysImport(old *source.Decl) string {
	now := o.branch.New.Source(old.File.Path)
	if now == nil {
		return ""
	}
	for _, d := range now.Root.Children {
		if d.Role == source.Import && len(common(d.Binds, old.Binds)) > 0 && d.Text() != old.Text() {
			return d.Text()
		}
	}
	return ""
}

// giveUpFiles puts today's version in the place of each old file that does not load, and reports whether any differs.
func (o *oldSuite) giveUpFiles(faults []runner.Failure) (changed bool) {
	tree := o.old.Layout.With(o.repairs)
	for _, fault := range faults {
		for _, file := range []string{fault.File, engine.Place(tree, fault).File} {
			if tree.Has(file) && tree.RoleOf(file).Testing() && !bytes.Equal(tree.Text(file), o.branch.New.Text(file)) {
				o.repairs[file], changed = o.branch.New.Text(file), true
			}
		}
	}
	return changed
}

// giveUpSupport puts today's version in the place of the old settings and of the old test code that has no tests, and
// reports whether any differs.
func (o *oldSuite) giveUpSupport(why string) bool {
	tree := o.old.Layout.With(o.repairs)
	var files []string
	for _, e := range o.branch.TestEdits() {
		file := branch.Path(e.Change)
		isSupport := !hasTests(tree.Source(file)) && !hasTests(o.branch.New.Source(file))
		isOld := !bytes.Equal(tree.Text(file), o.branch.New.Text(file)) && !slices.Contains(files, file)
		if e.Concerns(o.suite) && isSupport && isOld {
			o.repairs[file], files = o.branch.New.Text(file), append(files, file)
		}
	}
	if len(files) > 0 {
		o.engine.NoteUnchecked("the old version of "+report.List(files), report.OldTestsUnfit.With(why))
	}
	return len(files) > 0
}

func hasTests(f *source.File) bool {
	isTest := func(d *source.Decl) bool { return d.Role == source.Test }
	return f != nil && slices.ContainsFunc(slices.Collect(f.Root.All()), isTest)
}

// noteTakenOut lists the old tests that are edited and could not be tried. One that is removed has gone with its code.
func (o *oldSuite) noteTakenOut() {
	tree := o.old.Layout.With(o.repairs)
	var names []string
	for _, e := range o.branch.TestEdits() {
		for _, test := range e.Tests {
			file := test.File.Path
			text, repaired := o.repairs[file]
			isOut := repaired && (tree.Source(file).Lookup(test.Key()) == nil || bytes.Equal(text, o.branch.New.Text(file)))
			if isOut && o.branch.Current(test) != nil && !slices.Contains(names, test.Name) {
				names = append(names, test.Name)
			}
		}
	}
	if len(names) > 0 {
		o.engine.NoteUnchecked("the old version of "+report.List(names), report.OldTestNeedsOldCode)
	}
}
