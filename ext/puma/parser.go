package puma

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"strings"
	"unicode"
)

// A parser reads the head of a request (RFC 9112) as it arrives, and names its parts as CGI does.
// It is as strict as Puma's: each line ends in CRLF, and none is folded.
type parser struct {
	stage stage
	at    int    // the next byte to look at
	start int    // where the part that is being read began
	field string // the name of the header field whose value is being read
}

type stage uint8

const (
	inMethod stage = iota
	inTarget
	inFragment
	inProtocol
	atLineFeed
	inName
	inValue
	atLastLineFeed
	finished
)

// Puma looks for "non-SSL" in this message, and then finds a better one.
//
//lint:ignore ST1005 It is Puma's.
var errFormat = errors.New("Invalid HTTP format, parsing fails. Are you trying to open an SSL connection to a non-SSL Puma?")

// A limit is one of Puma's, with the way that its message spells it.
type limit struct {
	part, spelling string
	size           int
}

var (
	maxName     = limit{"FIELD_NAME", "256", 256}
	maxValue    = limit{"FIELD_VALUE", "80 * 1024", 80 << 10}
	maxTarget   = limit{"REQUEST_URI", "(1024 * 12)", 12 << 10}
	maxFragment = limit{"FRAGMENT", "1024", 1 << 10}
	maxPath     = limit{"REQUEST_PATH", "(8192)", 8 << 10}
	maxQuery    = limit{"QUERY_STRING", "(1024 * 10)", 10 << 10}
	maxHead     = limit{"HEADER", "(1024 * (80 + 32))", 112 << 10}
)

func (l limit) check(size int) error {
	if size <= l.size {
		return nil
	}
	return fmt.Errorf("HTTP element %s is longer than the %s allowed length (was %d)", l.part, l.spelling, size)
}

// advance reads the new bytes of data, and gives emit each part that they complete.
func (p *parser) advance(data []byte, emit func(name string, content []byte)) error {
	for ; p.at < len(data) && p.stage != finished; p.at++ {
		if c := data[p.at]; !p.continues(c) {
			if err := p.end(data[p.start:p.at], c, emit); err != nil {
				return err
			}
			p.start = p.at + 1
		}
	}
	return maxHead.check(p.at)
}

// continues reports whether c belongs to the part that is being read.
func (p *parser) continues(c byte) bool {
	visible := c > ' ' && c != 0x7f
	switch p.stage {
	case inMethod:
		return p.at-p.start < 20 && ('A' <= c && c <= 'Z' || '0' <= c && c <= '9' || strings.IndexByte("$-_.", c) >= 0)
	case inTarget, inFragment:
		return visible && strings.IndexByte(`"#<>`, c) < 0
	case inProtocol:
		return visible
	case inName:
		return visible && c < 0x80 && strings.IndexByte(`()<>@,;:\"/[]?={}`, c) < 0
	case inValue:
		return visible || c == ' ' || c == '\t'
	}
	return false
}

// end takes a whole part and the byte after it, and moves to the next stage.
func (p *parser) end(part []byte, after byte, emit func(string, []byte)) (err error) {
	switch {
	case p.stage == inMethod && after == ' ' && len(part) > 0:
		emit("REQUEST_METHOD", part)
		p.stage = inTarget
	case p.stage == inTarget && after == '#':
		p.stage, err = inFragment, emitTarget(part, emit)
	case p.stage == inTarget && after == ' ':
		p.stage, err = inProtocol, emitTarget(part, emit)
	case p.stage == inTarget && bytes.HasPrefix(part, []byte("/")) && bytes.ContainsRune(part, '?'):
		emit("REQUEST_PATH", part[:bytes.IndexByte(part, '?')]) // so that Puma blames the query
		return errFormat
	case p.stage == inFragment && after == ' ':
		emit("FRAGMENT", part)
		p.stage, err = inProtocol, maxFragment.check(len(part))
	case p.stage == inProtocol && after == '\r' && isProtocol(part):
		emit("SERVER_PROTOCOL", part)
		p.stage = atLineFeed
	case p.stage == atLineFeed && after == '\n':
		p.stage = inName
	case p.stage == inName && after == ':' && len(part) > 0:
		p.field, p.stage, err = fieldName(part), inValue, maxName.check(len(part))
	case p.stage == inValue && after == '\r':
		emit(p.field, bytes.Trim(part, " \t"))
		p.stage, err = atLineFeed, maxValue.check(len(bytes.TrimLeft(part, " ")))
	case p.stage == inName && after == '\r' && len(part) == 0:
		p.stage = atLastLineFeed
	case p.stage == atLastLineFeed && after == '\n':
		p.stage = finished
	default:
		return errFormat
	}
	return err
}

func isProtocol(part []byte) bool {
	numbers, named := strings.CutPrefix(string(part), "HTTP/")
	major, minor, _ := strings.Cut(numbers, ".")
	return named && major != "" && minor != "" && strings.Trim(major+minor, "0123456789") == ""
}

// emitTarget takes a path with any query, an absolute URI, or "*". Puma itself splits an absolute URI.
func emitTarget(target []byte, emit func(string, []byte)) error {
	if !bytes.HasPrefix(target, []byte("/")) {
		scheme, _, absolute := bytes.Cut(target, []byte(":"))
		if string(target) != "*" && !(absolute && len(bytes.TrimLeft(bytes.ToLower(scheme), schemeCharacters)) == 0) {
			return errFormat
		}
	} else {
		path, query, hasQuery := bytes.Cut(target, []byte("?"))
		if err := cmp.Or(maxPath.check(len(path)), maxQuery.check(len(query))); err != nil {
			return err
		}
		emit("REQUEST_PATH", path)
		if hasQuery {
			emit("QUERY_STRING", query)
		}
	}
	emit("REQUEST_URI", target)
	return maxTarget.check(len(target))
}

const schemeCharacters = "abcdefghijklmnopqrstuvwxyz0123456789+-."

// fieldName turns Accept-Language into HTTP_ACCEPT_LANGUAGE. An underscore becomes a comma, so
// that a client's X_Forwarded_For cannot pass for a proxy's X-Forwarded-For; Puma sorts that out.
func fieldName(part []byte) string {
	name := strings.Map(func(c rune) rune {
		switch c {
		case '-':
			return '_'
		case '_':
			return ','
		}
		return unicode.ToUpper(c)
	}, string(part))
	if name == "CONTENT_LENGTH" || name == "CONTENT_TYPE" {
		return name
	}
	return "HTTP_" + name
}

func isField(name string) bool {
	return strings.HasPrefix(name, "HTTP_") || strings.HasPrefix(name, "CONTENT_")
}
