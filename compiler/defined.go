package compiler

import (
	"github.com/garv-vm/garv/compiler/syntax"
	"github.com/garv-vm/garv/insns"
	"github.com/garv-vm/garv/iseq"
)

// A probe compiles the inside of one defined?.
type probe struct {
	s  *scope
	at emitter

	// These are made on demand, for an expression that has parts. A jump to
	// missingOver has a receiver still on the stack.
	missing, missingOver *label
}

// defined compiles defined?(n), which gives a description or nil. With terse,
// true will do for the description. If receivers have to be evaluated, what they
// raise is rescued, and the nil that was pushed first is the answer.
//
//	defined?(@a)           definedivar :@a, "instance-variable"
//	defined?(A::B)         putnil; putnil; defined constant, :A, true; branchunless missing
//	                       A; defined constant-from, :B, "constant"; swap; pop
//	            missing:
func (s *scope) defined(n syntax.Node, at emitter, terse bool) {
	before := s.out.last
	p := &probe{s: s, at: at}
	if p.ask(n, terse, false); p.missing != nil {
		var start *label
		s.out.insert(before, s.aside(func() {
			at.putNil()
			start = s.here()
		}))
		s.catch(iseq.CatchRescue, s.definedGuard(), start, s.here(), p.missing)
		if at.swap(); p.missingOver != nil {
			s.place(p.missingOver)
		}
		at.pop()
		s.place(p.missing)
	}
	s.here()
}

// definedGuard makes the rescue clause that turns any exception into nil.
func (s *scope) definedGuard() *iseq.ISeq {
	guard := s.handler(iseq.Rescue, "defined guard in ", syntax.Span{}, 0)
	guard.code.Range = iseq.CodeRange{EndLine: -1, EndColumn: -1}
	guard.start().putNil().op(insns.Leave)
	return guard.finish()
}

func (p *probe) failure() *label {
	if p.missing == nil {
		p.missing = p.s.newLabel()
	}
	return p.missing
}

// require gives up unless n is defined.
func (p *probe) require(n syntax.Node, terse bool) {
	p.ask(n, terse, false)
	p.at.ifFalse(p.failure())
}

func answer(description string, terse bool) iseq.Literal {
	if terse {
		return true
	}
	return plainText(description)
}

// isDefined pushes the answer for a variable.
func (at emitter) isDefined(v variable, terse bool) emitter {
	kind, description := iseq.DefinedConst, "constant"
	switch v.kind {
	case localVar:
		return at.put(answer("local-variable", terse))
	case instanceVar:
		return at.full(insns.DefinedIvar, at.s.ivarCache(), v.name, answer("instance-variable", terse))
	case classVar:
		kind, description = iseq.DefinedCvar, "class variable"
	case globalVar:
		kind, description = iseq.DefinedGvar, "global-variable"
	}
	return at.putNil().full(insns.Defined, kind, at.s.symbol(v.name, at.s.encoding), answer(description, terse))
}

// ask pushes the answer for n. With keepReceiver, n is a call whose receiver stays under the answer.
func (p *probe) ask(node syntax.Node, terse, keepReceiver bool) {
	s, at := p.s, p.at
	s.enter(node)
	defer s.exit()
	if inner := soleContent(node); inner != nil {
		p.ask(inner, terse, false)
		return
	}
	query := func(kind int, name iseq.Literal, description string) {
		at.full(insns.Defined, kind, name, answer(description, terse))
	}
	switch n := node.(type) {
	case *syntax.LocalVariableReadNode, *syntax.ItLocalVariableReadNode:
		at.isDefined(variable{kind: localVar}, terse)
		return
	case *syntax.InstanceVariableReadNode:
		at.isDefined(variable{kind: instanceVar, name: n.Name}, terse)
		return
	case *syntax.ClassVariableReadNode:
		at.isDefined(variable{kind: classVar, name: n.Name}, terse)
		return
	case *syntax.GlobalVariableReadNode:
		at.isDefined(variable{kind: globalVar, name: n.Name}, terse)
		return
	case *syntax.ConstantReadNode:
		at.isDefined(variable{kind: constant, name: n.Name}, terse)
		return
	case *syntax.ConstantPathNode:
		if n.Parent != nil {
			p.require(n.Parent, true)
		}
		s.constantScope(n.Parent, at)
		query(iseq.DefinedConstFrom, s.symbol(n.Name, s.encoding), "constant")
		return
	case *syntax.BackReferenceReadNode, *syntax.NumberedReferenceReadNode:
		at.putNil()
		query(iseq.DefinedRef, int64(groupOperand(n)), "global-variable")
		return
	case *syntax.YieldNode:
		s.usesBlock()
		at.putNil()
		query(iseq.DefinedYield, false, "yield")
		return
	case *syntax.SuperNode, *syntax.ForwardingSuperNode:
		if !hasBlockLiteral(n) {
			at.putNil()
			query(iseq.DefinedZSuper, false, "super")
			return
		}
	case *syntax.CallNode:
		if !hasBlockLiteral(n) {
			kind := p.receiver(n)
			at.keep(!keepReceiver)
			query(kind, s.symbol(n.Name, s.encoding), "method")
			return
		}
	case *syntax.AssocNode:
		p.require(n.Key, true)
		p.ask(n.Value, true, false)
		return
	}
	for _, part := range partsOf(node) {
		p.require(part, true)
	}
	at.put(answer(describe(node), terse))
}

