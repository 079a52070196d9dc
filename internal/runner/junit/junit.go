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
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/plumbline-dev/plumbline/internal/runner"
)

// The limits on one report.
const (
	MaxBytes = 64 << 20
	MaxDepth = 100
)

// Read turns a report into events, less the last, "done". Name is for the errors.
func Read(name string, in io.Reader) ([]runner.Event, error) {
	raw, err := io.ReadAll(io.LimitReader(in, MaxBytes+1))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	} else if len(raw) > MaxBytes {
		return nil, fmt.Errorf("%s is over the limit of %d MiB for a JUnit report", name, MaxBytes>>20)
	}
	r := reader{Decoder: xml.NewDecoder(bytes.NewReader(clean(raw))), statuses: map[string]string{}}
	r.CharsetReader = func(_ string, in io.Reader) (io.Reader, error) { return in, nil } // clean has seen to it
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
	latin            = regexp.MustCompile(`(?i)^<\?xml[^>]*encoding=["'](iso-8859-1|latin1|windows-1252)`)
	controlReference = regexp.MustCompile(`&#(x0*(1?[0-8bBcCeEfF]|1[9aAdD])|0*([0-8]|1[124-9]|2\d|3[01]));`)
	colour           = regexp.MustCompile(`\x1b\[[\d;]*m`)
	newVersion       = regexp.MustCompile(`^(<\?xml\s+version=["']1\.)1`)
)

// clean returns UTF-8 without the control characters that XML forbids, and that runners copy from a test's output.
func clean(raw []byte) []byte {
	var fallback transform.Transformer = transform.Nop
	switch {
	case bytes.HasPrefix(raw, []byte("<\x00")):
		fallback = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewDecoder()
	case bytes.HasPrefix(raw, []byte("\x00<")):
		fallback = unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM).NewDecoder()
	case latin.Match(raw) && !utf8.Valid(raw):
		fallback = charmap.Windows1252.NewDecoder()
	}
	text, _, _ := transform.Bytes(unicode.BOMOverride(fallback), raw) // what is left of a bad end is found to be cut short
	text = colour.ReplaceAll(controlReference.ReplaceAll(newVersion.ReplaceAll(text, []byte("${1}0")), nil), nil)
	return bytes.Map(func(r rune) rune {
		if r < ' ' && r != '\n' && r != '\t' && r != '\r' || r == 0xfffe || r == 0xffff {
			return -1
		}
		return r
	}, text)
}

type reader struct {
	*xml.Decoder
	events   []runner.Event
	statuses map[string]string
	open     []*element
}

// An element is one that has been opened and not yet closed.
type element struct {
	xml.StartElement
	text []byte
	test string // of a test case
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
	for seen := false; ; {
		token, err := r.Token()
		if err == io.EOF && !seen {
			return errors.New("it is empty")
		} else if err == io.EOF {
			return nil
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
			seen = true
			r.enter(&element{StartElement: token.Copy()})
		case xml.CharData:
			if len(r.open) > 0 {
				r.open[len(r.open)-1].text = append(r.open[len(r.open)-1].text, token...)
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
		e.test = strings.TrimPrefix(cmp.Or(e.get("classname"), suite.get("name"))+"."+cmp.Or(e.get("name"), "(unnamed)"), ".")
		line, _ := strconv.Atoi(e.get("line"))
		r.events = append(r.events, runner.Event{Event: "start", Test: e.test, Line: line, Failure: runner.Failure{Phase: runner.Body, File: cmp.Or(e.get("file"), suite.get("file"))}})
		if status := e.get("status"); (status == "notrun" || status == "disabled" || status == "skipped") && r.statuses[e.test] == "" {
			r.statuses[e.test] = "skipped"
		}
	}
	r.open = append(r.open, e)
}

func (r *reader) leave(e *element) {
	if len(r.open) == 0 {
		return
	}
	parent := r.open[len(r.open)-1]
	switch name := e.Name.Local; name {
	case "testcase":
		seconds, _ := strconv.ParseFloat(e.get("time"), 64)
		r.events = append(r.events, runner.Event{Event: "end", Test: e.test, Status: cmp.Or(r.statuses[e.test], "passed"), Seconds: seconds})
	case "stackTrace":
		parent.text = append(parent.text, e.text...)
	case "skipped":
		r.statuses[parent.test] = cmp.Or(r.statuses[parent.test], "skipped")
	case "failure", "error", "flakyFailure", "flakyError", "rerunFailure", "rerunError":
		if !strings.HasPrefix(name, "flaky") {
			r.statuses[parent.test] = "failed"
		}
		r.events = append(r.events, runner.Event{Event: "fail", Test: parent.test, Failure: failure(name, e.get("type"), e.get("message"), string(e.text))})
	}
}
