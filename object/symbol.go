package object

import (
	"cmp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"weak"

	"github.com/garv-vm/garv/internal/heap"
	"github.com/garv-vm/garv/internal/text/charset"
)

// Symbol is an interned name: two are the same pointer exactly when their bytes
// and encodings agree. Symbols are immutable, so all VMs share them.
type Symbol struct {
	Header
	name string
}

// Name returns the symbol's bytes.
func (s *Symbol) Name() string { return s.name }

// String returns the symbol's bytes, for formatting.
func (s *Symbol) String() string { return s.name }

// Encoding returns US-ASCII, or the encoding of a name that is not ASCII.
func (s *Symbol) Encoding() charset.Encoding { return charset.Encoding(s.extra) }

// ToString returns a new String with the symbol's bytes and encoding.
func (s *Symbol) ToString() *String { return StringIn(s.name, s.Encoding()) }

// Scratch is ToString, as [Scratch] is StringIn.
func (s *Symbol) Scratch() *String { return Scratch(s.name, s.Encoding()) }

// A symbolKey is an ASCII name as it is, or any other after a mark and its encoding.
type symbolKey string

func keyOf(name string, enc charset.Encoding) symbolKey {
	if enc != charset.USASCII || len(name) > 0 && name[0] == 0xff {
		name = string([]byte{0xff, byte(enc)}) + name
	}
	return symbolKey(name)
}

// symbols holds names from source code for good, and names made at run time
// only while something refers to them.
var symbols = struct {
	sync.Mutex
	static  map[symbolKey]*Symbol
	dynamic map[symbolKey]weak.Pointer[Symbol]
}{static: make(map[symbolKey]*Symbol, 512), dynamic: map[symbolKey]weak.Pointer[Symbol]{}}

// symbolSize is about what a symbol takes, with its place in the table.
const symbolSize = 256

// Intern returns the symbol for a UTF-8 name, and keeps it for good.
func Intern(name string) *Symbol { return intern(name, charset.UTF8, true) }

// InternIn is [Intern] for a name in any encoding.
func InternIn(name string, enc charset.Encoding) *Symbol { return intern(name, enc, true) }

// Intern returns the symbol for the string's contents. The collector may free it.
func (s *String) Intern() *Symbol {
	if !s.IsASCII() {
		return intern(s.View(), s.Encoding(), false)
	}
	row := &recentSymbols[s.Hash()%uint64(len(recentSymbols))]
	sym := row.Load()
	if sym == nil || sym.name != s.View() {
		sym = intern(s.View(), s.Encoding(), false)
		if sym.flags&shared != 0 {
			row.Store(sym)
		}
	}
	return sym
}

// recentSymbols spares to_sym the lock and the map. It holds only those that are never freed, which are marked shared.
var recentSymbols [512]atomic.Pointer[Symbol]

func intern(name string, enc charset.Encoding, static bool) *Symbol {
	if enc.ASCIICompatible() && isASCII(name) {
		enc = charset.USASCII
	}
	key := keyOf(name, enc)
	symbols.Lock()
	defer symbols.Unlock()
	if sym := symbols.static[key]; sym != nil {
		return sym
	}
	sym := symbols.dynamic[key].Value()
	fresh := sym == nil
	if fresh {
		sym = &Symbol{Header{kind: KindSymbol, flags: frozen, extra: uint8(enc)}, strings.Clone(name)}
		heap.Count(sym, symbolSize+len(name))
		if static {
			sym.flags |= shared
		}
	}
	key = keyOf(sym.name, enc)
	switch {
	case static:
		symbols.static[key] = sym
	case fresh:
		symbols.dynamic[key] = weak.Make(sym)
		runtime.AddCleanup(sym, forgetSymbol, key)
	}
	return sym
}

func forgetSymbol(key symbolKey) {
	symbols.Lock()
	defer symbols.Unlock()
	if symbols.dynamic[key].Value() == nil {
		delete(symbols.dynamic, key)
	}
}

// AllSymbols returns every living symbol, by name.
func AllSymbols() []*Symbol {
	symbols.Lock()
	defer symbols.Unlock()
	all := make([]*Symbol, 0, len(symbols.static)+len(symbols.dynamic))
	for _, sym := range symbols.static {
		all = append(all, sym)
	}
	for key, pointer := range symbols.dynamic {
		if sym := pointer.Value(); sym != nil && symbols.static[key] == nil {
			all = append(all, sym)
		}
	}
	slices.SortFunc(all, func(a, b *Symbol) int {
		return cmp.Or(cmp.Compare(a.Name(), b.Name()), cmp.Compare(a.Encoding(), b.Encoding()))
	})
	return all
}

func isASCII(s string) bool {
	for i := range len(s) {
		if s[i] >= 0x80 {
			return false
		}
	}
	return true
}
