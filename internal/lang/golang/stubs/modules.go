package stubs

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/plumbline-dev/plumbline/internal/lang/layout"
)

// IsModuleFile reports whether a manifest is go.mod, go.sum or their like.
func IsModuleFile(file string) bool { return strings.HasPrefix(path.Base(file), "go.") }

// MergeModuleFile returns a go.mod or go.sum with the requirements of both sides, so that old code builds with new
// tests. It is nil for a module with a vendor folder, which must match them as they are.
func MergeModuleFile(now *layout.Layout, file string, oldText []byte, preferOld bool) []byte {
	if now.Text(path.Join(path.Dir(file), "vendor/modules.txt")) != nil {
		return nil
	}
	if path.Base(file) == "go.sum" {
		return slices.Concat(bytes.TrimSpace(oldText), []byte("\n"), now.Text(file))
	}
	old, oldErr := modfile.Parse(file, oldText, nil)
	merged, err := modfile.Parse(file, now.Text(file), nil)
	if path.Base(file) != "go.mod" || oldErr != nil || err != nil { // the build reports an error better
		return nil
	}
	for _, r := range old.Require {
		sameModule := func(other *modfile.Require) bool { return other.Mod.Path == r.Mod.Path }
		if preferOld || !slices.ContainsFunc(merged.Require, sameModule) {
			_ = merged.AddRequire(r.Mod.Path, r.Mod.Version) // it has no way to fail
		}
	}
	return modfile.Format(merged.Syntax)
}
