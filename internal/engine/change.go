package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/engine/branch"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/repo/receipt"
	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// Branch reads the change since the merge base with the revision of --base, or with the default branch.
// It sets the report's base.
func (e *Engine) Branch(ctx context.Context, base string) (b *branch.Branch, err error) {
	if e.Report.Base, err = e.Repo.Base(ctx, e.Keeper, base); err != nil {
		return nil, err
	}
	return e.Since(ctx, e.Report.Base)
}

// NoChange is the error for a branch that has none.
func (e *Engine) NoChange() error {
	return errors.New("there is no change to check: the working tree is that of " + e.Report.Base[:12] +
		"; name an earlier revision with --base")
}

// Since reads the change from a commit to the working tree.
func (e *Engine) Since(ctx context.Context, commit string) (*branch.Branch, error) {
	c, err := e.Compare(ctx, commit)
	if err != nil {
		return nil, err
	}
	var files []string
	for _, change := range c.Changes {
		files = append(files, change.New)
	}
	e.NoteLeftOut(files)
	return branch.New(e.Layout, c.Changes), nil
}

// Compare compares the files on disk with a commit's. Exported receipts are no change.
// A part of the change that cannot be looked at is a problem in the report; if there is no other part, it is the error.
func (e *Engine) Compare(ctx context.Context, commit string) (workspace.Comparison, error) {
	if c, known := e.changes[commit]; known {
		return c, nil
	}
	c, err := e.Repo.Compare(ctx, e.Keeper, e.Pool.Snapshot, e.Scratch("diff"), commit)
	if err != nil {
		return c, err
	}
	c.Changes = slices.DeleteFunc(c.Changes, func(c workspace.Change) bool { return receipt.IsFile(branch.Path(c)) })
	problems := e.reportUnseen(c)
	if len(problems) > 0 && len(c.Changes) == 0 {
		return c, errors.New(strings.Join(problems, "\n"))
	}
	for _, change := range c.Changes {
		if change.Nested {
			problems = append(problems, e.reportNested(change)...)
		}
	}
	e.Report.Problems, e.changes[commit] = append(e.Report.Problems, problems...), c
	return c, nil
}

// obstacles has, for each, the reason beside a file that is not checked and the problem that names all such files.
var obstacles = [...]struct {
	reason  report.Reason
	problem string
}{
	workspace.LeftOut: {report.SparseChange,
		"The change touches %s, which this sparse checkout leaves out. Widen it with git sparse-checkout add."},
	workspace.NotCheckedOut: {report.SubmoduleMoved,
		"The change moves %s to a commit that is not checked out. Run git submodule update --init --recursive."},
	workspace.NoRepository: {report.SubmoduleMissing,
		"There is no telling whether the files in %s have changed: git expects a submodule there, and finds no repository."},
}

// reportUnseen lists the parts of a change that are not on disk as not checked, and returns the problems.
func (e *Engine) reportUnseen(c workspace.Comparison) (problems []string) {
	if len(c.Absent) > 0 {
		e.NoteUnchecked(report.List(c.Absent), report.TestsAbsent)
	}
	if slices.Contains(c.Absent, config.Name) {
		problems = append(problems, "This sparse checkout leaves out "+config.Name+", so what that asks for is not known.")
	}
	for obstacle, words := range obstacles {
		files := slices.Compact(slices.Sorted(slices.Values(c.Unseen[workspace.Obstacle(obstacle)])))
		if files = slices.DeleteFunc(files, receipt.IsFile); len(files) > 0 {
			e.noteFiles(files, words.reason)
			problems = append(problems, fmt.Sprintf(words.problem, report.List(files)))
		}
	}
	return problems
}

// reportNested does the same for a changed repository inside this one. Its commits are taken like a dependency's
// versions: this repository's tests judge them. Work that is not committed there is part of this change.
func (e *Engine) reportNested(c workspace.Change) (problems []string) {
	var files []string
	for _, w := range c.Work {
		file := branch.Path(w)
		// Builds and installs leave new files about.
		leftOver := w.Old == "" && (source.LanguageOf(file) == source.Data ||
			layout.DependencyFolder(strings.TrimPrefix(file, c.New+"/")) != "")
		if !leftOver && !w.Nested && e.Layout.RoleOf(file) != layout.Docs {
			files = append(files, file)
		}
	}
	if len(files) == 0 {
		e.NoteUncheckedFile(c.New, report.NestedRepository)
		return nil
	}
	e.noteFiles(files, report.NestedWork)
	return []string{fmt.Sprintf("%s is a repository of its own, so the uncommitted work on %s is not checked. "+
		"Check and commit it there.", c.New, report.List(files))}
}

// mostNoted is how many files of one kind are listed as not checked by name.
const mostNoted = 100

func (e *Engine) noteFiles(files []string, reason report.Reason) {
	for _, file := range files[:min(len(files), mostNoted)] {
		e.NoteUncheckedFile(file, reason)
	}
	if more := len(files) - mostNoted; more > 0 {
		e.NoteUnchecked(report.Count(more, "other file"), reason)
	}
}