// receiver checks the arguments and receiver of a call, pushes the receiver,
// and returns how to look for the method. In a chain, each call runs only once.
func (p *probe) receiver(n *syntax.CallNode) (kind int) {
	s, at := p.s, p.at
	if p.missingOver == nil && (n.Receiver != nil || n.Arguments != nil || n.Block != nil) {
		p.failure()
		p.missingOver = s.newLabel()
	}
	if n.Arguments != nil {
		p.require(n.Arguments, true)
	}
	if n.Block != nil {
		p.require(n.Block, true)
	}
	if n.Receiver == nil {
		at.putSelf()
		return iseq.DefinedFunc
	}
	if call, ok := n.Receiver.(*syntax.CallNode); ok && !hasBlockLiteral(call) {
		p.ask(call, true, true)
		at.ifFalse(p.missingOver)
		s.sendTo(call, nil, s.atMessage(call), false)
	} else {
		p.require(n.Receiver, true)
		s.value(n.Receiver)
	}
	return iseq.DefinedMethod
}

func hasBlockLiteral(node syntax.Node) bool {
	switch n := node.(type) {
	case *syntax.CallNode:
		return is[*syntax.BlockNode](n.Block)
	case *syntax.SuperNode:
		return is[*syntax.BlockNode](n.Block)
	case *syntax.ForwardingSuperNode:
		return n.Block != nil
	}
	return false
}

func isBareBegin(n *syntax.BeginNode) bool {
	return n.RescueClause == nil && n.ElseClause == nil && n.EnsureClause == nil
}

// soleContent returns the expression that n merely wraps, or nil.
func soleContent(node syntax.Node) syntax.Node {
	switch n := node.(type) {
	case *syntax.BeginNode:
		if isBareBegin(n) && n.Statements != nil && len(n.Statements.Body) == 1 {
			return n.Statements.Body[0]
		}
	case *syntax.ParenthesesNode:
		if body, ok := n.Body.(*syntax.StatementsNode); ok && !n.Has(syntax.MultipleStatements) {
			return body.Body[0]
		}
	case *syntax.ImplicitNode:
		return n.Value
	case *syntax.AssocSplatNode:
		return n.Value
	case *syntax.ShareableConstantNode:
		return n.Write
	}
	return nil
}

// partsOf returns what must be defined for a collection to be.
func partsOf(node syntax.Node) []syntax.Node {
	switch n := node.(type) {
	case *syntax.ArrayNode:
		return n.Elements
	case *syntax.HashNode:
		return n.Elements
	case *syntax.KeywordHashNode:
		return n.Elements
	case *syntax.ArgumentsNode:
		return n.Arguments
	case *syntax.SplatNode:
		if n.Expression != nil {
			return []syntax.Node{n.Expression}
		}
	}
	return nil
}

// describe returns the answer for an expression that is always defined.
func describe(node syntax.Node) string {
	switch n := node.(type) {
	case *syntax.SelfNode:
		return "self"
	case *syntax.TrueNode:
		return "true"
	case *syntax.FalseNode:
		return "false"
	case *syntax.NilNode:
		return "nil"
	case *syntax.ParenthesesNode:
		if n.Body == nil {
			return "nil"
		}
	case *syntax.BeginNode:
		if isBareBegin(n) && n.Statements == nil {
			return "nil"
		}
	case *syntax.MultiWriteNode,
		*syntax.LocalVariableWriteNode, *syntax.LocalVariableAndWriteNode,
		*syntax.LocalVariableOrWriteNode, *syntax.LocalVariableOperatorWriteNode,
		*syntax.InstanceVariableWriteNode, *syntax.InstanceVariableAndWriteNode,
		*syntax.InstanceVariableOrWriteNode, *syntax.InstanceVariableOperatorWriteNode,
		*syntax.ClassVariableWriteNode, *syntax.ClassVariableAndWriteNode,
		*syntax.ClassVariableOrWriteNode, *syntax.ClassVariableOperatorWriteNode,
		*syntax.GlobalVariableWriteNode, *syntax.GlobalVariableAndWriteNode,
		*syntax.GlobalVariableOrWriteNode, *syntax.GlobalVariableOperatorWriteNode,
		*syntax.ConstantWriteNode, *syntax.ConstantAndWriteNode,
		*syntax.ConstantOrWriteNode, *syntax.ConstantOperatorWriteNode,
		*syntax.ConstantPathWriteNode, *syntax.ConstantPathAndWriteNode,
		*syntax.ConstantPathOrWriteNode, *syntax.ConstantPathOperatorWriteNode,
		*syntax.CallAndWriteNode, *syntax.CallOrWriteNode, *syntax.CallOperatorWriteNode,
		*syntax.IndexAndWriteNode, *syntax.IndexOrWriteNode, *syntax.IndexOperatorWriteNode:
		return "assignment"
	}
	return "expression"
}
