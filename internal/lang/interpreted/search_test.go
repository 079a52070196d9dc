package interpreted

import (
	"slices"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/proc"
)

func TestAJobThatEndsTheProgramCostsNoOtherItsAnswer(t *testing.T) {
	const first, second = `{"job":0}` + "\n", `{"job":0,"done":true,"tried":7}` + "\n" + `{"job":1}` + "\n" + `{"jo`
	for _, c := range []struct {
		why, text    string
		end          proc.End
		left, failed []int
	}{
		{"a crash", first + second, proc.Exited, []int{2}, []int{1}},
		{"a denial is no fault", first + second, proc.Denied, []int{2}, nil},
		{"another job has used the time", first + second, proc.OutOfCPU, []int{1, 2}, nil},
		{"it has used the time itself", first, proc.OutOfCPU, []int{1, 2}, []int{0}},
	} {
		answers := make([]answer, 3)
		var left, failed []int
		for _, j := range takeAnswers([]Job{{ID: 0}, {ID: 1}, {ID: 2}}, []byte(c.text), proc.Result{End: c.end}, answers) {
			left = append(left, j.ID)
		}
		for id, a := range answers {
			if a.Error != "" {
				failed = append(failed, id)
			}
		}
		if !slices.Equal(left, c.left) || !slices.Equal(failed, c.failed) || (answers[0].Tried == 7) != (c.text != first) {
			t.Errorf("%s: %v are left and %v have failed, with %+v", c.why, left, failed, answers)
		}
	}
}
