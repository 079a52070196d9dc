package analysis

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

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/report"
)

var hiddenBytes = &lang.Analyzer{
	Name:  "hidden-bytes",
	Doc:   "A source file holds a character that its reader cannot see",
	Level: report.LevelFail,
	Needs: lang.FileText,
	Run:   findHiddenBytes,
}

const (
	maxTextSize     = 8 << 20
	maxLinesPerFile = 5
)

var (
	// Besides code, these are written by hand and read by programs or reviewers.
	textName = regexp.MustCompile(`(?i)\.(toml|ya?ml|json[c5]?|xml|html?|css|scss|less|sql|proto|graphql|tf|ini|cfg|` +
		`conf|env|mk|cmake|gradle|lua|hs|ml|erl|clj|ps1|bat|zsh|pyi|md|rst|mod|work|tmpl|tpl|gotmpl|gohtml|templ|j2|` +
		`erb|astro|s|asm|sol|kts|mm|fs|vb|clj[sc]|elm|nim|nix|fish|cmd|awk|hcl|tfvars|cue|rego|jsonnet|gql|bazel|bzl|` +
		`[a-z]{2}proj|properties|dockerfile)$|^(cmakelists\.txt|requirements.*\.txt|\.env|(gnu)?makefile|` +
		`(docker|container|jenkins|gem|rake|just|vagrant|proc)file)`)
	proseName = regexp.MustCompile(`(?i)\.(md|rst|html?|xml|json|ya?ml)$`)
	dataName  = regexp.MustCompile(`(?i)\.(toml|ya?ml|json[c5]?|xml|html?|css|ini|cfg|conf|env|md|rst)$`)
)

func findHiddenBytes(pass *lang.Pass) error {
	var samples []string
	for _, file := range pass.Layout.Files {
		text := searchableText(pass, file)
		if !bytes.ContainsFunc(text, func(r rune) bool { return isHidden(r, file) }) {
			continue
		}
		// A parser's tests need odd bytes in their data.
		isSample := dataName.MatchString(file) && pass.Layout.IsSample(file)
		if !isSample || bytes.ContainsFunc(text, isOverride) {
			reportHiddenLines(pass, file, text)
		} else if pass.TouchedFile(file) {
			samples = append(samples, file)
		}
	}
	pass.NotCheckedFiles(samples, "data file", report.TestData)
	return nil
}

// searchableText returns the text of source code, config or a script; and otherwise nil.
// It lists such a file that cannot be searched as not checked.
func searchableText(pass *lang.Pass, file string) []byte {
	namedLikeText := source.LanguageOf(strings.ToLower(file)) != source.Data || textName.MatchString(path.Base(file))
	if lang.IsTestData(file) || !namedLikeText && path.Ext(file) != "" {
		return nil
	}
	if info, err := os.Stat(pass.Repo.Path(file)); err == nil && info.Size() > maxTextSize {
		if namedLikeText {
			pass.NotChecked(report.TooLarge.AboutFile(file))
		}
		return nil
	}
	switch text, err := pass.Repo.ReadFile(file); {
	case err != nil:
		pass.NotChecked(report.Unreadable.AboutFile(file))
	case !namedLikeText && !bytes.HasPrefix(text, []byte("#!")):
	case bytes.HasPrefix(text, []byte{0xff, 0xfe}) || bytes.HasPrefix(text, []byte{0xfe, 0xff}):
		pass.NotChecked(report.UTF16.AboutFile(file))
	case isBinary(text):
		pass.NotChecked(report.Binary.AboutFile(file))
	default:
		return text
	}
	return nil
}

// isBinary is true of a video called clip.ts, and false of source with a stray byte.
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

// isHidden allows prose the marks that embed and isolate, which text in two directions needs.
// It never allows those that override.
func isHidden(r rune, file string) bool {
	return isControl(r) || isDirection(r) && (isOverride(r) || !proseName.MatchString(file))
}

func reportHiddenLines(pass *lang.Pass, file string, text []byte) {
	reported := 0
	for i, line := range strings.Split(string(text), "\n") {
		var names []string
		for _, r := range line {
			if isHidden(r, file) && !slices.Contains(names, characterName(r)) {
				names = append(names, characterName(r))
			}
		}
		if len(names) == 0 {
			continue
		} else if reported == maxLinesPerFile && pass.Changes == nil { // a change may be in any of the later ones
			pass.NotChecked(report.TooManyLines.AboutFile(file))
			return
		}
		reported++
		quoted := fmt.Sprintf("%+.120q", strings.TrimSpace(line))
		const format = "This line holds %s, which a reader cannot see: %s. Remove it, or write it as an escape."
		message := fmt.Sprintf(format, report.List(names), quoted)
		pass.Report(lang.Diagnostic{File: file, Line: i + 1, Message: message, Key: quoted})
	}
}

func characterName(r rune) string {
	if r == 0 {
		return "a NUL byte"
	} else if isControl(r) {
		return fmt.Sprintf("the control character U+%04X", r)
	}
	return fmt.Sprintf("U+%04X (%s)", r, strings.ToLower(runenames.Name(r)))
}
