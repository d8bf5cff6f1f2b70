package compiler

import (
	"github.com/garv-vm/garv/compiler/syntax"
	"github.com/garv-vm/garv/insns"
	"github.com/garv-vm/garv/iseq"
)

// A write is the part of an assignment from its operator on.
type write struct {
	at       emitter
	popped   bool
	operator string // "" for =, and otherwise "&&", "||" or a method such as "+"
	value    syntax.Node
	share    shareable
}

func (w write) with(operator string, value syntax.Node) write {
	w.operator, w.value = operator, value
	return w
}

func (w *write) pushValue() { w.at.s.shareableValue(w.value, w.share, true) }

// conditional reports whether the write is &&= or ||=.
func (w *write) conditional() bool { return w.operator == "&&" || w.operator == "||" }

// skip jumps if the old value on the stack means that nothing is assigned.
// Unless popped, that value stays as the result.
func (w *write) skip(to *label, popped bool) {
	op := insns.BranchIf
	if w.operator == "&&" {
		op = insns.BranchUnless
	}
	w.at.keep(popped).branch(op, to).discard(!popped)
}

// assignment compiles every kind of single assignment.
func (s *scope) assignment(node syntax.Node, sharing syntax.Flags, at emitter, popped bool) {
	w := write{at: at, popped: popped, share: shareable{mode: sharing}}
	switch n := node.(type) {
	case *syntax.LocalVariableWriteNode:
		w.with("", n.Value).toVariable(localVar, n.Name, n.Depth)
	case *syntax.LocalVariableAndWriteNode:
		w.with("&&", n.Value).toVariable(localVar, n.Name, n.Depth)
	case *syntax.LocalVariableOrWriteNode:
		w.with("||", n.Value).toVariable(localVar, n.Name, n.Depth)
	case *syntax.LocalVariableOperatorWriteNode:
		w.with(n.BinaryOperator, n.Value).toVariable(localVar, n.Name, n.Depth)

	case *syntax.InstanceVariableWriteNode:
		w.with("", n.Value).toVariable(instanceVar, n.Name, 0)
	case *syntax.InstanceVariableAndWriteNode:
		w.with("&&", n.Value).toVariable(instanceVar, n.Name, 0)
	case *syntax.InstanceVariableOrWriteNode:
		w.with("||", n.Value).toVariable(instanceVar, n.Name, 0)
	case *syntax.InstanceVariableOperatorWriteNode:
		w.with(n.BinaryOperator, n.Value).toVariable(instanceVar, n.Name, 0)

	case *syntax.ClassVariableWriteNode:
		w.with("", n.Value).toVariable(classVar, n.Name, 0)
	case *syntax.ClassVariableAndWriteNode:
		w.with("&&", n.Value).toVariable(classVar, n.Name, 0)
	case *syntax.ClassVariableOrWriteNode:
		w.with("||", n.Value).toVariable(classVar, n.Name, 0)
	case *syntax.ClassVariableOperatorWriteNode:
		w.with(n.BinaryOperator, n.Value).toVariable(classVar, n.Name, 0)

	case *syntax.GlobalVariableWriteNode:
		w.with("", n.Value).toVariable(globalVar, n.Name, 0)
	case *syntax.GlobalVariableAndWriteNode:
		w.with("&&", n.Value).toVariable(globalVar, n.Name, 0)
	case *syntax.GlobalVariableOrWriteNode:
		w.with("||", n.Value).toVariable(globalVar, n.Name, 0)
	case *syntax.GlobalVariableOperatorWriteNode:
		w.with(n.BinaryOperator, n.Value).toVariable(globalVar, n.Name, 0)

	case *syntax.ConstantWriteNode:
		w.with("", n.Value).toVariable(constant, n.Name, 0)
	case *syntax.ConstantAndWriteNode:
		w.with("&&", n.Value).toVariable(constant, n.Name, 0)
	case *syntax.ConstantOrWriteNode:
		w.with("||", n.Value).toVariable(constant, n.Name, 0)
	case *syntax.ConstantOperatorWriteNode:
		w.with(n.BinaryOperator, n.Value).toVariable(constant, n.Name, 0)

	case *syntax.ConstantPathWriteNode:
		w.with("", n.Value).toConstantPath(n.Target)
	case *syntax.ConstantPathAndWriteNode:
		w.with("&&", n.Value).toConstantPath(n.Target)
	case *syntax.ConstantPathOrWriteNode:
		w.with("||", n.Value).toConstantPath(n.Target)
	case *syntax.ConstantPathOperatorWriteNode:
		w.with(n.BinaryOperator, n.Value).toConstantPath(n.Target)

	case *syntax.CallAndWriteNode:
		w.with("&&", n.Value).toAttribute(n.Receiver, n.Has(syntax.SafeNavigation), n.ReadName, n.WriteName)
	case *syntax.CallOrWriteNode:
		w.with("||", n.Value).toAttribute(n.Receiver, n.Has(syntax.SafeNavigation), n.ReadName, n.WriteName)
	case *syntax.CallOperatorWriteNode:
		w.with(n.BinaryOperator, n.Value).toAttribute(n.Receiver, n.Has(syntax.SafeNavigation), n.ReadName, n.WriteName)

	case *syntax.IndexAndWriteNode:
		w.with("&&", n.Value).toIndex(n.Receiver, n.Arguments)
	case *syntax.IndexOrWriteNode:
		w.with("||", n.Value).toIndex(n.Receiver, n.Arguments)
	case *syntax.IndexOperatorWriteNode:
		w.with(n.BinaryOperator, n.Value).toIndex(n.Receiver, n.Arguments)

	default:
		s.unexpected(node)
	}
}

