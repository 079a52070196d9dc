package explain

import (
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/operators"
	"github.com/plumbline-dev/plumbline/internal/lang/noise"
)

// checkedError returns the err of "if err != nil", or nil.
func (s noiseFinder) checkedError(n *ast.IfStmt) *ast.Ident {
	test, _ := n.Cond.(*ast.BinaryExpr)
	if test == nil || test.Op != token.NEQ || !s.Package.Info.Types[test.Y].IsNil() || !isError(s.File, test.X) {
		return nil
	}
	name, _ := test.X.(*ast.Ident)
	return name
}

// passesUp reports whether an if only hands on an error that a test cannot bring about. It may log and close things.
func (s noiseFinder) passesUp(n *ast.IfStmt, hops int) bool {
	err := s.checkedError(n)
	if err == nil || len(n.Body.List) == 0 || !s.cannotFail(err, n, hops) {
		return false
	}
	last, _ := n.Body.List[len(n.Body.List)-1].(*ast.ReturnStmt)
	if last == nil || len(last.Results) > 0 && !s.uses(last, err) {
		return false
	}
	return !slices.ContainsFunc(n.Body.List[:len(n.Body.List)-1], func(before ast.Stmt) bool {
		return s.statement(before, maxHops) == "" && !cleansUp.MatchString(s.Text(before))
	})
}

var cleansUp = regexp.MustCompile(`^(_ = )?([\w.]+\.Close\(\)|os\.Remove(All)?\(.*\)|cancel\(\))$`)

// droppedError is for the mutant that swallows such an error in a return that nothing guards.
func (s noiseFinder) droppedError(m operators.Mutation) string {
	if n, ok := m.Node.(*ast.ReturnStmt); ok && m.Operator == "swallow-error" &&
		s.cannotFail(n.Results[len(n.Results)-1], n, maxHops) {
		return noise.PassedUp
	}
	return ""
}

// lastSet returns the assignment that gives a variable the value that it has at a statement, if that is plain to see.
func (s noiseFinder) lastSet(name *ast.Ident, at ast.Stmt) *ast.AssignStmt {
	var before []ast.Stmt
	switch parent := s.Parent(at).(type) {
	case *ast.BlockStmt:
		before = parent.List
	case *ast.CaseClause:
		before = parent.Body
	}
	before = slices.Clip(before[:max(0, slices.Index(before, at))])
	if n, ok := at.(*ast.IfStmt); ok && n.Init != nil {
		before = append(before, n.Init)
	}
	for _, statement := range slices.Backward(before) {
		if name != nil && s.uses(statement, name) {
			set, _ := statement.(*ast.AssignStmt)
			isName := func(e ast.Expr) bool { return s.uses(e, name) }
			if set != nil && len(set.Rhs) == 1 && slices.ContainsFunc(set.Lhs, isName) {
				return set
			}
			break
		}
	}
	return nil
}

// definition returns the call that a local variable is declared with, or nil.
func (s noiseFinder) definition(name *ast.Ident) *ast.CallExpr {
	if v, _ := s.Package.Info.Uses[name].(*types.Var); v != nil && v.Kind() == types.LocalVar {
		for n := range ast.Preorder(s.decl) {
			if set, ok := n.(*ast.AssignStmt); ok && set.Pos() <= v.Pos() && v.Pos() < set.TokPos && len(set.Rhs) == 1 {
				call, _ := set.Rhs[0].(*ast.CallExpr)
				return call
			}
		}
	}
	return nil
}

// These match calls by "path.Func" or "path.Type.Method".
var (
	// usesSystem has the standard library's calls that fail when the machine does.
	usesSystem = regexp.MustCompile(`^((os|os/exec|os/user|io/ioutil|syscall|crypto/rand|database/sql)\.` +
		`|net\.(Dial|Listen|\w*Conn\.)|net/http\.(Client\.|Server\.|NewRequest|Get|Post|Listen)` +
		`|path/filepath\.(Abs|Rel|EvalSymlinks)$|io\.(Copy|ReadAll)$|fmt\.Fprint|bufio\.Scanner\.Err$|.*\.GenerateKey$)`)
	// sendsOut has those of any package that write what they are given, or talk to a server.
	sendsOut = regexp.MustCompile(`\.(Write|Flush|Close|Sync|Seek|Marshal|Encode|Dial|Connect|Ping|Exec|Query|Begin|` +
		`Commit|Rollback|Send|Publish|Upload|Download)([A-Z]\w*)?$`)
	// takesPath has those that fail for a path that is missing, taken or in no folder, which a caller can arrange.
	takesPath = regexp.MustCompile(`^(os|os\.Root|io/ioutil|syscall)\.\w+$|^os/exec\.LookPath$` +
		`|^path/filepath\.(Rel|EvalSymlinks)$`)
	// makesTemporary has those that give a new path, which no caller knows.
	makesTemporary = regexp.MustCompile(`^(os\.(Create|Mkdir)Temp|io/ioutil\.Temp(File|Dir))$`)
	marshals       = regexp.MustCompile(`\.(Marshal\w*|Encode)$`)
	// answersNo has those whose error is an answer.
	answersNo = regexp.MustCompile(`^database/sql\.Row\.Scan$|^os/exec\.Cmd\.(Run|Wait|Output|CombinedOutput)$`)
)

