package yaml

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

// This file reads the tokens that are made of names: anchors, aliases, tags and directives.

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

func isWordByte(c byte) bool {
	return isDigit(c) || c|0x20 >= 'a' && c|0x20 <= 'z' || c == '_' || c == '-'
}

func (l *lexer) takeWhile(wanted func(byte) bool) string {
	start := l.pos
	for wanted(l.at(0)) {
		l.pos++
	}
	return l.text[start:l.pos]
}

func (l *lexer) anchor(t *token) {
	l.pos++
	t.text = l.takeWhile(isWordByte)
	if t.text != "" && (l.spaceAt(0) || strings.IndexByte("?:,]}%@`", l.at(0)) >= 0) {
		return
	}
	context := "while scanning an anchor"
	if t.kind == '*' {
		context = "while scanning an alias"
	}
	l.fail("did not find expected alphabetic or numeric character", context, t.start)
}

// tag reads "!<verbatim>", "!handle!suffix", "!suffix" or a lone "!".
func (l *lexer) tag(t *token) {
	const scanning, parsing = "while scanning a tag", "while parsing a tag"
	if l.at(1) == '<' {
		l.pos += 2
		t.text = l.requiredURI(true, parsing, t.start)
		if l.at(0) != '>' {
			l.fail("did not find the expected '>'", scanning, t.start)
			return
		}
		l.pos++
	} else {
		afterBang := l.pos + 1
		t.handle = l.handle()
		if len(t.handle) > 1 && strings.HasSuffix(t.handle, "!") {
			t.text = l.requiredURI(false, parsing, t.start)
		} else {
			l.pos = afterBang
			t.handle, t.text = "!", l.uri(false, parsing, t.start)
			if t.text == "" {
				t.handle, t.text = "", "!"
			}
		}
	}
	if !l.spaceAt(0) && (l.flowDepth == 0 || l.at(0) != ',') {
		l.fail("did not find expected whitespace or line break", scanning, t.start)
	}
}

// handle reads a "!", a word, and the closing "!" if there is one.
func (l *lexer) handle() string {
	start := l.pos
	l.pos++
	l.takeWhile(isWordByte)
	if l.at(0) == '!' {
		l.pos++
	}
	return l.text[start:l.pos]
}

func (l *lexer) requiredURI(whole bool, context string, start Mark) string {
	text := l.uri(whole, context, start)
	if text == "" {
		l.fail("did not find expected tag URI", context, start)
	}
	return text
}

// uri reads part of a tag, and undoes its escapes. Only a whole URI may have commas and brackets.
func (l *lexer) uri(whole bool, context string, start Mark) string {
	var text []byte
	for {
		switch c := l.at(0); {
		case c == '%':
			b, ok := l.hex(1, 2)
			if !ok {
				l.fail("did not find URI escaped octet", context, start)
				return ""
			}
			text = append(text, byte(b))
			l.pos += 3
		case isWordByte(c) || strings.IndexByte(";/?:@&=+$.!~*'()", c) >= 0 || whole && strings.IndexByte(",[]", c) >= 0:
			text = append(text, c)
			l.pos++
		default:
			if !utf8.Valid(text) {
				l.fail("found an incorrect leading UTF-8 octet", context, start)
			}
			return string(text)
		}
	}
}

// hex parses count digits that start skip places ahead.
func (l *lexer) hex(skip, count int) (uint64, bool) {
	from := l.pos + skip
	if from+count > len(l.text) {
		return 0, false
	}
	n, err := strconv.ParseUint(l.text[from:from+count], 16, 32)
	return n, err == nil
}

func (l *lexer) directive(t *token) {
	const context = "while scanning a directive"
	l.pos++
	switch name := l.takeWhile(isWordByte); {
	case name == "":
		l.fail("could not find expected directive name", context, t.start)
	case !l.spaceAt(0):
		l.fail("found unexpected non-alphabetical character", context, t.start)
	case name == "YAML":
		l.versionDirective(t)
	case name == "TAG":
		l.tagDirective(t)
	default:
		l.fail("found unknown directive name", context, t.start)
	}
	t.end = l.mark()
	l.finishLine(context, t.start)
}

// versionDirective leaves the version in t.text, with no leading zeros.
func (l *lexer) versionDirective(t *token) {
	const context = "while scanning a %YAML directive"
	number := func() string {
		digits := l.takeWhile(isDigit)
		if digits == "" {
			l.fail("did not find expected version number", context, t.start)
		} else if len(digits) > 9 {
			l.fail("found extremely long version number", context, t.start)
		}
		return strings.TrimLeft(digits, "0")
	}
	l.skipBlanks()
	major := number()
	if l.at(0) != '.' {
		l.fail("did not find expected digit or '.' character", context, t.start)
		return
	}
	l.pos++
	t.kind, t.text = versionLine, major+"."+number()
}

func (l *lexer) tagDirective(t *token) {
	const scanning, parsing = "while scanning a %TAG directive", "while parsing a %TAG directive"
	t.kind = tagLine
	l.skipBlanks()
	if l.at(0) != '!' {
		l.fail("did not find expected '!'", "while scanning a tag directive", t.start)
		return
	}
	t.handle = l.handle()
	if !strings.HasSuffix(t.handle, "!") {
		l.fail("did not find expected '!'", "while parsing a tag directive", t.start)
	} else if !isBlank(l.at(0)) {
		l.fail("did not find expected whitespace", scanning, t.start)
	}
	l.skipBlanks()
	t.text = l.requiredURI(true, parsing, t.start)
	if !l.spaceAt(0) {
		l.fail("did not find expected whitespace or line break", scanning, t.start)
	}
}
