package secret

import (
	"os"
	"path/filepath"

	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/textfile"
)

// envFiles are those from which tests commonly load settings.
var envFiles = []string{".env", ".env.local", ".env.test", ".env.test.local"}

// Load returns the secrets that tests in a folder may see: those of the environment, of the suites in the config, and
// of the project's .env files. What cannot be read has none; the command will say what is wrong with a config.
func Load(dir string) *Set {
	own := os.Environ()
	env := os.Environ()
	for ; ; dir = filepath.Dir(dir) {
		env = append(env, readEnvFiles(dir)...)
		c, _ := config.Load(dir)
		for _, suite := range c.Suites {
			settings, _ := suite.Environ(own)
			env = append(append(env, settings...), readEnvFiles(filepath.Join(dir, suite.Dir))...)
		}
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil || dir == filepath.Dir(dir) {
			return New(env)
		}
	}
}

func readEnvFiles(dir string) (env []string) {
	for _, name := range envFiles {
		file := filepath.Join(dir, name)
		// A password manager may serve it through a pipe, and a virtual environment may have the name.
		if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() {
			continue
		}
		text, _ := os.ReadFile(file)
		env = append(env, textfile.Settings(text)...)
	}
	return env
}
