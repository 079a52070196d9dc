package analyzers

import (
	"fmt"
	"iter"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/flow"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/textfile"
)

// A program is all the files of one language.
type program struct {
	*flow.Program
	scope   *lang.Scope
	dialect Dialect
	imports flow.Language
	// code and tests are the files that people write.
	code, tests []*flow.File
	hasTests    map[*flow.File]bool // a runner takes tests from these
	unread      map[string]error

	checking, failing map[*flow.Node]bool   // see hasCheck and mayFail
	patched           *[]patch              // see patches
	implemented       map[*flow.Node]string // see implementations
}

// loaded keeps each language's program, since check runs both commands.
type loaded map[source.Language]program

// maxFileSize is far more than people write in one file.
const maxFileSize = 1 << 20

// notCode matches the files that hold only types, or what a bundler has made.
var notCode = regexp.MustCompile(`\.d\.[cm]?ts$|[.-]min\.[cm]?js$`)

// load lists the files that it cannot read as not checked.
func load(s *lang.Scope, d Dialect) *program {
	kept := lang.State[loaded](s.Env)
	if *kept == nil {
		*kept = loaded{}
	}
	p, isKept := (*kept)[d.Syntax()]
	if !isKept {
		p = read(s, d)
		(*kept)[d.Syntax()] = p
	}
	p.scope = s
	byReason := map[string][]string{}
	for _, file := range slices.Sorted(maps.Keys(p.unread)) {
		if why := p.unread[file].Error(); s.TouchedFile(file) && !s.Layout.IsSample(file) {
			byReason[why] = append(byReason[why], file)
		}
	}
	for _, why := range slices.Sorted(maps.Keys(byReason)) {
		s.NotCheckedFiles(byReason[why], "file", report.NotParsed.With(why))
	}
	return &p
}

func read(s *lang.Scope, d Dialect) program {
	s.Observer.Stage("reading the code")
	p := program{
		dialect: d, imports: d.Imports(s.Layout), unread: map[string]error{}, hasTests: map[*flow.File]bool{},
		checking: map[*flow.Node]bool{}, failing: map[*flow.Node]bool{},
	}
	paths := slices.DeleteFunc(slices.Clone(s.Layout.Files), func(file string) bool {
		return s.Layout.LanguageOf(file) != d.Syntax() || lang.IsTestData(file) || notCode.MatchString(file)
	})
	parsed, errs := make([]*flow.File, len(paths)), make([]error, len(paths))
	var group errgroup.Group
	group.SetLimit(2) // one answer is decoded while the parser works on the next
	for i, file := range paths {
		group.Go(func() error {
			parsed[i], errs[i] = parse(s.Layout, file)
			return nil
		})
	}
	_ = group.Wait() // each file has its own error
	var files []*flow.File
	for i, f := range parsed {
		if f == nil {
			p.unread[paths[i]] = errs[i]
			continue
		}
		role := s.Layout.RoleOf(f.Path)
		f.IsTest, p.hasTests[f] = role.Testing(), role == layout.Test
		if files = append(files, f); textfile.IsGenerated(f.Text) {
			continue
		} else if f.IsTest {
			p.tests = append(p.tests, f)
		} else {
			p.code = append(p.code, f)
		}
	}
	p.Program = flow.Solve(files, p.imports)
	return p
}

func parse(tree *layout.Layout, file string) (*flow.File, error) {
	if len(tree.Text(file)) > maxFileSize {
		return nil, fmt.Errorf("it is larger than %d MiB", maxFileSize>>20)
	}
	return flow.Parse(tree.Syntax(), file, source.NameAsCode(file, tree.Text(file)), tree.Text(file))
}

// withoutTests returns the program as it ships, in which nothing holds what a test has put there.
// A file that the product imports ships, whatever it is named like.
func (p program) withoutTests() *program {
	shipped := slices.DeleteFunc(slices.Clone(p.Files), func(f *flow.File) bool { return f.IsTest })
	for i := 0; i < len(shipped); i++ {
		for n := range shipped[i].Nodes(flow.Import) {
			for _, module := range flow.NodesOf(slices.Concat(p.Values(n), p.Values(n.Parent)), flow.AModule) {
				if module.File.IsTest && !slices.Contains(shipped, module.File) {
					shipped = append(shipped, module.File)
				}
			}
		}
	}
	p.Program = flow.Solve(shipped, p.imports)
	return &p
}

func (p *program) isPython() bool { return p.dialect.Syntax() == source.Python }

// nodesIn yields the nodes of some kinds in some files.
func nodesIn(files []*flow.File, kinds ...flow.Kind) iter.Seq[*flow.Node] {
	return func(yield func(*flow.Node) bool) {
		for _, f := range files {
			for n := range f.Nodes(kinds...) {
				if !yield(n) {
					return
				}
			}
		}
	}
}

// functionsOf returns those among some values that lie in the tests, or else those that lie in the product.
func functionsOf(values []flow.Value, inTests bool) []*flow.Node {
	return slices.DeleteFunc(flow.NodesOf(values, flow.AFunction), func(fn *flow.Node) bool {
		return fn.File.IsTest != inTests
	})
}

const inTests, inProduct = true, false

func spansOf(nodes ...*flow.Node) (spans []lang.Span) {
	for _, n := range nodes {
		first, last := n.Lines()
		spans = append(spans, lang.Span{File: n.File.Path, First: first, Last: last})
	}
	return spans
}

func (p *program) isTouched(nodes ...*flow.Node) bool {
	return slices.ContainsFunc(spansOf(nodes...), p.scope.Touched)
}

// diagnosticAt returns one that a change to the node, or to some others, brings up.
func diagnosticAt(n *flow.Node, key, message string, related ...*flow.Node) lang.Diagnostic {
	return lang.Diagnostic{
		File: n.File.Path, Line: n.Line(), Key: key, Message: message, Related: spansOf(append(related, n)...),
	}
}

// shortName names the definition that a node is, or lies in, with its module: db.Pool.open.
func shortName(n *flow.Node) string {
	module := layout.Stem(n.File.Path)
	if folder := path.Base(path.Dir(n.File.Path)); folder != "." && (module == "__init__" || module == "index") {
		module = folder
	}
	return strings.TrimSuffix(module+"."+n.Qualified(), ".")
}

func placeOf(n *flow.Node) string { return fmt.Sprintf("%s:%d", n.File.Path, n.Line()) }

// firstLine returns that of a node's source, for a message or a key.
func firstLine(n *flow.Node) string {
	line, _, _ := strings.Cut(n.Source(), "\n")
	return report.Gist(line)
}

func hasWord(n *flow.Node, words ...string) bool {
	return slices.ContainsFunc(n.ChainNames(), func(word string) bool { return slices.Contains(words, word) })
}

// lastWord returns the last name in a chain, or "".
func lastWord(n *flow.Node) string {
	words := append([]string{""}, n.ChainNames()...)
	return words[len(words)-1]
}

// rootOf returns the name that a chain starts with, or what stands there in its place.
func rootOf(n *flow.Node) *flow.Node {
	for n.Is(flow.Member, flow.Call, flow.Await, flow.Index) {
		n = n.Value
	}
	return n
}

// readsAllVariables reports whether a function, which may be nil, can read its variables without naming them.
func readsAllVariables(fn *flow.Node) bool {
	return flow.Any(fn.OwnCode(flow.Call), func(n *flow.Node) bool {
		return n.Called() == "locals" || n.Called() == "vars" && len(n.Items) == 0
	})
}

func isConstant(n *flow.Node, names ...string) bool {
	return n.Is(flow.Constant) && slices.Contains(names, n.Name)
}
