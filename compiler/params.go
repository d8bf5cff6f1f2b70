package compiler

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/garv-vm/garv/compiler/syntax"
	"github.com/garv-vm/garv/insns"
	"github.com/garv-vm/garv/iseq"
)

// itName is the name in the local table of the implicit parameter it.
const itName = "<it>"

// parameters lays out the local table of a method or block, parameters first,
// and emits the code that fills in defaults.
func (s *scope) parameters(node syntax.Node, locals []string) {
	params := &s.code.Params
	s.code.Locals = make([]string, 0, len(locals))
	var list *syntax.ParametersNode
	var blockLocals []syntax.Node
	switch n := node.(type) {
	case *syntax.ParametersNode:
		list = n
	case *syntax.BlockParametersNode:
		list, blockLocals = n.Parameters, n.Locals
	case *syntax.ItParametersNode:
		s.addSlot(itName)
	case *syntax.NumberedParametersNode:
		for i := range n.Maximum {
			s.addSlot("_" + strconv.Itoa(i+1))
		}
	}
	if list != nil {
		s.layOut(list)
	} else if implicit := len(s.code.Locals); implicit > 0 {
		params.Lead, params.Size = implicit, implicit
		if params.Flags |= iseq.HasLead; implicit == 1 {
			params.Flags |= iseq.AmbiguousParam0
		}
	}
	for _, n := range blockLocals {
		s.declare(n.(*syntax.BlockLocalVariableNode).Name)
	}
	s.declareAll(locals)
	if list != nil {
		s.fillDefaults(list)
		s.unpack(list.Requireds, 0)
		s.unpack(list.Posts, params.PostStart)
	}
}

// layOut gives each parameter its slot, in the order that [iseq.Params] describes.
func (s *scope) layOut(n *syntax.ParametersNode) {
	params := &s.code.Params
	if params.Lead = len(n.Requireds); params.Lead > 0 {
		params.Flags |= iseq.HasLead
		s.addRequired(n.Requireds)
	}
	if len(n.Optionals) > 0 {
		params.Flags |= iseq.HasOpt
		params.OptEntries = make([]int, len(n.Optionals)+1)
	}
	for _, optional := range n.Optionals {
		s.addSlot(optional.(*syntax.OptionalParameterNode).Name)
	}
	if rest, ok := n.Rest.(*syntax.RestParameterNode); ok {
		s.addRest(rest.Name)
	}
	if params.Post = len(n.Posts); params.Post > 0 {
		params.Flags |= iseq.HasPost
		params.PostStart = len(s.code.Locals)
		s.addRequired(n.Posts)
	}
	if len(n.Keywords) > 0 {
		s.addKeywords(n.Keywords)
	}
	if s.code.Type == iseq.Block && len(s.code.Locals) == 1 && params.Lead == 1 && n.Rest == nil {
		params.Flags |= iseq.AmbiguousParam0
	}
	switch rest := n.KeywordRest.(type) {
	case *syntax.NoKeywordsParameterNode:
		params.Flags |= iseq.AcceptsNoKwarg
	case *syntax.KeywordRestParameterNode:
		s.addKeywordRest(rest.Name)
	case *syntax.ForwardingParameterNode:
		if len(s.code.Locals) == 0 {
			params.Flags |= iseq.Forwardable | iseq.UseBlock
			s.addSlot("...")
			break
		}
		// After other parameters, ... is short for *, **, &.
		s.addRest("")
		s.addKeywordRest("")
		s.addBlock("")
	}
	if n.Block != nil {
		params.Flags |= iseq.UseBlock
		s.addBlock(n.Block.Name)
	}
	if params.Size = len(s.code.Locals); is[*syntax.ForwardingParameterNode](n.KeywordRest) {
		s.declare("...")
	}
	for _, group := range [][]syntax.Node{n.Requireds, n.Posts} {
		for _, required := range group {
			if is[*syntax.MultiTargetNode](required) {
				s.declareUnpacked(required)
			}
		}
	}
}

// addRequired adds plain parameters. One that is unpacked, as in |(a, b)|, gets a hidden slot.
func (s *scope) addRequired(nodes []syntax.Node) {
	for _, node := range nodes {
		if n, ok := node.(*syntax.RequiredParameterNode); ok {
			s.addSlot(n.Name)
		} else {
			s.addSlot(iseq.Hidden)
		}
	}
}