// toVariable assigns to a bare name.
//
//	x = a      a; dup; setlocal x
//	x += a     getlocal x; a; send :+; dup; setlocal x
//	x &&= a    getlocal x; dup; branchunless done; pop; a; dup; setlocal x; done:
func (w write) toVariable(kind variableKind, name string, depth int) {
	at, s, v := w.at, w.at.s, variable{kind, name, depth}
	if w.share.mode != 0 {
		w.share.name = iseq.String{Bytes: name, Encoding: s.encoding}
	}
	switch {
	case w.operator == "":
		w.pushValue()
		at.keep(w.popped).set(v)
	case w.conditional():
		assign, done := s.newLabel(), s.newLabel()
		if w.operator == "||" && kind != instanceVar { // reading an undefined one would warn or raise
			at.isDefined(v, true).ifFalse(assign)
		}
		at.get(v)
		w.skip(done, w.popped)
		if w.operator == "||" && kind != instanceVar {
			s.place(assign)
		}
		w.pushValue()
		at.keep(w.popped).set(v)
		s.place(done)
	default:
		at.get(v)
		w.pushValue()
		at.send(w.operator, 1).keep(w.popped).set(v)
	}
}

// toConstantPath assigns to A::B, evaluating A once.
//
//	A::B = a     A; a; swap; setconstant :B
//	A::B += a    A; dup; putobject true; getconstant :B; a; send :+; swap; setconstant :B
func (w write) toConstantPath(target *syntax.ConstantPathNode) {
	at, s, name := w.at, w.at.s, target.Name
	if w.share.mode != 0 {
		w.share.name = s.pathText(target)
	}
	s.constantScope(target.Parent, at)
	if !w.conditional() {
		if w.operator != "" {
			at.dup().getConstant(name, true)
		}
		if w.pushValue(); w.operator != "" {
			at.fcall(w.operator, 1)
		}
		if !w.popped {
			at.swap().topn(1)
		}
		at.swap().ref(insns.SetConstant, name)
		return
	}
	assign, done := s.newLabel(), s.newLabel()
	if w.operator == "||" {
		at.dup().full(insns.Defined, iseq.DefinedConstFrom, s.symbol(name, s.encoding), true).ifFalse(assign)
	}
	at.dup().getConstant(name, true)
	if w.skip(done, w.popped); w.operator == "||" {
		s.place(assign)
	}
	if w.pushValue(); w.popped {
		at.topn(1)
	} else {
		at.num(insns.DupN, 2).swap()
	}
	at.ref(insns.SetConstant, name)
	if s.place(done); !w.popped {
		at.swap()
	}
	at.pop()
}

// selfFlag allows private methods when the receiver is written as self.
func selfFlag(receiver syntax.Node) iseq.CallFlags {
	if is[*syntax.SelfNode](receiver) {
		return iseq.FCall
	}
	return 0
}

// toAttribute updates a.b, evaluating a once.
//
//	a.b += c    a; dup; send :b; c; send :+; swap; topn 1; send :b=; pop
func (w write) toAttribute(receiver syntax.Node, safe bool, reader, writer string) {
	at, s, flags := w.at, w.at.s, selfFlag(receiver)
	wasNil, unchanged, done := s.newLabel(), s.newLabel(), s.newLabel()
	if s.value(receiver); safe {
		at.dup().ifNil(wasNil)
	}
	if at.dup().call(reader, site{flags: flags}, nil); w.conditional() {
		w.skip(unchanged, w.popped)
	}
	if w.pushValue(); !w.conditional() {
		at.send(w.operator, 1)
	}
	if !w.popped {
		at.swap().topn(1)
	}
	at.call(writer, site{argc: 1, flags: flags}, nil)
	if w.conditional() {
		at.jump(done)
		if s.place(unchanged); !w.popped {
			at.swap()
		}
		s.place(done)
	}
	if safe && w.popped {
		s.place(wasNil)
	}
	if at.pop(); safe && !w.popped {
		s.place(wasNil)
	}
}

// toIndex updates a[i], evaluating a and i once. The nil holds a place for the result.
//
//	a[i] += b    putnil; a; i; dupn 2; send :[]; b; send :+; setn 3; send :[]=; pop
func (w write) toIndex(receiver syntax.Node, indexes *syntax.ArgumentsNode) {
	at, s := w.at, w.at.s
	at.result(w.popped)
	s.value(receiver)
	args := s.arguments(indexes, nil, at)
	if args.flags |= selfFlag(receiver); indexes == nil && args.has(iseq.FCall) {
		args.flags |= iseq.VCall
	}
	operands := args.argc + 1
	read := args
	read.flags &^= iseq.ArgsSplatMut
	at.num(insns.DupN, operands).call("[]", read, nil)

	unchanged, done := s.newLabel(), s.newLabel()
	if w.conditional() {
		w.skip(unchanged, false)
	}
	if w.pushValue(); !w.conditional() {
		at.send(w.operator, 1)
	}
	if !w.popped {
		at.setn(operands + 1)
	}
	if args.has(iseq.ArgsSplat) { // the value joins the splatted array, which must be our own
		if !args.has(iseq.ArgsSplatMut) {
			at.swap().ref(insns.SplatArray, true).swap()
		}
		at.num(insns.PushToArray, 1)
		args.flags |= iseq.ArgsSplatMut
	} else {
		args.argc++
	}
	at.call("[]=", args, nil).pop()
	if w.conditional() {
		at.jump(done)
		if s.place(unchanged); !w.popped {
			at.setn(operands + 1)
		}
		at.drop(operands + 1)
		s.place(done)
	}
}
