package writer

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/build/constraint"
	"go/types"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/typed"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

const (
	assertPath  = "github.com/stretchr/testify/assert"
	requirePath = "github.com/stretchr/testify/require"
)

// A home is the test file that one draft goes in. It spells names as that file must.
type home struct {
	file   string
	head   string            // of a file that is new, up to its imports
	own    string            // the path of the package that the file belongs to
	names  map[string]string // of the file's imports, by path
	needs  map[string]bool   // the paths that the draft names
	goLine string
	// assert and require are the paths of the library's packages for a check that goes on and one that stops; or "".
	assert, require string
}

func (p *Project) homeIn(f *load.File) *home {
	h := &home{file: f.Rel, own: f.Package.ImportPath, names: map[string]string{}, needs: map[string]bool{}}
	for _, spec := range f.Syntax.Imports {
		importPath := typed.ImportPath(spec)
		if spec.Name != nil && spec.Name.Name != "_" {
			h.names[importPath] = spec.Name.Name
		}
		if importPath == requirePath {
			h.require = requirePath
		} else if importPath == assertPath {
			h.assert = assertPath
		}
	}
	h.assert = cmp.Or(h.assert, h.require)
	_, module := p.Tree.ImportPath(path.Dir(f.Rel))
	if mod, err := modfile.ParseLax("", p.Tree.Text(path.Join(module, "go.mod")), nil); err == nil && mod.Go != nil {
		h.goLine = mod.Go.Version
	}
	return h
}

// homeFor returns the file for a new test, and the test there that it should follow. That is nil for a new file.
// Only a file that uses the function, or is named for its file, is sure to be built where the function is.
func (p *Project) homeFor(e *example) (*home, *ast.FuncDecl) {
	code := p.fileOf(e.subject)
	if code == nil {
		return nil, nil
	}
	stem, tests := strings.TrimSuffix(code.Rel, ".go"), p.testsOf(e.code)
	// A prefix keeps what the end of a name says of systems.
	named := []string{stem + "_test.go", path.Join(path.Dir(stem), "unit_"+path.Base(stem)+"_test.go")}
	var file *load.File
	var after *ast.FuncDecl
	best := 0
	for _, f := range tests {
		for _, test := range load.TestsIn(f) {
			score := nearness(f, test.Decl, e.subject)
			if slices.Contains(named, f.Rel) {
				score += 2
			}
			isUsable := strings.HasPrefix(test.Name(), "Test") && (f.Package == e.code || e.isPublic())
			if isUsable && score > 0 && score >= best {
				file, after, best = f, test.Decl, score
			}
		}
	}
	if file != nil {
		return p.homeIn(file), after
	}
	h, name := p.homeIn(code), e.code.Types.Name()
	h.names, h.assert, h.require = nil, "", ""
	for _, f := range tests {
		if other := p.homeIn(f); other.assert != "" {
			h.assert, h.require = other.assert, other.require
		}
	}
	isInternal := func(f *load.File) bool { return f.Package == e.code }
	if len(tests) > 0 && e.isPublic() && !slices.ContainsFunc(tests, isInternal) {
		h.own, name = h.own+"_test", name+"_test"
	}
	h.head = headOf(code) + "package " + name + "\n"
	for _, h.file = range named {
		if !p.Tree.Has(h.file) {
			return h, nil
		}
	}
	return nil, nil
}

// nearness is above 0 for a test that uses a function, and highest for one that is named for just that.
func nearness(f *load.File, test *ast.FuncDecl, fn *types.Func) int {
	uses := typed.Has(test, func(name *ast.Ident) bool {
		used, ok := f.Package.Info.Uses[name].(*types.Func)
		return ok && used.Origin() == fn
	})
	switch name, wanted := strings.ToLower(test.Name.Name), strings.ToLower(fn.Name()); {
	case !uses:
		return 0
	case name == "test"+wanted || strings.HasSuffix(name, "_"+wanted):
		return 5
	case strings.Contains(name, wanted):
		return 4
	}
	return 1
}

// headOf returns what a test file repeats of the file that it tests: a notice of copyright, and build constraints.
func headOf(code *load.File) (head string) {
	for _, group := range code.Syntax.Comments {
		first := group.List[0].Text
		isNotice := strings.Contains(group.Text(), "Copyright") || strings.Contains(group.Text(), "SPDX-")
		isConstraint := constraint.IsGoBuild(first) || constraint.IsPlusBuild(first)
		if group.End() < code.Syntax.Package && (isConstraint || isNotice && group != code.Syntax.Doc) {
			head += strings.ReplaceAll(code.Text(group), "\r", "") + "\n\n"
		}
	}
	return head
}

// prefix returns what stands before a member of a package, and notes that the file needs that.
func (h *home) prefix(importPath, name string) string {
	if importPath == h.own {
		return ""
	} else if h.needs[importPath] = true; h.names[importPath] == "." {
		return ""
	}
	return cmp.Or(h.names[importPath], name) + "."
}

// member spells one of a package whose path ends in its name.
func (h *home) member(importPath, name string) string {
	return h.prefix(importPath, path.Base(importPath)) + name
}

func (h *home) typeName(t types.Type) string {
	return types.TypeString(types.Default(t), func(pkg *types.Package) string {
		return strings.TrimSuffix(h.prefix(pkg.Path(), pkg.Name()), ".")
	})
}

// fresh returns the same file, with no needs yet.
func (h home) fresh() *home {
	h.needs = map[string]bool{}
	return &h
}

func (h *home) imports() []string { return slices.Sorted(maps.Keys(h.needs)) }

// limits has the names of the numbers that nobody writes out.
var limits = map[string]string{
	"9223372036854775807": "MaxInt64", "4294967295": "MaxUint32", "2147483647": "MaxInt32",
}

// literal returns one as a person would write it.
func (h *home) literal(source string) string {
	const longest = 40
	text, err := strconv.Unquote(source)
	switch {
	case limits[source] != "":
		return h.member("math", limits[source])
	case err != nil:
	case len(text) > longest && strings.Trim(text, text[:1]) == "":
		return fmt.Sprintf("%s(%q, %d)", h.member("strings", "Repeat"), text[:1], len(text))
	case strings.ContainsAny(text, `"\`) && strconv.CanBackquote(text) && !strings.Contains(text, "\t"):
		return "`" + text + "`"
	}
	return source
}

// spell returns a part of an example. Replace, unless it is nil, may give other text for each expression in it.
func (h *home) spell(e *example, root ast.Node, replace func(ast.Expr) string) string {
	var edits []mutant.Edit
	ast.Inspect(root, func(n ast.Node) bool {
		x, ok := n.(ast.Expr)
		text := ""
		if ok && replace != nil {
			text = replace(x)
		}
		if o := typed.ObjectOf(e.File, x); text == "" && typed.Global(o) {
			text = h.prefix(o.Pkg().Path(), o.Pkg().Name()) + o.Name()
		}
		if l, ok := n.(*ast.BasicLit); ok && text == "" {
			text = h.literal(l.Value)
		}
		if text != "" {
			edits = append(edits, mutant.Edit{Start: int(n.Pos() - root.Pos()), End: int(n.End() - root.Pos()), Text: text})
		}
		return text == ""
	})
	return string(mutant.Apply([]byte(e.Text(root)), edits))
}
