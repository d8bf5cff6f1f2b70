package object

import (
	"iter"
	"math/bits"
	"unsafe"

	"github.com/garv-vm/garv/internal/heap"
)

// Keys hashes and compares the keys whose hash and eql? are Ruby methods.
// A vm.Thread is one. It may be nil if no such key is involved.
type Keys interface {
	HashOf(key Value) (uint64, error)
	Eql(a, b Value) (bool, error)
	// AddedDuringIteration returns the error for a new key in a Hash that is being iterated.
	AddedDuringIteration() error
	// Reserve returns an error unless there is memory for count items of size bytes.
	Reserve(count, size int) error
}

// Hash keeps its entries in a list, in order of insertion. A small one is
// searched from end to end; a larger one adds an open-addressed index into the
// list. No method here checks for a frozen hash.
type Hash struct {
	Header
	entries []hashEntry // a deleted one has the key Undef
	index   []uint32    // position in entries plus one, below some bits of the hash; 0 is free
	// Default is the default value, or the default Proc if HasDefaultProc.
	Default        Value
	live           int32
	first          int32  // all entries before this one are deleted
	iterations     int32  // running iterations, during which entries must not move
	rebuilds       uint16 // lets a search notice that eql? changed the table
	byIdentity     bool
	HasDefaultProc bool
}

type hashEntry struct {
	hash       uint64
	key, value Value
}

const smallHash = 8

// entrySize is the most bytes that an entry takes, with its part of the index.
const entrySize = int(unsafe.Sizeof(hashEntry{})) + 16

// NewHash returns an empty Hash with room for capacity entries.
func NewHash(capacity int) *Hash {
	switch {
	case capacity == 0:
		return heap.Counted(&Hash{Header: Header{kind: KindHash}})
	case capacity <= 2:
		return withEntries[[2]hashEntry]()
	case capacity <= 4:
		return withEntries[[4]hashEntry]()
	}
	return heap.Counted(&Hash{Header: Header{kind: KindHash}, entries: heap.Make[hashEntry](0, capacity)})
}

func withEntries[Room any]() *Hash {
	both := new(struct {
		Hash
		room Room
	})
	heap.Counted(both).kind = KindHash
	both.entries = unsafe.Slice((*hashEntry)(unsafe.Pointer(&both.room)), unsafe.Sizeof(both.room)/unsafe.Sizeof(hashEntry{}))[:0]
	return &both.Hash
}

// The constants of MixHash. Native code computes it too.
const MixLeft, MixRight = 0xa0761d6478bd642f, 0xe7037ed1a0b428db

// MixHash folds x into the hash h.
func MixHash(h, x uint64) uint64 {
	high, low := bits.Mul64(h^MixLeft, x^MixRight)
	return high ^ low
}

// HashCode returns the Integer that a hash method gives for a table's hash, and
// TableHash is its inverse. So a key whose own hash method returns "a".hash lands
// where "a" does, and small codes such as 1, 2, 3 are scattered.
func HashCode(hash uint64) Value { return Int64(int64(bits.RotateLeft64(hash, 32) * unscatter)) }

// TableHash returns the hash for code, an Integer that a hash method has returned.
func TableHash(code Value) uint64 {
	if code.IsInt() {
		return bits.RotateLeft64(code.n*scatter, 32)
	}
	hash, _ := code.BuiltinHash()
	return hash
}

const scatter, unscatter = 0x9e3779b97f4a7c15, 0xf1de83e19937733d // their product is 1, modulo 2**64

// IdentityHash hashes v by its identity.
func (v Value) IdentityHash() uint64 { return MixHash(uint64(uintptr(unsafe.Pointer(v.p))), v.n) }

// BuiltinHash hashes the values that a Hash never asks for their hash:
// immediates and plain strings.
func (v Value) BuiltinHash() (uint64, bool) {
	switch v.Kind() {
	case KindNil, KindFalse, KindTrue, KindInteger, KindSymbol:
		return v.IdentityHash(), true
	case KindFloat:
		return Float(v.Float() + 0).IdentityHash(), true // adding zero turns -0.0 into 0.0
	case KindBignum:
		hash := uint64(v.Big().Sign())
		for _, word := range v.Big().Bits() {
			hash = MixHash(hash, uint64(word))
		}
		return hash, true
	case KindString:
		if v.p.class == nil {
			return (*String)(unsafe.Pointer(v.p)).Hash(), true
		}
	}
	return 0, false
}

