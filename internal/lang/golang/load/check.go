package load

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/types"
	"io"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"

	"golang.org/x/tools/go/gcexportdata"

	"github.com/plumbline-dev/plumbline/internal/lang/target"
	"github.com/plumbline-dev/plumbline/internal/proc"
)

// check type-checks the chosen packages. Their imports come from the build
// cache, except those that import a chosen package in turn.
func (l *loader) check(ctx context.Context, chosen map[string]bool) error {
	needed := map[string]bool{}
	for path := range chosen {
		if !needed[path] {
			maps.Copy(needed, l.closure(path))
		}
	}
	var source []*listed
	fromSource, compiled := map[string]bool{}, map[string]bool{}
	var cgo []string
	for _, p := range l.listed {
		if !needed[p.ImportPath] || !chosen[p.ImportPath] && !slices.ContainsFunc(p.Imports, func(path string) bool { return fromSource[path] }) {
			continue
		}
		source = append(source, p)
		fromSource[p.ImportPath] = true
		for _, path := range p.Imports {
			if !fromSource[path] && path != "C" && path != "unsafe" {
				compiled[path] = true
			}
		}
		if len(p.CgoFiles) > 0 {
			cgo = append(cgo, p.ImportPath)
		}
	}
	if err := l.fill(ctx, "Export", slices.Sorted(maps.Keys(compiled)), func(p, from *listed) { p.Export = from.Export }); err != nil {
		return err
	}
	if err := l.fill(ctx, "CompiledGoFiles", cgo, func(p, from *listed) { p.CompiledGoFiles = from.CompiledGoFiles }); err != nil {
		return err
	}
	imports := map[string]*types.Package{"unsafe": types.Unsafe}
	for _, p := range source {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := l.checkPackage(p, imports, chosen[p.ImportPath]); err != nil {
			return l.explain(ctx, p, err)
		}
	}
	return nil
}

// fill asks go list for a field that takes a compiler's work.
func (l *loader) fill(ctx context.Context, field string, paths []string, set func(p, from *listed)) error {
	if len(paths) == 0 {
		return nil
	}
	flag := map[string]string{"Export": "-export", "CompiledGoFiles": "-compiled"}[field]
	filled, err := l.list(ctx, append([]string{flag, "-json=ImportPath," + field}, paths...)...)
	if _, failed := errors.AsType[*proc.ExitError](err); failed {
		return nil // the package that needed it will not check, and explain will say why
	}
	for _, from := range filled {
		if p := l.byID[from.ImportPath]; p != nil {
			set(p, from)
		}
	}
	return err
}

type importerFunc func(path string) (*types.Package, error)

func (f importerFunc) Import(path string) (*types.Package, error) { return f(path) }

func (l *loader) checkPackage(p *listed, imports map[string]*types.Package, chosen bool) error {
	if p.Error != nil {
		return errors.New(p.Error.Err)
	}
	var files []*File
	var syntax []*ast.File
	for _, name := range slices.Concat(p.GoFiles, p.CgoFiles) {
		f, err := l.parse(filepath.Join(p.Dir, name))
		if err != nil {
			return err
		}
		files, syntax = append(files, f), append(syntax, f.Syntax)
	}
	pkg := &Package{Sizes: types.SizesFor("gc", l.project.Env.GOARCH)}
	config := types.Config{
		IgnoreFuncBodies: !chosen,
		Sizes:            pkg.Sizes,
		Importer: importerFunc(func(path string) (*types.Package, error) {
			if mapped, ok := p.ImportMap[path]; ok {
				path = mapped
			}
			return l.importPackage(path, imports)
		}),
	}
	if len(p.CgoFiles) > 0 {
		// After the plain files comes the one in which cgo declares the C names.
		if len(p.CompiledGoFiles) <= len(p.GoFiles) {
			return errors.New("cgo failed")
		}
		declarations, err := l.parse(p.CompiledGoFiles[len(p.GoFiles)])
		if err != nil {
			return err
		}
		syntax = append(syntax, declarations.Syntax)
		useCgo(&config)
	}
	if chosen {
		pkg.Info = NewInfo()
	}
	var err error
	pkg.Types, err = config.Check(p.ImportPath, l.fset, syntax, pkg.Info)
	// C macros and struct fields can stump go/types. Such an expression has no
	// type and gets no mutant; the build says whether the package is sound.
	if err != nil && len(p.CgoFiles) == 0 {
		return err
	}
	pkg.Types.MarkComplete()
	imports[p.ImportPath] = pkg.Types
	if chosen {
		l.addPackage(p, pkg, files)
	}
	return nil
}

// NewInfo returns an Info that records what a [Package]'s users need.
func NewInfo() *types.Info {
	return &types.Info{
		Types: map[ast.Expr]types.TypeAndValue{}, Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{},
		Selections: map[*ast.SelectorExpr]*types.Selection{},
	}
}

// useCgo makes the checker resolve C.x in cgo's declarations. go/types has the
// setting but does not export it (golang/go#16623).
func useCgo(config *types.Config) {
	config.Error = func(error) {}
	if field := reflect.ValueOf(config).Elem().FieldByName("go115UsesCgo"); field.IsValid() && field.Kind() == reflect.Bool {
		*(*bool)(field.Addr().UnsafePointer()) = true
	} else {
		config.FakeImportC = true
	}
}

func (l *loader) importPackage(path string, imports map[string]*types.Package) (*types.Package, error) {
	if pkg := imports[path]; pkg != nil && pkg.Complete() {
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
	return gcexportdata.Read(data, l.fset, imports, path)
}

// explain asks the compiler about a package that did not check, since its
// words are the ones that the user knows.
func (l *loader) explain(ctx context.Context, p *listed, cause error) error {
	_, err := l.worker.Keeper.Output(ctx, l.project.Go(l.worker.Copy, "build", "-o", os.DevNull, p.ImportPath))
	if failed, ok := errors.AsType[*proc.ExitError](err); ok {
		return &target.BuildError{Output: l.worker.Copy.Unmask(failed.Stderr)}
	} else if err != nil {
		return err
	}
	if newerThanBinary(l.project.Env.GOVERSION) {
		return tooNew("the go command is " + l.project.Env.GOVERSION)
	}
	return fmt.Errorf("%s compiles, but Plumbline cannot read it: %w", p.ImportPath, cause)
}
