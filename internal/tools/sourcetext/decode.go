// Package sourcetext prepares Ruby source for showing: in UTF-8, whatever it was
// written in, and for a page, with colours from garv's own lexer.
package sourcetext

import (
	"iter"
	"strings"
	"unicode/utf8"

	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/internal/text/transcode"
	"github.com/garv-vm/garv/iseq"
)

// Decode returns text, which is in enc, as UTF-8. What cannot be converted becomes U+FFFD.
func Decode(text string, enc iseq.Encoding) string {
	if charset.ASCIIPrefix([]byte(text)) == len(text) {
		return text
	}
	var out strings.Builder
	for _, char := range characters(text, enc) {
		out.WriteString(char)
	}
	return out.String()
}

// Repair is Decode for a text that may be UTF-8 already, such as a line of a
// listing, whose names are in enc but whose literals are not.
func Repair(text string, enc iseq.Encoding) string {
	if utf8.ValidString(text) {
		return text
	}
	return Decode(text, enc)
}

// characters yields the offset of each character of text, and its form in UTF-8.
func characters(text string, enc iseq.Encoding) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		from, known := charset.Find(string(enc))
		if !known || from == charset.Binary || from == charset.USASCII { // their comments are mostly in UTF-8
			from = charset.UTF8
		}
		bytes, converted := []byte(text), map[string]string{}
		for at, size := 0, 0; at < len(text); at += size {
			size = from.CharLen(bytes[at:])
			char := text[at : at+size]
			if text[at] >= utf8.RuneSelf {
				if converted[char] == "" {
					converted[char] = convert(char, from)
				}
				char = converted[char]
			}
			if !yield(at, char) {
				return
			}
		}
	}
}

func convert(char string, from charset.Encoding) string {
	if from == charset.UTF8 {
		return strings.ToValidUTF8(char, "\ufffd")
	}
	out, err := transcode.Bytes([]byte(char), from, charset.UTF8)
	if err != nil {
		return "\ufffd"
	}
	return string(out)
}
