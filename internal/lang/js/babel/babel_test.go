package babel

import (
	"crypto/sha256"
	"fmt"
	"os/exec"
	"testing"
)

func TestTheParserIsThePublishedOne(t *testing.T) {
	const version, sum = "7.29.21", "7ff2ef65832fdeeea57dea92c6b4fb0667fe0a12bfdee8d92efd5480373bd2d6"
	text, err := Files.ReadFile("third_party/babel-parser.cjs")
	if got := fmt.Sprintf("%x", sha256.Sum256(text)); err != nil || got != sum {
		t.Errorf("it is not lib/index.js of %s: %s, %v", version, got, err)
	}
}

// statements prints the text of each statement of a file, as its offsets give it.
const statements = `
const [name, text] = process.argv.slice(1);
try {
  for (const s of require("./parse.cjs").parse(name, text).body) process.stdout.write(text.slice(s.start, s.end) + "|");
} catch (error) {
  process.stdout.write(error.name);
}`

func TestAFileIsParsedByItsName(t *testing.T) {
	dir := t.TempDir()
	if err := Unpack(dir); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ name, text, want string }{
		{"a.js", "\ufeff#!/bin/node\nlet é: T = <a>it's</a>\nreturn", "let é: T = <a>it's</a>|return|"},
		{"a.cjs", "with (a) b = 010", "with (a) b = 010|"},
		{"a.mts", "await <T>a", "await <T>a|"},
		{"a.tsx", "<T,>(a: T) => <b/>", "<T,>(a: T) => <b/>|"},
		{"a.d.ts", "export const a: 1", "export const a: 1|"},
		{"a.ts", "class A { f(@b c) {} }", "class A { f(@b c) {} }|"},
		{"b.ts", "export @a class A { accessor b }", "export @a class A { accessor b }|"},
		{"c.ts", "let = = 1", "SyntaxError"},
		{
			"a.vue",
			"<!-- <script>no</script> --><p>é</p><script>let a</script>\n" +
				`<script setup lang="ts" generic="T extends A<B>">let a: T</script>`,
			"let a|let a: T|",
		},
		{"a.svelte", `<script src="b"/><script type="application/json">{"a": 1}</script><script>$: a</script>`, "$: a|"},
	} {
		node := exec.Command("node", "-e", statements, c.name, c.text)
		node.Dir = dir
		if got, err := node.CombinedOutput(); err != nil || string(got) != c.want {
			t.Errorf("%s: got %q, %v; want %q", c.name, got, err, c.want)
		}
	}
}
