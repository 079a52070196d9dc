package reviewrun

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/repo/receipt"
	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/textfile"
)

const (
	maxAnswer   = 4 << 20
	maxFindings = 100
)

// readAnswer reads a review. An error's text is a clause about the reviewer, such as "it wrote nothing".
// If only the verdict is wrong, the claims are returned too.
func readAnswer(file string) (verdict receipt.Outcome, claims []receipt.Claim, err error) {
	switch info, err := os.Stat(file); {
	case err != nil || !info.Mode().IsRegular():
		return "", nil, errors.New("it wrote nothing to the file that PLUMBLINE_REVIEW names")
	case info.Size() > maxAnswer:
		return "", nil, fmt.Errorf("it wrote a review of more than %d MiB", maxAnswer>>20)
	}
	text, err := os.ReadFile(file)
	if err != nil {
		return "", nil, fmt.Errorf("it wrote a review that cannot be read: %w", err)
	}
	return parseAnswer(textfile.Decode(text))
}

func parseAnswer(text []byte) (verdict receipt.Outcome, claims []receipt.Claim, err error) {
	var answer struct {
		Verdict  allValues       `json:"verdict"`
		Findings []receipt.Claim `json:"findings"`
	}
	err = json.Unmarshal(text, &answer)
	mistyped, _ := errors.AsType[*json.UnmarshalTypeError](err)
	switch {
	case len(bytes.TrimSpace(text)) == 0:
		return "", nil, errors.New("it wrote an empty review")
	case err != nil && mistyped == nil: // after a value of the wrong type, the rest has been read
		start := report.Gist(string(text[:min(len(text), 80)]))
		return "", nil, fmt.Errorf("it wrote a review that is not JSON (%v): %s", err, start)
	case len(answer.Findings) > maxFindings:
		return "", nil, fmt.Errorf("it wrote %d findings, and %d are the most that are run",
			len(answer.Findings), maxFindings)
	}
	for i, c := range answer.Findings {
		if c.Probe != nil && *c.Probe == (receipt.Probe{}) {
			c.Probe = nil
		}
		if c.Test != nil && *c.Test == (receipt.Test{}) {
			c.Test = nil
		}
		if strings.TrimSpace(c.Class+c.Message) == "" && c.Probe == nil && c.Test == nil {
			err = fmt.Errorf("it wrote a review whose finding %d has no class, no message and no evidence", i+1)
		} else {
			claims = append(claims, c)
		}
	}
	word := strings.Join(slices.Compact(answer.Verdict), " and ")
	verdict = map[string]receipt.Outcome{"pass": receipt.Passed, "fail": receipt.Failed}[word]
	if mistyped != nil {
		err = fmt.Errorf("it wrote a review in which %s is a JSON %s",
			cmp.Or(mistyped.Field, "the whole"), mistyped.Value)
	} else if len(answer.Verdict) == 0 {
		err = errors.New("it wrote a review with no verdict")
	} else if verdict == "" {
		err = fmt.Errorf("it wrote a review whose verdict is %q, not pass or fail", report.Gist(word))
	}
	return verdict, claims, err
}

// allValues gathers each value of a key, so that a second verdict cannot hide the first.
type allValues []string

func (s *allValues) UnmarshalJSON(value []byte) error {
	var word string
	if json.Unmarshal(value, &word) != nil {
		word = string(value)
	}
	*s = append(*s, strings.ToLower(strings.TrimSpace(word)))
	return nil
}

// normalize makes a claim's paths relative to whichever of the roots they lie in, and drops a place outside those.
func normalize(c receipt.Claim, roots ...string) receipt.Claim {
	rooted := func(file string) string {
		for _, root := range roots {
			if rel, err := filepath.Rel(root, file); err == nil && filepath.IsLocal(rel) {
				file = rel
			}
		}
		if file == "" {
			return ""
		}
		return path.Clean(filepath.ToSlash(file))
	}
	c.File, c.Line = rooted(c.File), max(c.Line, 0)
	c.Class = strings.TrimSpace(c.Class)
	if c.Probe != nil {
		c.Probe.File = cmp.Or(rooted(c.Probe.File), c.File)
	}
	if c.Test != nil {
		c.Test.File = rooted(c.Test.File)
	}
	if !filepath.IsLocal(c.File) {
		c.File, c.Line = "", 0
	}
	return c
}
