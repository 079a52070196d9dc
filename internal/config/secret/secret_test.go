package secret

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html"
	"math/rand/v2"
	"net/url"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

// All secrets here are made up. Those with a known shape are put together, so that no scanner takes them for real.
const (
	token   = "API_TOKEN=made-up-4f9c1"
	random  = "mQ7zt4f9c1LpX0aa81BvRr52nnYw6Hd3Ee9U"
	keyLine = "MadeUp0000Key1111Line2222MadeUp3333Key4444Line5555MadeUp6666Key7\n"
	keyFoot = "abcd==\n-----END RSA " + "PRIVATE KEY-----"
	key     = "-----BEGIN RSA " + "PRIVATE KEY-----\n" + keyLine + keyLine + keyFoot
)

func basic(login string) string { return base64.StdEncoding.EncodeToString([]byte(login)) }

func TestSecretsAreBlanked(t *testing.T) {
	for fact, c := range map[string]struct{ env, text, want string }{
		"each time":              {token, "made-up-4f9c1 xmade-up-4f9c1y", "[$API_TOKEN] x[$API_TOKEN]y"},
		"a name in lower case":   {"db_password=hunter2", "hunter2", "[$db_password]"},
		"one that holds another": {"A_KEY=hunter2|KEY=hunter23", "hunter23 hunter2", "[$KEY] [$A_KEY]"},
		"pytest's cut":           {token, "'Token made-u...f9c1' == 'B'", "'Token [$API_TOKEN]...[$API_TOKEN]' == 'B'"},
		"only its end":           {token, "{'Authorizati...f9c1', 'x': 1}", "{'Authorizati...[$API_TOKEN]', 'x': 1}"},
		"unittest's cut":         {token, "'Token made[9 chars]9c1'", "'Token [$API_TOKEN][9 chars][$API_TOKEN]'"},
		"vitest's cut":           {token, "'Token made-up-…' to be", "'Token [$API_TOKEN]-…' to be"},
		"a slice of it":          {"API_TOKEN=" + random, "got " + random[4:14] + ".", "got [$API_TOKEN]."},
		"in colour":              {token, "made-\x1b[7mup\x1b[27m-4f9c1", "[$API_TOKEN]"},
		"in Basic auth":          {token, "'" + basic("bob:made-up-4f9c1") + "'", "'[$API_TOKEN]'"},
		"with few letters":       {"PASSWORD=p@$$w&!d", "p%40%24%24w%26%21d p@$$w&!d", "[$PASSWORD] [$PASSWORD]"},
		"in another script": {
			"PASSWORD=пароль", `пароль \u043f\u0430\u0440\u043e\u043b\u044c`, "[$PASSWORD] [$PASSWORD]",
		},
		"a word, where alone": {
			"DB_PASSWORD=swordfish", "'swordfish' swordfish/a.go test_swordfish",
			"'[$DB_PASSWORD]' swordfish/a.go test_swordfish",
		},
		"a number, where alone":   {"KEY=123456", "123456 91234567", "[$KEY] 91234567"},
		"several words":           {"SECRET=correct horse battery", "Test/correct_horse_battery", "Test/[$SECRET]"},
		"base64 with a slash":     {"AWS_SECRET_ACCESS_KEY=/" + random, "/" + random, "[$AWS_SECRET_ACCESS_KEY]"},
		"a header's token":        {"AUTHORIZATION=Bearer abc123xyz", "Bearer abc123xyz", "Bearer [$AUTHORIZATION]"},
		"a URL's password, apart": {"DB=pg://u:p%40ss4word@h/db", "p@ss4word for h/db", "[$DB] for h/db"},
		"a URL's token":           {"SENTRY_DSN=https://" + random + "@h/1", random, "[$SENTRY_DSN]"},
		"a webhook's path":        {"WEBHOOK_URL=https://h/x/" + random, "/x/" + random, "/x/[$WEBHOOK_URL]"},
		"among settings":          {"PG_DSN=host=database password=hunter2", "database hunter2", "database [$PG_DSN]"},
		"in one of two URLs":      {"HOSTS=a://u:hunter2@h,b://u:other/3x@h", "hunter2 other/3x", "[$HOSTS] [$HOSTS]"},
		"in JSON": {
			`CONFIG={"user": "somebody", "password": "hunter2"}`, "somebody hunter2", "somebody [$CONFIG]",
		},
		"half of a login": {"BASIC_AUTH=bob:hunter2", "hunter2", "[$BASIC_AUTH]"},
		"in upper case":   {token, "MADE-UP-4F9C1", "[$API_TOKEN]"},
		"a key's lines":   {"DEPLOY_KEY=" + key, "E   " + keyLine, "E   [$DEPLOY_KEY]\n"},

		"any URL's password":     {"", "pg://u:p@ssword@host/db", "pg://u:[password]@host/db"},
		"in a URL that is cut":   {"", "pg://u:hunt...", "pg://u:[password]..."},
		"a known token":          {"", "ghp" + "_" + random, "ghp_[token]"},
		"a known token, cut":     {"", "'ghp" + "_mQ7zt4...Hd3Ee9U'", "'ghp_[token]'"},
		"a bearer's":             {"", "Bearer " + random, "Bearer [token]"},
		"any login":              {"", "Basic " + basic("bob:hunter2"), "Basic [password]"},
		"any key":                {"", "a " + strconv.Quote(key) + " b", `a "[private key]" b`},
		"a key with no end":      {"", strings.TrimSuffix(key, keyFoot) + "FAIL", "[private key]\nFAIL"},
		"a key with no start":    {"", keyLine + keyFoot + "\nFAIL", "[private key]\nFAIL"},
		"a named one, if it can": {"DB=pg://u:hunter2@h", "pg://u:hunter2@h", "pg://u:[$DB]@h"},
	} {
		s := New(strings.Split(c.env, "|"))
		if got := s.Blank(c.text); got != c.want {
			t.Errorf("%s: got %q, want %q", fact, got, c.want)
		} else if again := s.Blank(got); again != got {
			t.Errorf("%s: a second time gives %q", fact, again)
		}
	}
}

