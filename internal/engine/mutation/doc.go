// Package mutation turns test runs into verdicts on mutants.
//
// A verdict is what the plain test runner would say with the mutant's edits
// made. It gets there in few runs, and believes little:
//
//   - baseline.go runs each suite with no mutant, and record.go notes what each test reaches.
//   - judge.go takes a mutant from guesses (guess.go) to whole suites, parts of slow tests
//     (parts.go) and rebuilds (rebuild.go). order.go says which mutant is next.
//   - trust.go decides whether a failure was the mutant's doing.
//   - control.go re-runs killers with no mutant, and sets aside tests that fail then.
//   - matrix.go goes on from one killer to all of them.
//   - witness.go notes what the tests use.
//   - confine.go sets aside the tests that need more than the sandbox allows, and the mutants that try for more.
//   - cache.go keeps verdicts under the keys of fingerprint.go, and budget.go keeps time.
package mutation
