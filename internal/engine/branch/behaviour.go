package branch

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/codediff"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
)

var (
	// deciders are the words and operators that a clean-up does not exchange, add or drop while it leaves the rest alone.
	deciders = strings.Fields(`if return raise throw break continue defer await with not and or ! && || ?? ?.
		< <= > >= == != === !== + - * / % += -= true false True False`)
	// conversions give the same value in another type, so a call of one shows nothing by itself.
	conversions = regexp.MustCompile(
		`^(bytes?|bytearray|memoryview|str|string|list|tuple|dict|bool|rune|any|u?int\d*|float\d*|String|Number|Boolean)$`)
	// talkers start a statement that only tells somebody what goes on.
	talkers = regexp.MustCompile(`^(?i)_?(log|logger|logging|slog|console|warnings|debug)$`)
	// wording matches the token of a string that is a sentence.
	wording = regexp.MustCompile(`\pL{2,} \pL{2,}`)
	// versionName matches the name of what holds a release's number, and versionValue the token of that or a part of it.
	versionName  = regexp.MustCompile(`(?i)^_*(get_?|app_?|lib_?|package_?)?version(_?(info|tuple|string))?_*$`)
	versionValue = regexp.MustCompile(`^"v?\d+\.\d[\w.+-]*$|^\d+$`)
	// opposites are parts of names that do not stand for each other.
	opposites = [][2]string{
		{"upper", "lower"}, {"min", "max"}, {"prefix", "suffix"}, {"left", "right"}, {"start", "end"}, {"floor", "ceil"},
		{"first", "last"}, {"some", "every"}, {"any", "all"}, {"lstrip", "rstrip"},
	}
)

// AltersBehaviour reports whether a hunk's text alone shows that the code does something else: it only exchanges values
// or operators, only adds work or decisions, drops a part of a condition, changes an order that matters, or takes
// away a name that is used out of sight. One that writes code anew may well do the same, and what else is removed as a
// whole may have been dead.
func (b *Branch) AltersBehaviour(h *Hunk) bool {
	old, now := effective(h.edit.Old), effective(h.edit.New)
	switch removed, added := difference(old, now); {
	case h.losesName:
		return true
	case h.onlyRenames:
		return false
	case h.otherHalf != nil:
		return moveMatters(h, h.otherHalf)
	case len(removed)+len(added) == 0:
		return reorderMatters(old, now)
	case len(removed) > 0 && len(added) > 0:
		return differsBySwaps(old, now) || exchangesArgument(removed, added)
	case len(removed) > 0:
		return len(now) > 0 && slices.ContainsFunc(removed, func(t token) bool {
			return slices.Contains([]string{"not", "and", "or", "!", "&&", "||", "await"}, t.Text)
		})
	default:
		return addsWork(added) && !b.isOnlyMovedIn(h)
	}
}

// OnlyTypes reports whether a hunk changes types, and nothing else.
func (h *Hunk) OnlyTypes() bool {
	isType := func(t source.Token) bool { return t.OfType }
	old, now := h.edit.Old.Tokens(), h.edit.New.Tokens()
	return slices.ContainsFunc(slices.Concat(old, now), isType) &&
		source.Key(slices.DeleteFunc(old, isType)) == source.Key(slices.DeleteFunc(now, isType))
}

// OnlyVersion reports whether a hunk only gives a release another number.
func (h *Hunk) OnlyVersion() bool {
	removed, added := difference(effective(h.edit.Old), effective(h.edit.New))
	return len(added) > 0 && !slices.ContainsFunc(slices.Concat(removed, added), func(t token) bool {
		isNamed := versionName.MatchString(t.in.Around(t.Line).Short())
		return !isNamed || !versionValue.MatchString(t.Text) || t.Kind == source.Number && t.in.Around(t.Line).Func
	})
}

// InOldCode reports whether a hunk lies in a declaration that the old code has too.
func (h *Hunk) InOldCode() bool {
	if h.edit.New.File == nil {
		return true
	}
	d := h.edit.New.File.Around(h.Line)
	return d.Parent != nil && h.edit.Old.File.Lookup(d.Key()) != nil
}

// isOnlyMovedIn reports whether all the code of a hunk has come from another function.
func (b *Branch) isOnlyMovedIn(h *Hunk) bool {
	if lang.Of(h.File) == nil { // its functions are not known
		return false
	}
	for line := h.NewFrom; line < h.NewTo; line++ {
		if b.written()[h.File][line] && h.edit.New.File.Around(line).Parent != nil &&
			len(effective(codediff.OnLines(h.edit.New.File, line, line+1))) > 0 {
			return false
		}
	}
	was := h.edit.Old.File.Lookup(h.edit.New.File.Around(h.Line).Key())
	return was == nil || !was.Func || !strings.Contains(source.Key(was.Tokens()), source.Key(h.edit.New.Tokens()))
}

// A token knows its neighbours.
type token struct {
	source.Token
	in *source.File
	at int
}

