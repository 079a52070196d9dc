package secret

import (
	"net/url"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

const (
	// minSecret is the length below which a value is more likely a switch than a secret.
	minSecret = 6
	// longerThanAWord is the length from which a value is unlikely to be in a text by chance.
	longerThanAWord = 12
)

// These match a variable's name, in upper case.
var (
	// surelySecret names hold a secret, whatever it looks like.
	surelySecret = regexp.MustCompile(`(TOKEN|SECRET|PASSWORD|PASSWD|PASSPHRASE|CREDENTIALS?|AUTHORIZATION|COOKIE|` +
		`(^|_)(PASS|AUTH|PAT|CREDS|JWT)|_PWD?|` +
		`(^|API|SECRET|PRIVATE|ACCESS|SIGNING|ENCRYPTION|MASTER|AUTH)_?KEY)(_?\d+)?$`)
	// likelySecret and maybeSecret names hold one if it looks generated, or is long.
	likelySecret = regexp.MustCompile(`(KEY|PASS|TOKEN|SECRET|PASSWORD)S?$|PASSWORD|SECRET`)
	maybeSecret  = regexp.MustCompile(`(TOKEN|KEY|PASS|PASSWD|CREDENTIAL|AUTH|COOKIE|DSN|SALT)S?($|[^A-Z])|(^|_)PRIVATE`)
	// aboutSecret names say where a secret is or how it is used, or have another sort of key.
	aboutSecret = regexp.MustCompile(`_(FILE|PATH|DIR|SOCK|URL|URI|HOST|NAME|USER|USERNAME|TYPE|BACKEND|ALGORITHM)$|` +
		`(CACHE|SORT|PRIMARY|FOREIGN|PARTITION|PUBLIC)_?KEY|ASKPASS`)
	// publicName names hold a word that is no secret, even if it is a password too.
	publicName = regexp.MustCompile(`(USER|USERNAME|LOGNAME|DB|DATABASE|DB_NAME|HOST|^PWD)$`)
)

// These match a value.
var (
	oneWord = regexp.MustCompile(`^([A-Z]?[a-z]+|[A-Z]+|\d+)$`)
	// plainWords are several, such as a project's name.
	plainWords = regexp.MustCompile(`^[a-z]+([-_. ][a-z]+)+$`)
	fileName   = regexp.MustCompile(`^[\w./-]+\.(json|pem|key|crt|p12|txt|ya?ml|toml|ini|env|sock)$`)
	pathStart  = regexp.MustCompile(`^(~/|\.\.?/|[A-Za-z]:\\|/[a-z._-]+(/|$))`)
	// setting is a secret among several settings, as in "host=db password=x" or in a URL's query.
	setting = regexp.MustCompile(`(?i)(?:^|[\s;?&])(?:--)?` +
		`(?:\w*(?:password|secret|token)|pwd|api_?key|accountkey|sig)=([^\s;&]+)`)
	jsonSetting = regexp.MustCompile(`(?i)"\w*(?:password|secret|token|api_?key|auth)" *: *"([^"]+)"`)
	// urlUser takes a password with a slash too, unless that may be a port and a path.
	urlUser = regexp.MustCompile(`://([^/\s:@]*)(?::([^/\s]+|\d*[^\d/\s@][^\s@]*))?@`)
	login   = regexp.MustCompile(`^[\w.@-]+:([^:\s]+)$`)
	scheme  = regexp.MustCompile(`^(?i:bearer|basic|token) +(\S+)$`)
)

// placeholders are the words of which switches and made-up passwords consist.
var placeholders = strings.Fields(`a access admin always api app auth auto basic bearer change changeme ci db default
	demo dev development disable disabled docker dummy elastic empty enable enabled example fake false for guest here
	ignore insecure invalid key keyring local localhost mariadb me minio minioadmin missing mock mongo mongodb my mysql
	never no none not null off on only optional oracle pass passwd password placeholder postgres postgresql production
	pw pwd rabbitmq real redis required root sample secret staging strict string test testing tests token true undefined
	unset unused user username value x xxx yes your`)

// isPlaceholder reports whether a value has only such words, as "postgres" and "test-secret-key" do.
func isPlaceholder(text string) bool {
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return strings.ContainsRune("-_. *", r) })
	return !slices.ContainsFunc(words, func(word string) bool { return !slices.Contains(placeholders, word) })
}

