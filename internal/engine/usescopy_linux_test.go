package engine

import (
	"errors"
	"fmt"
	"os"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/engine/enginetest"
)

func TestRunsThatCannotSeeAnotherVersionAreRefused(t *testing.T) {
	root := enginetest.Repo(t, "-- .gitignore --\ndist\n__pycache__"+empty("p/a.py p/__pycache__/a.cpython.pyc "+
		"p/__pycache__/b.cpython.pyc js/package.json js/src/a.js js/b.py js/dist/a.js js/lib/own.js loose.js"), "")
	const own, build = "the tests read p/a.py from your own tree, *\nLook for the " +
		"absolute path ", "the tests run js/dist/a.js, a build that git ignores, and not js/src/a.js, *\n*"
	lines(t, within(t, Options{Dir: root}, func(tr *Engine) {
		if err := tr.Pool.Restore(t.Context()); err != nil {
			t.Fatal(err)
		}
		copied := func(file string) string { return tr.inCopies(file)[0] }
		for fact, c := range map[string]struct {
			first, second []string
			want          string
		}{
			"the copy": {[]string{copied("p/a.py"), copied("js/src/a.js"), copied("js/lib/own.js"),
				tr.Repo.Path("p/__pycache__/b.cpython.pyc")}, nil, "1 <nil>"},
			"the user's file": {[]string{tr.Repo.Path("p/a.py")}, []string{tr.Repo.Path("p/a.py")},
				"2 " + own + root + " in *"},
			"then its bytecode": {[]string{tr.Repo.Path("p/a.py")},
				[]string{tr.Repo.Path("p/__pycache__/a.cpython.pyc")}, "2 " + own + "*"},
			"only once": {[]string{tr.Repo.Path("p/a.py")}, nil, "2 <nil>"},
			"a build, after a scan": {[]string{copied("js/dist/a.js"), copied("js/src/a.js")},
				[]string{copied("js/dist/a.js"), copied("js/b.py")}, "2 " + build},
			"a build beside its sources": {[]string{copied("js/dist/a.js")},
				[]string{copied("js/dist/a.js"), copied("js/src/a.js")}, "2 <nil>"},
		} {
			rounds := 0
			err := tr.CheckUsesCopy([]string{"p/a.py", "js/b.py", "js/src/a.js", "loose.js"}, func() error {
				for _, path := range [][]string{c.first, c.second}[rounds] {
					must(os.ReadFile(path))
				}
				rounds++
				return nil
			})
			t.Run(fact, func(t *testing.T) { lines(t, fmt.Sprint(rounds, " ", err), c.want) })
		}
		lines(t, fmt.Sprint(tr.CheckUsesCopy([]string{"p/a.py"}, func() error {
			must(os.ReadFile(tr.Repo.Path("p/a.py")))
			return errors.New("its own")
		})), "its own")
	}), "pass")
}
