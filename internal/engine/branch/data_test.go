package branch_test

import (
	"testing"

	"github.com/plumbline-dev/plumbline/internal/engine/branch"
	"github.com/plumbline-dev/plumbline/internal/engine/enginetest"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
)

func TestANewRowInAListedFixtureAltersTheTestsOfThatClass(t *testing.T) {
	b := enginetest.Branch(`-- settings.py --
FIXTURE_DIRS = ["seed"]
-- seed/riders.json --
[1]
-- test_shop.py --
class Riders(TestCase):
    fixtures = ["riders"]

    def test_listed(self):
        assert count()


class Others(TestCase):
    def test_other(self):
        assert count()
`, "-- seed/riders.json --\n[1, 2]\n")
	got := map[string]branch.TouchLevel{}
	for d := range b.New.Source("test_shop.py").Root.All() {
		if d.Role == source.Test {
			got[d.Name] = b.Touch(d).Level
		}
	}
	if len(got) != 2 || got["test_listed"] != branch.Altered || got["test_other"] != branch.Untouched {
		t.Errorf("got %v", got)
	}
}
