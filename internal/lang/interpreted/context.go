package interpreted

import (
	"cmp"
	"regexp"
	"slices"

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

// context returns what a reader needs to know about a candidate. None of it affects a verdict.
func (f *File) context(c candidate, rules noise.Matcher) mutant.Context {
	about := mutant.Context{Package: f.Path, FunctionLine: c.FunctionLine, Input: report.Gist(c.Input), Guards: c.Guards}
	about.Noise = noise.All(c.Only, rules.KindOfCall)
	for _, call := range c.Within {
		about.Noise = cmp.Or(about.Noise, rules.KindOfCall(call))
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
