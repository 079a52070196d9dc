package witness

import (
	"go/types"
	"slices"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/load/loadtest"
)

func TestAParameterThatSizesAnAllocationIsKnown(t *testing.T) {
	pkg := loadtest.File(t, "package p\n\nfunc Buffer(limit, size int) ([]byte, bool) { return make([]byte, 2*size), limit > 0 }\n").Package
	got := sizeParameters(pkg.Types.Scope().Lookup("Buffer").(*types.Func), sizesIn(pkg))
	if !slices.Equal(got, []int{1}) {
		t.Errorf("got %v", got)
	}
}