func (s *scope) addRest(name string) {
	params := &s.code.Params
	params.RestIndex = s.addSlot(cmp.Or(name, "*"))
	if params.Flags |= iseq.HasRest; name == "" {
		params.Flags |= iseq.AnonRest
	}
}

func (s *scope) addKeywordRest(name string) {
	params := &s.code.Params
	if params.Keywords == nil {
		params.Keywords = &iseq.Keywords{}
	}
	params.Keywords.RestIndex = s.addSlot(cmp.Or(name, "**"))
	if params.Flags |= iseq.HasKwRest; name == "" {
		params.Flags |= iseq.AnonKwRest
	}
}

func (s *scope) addBlock(name string) {
	s.code.Params.BlockIndex = s.addSlot(cmp.Or(name, "&"))
	s.code.Params.Flags |= iseq.HasBlock
	s.intern(s.code.Label)
}

func (s *scope) addKeywords(nodes []syntax.Node) {
	keywords := &iseq.Keywords{}
	var optional []string
	for _, node := range nodes {
		switch n := node.(type) {
		case *syntax.RequiredKeywordParameterNode:
			keywords.Names = append(keywords.Names, n.Name)
		case *syntax.OptionalKeywordParameterNode:
			var value iseq.Literal = iseq.Computed{}
			if isScalar(n.Value) {
				value = s.literal(n.Value)
			}
			optional, keywords.Defaults = append(optional, n.Name), append(keywords.Defaults, value)
		}
	}
	keywords.Required = len(keywords.Names)
	keywords.Names = append(keywords.Names, optional...)
	for _, name := range keywords.Names {
		s.addSlot(name)
	}
	keywords.BitsIndex = s.addSlot(iseq.Hidden)
	s.code.Params.Keywords = keywords
	s.code.Params.Flags |= iseq.HasKw
}

// declareUnpacked declares the variables inside |(a, *b)|.
func (s *scope) declareUnpacked(node syntax.Node) {
	switch n := node.(type) {
	case *syntax.RequiredParameterNode:
		if !n.Has(syntax.RepeatedParameter) { // in |(_, a), _| the name means the first, though its slot comes later
			s.index()[n.Name] = s.addSlot(n.Name)
		}
	case *syntax.SplatNode:
		s.declareUnpacked(n.Expression)
	case *syntax.MultiTargetNode:
		for _, part := range slices.Concat(n.Lefts, []syntax.Node{n.Rest}, n.Rights) {
			s.declareUnpacked(part)
		}
	}
}

// fillDefaults emits the code for arguments that were left out. A call enters
// after the optional parameters that it supplied.
//
//	def m(a = x, k: y)    entry 0:  x; setlocal a
//	                      entry 1:  checkkeyword 0; branchif given; y; setlocal k
//	                      given:
func (s *scope) fillDefaults(list *syntax.ParametersNode) {
	for _, node := range list.Optionals {
		n := node.(*syntax.OptionalParameterNode)
		s.optEntries = append(s.optEntries, s.here())
		s.value(n.Value)
		s.at(n).setLocal(s.lookup(n.Name, 0))
	}
	if len(list.Optionals) > 0 {
		s.optEntries = append(s.optEntries, s.here())
	}
	index := 0
	for _, node := range list.Keywords {
		n, ok := node.(*syntax.OptionalKeywordParameterNode)
		if ok && !isScalar(n.Value) {
			given := s.newLabel()
			s.start().nums(insns.CheckKeyword, s.code.Params.Keywords.BitsIndex, index).ifTrue(given)
			s.value(n.Value)
			s.start().setLocal(s.lookup(n.Name, 0))
			s.place(given)
		}
		index += bit(ok)
	}
}

// unpack spreads each parameter like (a, b) from its hidden slot. The group starts at slot first.
func (s *scope) unpack(group []syntax.Node, first int) {
	for i, n := range group {
		if is[*syntax.MultiTargetNode](n) {
			s.assignTarget(n, 1, func() { s.start().getLocal(local{slot: first + i}) })
		}
	}
}
