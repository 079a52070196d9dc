package python_test

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/engine/enginetest"
	"github.com/plumbline-dev/plumbline/internal/lang"
	_ "github.com/plumbline-dev/plumbline/internal/lang/all"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
	"github.com/plumbline-dev/plumbline/internal/verb/mutate"
)

// searchCases are edits to testdata/search.txtar, each with a pattern for its evidence.
var searchCases = []struct{ why, find, replace, want string }{
	{"a boundary behind a decorator, a dataclass and a private helper", "> 21000", ">= 21000",
		`price\(Order\(count=1000, tier=Tier.\w+\)\) \| 3000 \| 2950`},
	{"another member of an enum, and a keyword that no test gives", "total += 4", "total += 5",
		`price\(Order\(count=1, tier=Tier.GOLD\), gift=True\) \| 7 \| 8`},
	{"a constant of the module", "RATE = 3", "RATE = 4", `price\(.*\) \| 3 \| 4`},
	{"state that only another method shows", "self._items.append(item)", "pass",
		`stack = Stack\(\); stack.push\("x"\); stack.peek\(\) \| "x" \| None`},
	{"an argument that is changed", "names.sort()", "pass", `names = \[.*\]; tidy\(names\); names \| .*`},
	{"a generator and a lambda", "% 2 == 0", "% 4 == 0", `list\(evens\(\[1\], lambda n: n \+ 1\)\) \| \[1\] \| \[\]`},
	{"a coroutine", "size, 64", "size, 65", `asyncio.run\(fetch\(65\)\) \| 64 \| 65`},
	{"a loop", "n -= 1", "pass", `countdown\(1\) \| 0 \| never ends`},
	{"a function that no test calls", "if not label", "if False", `untested\(""\) \| raises ValueError \| "    "`},
	{"a failure that a test expects", "table[name]", "table.get(name) if not name else table[name]",
		`look_up\(.*, ""\) \| raises KeyError \| None`},
	{"a call that comes after many others", `"N" if`, `"M" if`, `label\(1, loud=True\) \| "N" \| "M"`},
	{"a private generator", "start + 1", "start + 2", `list\(following\(1\)\) \| \[2\] \| \[3\]`},
	{"no input could tell", "a < b", "a <= b", "thorough"},
	{"an option that is read from **", "if key:", "if False:", `pairs\(.*, key=.*\) \| True \| False`},
	{"a default of None", "rows if most is None else rows[:most]", "rows", `head\(.*, most=\d\) \| .*`},
	{"a result that has to be called", "n * factor", "n + factor", `scaler\(\d\)\(\d\) \| \d \| \d`},
	{"a comparison with another type", "isinstance(other, Point) and ", "",
		`Point\(1\) == 1 \| False \| raises AttributeError`},
	{"a listener", "listener(level)", "pass", `calls = \[\]; announce\(calls.append, 9\); calls \| \[9\] \| \[\]`},
	{"a list that the tests keep sorted", "ordered[len(ordered) // 2]", "max(ordered)",
		`median\(\[1, 1, 2\]\) \| 1 \| 2`},
	{"a format", "< 30", "<= 30", `show\(30, "%d kg"\) \| .*`},
	{"no callback could tell", "p < q", "p <= q", "thorough"},

	{"private state", "self._pushes += 1", "pass", "nothing"},
	{"the wording of an error", `"no label"`, `"none"`, "nothing"},
	{"the clock", "time() - at", "time() + at", "nothing"},
	{"the order of a set", "list(set(words))", "list(set(words))[::-1]", "nothing"},
	{"a lock", "with _lock:", "if True:", "nothing"},
	{"state of the module", "+= step", "+= 2 * step", "nothing"},
	{"a file", `name.endswith(".tmp")`, "False", "nothing"},
	{"how often a callback is called", "x > 2", "x > 3", "nothing"},
	{"a mock", `send("count", count)`, "pass", "nothing"},
	{"an input that crashes the real code", "items[0]", "items[0] if items else None", `crash: first\(\[\]\) raises IndexError`},
	{"a size that no input has", "= 5000", "= 5001", "nothing"},
	{"a boundary that no input meets, beside one that many do", "> 70", ">= 70", "nothing"},
	{"a pattern that differs for one rare letter", "if wide:", "if True:", "nothing"},
	{"a process that dies", "size + 0", "os._exit(3)", "nothing"},
	{"the job after that", "size + 0", "size + 1", `spin\(1\) \| 1 \| 2`},
}

func withEngine(t *testing.T, archive string, work func(*engine.Engine)) {
	withFiles(t, archive, nil, work)
}

