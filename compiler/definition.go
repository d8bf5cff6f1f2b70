package compiler

import (
	"github.com/garv-vm/garv/compiler/syntax"
	"github.com/garv-vm/garv/insns"
	"github.com/garv-vm/garv/iseq"
)

// def compiles a method definition.
//
//	def m = 1      definemethod :m, body; putobject :m
//	def a.m = 1    a; definesmethod :m, body; putobject :m
func (s *scope) def(n *syntax.DefNode, at emitter, popped bool) {
	var body any
	// A method that has an eval to itself is mostly made to be called, and its text would be kept for it alone.
	alone := s.opts.Kind == Eval && 2*int(n.Loc.End-n.Loc.Start) > len(s.parsed.Lines.Source())
	if s.opts.DeferMethods && n.Standalone && !alone {
		body = s.deferred(n, int(at.line))
	} else {
		method := s.method(s, n, int(at.line))
		if s.opts.DeferMethods { // as for one that is deferred
			method.Parent = nil
		}
		body = method
	}
	op := insns.DefineMethod
	if n.Receiver != nil {
		s.value(n.Receiver)
		op = insns.DefineSMethod
	}
	if at.full(op, 0, n.Name, body); !popped {
		at.putSymbol(n.Name)
	}
}

func (u *unit) method(parent *scope, n *syntax.DefNode, line int) *iseq.ISeq {
	method := u.open(parent, iseq.Method, n.Name, n.Loc, line)
	method.parameters(n.Parameters, n.Locals)
	method.event(iseq.EventCall)
	method.valueOrNil(n.Body, method.start())
	method.leaveAtEnd(iseq.EventReturn)
	return method.finish()
}

// blockBody finishes a block scope around the code that generate emits.
// The nop lets redo start again without firing the block's call event.
func (s *scope) blockBody(generate func(at emitter)) *iseq.ISeq {
	at := s.start().onLine(s.code.FirstLine)
	s.event(iseq.EventBCall)
	at.op(insns.Nop)
	s.block = &exits{redo: s.here(), next: s.newLabel()}
	generate(at)
	s.place(s.block.next)
	s.catch(iseq.CatchRedo, nil, s.block.redo, s.block.next, s.block.redo)
	s.catch(iseq.CatchNext, nil, s.block.redo, s.block.next, s.block.next)
	s.leaveAtEnd(iseq.EventBReturn)
	return s.finish()
}

// closure compiles a block or lambda, whose parameters and body may be nil.
func (s *scope) closure(span syntax.Span, firstLine int, params syntax.Node, locals []string, body syntax.Node) *iseq.ISeq {
	block := s.child(iseq.Block, s.blockLabel(), span, firstLine)
	block.parameters(params, locals)
	return block.blockBody(func(at emitter) { block.valueOrNil(body, at) })
}

func (s *scope) blockLiteral(n *syntax.BlockNode, firstLine int) *iseq.ISeq {
	return s.closure(n.Loc, firstLine, n.Parameters, n.Locals, n.Body)
}

// lambda compiles an arrow.
//
//	-> { }    putspecialobject 1; send :lambda, block
func (s *scope) lambda(n *syntax.LambdaNode, at emitter, popped bool) {
	span := syntax.Span{Start: n.OperatorLoc.End, End: n.Loc.End}
	if n.Parameters != nil {
		span.Start = n.Parameters.Span().Start
	}
	block := s.closure(span, s.lineOf(n.OpeningLoc.Start), n.Parameters, n.Locals, n.Body)
	at.putCore().call("lambda", site{flags: iseq.FCall}, block).discard(popped)
}

// classBody compiles the inside of a class or module.
func (s *scope) classBody(label string, at emitter, locals []string, body syntax.Node) *iseq.ISeq {
	class := s.child(iseq.Class, label, at.span, int(at.line))
	class.declareAll(locals)
	class.event(iseq.EventClass)
	class.valueOrNil(body, class.start())
	class.leaveAtEnd(iseq.EventEnd)
	return class.finish()
}

