package engine

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
)

// maxBuilt bounds the built files of one package that are watched.
const maxBuilt = 500

// Isolated does some runs, and makes sure that they would see another version of
// these files: that they open neither the user's own, nor an old build in their
// place. As an editor or a runner's first scan could have opened one, it takes a second time to count.
func (t *Engine) Isolated(files []string, runs func() error) (err error) {
	var watched []string
	for _, file := range files {
		t.Layout.Text(file)
		t.Pool.Snapshot.Hold(t.abs(file))
		watched = append(watched, t.abs(file))
	}
	builds := t.buildsOf(files)
	for _, b := range builds {
		for _, file := range slices.Concat(b.sources, b.built) {
			watched = append(watched, t.inCopies(file)...)
		}
	}
	for round := 0; ; round++ {
		// A Python that has got to the user's file once reads its bytecode after that.
		compiled := t.bytecodeOf(files)
		opened, known := workspace.Opened(slices.AppendSeq(slices.Clone(watched), maps.Keys(compiled)), func() { err = runs() })
		for i, path := range opened {
			opened[i] = cmp.Or(compiled[path], path)
		}
		if !known {
			t.Note("whether the tests read your own tree, or an old build, in place of the copy", "this system does not tell")
		}
		copied := func(file string) bool {
			return slices.ContainsFunc(t.inCopies(file), func(path string) bool { return slices.Contains(opened, path) })
		}
		var doubt error
		for _, b := range builds {
			if at := slices.IndexFunc(b.built, copied); at >= 0 && (round == 0 || !slices.ContainsFunc(b.sources, copied)) {
				doubt = fmt.Errorf("the tests run %s, a build that git ignores, and not %s, so no other version of that can be tried.\n"+
					"Point them at the source, or use a junit suite whose command builds first", b.built[at], b.sources[0])
			}
		}
		if at := slices.IndexFunc(files, func(file string) bool { return slices.Contains(opened, t.abs(file)) }); at >= 0 {
			doubt = fmt.Errorf("the tests read %s from your own tree, not from the copy that they run in, so no other version of it can be tried.\n"+
				"Look for the absolute path %s in an alias, a link, a variable, an editable install or a suite's command", files[at], t.Repo.Root)
		}
		if err != nil || doubt == nil {
			return err
		} else if round > 0 {
			return doubt
		}
	}
}

// bytecodeOf maps the compiled forms of some of the user's files to those.
func (t *Engine) bytecodeOf(files []string) map[string]string {
	compiled := map[string]string{}
	for _, file := range files {
		if source.LanguageOf(file) != source.Python {
			continue
		}
		dir := t.abs(path.Join(path.Dir(file), "__pycache__"))
		names, _ := doublestar.Glob(os.DirFS(dir), layout.Stem(file)+".*.pyc") // a name that is no pattern has none
		for _, name := range names {
			compiled[filepath.Join(dir, name)] = t.abs(file)
		}
	}
	return compiled
}

func (t *Engine) inCopies(file string) (paths []string) {
	for _, w := range t.Pool.Workers {
		paths = append(paths, w.Copy.Path(t.abs(file)))
	}
	return paths
}

// A packageBuild is some source of a JavaScript package, and the ignored files that may have been made of it.
type packageBuild struct{ sources, built []string }

func (t *Engine) buildsOf(files []string) map[string]*packageBuild {
	builds := map[string]*packageBuild{}
	for _, file := range files {
		dir, found := layout.Above(path.Dir(file), func(dir string) bool { return t.Layout.Has(path.Join(dir, "package.json")) })
		if !found || source.LanguageOf(file) != source.Script {
			continue
		}
		if builds[dir] == nil {
			builds[dir] = &packageBuild{}
			built, _ := doublestar.Glob(os.DirFS(t.abs(dir)), "{dist,build,lib,out}/**/*.{js,cjs,mjs}") // the pattern is sound
			for _, name := range built[:min(len(built), maxBuilt)] {
				if name = path.Join(dir, name); !t.Layout.Has(name) {
					builds[dir].built = append(builds[dir].built, name)
				}
			}
		}
		builds[dir].sources = append(builds[dir].sources, file)
	}
	return builds
}
