package secret

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/shell"

	"github.com/plumbline-dev/plumbline/internal/report"
)

// A role says what a field holds, and so how it is blanked.
type role int

const (
	prose    role = iota
	own           // an id, one of Plumbline's words, or the user's source: it stays as it is
	location      // a path, which stays too
	testName
	command
	argument // one word of a command
)

// roles goes by a field's name in JSON. Whatever is not listed is prose, so a new field is blanked by default.
var roles = func() map[string]role {
	all := map[string]role{}
	for r, names := range map[role]string{
		own: `- id kind code level command verdict status why operator stage tree base plan commit key outcome
			standing log last_passed branch check definition reviewer reviewers probe test edit
			sources edits original replacement diff function claim input patch`,
		location: "file package failed_at test_file wrote",
		testName: "name tests killed_by pinned_by red failing catching",
		command:  "repro bisect",
		argument: "flags selection",
	} {
		for _, name := range strings.Fields(names) {
			all[name] = r
		}
	}
	return all
}()

// Fields blanks, in place, all the text of a report or a receipt that may quote a program's output.
func Fields[T any](s *Set, record *T) {
	seen := map[role]map[string]bool{location: {}, testName: {}}
	eachText(reflect.ValueOf(record), prose, func(r role, text string) string {
		if seen[r] != nil {
			seen[r][text] = true
		}
		return text
	})
	s = s.without(seen[location], seen[testName])
	names, done := s.names(seen[testName]), map[string]string{}
	eachText(reflect.ValueOf(record), prose, func(r role, text string) string {
		switch r {
		case location:
			return text
		case testName:
			return names[text]
		case command:
			return s.command(text)
		case argument:
			return s.argument("", text)
		}
		if _, ok := done[text]; !ok {
			done[text] = s.Blank(text)
		}
		return done[text]
	})
}

// eachText replaces every string that is not Plumbline's own. It visits each once, though two lists may share it.
func eachText(root reflect.Value, r role, change func(role, string) string) {
	visited := map[*string]bool{}
	var walk func(reflect.Value, role)
	walk = func(v reflect.Value, r role) {
		switch v.Kind() {
		case reflect.String:
			if v.Len() == 0 || !v.CanSet() || visited[(*string)(v.Addr().UnsafePointer())] {
				return
			} else if text := change(r, v.String()); text != v.String() {
				v.SetString(text)
				visited[(*string)(v.Addr().UnsafePointer())] = true
			}
		case reflect.Pointer:
			walk(v.Elem(), r)
		case reflect.Slice:
			for i := range v.Len() {
				walk(v.Index(i), r)
			}
		case reflect.Struct:
			for i, r := range rolesOf(v.Type()) {
				if r != own {
					walk(v.Field(i), r)
				}
			}
		}
	}
	walk(root, r)
}

var knownRoles sync.Map // from a struct's type to the role of each field

func rolesOf(of reflect.Type) (list []role) {
	if known, ok := knownRoles.Load(of); ok {
		return known.([]role)
	}
	for field := range of.Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		list = append(list, roles[name])
	}
	knownRoles.Store(of, list)
	return list
}

// without leaves out the values that are part of a path, or a word that names a check or a probe. They are
// public in the project, and a report needs them.
func (s *Set) without(paths, names map[string]bool) *Set {
	kept := slices.DeleteFunc(slices.Clone(s.values), func(v value) bool {
		for path := range paths {
			if strings.Contains(path, v.text) {
				return true
			}
		}
		return v.word && names[v.text]
	})
	if len(kept) == len(s.values) {
		return s
	}
	return setOf(kept)
}

// names blanks some tests' names, and numbers those that would then be alike.
func (s *Set) names(all map[string]bool) map[string]string {
	blanked, count := map[string]string{}, map[string]int{}
	for _, name := range slices.Sorted(maps.Keys(all)) {
		short := s.Name(name)
		count[short]++
		if count[short] > 1 && short != name {
			short += fmt.Sprint(" #", count[short])
		}
		blanked[name] = short
	}
	return blanked
}

// patternFlags take a pattern of tests.
var patternFlags = []string{"--run", "--skip", "--tests"}

// command blanks a command line so that it still runs: a pattern matches anything in a secret's place, and any other
// word takes it from its variable.
func (s *Set) command(line string) string {
	if len(s.inName(line)) == 0 {
		return line
	}
	words, err := shell.Fields(line, nil)
	if err != nil {
		return s.Blank(line)
	}
	quoted, previous := make([]string, len(words)), ""
	for i, word := range words {
		quoted[i] = report.ShellWord(s.argument(previous, word))
		for _, v := range s.values {
			if v.whole && strings.Contains(word, v.text) { // a pattern has no label by now
				quoted[i] = strings.ReplaceAll(quoted[i], v.label(), `'"$`+v.variable+`"'`)
			}
		}
		previous = word
	}
	return strings.Join(quoted, " ")
}

func isPattern(previous, word string) bool {
	flag, _, joined := strings.Cut(word, "=")
	return slices.Contains(patternFlags, previous) && !strings.HasPrefix(word, "--") ||
		joined && slices.Contains(patternFlags, flag)
}

// argument blanks one word of a command, given the word before it.
func (s *Set) argument(previous, word string) string {
	spans := s.inName(word)
	if !isPattern(previous, word) {
		// A mere word may be the name of a check or of a folder.
		isName := func(at span) bool { return at.of != nil && at.of.word && at.of.text == word }
		return replace(word, slices.DeleteFunc(spans, isName))
	}
	for i := range spans {
		before := word[:spans[i].start]
		backslashes := len(before) - len(strings.TrimRight(before, `\`))
		spans[i].start -= backslashes % 2 // an odd one escapes the secret's first byte
		spans[i].label = ".*"
	}
	return replace(word, merged(spans))
}
