package lang

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
)

// buildFolders are the variables that tell a tool where to keep what it builds, and that it trusts by files' times.
var buildFolders = []string{"CARGO_TARGET_DIR", "CARGO_BUILD_TARGET_DIR", "CARGO_BUILD_BUILD_DIR", "TOX_WORK_DIR"}

// OwnBuildFolders gives a run in a copy empty ones. In a shared folder it could find a build of other code.
func OwnBuildFolders(c *workspace.Copy, env []string) []string {
	for i, setting := range env {
		if name, value, _ := strings.Cut(setting, "="); slices.Contains(buildFolders, name) && filepath.IsAbs(value) {
			env[i] = name + "=" + filepath.Join(c.Temp, strings.ToLower(name))
		}
	}
	return env
}
