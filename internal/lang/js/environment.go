package js

import (
	"cmp"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
	"github.com/plumbline-dev/plumbline/internal/textfile"
)

// nodeOptions matches the setting of an .npmrc that npm and pnpm give to scripts as NODE_OPTIONS.
var nodeOptions = regexp.MustCompile(`(?m)^[ \t]*node-options[ \t]*=[ \t]*["']?(.*?)["']?[ \t\r]*$`)

// environment returns that of a run, with what npm adds for a script, or else for "test". Its paths are the copy's.
func (t *Tool) environment(c *workspace.Copy, l runner.Launch, script string) []string {
	// Plumbline itself may have been started by a script, of another package.
	env := slices.DeleteFunc(slices.Clone(l.Env), func(setting string) bool {
		return strings.HasPrefix(setting, "npm_package_")
	})
	if t.modules != "" {
		env = proc.Prepend(env, "PATH", c.Path(filepath.Join(t.modules, ".bin")))
	}
	// The scripts that pnpm puts in .bin let a program find the packages that npm would have put at the top.
	if real, err := filepath.EvalSymlinks(t.program); err == nil && strings.Contains(real, ".pnpm") {
		store, _, _ := strings.Cut(real, ".pnpm")
		env = proc.Prepend(env, "NODE_PATH", c.Path(filepath.Join(store, ".pnpm", "node_modules")))
	}
	var manifest string // the nearest
	for _, dir := range foldersDownTo(l.Root, l.Dir) {
		if file := filepath.Join(dir, "package.json"); exists(file) {
			manifest = file
		}
		if bin := filepath.Join(dir, "node_modules", ".bin"); exists(bin) {
			env = proc.Prepend(env, "PATH", bin)
		}
		text, _ := os.ReadFile(filepath.Join(dir, ".npmrc")) // most folders have none
		for _, setting := range nodeOptions.FindAllSubmatch(textfile.Decode(text), -1) {
			env = proc.SetEnv(env, "NODE_OPTIONS="+string(setting[1]))
		}
	}
	env = proc.SetEnv(env, "NO_COLOR=1", "FORCE_COLOR")
	return proc.SetEnv(env, scriptVariables(manifest, cmp.Or(script, "test"))...)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// foldersDownTo returns those from the root down to one below it.
func foldersDownTo(root, dir string) []string {
	if len(dir) <= len(root) {
		return []string{dir}
	}
	return append(foldersDownTo(root, filepath.Dir(dir)), dir)
}

// scriptVariables returns what npm tells a script about its package. Without a package.json there is nothing.
func scriptVariables(manifest, script string) []string {
	text, err := os.ReadFile(manifest)
	if err != nil {
		return nil
	}
	var keys map[string]json.RawMessage
	var scripts map[string]string
	_ = json.Unmarshal(textfile.Decode(text), &keys) // node will say what is wrong
	_ = json.Unmarshal(keys["scripts"], &scripts)
	settings := []string{
		"INIT_CWD=" + filepath.Dir(manifest),
		"npm_package_json=" + manifest,
		"npm_lifecycle_event=" + script,
		"npm_lifecycle_script=" + scripts[script],
	}
	for _, key := range []string{"name", "version", "config", "engines", "bin"} {
		if value, has := keys[key]; has {
			settings = append(settings, flatten("npm_package_"+key, value)...)
		}
	}
	return settings
}

// flatten returns a variable for each plain value in some JSON, named by the keys that lead to it.
func flatten(name string, value json.RawMessage) (settings []string) {
	var text string
	var list []json.RawMessage
	var object map[string]json.RawMessage
	switch {
	case string(value) == "false" || json.Unmarshal(value, &text) == nil: // false and null are empty
		return []string{name + "=" + text}
	case json.Unmarshal(value, &list) == nil:
		for i, item := range list {
			settings = append(settings, flatten(name+"_"+strconv.Itoa(i), item)...)
		}
	case json.Unmarshal(value, &object) == nil:
		for _, key := range slices.Sorted(maps.Keys(object)) {
			settings = append(settings, flatten(name+"_"+key, object[key])...)
		}
	default:
		return []string{name + "=" + string(value)}
	}
	return settings
}
