package reach

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"

	"golang.org/x/tools/go/callgraph/vta"
	"golang.org/x/tools/go/ssa"
	"golang.org/x/tools/go/ssa/ssautil"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/typed"
)

// maxCopies bounds the sets of arguments that one function is followed with. Further callers share one node.
const maxCopies = 500

// A builder turns the calls of a program into edges.
type builder struct {
	*Graph
	flow
	resolved map[token.Position]bool // the calls of interfaces' methods to which some value flows
	copies   map[*ssa.Function]int
	built    map[Node]bool
}

func (b builder) position(at token.Pos) token.Position { return b.program.Fset.PositionFor(at, false) }

func (g *Graph) addCalls(program *ssa.Program) (resolved map[token.Position]bool) {
	all := functionsOf(program)
	b := builder{
		Graph: g, flow: newFlow(program, all, vta.CallGraph(all, nil)),
		resolved: map[token.Position]bool{}, copies: map[*ssa.Function]int{}, built: map[Node]bool{},
	}
	for fn := range all {
		if fn.Blocks != nil && !isWrapper(fn) && !isLoopBody(fn) {
			b.addBody(body{from: nodeOf(fn), wrappers: map[*ssa.Function]bool{}}, fn)
			b.addReturned(fn)
		}
	}
	for c := range b.stored {
		if variable, ok := c.variable.(*ssa.Global); ok && variable.Object() != nil {
			b.addHeld(variable)
		}
	}
	return b.resolved
}

// functionsOf also returns the methods of types that this build never uses, since a tagged file may.
func functionsOf(program *ssa.Program) map[*ssa.Function]bool {
	all := ssautil.AllFunctions(program)
	var add func(fn *ssa.Function)
	add = func(fn *ssa.Function) {
		if fn == nil || all[fn] {
			return
		}
		all[fn] = true
		for _, block := range fn.Blocks {
			for _, instruction := range block.Instrs {
				for _, operand := range instruction.Operands(nil) {
					named, _ := (*operand).(*ssa.Function)
					add(named)
				}
			}
		}
	}
	for _, pkg := range program.AllPackages() {
		for _, member := range pkg.Members {
			t, named := member.Type().(*types.Named)
			if named && member.Token() == token.TYPE && !isGeneric(t) && hasSource(pkg) {
				for method := range t.Methods() {
					add(program.FuncValue(method))
				}
			}
		}
	}
	return all
}

func nodeOf(fn *ssa.Function) (n Node) {
	if fn.Parent() != nil {
		n.Literal = fn.Prog.Fset.Position(fn.Pos())
	}
	if len(fn.TypeArgs()) > 0 {
		n.context = fmt.Sprint(fn.TypeArgs())
	}
	for fn.Parent() != nil {
		fn = fn.Parent()
	}
	if fn.Object() != nil {
		n.Name = NameOf(fn.Object())
	} else if fn.Pkg != nil {
		n.Name = Name{fn.Pkg.Pkg.Path(), "init"}
	}
	return n
}

// isWrapper reports whether the compiler has made a function, as it does for a promoted method.
func isWrapper(fn *ssa.Function) bool {
	return fn.Blocks != nil && fn.Syntax() == nil && fn.Name() != "init"
}

// isLoopBody reports whether a function is the body of a range over an iterator.
func isLoopBody(fn *ssa.Function) bool {
	_, ok := fn.Syntax().(*ast.RangeStmt)
	return ok
}

// A body is the code whose calls count as those of one node.
type body struct {
	from  Node
	known arguments
	// The calls of a wrapper count as made at the place that leads to it, and through the same interface.
	place    token.Pos
	via      *types.Func
	wrappers map[*ssa.Function]bool
}

func (b builder) addBody(in body, fn *ssa.Function) {
	callees := map[ssa.CallInstruction][]target{}
	if node := b.calls.Nodes[fn]; node != nil {
		for _, e := range node.Out {
			callees[e.Site] = append(callees[e.Site], target{Function: e.Callee.Func})
		}
	}
	for _, block := range fn.Blocks {
		for _, instruction := range block.Instrs {
			b.addUses(in, instruction)
			site, ok := instruction.(ssa.CallInstruction)
			if !ok {
				continue
			}
			at := cmp.Or(in.place, site.Pos())
			for _, arg := range site.Common().Args {
				if closure, ok := arg.(*ssa.MakeClosure); ok && isLoopBody(closure.Fn.(*ssa.Function)) {
					at = closure.Fn.(*ssa.Function).Syntax().Pos()
					loop := in
					loop.known = in.known.valueOf(closure).captured
					b.addBody(loop, closure.Fn.(*ssa.Function))
				}
			}
			if at.IsValid() {
				b.addCall(in, site, at, callees[site])
			}
		}
	}
}

