package interpreted

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang/equivalence"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/noise"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/lang/target"
	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

// usualNoise goes by calls as they are written, since there are no types to go by.
var usualNoise = []noise.Patterns{
	{Kind: noise.Logging, Patterns: `console.* logging.* log.* *.log.* *._log.* LOG.* *logger.* *Logger.* *LOGGER.*
		warnings.warn debug`},
	{Kind: noise.Metrics, Patterns: `metrics.* *.metrics.* statsd.* *.statsd.* span.* tracer.*`},
	{Kind: noise.Sleeping, Patterns: `time.sleep asyncio.sleep sleep`},
	{Kind: noise.Wording, Patterns: `raise`},
}

// context returns what a reader needs to know about a candidate. None of it affects whether it is killed.
func (f *File) context(c candidate, rules noise.Matcher, prover *equivalence.Prover) mutant.Context {
	about := mutant.Context{Package: f.Path, FunctionLine: c.FunctionLine, Input: report.Gist(c.Input), Guards: c.Guards}
	about.Noise = noise.All(c.Only, rules.KindOfCall)
	for _, call := range c.Within {
		about.Noise = cmp.Or(about.Noise, rules.KindOfCall(call))
	}
	if kind, isSetting := f.benign(c, rules); isSetting {
		about.Noise = cmp.Or(about.Noise, kind)
	} else if about.Noise == "" {
		about.Benign = kind
	}
	if c.Seems != "" {
		about.Input = ""
	}
	if prover != nil && c.Becomes != nil {
		var likely bool
		if about.Equivalent, likely = prover.Prove(c.Becomes); likely && about.Noise == "" {
			about.Benign = cmp.Or(about.Benign, noise.Redundant)
		}
		if likely || about.Equivalent != "" {
			about.Input = ""
		}
	}
	promises := source.Promises(c.Doc)
	if c.FunctionLine > 0 && len(promises) == 0 {
		promises = source.Promises(f.commentAbove(c.FunctionLine))
	}
	if len(promises) > 0 {
		about.Claim = promises[0]
	}
	return about
}

var (
	wordsAnError = regexp.MustCompile(`(Error|Exception)\.(__str__|__repr__|toString)$`)
	isNumber     = regexp.MustCompile(`^\d[\d_.e *]*$`)
)

// guesses are the kinds that the operators' own programs tell.
var guesses = map[string]string{"idle": noise.Redundant, "ruled-out": noise.RuledOut, "unread": noise.Unread}

// benign returns what a candidate seems to change, if that is seldom worth a test. IsSetting says that it only tunes a
// constant or words a message, so that not even a witness would make it worth one.
func (f *File) benign(c candidate, rules noise.Matcher) (kind string, isSetting bool) {
	place, original := noise.Place{File: f.Path, Function: c.Function}, f.Text[c.Start:c.End]
	ends := slices.Clone(c.Ends)
	for i, end := range ends {
		if call, isCall := strings.CutSuffix(end, "()"); isCall && rules.KindOfCall(call) != "" {
			ends[i] = noise.Waited
		}
	}
	setting, isSure := place.OfSetting(c.Feeds, ends)
	switch {
	case wordsAnError.MatchString(c.Function):
		return noise.Wording, true
	case c.Seems != "":
		return guesses[c.Seems], false
	case c.Operator == "loosen-match":
		return place.OfMatch(string(original)), false
	case c.Harmless:
		return noise.Harmless, false
	case slices.Contains([]string{"reorder", "bypass", "drop-guard", "empty-body", "add-member"}, c.Operator):
		return "", false
	case setting != "":
		return setting, isSure && isNumber.Match(original)
	case place.NamesCache(c.Fills):
		return noise.Caching, false
	case c.Branch == nil:
		return "", false
	case c.Branch.PassesUp && c.Branch.Part != noise.ForcesOn:
		return noise.PassedUp, false
	}
	b := c.Branch.Branch
	for _, comment := range f.Comments {
		standsAlone := comment.EndLine == c.Branch.Line-1 && startsLine(f.Text[:comment.Start])
		if standsAlone || c.Branch.Line <= comment.Line && comment.Line <= c.Branch.BodyLine {
			b.Remarks += string(f.Text[comment.Start:comment.End]) + "\n"
		}
	}
	return place.OfBranch(b, c.Branch.Part), false
}

func startsLine(before []byte) bool {
	return len(bytes.TrimSpace(before[bytes.LastIndexByte(before, '\n')+1:])) == 0
}

// commentAbove returns the comment that ends just above a line.
func (f *File) commentAbove(line int) string {
	if !slices.ContainsFunc(f.Comments, func(c source.Token) bool { return c.EndLine == line-1 }) {
		return ""
	}
	remarks := f.Remarks()
	if at := slices.IndexFunc(remarks, func(r source.Remark) bool { return r.Last == line-1 }); at >= 0 {
		return remarks[at].Text
	}
	return ""
}

var (
	// unsteady matches a use of the clock, of chance, of concurrency or of the world outside.
	unsteady = regexp.MustCompile(`\b(time\.|sleep\b|datetime\.|Date\b|performance\.|set(Timeout|Interval|Immediate)` +
		`|random\b|uuid|secrets\.|given\b|crypto\.` +
		`|thread|Thread|asyncio\.|multiprocessing|concurrent\.|subprocess|socket|fetch\b)`)
	// stateful matches a use of what all tests of a process share: variables, files and settings.
	stateful = regexp.MustCompile(`\b(global|globals|nonlocal|environ|putenv|globalThis|process\.env|sys\.(modules|path)` +
		`|setattr|__dict__|__class__|open|Path|os|shutil|sqlite3|tempfile|(read|write)_(text|bytes)|fs|chdir` +
		`|logging|locale|getcontext|cache|register\w*)\b`)
	// changeable matches the declaration of a variable that starts as a collection or as the result of a call.
	changeable = regexp.MustCompile(`^[^=]*=\s*([\[{]|[\w.]+\()`)
)

// hintsOf reads a declaration, which may be nil or the whole file.
func hintsOf(d *source.Decl) target.Hints {
	if d == nil || d.From == d.To {
		return target.Hints{}
	}
	text := d.Text()
	return target.Hints{Nondeterministic: unsteady.MatchString(text), Stateful: stateful.MatchString(text)}
}

// usesVariable reports whether a test uses a variable of the test code whose value can be changed.
func usesVariable(l *layout.Layout, test *source.Decl) bool {
	return slices.ContainsFunc(l.Closure(test), func(d *source.Decl) bool {
		return d.Role == source.Named && !d.Func && len(d.Binds) > 0 && changeable.MatchString(d.Text())
	})
}
