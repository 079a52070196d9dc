package textfile

import (
	"regexp"
	"strings"
)

var envLine = regexp.MustCompile(`(?m)^[ \t]*(?:export +)?(\w+) *= *` +
	`(?:"((?:[^"\\]|\\.)*)"|'([^']*)'|(.*?)(?: #.*)?\r?$)`)

// Settings returns those of a file such as .env, each as NAME=value.
func Settings(text []byte) (settings []string) {
	for _, match := range envLine.FindAllStringSubmatch(string(Decode(text)), -1) {
		settings = append(settings, match[1]+"="+strings.Join(match[2:], ""))
	}
	return settings
}
