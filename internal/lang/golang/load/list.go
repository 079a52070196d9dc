package load

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"go/build"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// listed is a package as "go list -json" prints it.
type listed struct {
	ImportPath, Name, Dir, ForTest, Export string
	Standard                               bool

	GoFiles, CgoFiles, CompiledGoFiles, IgnoredGoFiles, InvalidGoFiles     []string
	TestGoFiles, XTestGoFiles, SFiles, CFiles, CXXFiles, HFiles, SysoFiles []string

	EmbedFiles, TestEmbedFiles, XTestEmbedFiles []string

	Imports, TestImports, XTestImports, Match []string
	ImportMap                                 map[string]string
	Module                                    *struct {
		Path, Dir, GoVersion string
		Main                 bool
	}
	Error *struct{ Pos, Err string }
}

const listedFields = "ImportPath,Name,Dir,ForTest,Standard,GoFiles,CgoFiles,IgnoredGoFiles,InvalidGoFiles," +
	"TestGoFiles,XTestGoFiles,SFiles,CFiles,CXXFiles,HFiles,SysoFiles,EmbedFiles,TestEmbedFiles,XTestEmbedFiles,Imports,TestImports,XTestImports,Match,ImportMap,Module,Error"

// own reports whether the package is the user's, and not a variant made for a test.
func (p *listed) own() bool {
	return p.Module != nil && p.Module.Main && p.ForTest == "" && len(p.Match) > 0 &&
		len(p.GoFiles)+len(p.CgoFiles)+len(p.IgnoredGoFiles)+len(p.InvalidGoFiles)+len(p.TestGoFiles)+len(p.XTestGoFiles) > 0
}

func (l *loader) list(ctx context.Context, args ...string) ([]*listed, error) {
	out, err := l.worker.Keeper.Output(ctx, l.project.Go(l.worker.Copy, "list", append([]string{"-e"}, args...)...))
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

// A pattern is one of the user's arguments.
type pattern struct {
	typed string
	forms []string // as go list is given it
	below string   // for "DIR/...", the user's folder
}

func (l *loader) pattern(typed string) (pattern, error) {
	p := pattern{typed: typed, forms: []string{typed}}
	switch {
	case strings.HasSuffix(typed, ".go") && !strings.Contains(typed, "..."):
		if _, err := build.Default.ImportDir(l.worker.Copy.Path(filepath.Join(l.project.Dir, typed)), build.FindOnly); err != nil {
			return p, report.Usagef("%s is a file; name its package instead, such as ./%s", typed, strings.TrimPrefix(filepath.ToSlash(filepath.Dir(typed)), "."))
		}
	case typed == "" || typed[0] == '-':
		return p, report.Usagef("%q is not a package", typed)
	}
	if !filepath.IsAbs(typed) && !build.IsLocalImport(filepath.ToSlash(typed)) {
		return p, nil
	}
	path := filepath.Clean(typed)
	if !filepath.IsAbs(path) {
		path = filepath.Join(l.project.Dir, path)
	}
	dir, recursive := strings.CutSuffix(path, string(filepath.Separator)+"...")
	if filepath.IsAbs(typed) {
		if resolved, err := filepath.EvalSymlinks(dir); err == nil {
			dir = resolved
		}
	}
	if !recursive {
		p.forms = []string{l.worker.Copy.Path(dir)}
		return p, nil
	}
	// The go command refuses a folder that is above modules but in none.
	p.below, p.forms = dir, nil
	for _, m := range l.project.Modules {
		if workspace.Within(dir, m.Dir) {
			p.forms = append(p.forms, l.everything(m.Dir))
		} else if workspace.Within(m.Dir, dir) {
			p.forms = append(p.forms, l.everything(dir))
		}
	}
	return p, nil
}

func (l *loader) everything(dir string) string { return filepath.Join(l.worker.Copy.Path(dir), "...") }

// matches returns the user's own packages that the pattern names.
func (l *loader) matches(p pattern) ([]*listed, error) {
	var own []*listed
	why := "no package of this module matches it"
	for _, pkg := range l.listed {
		if !slices.ContainsFunc(pkg.Match, func(match string) bool {
			return slices.Contains(p.forms, match) || match == strings.TrimSuffix(p.typed, "/")
		}) {
			continue
		}
		if pkg.own() {
			own = append(own, pkg)
		} else if pkg.Error != nil && !strings.Contains(pkg.Error.Err, "\n") {
			why = l.worker.Copy.Unmask(pkg.Error.Err)
		}
	}
	if info, err := os.Stat(filepath.Join(l.project.Dir, strings.TrimSuffix(p.typed, "..."))); len(own) == 0 && err == nil && info.IsDir() && !build.IsLocalImport(p.typed) {
		return nil, report.Usagef("%s is taken for an import path; for the folder, write ./%[1]s", p.typed)
	} else if len(own) == 0 {
		return nil, report.Usagef("%s: %s; \"go list ./...\" shows the packages here", p.typed, why)
	}
	return own, nil
}

// closure returns the import paths that a listed package links, and its own.
func (l *loader) closure(root string) map[string]bool {
	visited, paths := map[string]bool{}, map[string]bool{}
	var visit func(id string)
	visit = func(id string) {
		p := l.byID[id]
		// Every test binary links testdeps, and through it os/exec and go/parser, for fuzzing.
		if p == nil || visited[id] || id == "testing/internal/testdeps" {
			return
		}
		visited[id] = true
		path, _, _ := strings.Cut(id, " ") // "path [variant]"
		paths[path] = true
		for _, imported := range p.Imports {
			visit(imported)
		}
	}
	visit(root)
	return paths
}
