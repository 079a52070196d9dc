package main

import (
	"fmt"
	"slices"
	"strings"
)

var allTargets = []string{
	"darwin/amd64", "darwin/arm64", "linux/amd64", "linux/arm64", "windows/amd64", "windows/arm64",
}

// A target is a system that has an archive.
type target struct{ os, arch string }

// parseTargets reads a list such as "linux/amd64,darwin/arm64", and returns it sorted.
func parseTargets(list string) ([]target, error) {
	var targets []target
	for _, name := range slices.Compact(slices.Sorted(strings.SplitSeq(list, ","))) {
		if !slices.Contains(allTargets, name) {
			return nil, fmt.Errorf("there is no target %q; choose from %s", name, strings.Join(allTargets, ", "))
		}
		system, arch, _ := strings.Cut(name, "/")
		targets = append(targets, target{system, arch})
	}
	return targets, nil
}

// program returns the name of the binary.
func (t target) program() string {
	if t.os == "windows" {
		return "plumbline.exe"
	}
	return "plumbline"
}