func TestOrdinaryValuesStay(t *testing.T) {
	for _, setting := range []string{
		"KEYBOARD=default", "KEYBOARD_LAYOUT=pc105us", "SSH_AUTH_SOCK=/tmp/ssh-Xy12/agent.4711",
		"PASS_THROUGH=enabled", "POSTGRES_PASSWORD=postgres", "SECRET_KEY=test-secret-key", "USE_AUTH=false",
		"GIT_AUTHOR_NAME=somebody", "GOPRIVATE=example.com/team2/*", "MAX_TOKENS=100000", "TOKEN_TTL=360000",
		"SORT_KEY=created_at2", "AUTH_METHOD=oauth2", "PYTHON_KEYRING_BACKEND=keyring.backends.null.Keyring",
		"GOOGLE_APPLICATION_CREDENTIALS=/home/u2/account", "PRIVATE_KEY=keys/deploy2.pem",
		"TOKEN_URL=https://example.com/oauth2/token", "CACHE_KEY=" + random, "PWD=/code/app2", "COMPASS=northwest",
		"GIT_CONFIG_KEY_0=safe.directory", "MONKEY=banana", "DB_PASSWORD=billing",
	} {
		_, text, _ := strings.Cut(setting, "=")
		if got := New([]string{setting, "DB_USER=billing"}).Blank(text); got != text {
			t.Errorf("%s has become %q", setting, got)
		}
	}
	s := New([]string{token, "DB_PASSWORD=postgres123", "KEY=integration-test-7f3a"})
	for _, text := range []string{
		"http://host:80/a@b", "http://host:80...", "pg://u:$PASSWORD@host", "task-queue-worker-1a2b3c4d5e6f",
		"Basic arithmetic", "npm_config_user_agent_string", "it was made up", "postgres 15", "integration_test.go:7",
		"Bearer of bad news", "go test ./...",
	} {
		if got := s.Blank(text); got != text {
			t.Errorf("%q has become %q", text, got)
		}
	}
}

// Whatever a runner makes of a generated value, no six of its letters and digits in a row are left, and the text
// around it is.
func TestNoPartOfASecretIsLeft(t *testing.T) {
	const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
	const marks = `-_.!"'\%&<> ` + "\n"
	alphabets := []string{letters, "0123456789abcdef", letters + "+/", letters + marks}
	runs := regexp.MustCompile(`[A-Za-z0-9]{6,}`)
	for seed := range uint64(400) {
		r := rand.New(rand.NewPCG(seed, 1))
		value := "k7"
		for alphabet := alphabets[r.IntN(len(alphabets))]; len(value) < 20+int(seed%60); {
			value += string(alphabet[r.IntN(len(alphabet))])
		}
		value += "z"
		s := New([]string{"API_TOKEN=" + value})
		asJSON, _ := json.Marshal(value)
		head, tail := 1+r.IntN(len(value)/2), len(value)-1-r.IntN(len(value)/2-1)
		start, end := strings.TrimRight(value[:head], marks), strings.TrimLeft(value[tail:], marks)
		for _, written := range []string{
			value, strconv.Quote(value), string(asJSON), url.QueryEscape(value), url.PathEscape(value),
			html.EscapeString(value), regexp.QuoteMeta(value), fmt.Sprintf("%x", value),
			basic(letters[:r.IntN(9)] + ":" + value), base64.URLEncoding.EncodeToString([]byte(value)),
			start + "..." + end, start + "…", value[:head] + "\n    " + value[head:],
			report.Gist(strings.Repeat("~", 300-head) + value),
		} {
			text := "<< " + written + " >>"
			got := s.Blank(text)
			var streamed strings.Builder
			stream := s.Stream(&streamed)
			for rest := text; rest != ""; {
				n := 1 + r.IntN(len(rest))
				fmt.Fprint(stream, rest[:n])
				rest = rest[n:]
			}
			if err := stream.Flush(); err != nil {
				t.Fatal(err)
			}
			if strings.Contains(written, "\n") && written != value { // a stream goes by lines
				streamed.Reset()
			}
			if !strings.HasPrefix(got, "<< ") || !strings.HasSuffix(got, " >>") {
				t.Errorf("seed %d: %q has become %q", seed, text, got)
			} else if left := runs.FindString(escapes.ReplaceAllString(got+streamed.String(), " ")); left != "" {
				t.Errorf("seed %d: %q is left of %q, in %q or %q", seed, left, text, got, streamed.String())
			}
		}
	}
}

