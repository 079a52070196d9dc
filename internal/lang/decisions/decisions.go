package decisions

import (
	"slices"

	"github.com/plumbline-dev/plumbline/internal/lang/source"
)

// A Fork is a place where code gives one answer if something holds.
type Fork struct {
	If   Span // a condition, the labels of a case, or the key of an entry
	Then Span // it is empty where the condition is itself the answer
	Else Span // what runs otherwise, where that is known
	// Subject is what the labels of a case are compared with.
	Subject Span
	// Table is shared by the cases of one switch and the entries of one table. It is 0 for any other fork.
	Table int
	Entry bool // it is data, which other code looks up
	Case  bool
}

// operandEnds are the tokens that an operand of a conditional expression stops at.
const operandEnds = ", : = := += => ? return yield lambda if else for"

// Forks returns those that start on some lines, outer ones first.
func (f *File) Forks(onLine func(int) bool) (all []Fork) {
	covered := 0 // the end of the last condition
	for i, t := range f.Tokens {
		if t.OfType || f.At(i-1) == "." && f.IsWord(i) && !f.Is(i, comparers) {
			continue
		}
		var found []Fork
		switch {
		case f.Is(i, "if elif"):
			found = f.ifAt(i)
		case t.Text == "?" && f.Language == source.Script && f.EndsValue(i-1):
			found = f.ternaryAt(i)
		case t.Text == "case":
			found = f.caseAt(i)
		case f.Opens(i):
			found = f.entriesAt(i)
		case i >= covered && f.Is(i, comparers):
			found = f.comparisonAt(i)
		}
		for _, fork := range found {
			if fork.If.From >= fork.If.To || fork.If.To > len(f.Tokens) {
				continue
			}
			isOn := false
			for line := f.Tokens[fork.If.From].Line; line <= f.Tokens[fork.If.To-1].Line; line++ {
				isOn = isOn || onLine(line)
			}
			if !fork.Entry {
				covered = max(covered, fork.If.To)
			}
			if isOn {
				all = append(all, fork)
			}
		}
	}
	return all
}

// comparers show that an expression outside any if is a condition.
const comparers = "== === != !== in startswith endswith startsWith endsWith includes has test match fullmatch " +
	"HasPrefix HasSuffix Contains Equal EqualFold DeepEqual MatchString replace replaceAll Replace ReplaceAll " +
	"TrimPrefix TrimSuffix CutPrefix CutSuffix removeprefix removesuffix"

func (f *File) comparisonAt(i int) []Fork {
	cond := f.Reach(i, operandEnds)
	for open := f.parent[i]; f.At(open) == "(" && !f.EndsValue(open-1); open = f.parent[open] {
		cond = f.Reach(open, operandEnds)
	}
	if f.Is(cond.To, "? if") || f.At(cond.From-1) == "for" {
		return nil
	}
	return []Fork{{If: cond}}
}

func (f *File) ifAt(i int) []Fork {
	if f.Language == source.Python {
		return f.pythonIfAt(i)
	}
	fork, body := Fork{}, f.Next(min(i+1, len(f.Tokens)-1))
	if f.Language == source.Go {
		body = f.goBlock(i)
		fork.If = Span{From: i + 1, To: body}
		if last := f.parent[body-1]; f.closes(body - 1) { // leave out any statement before the condition
			fork.If.From = max(i+1, f.Reach(last, "").From)
		} else {
			fork.If.From = max(i+1, f.Reach(body-1, "").From)
		}
	} else if f.At(i+1) == "(" {
		fork.If = f.Inside(i + 1)
	}
	if body >= len(f.Tokens) {
		return nil
	}
	fork.Then = Span{From: body, To: f.Reach(body, "else").To}
	if f.At(body) == "{" {
		fork.Then.To = f.Next(body)
	}
	if fork.Else = (Span{From: fork.Then.To, To: len(f.Tokens)}); f.parent[i] >= 0 {
		fork.Else.To = f.Inside(f.parent[i]).To
	}
	return []Fork{fork}
}

// goBlock returns the brace that ends the head of an if or a switch, past those of any composite literals.
func (f *File) goBlock(i int) int {
	open := f.Find(i, len(f.Tokens), "{")
	for open < len(f.Tokens) && f.Is(f.Next(open), "{ && || == != [ .") && !f.startsStatement(f.Next(open)) {
		open = f.Find(f.Next(open), len(f.Tokens), "{")
	}
	return open
}

