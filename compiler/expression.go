package compiler

import (
	"fmt"
	"runtime"

	"github.com/garv-vm/garv/compiler/syntax"
	"github.com/garv-vm/garv/insns"
	"github.com/garv-vm/garv/iseq"
)

// maxNesting bounds the depth of the tree, because Go cannot recover from a stack overflow.
const maxNesting = 50_000

func (s *scope) enter(n syntax.Node) {
	s.nesting++
	if s.nesting > maxNesting {
		s.fail(n.Span(), "nesting too deep")
	}
	if runtime.GOARCH == "wasm" && s.nesting%32 == 0 {
		runtime.Gosched() // as the parser does
	}
}

func (s *scope) exit() { s.nesting-- }

// value compiles n to leave its value on the stack.
func (s *scope) value(n syntax.Node) { s.compile(n, false) }

// valueOrNil is value for a part that may be left out.
func (s *scope) valueOrNil(n syntax.Node, at emitter) {
	if statements, ok := n.(*syntax.StatementsNode); n == nil || ok && statements == nil {
		at.putNil()
		return
	}
	s.value(n)
}

// clause compiles the statements of a then, an else or the like, which may be nil.
func (s *scope) clause(n *syntax.StatementsNode, popped bool) {
	if n == nil {
		s.latest().result(popped)
		return
	}
	s.compile(n, popped)
}

// compile compiles n. If popped is set it leaves the stack as it was, and
// otherwise one value deeper.
func (s *scope) compile(n syntax.Node, popped bool) {
	at := s.at(n)
	if n.Has(syntax.Newline) {
		s.lineEvent(n, int(at.line))
	}
	s.enter(n)
	s.dispatch(n, at, popped)
	s.exit()
}

// lineEvent marks the first statement of each line.
func (s *scope) lineEvent(n syntax.Node, line int) {
	if begin, ok := n.(*syntax.BeginNode); ok && begin.Statements == nil && begin.RescueClause != nil {
		line = s.lineOf(begin.RescueClause.Loc.Start)
	}
	if line != s.lastLine {
		s.lastLine = line
		s.event(iseq.EventLine)
	}
}

