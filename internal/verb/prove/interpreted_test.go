package prove

import (
	"testing"

	"github.com/plumbline-dev/plumbline/internal/engine/enginetest"
)

func inPython(t *testing.T, o Options, main, change string) string {
	root := slowRepo(t, main, change)
	enginetest.Needs(t, "pytest")
	t.Setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
	o.Runs = 1
	return outline(proveIn(t, root, o))
}

func TestAPythonTestGetsStubsIfItNamesSomethingNewOrFailsForWantOfIt(t *testing.T) {
	lines(t, inPython(t, Options{NoHunks: true}, "-- lib.py --\ndef old(): return 1\ndef calls(x): return x.gone\n-- "+
		"test_idle.py --\nraise Exception('not asked for')", `
-- lib.py --
def old(): return 2
def calls(x): return 1
def fresh(): return 3
-- test_a.py --
from lib import old, fresh
def test_named(): assert fresh() == 3
def test_beside(): assert old() == 2
-- test_b.py --
import lib
def test_plain(): assert not hasattr(lib, "fre" + "sh") or lib.old() == 2
def test_crash(): assert lib.calls(1) == 1
`), "fail: test_a.py::test_named=proven test_a.py::test_beside=proven test_b.py::test_plain=never-red "+
		"test_b.py::test_crash=proven never-red! (which tests pin each hunk)")
}

func TestAPythonHunkIsPinnedByTheTestsThatNeedItsNames(t *testing.T) {
	lines(t, inPython(t, Options{}, "-- a.py --\n-- b.py --\n", `
-- a.py --
def one(): return 1
-- b.py --
def none(): return None
-- test_a.py --
import a, b
def test_one(): assert a.one() == 1
def test_none(): assert b.none() is None and a.one()
`), "pass: test_a.py::test_one=proven test_a.py::test_none=proven a.py:1[test_a.py::test_none test_a.py::test_one] "+
		"b.py:1[test_a.py::test_none]")
}

func TestARefactoringThatBreaksAnotherFilesImportIsNotGreen(t *testing.T) {
	const tests = "-- test_a.py --\nfrom lib import f\ndef test_f(): assert f()\n-- test_b.py --\nfrom lib " +
		"import g\ndef " +
		"test_g(): assert g()\n"
	lines(t, inPython(t, Options{Refactor: true}, tests+"-- lib.py --\ndef f(): return 1\ndef g(): return 2",
		"-- lib.py --\ndef f(): return 1 + 0"),
		"fail: test_a.py::test_f=guard test_b.py::test_g=not-green not-green!")
}

func TestStubsThatTheOldCodeRefusesAreNotHeldAgainstATest(t *testing.T) {
	const (
		main = `
-- settings.py --
INSTALLED = []
-- orm.py --
import settings
class Model:
    def __init_subclass__(cls):
        if cls.__module__ not in settings.INSTALLED: raise RuntimeError("not installed")
`
		change = `
-- settings.py --
INSTALLED = ["blog"]
-- blog.py --
from orm import Model
class Post(Model):
    def title(self): return "a"
-- test_a.py --
from blog import Post
import settings
def test_named(): assert Post().title() == "a"
def test_beside(): assert settings.INSTALLED
`
		statuses = "test_a.py::test_named=wrong-reason test_a.py::test_beside=wrong-reason "
		noHunks  = " (which tests pin each hunk)"
	)
	lines(t, inPython(t, Options{NoHunks: true}, main, change), "pass: "+statuses+"wrong-reason"+noHunks)
	// Old code that does not load by itself is no fault of the stubs.
	lines(t, inPython(t, Options{NoHunks: true}, main+"-- settings.py --\nraise RuntimeError", change),
		"fail: "+statuses+"wrong-reason!"+noHunks)
}

func TestANameThatIsMadeAtRunTimeIsNotHeldAgainstATest(t *testing.T) {
	const change = "-- lib.py --\nglobals()['la' + 'te'] = 1\n-- test_a.py --\nimport lib\ndef test_a(): assert lib.late"
	lines(t, inPython(t, Options{NoHunks: true}, "-- lib.py --\nx = 1\n", change),
		"pass: test_a.py::test_a=wrong-reason wrong-reason (which tests pin each hunk)")
}
