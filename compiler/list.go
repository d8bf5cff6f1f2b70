package compiler

import (
	"github.com/garv-vm/garv/insns"
	"github.com/garv-vm/garv/iseq"
)

type elementKind uint8

const (
	headElement  elementKind = iota // starts every list
	insnElement                     // an instruction
	labelElement                    // a place to jump to
	eventElement                    // events for the next instruction

	// An unwindElement pops the stack down to its depth at the target label,
	// or to nothing. How much that is becomes known only when assembling.
	unwindElement

	// A resetElement follows a jump out of an expression. It emits nothing, and
	// tells the assembler to go on counting from the depth at the target label, plus A.
	resetElement
)

// An element is one link of the list that a scope is compiled into.
type element struct {
	prev, next *element
	iseq.Insn
	target *label // of a jump, an unwind or a reset
	kind   elementKind

	// The rest is for labels.
	pinned   bool  // the code around it is kept even if it is dead
	refs     int32 // jumps and catch entries that name it
	deadRefs int32 // those among the dead code that is being measured
	depth    int32 // of the stack, or -1 until known
	index    int32 // of the instruction that follows
}

// A label is an element of kind labelElement.
type label = element

// is reports whether e is the given instruction. e may be nil.
func (e *element) is(op insns.Opcode) bool { return e.isInsn() && e.Op == op }

func (e *element) isInsn() bool { return e != nil && e.kind == insnElement }

// isCode reports whether e takes part in the flow of control, unlike a label or an event.
func (e *element) isCode() bool { return e.kind == insnElement || e.kind >= unwindElement }

// nextCode returns the first code after e, or nil.
func (e *element) nextCode() *element {
	for e = e.next; e != nil && !e.isCode(); e = e.next {
	}
	return e
}

// prevCode returns the last code before e, or nil.
func (e *element) prevCode() *element {
	for e = e.prev; e != nil && !e.isCode(); e = e.prev {
	}
	return e
}

// remove unlinks e. It keeps its own links, so that a walk standing on it can go on.
func (e *element) remove() {
	e.prev.next = e.next
	if e.next != nil {
		e.next.prev = e.prev
	}
}

// insertAfter links added in after e.
func (e *element) insertAfter(added *element) {
	added.prev, added.next = e, e.next
	if e.next != nil {
		e.next.prev = added
	}
	e.next = added
}

// become turns e into another instruction, keeping its place, line and events.
func (e *element) become(op insns.Opcode, a, b int32, ref, ref2 any) {
	e.Op, e.A, e.B, e.Ref, e.Ref2, e.target = op, a, b, ref, ref2, nil
}

// pin counts a reference to l that keeps dead code around it from being removed.
func (l *label) pin() {
	l.refs++
	l.pinned = true
}

// A list is code that is being generated.
type list struct{ head, last *element }

func (l *list) append(e *element) {
	l.last.insertAfter(e)
	l.last = e
}

// concat moves the elements of other to the end of l.
func (l *list) concat(other list) { l.insert(l.last, other) }

// insert moves the elements of other to just after at, which is in l.
func (l *list) insert(at *element, other list) {
	first := other.head.next
	if first == nil {
		return
	}
	if other.last.next = at.next; at.next != nil {
		at.next.prev = other.last
	} else {
		l.last = other.last
	}
	at.next, first.prev = first, at
}

// only returns the list's code if that is a single element, and otherwise nil.
func (l *list) only() *element {
	if first := l.head.nextCode(); first != nil && first.nextCode() == nil {
		return first
	}
	return nil
}

// An arena hands out elements. Scopes nest, so when one has been assembled its
// elements are the newest, and the next scope uses them again.
type arena struct {
	chunks []*[arenaChunk]element
	used   uint
}

const arenaChunk = 64

func (a *arena) alloc(kind elementKind) *element {
	if a.used/arenaChunk == uint(len(a.chunks)) {
		a.chunks = append(a.chunks, new([arenaChunk]element))
	}
	e := &a.chunks[a.used/arenaChunk][a.used%arenaChunk]
	a.used++
	*e = element{kind: kind}
	return e
}
