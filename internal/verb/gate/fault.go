package gate

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// A fault is a broken version of one file.
type fault struct {
	file   string
	text   []byte
	line   int
	diff   *report.Diff
	canary bool
	// Any other stands for a group of files.
	group  string
	others int
}

// garbage is a syntax error in any language, with a misspelling, a dead link and a trailing space for the checkers of prose.
const garbage = `]}) teh [plumbline fault](no-such-file) <" `

// faultsFor returns what to plant for a check, and reports what cannot be planted.
func (g *gate) faultsFor(c config.Check, o DrillOptions) (faults []fault) {
	wanted := func(file string) bool { return len(o.Files) == 0 || slices.Contains(o.Files, file) }
	if c.Canary != nil && wanted(c.Canary.File) {
		if f, err := g.canaryOf(c); err != nil {
			message := fmt.Sprintf("The canary of %s cannot be planted: %v. Until it is mended, nothing shows that the check can fail.", c.Name, err)
			g.find(disarmed, report.LevelFail, c.Line, c.Name, message, command("drill", c.Name))
		} else {
			faults = append(faults, f)
		}
	}
	covered := slices.DeleteFunc(workspace.Paths(g.now.Files), func(file string) bool { return !c.Covers.Match(file) })
	if len(c.Covers) > 0 && len(covered) == 0 {
		g.find(deadGlob, report.LevelFail, c.Line, c.Name, fmt.Sprintf("The covers of %s match no file.", c.Name), command("drill", c.Name))
		return faults
	}
	for _, glob := range c.Covers.Positive() {
		if !slices.ContainsFunc(covered, config.Globs{glob}.Match) {
			g.find(deadGlob, report.LevelNote, c.Line, c.Name+glob, fmt.Sprintf("Among the covers of %s, no file matches %s.", c.Name, glob), command("drill", c.Name))
		}
	}
	groups, untried := map[[2]string][]string{}, 0
	for _, file := range covered {
		folder := path.Dir(file)
		if len(o.Files) > 0 {
			folder = file
		} else if !o.All {
			folder, _, _ = strings.Cut(folder, "/")
		}
		if key := [2]string{folder, path.Ext(file)}; wanted(file) {
			groups[key] = append(groups[key], file)
		}
	}
	for _, key := range slices.SortedFunc(maps.Keys(groups), func(a, b [2]string) int { return slices.Compare(a[:], b[:]) }) {
		files := groups[key]
		file, text := g.typical(files)
		if file == "" {
			g.report.NotChecked = append(g.report.NotChecked, report.Unplantable.AboutFile(files[0]))
			continue
		}
		f := plant(file, text, cmp.Or(c.Fault, garbage))
		if f.group, f.others = key[0]+"/", len(files)-1; key[0] == "." {
			f.group = "the root folder"
		}
		faults, untried = append(faults, f), untried+f.others
	}
	if untried > 0 {
		reason := report.OnePerTopFolder
		if o.All {
			reason = report.OnePerFolder
		}
		g.notChecked(report.Count(untried, "other file")+" that "+c.Name+" covers", reason)
	}
	return faults
}

func (g *gate) canaryOf(c config.Check) (fault, error) {
	file := c.Canary.File
	text, err := os.ReadFile(g.repo.Path(file))
	if err != nil {
		return fault{}, fmt.Errorf("there is no file %s", file)
	} else if c.Clean && !slices.Contains(workspace.Paths(g.now.Files), file) {
		return fault{}, fmt.Errorf("git ignores %s, so a clean copy lacks it", file)
	}
	edited, line, err := source.Replace(file, text, c.Canary.Find, *c.Canary.Replace)
	diff := &report.Diff{Before: strings.Split(c.Canary.Find, "\n"), After: strings.Split(*c.Canary.Replace, "\n")}
	return fault{file: file, text: edited, line: line, diff: diff, canary: true}, err
}

var (
	// Checks leave these alone on purpose, or read them by chance, so they say little of the files beside them.
	sideFolder = regexp.MustCompile(`(^|/)(testdata|vendor|node_modules|third_party|fixtures?|[._][^/]+)/`)
	sideName   = regexp.MustCompile(`(^|/)([._][^/]*|test_[^/]*|conftest\.py|setup\.py)$|[._-](test|spec|d|min|config|windows|darwin|linux|unix|js|wasm|plan9|\w+bsd|amd64|arm64)\.\w+$`)
	sideText   = regexp.MustCompile(`(?m)^//go:build `)
)

// typical picks the file that best stands for a group, and returns it with its text. It gives none if none is text.
func (g *gate) typical(files []string) (best string, bestText []byte) {
	oddness := func(file string) (n int) {
		for _, pattern := range []*regexp.Regexp{sideFolder, sideName} {
			if n *= 2; pattern.MatchString(file) {
				n++
			}
		}
		return n*1000 + strings.Count(file, "/")
	}
	ranks := map[string]int{}
	for _, file := range files {
		ranks[file] = oddness(file)
	}
	for _, file := range slices.SortedStableFunc(slices.Values(files), func(a, b string) int { return ranks[a] - ranks[b] }) {
		if info, err := os.Lstat(g.repo.Path(file)); err != nil || !info.Mode().IsRegular() {
			continue
		}
		text, err := os.ReadFile(g.repo.Path(file))
		if err != nil || bytes.IndexByte(text[:min(len(text), 8000)], 0) >= 0 { // as git tells a binary file
			continue
		}
		if !sideText.Match(text[:min(len(text), 2000)]) {
			return file, text
		} else if best == "" {
			best, bestText = file, text
		}
	}
	return best, bestText
}

// plant adds a line to a file. In code that is parsed whole it goes at the end, so that the file's head still says who
// is to read it. Elsewhere it goes at the start too: a script may exit before its end.
func plant(file string, text []byte, line string) fault {
	f := fault{file: file, text: slices.Clone(text), diff: &report.Diff{Before: []string{}, After: strings.Split(line, "\n")}}
	if len(text) > 0 && !bytes.HasSuffix(text, []byte("\n")) {
		f.text = append(f.text, '\n')
	}
	f.line = 1 + bytes.Count(f.text, []byte("\n"))
	start, second := 0, bytes.IndexByte(f.text, '\n')+1
	f.text = append(f.text, line+"\n"...)
	if language := source.LanguageOf(file); language != source.Data && language != source.Hashes {
		// Text outside their code blocks is no fault in these.
		if opening := codeBlock.FindIndex(text); opening != nil && slices.Contains([]string{".php", ".vue", ".svelte"}, path.Ext(file)) {
			f.text, f.line = slices.Concat(text[:opening[1]], []byte("\n"+line+"\n"), text[opening[1]:]), 1+bytes.Count(text[:opening[1]], []byte("\n"))
		}
		return f
	}
	if f.line = 1; bytes.HasPrefix(text, []byte("#!")) {
		start, f.line = second, 2
	}
	f.text = slices.Concat(f.text[:start], []byte(line+"\n"), f.text[start:])
	return f
}

var codeBlock = regexp.MustCompile(`<\?php\b|<script\b[^>]*>`)
