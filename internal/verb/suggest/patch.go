package suggest

import (
	"maps"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// additions returns the whole lines that a new version of a file has gained, if it has lost none.
// A general diff will not do, since it may show a line as removed and added again.
func additions(before, after []byte) (added []udiff.Edit, onlyAdds bool) {
	old, now := slices.Collect(strings.Lines(string(before))), slices.Collect(strings.Lines(string(after)))
	latest := make([]int, len(old)) // where each old line can stand, with room for the rest
	for i, j := len(old)-1, len(now)-1; i >= 0; i, j = i-1, j-1 {
		for j >= 0 && now[j] != old[i] {
			j--
		}
		if latest[i] = j; j < 0 {
			return nil, false
		}
	}
	offset, j := 0, 0
	insert := func(upTo int) {
		if upTo > j {
			added = append(added, udiff.Edit{Start: offset, End: offset, New: strings.Join(now[j:upTo], "")})
		}
	}
	for i := 0; i < len(old); {
		start, longest := j, 0
		for at := j; at <= latest[i]; at++ {
			n := 0
			for i+n < len(old) && old[i+n] == now[at+n] {
				n++
			}
			if n > longest {
				start, longest = at, n
			}
		}
		insert(start)
		offset, i, j = offset+len(strings.Join(old[i:i+longest], "")), i+longest, start+longest
	}
	insert(len(now))
	return added, true
}

func textOf(added []udiff.Edit) (text string) {
	for _, e := range added {
		text += e.New
	}
	return text
}

// patchOf returns the patch from the saved files to some that only add to them.
func patchOf(saved, written layout.Variant) (patch string) {
	for _, file := range slices.Sorted(maps.Keys(written)) {
		added, _ := additions(saved[file], written[file])
		patch += report.Patch(file, saved[file], added)
	}
	return patch
}