func (h *Hash) hashOf(keys Keys, key Value) (uint64, error) {
	if h.byIdentity {
		return key.IdentityHash(), nil
	}
	if hash, ok := key.BuiltinHash(); ok {
		return hash, nil
	}
	return keys.HashOf(key)
}

// sameKey compares two keys that have the same hash but are not identical.
func (h *Hash) sameKey(keys Keys, key, stored Value) (bool, error) {
	switch {
	case h.byIdentity || stored.IsUndef():
		return false, nil
	case key.Is(KindBignum) && stored.Is(KindBignum):
		return key.Big().Cmp(stored.Big()) == 0, nil
	case key.IsImmediate():
		return false, nil
	case key.p.IsPlain(KindString):
		other, ok := stored.AsString()
		return ok && (*String)(unsafe.Pointer(key.p)).Equal(other), nil
	}
	return keys.Eql(key, stored)
}

// find returns the position of key in entries, or -1.
func (h *Hash) find(keys Keys, key Value, hash uint64) (int, error) {
	rebuilds := h.rebuilds
	for probe := uint64(0); ; probe++ {
		at := int(probe)
		if h.index != nil {
			mask := uint32(len(h.index) - 1)
			slot := h.index[uint32(hash+probe)&mask]
			if slot != 0 && (slot^uint32(hash>>32))&^mask != 0 {
				continue
			}
			at = int(slot&mask) - 1
		}
		if uint(at) >= uint(len(h.entries)) {
			return -1, nil
		}
		entry := &h.entries[at]
		if entry.hash != hash {
			continue
		}
		if entry.key == key {
			return at, nil
		}
		same, err := h.sameKey(keys, key, entry.key)
		switch {
		case err != nil:
			return -1, err
		case h.rebuilds != rebuilds:
			rebuilds, probe = h.rebuilds, ^uint64(0) // start again
		case same && !h.entries[at].key.IsUndef():
			return at, nil
		}
	}
}

// findIdentical is find for a Symbol or a small Integer, which is only ever eql? to itself.
func (h *Hash) findIdentical(key Value) int {
	if h.index == nil {
		for at := range h.entries {
			if h.entries[at].key == key {
				return at
			}
		}
		return -1
	}
	hash, mask := key.IdentityHash(), uint32(len(h.index)-1)
	for probe := uint32(hash); ; probe++ {
		slot := h.index[probe&mask]
		if at := int(slot&mask) - 1; at < 0 || (slot^uint32(hash>>32))&^mask == 0 && h.entries[at].key == key {
			return at
		}
	}
}

// findText searches a small table for a plain String without hashing it, since most keys differ
// in length anyway. It gives up at a stored String that could have changed, or has a hash of its own.
func (h *Hash) findText(key *String) (at int, sure bool) {
	for at := range h.entries {
		stored, ok := h.entries[at].key.AsString()
		if ok && len(stored.b) == len(key.b) && (stored == key || stored.Equal(key)) {
			return at, stored.class == nil && stored.Frozen()
		}
	}
	return -1, true
}

func (h *Hash) lookup(keys Keys, key Value) (int, error) {
	if key.IsInt() || key.Is(KindSymbol) {
		return h.findIdentical(key), nil
	}
	if h.live == 0 {
		return -1, nil
	}
	if h.index == nil && key.p != nil && key.p.IsPlain(KindString) && !h.byIdentity {
		if at, sure := h.findText((*String)(unsafe.Pointer(key.p))); sure {
			return at, nil
		}
	}
	hash, err := h.hashOf(keys, key)
	if err != nil {
		return -1, err
	}
	return h.find(keys, key, hash)
}

// Len returns the number of entries. A nil Hash is empty.
func (h *Hash) Len() int {
	if h == nil {
		return 0
	}
	return int(h.live)
}

// Get returns the value of key, ignoring the default.
func (h *Hash) Get(keys Keys, key Value) (value Value, found bool, err error) {
	at, err := h.lookup(keys, key)
	if at < 0 {
		return Nil, false, err
	}
	return h.entries[at].value, true, nil
}

// Entry is Get that also returns the key as it is stored, or Undef.
func (h *Hash) Entry(keys Keys, key Value) (stored, value Value, err error) {
	at, err := h.lookup(keys, key)
	if at < 0 {
		return Undef, Nil, err
	}
	return h.entries[at].key, h.entries[at].value, nil
}

// Keyword returns the value of a Symbol key, or Undef. A nil Hash has none.
func (h *Hash) Keyword(name *Symbol) Value {
	if h != nil {
		if value, found, _ := h.Get(nil, name.Value()); found {
			return value
		}
	}
	return Undef
}

