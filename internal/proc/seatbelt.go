//go:build darwin || linux

package proc

import (
	"bytes"
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/plumbline-dev/plumbline/internal/proc/sandbox"
)

// A seatbelt runs changed code in macOS's sandbox, which has that name. On Linux only tests use it, with stand-ins for
// its programs.
//
// The sandbox kills the process that breaks a rule, and reports that only in the system's log. So a run counts as
// denied if the log says so, if a SIGKILL that the keeper did not send has ended it, or if it is red and its output
// speaks of a killed or refused child. The last two can be wrong, and then a verdict is lost, but none is made up.
type seatbelt struct {
	sandboxExec, netstat, logTool string // the programs' paths
	launch                        launcher

	log   *denialLog // nil until a run needs it
	noLog bool       // it could not be read, as only an administrator may
}

// A launcher runs a process within its limits, and with no sandbox.
type launcher func(context.Context, Spec, io.Writer) (Result, error)

// run runs a spec that has a policy for changed code.
func (s *seatbelt) run(ctx context.Context, spec Spec, out io.Writer) (_ Result, err error) {
	if s.log == nil && !s.noLog {
		s.openLog(ctx)
	}
	profile := sandbox.Profile{Policy: withRealSockets(*spec.Sandbox), Tag: "plumbline"}
	if s.log != nil {
		profile.Tag = s.log.newTag()
	}
	if !profile.Policy.Provisioned {
		if profile.Listening, err = s.listening(ctx); err != nil {
			return Result{}, err
		}
	}
	result, err := s.launch(ctx, s.wrap(spec, profile), out)
	if err != nil {
		return Result{}, err
	}
	if failure := startFailure(result); failure != "" {
		return Result{}, fmt.Errorf("running %s: %s", spec.Path, failure)
	}
	result.Seen.Forbidden = s.denials(ctx, profile, result)
	if len(result.Seen.Forbidden) > 0 {
		result.End = Denied
	}
	return result, nil
}

// denials returns what a run that has ended was denied.
func (s *seatbelt) denials(ctx context.Context, profile sandbox.Profile, result Result) (denied []sandbox.Access) {
	unsure := false
	if s.log != nil {
		unsure = !s.catchUp(ctx)
		for _, message := range s.log.take(profile.Tag) {
			denied = sandbox.Union(denied, []sandbox.Access{profile.Explain(message)})
		}
	}
	if unsure {
		s.close() // the next run opens the log anew
	}
	if len(denied) == 0 && (looksDenied(result) || unsure && !result.OK()) {
		return []sandbox.Access{sandbox.Unnamed}
	}
	return denied
}

func (s *seatbelt) openLog(ctx context.Context) {
	var err error
	if s.log, err = openDenialLog(s.logTool, "plumbline-"+rand.Text()); err != nil || !s.catchUp(ctx) {
		s.close()
		s.noLog = true
	}
}

// catchUp waits until the log has delivered all denials so far, and reports whether it has. The log lags, so catchUp
// has a harmless read denied, and waits for that message.
func (s *seatbelt) catchUp(ctx context.Context) bool {
	const rules = `(version 1)(allow default)(deny file-read-data (literal "/dev/zero") (with message (param "TAG")))`
	tag := s.log.newTag()
	args := []string{"-D", "TAG=" + tag, "-p", rules, "--", "/bin/sh", "-c", ": </dev/zero"}
	for range markTries {
		if _, err := s.launch(ctx, Spec{Path: s.sandboxExec, Args: args}, io.Discard); err != nil {
			return false
		}
		if came, ended := s.log.await(ctx, tag); came || ended {
			return came
		}
	}
	return false
}

func (s *seatbelt) close() {
	if s.log != nil {
		s.log.close()
		s.log = nil
	}
}

// wrap returns the spec that runs another under a profile. The process keeps its id.
func (s *seatbelt) wrap(spec Spec, profile sandbox.Profile) Spec {
	args := append(profile.Args(), "--")
	// macOS takes the loader's variables from a system program such as sandbox-exec, so env puts them back.
	// It would read a path that holds "=" as one more.
	loader := slices.DeleteFunc(slices.Clone(spec.Env), func(v string) bool { return !strings.HasPrefix(v, "DYLD_") })
	if len(loader) > 0 && !strings.Contains(spec.Path, "=") {
		args = append(append(args, "/usr/bin/env"), loader...)
	}
	spec.Path, spec.Args, spec.Sandbox = s.sandboxExec, slices.Concat(args, []string{spec.Path}, spec.Args), nil
	return spec
}

// withRealSockets resolves the links in the paths of allowed sockets. The sandbox sees /tmp/s as /private/tmp/s.
func withRealSockets(policy sandbox.Policy) sandbox.Policy {
	policy.Connect = slices.Clone(policy.Connect)
	for i, server := range policy.Connect {
		if filepath.IsAbs(server) {
			policy.Connect[i] = sandbox.RealPath(server)
		}
	}
	return policy
}

// listening returns the TCP ports on which this machine has servers, whoever owns them.
func (s *seatbelt) listening(ctx context.Context) ([]uint16, error) {
	result, err := s.launch(ctx, Spec{Path: s.netstat, Args: []string{"-an", "-p", "tcp"}}, io.Discard)
	if err == nil && !result.OK() {
		err = &ExitError{Command: s.netstat, Stderr: strings.TrimSpace(string(result.Stderr))}
	}
	if err != nil {
		return nil, fmt.Errorf("listing this machine's servers: %w", err)
	}
	return listeningPorts(string(result.Stdout)), nil
}

// listeningPorts reads netstat's lines, such as
//
//	tcp4  0  0  127.0.0.1.5432  *.*  LISTEN
func listeningPorts(listing string) (ports []uint16) {
	for row := range strings.Lines(listing) {
		fields := strings.Fields(row)
		if len(fields) < 6 || fields[5] != "LISTEN" {
			continue
		}
		local := fields[3]
		if port, err := strconv.ParseUint(local[strings.LastIndexByte(local, '.')+1:], 10, 16); err == nil {
			ports = append(ports, uint16(port))
		}
	}
	return ports
}

// startFailure returns what sandbox-exec said if it never started the program, which must not pass for a failing test.
func startFailure(result Result) string {
	for _, output := range [][]byte{result.Stderr, result.Stdout} {
		if result.ExitCode > 0 && bytes.HasPrefix(output, []byte("sandbox-exec: ")) {
			return string(bytes.TrimSpace(output))
		}
	}
	return ""
}

// signsOfDenial matches how Go, shells, Python and Node report a child that SIGKILL has ended, and an act that
// the sandbox refuses without a kill, such as a hard link to a file outside.
var signsOfDenial = regexp.MustCompile(`signal: killed|Killed: 9|\bSIGKILL\b|\bEPERM\b|[Oo]peration not permitted|` +
	`(?i:exit|exited with|status|code)[ :=]+(137|-9)\b|assert (137|-9) ==`)

// looksDenied reports whether a result shows the sandbox's work.
func looksDenied(result Result) bool {
	const killedInShell = 128 + int(syscall.SIGKILL)
	if result.End == Exited && (result.Signal == syscall.SIGKILL || result.ExitCode == killedInShell) {
		return true
	}
	return !result.OK() && (signsOfDenial.Match(result.Stdout) || signsOfDenial.Match(result.Stderr))
}
