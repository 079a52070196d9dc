package runner

import "errors"

// HookError returns the fault of Plumbline's own hook, if some events hold one: {"event": "broken", "message": ...}.
// Such a run says nothing of the tests.
func HookError(events []Event) error {
	for _, e := range events {
		if e.Event == "broken" {
			return errors.New("a fault of Plumbline's own hook in the runner, and not of your tests:\n" + e.Message)
		}
	}
	return nil
}
