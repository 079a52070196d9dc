package layout

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
)

func init() { workspace.RegisterToolFolders(isToolFolder) }

// toolFolders are the names under which installers and runners keep their own files.
var toolFolders = strings.Fields(`node_modules .pnpm-store .nyc_output .vite .turbo .parcel-cache
	site-packages __pycache__ __pypackages__ .tox .nox .eggs .hypothesis .pytest_cache .mypy_cache .ruff_cache`)

func isToolName(name string) bool {
	return slices.Contains(toolFolders, name) || strings.HasSuffix(name, ".egg-info")
}

func isToolFolder(dir string) bool { return isToolName(filepath.Base(dir)) || isEnvironment(dir) }

// isEnvironment reports whether a folder is a virtual environment, and not also a project: "python -m venv ." makes
// one of those.
func isEnvironment(dir string) bool {
	has := func(name string) bool {
		_, err := os.Lstat(filepath.Join(dir, name))
		return err == nil
	}
	if !has("pyvenv.cfg") && !has("conda-meta") {
		return false
	}
	children, _ := os.ReadDir(dir) // one that cannot be listed shows no project
	return !slices.ContainsFunc(children, func(child os.DirEntry) bool {
		name := child.Name()
		return !child.IsDir() && name[0] != '.' && (manifestName.MatchString(name) || path.Ext(name) == ".py") ||
			slices.Contains([]string{"test", "tests"}, name)
	})
}

// isDependency reports whether a file lies in a folder of others' code, or in one that a tool keeps for itself.
func (l *Layout) isDependency(file string) bool {
	if l.base != nil {
		return l.base.isDependency(file)
	}
	dir := path.Dir(file)
	return dir != file && dir != "." && l.dependencyFolders.get(dir, func() bool {
		isCommitted := path.Base(dir) == "vendor" || path.Base(dir) == ".yarn" // these are others' code, kept in git
		return isCommitted || isToolFolder(filepath.Join(l.root, dir)) || l.isDependency(dir)
	})
}
