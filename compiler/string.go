package compiler

import (
	"strings"
	"unicode/utf8"

	"github.com/garv-vm/garv/compiler/syntax"
	"github.com/garv-vm/garv/insns"
	"github.com/garv-vm/garv/iseq"
)

func isASCII(text string) bool {
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

func plainText(text string) iseq.String { return iseq.String{Bytes: text, Encoding: iseq.USASCII} }

func (u *unit) symbol(name string, encoding iseq.Encoding) iseq.Symbol {
	u.intern(name)
	if isASCII(name) {
		encoding = iseq.USASCII
	}
	return iseq.Symbol{Name: name, Encoding: encoding}
}

// text gives bytes the source's encoding, or the one that the escapes in n force.
func (s *scope) text(n syntax.Node, bytes string) iseq.String {
	return encoded(n, bytes, s.encoding)
}

func encoded(n syntax.Node, bytes string, encoding iseq.Encoding) iseq.String {
	switch {
	case n.Has(syntax.ForcedBinaryEncoding):
		encoding = iseq.Binary
	case n.Has(syntax.ForcedUTF8Encoding):
		encoding = iseq.UTF8
	}
	return iseq.String{Bytes: bytes, Encoding: encoding}
}

// A joiner concatenates pieces of text. The first that is not ASCII decides the encoding.
type joiner struct {
	pieces   []string
	encoding iseq.Encoding
	decided  bool
}

func (j *joiner) add(text iseq.String) {
	if j.pieces = append(j.pieces, text.Bytes); j.decided {
		return
	}
	if j.decided = !isASCII(text.Bytes); j.decided || len(j.pieces) == 1 {
		j.encoding = text.Encoding
	}
}

// take returns the text so far, and starts again.
func (j *joiner) take() iseq.String {
	text := iseq.String{Bytes: strings.Join(j.pieces, ""), Encoding: j.encoding}
	j.pieces, j.decided = j.pieces[:0], false
	return text
}

// joinParts returns the text of an interpolation whose parts are all literal.
func (s *scope) joinParts(parts []syntax.Node) iseq.String {
	joined := joiner{encoding: s.encoding}
	for _, part := range parts {
		if embedded, ok := part.(*syntax.EmbeddedStatementsNode); ok {
			joined.add(s.joinParts(embedded.Statements.Body))
		} else if text, ok := s.literal(part).(iseq.String); ok {
			joined.add(text)
		} else {
			s.unexpected(part)
		}
	}
	return joined.take()
}

// stringOp picks the instruction that the frozen_string_literal setting calls for.
func stringOp(n syntax.Node) insns.Opcode {
	switch {
	case n.Has(syntax.Frozen):
		return insns.PutObject
	case n.Has(syntax.Mutable):
		return insns.PutString
	}
	return insns.PutChilledString
}

func (s *scope) stringLiteral(n syntax.Node, at emitter, popped bool) {
	if !popped {
		at.ref(stringOp(n), s.literal(n))
	}
}

// An interpolation says how to compile the parts of a string, symbol or regexp.
type interpolation struct {
	parts  []syntax.Node
	whole  insns.Opcode  // pushes the text if it turns out to be all literal
	empty  iseq.Encoding // of the "" that goes before a lone #{}
	forced iseq.Encoding // of all text, if a regexp's option says so
}

func (s *scope) plainInterpolation(parts []syntax.Node) interpolation {
	return interpolation{parts: parts, whole: insns.PutChilledString, empty: s.encoding}
}

// pushParts pushes the parts as strings, joining literal neighbours, and returns how many it pushed.
//
//	"a#{b}"    putobject "a"; b; dup; objtostring; anytostring
func (s *scope) pushParts(in interpolation, at emitter) (count int) {
	if len(in.parts) == 0 {
		at.putNil()
		return 0
	}
	var pending joiner
	for i, part := range in.parts {
		text, direct := part.(*syntax.StringNode)
		if !direct {
			text = embeddedText(part)
			if in.whole == insns.PutChilledString {
				in.whole = insns.PutString
			}
		}
		if text != nil {
			if len(pending.pieces) == 0 && !direct {
				at = s.at(part)
			} else if len(pending.pieces) == 0 && i > 0 {
				at = s.at(part).onLine(s.lineOf(part.Span().End))
			}
			piece := s.text(text, text.Unescaped)
			if in.forced != "" {
				piece.Encoding = in.forced
			}
			pending.add(piece)
			continue
		}
		if len(in.parts) == 1 { // concatstrings must make a copy
			pending.add(iseq.String{Encoding: in.empty})
		}
		if len(pending.pieces) > 0 {
			at.put(pending.take())
			count++
		}
		s.value(part)
		at = s.at(part)
		at.dup().invoke(insns.ObjToString, "to_s", site{flags: iseq.FCall}, nil).op(insns.AnyToString)
		count++
	}
	switch {
	case len(pending.pieces) == 0:
		return count
	case count == 0:
		at.ref(in.whole, pending.take())
	default:
		at.put(pending.take())
	}
	return count + 1
}

// embeddedText returns the string of #{"text"}, or nil for any other part.
func embeddedText(part syntax.Node) *syntax.StringNode {
	if n, ok := part.(*syntax.EmbeddedStatementsNode); ok && n.Statements != nil && len(n.Statements.Body) == 1 {
		text, _ := n.Statements.Body[0].(*syntax.StringNode)
		return text
	}
	return nil
}

// concatParts pushes the parts as one string.
func (s *scope) concatParts(in interpolation, at emitter) {
	if count := s.pushParts(in, at); count > 1 {
		at.num(insns.ConcatStrings, count)
	}
}

// interpolatedString compiles "a#{b}" or "a" "b".
func (s *scope) interpolatedString(n *syntax.InterpolatedStringNode, at emitter, popped bool) {
	if n.Has(syntax.StaticLiteral) {
		s.stringLiteral(n, at, popped)
		return
	}
	in := s.plainInterpolation(n.Parts)
	in.whole = stringOp(n)
	s.concatParts(in, at)
	at.discard(popped)
}

// interpolatedSymbol compiles :"a#{b}" as the string, then intern.
func (s *scope) interpolatedSymbol(n *syntax.InterpolatedSymbolNode, at emitter, popped bool) {
	s.concatParts(s.plainInterpolation(n.Parts), at)
	if popped {
		at.pop()
	} else {
		at.op(insns.Intern)
	}
}

// backquote compiles a command.
//
//	`ls`    putself; putobject "ls"; send :`
func (s *scope) backquote(node syntax.Node, at emitter, popped bool) {
	at.putSelf()
	switch n := node.(type) {
	case *syntax.XStringNode:
		at.put(s.text(n, n.Unescaped))
	case *syntax.InterpolatedXStringNode:
		s.concatParts(s.plainInterpolation(n.Parts), at)
	}
	at.fcall("`", 1).discard(popped)
}
