package layout

import (
	"go/parser"
	"go/token"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/textfile"
)

type goRules struct{ *Layout }

func (goRules) isTest(file string) bool { return strings.HasSuffix(file, "_test.go") }

func (l goRules) isTestCode(file string) bool {
	return doubleName.MatchString(path.Base(file)) && textfile.IsGenerated(l.Text(file))
}

// suggestsTests goes by the package, since that is what other code imports.
func (l goRules) suggestsTests(file string) bool {
	p := l.goPackage(path.Dir(file))
	return !p.tested && slices.Contains(p.imports, "testing")
}

func (l goRules) importedAs(file string) string {
	importPath, _ := l.ImportPath(path.Dir(file))
	return strconv.Quote(importPath)
}

func (l goRules) resolve(_, module string) []string {
	return slices.DeleteFunc(l.In(l.goDir(module)), func(file string) bool {
		return source.LanguageOf(file) != source.Go || l.IsTest(file)
	})
}

func (l goRules) seenWithoutImport(file string) []string { return l.In(path.Dir(file)) }

// A goPackage is what a folder's Go files import, under any build constraint.
type goPackage struct {
	imports, testImports []string
	tested               bool
	readsGo              bool // its tests may
}

func (l *Layout) goPackage(dir string) goPackage {
	return l.packages.get(dir, func() (p goPackage) {
		for _, file := range l.In(dir) {
			if source.LanguageOf(file) != source.Go {
				continue
			}
			list := &p.imports
			if strings.HasSuffix(file, "_test.go") {
				list, p.tested = &p.testImports, true
				p.readsGo = p.readsGo || MayReadGo(l.Text(file))
			}
			text := append([]byte{}, l.Text(file)...) // given nil, the parser would read the disk
			// The build reports an error better.
			syntax, _ := parser.ParseFile(token.NewFileSet(), file, text, parser.ImportsOnly)
			for _, spec := range syntax.Imports {
				imported, _ := strconv.Unquote(spec.Path.Value)
				*list = append(*list, imported)
			}
		}
		return p
	})
}

// ImportPath returns that of a Go package, and its module's folder. Outside any module both are empty.
func (l *Layout) ImportPath(dir string) (importPath, module string) {
	module, ok := Above(dir, func(dir string) bool { return l.Has(path.Join(dir, "go.mod")) })
	if !ok {
		return "", ""
	} else if module != "." {
		dir = strings.TrimPrefix(dir, module)
	}
	return path.Join(modfile.ModulePath(l.Text(path.Join(module, "go.mod"))), dir), module
}

// goDir returns the folder of one of the repository's own packages, or "".
func (l *Layout) goDir(importPath string) string {
	for _, file := range l.Named("go.mod") {
		rest, ok := strings.CutPrefix(importPath+"/", modfile.ModulePath(l.Text(file))+"/")
		if dir := path.Join(path.Dir(file), rest); ok && len(l.In(dir)) > 0 {
			return dir
		}
	}
	return ""
}

var (
	// reachesFar matches the packages by which tests run or read code that they do not link.
	reachesFar = regexp.MustCompile(`^(os/exec|go/parser)$|/(testscript|go/packages|gexec|icmd)$`)
	namesGo    = regexp.MustCompile("\\.go[\"`]|\\bWalk(Dir)?\\(\"\\.\\.")
	opensFiles = regexp.MustCompile(`\b(Read(File|Dir)|Open(File)?|Walk(Dir)?|Glob)\(`)
)

// MayReadGo reports whether a Go file opens files, and names one of Go or walks a folder above its own.
func MayReadGo(text []byte) bool { return namesGo.Match(text) && opensFiles.Match(text) }

// Links returns the folders of the repository's packages that a package's tests
// link, and whether the tests can start programs or read source, and so reach others.
func (l *Layout) Links(dir string) (dirs []string, starts bool) {
	dirs = []string{dir}
	for i := 0; i < len(dirs); i++ {
		imports := l.goPackage(dirs[i]).imports
		if i == 0 {
			imports = slices.Concat(imports, l.goPackage(dir).testImports)
			starts = l.goPackage(dir).readsGo || slices.ContainsFunc(l.goPackage(dir).testImports, reachesFar.MatchString)
		} else if isHelper := slices.Contains(imports, "testing") || inTestLikeFolder(dirs[i]+"/x"); isHelper {
			starts = starts || slices.ContainsFunc(imports, reachesFar.MatchString)
		}
		for _, imported := range imports {
			if next := l.goDir(imported); next != "" && !slices.Contains(dirs, next) {
				dirs = append(dirs, next)
			}
		}
	}
	return dirs, starts
}
