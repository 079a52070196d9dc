package operators

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strconv"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
)

// addMember gives a set that code can walk a member that nothing is wired to.
//
//	const ( Red Color = iota; numColors )    =>    const ( Red Color = iota; unwiredColor; numColors )
//	var all = []Color{Red, Green}            =>    var all = []Color{Red, Green, unwiredColor}
func addMember(p *pass, n ast.Node) []change {
	spec, ok := n.(*ast.ValueSpec)
	if !ok {
		return nil
	}
	var c change
	t := p.countedType(p.Parent(spec).(*ast.GenDecl), spec)
	if t != nil {
		c.shownAfter = p.freshName("unwired" + t.Obj().Name())
		c.Splice = insert(spec.Pos(), c.shownAfter+"; ")
	} else if t = p.listedType(spec); t != nil && p.bestSet(t) == spec {
		c = p.addToList(spec.Values[0].(*ast.CompositeLit), t)
	} else {
		return nil
	}
	c.node, c.anchor, c.shownBefore = spec, spec.Pos(), t.Obj().Name()
	if !p.compiles(append(c.extra, c.Splice)) {
		return nil
	}
	return []change{c}
}

// members returns the package-level constants of a type.
func members(t *types.Named) []*types.Const {
	var all []*types.Const
	if pkg := t.Obj().Pkg(); pkg != nil {
		for _, name := range pkg.Scope().Names() {
			if member, ok := pkg.Scope().Lookup(name).(*types.Const); ok && types.Identical(member.Type(), t) {
				all = append(all, member)
			}
		}
	}
	return all
}

// ownType returns t if this package declares it.
func (p *pass) ownType(t types.Type) *types.Named {
	if named, ok := types.Unalias(t).(*types.Named); ok && named.Obj().Pkg() == p.Package.Types {
		return named
	}
	return nil
}

// sentinelName matches a constant that counts those before it.
// An exported name such as LevelMax or TokenEnd is more often a member than a count.
var sentinelName = regexp.MustCompile(`^_?([nN]um|n)[A-Z_]|(Count|Sentinel)$|` +
	`^_?(count|sentinel|total|max|end|last)($|[A-Z_])|` +
	`^[a-z_].*(Max|End|Last|Limit|Num|Len)($|Value$)|_(count|max|end)$`)

// countedType returns the type whose members spec counts, by coming last in their iota block.
func (p *pass) countedType(block *ast.GenDecl, spec *ast.ValueSpec) *types.Named {
	last := len(block.Specs) - 1
	if block.Tok != token.CONST || last < 2 || block.Specs[last] != spec || len(spec.Names) > 1 {
		return nil
	}
	if !sentinelName.MatchString(spec.Names[0].Name) {
		return nil
	}
	previous := block.Specs[last-1].(*ast.ValueSpec)
	sentinel, ok := p.info.Defs[spec.Names[0]].(*types.Const)
	member, ok2 := p.info.Defs[previous.Names[0]].(*types.Const)
	if !ok || !ok2 || len(previous.Names) > 1 || !has(member.Type(), types.IsInteger) {
		return nil
	}
	if equal(sentinel.Val(), member.Val()) || p.isCase(sentinel) {
		return nil
	}
	if len(spec.Values) > 0 {
		if name, ok := spec.Values[0].(*ast.Ident); !ok || name.Name != "iota" || len(previous.Values) > 0 {
			return nil
		}
	}
	return p.ownType(member.Type())
}

// isCase reports whether a switch in the package handles a constant, as it would a real member.
func (p *pass) isCase(c *types.Const) bool {
	handles := func(clause *ast.CaseClause) bool {
		return len(clause.List) == 1 && len(clause.Body) > 0 && p.info.Uses[lastName(clause.List[0])] == c
	}
	return slices.ContainsFunc(p.Package.Files, func(f *load.File) bool { return load.Contains(f.Syntax, handles) })
}

// listedType returns the type whose members are all named in a variable's literal, as elements or as a map's keys.
func (p *pass) listedType(spec *ast.ValueSpec) *types.Named {
	if len(spec.Values) != 1 || len(spec.Names) != 1 || spec.Names[0].Name == "_" {
		return nil
	}
	literal, ok := spec.Values[0].(*ast.CompositeLit)
	if !ok || len(literal.Elts) < 2 {
		return nil
	}
	var t *types.Named
	switch container := p.Underlying(literal).(type) {
	case *types.Slice:
		t = p.ownType(container.Elem())
	case *types.Array:
		t = p.ownType(container.Elem())
	case *types.Map:
		t = p.ownType(container.Key())
	}
	if t == nil || !has(t, types.IsInteger|types.IsString) {
		return nil
	}
	missing := members(t)
	for _, e := range literal.Elts {
		if pair, ok := e.(*ast.KeyValueExpr); ok && p.IsMap(literal) {
			e = pair.Key
		}
		if _, ok := p.info.Uses[lastName(e)].(*types.Const); !ok {
			return nil
		}
		missing = slices.DeleteFunc(missing, func(member *types.Const) bool {
			return equal(member.Val(), p.info.Types[e].Value)
		})
	}
	// A zero that is left out stands for "unknown".
	if len(missing) > 1 || len(missing) == 1 && !isZeroConstant(missing[0].Val()) {
		return nil
	}
	return t
}

// bestSet returns the one declaration that stands for a type's members: its
// count, or else its first list, or else its first map. The others only look members up.
func (p *pass) bestSet(t *types.Named) *ast.ValueSpec {
	var best *ast.ValueSpec
	for _, f := range p.Package.Files {
		for block, spec := range valueSpecs(f.Syntax) {
			if p.countedType(block, spec) == t {
				return spec
			}
			if p.listedType(spec) == t && (best == nil || p.IsMap(best.Values[0]) && !p.IsMap(spec.Values[0])) {
				best = spec
			}
		}
	}
	return best
}

func (p *pass) addToList(literal *ast.CompositeLit, t *types.Named) change {
	name, value := p.freshName("unwired"+t.Obj().Name()), `"unwired"`
	if has(t, types.IsInteger) {
		highest := constant.MakeInt64(0)
		for _, member := range members(t) {
			if constant.Compare(member.Val(), token.GTR, highest) {
				highest = member.Val()
			}
		}
		value = highest.ExactString() + " + 1"
	}
	last, element := literal.Elts[len(literal.Elts)-1], name
	if pair, ok := last.(*ast.KeyValueExpr); ok {
		switch {
		case p.is(pair.Value, types.IsString):
			element += `: "unwired"`
		case !p.spansLines(pair.Value):
			element += ": " + p.Text(pair.Value)
		default:
			element += ": *new(" + types.TypeString(p.Underlying(literal).(*types.Map).Elem(), p.qualifier) + ")"
		}
	}
	c := change{Splice: insert(last.End(), ", "+element), shownAfter: name}
	c.extra = []Splice{p.declare(literal.Pos(), "const "+name+" "+t.Obj().Name()+" = "+value)}
	if array, ok := literal.Type.(*ast.ArrayType); ok {
		if length, ok := array.Len.(*ast.BasicLit); ok {
			c.extra = append(c.extra, Splice{length.Pos(), length.End(), strconv.Itoa(len(literal.Elts) + 1)})
		}
	}
	return c
}

func (p *pass) qualifier(pkg *types.Package) string {
	if pkg == p.Package.Types {
		return ""
	}
	return pkg.Name()
}
