package syntax

// isTarget reports whether n, parsed as a read, has the form of something to assign.
func isTarget(n Node) bool {
	switch n := n.(type) {
	case *LocalVariableReadNode, *ItLocalVariableReadNode, *InstanceVariableReadNode, *ClassVariableReadNode,
		*GlobalVariableReadNode, *BackReferenceReadNode, *NumberedReferenceReadNode, *ConstantReadNode,
		*ConstantPathNode, *MultiTargetNode:
		return true
	case *CallNode:
		return n.Has(VariableCall) || isIndex(n) || isAttribute(n)
	}
	return false
}

func isIndex(n *CallNode) bool {
	return n.Name == "[]" && !n.CallOperatorLoc.Present() && !is[*BlockNode](n.Block)
}

func isAttribute(n *CallNode) bool {
	last := n.Name[len(n.Name)-1]
	return n.CallOperatorLoc.Present() && n.Arguments == nil && n.Block == nil && !n.OpeningLoc.Present() &&
		isWordStart(n.Name[0]) && last != '?' && last != '!'
}

// checkTarget refuses what cannot be assigned, and declares a new variable.
// It returns n, with a bare name resolved to a LocalVariableReadNode.
func (p *parser) checkTarget(n Node) Node {
	at := n.Span()
	switch n := n.(type) {
	case *SelfNode:
		p.fail(at, "Can't change the value of self")
	case *NilNode, *TrueNode, *FalseNode, *SourceFileNode, *SourceLineNode, *SourceEncodingNode:
		p.fail(at, "Can't assign to "+p.text(at))
	case *BackReferenceReadNode, *NumberedReferenceReadNode:
		p.fail(at, "Can't set variable "+p.text(at))
	case *LocalVariableReadNode:
		p.refuseNumbered(n.Name, at)
	case *ItLocalVariableReadNode:
		p.unread(n)
		return &LocalVariableReadNode{n.Base, "it", p.assignLocal("it", at)}
	case *CallNode:
		switch {
		case n.Has(VariableCall):
			return &LocalVariableReadNode{Base{Loc: at}, n.Name, p.assignLocal(n.Name, at)}
		case !isIndex(n):
		case n.Block != nil:
			p.fail(n.Block.Span(), "unexpected block arg given in index assignment; blocks are not allowed in index assignment expressions")
		case n.Arguments != nil && n.Arguments.Has(ContainsKeywords):
			p.fail(n.Arguments.Arguments[len(n.Arguments.Arguments)-1].Span(),
				"unexpected keyword arg given in index assignment; keywords are not allowed in index assignment expressions")
		}
	}
	if !isTarget(n) {
		if p.is(tAssign) && !is[*CallNode](n) {
			p.unexpected("unexpected '='; target cannot be written")
		}
		p.fail(at, "unexpected write target")
	}
	return n
}

func (p *parser) refuseDynamicConstant(at Span) {
	if p.body == methodBody {
		p.fail(at, "dynamic constant assignment")
	}
}

// shareable wraps the write of a constant if a magic comment asks for that.
func (p *parser) shareable(write Node) Node {
	if flags := p.scope().shareable; flags != 0 {
		return &ShareableConstantNode{Base{write.Span(), flags}, write}
	}
	return write
}

// assignment = target "=" assignedValue
func (p *parser) assignment(target Node, pos position) Node {
	if group, ok := target.(*MultiTargetNode); ok {
		return p.multipleWrite(group)
	}
	target = p.checkTarget(target)
	op := p.next()
	value, closed := p.assignedValue(pos, false)
	n := p.write(target, op, value)
	if closed {
		p.closed = n
	}
	return n
}

