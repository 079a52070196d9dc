package layout

import (
	"path"
	"strings"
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
