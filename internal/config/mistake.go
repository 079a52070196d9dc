package config

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"github.com/pelletier/go-toml/v2"

	"github.com/plumbline-dev/plumbline/internal/report"
)

// Suggest names the choice that a word was likely meant for, or else all of them.
func Suggest(word string, choices []string) string {
	if len(choices) == 0 {
		return "there are none"
	}
	if best, near := Nearest(word, choices); near {
		return fmt.Sprintf("did you mean %q?", best)
	}
	return "choose from " + strings.Join(choices, ", ")
}

// IsNear reports whether a word could be a slip for one of some choices.
func IsNear(word string, choices []string) (near bool) {
	if len(choices) > 0 {
		_, near = Nearest(word, choices)
	}
	return near
}

// Nearest returns the one of some choices that is most like a word, and whether the word could be a slip for it.
func Nearest(word string, choices []string) (best string, near bool) {
	distance := func(choice string) int {
		return levenshtein.ComputeDistance(strings.ToLower(word), strings.ToLower(choice))
	}
	best = slices.MinFunc(choices, func(a, b string) int { return distance(a) - distance(b) })
	return best, distance(best) <= min(2, len(word)/2)
}

// explain turns the decoder's error into one with a line and a way out.
func explain(name string, text []byte, err error) error {
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		key, line, _ := locate(text, &unknown.Errors[0])
		return report.Usagef("%s:%d: unknown key %q; %s", name, line, strings.Join(key, "."), suggestKey(key))
	}
	invalid, ok := errors.AsType[*toml.DecodeError](err)
	if !ok {
		return report.Usagef("%s: %v", name, err)
	}
	key, line, written := locate(text, invalid)
	message := strings.TrimPrefix(invalid.Error(), "toml: ")
	wanted, rest := typeAt(key)
	switch {
	case strings.HasPrefix(written, "<<<<<<<"):
		message = "a merge conflict starts here; resolve it"
	case len(key) > 0 && len(rest) == 0 &&
		(strings.HasPrefix(message, "cannot ") || wanted == reflect.TypeFor[toml.LocalDate]()):
		message = fmt.Sprintf("%s must be %s", key[len(key)-1], formOf(key[len(key)-1], wanted))
	case strings.ContainsAny(written, "“”‘’"):
		message += `; write straight quotes, as in "text"`
	case strings.ContainsAny(written, "\u00a0\u200b\u3000"):
		message = "this line holds a space that is not a plain one, as pasting leaves; type it again"
	case strings.Contains(written, `\`):
		message += "; a backslash needs single quotes, as in 'a\\b'"
	case strings.Contains(message, "already"):
		message += "; give each key once, and start each entry with its own [[heading]]"
	default:
		message += `; a line is [[heading]], or key = "text" with a quote at each end`
	}
	return report.Usagef("%s:%d: %s", name, line, message)
}

// locate returns the whole key of an error, and its line by number and as it is written.
func locate(text []byte, err *toml.DecodeError) (key []string, line int, written string) {
	line, _ = err.Position()
	lines := bytes.Split(text, []byte("\n"))
	key, written = err.Key(), string(lines[min(max(line, 1), len(lines))-1])
	// The decoder leaves the name of an inline table out.
	if parts := inlineTable.FindStringSubmatch(written); parts != nil && len(key) > 0 && !slices.Contains(key, parts[1]) {
		key = slices.Insert(slices.Clone(key), len(key)-1, parts[1])
	}
	return key, line, written
}

var inlineTable = regexp.MustCompile(`^\s*(\w+)\s*=\s*\{`)

// keysOf returns the keys of a table, and their types.
func keysOf(t reflect.Type) (keys []string, types []reflect.Type) {
	if t.Kind() == reflect.Slice {
		t = t.Elem()
	}
	if t.Kind() != reflect.Struct {
		return nil, nil
	}
	for field := range t.Fields() {
		if key := field.Tag.Get("toml"); key != "" && key != "-" {
			if field.Type.Kind() == reflect.Pointer {
				field.Type = field.Type.Elem()
			}
			keys, types = append(keys, key), append(types, field.Type)
		}
	}
	return keys, types
}

// typeAt follows a key into the config, as far as it is known.
func typeAt(key []string) (t reflect.Type, rest []string) {
	for t = reflect.TypeFor[Config](); len(key) > 0; key = key[1:] {
		keys, types := keysOf(t)
		at := slices.Index(keys, key[0])
		if at < 0 {
			break
		}
		t = types[at]
	}
	return t, key
}

func suggestKey(key []string) string {
	t, rest := typeAt(key)
	keys, types := keysOf(t)
	if len(rest) == 0 {
		return "remove it"
	}
	if len(rest) == len(key) && len(key) == 1 {
		var tables []string
		for i, table := range keys {
			if inner, _ := keysOf(types[i]); slices.Contains(inner, key[0]) {
				tables = append(tables, headingOf(table, types[i]))
			}
		}
		if len(tables) > 0 {
			return "put it below a heading: " + strings.Join(tables, ", ")
		}
	}
	return Suggest(rest[0], keys)
}

func headingOf(key string, t reflect.Type) string {
	if t.Kind() == reflect.Slice {
		return "[[" + key + "]]"
	}
	return "[" + key + "]"
}

func formOf(key string, t reflect.Type) string {
	switch kind := t.Kind(); {
	case t == reflect.TypeFor[toml.LocalDate]():
		return "a date, such as 2027-03-01"
	case kind == reflect.String:
		return "text in quotes"
	case kind == reflect.Int:
		return "a whole number, with no quotes"
	case kind == reflect.Bool:
		return "true or false, with no quotes"
	case kind == reflect.Slice && t.Elem().Kind() == reflect.String:
		return `a list of texts, such as ["a", "b"]`
	case kind == reflect.Slice:
		return "a heading in double brackets, " + headingOf(key, t)
	}
	return `one table, such as { key = "text" }`
}
