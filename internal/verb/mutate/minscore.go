package mutate

import (
	"errors"
	"fmt"
)

// CheckMinScore refuses a --min-score that is no percentage. That includes 1: whoever writes it means all,
// and would be given a pass for 1%. The score is nil if none was asked for.
func CheckMinScore(score *float64) error {
	switch {
	case score == nil || *score == 0 || *score > 1 && *score <= 100:
		return nil
	case *score > 0.01 && *score <= 1:
		meant := fmt.Sprintf("%.6g", *score*100)
		return fmt.Errorf("--min-score is a percentage, and %g looks like a fraction; for %s%%, write %[2]s", *score, meant)
	}
	return errors.New("--min-score is a percentage: 0, or more than 1 and at most 100, such as 80")
}
