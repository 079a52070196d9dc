package layout

import (
	"bytes"
	"encoding/json"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/textfile"
)

var (
	// testPath matches a path in which some word suggests tests: test/fare.js, test-fare.js, src/fareSpec.js.
	testPath = regexp.MustCompile(`(^|[/._-])(tests?|specs?|mocha)[/._-]|(Test|Spec)s?\.`)
	// testCall matches the declaration of a test or a group: at the top level, with a title, or with a function.
	testCall = regexp.MustCompile(`(?m)^` + testFunction +
		`|^\s*` + testFunction + "\\s*[\"'`]" +
		`|\s` + testFunction + `.*, *(async *)?(function\b|[(\w)]+ *=>)`)
	// anyNames matches a package.json that has a runner which takes files of any name.
	anyNames = regexp.MustCompile(`["\s/](_|ts-)?mocha["\s]|\s--test["\s]`)
	// runnerCommand matches the start of such a runner in a script, up to the end of its arguments.
	runnerCommand = regexp.MustCompile(`(?:(?:^|[\s/])(?:_|ts-)?mocha(?:\.js)?|\s--test)(\s[^&|;>]*)?(?:$|[&|;>])`)
	// specSetting matches mocha's list of test files in JSON, JavaScript or YAML.
	specSetting = regexp.MustCompile(
		`\bspec["']?\s*:\s*(\[[^\]]*\]|"[^"]*"|'[^']*'|(?:\s*- .*)+|.*)`)
	// argument matches a word without its quotes. A comma is part of one only between braces.
	argument = regexp.MustCompile("(?:\\{[^{}\\s]*\\}|[^\\s\"'`,=\\[\\]])+")
	// pathFlag matches the flags whose value is a path, but not that of tests.
	pathFlag = regexp.MustCompile(`^(-r|--(require|import|loader|file|ignore|exclude|watch-files|watch-ignore))$`)
)

const testFunction = `(await )?(describe|context|suite|it|test|specify)(\.(only|skip|todo|describe))?\(`

// declaresScriptTests reports whether a JavaScript file is a test of mocha or node:test.
// Their projects name tests as they like, so this goes by the file's text.
func (l *Layout) declaresScriptTests(file string) bool {
	if under(file, "fixtures", "fixture", "__fixtures__", "__mocks__") {
		return false
	}
	given := l.isGivenToRunner(file)
	if !given && !testPath.MatchString(file) {
		return false
	}
	text := l.Text(file)
	importsRunner := bytes.Contains(text, []byte("node:test"))
	if given {
		return importsRunner || testCall.Match(text)
	} else if !testCall.Match(text) {
		return false
	}
	_, configured := Above(path.Dir(file), func(dir string) bool {
		isSettings := func(name string) bool { return strings.HasPrefix(path.Base(name), ".mocharc.") }
		return anyNames.Match(l.Text(path.Join(dir, "package.json"))) || slices.ContainsFunc(l.In(dir), isSettings)
	})
	return configured || importsRunner
}

// isGivenToRunner reports whether a package above a file has mocha or node:test take it, by a script or by settings.
func (l *Layout) isGivenToRunner(file string) bool {
	_, given := Above(path.Dir(file), func(dir string) bool { return matchesAny(l.runnerGlobs(dir), file) })
	return given
}

// runnerGlobs returns those of the files that the package in a folder gives to mocha or node:test.
func (l *Layout) runnerGlobs(dir string) (globs []string) {
	manifest := path.Join(dir, "package.json")
	if !l.Has(manifest) {
		return nil
	}
	arguments := l.arguments.get(manifest, func() []string {
		return strings.Fields(strings.Join(l.runnerArguments(dir, manifest), " "))
	})
	for _, word := range arguments {
		glob := path.Join(dir, word)
		globs = append(globs, glob, glob+".*", glob+"/**") // it may lack its extension, or be a folder
	}
	return globs
}

// runnerArguments returns the words in a package's scripts and settings that may name test files.
func (l *Layout) runnerArguments(dir, manifest string) (words []string) {
	var p struct {
		Scripts map[string]string
		Mocha   json.RawMessage
	}
	_ = json.Unmarshal(textfile.Decode(l.Text(manifest)), &p) // node will say what is wrong
	settings := [][]byte{p.Mocha}
	for _, file := range l.In(dir) {
		if strings.HasPrefix(path.Base(file), ".mocharc.") {
			settings = append(settings, l.Text(file))
		}
	}
	for _, script := range p.Scripts {
		for _, command := range runnerCommand.FindAllStringSubmatch(script, -1) {
			previous := ""
			for _, word := range argument.FindAllString(command[1], -1) {
				if previous == "--config" {
					settings = append(settings, l.Text(path.Join(dir, word)))
				} else if !pathFlag.MatchString(previous) {
					words = append(words, word)
				}
				previous = word
			}
		}
	}
	for _, text := range settings {
		for _, spec := range specSetting.FindAllSubmatch(text, -1) {
			words = append(words, argument.FindAllString(string(spec[1]), -1)...)
		}
	}
	return words
}
