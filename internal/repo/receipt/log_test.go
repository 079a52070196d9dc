package receipt

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/config/secret"
)

func TestALogBlanksSecrets(t *testing.T) {
	for fact, c := range map[string]struct{ env, output, want string }{
		"a token, each time": {"API_TOKEN=hunter2", "hunter2 hunter2", "[$API_TOKEN] [$API_TOKEN]"},
		"in any case":        {"db_password=hunter2", "hunter2", "[$db_password]"},
		"of six bytes":       {"KEY=123456", "123456", "[$KEY]"},
		"but not a switch":   {"USE_AUTH=false", "false", "false"},
		"nor an author":      {"GIT_AUTHOR_NAME=somebody", "somebody", "somebody"},
		"one that holds another": {"A_VERY_LONG_NAME_OF_A_KEY=hunter2 KEY=hunter23", "hunter23 hunter2",
			"[$KEY] [$A_VERY_LONG_NAME_OF_A_KEY]"},
		"whichever comes first": {"KEY=hunter23 A_VERY_LONG_NAME_OF_A_KEY=hunter2", "hunter23 hunter2",
			"[$KEY] [$A_VERY_LONG_NAME_OF_A_KEY]"},
		"whichever has the long name": {"KEY=hunter2 A_VERY_LONG_NAME_OF_A_KEY=hunter23", "hunter23 hunter2",
			"[$A_VERY_LONG_NAME_OF_A_KEY] [$KEY]"},
		"a password in a URL": {"", "pg://u:pw@host/db", "pg://u:[password]@host/db"},
		"with an @ in it":     {"", "pg://u:p@ssword@host/db", "pg://u:[password]@host/db"},
		"but not a port":      {"", "http://host:80/a@b", "http://host:80/a@b"},
	} {
		t.Run(fact, func(t *testing.T) {
			s, env := must(Open(t.TempDir())), strings.Fields(c.env)
			s.Secrets = secret.New(env)
			if got := read(s.LogPath(must(s.KeepLog([]byte(c.output))))); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
			if !slices.Equal(env, strings.Fields(c.env)) {
				t.Errorf("the environment has become %q", env)
			}
		})
	}
}

func TestTheLatest200LogsAreKept(t *testing.T) {
	home := t.TempDir()
	s := must(Open(home))
	old := func(i int) string { return fmt.Sprintf("20200101T000000.%03d-1.log", i) }
	for i := range 201 {
		write(t, filepath.Join(home, "logs", old(i)), "")
	}
	name := must(s.KeepLog(nil))
	if kept := must(os.ReadDir(filepath.Join(home, "logs"))); len(kept) != 200 || kept[0].Name() != old(2) ||
		kept[199].Name() != name {
		t.Errorf("%d are kept, from %v", len(kept), kept[0])
	}
}

func TestALogIsFoundOnlyAmongTheLogs(t *testing.T) {
	home := t.TempDir()
	s := must(Open(home))
	name := must(s.KeepLog(nil))
	must(s.KeepLog(nil))
	write(t, filepath.Join(home, "outside"), "")
	for name, want := range map[string]string{
		name: filepath.Join(home, "logs", name), "": "", "gone.log": "", "../outside": "",
	} {
		if got := s.LogPath(name); got != want {
			t.Errorf("%q: got %q, want %q", name, got, want)
		}
	}
}

func TestALogThatCannotBeKeptIsAnError(t *testing.T) {
	home := t.TempDir()
	write(t, filepath.Join(home, "logs"), "")
	if name, err := must(Open(home)).KeepLog(nil); err == nil || name != "" {
		t.Errorf("got %q, %v", name, err)
	}
}
