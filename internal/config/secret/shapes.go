package secret

import (
	"encoding/base64"
	"regexp"
	"strings"
	"sync"
)

// A shape is the format of a kind of secret. Its pattern starts with fixed text, which makes the search quick.
type shape struct {
	label   string
	pattern *regexp.Regexp // its last group is the secret, or else the whole match
	fits    func(secret string) bool
}

const (
	passwordLabel = "[password]"
	keyStart      = "-----BEGIN "
	keyEnd        = "-----END "
	// keyBreak is a line's end within a key, perhaps escaped, with what a runner puts at the start of the next.
	keyBreak = `(?:\\[rn]|[\s"',+|>]|\nE )+`
)

// shapes are compiled on first use, since every keeper process would pay for them at its start.
var shapes = sync.OnceValue(func() []shape {
	return append([]shape{
		{passwordLabel, regexp.MustCompile(`://[^/\s:@]*:([^/\s'"]+)@`), isLiteral},
		// The URL is cut short before the @. A port has only digits.
		{passwordLabel, regexp.MustCompile(`://[^/\s:@\[]*:(\d*[A-Za-z][^/\s@'"]*?)(?:\.\.\.|…)`), isLiteral},
		{"[private key]", regexp.MustCompile(keyStart + `[A-Z ]*PRIVATE KEY[A-Z ]*-----` +
			`(?:(?s:.*?)` + keyEnd + `[A-Z ]*-----|(?:` + keyBreak + `[\w+/=.]{16,})+)`), nil},
		{"[token]", regexp.MustCompile(`Bearer ([\w.~+/-]{20,}=*)`), looksGenerated},
		{passwordLabel, regexp.MustCompile(`Basic ([A-Za-z0-9+/]{8,}=*)`), isLogin},
		{"[token]", regexp.MustCompile(`eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]*`), nil},
	}, tokens(
		`gh[pousr]_`, `github_pat_`, `glpat-`, `xox[abeprs]-`, `sk-`, `sk_(?:live|test)_`, `rk_live_`,
		`whsec_`, `npm_`, `pypi-`, `hf_`, `AIza`, `ya29\.`, `AKIA`, `ASIA`, `dop_v1_`, `shpat_`,
	)...)
})

// keyTail is a key whose start was cut off. It has no fixed start, so it is looked for only near its end.
var keyTail = regexp.MustCompile(`(?:[A-Za-z0-9+/]{40,}` + keyBreak + `)+(?:[A-Za-z0-9+/=]+` + keyBreak + `)?` +
	keyEnd + `[A-Z ]*PRIVATE KEY[A-Z ]*-----`)

// tokens returns the shapes of the tokens that well-known services issue, whole or cut short.
func tokens(prefixes ...string) (all []shape) {
	for _, prefix := range prefixes {
		pattern := regexp.MustCompile(prefix + `([\w-]{4,}(?:\.\.\.|…)[\w-]*|[\w-]{16,})`)
		all = append(all, shape{"[token]", pattern, func(text string) bool {
			digits, cases := changes(text)
			return digits >= 2 || digits+cases >= 6 || text == strings.ToUpper(text) || len(text) >= 30 && digits > 0
		}})
	}
	return all
}

var standIn = regexp.MustCompile(`^(\[(\$\w+|password)\](\.\.\.)?)+$|^\$\{?[A-Z_]+\}?$|^\{.*\}$|^%[sv]$|^\*+$`)

// isLiteral reports whether a password is one, and not a label or a variable that stands in for it.
func isLiteral(password string) bool { return !standIn.MatchString(password) }

// isLogin reports whether a text is "user:password" in base64.
func isLogin(text string) bool {
	decoded, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(text, "="))
	unprintable := func(r rune) bool { return r < ' ' || r > '~' }
	return err == nil && strings.Contains(string(decoded), ":") && !strings.ContainsFunc(string(decoded), unprintable)
}

// shapesIn finds what looks like a secret, and if spare is set leaves out placeholders such as "pass".
func shapesIn(text string, spare bool) (found []span) {
	for _, s := range shapes() {
		if prefix, _ := s.pattern.LiteralPrefix(); !strings.Contains(text, prefix) {
			continue
		}
		for _, match := range s.pattern.FindAllStringSubmatchIndex(text, -1) {
			first, start, end := match[0], match[len(match)-2], match[len(match)-1]
			// "task-" does not start a token, as "sk-" does.
			inWord := first > 0 && isAlphanumeric(text[first]) && isAlphanumeric(text[first-1]) &&
				!escapeBefore.MatchString(text[max(0, first-12):first])
			secret := text[start:end]
			if !inWord && (s.fits == nil || s.fits(secret)) && !(spare && isPlaceholder(secret)) {
				found = append(found, span{start: start, end: end, label: s.label})
			}
		}
	}
	if strings.Contains(text, keyEnd) {
		for _, match := range keyTail.FindAllStringIndex(text, -1) {
			found = append(found, span{start: match[0], end: match[1], label: "[private key]"})
		}
	}
	return found
}
