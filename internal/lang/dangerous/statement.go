package dangerous

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"

	"github.com/plumbline-dev/plumbline/internal/lang/source"
)

// A statement is a line of code with the blocks that it opens. Outside Python all braces count as a block, those
// of a literal too, which does no harm: what counts as a value counts with all that is inside it.
type statement struct {
	source.Span
	parent, previous *statement
	own              []int // its tokens outside its blocks
	body             int   // where the block of an if, a loop or the like starts; else 0
	equals           int   // its assignment operator, or 0
	uses             []*use

	conditionsSliced bool // all those on the way to it
	enclosingSliced  bool // the heads of the blocks around it
	headSliced       bool // its own
}

const (
	controlWords = "if elif else for while do switch select match case with try except finally"
	assignments  = "= := += -= *= /= %= |= &= ^= &^= <<= >>= //= **= ||= &&= ??= ++ -- <-"
	maxNesting   = 100
)

// readStatements lists a unit's statements, each before those inside it. A function's signature is the first.
func (u *unit) readStatements() {
	from, to := u.From, u.To
	if d := u.decl; d.Func && d.Body > from && d.Body < to {
		signature := u.begin(from, nil, nil)
		signature.To, from = d.Body+1, d.Body+1
		for i := signature.From; i < signature.To; i++ {
			signature.own = append(signature.own, i)
		}
	}
	if u.file.Language == source.Python {
		u.readLines(from, to)
	} else {
		u.readBlock(from, to, nil, 0)
	}
}

func (u *unit) begin(at int, parent, previous *statement) *statement {
	s := &statement{Span: source.Span{From: at, To: at}, parent: parent, previous: previous}
	u.statements = append(u.statements, s)
	return s
}

func (u *unit) readLines(from, to int) {
	f := u.file
	var open []*statement // by depth
	var depths []int
	for at := from; at < to; {
		depth, previous := 0, (*statement)(nil)
		if f.Tokens[at].Kind == source.Indent {
			depth, _ = strconv.Atoi(f.Tokens[at].Value())
			at++
		}
		for len(open) > 0 && depths[len(open)-1] >= depth {
			previous, open, depths = open[len(open)-1], open[:len(open)-1], depths[:len(open)-1]
		}
		s := u.begin(at, nil, previous)
		if len(open) > 0 {
			s.parent = open[len(open)-1]
		}
		for ; at < to && f.Tokens[at].Kind != source.Indent; at++ {
			s.own = append(s.own, at)
		}
		open, depths = append(open, s), append(depths, depth)
		for _, around := range open {
			around.To = at
		}
		s.findEquals(f, at)
		if among(s.word(f), controlWords) && f.At(at-1) == ":" {
			s.body = at
		}
	}
}

func (u *unit) readBlock(from, to int, parent *statement, nesting int) {
	f := u.file
	var previous *statement
	for at := from; at < to; {
		s := u.begin(at, parent, previous)
		for s.To = min(f.Next(at), to); s.To < to && !s.endsAt(f, s.To); {
			s.To = min(f.Next(s.To), to)
		}
		for ; at < s.To; at++ {
			s.own = append(s.own, at)
			if f.At(at) == "{" && f.Next(at) > at+1 && nesting < maxNesting {
				end := min(f.Next(at)-1, s.To)
				u.readBlock(at+1, end, s, nesting+1)
				at = end - 1
			}
		}
		s.findEquals(f, s.To)
		if among(s.word(f), controlWords) {
			// The block follows any literals in the head.
			for i := s.From; i < s.To && f.At(i) != "else"; i = f.Next(i) {
				if f.At(i) == "{" {
					s.body = i
				}
			}
		}
		previous, at = s, s.To
	}
}

// endsAt reports whether the token at an index starts the next statement.
func (s *statement) endsAt(f *file, at int) bool {
	before, t, word := f.Tokens[at-1], f.Tokens[at], s.word(f)
	heads := among(word, "if for while switch") && f.Find(s.From, at, "{") == at
	switch {
	case among(t.Text, "else catch finally") || word == "do" && t.Text == "while":
		return false
	case among(word, "case default") && before.Text == ":", before.Text == ";" && !heads:
		return true
	case heads && (f.Language == source.Go || f.Next(s.From+1) == at):
		return false
	case before.End < t.Start && bytes.HasPrefix(bytes.TrimSpace(f.Text[before.End:t.Start]), []byte(";")):
		return true
	case t.Line == before.EndLine || before.Text == "else":
		return false
	}
	return (before.Kind != source.Mark || among(before.Text, ") ] } ++ -- !")) &&
		(t.Kind != source.Mark || among(t.Text, "@ # ++ --") || f.Language == source.Go)
}

func (s *statement) findEquals(f *file, end int) {
	for i := s.From; i < end; i = f.Next(i) {
		if f.Tokens[i].Kind == source.Mark && among(f.At(i), assignments) {
			s.equals = i
			if f.Language == source.Go {
				return // the first, since a loop's head has more
			}
		}
	}
}

// word returns its first, past async and await.
func (s *statement) word(f *file) string {
	if among(f.At(s.From), "async await") {
		return f.At(s.From + 1)
	}
	return f.At(s.From)
}

// has reports whether one of some words is among its own tokens, from one index up to another.
func (s *statement) has(f *file, from, to int, words string) bool {
	return slices.ContainsFunc(s.own, func(i int) bool { return from <= i && i < to && among(f.At(i), words) })
}

// value returns the part of it from which the names that it sets get their values.
func (s *statement) value() source.Span { return source.Span{From: s.From, To: cmp.Or(s.body, s.To)} }
