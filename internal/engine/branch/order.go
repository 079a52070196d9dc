package branch

import (
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang/codediff"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
)

var (
	// steers are the words that decide whether, or when, the code after them runs.
	steers = strings.Fields("if return raise throw break continue defer go await yield <-")
	// assigners follow a name that gets a value.
	assigners = strings.Fields("= := += -= *= /= //= %= |= &= ++ --")
)

// pairMoves finds the hunks that are the two halves of one move within a declaration: one removes the lines that the
// other adds, or the two exchange theirs. Either alone would lose a statement or run it twice.
func (b *Branch) pairMoves() {
	for i, first := range b.Hunks {
		for _, second := range b.Hunks[i+1:] {
			if second.File != first.File || first.Inert || first.otherHalf != nil {
				break
			}
			if !second.Inert && second.otherHalf == nil && b.areHalves(first, second) {
				first.otherHalf, second.otherHalf = second, first
			}
		}
	}
}

func (b *Branch) areHalves(x, y *Hunk) bool {
	home := func(r codediff.Range) *source.Decl { return r.File.Around(r.File.Tokens[r.From].Line) }
	moves := func(old, now codediff.Range) bool {
		if old.Empty() || now.Empty() {
			return old.Empty() && now.Empty()
		}
		return home(old).Parent != nil && home(old).Key() == home(now).Key() &&
			slices.Equal(b.sortedTexts(old, true), b.sortedTexts(now, false))
	}
	// Two results that change places are two edits, and each can be tried.
	swapsResults := !x.edit.Old.Empty() && x.NewTo == x.NewFrom+1 &&
		slices.ContainsFunc(x.edit.New.Tokens(), func(t source.Token) bool { return t.Text == "return" })
	return !swapsResults && moves(x.edit.Old, y.edit.New) && moves(y.edit.Old, x.edit.New)
}

// sortedTexts is in no order of the file's, since a diff may cut a moved block at another line on each side.
func (b *Branch) sortedTexts(r codediff.Range, isOld bool) (texts []string) {
	for i := r.From; i < r.To; i++ {
		if name := b.renames.NewName(r.File, i); isOld && name != "" {
			texts = append(texts, name)
		} else if !isLayout(r.File.Tokens[i]) {
			texts = append(texts, r.File.At(i))
		}
	}
	slices.Sort(texts)
	return texts
}

// moveMatters reports whether the lines of a move pass something that may depend on them, or they on it.
func moveMatters(x, y *Hunk) bool {
	if x.NewFrom > y.NewFrom {
		x, y = y, x
	}
	first, last := effective(x.edit.New), effective(y.edit.New)
	between := effective(codediff.OnLines(x.edit.New.File, x.NewTo, y.NewFrom))
	return orderMatters(first, between) || orderMatters(between, last) || orderMatters(first, last)
}

func orderMatters(x, y []token) bool {
	if len(x) == 0 || len(y) == 0 || x[0].Text == "case" || y[0].Text == "case" {
		return false
	}
	has := slices.ContainsFunc[[]token]
	setsFor := func(setter, user []token) bool {
		return has(setter, func(t token) bool {
			return t.isSet() && has(user, func(u token) bool { return u.Text == t.Text })
		})
	}
	return has(x, token.spreads) || has(y, token.spreads) ||
		x[0].in.Around(x[0].Line).Func &&
			(has(x, token.isControlOrCall) && has(y, token.isControlOrCall) || setsFor(x, y) || setsFor(y, x))
}

// reorderMatters is for the same tokens in two orders. The entries of a table and the sides of == may change places.
func reorderMatters(old, now []token) bool {
	for len(old) > 0 && old[0].Text == now[0].Text {
		old, now = old[1:], now[1:]
	}
	for len(old) > 0 && old[len(old)-1].Text == now[len(now)-1].Text {
		old, now = old[:len(old)-1], now[:len(now)-1]
	}
	if len(now) == 0 || slices.ContainsFunc(now, token.spreads) {
		return len(now) > 0
	} else if next := slices.IndexFunc(now, func(t token) bool { return t.Line > now[0].Line }); next > 0 {
		return orderMatters(now[:next], now[next:])
	}
	return now[0].in.Around(now[0].Line).Func && now[0].at > now[0].in.Around(now[0].Line).Body &&
		!slices.ContainsFunc(now, func(t token) bool {
			return slices.Contains(strings.Fields(": = == != === !== * | & || && or and"), t.Text)
		})
}

// spreads reports whether a token pours one table or list into another, where what comes later wins or follows.
func (t token) spreads() bool {
	return (t.Text == "..." || t.Text == "**") && slices.Contains([]string{"{", "[", ","}, t.in.At(t.at-1)) &&
		t.in.At(t.at+2) != ")"
}

func (t token) isSet() bool {
	isKeyword := t.in.At(t.at+1) == "=" && t.in.At(t.at-1) == "("
	return t.Kind == source.Word && t.Text != "_" && t.Text != "err" && !isKeyword &&
		slices.Contains(assigners, t.in.At(t.at+1))
}

// isControlOrCall reports whether a token steers or calls.
func (t token) isControlOrCall() bool {
	isCall := t.Kind == source.Word && t.in.At(t.at+1) == "(" && !conversions.MatchString(t.Text) &&
		t.Text != "len" && t.Text != "make"
	return isCall || slices.Contains(steers, t.Text)
}