// cannotFail reports whether an error, as it is at a statement, comes from a call that a test cannot make fail.
func (s noiseFinder) cannotFail(err ast.Expr, at ast.Stmt, hops int) bool {
	if name, ok := err.(*ast.Ident); ok {
		set := s.lastSet(name, at)
		if set == nil {
			return false
		}
		err = set.Rhs[0]
	}
	call, _ := err.(*ast.CallExpr)
	if call == nil {
		return false
	}
	names, own := calleeNames(s.File, call)
	switch {
	case len(names) == 0 || answersNo.MatchString(names[0]):
		return false
	case own:
		return hops > 0 && s.onlyPassesUp(typeutil.StaticCallee(s.Package.Info, call), hops-1)
	case strings.HasPrefix(names[0], s.Package.Module.Path+"/"), strings.HasPrefix(names[0], s.Package.Module.Path+"."):
		return false
	case takesPath.MatchString(names[0]) && slices.ContainsFunc(call.Args, func(arg ast.Expr) bool {
		return s.IsBasic(arg, types.IsString) && s.isGiven(arg, map[*types.Var]bool{})
	}):
		return false
	case marshals.MatchString(names[0]) && slices.ContainsFunc(call.Args, func(arg ast.Expr) bool {
		return mayNotMarshal(s.Package.Info.TypeOf(arg), strings.Contains(names[0], "json"), map[types.Type]bool{})
	}):
		return false
	}
	return (usesSystem.MatchString(names[0]) || sendsOut.MatchString(names[0])) && !s.canFake(call, maxHops+2)
}

// isGiven reports whether a test can choose a value: it is made from a parameter, a field, a variable of a package, the
// environment, or what a function of the package returns.
func (s noiseFinder) isGiven(e ast.Expr, seen map[*types.Var]bool) bool {
	if call, ok := e.(*ast.CallExpr); ok && s.calls(call, makesTemporary) {
		return false
	}
	return load.Contains(e, func(name *ast.Ident) bool {
		if fn, ok := s.Package.Info.Uses[name].(*types.Func); ok {
			return fn.Pkg() == s.Package.Types || readsEnvironment.MatchString(fn.FullName())
		}
		v, _ := s.Package.Info.Uses[name].(*types.Var)
		if v == nil || seen[v] {
			return false
		}
		seen[v] = true
		return v.Kind() != types.LocalVar || load.Contains(s.decl, func(n ast.Stmt) bool {
			names, values := assigned(n)
			isSet := func(set ast.Expr) bool { return s.Package.Info.ObjectOf(lastName(set)) == v }
			return slices.ContainsFunc(names, isSet) &&
				slices.ContainsFunc(values, func(value ast.Expr) bool { return s.isGiven(value, seen) })
		})
	})
}

var readsEnvironment = regexp.MustCompile(`^os\.(Getenv|LookupEnv|ExpandEnv|User\w+Dir)$`)

// assigned returns what a statement sets, and from what.
func assigned(statement ast.Stmt) (names, values []ast.Expr) {
	switch n := statement.(type) {
	case *ast.AssignStmt:
		return n.Lhs, n.Rhs
	case *ast.RangeStmt:
		return []ast.Expr{n.Key, n.Value}, []ast.Expr{n.X}
	case *ast.DeclStmt:
		for inner := range ast.Preorder(n) {
			if spec, ok := inner.(*ast.ValueSpec); ok {
				for _, name := range spec.Names {
					names = append(names, name)
				}
				values = append(values, spec.Values...)
			}
		}
	}
	return names, values
}

