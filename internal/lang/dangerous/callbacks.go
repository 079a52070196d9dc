package dangerous

import (
	"slices"

	"github.com/plumbline-dev/plumbline/internal/lang/source"
)

// A riskyValue is a risky function, or the result of a risky call.
type riskyValue struct {
	*cause
	isFunction bool
}

const closureWords = "func function def lambda =>"

// followFunction follows a risky function, or a closure around a risky call, to where it is stored or passed.
func (m *Map) followFunction(x *use, c *cause) {
	u, f := x.unit, x.unit.file
	isValue := !x.called && (x.form != 0 || x.riskyField != nil || u.riskyLocals[x.root()].isFunction ||
		slices.ContainsFunc(x.targets, func(t *unit) bool { return t.riskyToCall() && !t.typed && !t.implicit() }))
	closure := x.at - 1
	for closure >= u.From && !f.startsClosure(closure) {
		closure--
	}
	// isFunction reports whether what starts at a token, and holds the use, stands for a function.
	isFunction := func(from int) bool { return isValue || closure >= from }
	if u.isVariable() && !u.holdsFunction && isFunction(u.From) {
		u.holdsFunction = true
		m.enqueue(u.users...)
	}
	for _, y := range slices.Backward(u.usesIn(u.From, x.at)) {
		open := y.open
		if f.Language == source.Go && f.At(y.end) == "{" && isValue {
			open = y.end // a literal with no keys
		}
		if y.written && y.value.From <= x.at && x.at < y.value.To {
			m.store(y, riskyValue{c, isFunction(y.value.From)})
			if y.dotted && y.onlySet && f.Language == source.Go && !y.in.inMap(f) {
				return // only this field of the struct holds it
			}
		}
		if open > 0 && open < x.at && x.at < f.Next(open) && isFunction(open) {
			if at, arg := f.itemAt(open, x.at); at >= 0 {
				m.passToCallee(y, keywordOf(f, arg), at, c)
			}
			if isValue && y.open > 0 {
				m.slice(c, u.usesIn(y.in.From, f.Next(open))...)
			}
		}
		if y.at < u.decl.Params && f.At(y.at-1) == "@" {
			m.passToCallee(y, "", 0, c)
		}
	}
	if open := u.decl.Params; isValue && open > 0 && open < x.at && x.at < f.Next(open) { // it is a default
		at, _ := f.itemAt(open, x.at)
		m.passToParameters(u, u.parameters("", at), c)
	}
}

// itemAt finds the item of a bracketed list that holds a token. Its position is -1 if there is none.
func (f *file) itemAt(open, token int) (position int, item source.Span) {
	for i, item := range f.Split(open+1, f.Next(open)-1) {
		if token < item.To {
			return i, item
		}
	}
	return -1, item
}

// startsClosure reports whether a token may start a function's body. The method of a JavaScript object has no keyword.
func (f *file) startsClosure(at int) bool {
	afterSignature := f.At(at-1) == ")" || f.At(at-2) == ":" && f.IsWord(at-1)
	return f.Language == source.Script && f.At(at) == "{" && afterSignature || among(f.At(at), closureWords)
}

// inMap reports whether it is a part of one of Go's map literals.
func (s *statement) inMap(f *file) bool {
	return s.parent != nil && s.parent.has(f, s.parent.From, s.From, "map")
}

// passToCallee marks what a call or a literal passes a risky function to, by a keyword or else at a position.
func (m *Map) passToCallee(call *use, keyword string, position int, c *cause) {
	for _, t := range call.targets {
		if t.decl.Func {
			m.passToParameters(t, t.parameters(keyword, position+t.receivers()), c)
		}
		// With no constructor that says where it goes, any method may call it.
		if t.typed && !slices.ContainsFunc(t.implicits, (*unit).setsField) {
			for _, method := range t.methods() {
				m.markReaches(method, c.via(byCall))
				m.markSteers(method, c)
			}
		}
	}
}

func (u *unit) setsField() bool {
	return slices.ContainsFunc(u.uses, func(x *use) bool { return x.written && len(x.fields) > 0 })
}

// passToParameters marks a function that gets a risky one in some of its parameters.
func (m *Map) passToParameters(u *unit, parameters []string, c *cause) {
	m.markSteers(u, c)
	for _, name := range parameters {
		if !u.riskyLocals[name].isFunction {
			u.riskyLocals[name] = riskyValue{c.via(byCallback), true}
			m.enqueue(u)
		}
	}
}

// store marks the local, the variable or the field into which something risky is written.
func (m *Map) store(write *use, v riskyValue) {
	u := write.unit
	whole := len(write.fields) == 0 || len(write.fields) == 1 && write.called // x = f, or x.append(f)
	if root := write.root(); root != "" && root != u.self && whole {
		if old, ok := u.riskyLocals[root]; !ok || v.isFunction && !old.isFunction {
			u.riskyLocals[root] = v
			m.enqueue(u)
		}
	}
	for _, t := range write.targets {
		if t.isVariable() && v.isFunction {
			t.holdsFunction = true
			m.markReaches(t, v.via(byCall))
			m.enqueue(t.users...)
		}
	}
	for _, name := range write.fields {
		for _, reader := range m.fields[name] {
			calls := reader.called && reader.last() == name
			isNew := reader.riskyField == nil && !reader.written
			if isNew && (calls || v.isFunction) && m.sameField(write, reader, name) {
				reader.riskyField = v.via(byCall)
				m.enqueue(reader.unit)
			}
		}
	}
}
