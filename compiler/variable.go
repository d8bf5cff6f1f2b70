package compiler

import (
	"slices"
	"strings"

	"github.com/garv-vm/garv/compiler/syntax"
	"github.com/garv-vm/garv/insns"
	"github.com/garv-vm/garv/iseq"
)

type variableKind uint8

const (
	localVar variableKind = iota
	instanceVar
	classVar
	globalVar
	constant
)

// A variable is anything that a bare name can read and write.
type variable struct {
	kind  variableKind
	name  string
	depth int // of a local, in blocks
}

func (at emitter) get(v variable) emitter {
	switch s := at.s; v.kind {
	case localVar:
		return at.getLocal(s.lookup(v.name, v.depth))
	case instanceVar:
		return at.full(insns.GetInstanceVariable, s.ivarCache(), v.name, nil)
	case classVar:
		return at.full(insns.GetClassVariable, s.cvarCache(v.name), v.name, nil)
	case globalVar:
		return at.ref(insns.GetGlobal, v.name)
	}
	if at.s.enabled(InlineConstCache) {
		return at.ref(insns.OptGetConstantPath, iseq.ConstPath{v.name})
	}
	return at.putNil().getConstant(v.name, true)
}

func (at emitter) set(v variable) emitter {
	switch s := at.s; v.kind {
	case localVar:
		return at.setLocal(s.lookup(v.name, v.depth))
	case instanceVar:
		return at.full(insns.SetInstanceVariable, s.ivarCache(), v.name, nil)
	case classVar:
		return at.full(insns.SetClassVariable, s.cvarCache(v.name), v.name, nil)
	case globalVar:
		return at.ref(insns.SetGlobal, v.name)
	}
	return at.num(insns.PutSpecialObject, iseq.SpecialConstBase).ref(insns.SetConstant, v.name)
}

func (at emitter) getConstant(name string, lexical bool) emitter {
	return at.put(lexical).ref(insns.GetConstant, name)
}

// ivarCache gives each use of an instance variable a cache of its own.
func (s *scope) ivarCache() int {
	s.code.Caches.Ivars++
	return s.code.Caches.Ivars - 1
}

func (s *scope) cvarCache(name string) int {
	if s.cvars == nil {
		s.cvars = map[string]int{}
	}
	if _, known := s.cvars[name]; !known {
		s.cvars[name] = s.code.Caches.Cvars
		s.code.Caches.Cvars++
	}
	return s.cvars[name]
}

// pathNames returns the names in A::B::C. If the path starts with some other expression, it returns that too.
func pathNames(n *syntax.ConstantPathNode) (names []string, root syntax.Node) {
	for root = n; ; {
		switch part := root.(type) {
		case *syntax.ConstantPathNode:
			names, root = append(names, part.Name), part.Parent
			continue
		case *syntax.ConstantReadNode:
			names, root = append(names, part.Name), nil
		case nil:
			names = append(names, "")
		}
		slices.Reverse(names)
		return names, root
	}
}

// constantPath pushes a scoped constant.
//
//	A::B    opt_getconstant_path A::B
//	a::B    a; putobject false; getconstant :B
func (s *scope) constantPath(n *syntax.ConstantPathNode, at emitter) {
	names, root := pathNames(n)
	switch {
	case root != nil:
		s.value(root)
	case s.enabled(InlineConstCache):
		at.ref(insns.OptGetConstantPath, iseq.ConstPath(names))
		return
	case names[0] == "":
		at.putNil().pop().put(iseq.Object).getConstant(names[1], true)
		names = names[2:]
	default:
		at.putNil().getConstant(names[0], true)
		names = names[1:]
	}
	for _, name := range names {
		at.getConstant(name, false)
	}
}

// constantScope pushes the A of A::B, or Object for ::B.
func (s *scope) constantScope(parent syntax.Node, at emitter) {
	if parent == nil {
		at.put(iseq.Object)
		return
	}
	s.value(parent)
}

// pathText spells a constant path for an error message.
func (s *scope) pathText(n *syntax.ConstantPathNode) iseq.String {
	names, root := pathNames(n)
	if root != nil {
		names = slices.Insert(names, 0, "...")
	}
	return iseq.String{Bytes: strings.Join(names, "::"), Encoding: s.encoding}
}
