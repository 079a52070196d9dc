package interpreted_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/engine/enginetest"
	"github.com/plumbline-dev/plumbline/internal/lang/equivalence/generated"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

// In both, v has no type, and may be an object that counts how often it is looked at.
var pythonGrammar = generated.Grammar{
	"function": `def NAME(a: int, b: int, x: float, s: str, xs: list[int], v): ⟦ n, ok = 0, False ¶
		$guard $block $guard $block return $int, $any ⟧`,
	"guard": `if $cond: ⟦ $exit ⟧ | if $test: ⟦ $exit ⟧ | $simple`,
	"block": `$simple | $guard | $simple | $statement | $statement $statement | $statement`,
	"exit":  `return $int, $any ¶ | return 0, None ¶ | return $any ¶ | raise KeyError($int) ¶`,
	"simple": `$var = $int ¶ | ok = True ¶ | n = 1 ¶ | $var += $int ¶ | ok = $cond ¶ | xs.clear() ¶ | s = $text ¶ |
		x = $float ¶ | a, b = b, a ¶ | v = $any ¶ | late = $int ¶ | n = late ¶ | v += v ¶ | n = 0 ¶`,
	"statement": `$simple | $guard | $simple | if $cond: ⟦ $block ⟧ | if $cond: ⟦ $block ⟧ else: ⟦ $block ⟧ |
		for i, e in enumerate(xs): ⟦ $round ⟧ | i = 0 ¶ for e in xs: ⟦ $round ⟧ else: ⟦ $simple ⟧ |
		e = 1 ¶ for i in range(len(s)): ⟦ $round ⟧ | for i, e in zip(xs, xs): ⟦ $round ⟧ |
		try: ⟦ $block ⟧ except TypeError: ⟦ $simple ⟧ | later = lambda: b ¶ $simple n = later() ¶ | (a := 2) ¶`,
	"round": `if $found: ⟦ $simple break ¶ ⟧ | if $found: ⟦ ok = True ¶ break ¶ ⟧ | n += e ¶ |
		if $found: ⟦ continue ¶ ⟧ $block | $block`,
	"found": `e $order $int | i $order $int | $test`,
	"cond":  `$test | $test | $test | $test and $cond | $test or $cond | not ($cond)`,
	"test": `$var $order $int | a $order b | len(xs) $order 0 | x $order $float | s $order $text | v is None | ok | xs |
		s | v | v $order $int | 0 $order a $order b | x`,
	"order": `< | == | > | <= | != | >=`,
	"var":   `a | b | n`,
	"int":   `$var | 0 | len(xs) | 1 | $var + 1 | $var - $var | sum(xs) | xs[a] | len(s) | a // b | -a | (a or b)`,
	"float": `x | 0 | 1.0 | -x | a`,
	"text":  `s | "" | "a" | s[1:] | s + "a"`,
	"any":   `None | ok | x | v | xs | s | a | (s if ok else v)`,
}

const pythonDriver = `
import random
looks = [0]
class Odd:
    def look(self, *_): looks[0] += 1; return looks[0] % 3 == 0
    __bool__ = __eq__ = __ne__ = __lt__ = __le__ = __gt__ = __ge__ = __iadd__ = look
    def __repr__(self): return "odd"
def observe(f, seed):
    pick, looks[0] = picks[seed], 0
    xs, v = [[], [0], [1, 0, 1]][pick[4] % 3], [None, 0, 1, 0.0, "", [], [1], Odd()][pick[5] % 8]
    try:
        result = f(pick[0] % 4 - 1, pick[1] % 4 - 1, [0.0, -0.0, 1.0, 0.5, float("nan")][pick[2] % 5],
            ["", "a", "ab"][pick[3] % 3], xs, v)
    except Exception as error:
        result = error
    return repr((result, xs, v, looks))
random.seed(0)
picks = [[random.randrange(120) for _ in range(6)] for _ in range(400)]
wanted = {}
for index, (original, edited) in enumerate(pairs):
    if original not in wanted: wanted[original] = [observe(original, seed) for seed in range(len(picks))]
    if any(observe(edited, seed) != want for seed, want in enumerate(wanted[original])): print(index)
`

const signature = "(a: number, b: number, s: string, ok: boolean, xs: number[], v)"