// withFiles gives some files of the archive other bytes.
func withFiles(t *testing.T, archive string, files layout.Variant, work func(*engine.Engine)) {
	if testing.Short() {
		t.Skip("it runs Python's tests")
	}
	enginetest.Needs(t, "pytest")
	options, quiet := engine.Options{Dir: enginetest.Repo(t, archive, ""), Jobs: 1}, &enginetest.Observer{}
	options.Files = files
	err := engine.WithEngine(t.Context(), report.New("test"), options, quiet, func(e *engine.Engine) error {
		if env := e.Env(); !proc.HasKeeperProcess || env.Policy(env.Workers()[0], env.Suites[0], true) == nil {
			t.Skip("there is no sandbox")
		}
		work(e)
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

func describe(e mutant.Evidence) string {
	switch {
	case e.Witness != nil:
		return fmt.Sprintf("%s | %s | %s", e.Witness.Call, e.Witness.Got, e.Witness.Mutated)
	case e.Crash != nil:
		return "crash: " + e.Crash.Result()
	case e.Tried > 0:
		return "thorough"
	}
	return "nothing"
}

func TestASearchGivesOnlyEvidenceThatHolds(t *testing.T) {
	archive, err := os.ReadFile("testdata/search.txtar")
	if err != nil {
		t.Fatal(err)
	}
	withEngine(t, string(archive), func(e *engine.Engine) {
		var variants []layout.Variant
		for _, c := range searchCases {
			edited := strings.Replace(string(e.Layout.Text("shop.py")), c.find, c.replace, 1)
			variants = append(variants, layout.Variant{"shop.py": []byte(edited)})
		}
		found, err := lang.Of("shop.py").(lang.VariantSearcher).SearchVariants(t.Context(), e.Env(), variants, 1)
		if err != nil {
			t.Fatal(err)
		}
		for i, c := range searchCases {
			if got := describe(found[i]); !regexp.MustCompile("^" + c.want + "$").MatchString(got) {
				t.Errorf("%s: got %s, want %s", c.why, got, c.want)
			}
		}
	})
}

func TestALibrarysModelIsMadeFromItsFields(t *testing.T) {
	if testing.Short() {
		t.Skip("it runs Django's tests")
	}
	enginetest.Needs(t, "django-admin")
	const models = `from django.db import models


class Post(models.Model):
    title = models.CharField(max_length=50)
    views = models.IntegerField(default=0)

    def popular(self):
        return self.views > 10
`
	withEngine(t, `-- manage.py --
import os
import sys

from django.core.management import execute_from_command_line

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "settings")
execute_from_command_line(sys.argv)
-- settings.py --
INSTALLED_APPS = ["blog"]
DEFAULT_AUTO_FIELD = "django.db.models.AutoField"
-- blog/__init__.py --
-- blog/models.py --
`+models+`-- blog/tests.py --
from django.test import SimpleTestCase

from .models import Post


class PostTests(SimpleTestCase):
    def test_popular(self):
        self.assertTrue(Post(id=7, title="News", views=50).popular())
`, func(e *engine.Engine) {
		edited := layout.Variant{"blog/models.py": []byte(strings.Replace(models, ">", ">=", 1))}
		found, err := lang.Of("a.py").(lang.VariantSearcher).SearchVariants(t.Context(), e.Env(), []layout.Variant{edited}, 1)
		if err != nil {
			t.Fatal(err)
		}
		enginetest.Same(t, describe(found[0]), "Post(views=10).popular() | False | True")
	})
}

func TestASurvivorUnderUnittestGetsAWitness(t *testing.T) {
	withEngine(t, `-- tox.ini --
[testenv]
commands = python -m unittest
-- fare.py --
class Fare:
    def __init__(self, adult):
        self.adult = adult

    def of(self, age):
        return self.adult // 2 if age < 12 else self.adult
-- test_fare.py --
import unittest

from fare import Fare


class FareTest(unittest.TestCase):
    def setUp(self):
        self.fare = Fare(300)

    def test_of(self):
        self.assertEqual([self.fare.of(5), self.fare.of(40)], [150, 300])
`, func(e *engine.Engine) {
		enginetest.Same(t, e.Suites[0].Runner, "unittest")
		options := mutate.Options{Dir: e.Dir, Jobs: 1, Operators: []string{"boundary"}}
		options.Effort = 1
		r, err := mutate.RunIn(t.Context(), e, options)
		if err != nil || len(r.Mutants) != 1 {
			t.Fatal(enginetest.Render(r, err))
		}
		enginetest.Same(t, describe(r.Mutants[0].Evidence), "Fare(300).of(12) | 300 | 150")
	})
}
