package compiler

import (
	"github.com/garv-vm/garv/compiler/syntax"
	"github.com/garv-vm/garv/insns"
	"github.com/garv-vm/garv/iseq"
)

// A destructuring compiles assignment to targets, in Ruby's order of evaluation:
//
//	a.x, b[i] = v     a; b; i                      the operands, left to right
//	                  v; expandarray 2, 0          the value
//	                  topn 4; swap; send :x= ...   the writes, which reach down for their operands
//	                  pop; pop; pop                the cleanup
//
// Operands are emitted at once, and the writes and cleanup are kept for later.
type destructuring struct {
	s               *scope
	writes, cleanup list
	operands        int // how many lie on the stack
	fetches         []fetch
}

// A fetch is a topn whose distance is known only once all the operands have been counted.
type fetch struct {
	topn   *element
	offset int // to add to that count
}

func (s *scope) newDestructuring() *destructuring {
	return &destructuring{s: s, writes: s.newList(), cleanup: s.newList()}
}

// reachFor copies up the last n operands, from under the given number of values.
func (d *destructuring) reachFor(n, above int, at emitter) {
	for range n {
		d.fetches = append(d.fetches, fetch{at.insn(insns.TopN), above - d.operands - 1})
	}
	d.operands += n
	d.s.into(&d.cleanup, func() {
		for range n {
			at.pop()
		}
	})
}

// emitWrites appends the writes.
func (d *destructuring) emitWrites() {
	for _, f := range d.fetches {
		f.topn.A = int32(d.operands + f.offset)
	}
	d.s.out.concat(d.writes)
}

// adjacent, as the number of values above the operands, says that a target's
// operands lie right under its value and are used up by the write.
const adjacent = -1

// target assigns the top value. above counts the values over the operands, that one included.
func (d *destructuring) target(node syntax.Node, above int) {
	s := d.s
	at := s.at(node)
	set := func(v variable) { s.into(&d.writes, func() { at.set(v) }) }
	switch n := node.(type) {
	case *syntax.LocalVariableTargetNode:
		set(variable{localVar, n.Name, n.Depth})
	case *syntax.RequiredParameterNode:
		set(variable{kind: localVar, name: n.Name})
	case *syntax.InstanceVariableTargetNode:
		set(variable{kind: instanceVar, name: n.Name})
	case *syntax.ClassVariableTargetNode:
		set(variable{kind: classVar, name: n.Name})
	case *syntax.GlobalVariableTargetNode:
		set(variable{kind: globalVar, name: n.Name})
	case *syntax.ConstantTargetNode:
		set(variable{kind: constant, name: n.Name})
	case *syntax.ConstantPathTargetNode:
		s.constantScope(n.Parent, at)
		s.into(&d.writes, func() {
			if above == adjacent {
				at.swap()
			} else {
				d.reachFor(1, above, at)
			}
			at.ref(insns.SetConstant, n.Name)
		})
	case *syntax.CallTargetNode:
		d.attribute(n, above, at)
	case *syntax.IndexTargetNode:
		d.index(n, above, at)
	case *syntax.MultiTargetNode:
		d.spread(n.Lefts, n.Rest, n.Rights, above-1, at)
	default:
		s.unexpected(node)
	}
}

func (d *destructuring) attribute(n *syntax.CallTargetNode, above int, at emitter) {
	s := d.s
	safe, wasNil := n.Has(syntax.SafeNavigation), s.newLabel()
	if s.value(n.Receiver); safe {
		at.dup().ifNil(wasNil)
	}
	s.into(&d.writes, func() {
		if above != adjacent {
			d.reachFor(1, above, at)
			at.swap()
		}
		if at.call(n.Name, site{argc: 1, flags: selfFlag(n.Receiver)}, nil); safe && above == adjacent {
			s.place(wasNil)
		}
		if at.pop(); safe && above != adjacent {
			s.place(wasNil)
		}
	})
}

func (d *destructuring) index(n *syntax.IndexTargetNode, above int, at emitter) {
	s := d.s
	s.value(n.Receiver)
	args := s.arguments(n.Arguments, nil, at)
	s.into(&d.writes, func() {
		copied := above != adjacent && args.argc > 0
		if above != adjacent {
			if d.reachFor(args.argc+1, above, at); copied {
				at.topn(args.argc + 1)
			} else {
				at.swap()
			}
		}
		if args.has(iseq.ArgsSplat) {
			at.num(insns.NewArray, 1).op(insns.ConcatArray)
		} else {
			args.argc++
		}
		at.call("[]=", args, nil).pop().discard(copied)
	})
}

// spread assigns the elements of the top value. below counts the values between it and the operands.
//
//	a, *b, c = v    v; expandarray 1, 1; setlocal a; expandarray 1, 3; setlocal b; setlocal c
func (d *destructuring) spread(lefts []syntax.Node, rest syntax.Node, rights []syntax.Node, below int, at emitter) {
	var named syntax.Node
	if splat, ok := rest.(*syntax.SplatNode); ok {
		named = splat.Expression
	}
	expand := func(count, flags int) {
		d.s.into(&d.writes, func() { at.nums(insns.ExpandArray, count, flags) })
	}
	remainder := bit(named != nil || len(rights) > 0)
	expand(len(lefts), remainder*iseq.ExpandRest)
	for i, left := range lefts {
		d.target(left, below+remainder+len(lefts)-i)
	}
	if len(rights) > 0 {
		expand(len(rights), iseq.ExpandPost|bit(named != nil)*iseq.ExpandRest)
	}
	if named != nil {
		d.target(named, below+len(rights)+1)
	}
	for i, right := range rights {
		d.target(right, below+len(rights)-i)
	}
}

// multiWrite compiles a, b = v, whose value is v.
func (s *scope) multiWrite(n *syntax.MultiWriteNode, at emitter, popped bool) {
	d := s.newDestructuring()
	d.spread(n.Lefts, n.Rest, n.Rights, bit(!popped), at)
	s.value(n.Value)
	at.keep(popped)
	if d.emitWrites(); !popped && d.operands > 0 {
		at.setn(d.operands)
	}
	s.out.concat(d.cleanup)
}

// assignTarget assigns to one target what push pushes, as rescue => e does.
func (s *scope) assignTarget(target syntax.Node, above int, push func()) {
	d := s.newDestructuring()
	d.target(target, above)
	push()
	d.emitWrites()
	s.out.concat(d.cleanup)
}

// forVariables assigns what each yielded, which is in the block's hidden
// parameter, to the variables of a for loop.
func (s *scope) forVariables(index syntax.Node) {
	at, yielded := s.at(index), local{}
	switch n := index.(type) {
	case *syntax.LocalVariableTargetNode:
		s.assignTarget(n, 1, func() { at.getLocal(yielded) })
	case *syntax.SplatNode:
		s.forVariables(&syntax.MultiTargetNode{Base: n.Base, Rest: n})
	case *syntax.MultiTargetNode:
		s.assignTarget(n, 1, func() {
			// A lone array is spread as if its elements had been yielded.
			several, notArray := s.newLabel(), s.newLabel()
			at.getLocal(yielded).dup().fcall("length", 0).putInt(1).fcall("==", 1).ifFalse(several)
			at.dup().putInt(0).fcall("[]", 1).put(iseq.ArrayClass).swap().fcall("try_convert", 1)
			at.dup().ifFalse(notArray).swap()
			s.place(notArray)
			at.pop()
			s.place(several)
		})
	default:
		s.assignTarget(n, 1, func() { at.getLocal(yielded).nums(insns.ExpandArray, 1, 0) })
	}
}
