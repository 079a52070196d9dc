package specialcase

import (
	"slices"

	"github.com/plumbline-dev/plumbline/internal/lang/decisions"
)

// A constant is the value that the change gives a name, with no variable in it.
type constant struct {
	file  *file
	value decisions.Span // empty if the name turns out to be a variable
	scope decisions.Span // the body of the function that it is local to, if any
}

func (s *search) addConstants(f *file) {
	for i := 1; i < len(f.Tokens)-1; i++ {
		if !f.Is(i, "= := += -= ++ --") || !f.isNew(i) || f.Tokens[i].OfType {
			continue
		}
		target, function := f.Target(i), f.Function(i)
		if f.At(f.Parent(i)) == "(" && function.Name != "" { // it names an argument
			continue
		}
		c := constant{file: f, value: decisions.Span{From: i + 1, To: f.Reach(i, ",").To}}
		if f.IsLocal(f.At(target), function) {
			c.scope = function.Body
		}
		varies := slices.ContainsFunc(f.Names(c.value), func(used string) bool { return f.IsLocal(used, function) })
		isUnit := f.Find(c.value.From, c.value.To, "*", "/", "<<", "**") < c.value.To
		if varies || isUnit || !f.Is(i, "= :=") || f.Has(c.value, "=> func function lambda for") {
			c.value = decisions.Span{}
		}
		s.constants[f.At(target)] = append(s.constants[f.At(target)], c)
	}
}

// firstValue returns the first of the values that the change gives the name at a token, and how many there are.
func (s *search) firstValue(f *file, i int) (first constant, count int) {
	all := s.constants[f.At(i)]
	isLocal := len(all) > 0 && f.At(i-1) != "." && f.IsLocal(f.At(i), f.Function(i))
	for _, c := range all {
		if isLocal && c.file == f && holds(c.scope, i) || !isLocal && c.scope.To == 0 {
			if count++; count == 1 {
				first = c
			}
		}
	}
	return first, count
}

// constantAt returns the constant that a token names.
func (s *search) constantAt(f *file, i int) (_ constant, found bool) {
	c, count := s.firstValue(f, i)
	return c, count == 1 && c.value.To > 0 && !f.Is(i+1, "( = :=") && !slices.Contains(f.Function(i).Inputs, f.At(i))
}

// deepest is the depth at which [search.literals] follows no name.
const deepest = 2

// literals returns those of a range, and those of the constants that it names.
func (s *search) literals(f *file, span decisions.Span, depth int) (keys []key) {
	for i := span.From; i < span.To; i++ {
		if literal, found := f.LiteralAt(i); found {
			keys = append(keys, key{Literal: literal, file: f})
		} else if c, found := s.constantAt(f, i); found && depth < deepest {
			keys = append(keys, s.literals(c.file, c.value, depth+1)...)
		}
	}
	return keys
}
