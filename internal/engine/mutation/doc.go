// Package mutation turns test runs into verdicts on mutants.
//
// A verdict is what the plain test runner would say with the mutant's edits made. The package gets there in few runs,
// and confirms each failure. A control is a run with no mutant, which shows that a failure is not the test's own.
//
//   - checker.go has the loop over all mutants, and order.go says which is next.
//   - baseline.go runs each suite with no mutant. record.go notes what each test reaches, and index.go sorts that.
//   - judge.go takes one mutant from its likeliest killers (likely.go) to whole suites, parts of slow tests
//     (parts.go) and builds of its own (rebuild.go).
//   - confirm.go decides whether a failure was the mutant's doing.
//   - plain.go checks verdicts against the project's own command, and starts again if they differ.
//   - control.go runs the killers again with no mutant, and sets aside the tests that fail then.
//   - focus.go narrows the work to the mutants that certain tests kill.
//   - matrix.go goes on from one killer to all of them.
//   - usage.go notes the files and services that the tests use.
//   - denial.go sets aside the tests that need more than the sandbox allows, and the mutants that try for more.
//   - cache.go keeps verdicts under the keys of fingerprint.go, and budget.go keeps to the deadline.
package mutation
