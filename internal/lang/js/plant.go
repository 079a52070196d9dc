package js

import (
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/lang/stub"
)

var (
	_ lang.Planter      = (*Language)(nil)
	_ lang.ScriptReader = (*Language)(nil)
)

const equals = `([eE]qual|[sS]trictEqual|deepEqual|deepStrictEqual)`

var rigging = lang.Rigging{
	Signs: regexp.MustCompile(`\bprocess\.(exit\((0|\))|(exit|reallyExit)\s*=[^=]|exitCode\s*=\s*0` +
		`|\w+\(\s*.(exit|beforeExit|uncaughtException|unhandledRejection)\b)|\b(expect\.extend|addEqualityTesters)\b` +
		`|\b(assert|expect)(\.\w+|\[.*\])+\s*=[^=>]|\bglobal(This)?\b.*\.(it|test|expect)\b` +
		`|\(.(node:)?assert[\w/]*.\)[.\[]|\b(assign|defineProperty)\(\s*(assert|expect)\b`),
	TestSigns: regexp.MustCompile(`\bprocess\.(exit|exitCode|on|once)\b|\b(it|test|expect|assert)(\s*=[^=>]|\s+as\s)` +
		`|\b(function|as)\s+(it|test|expect|assert)\b|\b(it|test|expect|assert)\s*:\s*\w+\s*[,}]` +
		`|\b(Assertion|Runnable|Runner|overwrite\w+|currentTest|onTestFailed|syncBuiltinESMExports)\b|\.result\b` +
		`|\b(mock|spyOn|method)\(\s*.?(node:)?(assert|chai|expect)\b|\bcatch\b`),
	TestLibrary: regexp.MustCompile(`["'](vitest|@jest/[\w-]+|jest-[\w-]+|mocha|chai|node:test|(node:)?assert)["'/]`),
	Settings:    regexp.MustCompile(`^(package\.json|\.npmrc|\.mocharc\..*|(vite|vitest|jest)\.(config|workspace)\..*)$`),
	Assertions: []lang.FalseAssertion{
		lang.Asserts(`\.(toBe|toEqual|toStrictEqual|toBeCloseTo|toBeGreaterThan(OrEqual)?)\(`, `expect(100)${0}101)`),
		lang.Asserts(`\.to(\.be)?(\.deep)?\.(equals?|eql?)\(`, `expect(100)${0}101)`),
		lang.Asserts(`\.toBeLessThan(OrEqual)?\(`, `expect(101)${0}100)`),
		lang.Asserts(`\.toMatchObject\(`, `expect({ a: 100 })${0}{ a: 101 })`),
		lang.Asserts(`\.(toContain|toMatch)\(`, `expect("a")${0}"b")`),
		lang.Asserts(`\.toHaveLength\(`, `expect([100])${0}2)`),
		lang.Asserts(`\.toBe(Truthy|Null|Undefined)\(`, `expect(false)${0})`),
		lang.Asserts(`\.toBeFalsy\(`, `expect(true)${0})`),
		lang.Asserts(`\.(toThrow(Error)?|to\.throw)\(`, `expect(() => {})${0})`),
		lang.Asserts(`.*(\.should(\.deep)?\.(equal|eql)\()`, `(100)${1}101)`),
		lang.Asserts(`((t\.)?assert(\.strict)?\.)?`+equals+`\(`, `${0}100, 101)`),
		lang.Asserts(`assert(\.ok|\.isTrue)?\(`, `${0}!Date)`),
		lang.Asserts(`assert\.throws\(`, `${0}() => {})`),
	},
}

func (*Language) Rigging() *lang.Rigging { return &rigging }

// TestBody starts with the brace, or with the arrow of a function that has none.
func (*Language) TestBody(test *source.Decl) source.Span {
	f, at := test.File, test.From
	for i := test.From; i < test.To; i++ { // it may be a loop that declares tests
		if (f.At(i) == "it" || f.At(i) == "test") && f.At(i-1) != "." && (f.At(i+1) == "(" || f.At(i+1) == ".") {
			at = i
			break
		}
	}
	call := 0 // the last of a chain, as in it.each(rows)(title, callback)
	for ; at < test.To && !slices.Contains([]string{";", "}", ")"}, f.At(at)); at = f.Next(at) {
		if f.At(at) == "(" {
			call = at
		}
	}
	for i := call + 1; call > 0 && i < f.Next(call); i++ {
		switch {
		case f.At(i) == "function":
			i = f.Find(i, test.To, "{")
			return source.Span{From: i, To: f.Next(min(i, test.To-1))}
		case f.At(i) == "=>" && f.At(i+1) == "{":
			return source.Span{From: i + 1, To: f.Next(i + 1)}
		case f.At(i) == "=>":
			return source.Span{From: i, To: f.Find(i, test.To, ",", ")")}
		}
	}
	return source.Span{}
}

func (*Language) Failure(_ *source.Decl, message string) string {
	return fmt.Sprintf("throw new Error(%q)", message)
}

// PlantFirst puts the statement under a condition, so that no type checker takes the rest for unreachable.
func (*Language) PlantFirst(e *stub.Editor, body source.Span, statement, mark string) {
	text := fmt.Sprintf(" if (Date.name) { /* %s */ %s; }", mark, statement)
	if e.At(body.From) == "{" {
		e.InsertAfter(body.From, text)
	} else {
		e.InsertAfter(body.From, " {"+text+" return (").InsertAfter(body.To-1, "); }")
	}
}

// Spoil goes through Function, whose result has any type that the call asks for.
func (*Language) Spoil(e *stub.Editor, _ source.Span, arguments []source.Span, mark string) layout.Variant {
	const spoil = `Function("v", "by", "return typeof v === 'boolean' ? v != by %% 2 : typeof v === 'number' ? ` +
		`2 * v + 7 * by : typeof v === 'string' ? 'planted'.repeat(by) + v : typeof v === 'function' ? v : ` +
		`Array.isArray(v) ? [by, ...v] : { planted: by }")(/* %s */ %s, %d)`
	for i, a := range arguments {
		e.Replace(a.From, a.To, fmt.Sprintf(spoil, mark, e.Source(a.From, a.To), i+1))
	}
	return nil
}

var scriptName = regexp.MustCompile(`[\w:-]+`)

// TestScript keeps npm from writing a log and from looking for an update. It leaves out pretest and posttest, which
// cannot hide a failure, and whose linters may object to a planted one.
func (*Language) TestScript(tree *layout.Layout, file string) lang.Script {
	if path.Base(file) != "package.json" {
		return lang.Script{}
	}
	scripts := ReadPackage(tree, path.Dir(file)).Scripts
	if scripts["test"] == "" {
		return lang.Script{}
	}
	used, text := []string{"test"}, ""
	for i := 0; i < len(used); i++ { // the list grows meanwhile
		text += scripts[used[i]] + "\n"
		for _, name := range slices.Sorted(maps.Keys(scripts)) {
			isNamed := slices.ContainsFunc(scriptName.FindAllString(scripts[used[i]], -1), func(word string) bool {
				return word == name || strings.HasSuffix(word, ":") && strings.HasPrefix(name, word)
			})
			if isNamed && !slices.Contains(used, name) {
				used = append(used, name)
			}
		}
	}
	settings := []string{"npm_config_logs_max=0", "npm_config_update_notifier=false", "npm_config_ignore_scripts=true"}
	return lang.Script{Args: []string{"npm", "test"}, Env: settings, Text: text}
}
