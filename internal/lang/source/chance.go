package source

import "regexp"

// chanceWord matches the names through which chance, the clock or a race usually comes into a program.
var chanceWord = regexp.MustCompile(`(?i)^u?rand|random|shuffle|uuid|thread|concurren|multiprocess|timeout|` +
	`^(secrets|faker|hypothesis|time|now|date|datetime|hrtime|performance|asyncio|race|pid|getpid|listdir|scandir)$`)

// MayVary reports whether a file shows a sign that its code can act otherwise in each run. That includes the order of
// Go's maps and of Python's sets.
func (f *File) MayVary() bool {
	for i, t := range f.Tokens {
		isSet := func() bool { return f.At(i+1) != "}" && f.Find(i+1, f.Next(i)-1, ":", "**") == f.Next(i)-1 }
		switch {
		case t.Kind == Word && chanceWord.MatchString(t.Text),
			f.Language == Go && among(t.Text, "go select map maps"),
			f.Language == Python && (among(t.Text, "set frozenset hash") || t.Text == "{" && isSet()):
			return true
		}
	}
	return false
}
