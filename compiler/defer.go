package compiler

import (
	"github.com/garv-vm/garv/compiler/syntax"
	"github.com/garv-vm/garv/iseq"
)

// deferred returns what will compile the method n when it is wanted.
func (u *unit) deferred(n *syntax.DefNode, line int) *iseq.Deferred {
	if u.compileLater == nil {
		u.compileLater = laterCompiler(*u.opts, *u.parsed)
	}
	return &iseq.Deferred{Compile: u.compileLater, Start: n.Loc.Start, Line: int32(line), MayUseBlock: n.MayUseBlock}
}

// laterCompiler keeps the text, but no tree and no code.
func laterCompiler(opts Options, parsed syntax.Result) func(int32, int) *iseq.ISeq {
	opts.Parent, opts.FlipFlops, parsed.Program, parsed.Warnings = nil, nil, nil, nil
	return func(start int32, line int) *iseq.ISeq {
		later := &unit{opts: &opts, parsed: &parsed, encoding: iseq.Encoding(parsed.Encoding)}
		return later.method(nil, parsed.ParseDef(opts.Path, start), line)
	}
}
