package engine

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// CheckUsesCopy does some runs, and fails if they open the user's own version of one of the files, or an old build
// of it, in place of the copy's. An editor could have opened the file by chance, so the runs are then repeated,
// and it fails only if that happens again.
func (e *Engine) CheckUsesCopy(files []string, runs func() error) error {
	for _, file := range files {
		e.Layout.Text(file)
		e.Pool.Snapshot.Pin(e.Repo.Path(file))
	}
	leak, err := e.findLeak(files, runs, false)
	if err == nil && leak != nil {
		leak, err = e.findLeak(files, runs, true)
	}
	return cmp.Or(err, leak)
}

// findLeak does the runs once, and describes a way in which they did not use the copies' versions of the files.
// If it is lenient, a build that is opened is no leak as long as one of its sources is opened too,
// and the project's test command would not build it again.
func (e *Engine) findLeak(files []string, runs func() error, lenient bool) (leak, err error) {
	made := e.artifactsOf(files)
	watched := slices.Collect(maps.Keys(made.Caches))
	for _, file := range files {
		watched = append(watched, e.Repo.Path(file))
	}
	for _, b := range made.Builds {
		for _, file := range slices.Concat(b.Sources, b.Outputs) {
			watched = append(watched, e.inCopies(file)...)
		}
	}
	paths, known := workspace.Opened(watched, func() { err = runs() })
	if !known {
		e.NoteUnchecked("whether the tests read your own tree, or an old build, in place of the copy", report.ReadsUnseen)
	}
	opened := map[string]bool{}
	for _, path := range paths {
		opened[cmp.Or(made.Caches[path], path)] = true
	}
	for _, file := range files {
		if opened[e.Repo.Path(file)] {
			return fmt.Errorf("the tests read %s from your own tree, not from the copy that they run in, "+
				"so no other version of it can be tried.\nLook for the absolute path %s in an alias, a link, "+
				"a variable, an editable install or a suite's command", file, e.Repo.Root), err
		}
	}
	openedInCopy := func(file string) bool {
		return slices.ContainsFunc(e.inCopies(file), func(path string) bool { return opened[path] })
	}
	for _, b := range made.Builds {
		at := slices.IndexFunc(b.Outputs, openedInCopy)
		if at >= 0 && !(lenient && !b.Rebuilt && slices.ContainsFunc(b.Sources, openedInCopy)) {
			return fmt.Errorf("the tests run %s, a build that git ignores, and not %s, so no other version of that "+
				"can be tried.\n%s", b.Outputs[at], b.Sources[0], lang.BuildFirst), err
		}
	}
	return nil, err
}

// artifactsOf asks each language about its own files.
func (e *Engine) artifactsOf(files []string) lang.Artifacts {
	all := lang.Artifacts{Caches: map[string]string{}}
	for _, l := range lang.All() {
		own := slices.DeleteFunc(slices.Clone(files), func(file string) bool { return lang.Of(file) != l })
		made := l.Artifacts(e.Env(), own)
		maps.Copy(all.Caches, made.Caches)
		all.Builds = append(all.Builds, made.Builds...)
	}
	return all
}

func (e *Engine) inCopies(file string) (paths []string) {
	for _, w := range e.Pool.Workers {
		paths = append(paths, w.Copy.Path(e.Repo.Path(file)))
	}
	return paths
}
