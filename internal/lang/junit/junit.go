// Package junit reads JUnit XML as test runners really write it.
//
// There is no standard. Totals in headers are ignored, suites may nest, and a
// test that is listed twice, as by pytest when its teardown fails too, is one test.
package junit

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/charmap"

	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/textfile"
)

// The limits on one report.
const (
	MaxBytes = 64 << 20
	MaxDepth = 100
)

// Read turns a report into events for [Collect]. Name is for the errors.
func Read(name string, in io.Reader) ([]runner.Event, error) {
	raw, err := io.ReadAll(io.LimitReader(in, MaxBytes+1))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	} else if len(raw) > MaxBytes {
		return nil, fmt.Errorf("%s is over the limit of %d MiB for a JUnit report", name, MaxBytes>>20)
	}
	r := reader{Decoder: xml.NewDecoder(bytes.NewReader(clean(raw)))}
	r.CharsetReader = func(_ string, in io.Reader) (io.Reader, error) { return in, nil } // it is UTF-8 by now
	err = r.read()
	if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok && strings.Contains(syntax.Msg, "unexpected EOF") {
		return nil, fmt.Errorf("%s:%d: the XML is cut short", name, syntax.Line)
	} else if err != nil {
		line, _ := r.InputPos()
		return nil, fmt.Errorf("%s:%d: not a JUnit report: %w", name, line, err)
	}
	return r.events, nil
}

var (
	declaresLatin    = regexp.MustCompile(`(?i)^<\?xml[^>]*encoding=["'](iso-8859-1|latin1|windows-1252)`)
	controlReference = regexp.MustCompile(`&#(x0*(1?[0-8bBcCeEfF]|1[9aAdD])|0*([0-8]|1[124-9]|2\d|3[01]));`)
	colour           = regexp.MustCompile(`(\x1b|&#27;|&#x1[bB];|#x1B)\[[\d;]*m`)
	newVersion       = regexp.MustCompile(`^(<\?xml\s+version=["']1\.)1`)
)

// clean returns UTF-8 without the control characters that XML forbids, and that runners copy from a test's output.
func clean(raw []byte) []byte {
	text := textfile.Decode(raw)
	if declaresLatin.Match(raw) {
		text, _ = charmap.Windows1252.NewDecoder().Bytes(raw) // every byte is a character
	}
	text = controlReference.ReplaceAll(colour.ReplaceAll(newVersion.ReplaceAll(text, []byte("${1}0")), nil), nil)
	return bytes.Map(func(r rune) rune {
		if r < ' ' && r != '\n' && r != '\t' && r != '\r' || r == 0xfffe || r == 0xffff {
			return -1
		}
		return r
	}, text)
}

type reader struct {
	*xml.Decoder
	events []runner.Event
	open   []*element
}

// An element is one that has been opened and not yet closed.
type element struct {
	xml.StartElement
	text []byte

	// Of a test case:
	test, status, reason string
}

func (e *element) get(name string) string {
	for _, attribute := range e.Attr {
		if attribute.Name.Local == name {
			return attribute.Value
		}
	}
	return ""
}

func (r *reader) read() error {
	noRoot := errors.New("it is empty") // nil once there is a root
	for {
		token, err := r.Token()
		if err == io.EOF {
			return noRoot
		} else if err != nil {
			return err
		}
		switch token := token.(type) {
		case xml.StartElement:
			if name := token.Name.Local; len(r.open) == 0 && name != "testsuites" && name != "testsuite" {
				return fmt.Errorf("it starts with <%s>", name)
			} else if len(r.open) == MaxDepth {
				return fmt.Errorf("it is nested deeper than the limit of %d", MaxDepth)
			}
			noRoot = nil
			r.enter(&element{StartElement: token.Copy()})
		case xml.CharData:
			if len(r.open) > 0 {
				r.open[len(r.open)-1].text = append(r.open[len(r.open)-1].text, token...)
			} else if noRoot != nil && len(bytes.TrimSpace(token)) > 0 {
				noRoot = errors.New("it holds text, but no XML")
			}
		case xml.EndElement:
			e := r.open[len(r.open)-1]
			r.open = r.open[:len(r.open)-1]
			r.leave(e)
		}
	}
}

func (r *reader) enter(e *element) {
	if e.Name.Local == "testcase" {
		suite := r.open[len(r.open)-1]
		class := cmp.Or(e.get("classname"), suite.get("name"))
		e.test = strings.TrimPrefix(class+"."+cmp.Or(e.get("name"), "(unnamed)"), ".")
		line, err := strconv.Atoi(e.get("line"))
		if err == nil && suite.get("name") == "pytest" { // it counts from 0
			line++
		}
		start := runner.Event{Event: "start", Test: e.test, Line: line}
		start.Phase, start.File = runner.Body, cmp.Or(e.get("file"), suite.get("file"))
		r.events = append(r.events, start)
		if status := e.get("status"); status == "notrun" || status == "disabled" || status == "skipped" {
			e.status = "skipped"
		}
	}
	r.open = append(r.open, e)
}

func (r *reader) end(e *element) {
	end := runner.Event{Event: "end", Test: e.test, Status: cmp.Or(e.status, "passed")}
	end.Message = e.reason
	if seconds, _ := strconv.ParseFloat(e.get("time"), 64); seconds > 0 && !math.IsInf(seconds, 0) {
		end.Seconds = seconds
	}
	r.events = append(r.events, end)
}

func (r *reader) leave(e *element) {
	if len(r.open) == 0 {
		return
	}
	parent := r.open[len(r.open)-1]
	switch name := e.Name.Local; name {
	case "testcase":
		r.end(e)
	case "stackTrace":
		parent.text = append(parent.text, e.text...)
	case "skipped":
		if parent.status != "failed" {
			parent.status, parent.reason = "skipped", cmp.Or(e.get("message"), string(bytes.TrimSpace(e.text)))
		}
	case "failure", "error", "flakyFailure", "flakyError", "rerunFailure", "rerunError":
		if !strings.HasPrefix(name, "flaky") {
			parent.status, parent.reason = "failed", ""
		}
		f := failure(name, e.get("type"), e.get("message"), string(e.text))
		r.events = append(r.events, runner.Event{Event: "fail", Test: parent.test, Failure: f})
	}
}