func (b builder) addCall(in body, site ssa.CallInstruction, at token.Pos, targets []target) {
	call := site.Common()
	edge := Edge{From: in.from, At: b.position(at), Via: cmp.Or(call.Method, in.via, genericMethod(site))}
	var origins []ssa.Value
	if call.StaticCallee() == nil {
		origins = b.origins(call.Value, in.known)
	}
	if call.IsInvoke() {
		b.addAbstract(edge, origins)
	} else {
		b.addCalled(edge, origins)
		targets = b.withConverted(targets, origins)
	}
	plain := b.calledValue(call.Value, in.known)
	if only := b.callee(plain.Value, call.Method); only != nil {
		targets = []target{{only, plain.captured}}
	}
	if len(targets) > 0 || call.IsInvoke() && b.madeExternally(origins, in.known) {
		b.resolved[edge.At] = true
	}
	direct := len(targets)
	// External code may call what it is given now, or what it was made of.
	if !slices.ContainsFunc(targets, func(t target) bool { return hasBody(t.Function) }) {
		for _, arg := range argumentsOf(call) {
			targets = append(targets, b.callbacks(arg, in.known, map[passedValue]bool{})...)
		}
	}
	for i, to := range append(targets, b.wrapped(origins, in.known)...) {
		switch {
		case isLoopBody(to.Function): // its calls count as those of the function around it
		case !isWrapper(to.Function):
			args := call.Args
			if i >= direct {
				args = nil
			}
			edge.To = b.copyFor(to, args, in.known)
			b.add(edge)
		case !in.wrappers[to.Function]:
			in.wrappers[to.Function] = true
			b.addBody(body{from: in.from, place: at, via: edge.Via, wrappers: in.wrappers}, to.Function)
			delete(in.wrappers, to.Function)
		}
	}
}

// withConverted adds the functions among the origins of a called value.
// Type analysis loses those in a struct that is converted.
func (b builder) withConverted(targets []target, origins []ssa.Value) []target {
	for _, v := range origins {
		if !isFunc(v.Type()) {
			continue
		}
		fn := b.callee(v, nil)
		if fn != nil && !slices.ContainsFunc(targets, func(t target) bool { return t.Function == fn }) {
			targets = append(targets, target{Function: fn})
		}
	}
	return targets
}

// addAbstract leads a call to its interface's method, and to that of each interface that the value has been in.
func (b builder) addAbstract(edge Edge, origins []ssa.Value) {
	b.abstract = append(b.abstract, edge)
	for _, v := range origins {
		if method := typed.MethodOf(v.Type(), edge.Via); method != nil && types.IsInterface(v.Type()) {
			edge.To = Node{Name: NameOf(method)}
			b.add(edge)
		}
	}
}

func hasBody(fn *ssa.Function) bool { return fn.Blocks != nil }

// genericMethod returns the method of a type parameter that a call in an instance is written as, or nil.
func genericMethod(site ssa.CallInstruction) *types.Func {
	if origin := site.Parent().Origin(); origin != nil {
		for _, block := range origin.Blocks {
			for _, instruction := range block.Instrs {
				if written, ok := instruction.(ssa.CallInstruction); ok && written.Pos() == site.Pos() {
					return written.Common().Method
				}
			}
		}
	}
	return nil
}

// copyFor returns a function's node for one call. If the call plainly says which function or type an argument
// or a captured variable is, that is a copy which leads only there.
// So "retry(save)" does not lead to what others retry.
func (b builder) copyFor(to target, args []ssa.Value, outer arguments) Node {
	fn := to.Function
	node, known := nodeOf(fn), arguments{}
	if !hasBody(fn) || len(args) > len(fn.Params) {
		return node
	}
	maps.Copy(known, to.captured)
	node.context += known.describe(fn)
	for i, arg := range args {
		if value := outer.valueOf(arg); value.identity() != "" {
			known[fn.Params[len(fn.Params)-len(args)+i]] = value
			node.context += fmt.Sprint(" ", i, value.identity())
		}
	}
	if len(known) > 0 && !b.built[node] {
		b.copies[fn]++
		if b.copies[fn] > maxCopies {
			return nodeOf(fn)
		}
		b.built[node] = true
		b.addBody(body{from: node, known: known, wrappers: map[*ssa.Function]bool{}}, fn)
	}
	return node
}
