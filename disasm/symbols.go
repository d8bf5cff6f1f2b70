package disasm

import (
	_ "embed"
	"fmt"
	"strconv"
	"strings"

	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/internal/text/quote"
	"github.com/garv-vm/garv/iseq"
)

// Dump returns the listing of s as ruby --dump=insns prints it. That differs
// from [Text] only in a call's keywords. CRuby makes the dump before
// Symbol#to_s is defined, so each shows as its VALUE:
//
//	#<Symbol:0x000000000085f10c>
//	                     |  | 0c: a static symbol
//	                     |  1: the kind of name, here that of a local
//	                     85f: its place in the symbol table
//
// interned are the names that compiling added to that table, in order: the
// compiler's Result.Interned. A keyword with no known VALUE is shown by name.
func Dump(s *iseq.ISeq, interned []string) string {
	p := printer{symbols: &symbolTable{interned: interned, encoding: charsetOf(s.Encoding)}}
	p.sequence(s, "")
	return string(p.out)
}

// bootSymbols is the table of CRuby 4.0.6 before it reads a program, in the
// order of IDs. It is the output of record_symbols.rb.
//
//go:embed symbols.txt
var bootSymbols string

// A symbolTable stands for CRuby's. It is filled when the first keyword is met.
type symbolTable struct {
	interned []string
	encoding charset.Encoding
	ids      map[string]uint64
}

// keyword returns a keyword as a dump shows it. With no table, that is its name.
func (t *symbolTable) keyword(name string) string {
	if t == nil || len(t.interned) == 0 {
		return name
	}
	if t.ids == nil {
		t.fill()
	}
	if t.ids[name] == 0 {
		return name
	}
	return fmt.Sprintf("#<Symbol:0x%016x>", t.ids[name]<<8|0x0c)
}

func (t *symbolTable) fill() {
	t.ids = map[string]uint64{}
	var id uint64
	for line := range strings.Lines(bootSymbols) {
		hex, name, _ := strings.Cut(strings.TrimRight(line, "\r\n"), " ")
		id, _ = strconv.ParseUint(hex, 16, 64)
		t.ids[name] = id
	}
	for _, name := range t.interned {
		if _, known := t.ids[name]; !known {
			id = (id>>4+1)<<4 | t.kindBits(name)
			t.ids[name] = id
		}
	}
}

// kindBits returns the low four bits of a name's ID.
func (t *symbolTable) kindBits(name string) uint64 {
	name, writer := strings.CutSuffix(name, "=")
	switch kind := quote.Classify(name, t.encoding); {
	case kind == quote.NotAName || kind == quote.Operator || kind == quote.AttrSet:
	case writer:
		return 0x9
	case kind == quote.Local:
		return 0x1
	case kind == quote.InstanceVar:
		return 0x3
	case kind == quote.Global:
		return 0x7
	case kind == quote.Constant:
		return 0xb
	case kind == quote.ClassVar:
		return 0xd
	}
	return 0xf
}
