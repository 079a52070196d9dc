package audit

import (
	"bytes"
	"fmt"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/runenames"

	"github.com/plumbline-dev/plumbline/internal/analysis/survey"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/report"
)

const (
	largestText = 8 << 20
	mostInAFile = 5
)

var (
	// Besides code, these are written by hand and read by programs or reviewers.
	textName = regexp.MustCompile(`(?i)\.(toml|ya?ml|json[c5]?|xml|html?|css|scss|less|sql|proto|graphql|tf|ini|cfg|conf|env|mk|cmake|gradle|lua|hs|ml|erl|clj|ps1|bat|zsh|pyi|md|rst|mod|work|tmpl|` +
		`tpl|gotmpl|gohtml|templ|j2|erb|astro|s|asm|sol|kts|mm|fs|vb|clj[sc]|elm|nim|nix|fish|cmd|awk|hcl|tfvars|cue|rego|jsonnet|gql|bazel|bzl|[a-z]{2}proj|properties|dockerfile)$|` +
		`^(cmakelists\.txt|requirements.*\.txt|\.env|(gnu)?makefile|(docker|container|jenkins|gem|rake|just|vagrant|proc)file)`)
	proseName = regexp.MustCompile(`(?i)\.(md|rst|html?|xml|json|ya?ml)$`)
	dataName  = regexp.MustCompile(`(?i)\.(toml|ya?ml|json[c5]?|xml|html?|css|ini|cfg|conf|env|md|rst)$`)
	dataPath  = regexp.MustCompile(`(^|/)(testdata|__snapshots__)/`)
)

// hiddenBytes finds characters that change what a file means, and that its reader cannot see.
func hiddenBytes(s *survey.Survey) {
	var samples []string
	for _, file := range s.Layout.Files {
		named := source.LanguageOf(strings.ToLower(file)) != source.Data || textName.MatchString(path.Base(file))
		if dataPath.MatchString(file) || !named && path.Ext(file) != "" {
			continue
		}
		if info, err := os.Stat(s.Repo.Path(file)); err == nil && info.Size() > largestText {
			if named {
				s.NoteFile(file, report.TooLarge)
			}
			continue
		}
		text, err := os.ReadFile(s.Repo.Path(file))
		switch {
		case err != nil:
			s.NoteFile(file, report.Unreadable)
		case !named && !bytes.HasPrefix(text, []byte("#!")):
		case bytes.HasPrefix(text, []byte{0xff, 0xfe}) || bytes.HasPrefix(text, []byte{0xfe, 0xff}):
			s.NoteFile(file, report.UTF16)
		case isBinary(text):
			s.NoteFile(file, report.Binary)
		case !dataName.MatchString(file) || !s.Layout.IsSample(file) || bytes.ContainsFunc(text, isOverride):
			hiddenIn(s, file, text)
		case bytes.ContainsFunc(text, func(r rune) bool { return isHidden(r, file) }) && s.TouchedFile(file):
			samples = append(samples, file)
		}
	}
	s.NoteFiles(samples, "data file", report.TestData)
}

// isBinary tells a video called clip.ts from source with a stray byte.
func isBinary(text []byte) bool {
	odd := 0
	for _, r := range string(text) {
		if r == utf8.RuneError || isControl(r) {
			odd++
		}
	}
	return odd > 16 && odd > len(text)/10
}

// isControl leaves out the form feed, which some styles put between a file's sections.
func isControl(r rune) bool {
	return r < ' ' && !strings.ContainsRune("\t\n\r\f", r) || 0x7f <= r && r <= 0x9f
}

func isDirection(r rune) bool { return 0x202a <= r && r <= 0x202e || 0x2066 <= r && r <= 0x2069 }

func isOverride(r rune) bool { return r == 0x202d || r == 0x202e }

// isHidden allows prose the marks that embed and isolate, which text in two directions needs, but never those that override.
func isHidden(r rune, file string) bool {
	return isControl(r) || isDirection(r) && (isOverride(r) || !proseName.MatchString(file))
}

func hiddenIn(s *survey.Survey, file string, text []byte) {
	number, found := 0, 0
	for line := range strings.Lines(string(text)) {
		number++
		var names []string
		for _, r := range line {
			if !isHidden(r, file) {
				continue
			}
			name := fmt.Sprintf("U+%04X (%s)", r, strings.ToLower(runenames.Name(r)))
			if isControl(r) {
				name = strings.Replace(fmt.Sprintf("the control character U+%04X", r), "the control character U+0000", "a NUL byte", 1)
			}
			if !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
		if len(names) == 0 {
			continue
		} else if found++; found > mostInAFile && s.Report.Base == "" {
			s.NoteFile(file, report.TooManyLines)
			return
		}
		quoted := fmt.Sprintf("%+.120q", strings.TrimSpace(line))
		message := fmt.Sprintf("This line holds %s, which a reader cannot see: %s. Remove it, or write it as an escape.", report.List(names), quoted)
		s.Add(survey.Finding{Finding: report.Finding{Kind: "hidden-bytes", Level: report.LevelFail, File: file, Line: number, Message: message}, Key: quoted})
	}
}
