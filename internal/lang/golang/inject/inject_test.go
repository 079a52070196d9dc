package inject

import (
	"go/token"
	"maps"
	"path/filepath"
	"slices"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

var home = load.Module{Path: "example.com/m", Dir: "m"}

func TestEachTestGetsAHookAndNoLineIsAdded(t *testing.T) {
	f, err := load.Parse(token.NewFileSet(), "a_test.go", "a_test.go", []byte(`package m
func TestNamed(x *testing.T) {}
func TestBlank(_ *testing.T) {}
func FuzzBare(*testing.F) {}
func Example() {
	// Output:
}`))
	if err != nil {
		t.Fatal(err)
	}
	var edits []mutant.Edit
	for i, test := range load.TestsIn(f) {
		edits = append(edits, TestHook(test, i)...)
	}
	const want = `package m; import _plumbline "example.com/m/_plumbline"
func TestNamed(x *testing.T) { _plumbline.Test(x, 0, "TestNamed");}
func TestBlank(_plumbline_t *testing.T) { _plumbline.Test(_plumbline_t, 1, "TestBlank");}
func FuzzBare(_plumbline_t *testing.F) { _plumbline.Test(_plumbline_t, 2, "FuzzBare");}
func Example() { defer _plumbline.Example(3)();
	// Output:
}`
	if got := string(Apply(f, edits, Import(home, Name))); got != want {
		t.Errorf("got\n%s", got)
	}
}

func TestTheRuntimeLiesWhereItsImportLeads(t *testing.T) {
	got := slices.Sorted(maps.Keys(Runtime(home, nil, "")))
	want := []string{filepath.Join("m", Name, "config.go"), filepath.Join("m", Name, "rt.go")}
	if !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}
