package noise

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

var wordPattern = regexp.MustCompile(`[A-Z]?[a-z]+|[A-Z]+`)

// words writes the names in some code as small words with a space between them.
func words(code string) string {
	return strings.ToLower(strings.Join(wordPattern.FindAllString(code, -1), " "))
}

// These match the last words of a name.
var (
	timing = regexp.MustCompile(`\b(time ?out|deadline|back ?off|jitter|keep ?alive|(retry|reconnect|sleep|initial|base|max|` +
		`min) delay|(retry|poll|polling|tick|flush|ping|heartbeat|sleep) (interval|period|wait|time))` +
		`( (ms|millis|s|secs?|seconds|duration|factor))?$|^delay( ms)?$`)
	timeout   = regexp.MustCompile(`\b(time ?out|deadline|keep ?alive)( (ms|millis|s|secs?|seconds|duration))?$`)
	buffering = regexp.MustCompile(`\b((buf|buffer|pool|cache) ?(size|len|cap|capacity)|initial (cap|capacity)|size hint|` +
		`max idle conns( per host)?|high water mark)$`)
	wording = regexp.MustCompile(`\b(err|error|warning|log) (msg|message|text)$`)
	caching = regexp.MustCompile(`\b(caches?|cached|memo|memoized?|lru)\b`)
)

// A Place is the file and the function, as in "Store.Get", that some code is in.
type Place struct{ File, Function string }

// isAbout reports whether a place is named for a kind of thing. There it is the subject, and worth testing.
func (p Place) isAbout(kind *regexp.Regexp) bool {
	dir, file := path.Split(strings.TrimSuffix(p.File, path.Ext(p.File)))
	names := strings.Split(p.Function, ".")
	if last := len(names) - 1; kind == caching && strings.Contains(words(names[last]), " ") {
		names = names[:last] // cachedUser has other work than caching
	}
	for _, name := range append(names, path.Base(dir), file) {
		if kind.MatchString(words(name)) {
			return true
		}
	}
	return false
}

// These are ends of a value, beside the names of the fields and parameters that it is given to, and "" for any other.
const (
	Returned = "return"  // the function that computes it returns it
	Waited   = "timeout" // it is slept, waited for or logged
)

// OfSetting returns the kind of thing that a variable, a field or a parameter is named for, or "". The ends say where
// its value goes from there, if anywhere. IsSure says that it only tunes something, and is no part of a result.
func (p Place) OfSetting(name string, ends []string) (kind string, isSure bool) {
	if p.Function == name || strings.HasSuffix(p.Function, "."+name) {
		p.Function = strings.TrimSuffix(p.Function, name) // outside any function, a place is named for its variable
	}
	if len(ends) == 0 {
		ends = []string{name}
	}
	switch name = words(name); {
	case wording.MatchString(name):
		return Wording, true
	case slices.Contains(ends, Returned):
		return "", false
	case timing.MatchString(name) && !p.isAbout(timing):
		return Timing, !slices.ContainsFunc(ends, func(end string) bool { return !timeout.MatchString(words(end)) })
	case buffering.MatchString(name):
		return Buffering, true
	}
	return "", false
}

// NamesCache reports whether some code uses a cache that is not the subject of its place.
func (p Place) NamesCache(code string) bool {
	return caching.MatchString(words(code)) && !p.isAbout(caching)
}

// A Branch is an arm of an if, a case of a switch or the like, as text.
type Branch struct {
	Condition string // with any statement before it
	Remarks   string // the comments from just above it down to its first statement
	Last      string // its last statement
	Single    bool   // that is its only one
}

const never = `(can ?not|can't|(should|shall|will|can|must) (never|not)|shouldn't|won't) ` +
	`(ever )?(happen|occur|be reached|(get|reach) here)|never (happens|reached)`

var (
	saysUnreachable = regexp.MustCompile(`(?im)^\W*(unreachable|impossible|not reached)\b|` + never +
		`|(this is|should be) (unreachable|impossible)|pragma: no cover|\b(istanbul|c8|v8) ignore`)
	throwsUnreachable = regexp.MustCompile(`(?is)^(panic|raise|throw|return)\b.*(` + never + `)` +
		`|^(panic|raise|throw)\b[^"'\x60]*["'\x60](\w+: )?(unreachable|impossible|not reached)` +
		`|^(return |throw )?(\w+\.)?assert_?(never|unreachable)\(|^raise AssertionError\b`)
	saysFastPath = regexp.MustCompile(`(?i)\b(fast|quick|hot)[- ]?path|\bas an optimi[sz]ation|^\W*optimi[sz]ation\b`)
	namesSystem  = regexp.MustCompile(`\b(runtime\.GO(OS|ARCH)|sys\.(platform|version_info)|os\.name|platform\.system` +
		`|process\.platform)\b`)
	leaves = regexp.MustCompile(`^return\b`)
)

// A Part is where a mutant lies in a branch.
type Part string

const (
	InBody      Part = "body"
	InCondition Part = "condition" // and is neither of the next two
	ShutsOff    Part = "off"       // it makes the condition false
	ForcesOn    Part = "on"        // it makes it true, or turns it round
)

// OfBranch returns the kind of thing that a mutant of a branch changes, or "".
func (p Place) OfBranch(b Branch, part Part) string {
	isForced := part == ShutsOff || part == ForcesOn
	switch {
	case part != ForcesOn && (saysUnreachable.MatchString(b.Remarks) || throwsUnreachable.MatchString(b.Last)):
		return Unreachable
	case part != ForcesOn && saysFastPath.MatchString(b.Remarks):
		return FastPath
	case part != InBody && namesSystem.MatchString(b.Condition) && !joins.MatchString(b.Condition):
		return Platform
	case (isForced || part == InBody && b.Single && leaves.MatchString(b.Last)) && isLookUp(b.Condition) &&
		p.NamesCache(b.Condition):
		return Caching
	}
	return ""
}

// isLookUp tells a search in a cache from a setting, such as "if useCache", and from a test of an entry's age.
func isLookUp(condition string) bool {
	return looksUp.MatchString(condition) && !joins.MatchString(condition) && !weighs.MatchString(condition)
}

var (
	looksUp = regexp.MustCompile(`\[|\bin\b|\.(?i:get|has|load|lookup)\(|\b(nil|None|null|undefined)\b|^(!|not )?cached$`)
	joins   = regexp.MustCompile(`&&|\|\||\b(and|or)\b`)
	weighs  = regexp.MustCompile(`[<>"']|\berr\b`)
)

var (
	guarded = regexp.MustCompile(`\b(role|perm|permission|privilege|scope|grant|acl|access|admin|root|superuser|owner|` +
		`user|username|tenant|account|auth|authorized?|authorization|allow|allowed|deny|trusted|secret|password|alg|` +
		`algorithm|issuer|audience|path|dir|folder|filename|route|host|hostname|localhost|domain|origin|url|uri|scheme|` +
		`email)s?\b`)
	locates = regexp.MustCompile(`\w/|/\w|\w\.[a-z]{2,}["'\x60]`)
)

// OfMatch returns "" for a comparison in which a longer text that passes would be a real slip: one of permissions,
// roles, paths, hosts and the like.
func (p Place) OfMatch(comparison string) string {
	function := p.Function[strings.LastIndexByte(p.Function, '.')+1:]
	if guarded.MatchString(words(comparison+" "+function)) || locates.MatchString(comparison) {
		return ""
	}
	return PlainMatch
}
