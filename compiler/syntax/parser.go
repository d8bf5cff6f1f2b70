package syntax

import (
	"github.com/garv-vm/garv/internal/text/charset"
	"runtime"
)

// A parser holds one token of lookahead:
//
//	total = price * count
//	        ^^^^^ ^^
//	        prev  |pos
//	              tok
//
// Invariant: nothing after tok has been read. So the parser may still change
// the lexer's state, declare a variable, or scan a literal's text by itself,
// before the next token is classified.
type parser struct {
	src    string
	bytes  []byte // src again, for package charset
	opts   Options
	enc    charset.Encoding
	result *Result

	recorder *recorder // set only by Tokenize

	start           int // of the code, after any byte order mark
	encodingComment int // where a comment may declare the encoding
	pos             int
	state           state
	spaced          bool // there is space before tok
	labelEndsLine   bool // a newline after a: ends the statement, as in a pattern
	heredocEnd      int  // where to go on after this line, if it opened heredocs
	nextCode        int  // the end of the comment lines last looked past, so as to look only once
	escaped         escapes
	tok             token
	prev            Span
	literal         Node // the value of a tNumber or tCharacter

	context
	tally
	scopes    []scope
	variables []variable // of all open scopes, outermost first
	stack     []Node     // the elements of all lists being parsed
	buffer    []byte     // the text of the literal being unescaped

	// closed is the latest expression that no operator may follow: a command
	// such as puts 1, or an assignment of one or of a list.
	closed Node
	// strayJump is the first break, next or redo outside any loop in this
	// body. A while modifier may yet make it valid.
	strayJump Span
	// depth counts the nesting around this point, and height the longest chain
	// of operators or calls that has been finished within it.
	depth, height int
	// topDepth is the depth that counts as the top level: BEGIN may nest.
	topDepth int
	// groupStart is where the innermost parentheses' contents begin.
	groupStart int32
	// labelStart is where a string may be a key, and label the latest that was.
	labelStart int32
	label      Node
}

// A context is what the enclosing constructs allow. Whatever changes it saves
// a copy, and puts that back when it ends.
type context struct {
	inCommand    bool // f a do ... end: the block is f's, not a's
	inLoopHead   bool // while a do ... end: the do is the loop's
	inLambdaHead bool // -> x = a { ... }: the block is the lambda's
	inLoop       bool // break, next and redo have somewhere to go
	inBrackets   bool // of any kind
	inBlock      bool
	inDefined    bool // nothing here is run
	inMethod     bool // even if within class << self
	body         bodyKind
	retry        retryKind
}

type bodyKind uint8

const (
	topBody bodyKind = iota
	methodBody
	classBody
	singletonBody
)

type retryKind uint8

const (
	retryWithoutRescue retryKind = iota
	retryAllowed
	retryAfterElse
	retryAfterEnsure
)

// bracketed starts the inside of a bracket, where do and { bind afresh.
// It returns the context to put back.
func (p *parser) bracketed() context {
	outer := p.context
	p.inCommand, p.inLoopHead, p.inLambdaHead = false, false, false
	p.inBrackets = true
	return outer
}

const (
	// maxDepth bounds the nesting of brackets, bodies and operands.
	maxDepth = 10_000
	// maxChain bounds chains such as a + b + c and a.b.c. They are parsed by
	// loops, but each link makes the tree one level deeper for those who walk it.
	maxChain = 50_000
)

// descend counts one level of recursion. Its result goes to ascend.
func (p *parser) descend() (height int) {
	p.depth++
	if p.depth > maxDepth {
		p.fail(p.tok.Span, "nesting too deep")
	} else if p.depth > shallow {
		p.doubts++
	}
	if runtime.GOARCH == "wasm" && p.depth%32 == 0 {
		runtime.Gosched() // this empties the browser's small stack: see vm/yield_wasm.go
	}
	height, p.height = p.height, 0
	return height
}

func (p *parser) ascend(height int) {
	p.depth--
	p.height = max(p.height, height)
}

// link counts one link of a chain.
func (p *parser) link() {
	p.height++
	if p.height > maxChain {
		p.fail(p.tok.Span, "nesting too deep")
	} else if p.height > shallow {
		p.doubts++
	}
}

func (p *parser) text(s Span) string { return p.src[s.Start:s.End] }

// from returns the base of a node that runs from start through the last token consumed.
func (p *parser) from(start int32) Base { return Base{Loc: Span{start, p.prev.End}} }

// between returns the base of a node that runs from first through last.
func between(first, last Node) Base { return Base{Loc: Span{first.Span().Start, last.Span().End}} }

func (p *parser) is(k kind) bool { return p.tok.kind == k }

func (p *parser) accept(k kind) bool {
	if p.tok.kind != k {
		return false
	}
	p.next()
	return true
}

// require refuses any token but k. The message may name the token found with %s.
func (p *parser) require(k kind, message string) {
	if p.tok.kind != k {
		p.unexpected(message)
	}
}

func (p *parser) expect(k kind, message string) Span {
	p.require(k, message)
	return p.next()
}

// separators skips newlines and semicolons, and reports whether there were any.
func (p *parser) separators() bool {
	found := p.tok.kind.separates()
	for p.tok.kind.separates() {
		p.next()
	}
	return found
}

// push adds an element to the list that began when the stack's length was
// some mark. Growing all lists in one place lets pop allocate each exactly once.
func (p *parser) push(n Node) { p.stack = append(p.stack, n) }

func (p *parser) pop(mark int) []Node {
	if mark == len(p.stack) {
		return nil
	}
	list := make([]Node, len(p.stack)-mark)
	copy(list, p.stack[mark:])
	p.stack = p.stack[:mark]
	return list
}

// is reports whether n is a node of type T.
func is[T Node](n Node) bool {
	_, ok := n.(T)
	return ok
}
