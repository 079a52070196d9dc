package proc

import "os/exec"

// Shell returns the spec for one of the user's shell lines, in which a failure
// behind a pipe is a failure. Its output goes to the file log, if one is named,
// which a server that it starts can go on writing to.
func Shell(line, log string) Spec {
	const redirect = `[ -z "$1" ] || exec >"$1" 2>&1; shift`
	if _, err := exec.LookPath("bash"); err != nil {
		// A shell that lacks the option would exit at a plain "set".
		const pipefail = `(set -o pipefail) 2>/dev/null && set -o pipefail; `
		return Spec{Path: "sh", Args: []string{"-c", pipefail + redirect + "\n" + line, "sh", log}}
	}
	return Spec{Path: "bash", Args: []string{"-o", "pipefail", "-c", redirect + "; " + line, "bash", log}}
}