var escapes = regexp.MustCompile(`\\u00..|%[0-9A-F]{2}`)

func TestAStreamHoldsBackOnlyWhatMayBeASecret(t *testing.T) {
	var out strings.Builder
	stream := New([]string{token}).Stream(&out)
	for _, step := range [][2]string{
		{"test_a.py .", "test_a.py ."}, {"F", "F"}, {"\nToken made-", "\n"}, {"up-4f9c1\n", "Token [$API_TOKEN]\n"},
		{strings.TrimSuffix(key, keyFoot), ""}, {keyFoot + "\n", "[private key]\n"},
	} {
		out.Reset()
		if fmt.Fprint(stream, step[0]); out.String() != step[1] {
			t.Errorf("after %q it wrote %q, want %q", step[0], out.String(), step[1])
		}
	}
}

func TestAReportKeepsWhatItNeedsToWork(t *testing.T) {
	made := func(value, inPattern, inWord, first, second string) *report.Report {
		names := []string{"t[" + value + "]", first, second, "t[pg://user:pass@h]"}
		source := `x = "made-up-4f9c1"`
		return &report.Report{
			Problems: []string{"billing2/a.py said " + value},
			Findings: []report.Finding{
				{File: "billing2/a.py", Tests: names, Repro: `plumbline prove --run '^t\[` + inPattern + `\]$'`},
				{Repro: `plumbline probe --red 't[` + inWord + `]'`, Diff: &report.Diff{Before: []string{source}}},
				{Repro: "plumbline gate run swordfish"},
			},
			Request: &report.Request{Flags: []string{"--skip=" + inPattern}},
			Mutants: []report.Mutant{{
				Mutant:  mutant.Mutant{Original: source, Edits: []mutant.Edit{{Text: source}}},
				Verdict: mutant.Verdict{KilledBy: names, Detail: value},
			}},
			Sources: map[string]string{"billing2/a.py": source},
		}
	}
	got := made("made-up-4f9c1", "made-up-4f9c1", "made-up-4f9c1", "t[pg://u:one1@h]", "t[pg://u:two2@h]")
	want := made("[$API_TOKEN]", ".*", `'"$API_TOKEN"'`, "t[pg://u:[password]@h]", "t[pg://u:[password]@h] #2")
	Fields(New([]string{token, "DB_PASSWORD=billing2", "PASSWORD=swordfish"}), got)
	if !reflect.DeepEqual(got, want) {
		a, _ := json.Marshal(got)
		b, _ := json.Marshal(want)
		t.Errorf("got  %s\nwant %s", a, b)
	}
}

func TestAProjectsOwnSecretsAreFound(t *testing.T) {
	root := t.TempDir()
	t.Setenv("GIVEN", "made-up-111")
	for name, text := range map[string]string{
		".git/HEAD":      "",
		"plumbline.toml": "[[suite]]\nname = 'a'\nrunner = 'pytest'\ndir = 'api'\nenv = { A_TOKEN = '$GIVEN' }\n",
		".env":           "# a comment\nexport B_TOKEN=\"other-222\"\r\nC_TOKEN=third-333 # another\n",
		"api/.env.test":  "\ufeffD_TOKEN='last-444'",
		"web/index.js":   "",
	} {
		file := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
			t.Fatal(err)
		} else if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	got := Load(filepath.Join(root, "web")).Blank("made-up-111 other-222 third-333 last-444")
	if want := "[$A_TOKEN] [$B_TOKEN] [$C_TOKEN] [$D_TOKEN]"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
