package risk

import (
	"slices"

	"github.com/plumbline-dev/plumbline/internal/lang/source"
)

// count marks some uses as bearing on a risky call, and with them whatever gives them their values.
func (m *Map) count(c *cause, uses ...*use) {
	for _, x := range uses {
		if x.counted || x.onlySet || x.written && x.unit.file.At(x.end) == "=" {
			continue
		}
		x.counted = true
		m.read(x, c)
		for _, t := range x.targets {
			if t.class == "" || t.wanted || t.file == x.unit.file || x.unit.file.imports(t.file) {
				m.decide(t, c)
			} else if t.ifWanted == nil { // it may only share the name
				t.ifWanted = c
			}
		}
	}
}

// read is count for the variables and fields in a use, without the function that it calls.
func (m *Map) read(x *use, c *cause) {
	if u, root := x.unit, x.root(); root != "" && !u.matters[root] {
		u.matters[root] = true
		if m.revisit(u); u.acts != nil && u.locals[root] {
			m.revisit(u.users...)
		}
	}
	for _, t := range x.fixtures {
		m.decide(t, c)
	}
	for _, t := range x.targets {
		property := t.class != "" && t.decl.Short() != x.last() && slices.Contains(x.fields, t.decl.Short())
		if t.isVariable() && !t.holdsFunction || property {
			m.decide(t, c)
		}
	}
	for _, name := range x.fields {
		if x.called && name == x.last() {
			continue
		}
		for _, writer := range m.fields[name] {
			alters := !writer.called || name != writer.last()
			if writer.written && writer.feeds == nil && alters && writer.unit != x.unit && m.sameField(writer, x, name) {
				m.feed(writer, c)
			}
		}
	}
}

// trace counts a use that comes before a risky call in its unit, if it changes what the call depends on.
func (m *Map) trace(x *use, c *cause) {
	u, f, s := x.unit, x.unit.file, x.in
	_, handled := u.handles[x.root()]
	switch {
	case x.written && (u.matters[x.root()] || handled && !x.onlySet && !x.called):
		m.countWrite(x, c)
	case s == u.statements[0] && u.decl.Body > 0 && u.decl.Func:
		// A default or a decorator gives the parameters their values.
		matters := func(name string) bool { return u.matters[name] }
		if !u.locals[x.root()] && (!f.testing || slices.ContainsFunc(u.decl.Parameters(), matters)) {
			m.count(c, x)
		}
	case x.open > 0 && (x.at == s.From || x.at == s.From+1 && f.At(s.From) == "await") && x.danger() == nil:
		// A call that is made for its effect can fill in an argument, or refuse to go on.
		given := slices.ContainsFunc(u.within(source.Span{From: x.open, To: f.Next(x.open)}), func(y *use) bool {
			return u.matters[y.root()] && u.locals[y.root()] && !u.isForeign(y.root())
		})
		if slices.ContainsFunc(x.targets, func(t *unit) bool {
			fills := given && (!u.isGlue() || t.altersParameter())
			refuses := !f.testing && (given || !u.isGlue()) && t.canStop()
			return t.decl.Func && (fills || refuses)
		}) {
			m.count(c, u.within(s.value())...)
			m.guard(u, s, c)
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

func (u *unit) canStop() bool {
	return slices.ContainsFunc(u.uses, func(x *use) bool { return among(x.last(), stops) })
}

func (m *Map) countWrite(x *use, c *cause) {
	m.count(c, x.unit.within(x.value)...)
	m.guard(x.unit, x.in, c)
}

// guard counts the conditions on which it depends whether a statement runs: those around it, and those of earlier exits.
func (m *Map) guard(u *unit, s *statement, c *cause) {
	if s.guarded {
		return
	}
	s.guarded = true
	f, before, until := u.file, s.From, s.To
	for around := s; around != nil; around = around.parent {
		if around.has(f, around.From, around.To, "for while") {
			before, until = max(before, around.To), max(until, around.To)
		}
		if around.has(f, around.From, around.To, closureWords+" defer") {
			until = u.To
		}
	}
	if until > u.until {
		u.until = until
		m.revisit(u)
	}
	m.countAround(u, s, c)
	for ; len(u.exits) > 0 && u.exits[0].in.From < before; u.exits = u.exits[1:] {
		exit := u.exits[0]
		for _, x := range exit.in.uses {
			if x.at < exit.at || exit.last() == "assert" {
				m.count(c, x)
			}
		}
		m.countAround(u, exit.in, c)
	}
}

// isExit reports whether a use keeps what follows from running. A test that passes has never failed on the way.
func isExit(x *use) bool {
	return among(x.last(), jumps) || !x.unit.file.testing && among(x.last(), stops)
}

// countAround counts the heads of the blocks around a statement, and of the arms that come before its own.
func (m *Map) countAround(u *unit, s *statement, c *cause) {
	f := u.file
	head := func(s *statement) {
		if s.headed {
			return
		}
		s.headed = true
		uses := slices.Concat(s.uses, u.within(source.Span{From: s.From, To: s.body}))
		m.count(c, slices.DeleteFunc(uses, func(x *use) bool { return s.body == 0 && x.written && x.at < s.equals })...)
	}
	for ; s != nil && !s.surrounded; s = s.parent {
		s.surrounded = true
		if s.parent != nil {
			head(s.parent)
		}
		continues := among(s.word(f), "elif else except")
		switches := s.parent != nil && among(s.parent.word(f), "switch select match")
		for arm := s.previous; arm != nil && (continues || switches); arm = arm.previous {
			if continues || arm.word(f) == "case" {
				head(arm)
			}
			if switches && arm.surrounded && arm.word(f) == "case" {
				break
			}
			continues = continues && among(arm.word(f), "elif except")
		}
	}
}