// valuesIn picks the secrets from some settings.
func valuesIn(env []string) (values []value) {
	var public []string
	for _, pair := range slices.Compact(slices.Sorted(slices.Values(env))) {
		name, all, _ := strings.Cut(pair, "=")
		if publicName.MatchString(strings.ToUpper(name)) {
			public = append(public, path.Base(all))
		}
		for _, text := range secretsOf(strings.ToUpper(name), strings.TrimSpace(all)) {
			if len(text) >= minSecret && !isPlaceholder(text) {
				word := len(text) < longerThanAWord && (oneWord.MatchString(text) || plainWords.MatchString(text))
				values = append(values, value{text: text, variable: name, whole: text == all, word: word})
			}
		}
	}
	return slices.DeleteFunc(values, func(v value) bool { return slices.Contains(public, v.text) })
}

// secretsOf returns the parts of a variable's value that are secret.
func secretsOf(name, text string) (parts []string) {
	for _, match := range urlUser.FindAllStringSubmatch(text, -1) {
		user, password := match[1], match[2]
		if len(user) >= longerThanAWord && isPlaceholder(password) && looksGenerated(user) {
			parts = append(parts, user)
		} else if decoded, err := url.PathUnescape(password); err == nil && decoded != password {
			parts = append(parts, password, decoded)
		} else {
			parts = append(parts, password)
		}
	}
	settings := slices.Concat(setting.FindAllStringSubmatch(text, -1), jsonSetting.FindAllStringSubmatch(text, -1))
	for _, match := range settings {
		if !isPath(match[1]) {
			parts = append(parts, strings.Trim(match[1], `"'`))
		}
	}
	if address, err := url.Parse(text); err == nil && address.Scheme != "" && address.Host != "" {
		if last := path.Base(address.Path); strings.Contains(name, "WEBHOOK") && looksGenerated(last) {
			parts = append(parts, last)
		}
		return parts
	}
	if len(parts) > 0 && strings.HasSuffix(name, "DSN") || !isSecret(name, text) {
		return parts
	}
	if match := scheme.FindStringSubmatch(text); match != nil {
		text = match[1]
	} else if match := login.FindStringSubmatch(text); match != nil {
		parts = append(parts, match[1])
	}
	return append(parts, text)
}

func isSecret(name, text string) bool {
	switch {
	case aboutSecret.MatchString(name):
		return false
	case surelySecret.MatchString(name):
	case likelySecret.MatchString(name) && (looksGenerated(text) || len(text) >= longerThanAWord):
	case maybeSecret.MatchString(name) && looksGenerated(text) && len(text) >= longerThanAWord:
	case maybeSecret.MatchString(name) && len(text) >= 2*longerThanAWord:
	default:
		return false
	}
	return !isPath(text)
}

// looksGenerated reports whether a value mixes letters with digits, or has many changes of case.
func looksGenerated(text string) bool {
	digits, cases := changes(text)
	return cases >= 6 || digits > 0 && strings.ContainsFunc(text, unicode.IsLetter)
}

// changes counts the places at which a text goes to or from digits, and from one case to the other.
func changes(text string) (digits, cases int) {
	var last rune
	for _, r := range text {
		switch {
		case !unicode.IsLetter(r) && !unicode.IsDigit(r):
			continue
		case last == 0:
		case unicode.IsDigit(r) != unicode.IsDigit(last):
			digits++
		case unicode.IsUpper(r) != unicode.IsUpper(last):
			cases++
		}
		last = r
	}
	return digits, cases
}

// isPath reports whether a value names a file. A slash at the start is not enough: base64 has them too.
func isPath(text string) bool {
	if pathStart.MatchString(text) || fileName.MatchString(text) {
		return true
	}
	_, err := os.Stat(text)
	return err == nil && strings.ContainsAny(text, `/\`)
}
