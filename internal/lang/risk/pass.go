package risk

import (
	"slices"

	"github.com/plumbline-dev/plumbline/internal/lang/source"
)

// A handle is a local that has come from a risky call, or from a risky function.
type handle struct {
	*cause
	function bool
}

const closureWords = "func function def lambda =>"

// pass follows a risky function, or a closure around a risky call, to whatever is given it.
func (m *Map) pass(x *use, c *cause) {
	u, f := x.unit, x.unit.file
	isValue := !x.called && (x.form != 0 || x.carries != nil || u.handles[x.root()].function ||
		slices.ContainsFunc(x.targets, func(t *unit) bool { return t.leads() && !t.typed && !t.implicit() }))
	closure := x.at - 1
	for closure >= u.From && !f.startsClosure(closure) {
		closure--
	}
	// isFunction reports whether what starts at a token, and holds the use, stands for a function.
	isFunction := func(from int) bool { return isValue || closure >= from }
	if u.isVariable() && !u.holdsFunction && isFunction(u.From) {
		u.holdsFunction = true
		m.revisit(u.users...)
	}
	for _, y := range slices.Backward(u.within(source.Span{From: u.From, To: x.at})) {
		open := y.open
		if f.Language == source.Go && f.At(y.end) == "{" && isValue {
			open = y.end // a literal with no keys
		}
		if y.written && y.value.From <= x.at && x.at < y.value.To {
			m.store(y, handle{c, isFunction(y.value.From)})
			if y.dotted && y.onlySet && f.Language == source.Go && !y.in.inMap(f) {
				return // only this field of the struct holds it
			}
		}
		if open > 0 && open < x.at && x.at < f.Next(open) && isFunction(open) {
			parts := f.Split(open+1, f.Next(open)-1)
			if at := slices.IndexFunc(parts, func(p source.Span) bool { return x.at < p.To }); at >= 0 {
				m.hand(y, keywordOf(f, parts[at]), at, c)
			}
			if isValue && y.open > 0 {
				m.count(c, u.within(source.Span{From: y.in.From, To: f.Next(open)})...)
			}
		}
		if y.at < u.decl.Params && f.At(y.at-1) == "@" {
			m.hand(y, "", 0, c)
		}
	}
	if isValue && u.decl.Params > 0 && u.decl.Params < x.at && x.at < f.Next(u.decl.Params) { // it is a default
		before := func(p source.Span) bool { return x.at < p.To }
		m.give(u, u.parameters("", slices.IndexFunc(f.Split(u.decl.Params+1, f.Next(u.decl.Params)-1), before)), c)
	}
}

// startsClosure reports whether a token may start a function's body. The method of a JavaScript object has no keyword.
func (f *file) startsClosure(at int) bool {
	method := f.Language == source.Script && f.At(at) == "{" && (f.At(at-1) == ")" || f.At(at-2) == ":" && f.IsWord(at-1))
	return method || among(f.At(at), closureWords)
}

// inMap reports whether it is a part of one of Go's map literals.
func (s *statement) inMap(f *file) bool {
	return s.parent != nil && s.parent.has(f, s.parent.From, s.From, "map")
}

// hand marks what a call or a literal gives a risky function to, as its argument of a keyword or else a position.
func (m *Map) hand(call *use, keyword string, position int, c *cause) {
	for _, t := range call.targets {
		if t.decl.Func {
			m.give(t, t.parameters(keyword, position+t.receivers()), c)
		}
		// With no constructor that says where it goes, any method may call it.
		if t.typed && !slices.ContainsFunc(t.implicits, (*unit).setsField) {
			for _, method := range t.methods() {
				m.act(method, c.as(direct))
				m.decide(method, c)
			}
		}
	}
}

func (u *unit) setsField() bool {
	return slices.ContainsFunc(u.uses, func(x *use) bool { return x.written && len(x.fields) > 0 })
}

// give marks a function that gets a risky one in some of its parameters.
func (m *Map) give(u *unit, parameters []string, c *cause) {
	m.decide(u, c)
	for _, name := range parameters {
		if !u.handles[name].function {
			u.handles[name] = handle{c.as(lent), true}
			m.revisit(u)
		}
	}
}

// store marks the local, the variable or the field into which something risky is written.
func (m *Map) store(write *use, h handle) {
	u := write.unit
	whole := len(write.fields) == 0 || len(write.fields) == 1 && write.called // x = f, or x.append(f)
	if root := write.root(); root != "" && root != u.self && whole {
		if old, ok := u.handles[root]; !ok || h.function && !old.function {
			u.handles[root] = h
			m.revisit(u)
		}
	}
	for _, t := range write.targets {
		if t.isVariable() && h.function {
			t.holdsFunction = true
			m.act(t, h.as(direct))
			m.revisit(t.users...)
		}
	}
	for _, name := range write.fields {
		for _, reader := range m.fields[name] {
			calls := reader.called && reader.last() == name
			if reader.carries == nil && !reader.written && (calls || h.function) && m.sameField(write, reader, name) {
				reader.carries = h.as(direct)
				m.revisit(reader.unit)
			}
		}
	}
}