// effective returns the tokens of a range that bear on what the code does. It leaves out layout, types, imports,
// logging, and names such as __all__ and __version__, which describe a module.
func effective(r codediff.Range) (tokens []token) {
	f := r.File
	for i := r.From; i < r.To; i++ {
		t := f.Tokens[i]
		d := f.Around(t.Line)
		isType := t.OfType || f.At(d.From) == "type" && f.IsWord(d.From+1) && t.Kind != source.String
		describes := d.Role == source.Import || !d.Func && strings.HasPrefix(d.Name, "__") && strings.HasSuffix(d.Name, "__")
		if talkers.MatchString(t.Text) && f.At(i+1) == "." && f.At(i+3) == "(" && f.At(i-1) != "=" {
			i = f.Next(i+3) - 1
		} else if !isLayout(t) && !isType && !describes {
			tokens = append(tokens, token{t, f, i})
		}
	}
	return tokens
}

func isLayout(t source.Token) bool {
	return t.Kind == source.Indent || t.Kind == source.Mark && (t.Text == ";" || t.Text == ",")
}

func (t token) decides() bool {
	return t.Kind == source.Number || t.Kind == source.String && !wording.MatchString(t.Text) ||
		slices.Contains(deciders, t.Text)
}

// addsWork reports whether some new tokens hold a decision, a call, or a value for a field.
func addsWork(added []token) bool {
	keys := 0
	for _, t := range added {
		f, inFunction := t.in, t.in.Around(t.Line).Func
		isCall := t.Kind == source.Word && f.At(t.at+1) == "(" && !conversions.MatchString(t.Text)
		if t.decides() || isCall || inFunction && t.Text == "=" && f.At(t.at-2) == "." {
			return true
		} else if inFunction && t.Text == ":" {
			keys++
		}
	}
	return keys > 0 && len(added) >= 3*keys // with fewer, values that were there have only got their keys
}

// differsBySwaps reports whether two lists differ only in single tokens that mean something else.
// Two of them side by side may make up for each other, as in "< 1" and "== 0".
func differsBySwaps(old, now []token) (found bool) {
	if len(old) != len(now) {
		return false
	}
	last := -2
	for i, was := range old {
		is := now[i]
		x, errX := strconv.ParseInt(was.Text, 0, 64)
		y, errY := strconv.ParseInt(is.Text, 0, 64)
		pair := was.Text + is.Text
		switch isNonZero := is.in.At(is.at+1) == "0" && strings.Contains(pair, ">") && strings.Contains(pair, "!"); {
		case was.Text == is.Text, errX == nil && errY == nil && x == y, was.Text+"=" == is.Text && len(is.Text) == 3:
		case was.Kind == source.String && is.Kind == source.String && (!was.decides() || !is.decides()):
		case last == i-1, isNonZero, was.Kind == source.String && was.Text[0] != is.Text[0]:
			return false
		case was.decides() && is.decides(), areOpposites(was.Text, is.Text), is.in.At(is.at-1) == "raise",
			is.in.At(is.at-2) == "throw" && is.in.At(is.at-1) == "new":
			found, last = true, i
		default:
			return false
		}
	}
	return found
}

// exchangesArgument reports whether a call is the same but for one string, whatever is written anew around it.
func exchangesArgument(removed, added []token) bool {
	around := func(t token) string {
		for open := t.at - 1; open > 0 && t.in.Tokens[open].Line == t.Line; open-- {
			if t.in.At(open) == "(" && t.in.Next(open) > t.at && t.in.IsWord(open-1) {
				return source.Key(t.in.Tokens[open-1:t.at]) + t.Text[:1] + source.Key(t.in.Tokens[t.at+1:t.in.Next(open)])
			}
		}
		return ""
	}
	// A change to a first argument, such as a format or a key, is often made up for elsewhere.
	isOption := func(t token) bool { return t.Kind == source.String && t.decides() && t.in.At(t.at-1) != "(" }
	return slices.ContainsFunc(removed, func(was token) bool {
		return isOption(was) && around(was) != "" &&
			slices.ContainsFunc(added, func(is token) bool { return isOption(is) && around(is) == around(was) })
	})
}

func areOpposites(a, b string) bool {
	a, b = strings.ToLower(a), strings.ToLower(b)
	return slices.ContainsFunc(opposites, func(pair [2]string) bool {
		return strings.Replace(a, pair[0], pair[1], 1) == b || strings.Replace(b, pair[0], pair[1], 1) == a
	})
}

// difference returns the tokens that only one of two lists has, or has more often.
func difference(old, now []token) (removed, added []token) {
	surplus := map[string]int{}
	for _, t := range old {
		surplus[t.Text]++
	}
	for _, t := range now {
		if surplus[t.Text]--; surplus[t.Text] < 0 {
			added = append(added, t)
		}
	}
	for _, t := range old {
		if surplus[t.Text]--; surplus[t.Text] >= 0 {
			removed = append(removed, t)
		}
	}
	return removed, added
}
