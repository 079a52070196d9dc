package js

import (
	"io/fs"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
)

// maxOutputs bounds the bundles of one package that are watched.
const maxOutputs = 500

var (
	// buildFolder matches, from a package's folder, those that builds usually go to.
	buildFolder = regexp.MustCompile(`^(dist|build|lib|out)/`)
	buildStep   = regexp.MustCompile(`(^|[\s:])(build|compile|bundle|tsc|tsup|tsdown|rollup|babel|webpack)($|[\s:;&])`)
	typesOnly   = regexp.MustCompile(`\btsc\b[^&;]*--noEmit`)
)

// Artifacts returns the JavaScript that git ignores and that may have been built from some files: for each file those
// of its name, wherever they lie, and for each package all that its usual folders for builds hold.
func (*Language) Artifacts(env *lang.Env, files []string) (a lang.Artifacts) {
	if len(files) == 0 {
		return a
	}
	bySource, byPackage := map[string][]string{}, map[string][]string{}
	for _, output := range ignoredScripts(env) {
		dir, _ := packageOf(env.Layout, output)
		source := sourceOf(env.Layout, dir, output)
		bySource[source] = append(bySource[source], output)
		if buildFolder.MatchString(strings.TrimPrefix(output, dir+"/")) && len(byPackage[dir]) < maxOutputs {
			byPackage[dir] = append(byPackage[dir], output)
		}
	}
	sources := map[string][]string{} // by package
	for _, file := range files {
		if dir, found := packageOf(env.Layout, file); found {
			sources[dir] = append(sources[dir], file)
		}
	}
	for _, dir := range slices.Sorted(maps.Keys(sources)) {
		scripts := ReadPackage(env.Layout, dir).Scripts
		rebuilt := buildStep.MatchString(typesOnly.ReplaceAllString(scripts["pretest"]+" "+scripts["test"], ""))
		for _, file := range sources[dir] {
			if outputs := bySource[file]; len(outputs) > 0 {
				own := lang.BuildFiles{Sources: []string{file}, Outputs: outputs, Rebuilt: rebuilt}
				a.Builds = append(a.Builds, own)
			}
		}
		a.Builds = append(a.Builds, lang.BuildFiles{Sources: sources[dir], Outputs: byPackage[dir], Rebuilt: rebuilt})
	}
	return a
}

// ignoredScripts returns the JavaScript files that are neither the repository's own nor a dependency's.
func ignoredScripts(env *lang.Env) (files []string) {
	// What cannot be read is in no copy either.
	_ = fs.WalkDir(os.DirFS(env.Repo.Root), ".", func(file string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case entry.IsDir() && (entry.Name() == ".git" || layout.DependencyFolder(file+"/") != ""):
			return fs.SkipDir
		case !entry.IsDir() && scriptEnding.MatchString(file) && !env.Layout.Has(file):
			files = append(files, file)
		}
		return nil
	})
	return files
}

// sourceOf returns the file in a package that an output is most likely made from, or "".
// That has its name, and the most folders in common at the end of its path; of several, the shortest.
func sourceOf(tree *layout.Layout, dir, output string) (best string) {
	stem, most := scriptEnding.ReplaceAllString(path.Base(output), ""), -1
	for _, ending := range []string{".ts", ".tsx", ".mts", ".cts", ".jsx", ".js", ".mjs", ".cjs"} {
		for _, file := range tree.Named(stem + ending) {
			common := 0
			for a, b := path.Dir(file), path.Dir(output); a != "." && path.Base(a) == path.Base(b); common++ {
				a, b = path.Dir(a), path.Dir(b)
			}
			if layout.Within(dir, file) && (common > most || common == most && len(file) < len(best)) {
				best, most = file, common
			}
		}
	}
	return best
}
