package python

import (
	"testing"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/interpreted"
)

func TestSomeTestsLeaveTheLastWordToTheProjectsCommand(t *testing.T) {
	const skips, plain = `pytest.skip("a", allow_module_level=True)`, "def test_a(): pass"
	for files, want := range map[[2]string]interpreted.Signs{
		{plain, plain}: {},
		{skips, plain}: {},
		{skips, skips}: {FailsUnseen: true},
		{plain, `pytest.exit("a", returncode=0)`}: {PassesUnseen: true},
		{plain, `pytest.exit("a", returncode=2)`}: {},
	} {
		d := dialect{&lang.Env{States: &lang.States{}}}
		if got := d.Signs(nil, [][]byte{[]byte(files[0]), []byte(files[1])}); got != want {
			t.Errorf("%q: got %+v, want %+v", files, got, want)
		}
	}
}
