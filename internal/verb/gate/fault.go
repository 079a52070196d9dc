package gate

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/textfile"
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

// garbage is a syntax error in any language, with a misspelling, a dead link and a trailing space
// for the checkers of prose.
const garbage = `]}) teh [plumbline fault](no-such-file) <" `

// faultsFor returns what to plant for a check, and reports what cannot be planted.
func (g *gate) faultsFor(c config.Check, o DrillOptions) (faults []fault) {
	again := command("drill", c.Name)
	if c.Canary != nil && o.wants(c.Canary.File) {
		if f, err := g.canaryOf(c); err != nil {
			message := fmt.Sprintf("The canary of %s cannot be planted: %v. "+
				"Until it is mended, nothing shows that the check can fail.", c.Name, err)
			g.addFinding(disarmed, report.LevelFail, c.Line, c.Name, message, again)
		} else {
			faults = append(faults, f)
		}
	}
	covered := slices.DeleteFunc(workspace.Paths(g.current.Files), func(file string) bool { return !c.Covers.Match(file) })
	if len(c.Covers) > 0 && len(covered) == 0 {
		g.addFinding(deadGlob, report.LevelFail, c.Line, c.Name, "The covers of "+c.Name+" match no file.", again)
		return faults
	}
	for _, glob := range c.Covers.Positive() {
		if !slices.ContainsFunc(covered, config.Globs{glob}.Match) {
			message := fmt.Sprintf("Among the covers of %s, no file matches %s.", c.Name, glob)
			g.addFinding(deadGlob, report.LevelNote, c.Line, c.Name+glob, message, again)
		}
	}
	return append(faults, g.sampleFaults(c, covered, o)...)
}

func (o DrillOptions) wants(file string) bool {
	return len(o.Files) == 0 || slices.Contains(o.Files, file)
}

// sampleFaults plants one fault for each type of file in each folder.
func (g *gate) sampleFaults(c config.Check, covered []string, o DrillOptions) (faults []fault) {
	groups := map[[2]string][]string{} // by folder and extension
	for _, file := range covered {
		folder := path.Dir(file)
		if len(o.Files) > 0 {
			folder = file
		} else if !o.All {
			folder, _, _ = strings.Cut(folder, "/")
		}
		if key := [2]string{folder, path.Ext(file)}; o.wants(file) {
			groups[key] = append(groups[key], file)
		}
	}
	untried := 0
	byKey := func(a, b [2]string) int { return slices.Compare(a[:], b[:]) }
	for _, key := range slices.SortedFunc(maps.Keys(groups), byKey) {
		files := groups[key]
		file, text := g.pickTypical(files)
		if file == "" {
			g.report.NotChecked = append(g.report.NotChecked, report.Unplantable.AboutFile(files[0]))
			continue
		}
		f := plant(file, text, cmp.Or(c.Fault, garbage))
		f.group, f.others = key[0]+"/", len(files)-1
		if key[0] == "." {
			f.group = "the root folder"
		}
		faults = append(faults, f)
		untried += f.others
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
	} else if c.Clean && !slices.Contains(workspace.Paths(g.current.Files), file) {
		return fault{}, fmt.Errorf("git ignores %s, so a clean copy lacks it", file)
	}
	edited, line, err := source.Replace(file, text, c.Canary.Find, *c.Canary.Replace)
	diff := &report.Diff{Before: strings.Split(c.Canary.Find, "\n"), After: strings.Split(*c.Canary.Replace, "\n")}
	return fault{file: file, text: edited, line: line, diff: diff, canary: true}, err
}

// pickTypical picks the file that best stands for a group, and returns it with its text. It gives none if none is text.
func (g *gate) pickTypical(files []string) (best string, bestText []byte) {
	// Checks leave some files alone on purpose, or read them by chance. Those say little about the others.
	ranks := map[string]int{}
	for _, file := range files {
		ranks[file] = strings.Count(file, "/")
		if lang.HasAtypicalName(file) {
			ranks[file] += 1000
		}
		if lang.InAuxiliaryFolder(file) {
			ranks[file] += 2000
		}
	}
	byRank := func(a, b string) int { return ranks[a] - ranks[b] }
	for _, file := range slices.SortedStableFunc(slices.Values(files), byRank) {
		if info, err := os.Lstat(g.repo.Path(file)); err != nil || !info.Mode().IsRegular() {
			continue
		}
		text, err := os.ReadFile(g.repo.Path(file))
		if err != nil || bytes.IndexByte(text[:min(len(text), 8000)], 0) >= 0 { // as git tells a binary file
			continue
		}
		if head := text[:min(len(text), 2000)]; !lang.HasBuildConstraint(head) && !textfile.IsGenerated(head) {
			return file, text
		} else if best == "" {
			best, bestText = file, text
		}
	}
	return best, bestText
}

// plant adds a line to a file. In code that is parsed whole it goes at the end, so that the comments at the top
// keep their meaning. Elsewhere it goes at the start too: a script may exit before its end.
func plant(file string, text []byte, line string) fault {
	f := fault{file: file, diff: &report.Diff{Before: []string{}, After: strings.Split(line, "\n")}}
	insert := func(text []byte, at int, added string) {
		f.text = slices.Concat(text[:at], []byte(added+"\n"), text[at:])
		f.line = 1 + bytes.Count(text[:at], []byte("\n"))
	}
	if at, found := lang.EmbeddedCode(file, text); found {
		insert(text, at, "\n"+line)
		return f
	}
	if len(text) > 0 && !bytes.HasSuffix(text, []byte("\n")) {
		text = slices.Concat(text, []byte("\n"))
	}
	insert(text, len(text), line)
	if language := source.LanguageOf(file); language == source.Data || language == source.Hashes {
		start := 0
		if bytes.HasPrefix(text, []byte("#!")) {
			start = bytes.IndexByte(text, '\n') + 1
		}
		insert(f.text, start, line)
	}
	return f
}
