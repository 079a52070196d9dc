package lang

import (
	"context"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/target"
	"github.com/plumbline-dev/plumbline/internal/proc/fileutil"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

// A Mutator makes a language's mutants.
type Mutator interface {
	// Operators names its mutation operators.
	Operators() []string
	// Mutants searches the code. It can return an error about some of the code, with the mutants of the rest.
	Mutants(ctx context.Context, env *Env, q Query) ([]Mutants, error)
}

// A Query says which mutants are wanted, and which tests are to judge them.
type Query struct {
	// Patterns choose packages of the module that the user stands in. With none, all of it is searched.
	Patterns []string
	// Paths are absolute files and folders. They choose the code that lies in no such module.
	Paths []string
	// Files, unless it is nil, narrows that to some files.
	Files     map[string]bool
	Operators []string // all, if empty
	ByID      bool     // the user has named the mutants
	Run, Skip string   // patterns of tests
	// Tags and Race take the place of those in the [Env].
	Tags string
	Race bool
}

// Mutants are those of one Go project, or of all the code in another language.
type Mutants interface {
	List() []mutant.Mutant
	// Keep drops the other mutants. Partial says that the code has more than those that stay.
	Keep(wanted func(mutant.Mutant) bool, partial bool)
	// Sources returns the text of each file that was searched.
	Sources() map[string][]byte
	Ignores() []mutant.Ignore
	// Duplicates returns the mutants that an operator makes in a file, and that List leaves out because
	// an earlier operator's mutant is the same program.
	Duplicates(file, operator string) []mutant.Mutant
	// AddDuplicate adds such a mutant to the list, if one has an id with this start.
	AddDuplicate(ctx context.Context, id string) error

	// Build makes the mutants ready to run. The methods of Target can be used after it.
	Build(ctx context.Context) error
	target.Target
	Close()
}

// OperatorNames returns the name of every operator, in any language.
// Where two operators make the same program, the earlier keeps it.
func OperatorNames() (names []string) {
	for _, l := range languages {
		for _, name := range l.Operators() {
			if !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}

// ProductionFiles returns the product's files in a language that lie in or below some absolute paths.
func ProductionFiles(env *Env, l Language, paths ...string) (files []string) {
	for _, file := range env.Layout.Files {
		holds := func(path string) bool { return fileutil.Within(path, env.Repo.Path(file)) }
		if Of(file) == l && slices.ContainsFunc(paths, holds) && env.Layout.RoleOf(file) == layout.Production {
			files = append(files, file)
		}
	}
	return files
}
