package risk

import (
	"slices"

	"github.com/plumbline-dev/plumbline/internal/lang/source"
)

// A cause is the risky call that some code answers for.
type cause struct {
	Call
	way way
}

// A way is how code leads to a risky call. The first says most.
type way int

const (
	direct  way = iota // by calls
	steered            // by setting state that the call depends on
	lent               // by a function that one caller hands in, which is nothing to the others
)

func (c *cause) as(w way) *cause { return &cause{c.Call, w} }

// spread goes round until no unit learns anything more.
func (m *Map) spread() {
	m.revisit(m.units...)
	for ; len(m.queue) > 0; m.queue = m.queue[1:] {
		u := m.queue[0]
		u.queued = false
		m.visit(u)
	}
}

func (m *Map) revisit(units ...*unit) {
	for _, u := range units {
		if !u.queued {
			u.queued, m.queue = true, append(m.queue, u)
		}
	}
}

func (m *Map) visit(u *unit) {
	for _, x := range u.uses {
		if c := x.danger(); c != nil {
			m.act(u, c)
			m.aim(x, c)
		}
		if x.feeds != nil {
			m.act(u, x.feeds.as(steered))
			m.countWrite(x, x.feeds)
		}
		if u.decides != nil {
			m.count(u.decides, x)
		} else if u.acts != nil && x.at < u.until {
			m.trace(x, u.acts)
		}
	}
}

// danger returns the risky call that a use makes, leads to or stands for, or nil.
func (x *use) danger() *cause {
	if x.form != 0 {
		f := x.unit.file
		return &cause{Call: Call{x.call, f.Path, f.Tokens[x.end-1].Line}}
	} else if x.carries != nil {
		return x.carries
	} else if h, ok := x.unit.handles[x.root()]; ok && !x.onlySet && (h.function || x.called && len(x.names) == 1) {
		return h.cause
	}
	var found *cause
	for _, t := range x.targets {
		// What a variable got from a risky call is only data, unless it is called.
		runs := !t.isVariable() || t.holdsFunction || x.called && slices.Contains(t.names(), x.last()) ||
			x.called && slices.Contains(t.names(), "default")
		if t.leads() && runs && !x.onlySet && (found == nil || t.acts.way < found.way) {
			found = t.acts
		}
	}
	return found
}

// leads reports whether its callers act too.
func (u *unit) leads() bool { return u.acts != nil && u.acts.way != lent }

func (m *Map) act(u *unit, c *cause) {
	if u.acts == nil || c.way < u.acts.way {
		u.acts = c
		m.revisit(u)
		m.revisit(u.users...)
	}
}

// decide marks a unit of which every part bears on a risky call.
func (m *Map) decide(u *unit, c *cause) {
	if u.decides != nil {
		return
	}
	u.decides = c
	m.revisit(u)
	for _, x := range u.writers {
		m.feed(x, c)
	}
	if !u.typed {
		return
	}
	for _, method := range u.methods() {
		if method.wanted = true; method.ifWanted != nil {
			m.decide(method, method.ifWanted)
		}
	}
}

func (m *Map) feed(writer *use, c *cause) {
	if writer.feeds == nil {
		writer.feeds = c
		m.revisit(writer.unit)
	}
}

// aim counts all that chooses what a dangerous use harms.
func (m *Map) aim(x *use, c *cause) {
	u, f, s := x.unit, x.unit.file, x.in
	for i, arg := range x.arguments() {
		if x.aims(i, arg) {
			m.count(c, u.within(arg)...)
		}
	}
	if x.aimed {
		return
	}
	if x.aimed = true; x.form != 0 && !x.form.writes() && !u.isGlue() {
		m.decide(u, c)
	}
	m.read(x, c)
	if x.open == 0 && x.called { // in a template
		m.count(c, u.within(source.Span{From: x.at, To: x.end})...)
	}
	// Its receiver, and the conditions in its own line.
	const conditions = "if for while case && || ?? ? and or => lambda"
	if x.dotted || s.has(f, s.From, x.at, conditions) {
		m.count(c, u.within(source.Span{From: s.From, To: x.at})...)
	}
	for _, i := range s.own {
		if f.Language == source.Python && i > x.at && among(f.At(i), "if for") {
			m.count(c, u.within(source.Span{From: i, To: s.own[len(s.own)-1] + 1})...)
			break
		}
	}
	m.guard(u, s, c)
	m.pass(x, c)
}

// aims reports whether an argument of a dangerous call bears on what it harms.
func (x *use) aims(position int, arg source.Span) bool {
	f := x.unit.file
	keyword := keywordOf(f, arg)
	switch {
	case x.form == noArgument && f.testing:
		return false
	case x.form == firstArgument && f.testing:
		return position == 0 || keyword != ""
	case x.form != 0 || x.carries != nil || x.unit.handles[x.root()].cause != nil || among(f.At(arg.From), "* ** ..."):
		return true
	}
	return slices.ContainsFunc(x.targets, func(t *unit) bool {
		names := t.parameters(keyword, position+t.receivers())
		spreads := f.Language == source.Go && len(x.arguments()) == 1 && len(t.decl.Parameters()) > 1 // f(g())
		return t.leads() && (len(names) != 1 || t.matters[names[0]] || spreads)
	})
}

// keywordOf returns the name that one of Python's arguments is passed by, or "".
func keywordOf(f *file, arg source.Span) string {
	if f.Language == source.Python && f.At(arg.From+1) == "=" {
		return f.At(arg.From)
	}
	return ""
}

// receivers counts the parameters that a call does not list: Python's self.
func (u *unit) receivers() int {
	if u.file.Language == source.Python && u.self != "" {
		return 1
	}
	return 0
}

// parameters returns the one that an argument goes to, by its keyword or else its position. Where that is not
// plain, it returns all the names among them.
func (u *unit) parameters(keyword string, position int) []string {
	f, d := u.file, u.decl
	if d.Params == 0 {
		return nil
	}
	names, end := d.Parameters(), f.Next(d.Params)-1
	parts := f.Split(d.Params+1, end)
	plain := len(names) == len(parts) && !slices.ContainsFunc(parts, func(p source.Span) bool {
		return among(f.At(p.From), "* ** ... private public protected readonly") || f.At(p.From+1) == "..."
	})
	switch {
	case slices.Contains(names, keyword):
		return []string{keyword}
	case plain && keyword == "" && 0 <= position && position < len(names):
		return names[position : position+1]
	}
	names = nil
	for _, x := range u.within(source.Span{From: d.Params, To: end}) {
		if x.last() != u.self {
			names = append(names, x.last())
		}
	}
	return names
}
