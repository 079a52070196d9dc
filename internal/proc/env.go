package proc

import (
	"slices"
	"strings"
)

// SetEnv returns env with each "NAME=value" setting in place of any earlier
// one. A bare "NAME" removes the variable.
func SetEnv(env []string, settings ...string) []string {
	env = slices.Clone(env)
	for _, setting := range settings {
		name, _, hasValue := strings.Cut(setting, "=")
		env = slices.DeleteFunc(env, func(old string) bool { return strings.HasPrefix(old, name+"=") })
		if hasValue {
			env = append(env, setting)
		}
	}
	return env
}
