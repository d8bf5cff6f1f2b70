package lineedit

import (
	"bufio"
	"io"
	"strings"
	"testing"
)

func TestKeys(t *testing.T) {
	for keys, want := range map[string]string{
		"ac" + Left + "b\r":                     "abc",
		"one two\x17\x01\x19 \r":                "two one ",
		"é日\x7f\r":                              "é",
		"new" + Up + Up + "!\r":                 "first!",
		"new" + Up + Down + "\r":                "new",
		"(a\rb)" + Up + "x\r":                   "(ax\nb)",
		"x.up\t\r":                              "x.upcase",
		pasteStart + "a\r\tb" + pasteEnd + "\r": "a\n\tb",
	} {
		e := &Editor{in: bufio.NewReader(strings.NewReader(keys)), out: io.Discard, History: []string{"first", "second"}}
		e.Unfinished = func(text string) bool { return strings.Count(text, "(") > strings.Count(text, ")") }
		e.Complete = func(string) (string, []string) { return "up", []string{"upcase", "upcase!"} }
		if err := e.edit(); err != nil || string(e.text) != want {
			t.Errorf("%q gives %q and %v, want %q", keys, string(e.text), err, want)
		}
	}
}