// SetKeyword sets the value of a Symbol key, in a Hash that nothing iterates.
func (h *Hash) SetKeyword(name *Symbol, value Value) { _ = h.Set(nil, name.Value(), value) }

// Set sets the value of key. A new, unfrozen String key is copied and frozen.
func (h *Hash) Set(keys Keys, key, value Value) error {
	at, _, err := h.Insert(keys, key)
	if err == nil {
		h.entries[at].value = value
	}
	return err
}

// Insert returns the position of key, which it adds with the value nil if it
// is new. The position holds until the next change. Strings are treated as by Set.
func (h *Hash) Insert(keys Keys, key Value) (at int, added bool, err error) {
	at, added, err = h.Place(keys, key)
	if s, ok := key.AsString(); added && ok && !s.Frozen() && !h.byIdentity && (s.class == nil || s.class.Real() == s.class.space.kindClasses[KindString]) {
		h.entries[at].key = s.Dup().Value().Freeze()
	}
	return at, added, err
}

// Place is Insert that keeps a String key as it is.
func (h *Hash) Place(keys Keys, key Value) (at int, added bool, err error) {
	hash := key.IdentityHash()
	if key.IsInt() || key.Is(KindSymbol) {
		at = h.findIdentical(key)
	} else if hash, err = h.hashOf(keys, key); err == nil {
		at, err = h.find(keys, key, hash)
	}
	if at >= 0 || err != nil {
		return at, false, err
	}
	if h.iterations > 0 {
		return -1, false, keys.AddedDuringIteration()
	}
	if len(h.entries) == cap(h.entries) && 2*h.Len()*entrySize >= heap.Large && keys != nil {
		if err := keys.Reserve(2*h.Len(), entrySize); err != nil {
			return -1, false, err
		}
	}
	h.add(hashEntry{hash: hash, key: key})
	return len(h.entries) - 1, true, nil
}

func (h *Hash) add(entry hashEntry) {
	if len(h.entries) == cap(h.entries) {
		h.rebuild(max(4, 2*int(h.live)))
	} else if h.index == nil && len(h.entries) >= smallHash {
		h.rebuild(cap(h.entries))
	}
	h.entries = append(h.entries, entry)
	h.live++
	if h.index != nil {
		h.link(len(h.entries) - 1)
	}
}

// Grow makes room for n entries in all, unless something iterates the hash.
func (h *Hash) Grow(n int) {
	if n > cap(h.entries) && h.iterations == 0 {
		h.rebuild(n)
	}
}

func (h *Hash) link(at int) {
	hash, mask := h.entries[at].hash, uint32(len(h.index)-1)
	probe, tag := uint32(hash)&mask, uint32(hash>>32)&^mask
	for ; h.index[probe] != 0; probe = (probe + 1) & mask {
		// A key that comes and goes takes its old place again, or the way to it would grow each time.
		if slot := h.index[probe]; slot&^mask == tag && h.entries[slot&mask-1].key.IsUndef() {
			break
		}
	}
	h.index[probe] = tag | uint32(at+1)
}

// rebuild drops deleted entries and makes room for capacity in all.
func (h *Hash) rebuild(capacity int) {
	old := h.entries
	var index []uint32 // made first, so that a refusal leaves the table whole
	if capacity > smallHash {
		index = heap.Zeros[uint32](2 << bits.Len(uint(capacity-1)))
	}
	if capacity != cap(old) || int(h.live) != len(old) {
		h.entries = heap.Make[hashEntry](int(h.live), capacity)
		if int(h.live) == len(old) {
			copy(h.entries, old)
		} else {
			h.entries = h.entries[:0]
			for i := range old {
				if !old[i].key.IsUndef() {
					h.entries = append(h.entries, old[i])
				}
			}
		}
	}
	h.index, h.first = index, 0
	h.rebuilds++
	if index != nil {
		for at := range h.entries {
			h.link(at)
		}
	}
}

// Delete removes key and returns the value that it had.
func (h *Hash) Delete(keys Keys, key Value) (value Value, found bool, err error) {
	at, err := h.lookup(keys, key)
	if at < 0 {
		return Nil, false, err
	}
	value = h.entries[at].value
	h.DeleteAt(at)
	return value, true, nil
}

