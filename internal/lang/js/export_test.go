package js

import (
	"encoding/json"

	"github.com/plumbline-dev/plumbline/internal/lang"
)

// DraftsIn returns the drafts in an answer of write/write.cjs, and its faults.
func DraftsIn(text []byte) (drafts []lang.Draft, faults []string, err error) {
	var answer writerAnswer
	err = json.Unmarshal(text, &answer)
	return answer.drafts(nil), answer.Errors, err
}
