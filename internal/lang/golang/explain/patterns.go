package explain

import (
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
	"github.com/plumbline-dev/plumbline/internal/lang/noise"
)

// usualPatterns are in order: the last that matches a call decides. Wording
// covers a call's arguments only, since the call itself does something.
var usualPatterns = []noise.Patterns{
	{Kind: noise.Logging, Patterns: `log.* log/slog.* go.uber.org/zap* github.com/rs/zerolog*
		github.com/sirupsen/logrus.* k8s.io/klog* github.com/golang/glog.* github.com/go-logr/* github.com/go-kit/log*
		github.com/hashicorp/go-hclog.* logging.* logger.* *Logger.Trace* *Logger.Debug* *Logger.Info* *Logger.Warn*
		*Logger.Error* *Logger.Print* *Logger.Log* *.logf *.debugf *.debugln`},
	{Kind: noise.Metrics, Patterns: `expvar.* github.com/prometheus/client_golang/prometheus*
		go.opentelemetry.io/otel/metric.* go.opentelemetry.io/otel/trace.Span.* go.opentelemetry.io/otel/attribute.*
		go.opencensus.io/stats.* statsd.* metrics.*`},
	{Kind: noise.Sleeping, Patterns: `time.Sleep runtime.Gosched`},
	{Kind: noise.Timing, Patterns: `time.After time.NewTimer time.NewTicker time.Tick context.WithTimeout
		context.WithDeadline net.*.Set*Deadline`},
	{Kind: noise.Pooling, Patterns: `sync.Pool.Put`},
	{Kind: noise.Capacity, Patterns: `strings.Builder.Grow bytes.Buffer.Grow slices.Grow`},
	{Kind: noise.Wording, Patterns: `errors.New errors.Errorf errors.Wrap errors.Wrapf errors.WithMessage*
		fmt.Errorf panic *.Fatal* *.Panic*`},
}

// kindOf returns the kind of noise that a call is, or "".
func (e *Explainer) kindOf(f *load.File, call *ast.CallExpr) string {
	kind, known := e.kinds[call]
	if known {
		return kind
	}
	names, own := calleeNames(f, call)
	kind = e.rules.Kind(func(r noise.Rule) bool {
		// In a package called log or metrics, its own functions are the subject.
		if own && !r.Own && !r.Wildcard() {
			return false
		}
		return slices.ContainsFunc(names, r.Pattern.MatchString) ||
			r.Own && r.Pattern.MatchString(types.ExprString(call.Fun))
	})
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
