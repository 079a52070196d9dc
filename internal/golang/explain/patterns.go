package explain

import (
	"go/ast"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/plumbline-dev/plumbline/internal/golang/load"
)

// The kinds of noise.
const (
	logging    = "logging"
	metrics    = "metrics"
	sleeping   = "a sleep"
	capacity   = "a capacity hint"
	wording    = "error wording"
	closing    = "the closing of a file"
	configured = "a call listed under notes"
)

// usualPatterns are in order: the last that matches a call decides. Wording
// covers a call's arguments only, since the call itself does something.
var usualPatterns = []struct{ kind, patterns string }{
	{logging, `log.* log/slog.* go.uber.org/zap* github.com/rs/zerolog* github.com/sirupsen/logrus.* k8s.io/klog* github.com/golang/glog.*
		github.com/go-logr/* github.com/go-kit/log* github.com/hashicorp/go-hclog.* logging.* logger.*
		*Logger.Trace* *Logger.Debug* *Logger.Info* *Logger.Warn* *Logger.Error* *Logger.Print* *Logger.Log* *.logf *.debugf *.debugln`},
	{metrics, `expvar.* github.com/prometheus/client_golang/prometheus* go.opentelemetry.io/otel/metric.* go.opentelemetry.io/otel/trace.Span.*
		go.opentelemetry.io/otel/attribute.* go.opencensus.io/stats.* statsd.* metrics.*`},
	{sleeping, `time.Sleep runtime.Gosched`},
	{capacity, `strings.Builder.Grow bytes.Buffer.Grow slices.Grow`},
	{wording, `errors.New errors.Errorf errors.Wrap errors.Wrapf errors.WithMessage* fmt.Errorf panic *.Fatal* *.Panic*`},
}

type rule struct {
	kind    string // empty for a call that is taken out
	pattern *regexp.Regexp
	spelt   bool // it is also tried on the call as it is written
}

func (e *Explainer) add(kind string, patterns []string) {
	for _, pattern := range patterns {
		r := rule{kind: kind, spelt: kind == configured}
		pattern, negated := strings.CutPrefix(pattern, "!")
		if negated {
			r.kind = ""
		}
		r.pattern = regexp.MustCompile("^" + strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*") + "$")
		e.rules = append(e.rules, r)
	}
}

// kindOf returns the kind of noise that a call is, or "".
func (e *Explainer) kindOf(f *load.File, call *ast.CallExpr) string {
	kind, known := e.kinds[call]
	if known {
		return kind
	}
	names, own := calleeNames(f, call)
	for _, r := range slices.Backward(e.rules) {
		// In a package called log or metrics, its own functions are the subject.
		if own && !r.spelt && !strings.HasPrefix(r.pattern.String(), "^.*") {
			continue
		}
		if slices.ContainsFunc(names, r.pattern.MatchString) || r.spelt && r.pattern.MatchString(types.ExprString(call.Fun)) {
			kind = r.kind
			break
		}
	}
	e.kinds[call] = kind
	return kind
}

// calleeNames returns "path/pkg.Func" or "path/pkg.Type.Method", and the same without the path.
func calleeNames(f *load.File, call *ast.CallExpr) (names []string, own bool) {
	switch callee := typeutil.Callee(f.Package.Info, call).(type) {
	case *types.Builtin:
		return []string{callee.Name()}, false
	case *types.Func:
		if callee.Pkg() == nil {
			return nil, false
		}
		name := "." + callee.Name()
		if receiver := callee.Signature().Recv(); receiver != nil {
			t := receiver.Type()
			if pointer, ok := t.(*types.Pointer); ok {
				t = pointer.Elem()
			}
			if named, ok := types.Unalias(t).(*types.Named); ok {
				name = "." + named.Obj().Name() + name
			}
		}
		return []string{callee.Pkg().Path() + name, callee.Pkg().Name() + name}, callee.Pkg() == f.Package.Types
	}
	return nil, false
}
