package compiler

import (
	"cmp"

	"github.com/garv-vm/garv/compiler/syntax"
	"github.com/garv-vm/garv/insns"
	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/internal/text/regex"
	"github.com/garv-vm/garv/iseq"
)

// regexpOptions reads the letters after a regexp: its options, and the encoding that n, e, s or u asks for.
func regexpOptions(n syntax.Node) (options int, encoding iseq.Encoding) {
	options = bit(n.Has(syntax.IgnoreCase))*iseq.RegexpIgnoreCase |
		bit(n.Has(syntax.Extended))*iseq.RegexpExtended |
		bit(n.Has(syntax.MultiLine))*iseq.RegexpMultiline
	switch {
	case n.Has(syntax.ASCII8Bit):
		return options | iseq.RegexpNoEncoding, iseq.Binary
	case n.Has(syntax.UTF8):
		return options | iseq.RegexpFixedEncoding, iseq.UTF8
	case n.Has(syntax.EUCJP):
		return options | iseq.RegexpFixedEncoding, "EUC-JP"
	case n.Has(syntax.Windows31J):
		return options | iseq.RegexpFixedEncoding, "Windows-31J"
	case n.Has(syntax.ForcedBinaryEncoding):
		return options, iseq.Binary
	}
	return options, ""
}

func (s *scope) staticRegexp(n syntax.Node, source string) iseq.Regexp {
	options, encoding := regexpOptions(n)
	return s.regexp(iseq.String{Bytes: source, Encoding: cmp.Or(encoding, s.encoding)}, options, n.Span())
}

// regexp checks a literal, and finds out whether its source ties it to an encoding.
func (s *scope) regexp(source iseq.String, options int, span syntax.Span) iseq.Regexp {
	encoding, _ := charset.Find(string(source.Encoding))
	re, err := regex.Compile(source.Bytes, encoding, regex.Options(options))
	if err != nil {
		s.fail(span, err.Error()+": /"+source.Bytes+"/")
	}
	return iseq.Regexp{Source: source.Bytes, Encoding: iseq.Encoding(re.Encoding().Name()), Options: int(re.Options())}
}

// dynamicRegexp builds a regexp at run time.
//
//	/a#{b}/i    putobject "a"; b; dup; objtostring; anytostring; toregexp 1, 2
func (s *scope) dynamicRegexp(n syntax.Node, parts []syntax.Node, at emitter) {
	options, encoding := regexpOptions(n)
	in := interpolation{parts: parts, whole: insns.PutChilledString, empty: cmp.Or(encoding, s.encoding), forced: encoding}
	if in.empty == iseq.USASCII {
		in.empty = iseq.Binary
	}
	at.nums(insns.ToRegexp, options, s.pushParts(in, at))
}

// interpolatedRegexp compiles /a#{b}/. With the o option, its code is the body of a once.
func (s *scope) interpolatedRegexp(n *syntax.InterpolatedRegularExpressionNode, at emitter, popped bool) {
	switch {
	case n.Has(syntax.Once):
		body := s.child(iseq.Plain, s.blockLabel(), n.Loc, int(at.line))
		body.dynamicRegexp(n, n.Parts, body.start())
		body.leave()
		at.once(body.finish()).discard(popped)
	case !n.Has(syntax.StaticLiteral):
		s.dynamicRegexp(n, n.Parts, at)
		at.discard(popped)
	case !popped:
		at.put(s.literal(n))
	}
}

func (at emitter) once(body *iseq.ISeq) emitter {
	caches := &at.s.code.Caches
	caches.Onces++
	return at.full(insns.Once, caches.Onces-1, body, nil)
}

// matchLastLine compiles a regexp that stands alone as a condition.
//
//	if /a/    putobject /a/; getspecial 0, 0; send :=~
func (s *scope) matchLastLine(node syntax.Node, at emitter, popped bool) {
	n, interpolated := node.(*syntax.InterpolatedMatchLastLineNode)
	switch {
	case !interpolated:
		at.put(s.literal(node)).nums(insns.GetSpecial, iseq.SpecialLastLine, 0)
	case n.Has(syntax.StaticLiteral):
		at.put(s.literal(n)).ref(insns.GetGlobal, "$_")
	default:
		s.dynamicRegexp(n, n.Parts, at)
		at.ref(insns.GetGlobal, "$_")
	}
	at.send("=~", 1).discard(popped)
}

// groupOperand encodes $1 or $& for getspecial and defined.
func groupOperand(node syntax.Node) int {
	if n, ok := node.(*syntax.BackReferenceReadNode); ok {
		return int(n.Name[1])<<1 | 1
	}
	return node.(*syntax.NumberedReferenceReadNode).Number << 1
}

// matchGroup compiles $1 or $&. A number too large to be a group comes as 0.
func (s *scope) matchGroup(n syntax.Node, at emitter, popped bool) {
	if operand := groupOperand(n); operand == 0 {
		at.result(popped)
	} else if !popped {
		at.nums(insns.GetSpecial, iseq.SpecialBackref, operand)
	}
}

// namedCaptures compiles a match that assigns its named groups to variables.
//
//	/(?<x>.)/ =~ a       the call; getglobal :$~; dup; branchunless failed
//	                     putobject :x; send :[]
//	           failed:   setlocal x
func (s *scope) namedCaptures(n *syntax.MatchWriteNode, at emitter, popped bool) {
	failed := s.newLabel()
	s.value(n.Call)
	at.ref(insns.GetGlobal, "$~").dup().ifFalse(failed)
	variables := make([]local, len(n.Targets))
	for i, node := range n.Targets {
		target := node.(*syntax.LocalVariableTargetNode)
		variables[i] = s.lookup(target.Name, target.Depth)
		at.keep(i == len(n.Targets)-1).putSymbol(target.Name).send("[]", 1)
		if len(n.Targets) == 1 {
			s.place(failed)
		}
		at.setLocal(variables[i])
	}
	if len(n.Targets) > 1 {
		done := s.newLabel()
		at.jump(done)
		s.place(failed)
		at.pop()
		for _, v := range variables {
			at.putNil().setLocal(v)
		}
		s.place(done)
	}
	at.discard(popped)
}
