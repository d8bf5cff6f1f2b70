package syntax

import (
	"unsafe"

	"github.com/garv-vm/garv/internal/text/charset"
)

// A method sees no variable around it, so its text can be parsed again by itself.
// That lets a compiler drop the tree of a method until it is called.

// A tally counts what the parser has met so far. Comparing two tells what lies between them.
type tally struct {
	// doubts are the things that a compiler may yet refuse, such as a retry in a block.
	doubts int
	// blockUses are the yields and supers.
	blockUses int
}

// shallow is a depth of nesting that no compiler has trouble with.
const shallow = 1000

// ParseDef parses again the Standalone def that starts at an offset. The result need not have its Program.
func (r *Result) ParseDef(file string, start int32) *DefNode {
	src := r.Lines.src
	p := &parser{src: src, bytes: unsafe.Slice(unsafe.StringData(src), len(src)), opts: Options{File: file}, pos: int(start)}
	p.enc, _ = charset.Find(r.Encoding)
	p.result = &Result{Lines: r.Lines, FrozenStringLiteral: r.FrozenStringLiteral, WarnIndent: Off}
	p.encodingComment = -1
	p.tok = token{kind: tSemicolon, Span: Span{start, start + 1}} // a magic comment comes too late now
	p.openScope(scope{})
	p.nextIn(stBegin)
	return p.def(asStatement).(*DefNode)
}

func takesBlock(params *ParametersNode) bool {
	return params != nil && (params.Block != nil || is[*ForwardingParameterNode](params.KeywordRest))
}
