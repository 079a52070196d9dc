package source

import (
	"bytes"
	"fmt"
	"slices"
)

// Replace makes a hand-written edit, whose text to find must occur once. It also returns the line of that.
func Replace(file string, text []byte, old, replacement string) (edited []byte, line int, err error) {
	find, replace := []byte(old), []byte(replacement)
	if ends := []byte("\r\n"); !bytes.Contains(text, find) { // the two files may end their lines differently
		if !bytes.Contains(text, ends) {
			ends = ends[1:]
		}
		convert := func(b []byte) []byte {
			return bytes.ReplaceAll(bytes.ReplaceAll(b, []byte("\r\n"), []byte("\n")), []byte("\n"), ends)
		}
		find, replace = convert(find), convert(replace)
	}
	at := bytes.Index(text, find)
	switch {
	case at < 0:
		return nil, 0, fmt.Errorf("%s does not hold the text to find", file)
	case bytes.LastIndex(text, find) != at:
		return nil, 0, fmt.Errorf("%s holds the text to find more than once; give more of it", file)
	}
	edited = append([]byte{}, slices.Concat(text[:at], replace, text[at+len(find):])...) // nil would remove the file
	return edited, 1 + bytes.Count(text[:at], []byte("\n")), nil
}
