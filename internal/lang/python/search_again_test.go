package python_test

import (
	"testing"

	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/engine/enginetest"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
	"github.com/plumbline-dev/plumbline/internal/verb/mutate"
)

func TestASearchIsRepeatedOnlyIfItsTestsHaveChanged(t *testing.T) {
	const tests = "from fare import child\n\n\ndef test_child():\n    assert child(5)\n"
	const archive = "-- pytest.ini --\n-- fare.py --\ndef child(age):\n    return age < 12\n-- test_fare.py --\n" + tests
	ctx := lang.RememberSearches(t.Context())
	for _, c := range []struct{ added, want string }{
		{"", "child(12) | False | True"},
		{"\n\ndef test_other():\n    assert child\n", "thorough"},
		{"    assert child(6)\n", "child(12) | False | True"},
	} {
		withFiles(t, archive, layout.Variant{"test_fare.py": []byte(tests + c.added)}, func(e *engine.Engine) {
			options := mutate.Options{Dir: e.Dir, Jobs: 1, Operators: []string{"boundary"}}
			options.Effort = 1
			r, err := mutate.RunIn(ctx, e, options)
			if err != nil || len(r.Mutants) != 1 {
				t.Fatal(enginetest.Render(r, err))
			}
			enginetest.Same(t, describe(r.Mutants[0].Evidence), c.want)
		})
		earlier := lang.EarlierSearches(ctx) // what is taken from there is told by this mark
		for key := range earlier.Range {
			earlier.Store(key, mutant.Evidence{Tried: 1})
		}
	}
}
