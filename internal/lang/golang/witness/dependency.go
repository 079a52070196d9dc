package witness

import (
	"go/ast"
	"go/token"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
)

// harmlessName matches the standard types and constants that do nothing, though their packages may.
var harmlessName = regexp.MustCompile(`^(time\.(Time|Duration|Location|Month|Weekday|\w*[sS]econd|Minute|Hour|\w+day|` +
	`RFC\w+|Date\w+|TimeOnly|Kitchen|Stamp\w*)|(os|io/fs)\.(FileMode|PathError)|runtime\.GO(OS|ARCH)|context\.Context|` +
	`database/sql/driver\.Valuer?|database/sql\.(Scanner|Null\w*)|net/http\.(Header|Status\w+|Method\w+))$`)

// isHarmfulMember reports whether a function, method, variable or type of another package could touch the world.
func (g *graph) isHarmfulMember(importPath, name string) bool {
	if full := importPath + "." + name; g.program.Standard[importPath] {
		return isHarmfulStandard(importPath, full) && !harmlessName.MatchString(full)
	} else if !g.isHarmful(importPath) {
		return false
	}
	if _, known := g.dependencies[importPath]; !known {
		g.dependencies[importPath] = g.readDependency(importPath)
	}
	harmful, isDeclared := g.dependencies[importPath][name]
	return harmful || !isDeclared
}

// A dependency is another package, whose source is read without types. So all that have one name count as one.
type dependency struct {
	*graph
	harmful   map[string]bool     // for each name that it declares
	variables []string            // their names
	users     map[string][]string // the names that are harmful if this one is
}

// readDependency says for each name of a package whether it is harmful. It has none if the source cannot be read.
func (g *graph) readDependency(importPath string) map[string]bool {
	d := dependency{graph: g, harmful: map[string]bool{}, users: map[string][]string{}}
	var files []*load.File
	for _, name := range g.program.Sources[importPath] {
		text, err := os.ReadFile(name)
		if err != nil {
			return nil
		}
		f, err := load.Parse(token.NewFileSet(), name, name, text)
		if err != nil {
			return nil
		}
		files = append(files, f)
	}
	d.variables = variablesIn(files, func(string) bool { return true })
	for _, f := range files {
		imports := g.importsOf(f)
		if imports["."] != "" || imports["C"] != "" {
			return nil
		}
		for node := range declarationsIn(f.Syntax) {
			for _, name := range namesOf(node) {
				d.read(f, imports, node, name.Name)
			}
		}
	}
	var todo []string
	for name, harmful := range d.harmful {
		if harmful {
			todo = append(todo, name)
		}
	}
	for ; len(todo) > 0; todo = todo[1:] {
		for _, user := range d.users[todo[0]] {
			if !d.harmful[user] {
				d.harmful[user], todo = true, append(todo, user)
			}
		}
	}
	return d.harmful
}

// importsOf returns the paths that a file imports, by the names that it knows them by.
func (g *graph) importsOf(f *load.File) map[string]string {
	imports := map[string]string{}
	for _, spec := range f.Syntax.Imports {
		importPath := strings.Trim(spec.Path.Value, "\"`")
		name := path.Base(importPath)
		if spec.Name != nil {
			name = spec.Name.Name
		} else if listed := g.program.Names[importPath]; listed != "" {
			name = listed
		}
		imports[name] = importPath
	}
	return imports
}

func (d *dependency) read(f *load.File, imports map[string]string, node ast.Node, name string) {
	harmful := d.harmful[name]
	fn, isFunc := node.(*ast.FuncDecl)
	if isFunc && fn.Recv != nil { // a value may reach its methods through any interface
		d.users[name] = append(d.users[name], rootOf(fn.Recv.List[0].Type))
	}
	ast.PreorderStack(node, nil, func(n ast.Node, stack []ast.Node) bool {
		var changed []ast.Expr
		switch n := n.(type) {
		case *ast.GoStmt, *ast.SelectStmt, *ast.ChanType:
			harmful = true
		case *ast.AssignStmt:
			if n.Tok != token.DEFINE {
				changed = n.Lhs
			}
		case *ast.IncDecStmt:
			changed = []ast.Expr{n.X}
		case *ast.SelectorExpr:
			if pkg, ok := n.X.(*ast.Ident); ok && imports[pkg.Name] != "" && n.Sel.IsExported() {
				harmful = harmful || d.isHarmfulMember(imports[pkg.Name], n.Sel.Name)
			}
		case *ast.Ident:
			if d.users[n.Name] = append(d.users[n.Name], name); name == "init" && slices.Contains(d.variables, n.Name) {
				d.users[name] = append(d.users[name], n.Name) // it may get its value here
			}
		}
		for _, e := range changed {
			if variable := rootOf(e); slices.Contains(d.variables, variable) {
				isSetUp := name == "init" || slices.ContainsFunc(stack, isOnceCall)
				if harmful = harmful || !isSetUp; isSetUp {
					d.users[name] = append(d.users[name], variable)
				}
			}
		}
		return true
	})
	d.harmful[name] = harmful || isFunc && fn.Body == nil
}

func isOnceCall(n ast.Node) bool {
	call, ok := n.(*ast.CallExpr)
	return ok && len(call.Args) == 1 && lastName(call.Fun) == "Do"
}

// rootOf returns the name that an expression such as a.b[i] starts with.
func rootOf(e ast.Expr) string {
	for n := range ast.Preorder(e) {
		if name, ok := n.(*ast.Ident); ok {
			return name.Name
		}
	}
	return ""
}
