package checks

import (
	"go/ast"
	"regexp"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
)

var (
	layingOut = regexp.MustCompile(`^(os|io/ioutil)\.(WriteFile|Create|Mkdir|MkdirAll|Symlink|Setenv)$`)
	plumbing  = []string{"bytes", "errors", "fmt", "io", "io/fs", "io/ioutil", "os", "path", "path/filepath", "strings", "testing"}
)

// LaysOut reports whether some code makes files or settings for a test, and calls nothing that could be under test.
func LaysOut(f *load.File, code ast.Node) bool {
	makes := false
	for n := range ast.Preorder(code) {
		call, ok := n.(*ast.CallExpr)
		if !ok || f.Builtin(call) != "" || f.Package.Info.Types[call.Fun].IsType() {
			continue
		}
		callee := Callee(f, call)
		if callee == nil || callee.Pkg() == nil || !slices.Contains(plumbing, callee.Pkg().Path()) {
			return false
		}
		makes = makes || layingOut.MatchString(callee.FullName())
	}
	return makes
}
