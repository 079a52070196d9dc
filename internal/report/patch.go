package report

import (
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

var gitEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\t", `\t`, "\n", `\n`)

// Patch returns some edits to a file as a patch for git apply. Saved is nil for a file that is new.
func Patch(file string, saved []byte, edits []udiff.Edit) string {
	before, after := "a/"+file, "b/"+file
	if strings.ContainsAny(file, " \t\n\"\\") {
		before, after = `"`+gitEscapes.Replace(before)+`"`, `"`+gitEscapes.Replace(after)+`"`
	}
	// With this heading, git takes the paths from the repository's root. It passes over those outside its own folder.
	heading := "diff --git " + before + " " + after + "\n"
	if saved == nil {
		heading, before = heading+"new file mode 100644\n", "/dev/null"
	}
	hunks, _ := udiff.ToUnified(before, after, string(saved), edits, udiff.DefaultContextLines) // they lie within it
	return heading + hunks
}
