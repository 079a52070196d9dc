// Package generated writes random functions, on which tests try each language's proofs of equivalence.
package generated

import (
	"flag"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
)

var (
	// Seed and Count choose the functions. More than the usual find rarer faults.
	Seed  = flag.Uint64("seed", 1, "for the generated functions")
	Count = flag.Int("functions", 40, "how many functions to generate")
)

// A Grammar gives the forms of each $name, parted by " | ". Deep down, only the first three are used, so those must
// end. In a form, ⟦ and ⟧ enclose lines that are set in, and ¶ ends a line.
type Grammar map[string]string

var reference = regexp.MustCompile(`\$[a-z]+`)

// Functions returns the texts of $function, with the name f0, f1 and so on in the place of NAME.
func (g Grammar) Functions() (all []string) {
	random := rand.New(rand.NewPCG(*Seed, 0))
	for i := range *Count {
		// A form that a function uses again makes for conditions that bear on each other.
		last := map[string]string{}
		var expand func(text string, depth int) string
		expand = func(text string, depth int) string {
			return reference.ReplaceAllStringFunc(text, func(name string) string {
				forms := strings.Split(strings.Join(strings.Fields(g[name[1:]]), " "), " | ")
				if depth > 4 {
					forms = forms[:min(3, len(forms))]
				}
				if last[name] == "" || strings.Contains(last[name], "¶") || random.IntN(3) > 0 {
					last[name] = expand(forms[random.IntN(len(forms))], depth+1)
				}
				return last[name]
			})
		}
		all = append(all, laidOut(strings.Replace(expand("$function", 0), "NAME", "f"+strconv.Itoa(i), 1)))
	}
	return all
}

func laidOut(text string) string {
	var out strings.Builder
	depth := 0
	for line := range strings.SplitSeq(strings.NewReplacer("⟦", "¶⟦¶", "⟧", "¶⟧¶").Replace(text), "¶") {
		switch line = strings.TrimSpace(line); line {
		case "":
		case "⟦":
			depth++
		case "⟧":
			depth--
		default:
			out.WriteString(strings.Repeat("\t", depth) + line + "\n")
		}
	}
	return out.String()
}
