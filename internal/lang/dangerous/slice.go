package dangerous

import (
	"slices"
)

// The backward slice of a risky call is all the code on which it depends: what computes its arguments, and the
// conditions on the way to it. Every declaration that the slice names steers the call.

// slice adds some uses to a risky call's slice, and with them whatever gives them their values.
func (m *Map) slice(c *cause, uses ...*use) {
	for _, x := range uses {
		if x.sliced || x.onlySet || x.written && x.unit.file.At(x.end) == "=" {
			continue
		}
		x.sliced = true
		m.sliceVariables(x, c)
		for _, t := range x.targets {
			m.markSteers(t, c)
		}
	}
}

// sliceVariables slices the variables and fields in a use, but not the function that it calls.
func (m *Map) sliceVariables(x *use, c *cause) {
	if u, root := x.unit, x.root(); root != "" && !u.relevant[root] {
		u.relevant[root] = true
		m.enqueue(u)
		if u.reaches != nil && u.locals[root] {
			m.enqueue(u.users...)
		}
	}
	for _, t := range x.fixtures {
		m.markSteers(t, c)
	}
	for _, t := range x.targets {
		property := t.class != "" && t.decl.Short() != x.last() && slices.Contains(x.fields, t.decl.Short())
		if t.isVariable() && !t.holdsFunction || property {
			m.markSteers(t, c)
		}
	}
	for _, name := range x.fields {
		if x.called && name == x.last() {
			continue
		}
		for _, writer := range m.fields[name] {
			alters := !writer.called || name != writer.last()
			isNew := writer.written && writer.setsStateOf == nil && writer.unit != x.unit
			if isNew && alters && m.sameField(writer, x, name) {
				m.markWriter(writer, c)
			}
		}
	}
}

// sliceIfRelevant slices a use in a unit with a risky call, if it changes what the call depends on.
func (m *Map) sliceIfRelevant(x *use, c *cause) {
	u, f, s := x.unit, x.unit.file, x.in
	_, isRisky := u.riskyLocals[x.root()]
	switch {
	case x.written && (u.relevant[x.root()] || isRisky && !x.onlySet && !x.called):
		m.sliceWrite(x, c)
	case s == u.statements[0] && u.decl.Body > 0 && u.decl.Func:
		// A default or a decorator gives the parameters their values.
		isRelevant := func(name string) bool { return u.relevant[name] }
		if !u.locals[x.root()] && (!f.testing || slices.ContainsFunc(u.decl.Parameters(), isRelevant)) {
			m.slice(c, x)
		}
	//plumbline:ignore inert-result: a call with a risk of its own is counted elsewhere
	case x.open > 0 && (x.at == s.From || x.at == s.From+1 && f.At(s.From) == "await") && x.risk() == nil:
		// A call that is made for its effect can fill in an argument, or refuse to go on.
		given := slices.ContainsFunc(u.usesIn(x.open, f.Next(x.open)), func(y *use) bool {
			return u.relevant[y.root()] && u.locals[y.root()] && !u.isTestingParameter(y.root())
		})
		if slices.ContainsFunc(x.targets, func(t *unit) bool {
			fills := given && (!u.isDriver() || t.altersParameter())
			refuses := !f.testing && (given || !u.isDriver()) && t.canStop()
			return t.decl.Func && (fills || refuses)
		}) {
			m.slice(c, u.usesIn(s.From, s.value().To)...)
			m.sliceConditions(u, s, c)
		}
	}
}

func (u *unit) altersParameter() bool {
	names := u.decl.Parameters()
	return slices.ContainsFunc(u.uses, func(x *use) bool {
		return x.written && x.at > u.decl.Body && x.root() != u.self && slices.Contains(names, x.root()) &&
			(!x.onlySet || u.file.At(x.at-1) == "*")
	})
}

const (
	jumps = "return continue break goto skip Skip Skipf SkipNow"
	stops = "raise throw assert panic exit Exit Fatal Fatalf Fatalln"
)

// canStop reports whether a function can keep its caller from going on.
func (u *unit) canStop() bool {
	return slices.ContainsFunc(u.uses, func(x *use) bool { return among(x.last(), stops) })
}

// sliceWrite slices the value that a use is given, and the conditions on the way to it.
func (m *Map) sliceWrite(x *use, c *cause) {
	m.slice(c, x.unit.usesIn(x.value.From, x.value.To)...)
	m.sliceConditions(x.unit, x.in, c)
}

// sliceConditions slices what decides whether a statement runs: the conditions around it, and those of earlier exits.
func (m *Map) sliceConditions(u *unit, s *statement, c *cause) {
	if s.conditionsSliced {
		return
	}
	s.conditionsSliced = true
	before := s.From
	for around := s; around != nil; around = around.parent {
		if around.has(u.file, around.From, around.To, "for while") { // a later exit comes before its next turn
			before = max(before, around.To)
		}
	}
	m.sliceEnclosing(u, s, c)
	for ; len(u.exits) > 0 && u.exits[0].in.From < before; u.exits = u.exits[1:] {
		exit := u.exits[0]
		for _, x := range exit.in.uses {
			if x.at < exit.at || exit.last() == "assert" {
				m.slice(c, x)
			}
		}
		m.sliceEnclosing(u, exit.in, c)
	}
}

// isExit reports whether a use keeps what follows from running. A test that passes has never failed on the way.
func isExit(x *use) bool {
	return among(x.last(), jumps) || !x.unit.file.testing && among(x.last(), stops)
}

// sliceEnclosing slices the heads of the blocks around a statement, and of the arms that come before its own.
func (m *Map) sliceEnclosing(u *unit, s *statement, c *cause) {
	f := u.file
	head := func(s *statement) {
		if s.headSliced {
			return
		}
		s.headSliced = true
		uses := slices.Concat(s.uses, u.usesIn(s.From, s.body))
		assigned := func(x *use) bool { return s.body == 0 && x.written && x.at < s.equals }
		m.slice(c, slices.DeleteFunc(uses, assigned)...)
	}
	for ; s != nil && !s.enclosingSliced; s = s.parent {
		s.enclosingSliced = true
		if s.parent != nil {
			head(s.parent)
		}
		continues := among(s.word(f), "elif else except")
		switches := s.parent != nil && among(s.parent.word(f), "switch select match")
		for arm := s.previous; arm != nil && (continues || switches); arm = arm.previous {
			if continues || arm.word(f) == "case" {
				head(arm)
			}
			if switches && arm.enclosingSliced && arm.word(f) == "case" {
				break
			}
			continues = continues && among(arm.word(f), "elif except")
		}
	}
}
