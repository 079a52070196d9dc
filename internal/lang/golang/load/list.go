package load

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/proc"
)

// listed is a package as "go list -json" prints it.
type listed struct {
	ImportPath, Name, Dir, ForTest string
	Standard                       bool

	GoFiles, CgoFiles, IgnoredGoFiles, InvalidGoFiles, TestGoFiles, XTestGoFiles []string
	SFiles, CFiles, CXXFiles, HFiles, SysoFiles                                  []string
	EmbedFiles, TestEmbedFiles, XTestEmbedFiles                                  []string

	Imports, TestImports, XTestImports, Match []string
	ImportMap                                 map[string]string
	Module                                    *struct {
		Path, Dir, GoVersion string
		Main                 bool
	}
	Error *struct{ Pos, Err string }

	// These take a compiler's work, so they are asked for later, and only where needed.
	Export          string
	CompiledGoFiles []string
}

const listedFields = "ImportPath,Name,Dir,ForTest,Standard," +
	"GoFiles,CgoFiles,IgnoredGoFiles,InvalidGoFiles,TestGoFiles,XTestGoFiles," +
	"SFiles,CFiles,CXXFiles,HFiles,SysoFiles,EmbedFiles,TestEmbedFiles,XTestEmbedFiles," +
	"Imports,TestImports,XTestImports,Match,ImportMap,Module,Error"

// own reports whether the package is the user's, and not a variant made for a test.
func (p *listed) own() bool {
	if p.Module == nil || !p.Module.Main || p.ForTest != "" || len(p.Match) == 0 {
		return false
	}
	return len(slices.Concat(p.GoFiles, p.CgoFiles, p.IgnoredGoFiles, p.InvalidGoFiles, p.TestGoFiles, p.XTestGoFiles)) > 0
}

// withoutVariant returns the import path in an id such as "path [path.test]".
func withoutVariant(id string) string {
	path, _, _ := strings.Cut(id, " ")
	return path
}

func (l *loader) list(ctx context.Context, args ...string) ([]*listed, error) {
	out, err := l.worker.Keeper.Output(ctx, l.project.Go(l.worker.Copy, "list", append([]string{"-e"}, args...)...))
	if failed, ok := errors.AsType[*proc.ExitError](err); ok {
		failed.Stderr = l.worker.Copy.OriginalPaths(failed.Stderr)
	}
	if err != nil {
		return nil, err
	}
	var all []*listed
	for decoder := json.NewDecoder(bytes.NewReader(out)); decoder.More(); {
		p := new(listed)
		if err := decoder.Decode(p); err != nil {
			return nil, fmt.Errorf("reading go list: %w", err)
		}
		all = append(all, p)
	}
	return all, nil
}

// relist adds the Export or the CompiledGoFiles, whichever the flags ask for, to some listed packages.
func (l *loader) relist(ctx context.Context, paths []string, flags ...string) error {
	if len(paths) == 0 {
		return nil
	}
	again, err := l.list(ctx, append(flags, paths...)...)
	if _, failed := errors.AsType[*proc.ExitError](err); failed {
		return nil // the package that needed it will not check, and buildError will say why
	}
	for _, from := range again {
		if p := l.byID[from.ImportPath]; p != nil && from.Export != "" {
			p.Export = from.Export
		} else if p != nil {
			p.CompiledGoFiles = from.CompiledGoFiles
		}
	}
	return err
}

// dependencies returns the import paths that some listed packages link, and their own.
func (l *loader) dependencies(roots ...string) map[string]bool {
	visited, paths := map[string]bool{}, map[string]bool{}
	for todo := slices.Clone(roots); len(todo) > 0; todo = todo[1:] {
		id := todo[0]
		// Every test binary links testdeps, and through it os/exec and go/parser, for fuzzing.
		if p := l.byID[id]; p != nil && !visited[id] && id != "testing/internal/testdeps" {
			visited[id], paths[withoutVariant(id)] = true, true
			todo = append(todo, p.Imports...)
		}
	}
	return paths
}

// paths returns the user's paths of files in a package's folder.
func (l *loader) paths(p *listed, names ...[]string) (paths []string) {
	for _, name := range slices.Concat(names...) {
		paths = append(paths, l.worker.Copy.Original(filepath.Join(p.Dir, name)))
	}
	return paths
}
