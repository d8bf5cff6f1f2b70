package asm

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/garv-vm/garv/insns"
	"github.com/garv-vm/garv/iseq"
)

// What the text may leave out. Each default is what the compiler would usually choose.

// defaultLabel returns the label of a sequence that the text calls name.
func defaultLabel(s *iseq.ISeq, name string) string {
	switch s.Type {
	case iseq.Main:
		return "<main>"
	case iseq.Top:
		return "<top (required)>"
	case iseq.Method:
		return name
	case iseq.Class:
		return "<class:" + name + ">"
	case iseq.Rescue, iseq.Ensure:
		return s.Type.String() + " in " + s.Parent.Label
	}
	home, levels := s.Parent, 1
	for ; home.Type.SeesParent() && home.Parent != nil; home = home.Parent {
		if home.Type == iseq.Block {
			levels++
		}
	}
	if levels == 1 {
		return "block in " + home.Label
	}
	return fmt.Sprintf("block (%d levels) in %s", levels, home.Label)
}

func defaultBaseLabel(s *iseq.ISeq) string {
	if s.Type.SeesParent() && s.Parent != nil {
		return s.Parent.BaseLabel
	}
	return s.Label
}

// defaultFlags works the flags out from the list of parameters, which gives the
// flags in shape, and from the code.
func defaultFlags(s *iseq.ISeq, shape iseq.ParamFlags) iseq.ParamFlags {
	p := &s.Params
	flags := shape & (iseq.HasOpt | iseq.HasRest | iseq.HasPost | iseq.HasKw | iseq.HasKwRest | iseq.HasBlock | iseq.AcceptsNoKwarg | iseq.Forwardable)
	set := func(flag iseq.ParamFlags, holds bool) {
		if holds {
			flags |= flag
		}
	}
	set(iseq.HasLead, p.Lead > 0)
	set(iseq.AmbiguousParam0, s.Type == iseq.Block && p.Lead == 1 && flags&(iseq.HasOpt|iseq.HasRest|iseq.HasPost|iseq.HasKw) == 0)
	set(iseq.AnonRest, flags&iseq.HasRest != 0 && s.Locals[p.RestIndex] == "*")
	set(iseq.AnonKwRest, flags&iseq.HasKwRest != 0 && s.Locals[p.Keywords.RestIndex] == "**")
	set(iseq.UseBlock, flags&(iseq.HasBlock|iseq.Forwardable) != 0 || s.Type == iseq.Method && usesBlock(s))
	return flags
}

func usesBlock(s *iseq.ISeq) bool {
	for i := range s.Insns {
		if op := s.Insns[i].Op; op == insns.InvokeBlock || op == insns.InvokeSuper || op == insns.InvokeSuperForward {
			return true
		}
	}
	for child := range s.Children() {
		if child.Type.SeesParent() && usesBlock(child) {
			return true
		}
	}
	return false
}

// defaultStack returns the most values that the stack holds. If the code is
// flawed, it returns what lets the verifier get as far as that flaw.
func defaultStack(s *iseq.ISeq) (most int) {
	depths, err := s.Depths()
	if err != nil {
		return s.StackLimit()
	}
	for i, depth := range depths {
		if pops, pushes := s.Insns[i].Effect(); depth >= 0 {
			most = max(most, depth, depth-pops+pushes)
		}
	}
	for _, entry := range s.Catch {
		most = max(most, entry.SP)
	}
	return min(most, s.StackLimit())
}

// The kinds of inline cache, in the order that they are numbered in.
const (
	ivarCache = iota
	cvarCache
	onceCache
	constantCache
	noCache
)

func cacheKind(op insns.Opcode) int {
	switch op {
	case insns.GetInstanceVariable, insns.SetInstanceVariable, insns.DefinedIvar:
		return ivarCache
	case insns.GetClassVariable, insns.SetClassVariable:
		return cvarCache
	case insns.Once:
		return onceCache
	case insns.OptGetConstantPath:
		return constantCache
	}
	return noCache
}

// defaultCaches numbers the caches in order, for each instruction, and counts
// them. All uses of one class variable share a cache.
func defaultCaches(s *iseq.ISeq) (numbers []int32, caches iseq.Caches) {
	var counts [noCache + 1]int
	numbers, cvars := make([]int32, len(s.Insns)), map[string]int32{}
	for i := range s.Insns {
		in := &s.Insns[i]
		kind := cacheKind(in.Op)
		number, shared := int32(0), false
		if kind == cvarCache {
			number, shared = cvars[in.Name()]
		}
		if !shared {
			number = int32(counts[kind])
			counts[kind]++
		}
		if kind == cvarCache {
			cvars[in.Name()] = number
		}
		numbers[i] = number
	}
	for i := range s.Insns {
		for _, count := range counts[:cacheKind(s.Insns[i].Op)] {
			numbers[i] += int32(count)
		}
	}
	return numbers, iseq.Caches{Ivars: counts[ivarCache], Cvars: counts[cvarCache], Onces: counts[onceCache], Constants: counts[constantCache]}
}

// narrowest returns the encoding of a symbol or regexp that says none: US-ASCII if that will do.
func narrowest(text string, source iseq.Encoding) iseq.Encoding {
	if strings.ContainsFunc(text, func(c rune) bool { return c >= utf8.RuneSelf }) {
		return source
	}
	return iseq.USASCII
}
