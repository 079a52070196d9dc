// Package babel ships the one JavaScript and TypeScript parser that Plumbline uses, so that a project needs none.
//
// The folder third_party holds lib/index.js and LICENSE of npm's @babel/parser, unchanged. To move to another
// version, run "npm pack @babel/parser@VERSION", copy those two files, and update the version and the sum in the test.
package babel

import (
	"embed"
	"os"
)

// Files holds parse.cjs, the module that programs require, and the parser behind it.
//
//go:embed parse.cjs third_party
var Files embed.FS

// Unpack writes the files into a folder that does not have them yet. A program there can require "./parse.cjs".
func Unpack(dir string) error { return os.CopyFS(dir, Files) }
