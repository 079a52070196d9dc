package layout

import (
	"path"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"
)

// Settings returns the files that say how a runner in a folder works: the manifests, configs and setup files
// in it, below it and above it.
func (l *Layout) Settings(dir string) (files []string) {
	for _, file := range l.Files {
		name := path.Base(file)
		isSetup := scaffoldingName.MatchString(name) && !strings.HasSuffix(name, ".snap")
		near := Within(dir, file) || Within(path.Dir(file), dir)
		if near && DependencyFolder(file) == "" && (isSetup || manifestName.MatchString(name)) {
			files = append(files, file)
		}
	}
	return files
}

var (
	runnerConfigName = anyOf(`^(vite|vitest|jest|babel)\.(config|workspace)\.`, `^\.mocharc\.`, setupFileName,
		`^\.?(pytest|tox)\.(ini|toml)$`, `^(pom\.xml|.*\.gradle(\.kts)?)$`)
	testSection = regexp.MustCompile(`(?m)^\[[^\n=]*(pytest|tox|testenv).*\n(?:(?:[^\[\n].*)?(?:\n|\z))*`)
	testLine    = regexp.MustCompile(`(?im)^.*(test|mocha).*$`)
)

// RunnerSettings returns the part of a file that says which tests run and how, or "" if it has none.
func RunnerSettings(file string, text []byte) string {
	switch name := path.Base(file); {
	case DependencyFolder(file) != "":
	case runnerConfigName.MatchString(name):
		return string(text)
	case name == "package.json":
		return gjson.GetBytes(text, "[scripts,jest,mocha,vitest]|@flatten|@ugly").Raw
	case name == "pyproject.toml" || name == "setup.cfg":
		return strings.Join(strings.Fields(strings.Join(testSection.FindAllString(string(text), -1), "")), " ")
	case strings.HasSuffix(strings.ToLower(name), "makefile"):
		return strings.Join(testLine.FindAllString(string(text), -1), "\n")
	}
	return ""
}
