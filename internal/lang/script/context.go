package script

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/config/ignore"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/noise"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/lang/target"
	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

// usualNoise goes by calls as they are written, since there are no types to go by.
var usualNoise = []noise.Patterns{
	{Kind: noise.Logging, Patterns: `console.* logging.* log.* *.log.* *._log.* LOG.* *logger.* *Logger.* *LOGGER.* warnings.warn debug`},
	{Kind: noise.Metrics, Patterns: `metrics.* *.metrics.* statsd.* *.statsd.* span.* tracer.*`},
	{Kind: noise.Sleeping, Patterns: `time.sleep asyncio.sleep sleep`},
	{Kind: noise.Wording, Patterns: `raise`},
}

type explainer struct{ rules []noise.Rule }

func newExplainer(configured []string) explainer {
	return explainer{noise.Rules(usualNoise, configured)}
}

func (e explainer) kindOf(call string) string {
	for _, r := range slices.Backward(e.rules) {
		if r.Pattern.MatchString(call) {
			return r.Kind
		}
	}
	return ""
}

func (e explainer) context(f *File, c candidate) mutant.Context {
	about := mutant.Context{Package: f.Path, FunctionLine: c.FunctionLine, Input: report.Gist(c.Input), Guards: c.Guards}
	if len(c.Only) > 0 && !slices.ContainsFunc(c.Only, func(call string) bool { return e.kindOf(call) == "" }) {
		about.Noise = e.kindOf(c.Only[0])
	}
	for _, call := range c.Within {
		if about.Noise == "" {
			about.Noise = e.kindOf(call)
		}
	}
	promises := source.Promises(c.Doc)
	if c.FunctionLine > 0 && len(promises) == 0 {
		promises = source.Promises(f.remarkAbove(c.FunctionLine))
	}
	about.Claim = append(promises, "")[0]
	return about
}

// remarkAbove returns the comment that ends just above a line.
func (f *File) remarkAbove(line int) string {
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
	unsteady = regexp.MustCompile(`\b(time\.|sleep\b|random\b|datetime\.|uuid|secrets\.|thread|Thread|asyncio\.|subprocess|socket|multiprocessing|concurrent\.|given\b|Date\b|performance\.|set(Timeout|Interval|Immediate)|fetch\b|crypto\.)`)
	stateful = regexp.MustCompile(`\b(global|globals|environ|globalThis|process\.env|sys\.(modules|path))\b`)
)

// hintsOf reads a declaration, which may be nil or the whole file.
func hintsOf(d *source.Decl) target.Hints {
	if d == nil || d.From == d.To {
		return target.Hints{}
	}
	text := d.Text()
	return target.Hints{Unsteady: unsteady.MatchString(text), Stateful: stateful.MatchString(text)}
}

// usesVariable reports whether a test leans on a variable of the tests' own that holds something which can change.
func usesVariable(l *layout.Layout, test *source.Decl) bool {
	return slices.ContainsFunc(l.Closure(test), func(d *source.Decl) bool {
		return d.Role == source.Named && !d.Func && len(d.Binds) > 0 && changeable.MatchString(d.Text())
	})
}

var changeable = regexp.MustCompile(`^[^=]*=\s*([\[{]|[\w.]+\()`)

// ignoresOf returns a file's ignore comments. One after code covers that line. One on a line of its own covers
// the line below, with all that is indented under it.
func ignoresOf(f *source.File) (found []mutant.Ignore, err error) {
	var lines [][]byte
	for _, comment := range f.Comments {
		parsed, err := ignore.Parse(f.Path, comment.Line, string(f.Text[comment.Start:comment.End]))
		if err != nil {
			return nil, err
		} else if parsed == nil {
			continue
		} else if lines == nil {
			lines = bytes.Split(f.Text, []byte("\n"))
		}
		if bytes.HasPrefix(bytes.TrimSpace(lines[comment.Line-1]), f.Text[comment.Start:comment.Start+2]) {
			parsed.Last = blockBelow(lines, comment.Line)
		}
		found = append(found, *parsed)
	}
	return found, nil
}

// blockBelow returns the last line of what starts below a line.
func blockBelow(lines [][]byte, line int) (last int) {
	depth := func(text string) int { return len(text) - len(strings.TrimLeft(text, " \t")) }
	own, started := depth(string(lines[line-1])), false
	for last = line; line < len(lines); line++ {
		text := strings.TrimRight(string(lines[line]), " \t\r")
		switch code := strings.TrimSpace(text); {
		case code == "" && !started:
			return last
		case code == "":
			continue
		case !started:
			started = !strings.HasPrefix(code, "@") && !strings.HasPrefix(code, "#") && !strings.HasPrefix(code, "/")
		case depth(text) < own || depth(text) == own && !goesOn.MatchString(code):
			return last
		}
		last = line + 1
	}
	return last
}

var goesOn = regexp.MustCompile(`^([)\]}]|(else|elif|except|finally)\b)`)