// mayNotMarshal reports whether some value of a type is refused: NaN in JSON, a channel in an interface, or whatever
// the type's own method objects to.
func mayNotMarshal(t types.Type, isJSON bool, seen map[types.Type]bool) bool {
	if t == nil || seen[t] || isTime(t) {
		return false
	}
	seen[t] = true
	for method := range types.NewMethodSet(types.NewPointer(t)).Methods() {
		if strings.HasPrefix(method.Obj().Name(), "Marshal") {
			return true
		}
	}
	switch t := t.Underlying().(type) {
	case *types.Basic:
		return isJSON && t.Info()&(types.IsFloat|types.IsComplex) != 0
	case *types.Struct:
		for i := range t.NumFields() {
			field := t.Field(i)
			isWritten := (field.Exported() || field.Embedded()) && !strings.Contains(t.Tag(i), `:"-"`)
			if isWritten && mayNotMarshal(field.Type(), isJSON, seen) {
				return true
			}
		}
		return false
	case interface{ Elem() types.Type }:
		return mayNotMarshal(t.Elem(), isJSON, seen)
	}
	return true
}

// onlyPassesUp reports whether all the errors of one of the package's functions are such.
func (s noiseFinder) onlyPassesUp(fn *types.Func, hops int) bool {
	for _, f := range s.Package.Files {
		for _, decl := range f.Syntax.Decls {
			if decl, ok := decl.(*ast.FuncDecl); ok && fn != nil && decl.Name.Pos() == fn.Pos() && decl.Body != nil {
				callee := noiseFinder{s.Explainer, f, decl}
				return !load.Contains(decl.Body, func(n *ast.ReturnStmt) bool { return callee.mayFail(n, hops) })
			}
		}
	}
	return false
}

func (s noiseFinder) mayFail(n *ast.ReturnStmt, hops int) bool {
	if len(n.Results) == 0 {
		return true
	}
	err := n.Results[len(n.Results)-1]
	guard, isGuarded := s.Parent(s.Parent(n)).(*ast.IfStmt)
	isGuarded = isGuarded && guard.Body == s.Parent(n)
	return !s.Package.Info.Types[err].IsNil() && !(isGuarded && s.passesUp(guard, hops)) && !s.cannotFail(err, n, hops)
}

// canFake reports whether a value is, or is made from, an interface or a function that a test could supply.
func (s noiseFinder) canFake(e ast.Expr, hops int) bool {
	info := s.Package.Info
	if t := info.TypeOf(e); t == nil || isTime(t) || s.IsBasic(e, types.IsString|types.IsNumeric|types.IsBoolean) {
		return false
	} else if name := t.String(); name == "context.Context" || name == "[]byte" || strings.HasPrefix(name, "hash.") {
		return false
	}
	switch e := ast.Unparen(e).(type) {
	case *ast.CallExpr:
		signature, _ := s.Underlying(e.Fun).(*types.Signature)
		if names, own := calleeNames(s.File, e); hops == 0 || signature == nil || own || len(names) == 0 {
			break
		}
		operands := slices.Clip(e.Args)
		if signature.Variadic() { // what is only formatted
			operands = slices.Clip(operands[:min(len(operands), signature.Params().Len()-1)])
		}
		if method, ok := e.Fun.(*ast.SelectorExpr); ok && info.Selections[method] != nil {
			if operands = append(operands, method.X); len(info.Selections[method].Index()) > 1 {
				return true // it is that of something embedded
			}
		}
		return slices.ContainsFunc(operands, func(operand ast.Expr) bool { return s.canFake(operand, hops-1) })
	case *ast.Ident:
		if call := s.definition(e); call != nil && hops > 0 {
			if names, own := calleeNames(s.File, call); len(names) > 0 && !own {
				return s.canFake(call, hops-1)
			}
		}
	case *ast.SelectorExpr:
		if v, ok := info.Uses[e.Sel].(*types.Var); ok && !strings.HasPrefix(v.Pkg().Path(), s.Package.Module.Path) {
			return false // such as os.Stdout, or a response's body
		}
	}
	switch t := s.Underlying(e).(type) {
	case *types.Interface, *types.Signature:
		return true
	case *types.Map:
		return types.IsInterface(t.Elem())
	case *types.Slice:
		return types.IsInterface(t.Elem())
	}
	return wraps.MatchString(info.TypeOf(e).String())
}

// wraps matches the types that read or write through whatever they were made with.
var wraps = regexp.MustCompile(`^\*(bufio|encoding/\w+|compress/\w+|archive/\w+|text/tabwriter)\.`)
