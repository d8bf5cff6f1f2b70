package compiler

import (
	"github.com/garv-vm/garv/compiler/syntax"
	"github.com/garv-vm/garv/insns"
	"github.com/garv-vm/garv/iseq"
)

// For branch coverage, each way out of a choice starts with a nop that has
// EventBranch, and the number of its counter in A.

// A Choice is a construct that runs one of several ways, such as an if.
type Choice struct {
	Kind  string // "if", "case", "&." and so on
	Range iseq.CodeRange
	Ways  []Way
}

// A Way is one arm of a Choice.
type Way struct {
	Kind    string // "then", "when", "body" and so on
	Range   iseq.CodeRange
	Counter int
}

// choices is the coverage of a unit. An ensure clause is compiled more than
// once, so a construct is found again by its node.
type choices struct {
	all      []*Choice
	byNode   map[syntax.Node]*Choice
	counters int
}

// A chooser emits the counters of one choice. It does nothing unless branches are being counted.
type chooser struct {
	s      *scope
	choice *Choice
	ways   int
}

func (u *unit) rangeOf(span syntax.Span) (r iseq.CodeRange) {
	r.StartLine, r.StartColumn = u.parsed.Lines.Position(span.Start)
	r.EndLine, r.EndColumn = u.parsed.Lines.Position(span.End)
	return r
}

func (s *scope) choose(n syntax.Node, kind string) *chooser {
	if !s.opts.CountBranches {
		return nil
	}
	if s.choices.byNode == nil {
		s.choices.byNode = map[syntax.Node]*Choice{}
	}
	choice := s.choices.byNode[n]
	if choice == nil {
		choice = &Choice{Kind: kind, Range: s.rangeOf(n.Span())}
		s.choices.all, s.choices.byNode[n] = append(s.choices.all, choice), choice
	}
	return &chooser{s: s, choice: choice}
}

// count emits the counter of the next way. That is located at body, or with none, at otherwise.
func (c *chooser) count(kind string, body *syntax.StatementsNode, otherwise syntax.Span, at emitter) {
	if c == nil {
		return
	}
	if c.ways == len(c.choice.Ways) {
		if body != nil {
			otherwise = body.Span()
		}
		c.choice.Ways = append(c.choice.Ways, Way{kind, c.s.rangeOf(otherwise), c.s.choices.counters})
		c.s.choices.counters++
	}
	c.s.event(iseq.EventBranch)
	at.op(insns.Nop)
	c.s.out.last.A = int32(c.choice.Ways[c.ways].Counter)
	c.ways++
}

// countElse is count for an else clause, which may be nil, of the construct n.
func (c *chooser) countElse(clause *syntax.ElseNode, n syntax.Node, at emitter) {
	if clause == nil {
		c.count("else", nil, n.Span(), at)
	} else {
		c.count("else", clause.Statements, clause.Span(), at)
	}
}

// countArm is count for where the condition of an if or unless leads.
func (c *chooser) countArm(n syntax.Node, holds bool, at emitter) {
	switch n := n.(type) {
	case *syntax.UnlessNode:
		if holds {
			c.countElse(n.ElseClause, n, at)
		} else {
			c.count("then", n.Statements, n.Span(), at)
		}
	case *syntax.IfNode:
		if clause, isElse := n.Subsequent.(*syntax.ElseNode); holds {
			c.count("then", n.Statements, endOf(n.Predicate), at)
		} else if isElse || n.Subsequent == nil {
			c.countElse(clause, n, at)
		} else {
			c.count("else", nil, n.Subsequent.Span(), at)
		}
	}
}

func endOf(n syntax.Node) syntax.Span { return syntax.Span{Start: n.Span().End, End: n.Span().End} }
