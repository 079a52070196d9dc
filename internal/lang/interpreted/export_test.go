package interpreted

import (
	"encoding/json"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/noise"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

// MutantsOf reads what the operators have answered for one file.
func MutantsOf(path, text, answer string) (all []mutant.Mutant, _ error) {
	var decoded struct{ Files [1]found }
	err := json.Unmarshal([]byte(answer), &decoded)
	f := &File{source.Parse(path, []byte(text)), decoded.Files[0]}
	for _, m := range f.mutations(lang.OperatorNames(), noise.Rules(usualNoise, nil)) {
		all = append(all, m.Mutant)
	}
	return all, err
}
