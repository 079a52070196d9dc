package interpreted

import (
	"encoding/json"
	"fmt"
	"slices"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

// brackets is a dialect whose probes show their form and their site.
type brackets struct{ Dialect }

func (brackets) Wrap(site int, p Probe) (before, after string) {
	return fmt.Sprintf("<%s%d ", p.Form, site), fmt.Sprintf(" %d>", site)
}

func probed(p Probe) mutation { return mutation{probe: p} }

func TestProbesNest(t *testing.T) {
	text := []byte("a<b&&c")
	sites := sitesOf([]mutation{
		probed(Probe{place: place{Form: BinaryForm, End: 3, Gap: [2]int{1, 2}}}),
		probed(Probe{place: place{Form: ValueForm, End: 3}}),
		probed(Probe{place: place{Form: ValueForm, End: 6}}),
		probed(Probe{place: place{Form: BeforeForm, End: 6}}),
		probed(Probe{place: place{Form: ValueForm, Start: 5, End: 6}}),
	})
	opens, closes := probeEdits(brackets{}, text, sites, []int{0, 1, 2, 3, 4})
	const want = "<before3 <value2 <value1 <binary0 a),(b 0> 1>&&<value4 c 4> 2> 3>"
	same(t, "text", string(mutant.Apply(text, slices.Concat(closes, opens))), want)
}

func TestMutantsInOnePlaceShareASite(t *testing.T) {
	at := place{Form: BinaryForm, End: 3}
	table, err := json.Marshal(sitesOf([]mutation{
		probed(Probe{place: at, Operator: "+", Rule: "operator", Argument: json.RawMessage(`"-"`)}),
		probed(Probe{place: place{Form: ThunkForm}, Rule: "truthy", Skips: true}),
		probed(Probe{place: at, Operator: "+", Rule: "always"}),
	}))
	same(t, "error", err, nil)
	const want = `[["+",[[0,"operator","-",false],[2,"always",null,false]]],["",[[1,"truthy",null,true]]]]`
	same(t, "table", string(table), want)
}