func (p *parser) write(target Node, op Span, value Node) Node {
	b, at := between(target, value), target.Span()
	switch t := target.(type) {
	case *LocalVariableReadNode:
		return &LocalVariableWriteNode{b, t.Name, t.Depth, value, at, op}
	case *InstanceVariableReadNode:
		return &InstanceVariableWriteNode{b, t.Name, value, at, op}
	case *ClassVariableReadNode:
		return &ClassVariableWriteNode{b, t.Name, value, at, op}
	case *GlobalVariableReadNode:
		return &GlobalVariableWriteNode{b, t.Name, value, at, op}
	case *ConstantReadNode:
		p.refuseDynamicConstant(b.Loc)
		return p.shareable(&ConstantWriteNode{b, t.Name, value, at, op})
	case *ConstantPathNode:
		p.refuseDynamicConstant(b.Loc)
		return p.shareable(&ConstantPathWriteNode{b, t, value, op})
	}
	call := target.(*CallNode)
	if call.Arguments == nil {
		call.Arguments = &ArgumentsNode{Base: Base{Loc: value.Span()}}
	}
	call.Arguments.Arguments = append(call.Arguments.Arguments, value)
	call.Arguments.Loc.End = b.Loc.End
	call.Name += "="
	call.Loc = b.Loc
	call.Flags |= AttributeWrite
	return call
}

// assignedValue = ( command | argument | listElement { "," listElement } ) [ "rescue" argument ]
//
// Only a statement may assign a list. closed reports that the value is a
// list or a command, which no operator may follow.
func (p *parser) assignedValue(pos position, multiple bool) (value Node, closed bool) {
	inner := asArgument
	if multiple {
		inner = asCommand
	} else if pos.allows(asAssigned) {
		inner = asAssigned
	}
	if p.is(tSplat) && pos == asStatement {
		value = p.listElement()
	} else {
		if !p.tok.kind.beginsExpression() {
			p.failHere(p.prev, "expected an expression after `"+p.text(p.prev)+"`")
		}
		value = p.value(p.binary(precTernary, inner))
	}
	closed = value == p.closed
	if pos == asStatement && (is[*SplatNode](value) || p.is(tComma) && !closed) {
		mark := len(p.stack)
		p.push(value)
		for p.accept(tComma) {
			p.push(p.listElement())
		}
		value = newArray(p.from(value.Span().Start).Loc, p.pop(mark), Span{}, Span{})
		if closed = true; !multiple {
			return value, true
		}
	}
	if p.is(kRescueMod) {
		inner = asArgument
		if value == p.closed {
			inner = asCommand
		}
		value = p.rescueModifier(value, func() Node { return p.binary(precTernary, inner) })
	}
	return value, closed
}

// listElement = [ "*" ] argument
func (p *parser) listElement() Node {
	if !p.is(tSplat) {
		p.requireExpression("expected an element for the array")
		return p.argument()
	}
	op := p.next()
	p.requireExpression("expected an expression after `*`")
	operand := p.argument()
	return &SplatNode{p.from(op.Start), operand, op}
}

// assignsList reports whether n is x, y = a or x = a, b.
func assignsList(n Node) bool {
	found := is[*MultiWriteNode](n)
	EachChild(n, func(child Node) {
		if list, ok := child.(*ArrayNode); ok && !list.OpeningLoc.Present() {
			found = true
		}
	})
	return found
}

// operatorAssignment = target OPERATOR "=" assignedValue
func (p *parser) operatorAssignment(target Node, pos position) Node {
	if is[*MultiTargetNode](target) {
		p.unexpected("unexpected operator for a multiple assignment")
	}
	target = p.checkTarget(target)
	if local, ok := target.(*LocalVariableReadNode); ok {
		v, _ := p.lookup(local.Name)
		v.used = true
	}
	op := p.next()
	if pos.allows(asExpression) {
		pos = asAssigned
	}
	value, closed := p.assignedValue(pos, false)
	var n Node
	switch b, name := between(target, value), p.src[op.Start:op.End-1]; name {
	case "&&":
		n = andWrite(b, target, op, value)
	case "||":
		n = orWrite(b, target, op, value)
	default:
		n = operatorWrite(b, target, op, name, value)
	}
	switch target.(type) {
	case *ConstantReadNode, *ConstantPathNode:
		n = p.shareable(n)
	case *CallNode:
		n.base().Flags = target.base().Flags
	}
	if closed {
		p.closed = n
	}
	return n
}

