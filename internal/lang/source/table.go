package source

import (
	"regexp"
	"slices"
)

var (
	tableName    = regexp.MustCompile(`(?i)(cases|tests|table|rows)$`)
	expectedName = regexp.MustCompile(`(?i)^(want|expect)`)
	checkWord    = regexp.MustCompile(`^(Errorf?|Fatalf?|Fail|FailNow|Run|assert\w*|require|expect\w*|raises|warns)$`)
)

// findRows notes the rows of each table of cases: a literal that is looped over or parametrises a test.
func (f *File) findRows() {
	looped := map[string]bool{}
	isFor := func(t Token) bool { return t.Text == "for" }
	var starts []int
	for i := range f.Tokens {
		switch word := f.At(i); {
		case word == "range" && f.Language == Go, word == "of" && f.Language == Script,
			word == "in" && f.Language == Python && slices.ContainsFunc(f.Tokens[max(0, i-12):i], isFor):
			starts = append(starts, i+1)
		case among(word, "each for") && f.At(i-1) == "." && f.At(i+1) == "(":
			starts = append(starts, i+2)
		case word == "parametrize" && f.At(i+1) == "(":
			starts = append(starts, f.Find(i+2, f.Next(i+1), ",")+1)
		case word == "forEach":
			looped[f.At(i-2)] = true
		}
	}
	for _, start := range starts {
		looped[f.At(start)] = true
	}
	for i := range f.Tokens {
		name := f.At(i)
		if f.Binds(i) && (looped[name] || tableName.MatchString(name)) && !expectedName.MatchString(name) {
			end := min(i+20, len(f.Tokens))
			if equals := f.Find(i, end, "=", ":="); equals < end && !f.stopsWithin(i, equals) {
				starts = append(starts, equals+1)
			}
		}
	}
	for _, start := range starts {
		if open := f.literalAt(start); open > 0 {
			f.rows = append(f.rows, f.Split(open+1, f.Next(open)-1)...)
		}
	}
	slices.SortFunc(f.rows, func(a, b Span) int { return a.From - b.From })
	f.rows = slices.Compact(f.rows)
}

// stopsWithin reports whether a statement ends between two tokens, outside brackets.
func (f *File) stopsWithin(from, to int) bool {
	for i := f.Next(from); i <= to; i = f.Next(i) {
		if f.Tokens[i].afterStop || f.Tokens[i].Kind == Indent {
			return true
		}
	}
	return false
}

// literalAt returns the bracket that opens the elements of a list or map that starts at an index, or 0.
func (f *File) literalAt(i int) int {
	if f.Language != Go {
		if opens(f.At(i)) {
			return i
		}
		return 0
	}
	if !among(f.At(i), "[ map") {
		return 0
	}
	for ; i < len(f.Tokens) && !f.Tokens[i].afterStop; i = f.Next(i) {
		if f.At(i) == "{" && !among(f.At(i-1), "struct interface") {
			return i
		}
	}
	return 0
}

// Rows returns those of the tables of cases among a declaration's own tokens, in order. None lies inside another.
func (d *Decl) Rows() (rows []Span) {
	at := d.Own().From
	for _, row := range d.File.rows {
		if row.From >= at && row.To <= d.Own().To {
			rows, at = append(rows, row), row.To
		}
	}
	return rows
}

// Table parts a declaration's own tokens into the rows of its tables of cases, as keys, and the rest.
func (d *Decl) Table() (rows []string, rest []Token) {
	f, own := d.File, d.Own()
	at := own.From
	for _, row := range d.Rows() {
		rows, rest = append(rows, Key(f.Tokens[row.From:row.To])), append(rest, f.Tokens[at:row.From]...)
		if at = row.To; f.At(at) == "," && at < own.To {
			at++
		}
	}
	return rows, append(rest, f.Tokens[at:own.To]...)
}

// Checks counts the places in a declaration that look like an assertion, or in Go like the call of a helper.
func (d *Decl) Checks() (n int) {
	f := d.File
	for i := max(d.Body, d.From); i < d.To; i++ {
		switch {
		case f.Language != Go && f.IsWord(i) && checkWord.MatchString(f.At(i)),
			f.Language == Go && among(f.At(i-2), "t tb tt s") && checkWord.MatchString(f.At(i)),
			f.Language == Go && among(f.At(i), "So Expect Ω Eventually Consistently Entry") && f.At(i+1) == "(",
			f.Language == Go && f.At(i-2) == "c" && among(f.At(i), "Assert Check"),
			f.Language == Go && f.At(i) == "t" && f.At(i-1) == "(" && f.At(i+1) == ",":
			n++
		}
	}
	return n
}
