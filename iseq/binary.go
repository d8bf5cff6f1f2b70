package iseq

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"

	"github.com/garv-vm/garv/insns"
)

// The binary format is described in docs/compiler.md. Any change to it,
// or to the numbers of opcodes and flags, needs a new version.
const (
	magic         = "garvISeq"
	formatVersion = 1
	checksumSize  = 4
)

// IsEncoded reports whether data begins as the result of Encode does.
func IsEncoded(data []byte) bool { return bytes.HasPrefix(data, []byte(magic)) }

// Encode returns s and the sequences inside it in garv's binary format, along
// with extra, which is for the caller's own use. It fails if s uses variables
// of an enclosing scope, since that scope is not stored.
func Encode(s *ISeq, extra string) ([]byte, error) {
	c := &codec{data: append([]byte(magic), formatVersion), numbers: map[string]int{}}
	c.text(&extra)
	c.sequence(s)
	data := binary.LittleEndian.AppendUint32(c.data, crc32.ChecksumIEEE(c.data))
	if s.Type.SeesParent() && s.Parent != nil {
		if _, _, err := Decode(data); err != nil {
			return nil, fmt.Errorf("%s uses variables from outside it", s.Label)
		}
	}
	return data, c.err
}

// Decode reads what [Encode] wrote. It refuses data that fails the checksum or [ISeq.Verify].
func Decode(data []byte) (s *ISeq, extra string, err error) {
	if !IsEncoded(data) {
		return nil, "", errors.New("unknown binary format")
	}
	end := len(data) - checksumSize
	if end <= len(magic) || crc32.ChecksumIEEE(data[:end]) != binary.LittleEndian.Uint32(data[end:]) {
		return nil, "", errors.New("broken binary format: the checksum does not match")
	}
	if version := data[len(magic)]; version != formatVersion {
		return nil, "", fmt.Errorf("binary format version %d is not supported (this is version %d)", version, formatVersion)
	}
	c := &codec{reading: true, data: data[len(magic)+1 : end]}
	s = &ISeq{}
	c.text(&extra)
	if c.sequence(s); len(c.data) > 0 {
		c.fail("there is data after the end")
	}
	if c.err == nil {
		c.err = s.Verify()
	}
	if c.err != nil {
		return nil, "", fmt.Errorf("broken binary format: %w", c.err)
	}
	return s, extra, nil
}

// sequence transfers s. Its children come before its code, which names them by position.
func (c *codec) sequence(s *ISeq) {
	defer c.nested()()
	number(c, &s.Type)
	c.texts(&s.Label, &s.BaseLabel, &s.Path, &s.RealPath, (*string)(&s.Encoding))
	c.ints(&s.FirstLine, &s.Range.StartLine, &s.Range.StartColumn, &s.Range.EndLine, &s.Range.EndColumn)
	c.ints(&s.StackMax, &s.Caches.Ivars, &s.Caches.Cvars, &s.Caches.Onces, &s.Caches.Constants)
	list(c, &s.Locals, c.text)
	c.params(&s.Params)

	family := family{numbers: map[*ISeq]int{}}
	for child := range s.Children() {
		family.children = append(family.children, child)
		family.numbers[child] = len(family.children)
	}
	list(c, &family.children, func(child **ISeq) {
		if c.reading {
			*child = &ISeq{Parent: s}
		}
		c.sequence(*child)
	})
	pc := 0
	list(c, &s.Insns, func(in *Insn) {
		if c.instruction(in, &family); c.reading && c.err == nil {
			in.PC = int32(pc)
			pc += in.Op.Len()
		}
	})
	list(c, &s.Catch, func(entry *CatchEntry) {
		number(c, &entry.Type)
		c.child(&entry.ISeq, &family)
		c.ints(&entry.Start, &entry.End, &entry.Cont, &entry.SP)
	})
}

// A family numbers the children of one sequence from 1. Zero means none.
type family struct {
	children []*ISeq
	numbers  map[*ISeq]int
}

func (c *codec) child(child **ISeq, f *family) {
	n := f.numbers[*child]
	if number(c, &n); !within(n, len(f.children)+1) {
		c.fail("no such child")
	} else if c.reading && n > 0 {
		*child = f.children[n-1]
	}
}

func (c *codec) params(p *Params) {
	number(c, &p.Flags)
	c.ints(&p.Size, &p.Lead, &p.RestIndex, &p.PostStart, &p.Post, &p.BlockIndex)
	list(c, &p.OptEntries, func(entry *int) { number(c, entry) })
	if !p.Has(HasKw | HasKwRest) {
		return
	}
	if c.reading {
		p.Keywords = &Keywords{}
	}
	list(c, &p.Keywords.Names, c.text)
	list(c, &p.Keywords.Defaults, c.literal)
	c.ints(&p.Keywords.Required, &p.Keywords.BitsIndex, &p.Keywords.RestIndex)
}

func (c *codec) instruction(in *Insn, f *family) {
	if number(c, &in.Op); in.Op >= insns.NumOpcodes {
		c.fail("unknown opcode")
		return
	}
	number(c, &in.Events)
	for _, field := range [...]*int32{&in.A, &in.B, &in.Line, &in.Span.Start, &in.Span.End} {
		number(c, field)
	}
	ref := &in.Ref
	for _, kind := range in.Op.Operands() {
		if !kind.IsInteger() {
			c.operand(kind, ref, f)
			ref = &in.Ref2
		}
	}
}

func (c *codec) operand(kind insns.Operand, ref *any, f *family) {
	switch kind {
	case insns.Name:
		boxed(c, ref, c.text)
	case insns.Literal:
		c.literal(ref)
	case insns.Path:
		boxed(c, ref, func(path *ConstPath) { list(c, path, c.text) })
	case insns.Cases:
		boxed(c, ref, func(cases *Cases) {
			list(c, cases, func(entry *Case) {
				c.literal(&entry.Key)
				number(c, &entry.Target)
			})
		})
	case insns.Call:
		boxed(c, ref, func(call **CallInfo) {
			if c.reading {
				*call = &CallInfo{}
			}
			c.text(&(*call).Name)
			number(c, &(*call).Flags)
			number(c, &(*call).Argc)
			list(c, &(*call).Keywords, c.text)
		})
	case insns.Child:
		child, _ := (*ref).(*ISeq)
		if method, ok := (*ref).(*Deferred); ok {
			child = method.ISeq()
		}
		if c.child(&child, f); c.reading && child != nil {
			*ref = child
		}
	}
}
