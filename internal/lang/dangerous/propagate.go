package dangerous

import (
	"slices"

	"github.com/plumbline-dev/plumbline/internal/lang/source"
)

// A cause is the risky call that makes some code unsafe to change.
type cause struct {
	Call
	route route
}

// A route is how code leads to a risky call. Of several, the lowest is reported.
type route int

const (
	byCall     route = iota
	byState          // it sets state that the call depends on
	byCallback       // one caller passes it a risky function, which does not make its other callers risky
)

func (c *cause) via(r route) *cause { return &cause{c.Call, r} }

// propagate visits the units until nothing changes.
func (m *Map) propagate() {
	m.enqueue(m.units...)
	for ; len(m.queue) > 0; m.queue = m.queue[1:] {
		u := m.queue[0]
		u.queued = false
		m.visit(u)
	}
}

func (m *Map) enqueue(units ...*unit) {
	for _, u := range units {
		if !u.queued {
			u.queued = true
			m.queue = append(m.queue, u)
		}
	}
}

func (m *Map) visit(u *unit) {
	for _, x := range u.uses {
		if c := x.risk(); c != nil {
			m.markReaches(u, c)
			m.sliceCall(x, c)
		}
		if x.setsStateOf != nil {
			m.markReaches(u, x.setsStateOf.via(byState))
			m.sliceWrite(x, x.setsStateOf)
		}
		if u.steers != nil {
			m.slice(u.steers, x)
		} else if u.reaches != nil {
			m.sliceIfRelevant(x, u.reaches)
		}
	}
}

// risk returns the risky call that a use makes, leads to or stands for, or nil.
func (x *use) risk() *cause {
	if x.form != 0 {
		f := x.unit.file
		return &cause{Call: Call{x.call, f.Path, f.Tokens[x.end-1].Line}}
	}
	if x.riskyField != nil {
		return x.riskyField
	}
	if x.onlySet {
		return nil
	}
	if v, ok := x.unit.riskyLocals[x.root()]; ok && (v.isFunction || x.called && len(x.names) == 1) {
		return v.cause
	}
	var found *cause
	for _, t := range x.targets {
		// What a variable got from a risky call is only data, unless it is called.
		isCalled := x.called && (slices.Contains(t.names(), x.last()) || slices.Contains(t.names(), "default"))
		runs := !t.isVariable() || t.holdsFunction || isCalled
		if t.riskyToCall() && runs && (found == nil || t.reaches.route < found.route) {
			found = t.reaches
		}
	}
	return found
}

// riskyToCall reports whether all its callers reach a risky call through it.
func (u *unit) riskyToCall() bool { return u.reaches != nil && u.reaches.route != byCallback }

// markReaches marks a unit that leads to a risky call.
func (m *Map) markReaches(u *unit, c *cause) {
	if u.reaches == nil || c.route < u.reaches.route {
		u.reaches = c
		m.enqueue(u)
		m.enqueue(u.users...)
	}
}

// markSteers marks a unit on whose every part a risky call depends.
func (m *Map) markSteers(u *unit, c *cause) {
	if u.steers != nil {
		return
	}
	u.steers = c
	m.enqueue(u)
	for _, x := range u.writers {
		m.markWriter(x, c)
	}
}

// markWriter marks a write to a variable or a field that a risky call depends on.
func (m *Map) markWriter(writer *use, c *cause) {
	if writer.setsStateOf == nil {
		writer.setsStateOf = c
		m.enqueue(writer.unit)
	}
}

// sliceCall slices all that decides whether a risky use runs, and what it harms.
func (m *Map) sliceCall(x *use, c *cause) {
	u, f, s := x.unit, x.unit.file, x.in
	for i, arg := range x.arguments() { // at each visit, since more of the callee's parameters may matter by now
		if x.dependsOn(i, arg) {
			m.slice(c, u.usesIn(arg.From, arg.To)...)
		}
	}
	if x.callSliced {
		return
	}
	x.callSliced = true
	if x.form != 0 && !x.form.onlyWrites() && !u.isDriver() {
		m.markSteers(u, c)
	}
	m.sliceVariables(x, c)
	if x.open == 0 && x.called { // in a template
		m.slice(c, u.usesIn(x.at, x.end)...)
	}
	// Its receiver, and the conditions in its own line.
	const conditions = "if for while case && || ?? ? and or => lambda"
	if x.dotted || s.has(f, s.From, x.at, conditions) {
		m.slice(c, u.usesIn(s.From, x.at)...)
	}
	for _, i := range s.own {
		if f.Language == source.Python && i > x.at && among(f.At(i), "if for") {
			m.slice(c, u.usesIn(i, s.own[len(s.own)-1]+1)...)
			break
		}
	}
	m.sliceConditions(u, s, c)
	m.followFunction(x, c)
}

// dependsOn reports whether the harm that a risky use can do depends on one of its arguments.
func (x *use) dependsOn(position int, arg source.Span) bool {
	f := x.unit.file
	keyword := keywordOf(f, arg)
	calleeUnknown := x.form != 0 || x.riskyField != nil || x.unit.riskyLocals[x.root()].cause != nil
	switch {
	case x.form == noArgument && f.testing:
		return false
	case x.form == firstArgument && f.testing:
		return position == 0 || keyword != ""
	case calleeUnknown || among(f.At(arg.From), "* ** ..."):
		return true
	}
	return slices.ContainsFunc(x.targets, func(t *unit) bool {
		names := t.parameters(keyword, position+t.receivers())
		spreads := f.Language == source.Go && len(x.arguments()) == 1 && len(t.decl.Parameters()) > 1 // f(g())
		return t.riskyToCall() && (len(names) != 1 || t.relevant[names[0]] || spreads)
	})
}