// DeleteAt removes the entry at a position that Positions yielded, if it is still there.
func (h *Hash) DeleteAt(at int) {
	if at >= len(h.entries) || h.entries[at].key.IsUndef() {
		return
	}
	h.entries[at] = hashEntry{key: Undef}
	h.live--
	for int(h.first) < len(h.entries) && h.entries[h.first].key.IsUndef() {
		h.first++
	}
	h.Compact()
}

// Shift removes and returns the first entry, which must exist.
func (h *Hash) Shift() (key, value Value) {
	key, value = h.At(int(h.first))
	h.DeleteAt(int(h.first))
	return key, value
}

// Compact frees the room of deleted entries, if that is most of the table and nothing iterates it.
func (h *Hash) Compact() {
	if h.iterations == 0 && len(h.entries) > 64 && int(h.live) < len(h.entries)/8 {
		h.rebuild(2 * int(h.live))
	}
}

// At returns the entry at a position that Positions has just yielded.
func (h *Hash) At(at int) (key, value Value) { return h.entries[at].key, h.entries[at].value }

// SetAt sets the value at a position that Positions yielded, if the entry is still there.
func (h *Hash) SetAt(at int, value Value) {
	if at < len(h.entries) && !h.entries[at].key.IsUndef() {
		h.entries[at].value = value
	}
}

// Positions yields the position of each entry in order. Meanwhile entries may
// be changed or deleted, and adding one is an error.
func (h *Hash) Positions() iter.Seq[int] {
	return func(yield func(int) bool) {
		h.iterating(1)
		for at := int(h.first); at < len(h.entries); at++ {
			if !h.entries[at].key.IsUndef() && !yield(at) {
				break
			}
		}
		h.iterating(-1)
	}
}

// All yields each key and value in order, under the rules of Positions.
func (h *Hash) All() iter.Seq2[Value, Value] {
	return func(yield func(Value, Value) bool) {
		h.iterating(1)
		for at := int(h.first); at < len(h.entries); at++ {
			if entry := &h.entries[at]; !entry.key.IsUndef() && !yield(entry.key, entry.value) {
				break
			}
		}
		h.iterating(-1)
	}
}

// iterating begins or ends an iteration. One that never ended would keep new keys out for good.
func (h *Hash) iterating(change int) {
	h.iterations += int32(change)
	heap.Hold(change)
}

// Iterating reports whether an iteration is under way.
func (h *Hash) Iterating() bool { return h.iterations > 0 }

// Clear removes every entry.
func (h *Hash) Clear() {
	h.entries, h.index, h.live, h.first = nil, nil, 0, 0
	h.rebuilds++
}

// Replace gives h the entries of other and its way of comparing keys, but not its default.
func (h *Hash) Replace(other *Hash) {
	if h == other {
		return
	}
	var index []uint32
	if other.index != nil {
		index = append(heap.Make[uint32](0, len(other.index)), other.index...)
	}
	if room := other.roomForCopy(); len(h.entries) > 0 || cap(h.entries) != room {
		h.entries = heap.Make[hashEntry](0, room)
	}
	h.entries = append(h.entries, other.entries...)
	h.index, h.live, h.first, h.byIdentity = index, other.live, other.first, other.byIdentity
	h.rebuilds++
}

// roomForCopy is never more than the index was made for.
func (h *Hash) roomForCopy() int { return min(cap(h.entries), len(h.entries)+4) }

// Dup returns a plain Hash with the same entries and no default.
func (h *Hash) Dup() *Hash {
	dup := NewHash(h.roomForCopy())
	dup.Replace(h)
	return dup
}

// Rehash hashes every key again, merging those that have become equal.
func (h *Hash) Rehash(keys Keys) error {
	fresh := NewHash(h.Len())
	fresh.byIdentity = h.byIdentity
	for key, value := range h.All() {
		at, _, err := fresh.Place(keys, key)
		if err != nil {
			return err
		}
		fresh.entries[at].value = value
	}
	h.Replace(fresh)
	return nil
}

// ByIdentity reports whether keys are compared with equal?.
func (h *Hash) ByIdentity() bool { return h.byIdentity }

// CompareByIdentity makes the hash compare keys with equal? from now on.
func (h *Hash) CompareByIdentity() {
	if !h.byIdentity {
		h.byIdentity = true
		_ = h.Rehash(nil) // identity runs no Ruby code
	}
}

// IsRuby2Keywords reports whether a splat passes the hash on as keywords.
func (h *Hash) IsRuby2Keywords() bool { return h.flags&keywordsFlag != 0 }

// MarkRuby2Keywords makes a splat pass the hash on as keywords.
func (h *Hash) MarkRuby2Keywords() { h.flags |= keywordsFlag }
