package lang

// This file finds the results that may depend on when and where a test runs, which no test should pin.

import (
	"regexp"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
)

// OtherSurroundings are the variables of two machines that are unlike each other, and unlike most.
var OtherSurroundings = [][]string{
	{"TZ=Pacific/Pago_Pago", "LC_ALL=C", "PYTHONHASHSEED=1"},
	{"TZ=Pacific/Chatham", "LANG=de_DE.UTF-8", "LC_ALL=de_DE.UTF-8", "PYTHONHASHSEED=2"},
}

var (
	// VariableWords matches the names through which code reads the environment's variables.
	VariableWords = regexp.MustCompile(`^(Getenv|LookupEnv|Environ|ExpandEnv|getenv|environ|expandvars|env)$`)
	// SurroundingsWords matches those, and the names through which it reads the clock or asks about the machine.
	SurroundingsWords = regexp.MustCompile(VariableWords.String() + `|^(Now|Since|Until|now|utcnow|today|Date|` +
		`strftime|localtime|gmtime|ctime|asctime|time_ns|ModTime|st_mtime|mtime|` +
		`(?i:(get)?hostname)|getfqdn|uname|platform|arch|GOOS|GOARCH|NumCPU|GOMAXPROCS|cpu_count|cpus|` +
		`availableParallelism|getuser|getlogin|userInfo|(?i:get[eu]*[ug]id)|UserHomeDir|homedir|expanduser|` +
		`version_info|Getwd|getcwd|cwd|LookPath|which)$`)
)

// Reads reports whether some code has a word that matches, itself or in what it uses from the product files in dir.
// Reading a field that is set on a line with such a word counts too.
func Reads(tree *layout.Layout, words *regexp.Regexp, dir string, code ...*source.Decl) bool {
	named, set := map[string][]*source.Decl{}, map[string]bool{}
	for _, file := range tree.In(dir) {
		if Of(file) == nil || tree.RoleOf(file) != layout.Production {
			continue
		}
		f := tree.Source(file)
		for d := range f.Root.All() {
			names := d.Binds
			if d.Func { // a method binds its type's name too
				names = []string{d.Short()}
			}
			for _, name := range names {
				if d.Role == source.Named && len(d.Children) == 0 {
					named[name] = append(named[name], d)
				}
			}
		}
		for i := range f.Tokens {
			if hasWord(f, i, words) {
				set[fieldSetBefore(f, i)] = true
			}
		}
	}
	for code = slices.Clone(code); len(code) > 0; code = code[1:] {
		f, own := code[0].File, code[0].Own()
		for i := own.From; i < own.To && code[0].Role != source.Import; i++ {
			if hasWord(f, i, words) || set[f.At(i)] && f.At(i-1) == "." && f.At(i+1) != "=" {
				return true
			} else if f.IsWord(i) {
				code = append(code, named[f.At(i)]...)
				delete(named, f.At(i))
			}
		}
	}
	return false
}

func hasWord(f *source.File, i int, words *regexp.Regexp) bool {
	if word := f.At(i); word == "time" && words == SurroundingsWords { // as a package, it also has durations
		return f.At(i+1) == "("
	} else if word == "env" { // many have a parameter of that name
		return f.At(i-2) == "process" || f.At(i-2) == "meta"
	}
	return f.IsWord(i) && words.MatchString(f.At(i))
}

// fieldSetBefore returns the nearest name before a token, on its line, that "=" or ":" follows; or "".
func fieldSetBefore(f *source.File, i int) string {
	for at := i - 1; at > 0 && f.Tokens[at].Line == f.Tokens[i].Line && i-at < 40; at-- {
		if (f.At(at) == "=" || f.At(at) == ":") && f.IsWord(at-1) {
			return f.At(at - 1)
		}
	}
	return ""
}
