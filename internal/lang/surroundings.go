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
	// variableWords matches the names through which code reads the environment's variables.
	variableWords = regexp.MustCompile(`^(Getenv|LookupEnv|Environ|ExpandEnv|getenv|environ|expandvars)$`)
	// machineWords matches those through which it reads the clock or asks about the machine.
	machineWords = regexp.MustCompile(`^(Now|Since|Until|now|utcnow|today|Date|` +
		`strftime|localtime|gmtime|ctime|asctime|time_ns|ModTime|st_mtime|mtime|` +
		`(?i:(get)?hostname)|getfqdn|uname|platform|arch|GOOS|GOARCH|NumCPU|GOMAXPROCS|cpu_count|cpus|` +
		`availableParallelism|getuser|getlogin|userInfo|(?i:get[eu]*[ug]id)|UserHomeDir|homedir|expanduser|` +
		`version_info|Getwd|getcwd|cwd|LookPath|which)$`)
)

// Surroundings is a set of things outside a call that its results may depend on.
type Surroundings int

const (
	Variables Surroundings = 1 << iota // of the environment
	Machine                            // its clock, its name, its user and the like
	Counter                            // a variable of a module or a class that counts across calls, and so across tests
)

// A FolderIndex knows the product code of one folder.
type FolderIndex struct {
	named    map[string][]*source.Decl
	fields   map[string]Surroundings // what is read on the lines that set each
	counters map[string]bool
}

// IndexFolder reads the product files of a folder.
func IndexFolder(tree *layout.Layout, dir string) *FolderIndex {
	x := &FolderIndex{named: map[string][]*source.Decl{}, fields: map[string]Surroundings{}, counters: map[string]bool{}}
	var files []*source.File
	global := map[string]bool{"cls": true}
	for _, file := range tree.In(dir) {
		if Of(file) == nil || tree.RoleOf(file) != layout.Production {
			continue
		}
		f := tree.Source(file)
		files = append(files, f)
		for d := range f.Root.All() {
			names := d.Binds
			if d.Func { // a method binds its type's name too
				names = []string{d.Short()}
			}
			for _, name := range names {
				global[name] = global[name] || d.Parent == f.Root && d.Role == source.Named && !d.Func
				if d.Role == source.Named && len(d.Children) == 0 {
					x.named[name] = append(x.named[name], d)
				}
			}
		}
	}
	for _, f := range files {
		for i := range f.Tokens {
			if isCounted(f, i) && (f.At(i-1) == "." && global[f.At(i-2)] || f.At(i-1) != "." && global[f.At(i)]) {
				x.counters[f.At(i)] = true
			}
		}
	}
	for _, f := range files {
		for i := range f.Tokens {
			if read := x.readAt(f, i); read != 0 {
				x.fields[fieldSetBefore(f, i)] |= read
			}
		}
	}
	return x
}

// Reads returns what some code reads, to judge by its names: itself, or through the folder's declarations and fields.
func (x *FolderIndex) Reads(code ...*source.Decl) (read Surroundings) {
	followed := map[string]bool{}
	for code = slices.Clone(code); len(code) > 0; code = code[1:] {
		f, own := code[0].File, code[0].Own()
		for i := own.From; i < own.To && code[0].Role != source.Import; i++ {
			word := f.At(i)
			if read |= x.readAt(f, i); f.At(i-1) == "." && f.At(i+1) != "=" {
				read |= x.fields[word]
			}
			if f.IsWord(i) && !followed[word] {
				code, followed[word] = append(code, x.named[word]...), true
			}
		}
	}
	return read
}

// Field returns what is read where a field is set.
func (x *FolderIndex) Field(name string) Surroundings { return x.fields[name] }

// isCounted reports whether the name at a token is counted up there.
func isCounted(f *source.File, i int) bool {
	isTaken := f.At(i-2) == "next" && f.At(i-1) == "(" && f.At(i+1) == ")"
	return f.IsWord(i) && (f.At(i+1) == "++" || f.At(i+1) == "+=" || f.At(i-1) == "++" || isTaken)
}

// readAt returns what the name at a token reads.
func (x *FolderIndex) readAt(f *source.File, i int) Surroundings {
	switch word := f.At(i); {
	case !f.IsWord(i):
	case word == "env" && (f.At(i-2) == "process" || f.At(i-2) == "meta"), variableWords.MatchString(word):
		return Variables
	case word == "time" && f.At(i+1) == "(", machineWords.MatchString(word): // as a package, time also has durations
		return Machine
	case x.counters[word]:
		return Counter
	}
	return 0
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
