package prove

import (
	"slices"

	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/engine/branch"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/proc"
)

// A subject is a test under proof.
type subject struct {
	*group
	name     string
	decl     *source.Decl // nil if it was not found
	touch    branch.Touch
	guard    string
	now, old engine.Tally
	side     *side  // what old is of
	order    string // what is known of its dependence on other tests

	// bystander is set for a test that the change leaves alone, and that was seen to fail.
	bystander bool
	// standIn is set if it is no test, but a file or a suite that did not run. It passes in a run with no such fault.
	standIn bool

	status string
	cause  cause
	mutant string // what turns it red, if it passes against stubs
	denied string // why the sandbox has kept it from a verdict
}

// A group is one suite's subjects.
type group struct {
	suite    *lang.Suite
	files    []string // those that may hold some
	whole    bool     // tests that the change leaves alone are taken too
	subjects []*subject
	rows     map[string][]string
	usual    proc.Usage
	// first is a run of the files in their own order, or of the whole package. It is nil if that is too slow.
	first *runner.Result
	// together is set if the subjects pass only among the other tests.
	together bool
	old      *side // of a Go suite
}

func (r *run) subjects() (all []*subject) {
	for _, g := range r.groups {
		all = append(all, g.subjects...)
	}
	return all
}

func (s *subject) short() string { return s.suite.Short(s.name) }

func names(subjects []*subject) (list []string) {
	for _, s := range subjects {
		list = append(list, s.name)
	}
	return list
}

func those(subjects []*subject, wanted func(*subject) bool) []*subject {
	return slices.DeleteFunc(slices.Clone(subjects), func(s *subject) bool { return !wanted(s) })
}