func andWrite(b Base, target Node, op Span, value Node) Node {
	switch t := target.(type) {
	case *LocalVariableReadNode:
		return &LocalVariableAndWriteNode{b, value, t.Name, t.Depth, t.Loc, op}
	case *InstanceVariableReadNode:
		return &InstanceVariableAndWriteNode{b, t.Name, value, t.Loc, op}
	case *ClassVariableReadNode:
		return &ClassVariableAndWriteNode{b, t.Name, value, t.Loc, op}
	case *GlobalVariableReadNode:
		return &GlobalVariableAndWriteNode{b, t.Name, value, t.Loc, op}
	case *ConstantReadNode:
		return &ConstantAndWriteNode{b, t.Name, value, t.Loc, op}
	case *ConstantPathNode:
		return &ConstantPathAndWriteNode{b, t, value, op}
	}
	t := target.(*CallNode)
	if isIndex(t) {
		return &IndexAndWriteNode{b, t.Receiver, t.Arguments, value, t.OpeningLoc, t.ClosingLoc, op}
	}
	return &CallAndWriteNode{b, t.Receiver, t.Name, t.Name + "=", value, t.CallOperatorLoc, t.MessageLoc, op}
}

// orWrite relies on each node for ||= having the fields of that for &&=.
func orWrite(b Base, target Node, op Span, value Node) Node {
	switch n := andWrite(b, target, op, value).(type) {
	case *LocalVariableAndWriteNode:
		return (*LocalVariableOrWriteNode)(n)
	case *InstanceVariableAndWriteNode:
		return (*InstanceVariableOrWriteNode)(n)
	case *ClassVariableAndWriteNode:
		return (*ClassVariableOrWriteNode)(n)
	case *GlobalVariableAndWriteNode:
		return (*GlobalVariableOrWriteNode)(n)
	case *ConstantAndWriteNode:
		return (*ConstantOrWriteNode)(n)
	case *ConstantPathAndWriteNode:
		return (*ConstantPathOrWriteNode)(n)
	case *IndexAndWriteNode:
		return (*IndexOrWriteNode)(n)
	default:
		return (*CallOrWriteNode)(n.(*CallAndWriteNode))
	}
}

func operatorWrite(b Base, target Node, op Span, name string, value Node) Node {
	switch t := target.(type) {
	case *LocalVariableReadNode:
		return &LocalVariableOperatorWriteNode{b, value, t.Name, name, t.Depth, t.Loc, op}
	case *InstanceVariableReadNode:
		return &InstanceVariableOperatorWriteNode{b, t.Name, value, name, t.Loc, op}
	case *ClassVariableReadNode:
		return &ClassVariableOperatorWriteNode{b, t.Name, value, name, t.Loc, op}
	case *GlobalVariableReadNode:
		return &GlobalVariableOperatorWriteNode{b, t.Name, value, name, t.Loc, op}
	case *ConstantReadNode:
		return &ConstantOperatorWriteNode{b, t.Name, value, name, t.Loc, op}
	case *ConstantPathNode:
		return &ConstantPathOperatorWriteNode{b, t, value, name, op}
	}
	t := target.(*CallNode)
	if isIndex(t) {
		return &IndexOperatorWriteNode{b, t.Receiver, t.Arguments, name, value, t.OpeningLoc, t.ClosingLoc, op}
	}
	return &CallOperatorWriteNode{b, t.Receiver, t.Name, t.Name + "=", name, value, t.CallOperatorLoc, t.MessageLoc, op}
}

// multipleAssignment = targets "=" assignedValue
//
// Targets that fill their parentheses are returned as they are, for targetGroup.
func (p *parser) multipleAssignment(first Node) Node {
	group := p.targets(first)
	if group.Loc.Start == p.groupStart {
		if p.accept(tNewline); p.is(tRParen) {
			return group
		}
	}
	if !p.is(tAssign) {
		p.failHere(group.Loc, "unexpected write target")
	}
	return p.multipleWrite(group)
}

