package receipt

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
	"github.com/plumbline-dev/plumbline/internal/report"
)

func TestNoDamageIsReadAsAReceipt(t *testing.T) {
	s := must(Open(t.TempDir()))
	e := put(t, s, Passed)
	path := filepath.Join(e.Dir, e.Name)
	whole := must(os.ReadFile(path))
	if _, ok := s.Read(e); !ok {
		t.Fatal(s.Damaged)
	}
	for i := range whole {
		flipped := slices.Clone(whole)
		flipped[i] ^= 1
		for _, text := range [][]byte{whole[:i], flipped} {
			if _, err := decode(e.Name, text); err == nil {
				t.Fatalf("this was read:\n%s", text)
			}
		}
	}
	if _, err := decode(strings.Replace(e.Name, "passed", "attested", 1), whole); err == nil {
		t.Error("it was read under another name")
	}
	if _, err := decode(e.Name, bytes.Replace(whole, []byte(`"version": 1`), []byte(`"version": 2`), 1)); err == nil ||
		!strings.Contains(err.Error(), "newer") {
		t.Errorf("a later version gave %v", err)
	}
}

func TestANameSaysWhatAReaderSelectsBy(t *testing.T) {
	r := sample(Failed)
	r.Order = 42
	text := r.encode()
	name := r.name(text)
	want := fmt.Sprintf("0000000000000000042-%.6x-failed-%s-bbbbbbbbbbbb-%.8x.receipt.json", sha256.Sum256([]byte("unit")),
		strings.Repeat("a", 32), sha256.Sum256(text))
	if name != want {
		t.Errorf("got  %s\nwant %s", name, want)
	}
	e, ok := parse(name)
	if !ok || e.Name != name || e.Order != 42 || e.Outcome != Failed || e.Tree() != workspace.ShortID(r.Tree) ||
		!e.Is(r.Key) || e.Is("c"+r.Key[1:]) {
		t.Errorf("got %+v, %v", e, ok)
	}
}

func TestAFileIsAReceiptByItsWholeName(t *testing.T) {
	name := sample(Passed).name(nil)
	for fact, c := range map[string]struct {
		path string
		want bool
	}{
		"at the root":             {name, true},
		"in a folder":             {"ci-jobs/unit/" + name, true},
		"at the latest order":     {"9223372036854775807" + name[19:], true},
		"not with another ending": {name + ".bak", false},
		"not with a prefix":       {"x" + name, false},
		"not with a part more":    {strings.Replace(name, ".receipt", "-copy.receipt", 1), false},
		"not with a short key":    {strings.Replace(name, "aaaa-", "aaa-", 1), false},
		"not with a hex order":    {"a" + name[18:], false},
		"not by its ending alone": {"shop.receipt.json", false},
	} {
		if IsFile(c.path) != c.want {
			t.Errorf("%s: IsFile(%q) is %v", fact, c.path, !c.want)
		}
	}
}

func TestARunEndsItsSecondsAfterItsStart(t *testing.T) {
	start := time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)
	if got := (Receipt{Evidence: report.Evidence{Started: start, Seconds: 90.5}}).Ended(); got.Sub(start) !=
		90500*time.Millisecond {
		t.Errorf("got %v", got)
	}
}

func TestAReceiptIsIndentedLinesOfJSON(t *testing.T) {
	if got := string(sample(Passed).encode()); !strings.HasPrefix(got, "{\n  \"version\": 1,\n  \"check\": \"unit\",\n") ||
		!strings.HasSuffix(got, "\n}\n") {
		t.Errorf("got %s", got)
	}
}

func TestASoundChecksumDoesNotMakeAReceipt(t *testing.T) {
	r := sample(Passed)
	for fact, c := range map[string]struct{ find, replace, want string }{
		"with no version":           {`"version": 1`, `"version": 0`, "it is cut short or garbled"},
		"with a wrong type":         {`"seconds": 0`, `"seconds": "0"`, "it is cut short or garbled"},
		"of a later version":        {`"version": 1`, `"version": 2`, "it has version 2, and needs a newer plumbline"},
		"of another outcome within": {`"passed"`, `"failed"`, "it does not match its name's checksum"},
	} {
		text := bytes.Replace(r.encode(), []byte(c.find), []byte(c.replace), 1)
		if _, err := decode(r.name(text), text); err == nil || err.Error() != c.want {
			t.Errorf("%s: got %v", fact, err)
		}
	}
}
