package runner

import (
	"maps"
	"testing"
)

func TestOnlyANameThatIsNewInEachProcessGetsAnAlias(t *testing.T) {
	var n Names
	for _, run := range []struct {
		found  map[string]string
		lacked bool
		want   Aliases
	}{
		{map[string]string{"0": "a", "1": "b", "2": "id 17"}, false, Aliases{}},
		{map[string]string{"0": "b", "1": "a"}, false, Aliases{}},
		{map[string]string{"0": "a", "1": "b", "2": "id 52"}, true, Aliases{"2": "id 17"}},
		{map[string]string{"2": "id 99"}, true, Aliases{"2": "id 17"}}, // it started before the alias was known
		{map[string]string{"0": "a", "1": "b", "2": "id 17"}, false, Aliases{"2": "id 17"}},
	} {
		if lacked := n.Learn(run.found); lacked != run.lacked || !maps.Equal(n.Aliases(), run.want) {
			t.Errorf("after %v: lacked %v, aliases %v", run.found, lacked, n.Aliases())
		}
	}
}