func (p *parser) multipleWrite(group *MultiTargetNode) Node {
	op := p.next()
	value, _ := p.assignedValue(asStatement, true)
	p.closed = &MultiWriteNode{between(group, value), group.Lefts, group.Rest, group.Rights, value, group.LparenLoc, group.RparenLoc, op}
	return p.closed
}

// targetGroup finishes the targets that stood between two parentheses.
func (p *parser) targetGroup(group *MultiTargetNode, open, closing Span, pos position) Node {
	if group.LparenLoc.Present() {
		group.Flags = 0
		group = &MultiTargetNode{Lefts: []Node{group}}
	}
	group.Base = Base{Loc: Span{open.Start, closing.End}}
	group.LparenLoc, group.RparenLoc = open, closing
	continues := p.is(tComma) || p.is(tAssign) || p.is(tRParen) && open.Start == p.groupStart
	if pos != asTarget && (pos != asStatement || !continues) {
		p.failHere(group.Loc, "unexpected write target")
	}
	return group
}

// targets = item { "," item } [ "," ]
// item    = target | "*" [ target ]
//
// The first may have been parsed already.
func (p *parser) targets(first Node) *MultiTargetNode {
	group := &MultiTargetNode{Base: Base{Loc: p.tok.Span}}
	if first != nil {
		group.Loc = first.Span()
	}
	for ; ; first = nil {
		switch {
		case first != nil:
			p.addTarget(group, p.target(first, true))
		case p.is(tSplat):
			splat := &SplatNode{OperatorLoc: p.next()}
			if p.tok.kind.beginsExpression() {
				splat.Expression = p.nextTarget(asArgument, true)
			}
			splat.Base = p.from(splat.OperatorLoc.Start)
			p.addTarget(group, splat)
		case p.tok.kind.beginsExpression():
			p.addTarget(group, p.nextTarget(asTarget, true))
		default:
			p.addTarget(group, &ImplicitRestNode{Base{Loc: p.prev}})
			return group
		}
		if !p.accept(tComma) {
			return group
		}
	}
}

func (p *parser) addTarget(group *MultiTargetNode, n Node) {
	group.Loc.End = n.Span().End
	switch splat, implicit := is[*SplatNode](n), is[*ImplicitRestNode](n); {
	case group.Rest == nil && (splat || implicit):
		group.Rest = n
	case splat:
		p.fail(n.Span(), "multiple splats in multiple assignment")
	case implicit:
		p.failHere(n.Span(), "unexpected ',' resulting in multiple splats in multiple assignment")
	case group.Rest == nil:
		group.Lefts = append(group.Lefts, n)
	default:
		group.Rights = append(group.Rights, n)
	}
}

// nextTarget parses a target.
func (p *parser) nextTarget(pos position, multiple bool) Node {
	height := p.descend()
	n := p.target(p.postfix(pos), multiple)
	p.ascend(height)
	return n
}

// target turns a read into the target that has the same spelling.
func (p *parser) target(n Node, multiple bool) Node {
	switch t := p.checkTarget(n).(type) {
	case *LocalVariableReadNode:
		return (*LocalVariableTargetNode)(t)
	case *InstanceVariableReadNode:
		return (*InstanceVariableTargetNode)(t)
	case *ClassVariableReadNode:
		return (*ClassVariableTargetNode)(t)
	case *GlobalVariableReadNode:
		return (*GlobalVariableTargetNode)(t)
	case *ConstantReadNode:
		p.refuseDynamicConstant(t.Loc)
		return (*ConstantTargetNode)(t)
	case *ConstantPathNode:
		p.refuseDynamicConstant(t.Loc)
		return (*ConstantPathTargetNode)(t)
	case *CallNode:
		if isIndex(t) {
			return &IndexTargetNode{Base{t.Loc, t.Flags | AttributeWrite}, t.Receiver, t.Arguments, t.OpeningLoc, t.ClosingLoc}
		}
		if multiple && t.Has(SafeNavigation) {
			p.fail(t.Loc, "&. inside multiple assignment destination")
		}
		return &CallTargetNode{t.Base, t.Receiver, t.Name + "=", t.CallOperatorLoc, t.MessageLoc}
	}
	return n
}
