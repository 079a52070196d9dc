package mutation

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/plumbline-dev/plumbline/internal/engine/pool"
	"github.com/plumbline-dev/plumbline/internal/proc/fileutil"
	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
)

// volatile matches the variables that differ from one shell or CI job to the
// next. They count only for code that names them.
var volatile = regexp.MustCompile(`^(_|PWD|OLDPWD|SHLVL|HOSTNAME|TMPDIR|WINDOWID|TMUX.*|SSH_(AUTH_SOCK|AGENT_PID|` +
	`CLIENT|CONNECTION|TTY)|.*_SESSION(_ID)?|INVOCATION_ID|JOURNAL_STREAM|SYSTEMD_EXEC_PID|` +
	`(GITHUB|RUNNER|ACTIONS)_.*|CI_(JOB|PIPELINE|COMMIT|RUNNER|CONCURRENT|NODE|MERGE_REQUEST|REPOSITORY|REGISTRY|` +
	`DEPENDENCY)_.*)$`)

// ownDigest identifies this program, so that no verdict outlives the code that reached it.
var ownDigest = sync.OnceValues(func() (string, error) {
	path, err := os.Executable()
	if err != nil {
		return "", err
	}
	f, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer f.Close()
	sum := sha256.New()
	_, err = io.Copy(sum, f)
	return hex.EncodeToString(sum.Sum(nil)), err
})

func digestOf(parts ...string) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", parts))
	return hex.EncodeToString(sum[:])
}

// A digester identifies files as the snapshot has them, each once.
type digester struct {
	pool  *pool.Pool
	known map[fileUse]string
	whole string
}

// A fileUse is a path, from the repository's root if it is inside, and whether it was opened.
type fileUse struct {
	Path   string
	Opened bool
}

func (d *digester) use(path string, opened bool) fileUse {
	if rel, err := filepath.Rel(d.pool.Repo.Root, path); err == nil && fileutil.Within(d.pool.Repo.Root, path) {
		path = rel
	}
	return fileUse{path, opened}
}

func (d *digester) digest(u fileUse) (digest string, err error) {
	if digest, ok := d.known[u]; ok {
		return digest, nil
	}
	path := u.Path
	if !filepath.IsAbs(path) {
		path = filepath.Join(d.pool.Repo.Root, path)
	}
	// What lies outside the snapshot is looked at afresh, since it can change.
	if digest, err = d.pool.Snapshot.Digest(path, u.Opened); err == nil && path != u.Path {
		d.known[u] = digest
	}
	return digest, err
}

func (d *digester) tree(ctx context.Context) (_ string, err error) {
	if d.whole == "" {
		d.whole, err = d.pool.Snapshot.DigestAll(ctx)
	}
	return d.whole, err
}

// fingerprint identifies all that a suite's verdicts depend on, apart from the
// files that its runs use: Plumbline and its flags, the machine, the linked
// code, the environment, and how the tests have just fared with no mutant.
func (c *checker) fingerprint(s *suite) (string, error) {
	own, err := ownDigest()
	if err != nil {
		return "", err
	}
	in := c.target.Inputs(s.index)
	options := fmt.Sprint(c.Timeout, c.Memory, c.Exact, c.Matrix, runtime.NumCPU(), os.Getuid())
	parts := append([]string{own, s.Name, options}, in.Settings...)
	for _, path := range in.Files {
		u := c.cache.use(path, true)
		digest, err := c.cache.digest(u)
		if err != nil {
			return "", err
		}
		parts = append(parts, u.Path, digest)
	}
	var configured string
	if s.fixture >= 0 {
		configured = fmt.Sprintf("%q", c.Fixtures.Suites[s.fixture])
	}
	for _, setting := range slices.Sorted(slices.Values(workspace.Environ())) {
		name, _, _ := strings.Cut(setting, "=")
		mentioned := strings.Contains(configured, "$"+name) || strings.Contains(configured, "${"+name)
		if in.Names(name) || mentioned || (in.Reads(name) || c.hasCommands(s)) && !volatile.MatchString(name) {
			parts = append(parts, setting)
		}
	}
	for _, t := range s.withHarness() {
		parts = append(parts, fmt.Sprint(t.Name, t.ran, t.skipped, t.trust(), t.failsSwitched.Load()))
	}
	return digestOf(slices.Concat(parts, []string{configured}, slices.Sorted(slices.Values(s.skips)))...), nil
}

// hasCommands reports whether shell lines, which could read anything, prepare the suite's runs.
func (c *checker) hasCommands(s *suite) bool {
	return s.fixture >= 0 && c.Fixtures.Suites[s.fixture].Setup+c.Fixtures.Suites[s.fixture].Reset != ""
}
