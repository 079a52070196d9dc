package load

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/types"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/gcexportdata"

	"github.com/plumbline-dev/plumbline/internal/lang/target"
	"github.com/plumbline-dev/plumbline/internal/proc"
)

// A checker type-checks one package from its source. More files can be added to it later.
type checker struct {
	*types.Checker
	pkg    *Package
	listed *listed
	cgo    *types.Package // what import "C" gives
	errors []types.Error
}

// NewInfo returns an Info that records what a [Package]'s users need.
func NewInfo() *types.Info {
	return &types.Info{
		Types:      map[ast.Expr]types.TypeAndValue{},
		Defs:       map[*ast.Ident]types.Object{},
		Uses:       map[*ast.Ident]types.Object{},
		Selections: map[*ast.SelectorExpr]*types.Selection{},
	}
}

// newChecker returns a checker that has no files yet. Without info, it skips the bodies of functions.
func (l *loader) newChecker(p *listed, importPath string, info *types.Info) *checker {
	c := &checker{listed: p, cgo: types.NewPackage("C", "C")}
	c.cgo.MarkComplete()
	c.pkg = &Package{
		ImportPath: importPath,
		Types:      types.NewPackage(importPath, ""),
		Info:       info,
		Sizes:      types.SizesFor("gc", l.project.Env.GOARCH),
	}
	if p.Module != nil {
		c.pkg.Module = Module{Path: p.Module.Path, Dir: l.worker.Copy.Original(p.Module.Dir)}
	}
	config := &types.Config{
		IgnoreFuncBodies: info == nil,
		Sizes:            c.pkg.Sizes,
		Error:            func(err error) { c.errors = append(c.errors, err.(types.Error)) },
		Importer: importerFunc(func(path string) (*types.Package, error) {
			if path == "C" {
				return c.cgo, nil
			}
			if mapped, ok := p.ImportMap[path]; ok {
				path = withoutVariant(mapped)
			}
			return l.importPackage(path)
		}),
	}
	c.Checker = types.NewChecker(config, l.fset, c.pkg.Types, info)
	return c
}

// add type-checks more files of the package, and returns the first error.
func (c *checker) add(files []*File) error {
	var syntax []*ast.File
	for _, f := range files {
		f.Package = c.pkg
		syntax = append(syntax, f.Syntax)
		defer f.redirectCNames(f.Syntax, c.pkg.Info)()
	}
	return c.Files(syntax)
}

// check type-checks the code of some packages, which must each come after their imports. All other imports come from
// the build cache. So do the extra ones, which are for files that may be added later.
func (l *loader) check(ctx context.Context, checkers []*checker, extra []string) error {
	imports := slices.Clone(extra)
	var cgo []string
	for _, c := range checkers {
		l.checkers[c.listed.ImportPath] = c
		imports = append(imports, c.listed.Imports...)
		if len(c.listed.CgoFiles) > 0 {
			cgo = append(cgo, c.listed.ImportPath)
			imports = append(imports, cgoImports...)
		}
	}
	if err := l.compile(ctx, imports); err != nil {
		return err
	}
	if err := l.relist(ctx, cgo, "-compiled", "-json=ImportPath,CompiledGoFiles"); err != nil {
		return err
	}
	for _, c := range checkers {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := l.checkPackage(c); err != nil {
			return l.buildError(ctx, c.listed, err)
		}
	}
	return nil
}

func (l *loader) checkPackage(c *checker) error {
	p := c.listed
	if p.Error != nil && len(p.InvalidGoFiles) > 0 {
		return errors.New(p.Error.Err)
	}
	files, err := l.parseAll(p.Dir, slices.Concat(p.GoFiles, p.CgoFiles))
	if err != nil {
		return err
	}
	if path := p.cgoDeclarations(); path != "" {
		declarations, err := l.parse(path)
		if err != nil {
			return err
		}
		c.declareCNames(declarations.Syntax)
	}
	c.pkg.Files = files
	err = c.add(files)
	// cgo accepts a few things that go/types does not. Those have no type, and the build says if the package is sound.
	if err != nil && len(p.CgoFiles) == 0 {
		return err
	}
	c.pkg.Unsound = err != nil
	c.pkg.Types.MarkComplete()
	l.imports[p.ImportPath] = c.pkg.Types
	return nil
}

// parseAll returns those of a folder's files that can be parsed, and the errors of the others.
func (l *loader) parseAll(dir string, names []string) (files []*File, failure error) {
	for _, name := range names {
		if f, err := l.parse(filepath.Join(dir, name)); err != nil {
			failure = errors.Join(failure, err)
		} else {
			files = append(files, f)
		}
	}
	return files, failure
}

// compile has the go command compile those of the imports that are neither checked from source nor compiled yet.
func (l *loader) compile(ctx context.Context, imports []string) error {
	var wanted []string
	for _, path := range imports {
		path = withoutVariant(path)
		if !isPackagePath(path) || l.checkers[path] != nil {
			continue
		}
		if l.byID[path] == nil {
			l.byID[path] = &listed{ImportPath: path}
		}
		if _, err := os.Stat(l.byID[path].Export); err != nil { // a test may have cleared Go's cache
			l.byID[path].Export = ""
			wanted = append(wanted, path)
		}
	}
	slices.Sort(wanted)
	return l.relist(ctx, slices.Compact(wanted), "-export", "-json=ImportPath,Export")
}

// isPackagePath reports whether go list would take an import for one package that can be compiled.
func isPackagePath(path string) bool {
	if path == "" || path == "C" || path == "unsafe" {
		return false
	}
	return path[0] != '-' && path[0] != '.' && !strings.Contains(path, "...")
}

type importerFunc func(path string) (*types.Package, error)

func (f importerFunc) Import(path string) (*types.Package, error) { return f(path) }

func (l *loader) importPackage(path string) (*types.Package, error) {
	if pkg := l.imports[path]; pkg != nil && pkg.Complete() {
		return pkg, nil
	}
	p := l.byID[path]
	if p == nil || p.Export == "" {
		return nil, fmt.Errorf("%s was not compiled", path)
	}
	f, err := os.Open(p.Export)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	buffered := bufio.NewReader(f)
	var data io.Reader = buffered
	if magic, _ := buffered.Peek(len("!<arch>")); string(magic) == "!<arch>" {
		//lint:ignore SA1019 Before Go 1.28, go list names an archive, and only this unpacks one.
		if data, err = gcexportdata.NewReader(buffered); err != nil {
			return nil, err
		}
	}
	return gcexportdata.Read(data, l.fset, l.imports, path)
}

// buildError asks the compiler about a package that did not check, since its words are the ones that the user knows.
func (l *loader) buildError(ctx context.Context, p *listed, cause error) error {
	_, err := l.worker.Keeper.Output(ctx, l.project.Go(l.worker.Copy, "build", "-o", os.DevNull, p.ImportPath))
	if failed, ok := errors.AsType[*proc.ExitError](err); ok {
		return &target.BuildError{Output: l.worker.Copy.OriginalPaths(failed.Stderr)}
	} else if err != nil {
		return err
	}
	if newerThanBinary(l.project.Env.GOVERSION) {
		return tooNew("the go command is " + l.project.Env.GOVERSION)
	}
	return fmt.Errorf("%s compiles, but Plumbline cannot read it: %w", p.ImportPath, cause)
}