var scriptGrammar = generated.Grammar{
	"function": `function NAME` + signature + ` { ⟦ let n = 0; ¶ $guard $block $guard $block return [$int, $any]; ⟧ }`,
	"guard":    `if ($cond) { ⟦ $exit ⟧ } ¶ | if ($test) { ⟦ $exit ⟧ } ¶ | $simple | $edge`,
	"edge": `if (a $order 0) { ⟦ return a; ¶ ⟧ } ¶ | if (a < b) { ⟦ n++; ¶ ⟧ } else if (a >= b) { ⟦ n--; ¶ ⟧ } ¶ |
		if (a > 0) { ⟦ a = 0; ¶ ⟧ } ¶`,
	"block": `$simple | $guard | $simple | $statement | $statement $statement | $statement`,
	"exit":  `return $int; ¶ | return 0; ¶ | return $any; ¶ | throw $int; ¶ | return; ¶`,
	"simple": `$var = $int; ¶ | ok = true; ¶ | n = 1; ¶ | $var += $int; ¶ | ok = $cond; ¶ | xs.pop(); ¶ | s = $text; ¶ |
		[a, b] = [b, a]; ¶ | v = $any; ¶ | v++; ¶ | $var--; ¶ | n = 0; ¶`,
	"statement": `$simple | $guard | $simple | if ($cond) { ⟦ $block ⟧ } ¶ | if ($cond) { ⟦ $block ⟧ } else { ⟦ $block ⟧ } ¶ |
		for (const e of xs) { ⟦ const i = 0; ¶ $round ⟧ } ¶ | for (let i = 0, e = 1; i < xs.length; i++) { ⟦ $round ⟧ } ¶ |
		for (const [i, e] of xs.entries()) { ⟦ $round ⟧ } ¶ | { ⟦ let a = $int; ¶ $block ⟧ } ¶ |
		try { ⟦ $block ⟧ } catch { ⟦ $simple ⟧ } ¶ | (() => b--)(); ¶ | switch (a) { case 0: ⟦ $block ⟧ } ¶`,
	"round": `if ($found) { ⟦ $simple break; ¶ ⟧ } ¶ | if ($found) { ⟦ ok = true; ¶ break; ¶ ⟧ } ¶ | n += e; ¶ |
		if ($found) { ⟦ continue; ¶ ⟧ } ¶ $block | $block`,
	"found": `e $order $int | i $order $int | $test`,
	"cond":  `$test | $test | $test | $test && $cond | $test || $cond | !($cond)`,
	"test": `$var $order $int | a $order b | xs.length $order 0 | s $order $text | v == null | ok | s | v | a |
		v $order $int | v === "" | typeof v === "string" | v === undefined | s.length $order 1`,
	"order": `< | === | > | <= | !== | >= | ==`,
	"var":   `a | b | n`,
	"int":   `$var | 0 | xs.length | 1 | $var + 1 | $var - $var | xs[0] | s.length | a * 0 | -1 | (a || b) | 0.5`,
	"text":  `s | "" | "a" | s.slice(1) | s + "a"`,
	"any":   `null | ok | v | xs | s | a | (ok ? s : v)`,
}

const scriptDriver = `
let looks;
const show = (v) => (Array.isArray(v) ? "[" + v.map(show) + "]" : v instanceof Error ? v.name
  : Object.is(v, -0) ? "-0" : typeof v + (v && typeof v === "object" ? "" : v));
Error.stackTraceLimit = 0;
function observe(f, seed) {
  let left = (seed * 2654435761) % 4294967291;
  const pick = (all) => [all[left % all.length], (left = Math.floor(left / all.length))][0];
  const numbers = [0, -0, 1, -1, 2, 0.5, NaN, 2 ** 53], xs = pick([[], [0], [1, -0, 1]]);
  const v = pick([null, undefined, 0, 1, "", "1", false, { valueOf: () => looks++ }]);
  looks = 0;
  try {
    return show([f(pick(numbers), pick(numbers), pick(["", "a", "ab"]), pick([true, false]), xs, v), xs, looks]);
  } catch (error) {
    return "throws" + show([error, xs, looks]);
  }
}
const seeds = [...Array(400).keys()], wanted = new Map();
pairs.forEach(([original, edited], index) => {
  if (!wanted.has(original)) wanted.set(original, seeds.map((seed) => observe(original, seed)));
  if (wanted.get(original).some((want, seed) => observe(edited, seed) !== want)) console.log(index);
});
`

func TestNoInputTellsAProvenMutantFromItsOriginal(t *testing.T) {
	for _, c := range []struct {
		file, run, driver string
		grammar           generated.Grammar
	}{{"made.py", "python3", pythonDriver, pythonGrammar}, {"made.ts", "node", scriptDriver, scriptGrammar}} {
		t.Run(c.run, func(t *testing.T) {
			functions := c.grammar.Functions()
			source := strings.Join(functions, "")
			all, dir := mutantsOf(t, c.file, source)
			program, pairs := source, ""
			var claims []string
			for _, m := range all {
				if m.Equivalent == "" {
					continue
				}
				number, _ := strconv.Atoi(m.Function[1:])
				start, name := strings.Index(source, functions[number]), fmt.Sprint("m", len(claims))
				edited := string(mutant.Apply([]byte(source[:start+len(functions[number])]), m.Edits)[start:])
				program += strings.Replace(edited, m.Function, name, 1)
				pairs += fmt.Sprintf("[%s, %s],", m.Function, name)
				claims = append(claims, fmt.Sprintf("%s, in\n%s\nwhich was\n%s", m.Equivalent, edited, functions[number]))
			}
			if t.Logf("%d of %d mutants are proven", len(claims), len(all)); len(claims) < len(all)/20 {
				t.Error("too weak a check")
			}
			program = strings.NewReplacer(signature, "(a, b, s, ok, xs, v)", "list[int]", "list").Replace(program)
			if err := os.WriteFile(filepath.Join(dir, "run"), []byte(program+"pairs = ["+pairs+"]"+c.driver), 0o600); err != nil {
				t.Fatal(err)
			}
			for index := range strings.FieldsSeq(enginetest.Sh(t, dir, c.run+" run")) {
				i, _ := strconv.Atoi(index)
				t.Errorf("it is not true that %s", claims[i])
			}
		})
	}
}
