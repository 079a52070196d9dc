package report

import (
	"fmt"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// Patch returns some edits to a file as a patch for git apply. Saved is nil for a file that is new.
func Patch(file string, saved []byte, edits []udiff.Edit) string {
	before, after := "a/"+file, "b/"+file
	if strings.ContainsAny(file, " \t\"\\") {
		before, after = fmt.Sprintf("%q", before), fmt.Sprintf("%q", after)
	}
	// With this heading, git takes the paths from the repository's root wherever it is run.
	heading := "diff --git " + before + " " + after + "\n"
	if saved == nil {
		heading, before = heading+"new file mode 100644\n", "/dev/null"
	}
	hunks, _ := udiff.ToUnified(before, after, string(saved), edits, udiff.DefaultContextLines) // they lie within it
	return heading + hunks
}