func (f *File) pythonIfAt(i int) []Fork {
	if !f.startsStatement(i) {
		fork := Fork{If: Span{From: i + 1, To: f.Reach(i, "else , for").To}}
		if f.At(fork.If.To) == "else" {
			fork.Then = Span{From: f.Reach(i, operandEnds).From, To: i}
			fork.Else = f.Reach(fork.If.To+1, operandEnds)
		}
		return []Fork{fork}
	}
	colon := f.Find(i, len(f.Tokens), ":")
	then := f.suite(colon+1, f.depth(i)+1)
	return []Fork{{If: Span{From: i + 1, To: colon}, Then: then, Else: f.suite(then.To, f.depth(i))}}
}

func (f *File) ternaryAt(i int) []Fork {
	then := f.Reach(i+1, operandEnds)
	fork := Fork{If: Span{From: f.Reach(i, operandEnds).From, To: i}, Then: then}
	if f.At(then.To) == ":" {
		fork.Else = f.Reach(then.To+1, operandEnds)
	}
	return []Fork{fork}
}

func (f *File) caseAt(i int) []Fork {
	end := f.Reach(i, "").To
	colon := f.Find(i, end, ":")
	if colon == end {
		return nil
	}
	fork := Fork{If: Span{From: i + 1, To: colon}, Case: true}
	if f.Language == source.Python {
		head := i
		for head > 0 && (f.At(head) != "match" || !f.startsStatement(head) || f.depth(head) >= f.depth(i)) {
			head--
		}
		fork.Table, fork.Subject, fork.Then = head, f.Reach(head, ""), f.suite(colon+1, f.depth(i)+1)
		return []Fork{fork}
	}
	if fork.Table = f.parent[i]; fork.Table < 0 {
		return nil
	}
	last := f.Inside(fork.Table).To
	for f.Language == source.Script && f.At(colon+1) == "case" { // it falls through
		colon = f.Find(colon+1, last, ":")
	}
	fork.Subject = Span{From: f.Reach(fork.Table, "").From, To: fork.Table}
	fork.Then = Span{From: colon + 1, To: f.Find(colon+1, last, "case", "default")}
	return []Fork{fork}
}

// mostCells tells some arguments and an answer from a row of a matrix.
const mostCells = 5

// entriesAt reads {key: answer}, [(key, answer)] and table[key] = answer.
func (f *File) entriesAt(open int) (entries []Fork) {
	in := f.Inside(open)
	if f.At(open) == "[" && f.EndsValue(open-1) && f.At(in.To+1) == "=" {
		return []Fork{{If: in, Then: f.Reach(in.To+2, "="), Table: open, Entry: true}}
	} else if f.Is(in.From, "case default") {
		return nil
	}
	for _, element := range f.Split(in.From, in.To) {
		colon := f.Find(element.From, element.To, ":")
		entry := Fork{Table: open, Entry: true}
		if isCall := f.At(open) == "(" && f.EndsValue(open-1); f.Opens(element.From) && !isCall &&
			f.Next(element.From) == element.To {
			row := f.Inside(element.From)
			if cells := f.Split(row.From, row.To); len(cells) > 1 && len(cells) <= mostCells {
				entry.Then = cells[len(cells)-1]
				entry.If = Span{From: row.From, To: entry.Then.From - 1}
			}
		} else if f.At(open) == "{" && colon < element.To && (!f.IsWord(element.From) || f.Language != source.Script) &&
			!f.Is(element.From, keywords) && f.Reach(element.From, "").To >= element.To {
			entry.If, entry.Then = Span{From: element.From, To: colon}, Span{From: colon + 1, To: element.To}
		}
		entries = append(entries, entry)
	}
	return entries
}

// An Alternative is a part of a condition that is enough to decide it.
type Alternative struct {
	Span
	Negated bool // it says what something is not, so that the value which it names leads to the fork's Else
}

// Alternatives returns those of a fork.
func (f *File) Alternatives(fork Fork) (all []Alternative) {
	if fork.Entry {
		return []Alternative{{Span: fork.If}}
	}
	or := "|| or ,"
	if fork.Case && f.Language == source.Python {
		or = "| or"
	}
	isPositive := func(s Span) bool { return !f.IsNegative(s) }
	for _, part := range f.Cut(fork.If, or) {
		if slices.ContainsFunc(f.Cut(part, "&& and || or"), isPositive) {
			all = append(all, Alternative{part, false})
		}
	}
	for _, part := range f.Cut(fork.If, "&& and") {
		if !slices.ContainsFunc(f.Cut(part, "|| or"), isPositive) {
			all = append(all, Alternative{part, true})
		}
	}
	return all
}

// IsNegative reports whether a comparison says what something is not.
func (f *File) IsNegative(s Span) bool {
	return f.At(s.From) == "!" || f.Find(s.From, s.To, "!=", "!==", "not") < s.To
}
