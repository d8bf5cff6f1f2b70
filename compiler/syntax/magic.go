package syntax

import (
	"strings"

	"github.com/garv-vm/garv/internal/text/charset"
)

// comment acts on the comment from start to p.pos if it is a magic one:
//
//	# key: value
//	# -*- key: value; key: value -*-
func (p *parser) comment(start int) {
	text, at := p.src[start+1:p.pos], Span{int32(start), int32(p.pos)}
	if start == p.encodingComment {
		if name := declaredEncoding(text); name != "" {
			p.setEncoding(name, at)
		}
	}
	if strings.IndexByte(text, ':') < 0 {
		return
	}
	if _, rest, ok := strings.Cut(text, "-*-"); ok {
		if list, _, ok := strings.Cut(rest, "-*-"); ok {
			for pair := range strings.SplitSeq(list, ";") {
				p.magicComment(pair, at)
			}
		}
		return
	}
	p.magicComment(text, at)
}

func (p *parser) magicComment(pair string, at Span) {
	key, value, _ := strings.Cut(pair, ":")
	key, value = strings.TrimSpace(key), strings.Trim(strings.TrimSpace(value), `"`)
	switch {
	case sameKey(key, "frozen_string_literal") && isOneWord(value):
		if p.prev.Present() {
			p.warnVerbose(at, "'frozen_string_literal' is ignored after any tokens")
			return
		}
		p.setSwitch(&p.result.FrozenStringLiteral, key, value, at)
	case sameKey(key, "warn_indent") && isOneWord(value):
		p.setSwitch(&p.result.WarnIndent, key, value, at)
	case sameKey(key, "shareable_constant_value") && isOneWord(value):
		switch _, first := p.indentation(at.Start); {
		case !first:
			p.warnVerbose(at, "'shareable_constant_value' is ignored unless in comment-only line")
		case sameKey(value, "none"):
			p.scope().shareable = 0
		case sameKey(value, "literal"):
			p.scope().shareable = ShareableLiteral
		case sameKey(value, "experimental_everything"):
			p.scope().shareable = ShareableEverything
		case sameKey(value, "experimental_copy"):
			p.scope().shareable = ShareableCopy
		default:
			p.warnVerbose(at, "invalid value for "+key+": "+value)
		}
	}
}

// sameKey compares words of magic comments, in which case and dashes do not matter.
func sameKey(written, key string) bool {
	return len(written) == len(key) && strings.EqualFold(strings.ReplaceAll(written, "-", "_"), key)
}

func isOneWord(s string) bool { return s != "" && !strings.ContainsAny(s, " \t;") }

func (p *parser) setSwitch(s *Switch, key, value string, at Span) {
	switch {
	case strings.EqualFold(value, "true"):
		*s = On
	case strings.EqualFold(value, "false"):
		*s = Off
	default:
		p.warnVerbose(at, "invalid value for "+key+": "+value)
	}
}

// declaredEncoding finds "coding: NAME" or "coding=NAME" anywhere in a
// comment, which covers the forms of both Emacs and Vim.
func declaredEncoding(comment string) string {
	const key = "coding"
	if k, v, ok := strings.Cut(comment, ":"); ok && isOneWord(strings.TrimSpace(v)) {
		if k = strings.TrimSpace(k); isOneWord(k) && !strings.EqualFold(k, key) && !strings.EqualFold(k, "encoding") {
			return "" // the whole comment sets some other key
		}
	}
	for i := 0; i+len(key) < len(comment); i++ {
		if !strings.EqualFold(comment[i:i+len(key)], key) {
			continue
		}
		rest := strings.TrimLeft(comment[i+len(key):], " \t")
		if rest == "" || rest[0] != ':' && rest[0] != '=' {
			continue
		}
		rest = strings.TrimLeft(rest[1:], " \t\"")
		end := 0
		for end < len(rest) && (isWordByte(rest[end]) || rest[end] == '-') {
			end++
		}
		return rest[:end]
	}
	return ""
}

func (p *parser) setEncoding(name string, at Span) {
	enc, ok := charset.Find(name)
	for _, suffix := range [...]string{"-unix", "-dos", "-mac"} { // Emacs adds the line ending
		if !ok {
			enc, ok = charset.Find(strings.TrimSuffix(strings.ToLower(name), suffix))
		}
	}
	if !ok || !enc.ASCIICompatible() {
		if i := strings.Index(p.text(at), name); i >= 0 {
			at = Span{at.Start + int32(i), at.Start + int32(i+len(name))}
		}
		err := p.newError(at, "unknown or invalid encoding in the magic comment")
		err.Argument = true
		panic(err)
	}
	p.enc = enc
}

// preamble skips a byte order mark, and finds the one place where a comment
// may declare the encoding: the first line, or the second after a shebang.
func (p *parser) preamble() {
	if p.opts.Encoding != "" {
		p.setEncoding(p.opts.Encoding, Span{})
	}
	if strings.HasPrefix(p.src, "\xEF\xBB\xBF") {
		p.start, p.pos, p.enc = 3, 3, charset.UTF8
	}
	line := p.pos
	if first := p.src[line:p.lineEnd(line)]; strings.HasPrefix(first, "#!") && strings.Contains(first, "ruby") {
		if p.opts.MainScript && strings.HasSuffix(first, "\r") {
			p.warn(Span{int32(line), int32(line + len(first))}, `shebang line ending with \r may cause problems`)
		}
		line = p.nextLine(line)
	}
	p.encodingComment = p.skipBlanks(line)
}
