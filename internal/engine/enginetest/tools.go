package enginetest

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/gofrs/flock"

	"github.com/plumbline-dev/plumbline/internal/proc"
)

// The runners that the tests use. Each is installed once into the user's cache, whatever the machine has:
// other versions and other plugins give other results.
const (
	pytestPackages = "pytest==9.1.1 pytest-cov==7.1.0 pytest-xdist==3.8.0"
	djangoPackages = "django==5.2.9"
	psycopgVersion = "2.9.9"
	nodePackages   = "vitest@4.1.12 vite@8.4.6 jest@30.5.2"
	olderPackages  = "vitest@3.2.7 vite@6.4.6 jest@29.7.0 ts-jest@29.4.15 @types/jest@29.5.14 typescript@5.9.3"
	mixedPackages  = "vitest@2.1.9 jest@30.5.2 ts-jest@29.4.15 @types/jest@30.0.0 typescript@5.9.3"
	mochaPackages  = "mocha@11.8.0 tsx@4.23.16 ts-node@10.9.2 typescript@5.9.3"

	componentPackages = "vitest@4.1.12 vite@8.4.6 vue@3.5.48 @vitejs/plugin-vue@6.1.2 " +
		"svelte@5.63.0 @sveltejs/vite-plugin-svelte@7.4.0"

	conda = `micromamba create -qy -p "$1" --override-channels -c conda-forge `
	// nodeFits fails for a Node that the Vite above does not support.
	nodeFits = `node -e 'const [a, b] = process.versions.node.split(".").map(Number);
		if (!(a === 20 && b >= 19 || a === 22 && b >= 12 || a > 22)) throw "Node 20.19, or 22.12 or later, is needed"'`
)

var (
	// Pytest returns a folder that holds the program pytest, and no other.
	Pytest = sync.OnceValues(func() (string, error) {
		const expose = ` && mkdir "$1/only" && ln -s ../bin/pytest "$1/only"`
		dir, err := install("pytest", conda+"python=3.12 "+pytestPackages+expose,
			`python3 -m venv "$1" && "$1/bin/pip" install -q --retries 1 `+pytestPackages+expose)
		return filepath.Join(dir, "only"), err
	})
	// Django returns the folder of a python3 that has Django and its PostgreSQL driver, and no pytest.
	Django = sync.OnceValues(func() (string, error) {
		dir, err := install("django", conda+"python=3.12 psycopg2=="+psycopgVersion+" "+djangoPackages,
			`python3 -m venv "$1" && "$1/bin/pip" install -q --retries 1 psycopg2-binary==`+psycopgVersion+" "+djangoPackages)
		return filepath.Join(dir, "bin"), err
	})
	// Node returns the folder of a node that the runners work with: the machine's if it is new enough.
	Node = sync.OnceValues(func() (string, error) {
		unfit := shell(nodeFits, "")
		if unfit == nil {
			program, err := exec.LookPath("node")
			return filepath.Dir(program), err
		}
		dir, err := install("node", conda+"nodejs=20.20.2")
		if err != nil {
			return "", errors.Join(unfit, err)
		}
		return filepath.Join(dir, "bin"), nil
	})
	// NodeRunners returns a node_modules with vitest and jest.
	NodeRunners = sync.OnceValues(func() (string, error) { return nodeModules(nodePackages) })
	// Components returns one with vitest, and with Vue, Svelte and their plugins.
	Components = sync.OnceValues(func() (string, error) { return nodeModules(componentPackages) })
	// OlderRunners returns one with earlier versions of them, and with TypeScript and ts-jest.
	OlderRunners = sync.OnceValues(func() (string, error) { return nodeModules(olderPackages) })
	// MixedRunners returns one with the earliest vitest that is tested, and with ts-jest for the latest jest.
	MixedRunners = sync.OnceValues(func() (string, error) { return nodeModules(mixedPackages) })
	// Mocha returns one with mocha, and with two loaders of TypeScript.
	Mocha = sync.OnceValues(func() (string, error) { return nodeModules(mochaPackages) })
)

func nodeModules(packages string) (string, error) {
	node, err := Node()
	if err != nil {
		return "", err
	}
	const line = `PATH=%q:$PATH npm install --prefix "$1" --loglevel error --no-audit --no-fund %s`
	dir, err := install("npm", fmt.Sprintf(line, node, packages))
	return filepath.Join(dir, "node_modules"), err
}

// install fills a folder in the user's cache by the first of some shell lines that works, unless that has been done.
// Other lines get another folder.
func install(name string, lines ...string) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	sum := sha256.Sum256([]byte(strings.Join(lines, "\n")))
	dir := filepath.Join(cache, "plumbline-tests", fmt.Sprintf("%s-%.4x", name, sum))
	lock := flock.New(dir + ".lock")
	if err := errors.Join(os.MkdirAll(filepath.Dir(dir), 0o700), lock.Lock()); err != nil {
		return "", err
	}
	defer lock.Close()
	if _, err := os.Stat(filepath.Join(dir, "installed")); err == nil {
		return dir, nil
	}
	for _, line := range lines {
		failure := shell(`rm -rf "$1" && `+line+` && touch "$1/installed"`, dir)
		if failure == nil {
			return dir, nil
		}
		err = errors.Join(err, failure)
	}
	return "", err
}

// machine is the environment from before any test has changed it.
var machine = os.Environ()

func shell(line, argument string) error {
	keeper, err := proc.NewKeeper()
	if err != nil {
		return err
	}
	defer keeper.Close()
	spec := proc.Spec{Path: "sh", Args: []string{"-c", line, "sh", argument}, Dir: os.TempDir(), Env: machine}
	_, err = keeper.Output(context.Background(), spec)
	return err
}

// Needs skips a test without a program, and says so. In CI it fails. It puts the tests' own version of it on PATH.
func Needs(t *testing.T, program string) {
	t.Helper()
	var err error
	own := map[string]func() (string, error){"pytest": Pytest, "django-admin": Django, "node": Node}
	if bring := own[program]; bring == nil {
		_, err = exec.LookPath(program)
	} else if dir, failure := bring(); failure != nil {
		err = failure
	} else {
		t.Setenv("PATH", dir+string(filepath.ListSeparator)+os.Getenv("PATH"))
		for _, setting := range []string{"VIRTUAL_ENV", "PYTHONPATH", "PYTEST_ADDOPTS", "PYTEST_PLUGINS", "NODE_OPTIONS"} {
			t.Setenv(setting, "")
		}
	}
	if err != nil && os.Getenv("CI") != "" {
		t.Fatal(err)
	} else if err != nil {
		log.Print("NOT TESTED: ", t.Name(), " needs ", program, ": ", err)
		t.SkipNow()
	}
}
