package compiler

import (
	"github.com/garv-vm/garv/compiler/syntax"
	"github.com/garv-vm/garv/iseq"
)

// A source is what the deferred methods of one text keep of it: no tree, and no code.
type source struct {
	opts   Options
	parsed syntax.Result
}

// deferred returns what will compile the method n when it is wanted.
func (u *unit) deferred(n *syntax.DefNode, line int) *iseq.Deferred {
	if u.source == nil {
		u.source = &source{*u.opts, *u.parsed}
		u.source.opts.Parent, u.source.opts.FlipFlops = nil, nil
		u.source.parsed.Program, u.source.parsed.Warnings = nil, nil
	}
	from, start := u.source, n.Loc.Start
	return &iseq.Deferred{MayUseBlock: n.MayUseBlock, Compile: func() *iseq.ISeq {
		later := &unit{opts: &from.opts, parsed: &from.parsed, encoding: iseq.Encoding(from.parsed.Encoding), source: from}
		return later.method(nil, from.parsed.ParseDef(from.opts.Path, start), line)
	}}
}
