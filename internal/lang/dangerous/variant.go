package dangerous

import (
	"bytes"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
)

// lastTree holds the analysis of the working tree, which all the variants of a command share.
var lastTree struct {
	sync.Mutex
	analysis *Map
}

func analyzeOnce(tree *layout.Layout) *Map {
	lastTree.Lock()
	defer lastTree.Unlock()
	if lastTree.analysis == nil || lastTree.analysis.layout != tree {
		lastTree.analysis = Analyze(tree)
	}
	return lastTree.analysis
}

// OfVariant returns the first risk of running a variant of the working tree: that of a declaration which differs,
// as it is on either side. A file that is not code has the risk of the code that names it.
func OfVariant(tree *layout.Layout, v layout.Variant) (Risk, bool) {
	files := slices.DeleteFunc(slices.Sorted(maps.Keys(v)), func(name string) bool {
		return bytes.Equal(v[name], tree.Text(name))
	})
	if len(files) == 0 {
		return Risk{}, false
	}
	before, after := analyzeOnce(tree), Analyze(tree.With(v))
	for _, name := range files {
		var suspects []*unit
		if language := source.LanguageOf(name); tables[language] != nil {
			suspects = slices.Concat(after.differing(before, name), before.differing(after, name))
		} else if r, found := ofOtherLanguage(after.layout.Source(name)); found {
			return r, true
		} else {
			suspects = slices.Concat(after.naming(name), before.naming(name))
		}
		if r, found := firstRisk(suspects); found {
			return r, true
		}
	}
	return Risk{}, false
}

// differing returns the units of a file that another version lacks, and those that run when it loads a module
// that the other does not.
func (m *Map) differing(other *Map, name string) (units []*unit) {
	f, counterpart := m.files[name], other.files[name]
	if f == nil {
		return nil
	} else if counterpart == nil {
		counterpart = &file{}
	}
	has := map[string]int{}
	for _, u := range counterpart.units {
		has[u.fingerprint()]++
	}
	for _, u := range f.units {
		key := u.fingerprint()
		has[key]--
		if has[key] < 0 {
			units = append(units, u)
		}
	}
	for _, module := range f.imported {
		if !slices.ContainsFunc(counterpart.imported, func(old *file) bool { return old.Path == module.Path }) {
			quiet := func(u *unit) bool { return !u.riskyOnImport() }
			units = append(units, slices.DeleteFunc(slices.Clone(module.units), quiet)...)
		}
	}
	return units
}

// fingerprint is equal for two units of the same tokens, whose imported names stand for the same things.
func (u *unit) fingerprint() string {
	var text strings.Builder
	fmt.Fprint(&text, u.class, " ", source.Key(u.file.Tokens[u.From:u.To]), u.file.bindings[star])
	for _, x := range u.uses {
		fmt.Fprint(&text, u.file.bindings[x.root()])
	}
	return text.String()
}

// riskyOnImport reports whether it makes a risky call when its module is imported.
func (u *unit) riskyOnImport() bool {
	runs := u.isVariable() && !u.holdsFunction || u.file.Language == source.Go && u.decl.Name == "init"
	return runs && u.reaches != nil && u.reaches.route == byCall && !slices.ContainsFunc(u.uses, func(x *use) bool {
		return x.root() == "__name__" || x.root() == "require" && x.last() == "main"
	})
}

// naming returns the units that have a file's name in a string, or else its folder's.
func (m *Map) naming(name string) (units []*unit) {
	for _, part := range []string{path.Base(name), path.Base(path.Dir(name))} {
		names := layout.Names(part)
		isFile := func(b binding) bool { return path.Base(b.module) == part }
		for _, u := range m.units {
			// As in: import settings from "./settings.json"
			imports := func(x *use) bool { return slices.ContainsFunc(u.file.bindings[x.root()], isFile) }
			if slices.ContainsFunc(u.file.Tokens[u.From:u.To], names) || slices.ContainsFunc(u.uses, imports) {
				units = append(units, u)
			}
		}
		if len(units) > 0 {
			break
		}
	}
	return units
}

var riskyWord = regexp.MustCompile(`^(?i:rm|rm_rf?|rmdir|rmtree|unlink|remove(_\w+)?|delete|deleteIfExists|mv|` +
	`rename|truncate|kill|killall|pkill|destroy|exec\w{0,3}|spawn|popen|fork|fopen)$|` +
	`^(system|ProcessBuilder|Command|FileWriter|FileOutputStream)$`)

// ofOtherLanguage judges code that has no outline by its words. Any line of a shell script can start a process.
func ofOtherLanguage(f *source.File) (Risk, bool) {
	if f == nil || f.Language == source.Data {
		return Risk{}, false
	}
	for _, t := range f.Tokens {
		if t.Kind == source.Word && riskyWord.MatchString(t.Text) {
			return Risk{Code: f.Path, Call: Call{t.Text, f.Path, t.Line}}, true
		}
	}
	if among(path.Ext(f.Path), ".sh .bash .bats") && len(f.Tokens) > 0 {
		return Risk{Code: f.Path, Call: Call{"any program", f.Path, f.Tokens[0].Line}}, true
	}
	return Risk{}, false
}
