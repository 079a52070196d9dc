package js_test

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/engine/enginetest"
	"github.com/plumbline-dev/plumbline/internal/lang/interpreted"
	"github.com/plumbline-dev/plumbline/internal/lang/js/babel"
)

// operatorCases gives all the mutants of each file, as "original => replacement, form of the probe".
var operatorCases = []struct {
	file, text string
	want       []string
}{
	{"mark.js", "\ufeff/* é😀 */ a = b !== c", []string{"a = b !== c => {}, before", "b !== c => b === c, binary"}},
	{"types.ts", "type A = 1 | 2; declare const b: 3; const c = d! as 4 ?? e", []string{
		"d! as 4 ?? e => d! as 4 || e, value",
	}},
	{"most.js", "export const MOST = 0x7fffffffffffffff, FEW = 2", []string{"2 => 3, value"}},
	{"limit.js", `import { FEW as N } from "./most"; a < N`, []string{
		"a < N => a <= N, binary", "a < N => a >= N, binary", "N => N - 1, binary",
	}},
	{"required.cjs", `const most = require("./most.js"); a > most.FEW`, []string{
		"a > most.FEW => a >= most.FEW, binary", "a > most.FEW => a <= most.FEW, binary",
		"most.FEW => most.FEW + 1, binary",
	}},
	{"macros.vue", `<b :a="1"/><script setup>const A = 2, B = 2; const C = 3
		const { c = A } = defineProps({ c: 4 })</script>`, []string{"3 => 4, value"}},
	{"reads.vue", "<script>a ? b : c</script>", []string{"a => false, value", "a => true, value"}},
	{"reactive.svelte", "<script>$: a = b - c; $: f(a)</script>", []string{
		"b - c => b + c, start", "f(a) => {}, start",
	}},
	{"runes.svelte.js", "class A { constructor() { this.a = $state(b) } }; $inspect(1)", []string{
		"this.a = $state(b) => {}, start",
	}},
	{"decorated.ts", "@A(b < c) class D { @E(() => !f) g: H; i(@J(1) k) {} }", []string{
		"b < c => b <= c, binary", "b < c => b >= c, binary", "!f => f, value", "!f => undefined, thunk", "1 => 2, value",
	}},
	{"angular.ts", `import { Input } from "@angular/core"; class A { @Input({ required: true }) b = 1 }`, []string{
		"1 => 2, value",
	}},
	{"enum.ts", `export enum A { B = c | d, E = "e" }`, []string{"c | d => c & d, start"}},
	{"members.js", "class A { b = 1; static { c(); } d(e = 2) {} }", []string{
		"1 => 2, value", "c(); => {}, before", "2 => 3, value",
	}},
	{"tested.js", "if (import.meta.vitest != null) a(1); import.meta.vitest && a(2); let b = 3", []string{
		"3 => 4, value",
	}},
	{"broken.js", "a +", nil},
}

func TestTheOperatorsNeedOnlyNode(t *testing.T) {
	enginetest.Needs(t, "node")
	dir := t.TempDir()
	err := errors.Join(os.CopyFS(dir, os.DirFS("find")), babel.Unpack(dir))
	var files []string
	for _, c := range operatorCases {
		files = append(files, c.file)
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, c.file), []byte(c.text), 0o600))
	}
	err = errors.Join(err, interpreted.WriteJSON(filepath.Join(dir, "exchange"), map[string][]string{"files": files}))
	var answer struct {
		Files []struct {
			Unread  string
			Mutants []struct {
				Start, End int
				Text       string
				Probe      interpreted.Probe
			}
		}
	}
	output := enginetest.Sh(t, dir, "PLUMBLINE_FIND=exchange node find.cjs && cat exchange")
	if err := errors.Join(err, json.Unmarshal([]byte(output), &answer)); err != nil {
		t.Fatal(err)
	}
	for i, c := range operatorCases {
		var got []string
		for _, m := range answer.Files[i].Mutants {
			got = append(got, c.text[m.Start:m.End]+" => "+m.Text+", "+m.Probe.Form)
		}
		if unread := answer.Files[i].Unread; !slices.Equal(got, c.want) || (unread != "") != (c.want == nil) {
			t.Errorf("%s: got %q %s, want %q", c.file, got, unread, c.want)
		}
	}
}