// classScope pushes the module that a class is defined in, and returns flags for defineclass.
func (s *scope) classScope(path syntax.Node, at emitter) int {
	if n, ok := path.(*syntax.ConstantPathNode); ok {
		s.constantScope(n.Parent, at)
		return iseq.DefineScoped
	}
	at.num(insns.PutSpecialObject, iseq.SpecialConstBase)
	return 0
}

// class compiles a class definition.
//
//	class A < B; end    putspecialobject 3; B; defineclass :A, body, 16
func (s *scope) class(n *syntax.ClassNode, at emitter, popped bool) {
	body := s.classBody("<class:"+n.Name+">", at, n.Locals, n.Body)
	flags := iseq.DefineClass | s.classScope(n.ConstantPath, at) | bit(n.Superclass != nil)*iseq.DefineHasSuperclass
	s.valueOrNil(n.Superclass, at)
	at.full(insns.DefineClass, flags, n.Name, body).discard(popped)
}

func (s *scope) module(n *syntax.ModuleNode, at emitter, popped bool) {
	body := s.classBody("<module:"+n.Name+">", at, n.Locals, n.Body)
	flags := iseq.DefineModule | s.classScope(n.ConstantPath, at)
	at.putNil().full(insns.DefineClass, flags, n.Name, body).discard(popped)
}

const singletonLabel = "singleton class"

// singletonClass compiles class << a. Its body fires no class or end event.
func (s *scope) singletonClass(n *syntax.SingletonClassNode, at emitter, popped bool) {
	class := s.child(iseq.Class, singletonLabel, n.Loc, int(at.line))
	class.declareAll(n.Locals)
	class.valueOrNil(n.Body, class.start())
	class.leave()
	body := class.finish()
	s.value(n.Expression)
	s.intern("singletonclass")
	at.putNil().full(insns.DefineClass, iseq.DefineSingletonClass, "singletonclass", body).discard(popped)
}

// alias compiles alias a b as a call of a core method.
func (s *scope) alias(n *syntax.AliasMethodNode, at emitter, popped bool) {
	at.putCore().num(insns.PutSpecialObject, iseq.SpecialCBase)
	s.value(n.NewName)
	s.value(n.OldName)
	at.send("core#set_method_alias", 3).discard(popped)
}

func (s *scope) aliasGlobal(n *syntax.AliasGlobalVariableNode, at emitter, popped bool) {
	at.putCore()
	for _, name := range []syntax.Span{n.NewName.Span(), n.OldName.Span()} {
		at.putSymbol(s.parsed.Lines.Source()[name.Start:name.End])
	}
	at.send("core#set_variable_alias", 2).discard(popped)
}

func (s *scope) undef(n *syntax.UndefNode, at emitter, popped bool) {
	for i, name := range n.Names {
		at.putCore().num(insns.PutSpecialObject, iseq.SpecialCBase)
		s.value(name)
		at.send("core#undef_method", 2).discard(popped || i < len(n.Names)-1)
	}
}

// beginBlock compiles BEGIN { }, whose code goes before all the rest.
func (s *scope) beginBlock(n *syntax.PreExecutionNode, at emitter, popped bool) {
	if s.prologue == nil {
		s.fail(n.Loc, "BEGIN blocks allowed only at toplevel")
	}
	code := s.aside(func() {
		if n.Statements != nil {
			s.compile(n.Statements, true)
		}
		at.result(popped)
	})
	s.prologue.concat(code)
}

// endBlock compiles END { }: a once, whose body registers the block.
func (s *scope) endBlock(n *syntax.PostExecutionNode, at emitter, popped bool) {
	label := s.blockLabel()
	outer := s.child(iseq.Block, label, n.Loc, int(at.line))
	register := outer.blockBody(func(at emitter) {
		if n.Statements == nil {
			at.putNil()
			return
		}
		inner := outer.child(iseq.Block, label, n.Statements.Loc, int(at.line))
		block := inner.blockBody(func(emitter) { inner.value(n.Statements) })
		at.putCore().call("core#set_postexe", site{flags: iseq.FCall}, block)
	})
	at.once(register).discard(popped)
}
