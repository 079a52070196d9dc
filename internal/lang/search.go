package lang

import (
	"context"
	"sync"

	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

// A search looks for a witness: a call whose result tells changed code from the working tree. Every language's search
// keeps to these rules.
//
//   - It runs in the copies, under the sandbox and the limits of changed code.
//   - Its chance is seeded and its budget is a count of inputs, which effort multiplies. What it finds for one change
//     does not depend on which others it is asked about, so shards and show agree with a whole run.
//   - A witness is a call that a test could make, with a result that a caller could see, and both sides give the same
//     results each time. The wording of an error is no such result. An input that crashes the real code is no witness.
//   - It gives [mutant.Evidence.Tried] only if it was thorough. With any doubt it gives no evidence.
//   - Its error is only for a cancelled context or a broken copy. A search that fails is listed as not checked.

// A MutantSearcher is [Mutants] that can be searched, once they have been judged.
type MutantSearcher interface {
	// Search returns the evidence for each of some mutants, which are given by their indexes in List.
	Search(ctx context.Context, mutants []int, effort int) ([]mutant.Evidence, error)
}

// A VariantSearcher is a [Language] that can search other changes to its files too, such as a hunk that is taken back.
type VariantSearcher interface {
	// SearchVariants returns the evidence for each of some variants of the working tree.
	SearchVariants(ctx context.Context, env *Env, variants []layout.Variant, effort int) ([]mutant.Evidence, error)
}

type searchesKey struct{}

// RememberSearches returns a context for work during which only test files change.
// Under it, a search that would start from the same tests as an earlier one need not be made again.
func RememberSearches(ctx context.Context) context.Context {
	return context.WithValue(ctx, searchesKey{}, &sync.Map{})
}

// EarlierSearches returns their [mutant.Evidence] by a language's own keys, or nil outside [RememberSearches].
func EarlierSearches(ctx context.Context) *sync.Map {
	earlier, _ := ctx.Value(searchesKey{}).(*sync.Map)
	return earlier
}
