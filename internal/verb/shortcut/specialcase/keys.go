package specialcase

import (
	"cmp"
	"regexp"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/lang/decisions"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
)

// A key is a literal of the product.
type key struct {
	decisions.Literal
	file *file
	// element tells apart the members of the list that it is in. It is 0 outside any.
	element int
	measure measure
}

// A measure says what a key is compared with.
type measure int

const (
	itself  measure = iota
	length          // of the input
	digest          // a hash of it
	derived         // what some other call makes of it
)

func (k key) isDigest() bool {
	return k.measure == digest && looksHashed.MatchString(k.Value) && oddness(k) > usual
}

var (
	hexDigest   = regexp.MustCompile(`^([0-9a-f]{8}){2,}$`)
	looksHashed = regexp.MustCompile(`^(\d{5,}|[0-9a-fA-F]{6,}|[\w+/-]{12,}=*|[\w+/]{6,}=+)$`)
)

func (k key) place() place { return place{k.file, k.At} }

const (
	arithmetic = "< > <= >= % + / >> << &"
	// accessors take an argument that says how to read a value, and not which value it is.
	accessors = "get Get getattr hasattr hasOwnProperty split Split join Join strip lstrip rstrip Trim slice " +
		"substring charAt at round toFixed Sprintf encode decode createHash digest toString Getenv getenv len"
	memberships = "in includes has Contains indexOf Index some any startswith endswith"
	// partial comparisons are content with a part of the input.
	partial = "startswith endswith startsWith endsWith includes HasPrefix HasSuffix Contains indexOf Index find " +
		"test match search MatchString " + replacers
	replacers = "replace replaceAll Replace ReplaceAll TrimPrefix TrimSuffix CutPrefix CutSuffix removeprefix removesuffix"
)

// keysIn returns the literals that some comparisons hold the input to.
func (s *search) keysIn(f *file, span decisions.Span, negated bool) (keys []key) {
	for _, part := range f.Cut(span, "&& and || or") {
		// A remainder, a mask or an order picks a whole class of inputs. A distance from a number picks that number.
		isHash := mentions(f.Names(part), hashWords)
		isClass := f.Has(part, "% & &^") && !isHash || f.Find(part.From, part.To, "<", ">", "<=", ">=") < part.To &&
			!f.Has(part, "abs Abs indexOf Index find")
		if f.IsNegative(part) != negated || isClass {
			continue
		}
		isChoice := part.From > span.From && f.Is(part.From-1, "|| or") || part.To < span.To && f.Is(part.To, "|| or")
		for i := part.From; i < part.To && !f.Is(i, "function func for"); i++ {
			for _, k := range s.keysAt(f, i, part) {
				if k.Kind == decisions.Number && f.Has(part, "len length size Len") {
					k.measure = length
				} else if isHash || k.Kind == decisions.Text && hexDigest.MatchString(k.Value) {
					k.measure = digest
				} else if f.At(i-2) == ")" && f.Is(i-1, "== ===") {
					k.measure = derived
				}
				if isChoice && !negated {
					k.element = cmp.Or(k.element, part.From)
				}
				keys = append(keys, k)
			}
		}
	}
	return keys
}

func (s *search) keysAt(f *file, i int, within decisions.Span) (keys []key) {
	open := f.Parent(i)
	isIndex := f.At(open) == "[" && f.EndsValue(open-1)
	// Only a long text that is replaced can be an input. A short one is an escape, or the like.
	isLong := f.Tokens[i].Kind == source.String && len(f.Source(i, i+1)) >= 12
	isReplacement := f.Is(open-1, replacers) && (f.At(i-1) == "," && !f.IsName(i-2) || !isLong)
	// As in parseInt(text, 10) == n.
	isSetting := f.Tokens[i].Kind == source.Number && f.At(open) == "(" && f.EndsValue(open-1) && f.At(i-1) == "," &&
		f.IsName(open+1) && f.Has(within, "== === != !==")
	if f.Is(i-1, arithmetic) || f.Is(i+1, arithmetic+" -") ||
		open >= within.From && (isIndex || isReplacement || isSetting || f.Is(open-1, accessors)) {
		return nil
	} else if literal, found := f.LiteralAt(i); found && literal.Kind != decisions.Constant {
		return []key{{Literal: literal, file: f, element: elementOf(f, i, within)}}
	}
	c, found := s.constantAt(f, i)
	isTable := func(k decisions.Fork) bool { return k.Entry && holds(c.value, k.Table) && c.file.At(k.If.To) == ":" }
	if !found || f.At(i+1) == "[" || f.At(i+1) == "." && !f.Is(i+2, memberships+" "+partial) || f.Is(i+2, replacers) ||
		f.Has(within, memberships) && slices.ContainsFunc(c.file.forks, isTable) {
		return nil
	}
	literals := s.literals(c.file, c.value, 1)
	if len(literals) == 1 && !f.Has(within, memberships) && len(s.uses(f.At(i))) > 1 {
		return nil // a value that has other uses means something to the product
	}
	for _, k := range literals {
		if k.element = elementOf(f, i, within); k.element == 0 && k.file == c.file && holds(c.value, k.At) {
			k.element = elementOf(c.file, k.At, c.value)
		}
		if k.Kind != decisions.Constant {
			keys = append(keys, k)
		}
	}
	return keys
}

// elementOf returns the start of the element that a token is part of, in the outermost list of a range; or 0.
func elementOf(f *file, i int, within decisions.Span) (element int) {
	for ; f.Parent(i) >= within.From; i = f.Parent(i) {
		open := f.Parent(i)
		in := f.Inside(open)
		if f.At(open) != "(" || !f.EndsValue(open-1) && f.Find(in.From, in.To, ",") < in.To {
			element = f.Reach(i, ",").From
		}
	}
	return element
}

// byElement takes the keys of a test of membership, and returns a set for each member.
func byElement(keys []key) (sets [][]key) {
	var elements []int
	for _, k := range keys {
		if k.element != 0 && !slices.Contains(elements, k.element) {
			elements = append(elements, k.element)
		}
	}
	for _, element := range elements {
		sets = append(sets, slices.DeleteFunc(slices.Clone(keys), func(k key) bool {
			return k.element != 0 && k.element != element
		}))
	}
	if len(sets) == 0 {
		return [][]key{keys}
	}
	return sets
}