func (s *scope) dispatch(node syntax.Node, at emitter, popped bool) {
	switch n := node.(type) {
	case *syntax.StatementsNode:
		s.statements(n.Body, at, popped)
	case *syntax.ParenthesesNode:
		s.optional(n.Body, at, popped)
	case *syntax.ImplicitNode:
		s.compile(n.Value, popped)
	case *syntax.ElseNode:
		s.clause(n.Statements, popped)
	case *syntax.EmbeddedStatementsNode:
		s.clause(n.Statements, popped)
	case *syntax.EmbeddedVariableNode:
		s.compile(n.Variable, popped)

	case *syntax.NilNode:
		at.result(popped)
	case *syntax.SelfNode:
		if !popped {
			at.putSelf()
		}
	case *syntax.TrueNode, *syntax.FalseNode, *syntax.IntegerNode, *syntax.FloatNode, *syntax.RationalNode,
		*syntax.ImaginaryNode, *syntax.SymbolNode, *syntax.SourceLineNode, *syntax.SourceEncodingNode:
		if !popped {
			at.put(s.literal(n))
		}
	case *syntax.RegularExpressionNode:
		if literal := s.literal(n); !popped { // a broken one is refused even if unused
			at.put(literal)
		}
	case *syntax.StringNode, *syntax.SourceFileNode:
		s.stringLiteral(n, at, popped)
	case *syntax.InterpolatedStringNode:
		s.interpolatedString(n, at, popped)
	case *syntax.InterpolatedSymbolNode:
		s.interpolatedSymbol(n, at, popped)
	case *syntax.InterpolatedRegularExpressionNode:
		s.interpolatedRegexp(n, at, popped)
	case *syntax.XStringNode, *syntax.InterpolatedXStringNode:
		s.backquote(n, at, popped)
	case *syntax.MatchLastLineNode, *syntax.InterpolatedMatchLastLineNode:
		s.matchLastLine(n, at, popped)
	case *syntax.MatchWriteNode:
		s.namedCaptures(n, at, popped)
	case *syntax.ArrayNode:
		s.array(n, n.Elements, at, popped)
	case *syntax.HashNode:
		s.hash(n, at, popped)
	case *syntax.KeywordHashNode:
		s.jumpHash(n, at, popped)
	case *syntax.RangeNode:
		s.rangeLiteral(n, at, popped)
	case *syntax.SplatNode:
		s.splatted(n, at)
		at.ref(insns.SplatArray, true).discard(popped)

	case *syntax.LocalVariableReadNode:
		if !popped {
			at.getLocal(s.lookup(n.Name, n.Depth))
		}
	case *syntax.ItLocalVariableReadNode:
		if !popped {
			at.getNamed(itName)
		}
	case *syntax.InstanceVariableReadNode:
		if !popped {
			at.get(variable{kind: instanceVar, name: n.Name})
		}
	case *syntax.ClassVariableReadNode:
		if !popped {
			at.get(variable{kind: classVar, name: n.Name})
		}
	case *syntax.GlobalVariableReadNode:
		at.get(variable{kind: globalVar, name: n.Name}).discard(popped)
	case *syntax.ConstantReadNode:
		at.get(variable{kind: constant, name: n.Name}).discard(popped)
	case *syntax.ConstantPathNode:
		s.constantPath(n, at)
		at.discard(popped)
	case *syntax.BackReferenceReadNode, *syntax.NumberedReferenceReadNode:
		s.matchGroup(n, at, popped)
	case *syntax.MultiWriteNode:
		s.multiWrite(n, at, popped)
	case *syntax.ShareableConstantNode:
		s.assignment(n.Write, n.Flags&shareableFlags, at, popped)

	case *syntax.CallNode:
		s.methodCall(n, popped)
	case *syntax.SuperNode:
		s.super(n, at, popped)
	case *syntax.ForwardingSuperNode:
		s.implicitSuper(n, at, popped)
	case *syntax.YieldNode:
		s.yield(n, at, popped)
	case *syntax.LambdaNode:
		s.lambda(n, at, popped)
	case *syntax.DefinedNode:
		if !popped {
			s.defined(n.Value, at, false)
		}

	case *syntax.AndNode:
		s.shortCircuit(n.Left, insns.BranchUnless, n.Right, at, popped)
	case *syntax.OrNode:
		s.shortCircuit(n.Left, insns.BranchIf, n.Right, at, popped)
	case *syntax.IfNode:
		s.conditional(n, n.Predicate, n.Statements, n.Subsequent, at, popped)
	case *syntax.UnlessNode:
		s.unless(n, at, popped)
	case *syntax.FlipFlopNode:
		s.flipFlopValue(n, at, popped)
	case *syntax.CaseNode:
		s.caseWhen(n, at, popped)
	case *syntax.CaseMatchNode:
		s.caseIn(n, at, popped)
	case *syntax.MatchPredicateNode:
		s.matchPredicate(n, at, popped)
	case *syntax.MatchRequiredNode:
		s.matchRequired(n, at, popped)
	case *syntax.WhileNode:
		s.whileLoop(n, n.Predicate, true, n.Statements, at, popped)
	case *syntax.UntilNode:
		s.whileLoop(n, n.Predicate, false, n.Statements, at, popped)
	case *syntax.ForNode:
		s.forLoop(n, at, popped)

	case *syntax.BeginNode:
		s.begin(n, at, popped)
	case *syntax.RescueModifierNode:
		s.rescueModifier(n, at, popped)
	case *syntax.BreakNode:
		s.breakOut(n, at, popped)
	case *syntax.NextNode:
		s.next(n, at, popped)
	case *syntax.RedoNode:
		s.redo(at, popped)
	case *syntax.RetryNode:
		s.retry(at, popped)
	case *syntax.ReturnNode:
		s.returnFrom(n, at, popped)

	case *syntax.DefNode:
		s.def(n, at, popped)
	case *syntax.ClassNode:
		s.class(n, at, popped)
	case *syntax.ModuleNode:
		s.module(n, at, popped)
	case *syntax.SingletonClassNode:
		s.singletonClass(n, at, popped)
	case *syntax.AliasMethodNode:
		s.alias(n, at, popped)
	case *syntax.AliasGlobalVariableNode:
		s.aliasGlobal(n, at, popped)
	case *syntax.UndefNode:
		s.undef(n, at, popped)
	case *syntax.PreExecutionNode:
		s.beginBlock(n, at, popped)
	case *syntax.PostExecutionNode:
		s.endBlock(n, at, popped)

	default:
		s.assignment(n, 0, at, popped)
	}
}

// unexpected reports a node that the parser should not have put where it is.
func (s *scope) unexpected(n syntax.Node) {
	s.fail(n.Span(), fmt.Sprintf("cannot compile %T here", n))
}

// statements compiles a; b; c, of which only the last gives a value.
func (s *scope) statements(body []syntax.Node, at emitter, popped bool) {
	if len(body) == 0 {
		at.result(popped)
	}
	for i, statement := range body {
		s.compile(statement, popped || i < len(body)-1)
	}
}

// optional compiles n, or nil in its place.
func (s *scope) optional(n syntax.Node, at emitter, popped bool) {
	if n == nil {
		at.result(popped)
		return
	}
	s.compile(n, popped)
}
