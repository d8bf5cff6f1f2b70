package object

import (
	"unsafe"

	"github.com/garv-vm/garv/internal/text/charset"
)

// Native code reads and writes objects with no call, so it needs to know where
// their private fields lie. These offsets, in bytes, are all that it may assume.
// A field is a whole word unless its width is noted.
const (
	SpaceClassVariableEpoch = unsafe.Offsetof(Space{}.cvarEpoch)

	HeaderClass = unsafe.Offsetof(Header{}.class)
	HeaderIvars = unsafe.Offsetof(Header{}.ivars)
	HeaderShape = unsafe.Offsetof(Header{}.shape) // 4 bytes
	HeaderKind  = unsafe.Offsetof(Header{}.kind)  // 1 byte
	HeaderFlags = unsafe.Offsetof(Header{}.flags) // 1 byte
	HeaderRoom  = unsafe.Offsetof(Header{}.room)  // 1 byte; below 128, the capacity itself

	ArrayData     = unsafe.Offsetof(Array{}.data)
	ArrayLength   = unsafe.Offsetof(Array{}.len)
	ArrayCapacity = unsafe.Offsetof(Array{}.capacity) // 4 bytes
	ArrayFront    = unsafe.Offsetof(Array{}.front)    // 4 bytes

	StringBytes    = unsafe.Offsetof(String{}.b)     // a slice
	StringEncoding = unsafe.Offsetof(Header{}.extra) // 1 byte

	HashEntries        = unsafe.Offsetof(Hash{}.entries)        // a slice
	HashIndex          = unsafe.Offsetof(Hash{}.index)          // a slice, of 4 bytes each
	HashDefault        = unsafe.Offsetof(Hash{}.Default)        // a Value
	HashLive           = unsafe.Offsetof(Hash{}.live)           // 4 bytes
	HashIterations     = unsafe.Offsetof(Hash{}.iterations)     // 4 bytes
	HashByIdentity     = unsafe.Offsetof(Hash{}.byIdentity)     // 1 byte
	HashHasDefaultProc = unsafe.Offsetof(Hash{}.HasDefaultProc) // 1 byte
	EntryHash          = unsafe.Offsetof(hashEntry{}.hash)
	EntryKey           = unsafe.Offsetof(hashEntry{}.key)   // a Value
	EntryValue         = unsafe.Offsetof(hashEntry{}.value) // a Value
	EntrySize          = int64(unsafe.Sizeof(hashEntry{}))

	RangeBegin     = unsafe.Offsetof(Range{}.Begin)      // a Value
	RangeEnd       = unsafe.Offsetof(Range{}.End)        // a Value
	RangeExclusive = unsafe.Offsetof(Range{}.ExcludeEnd) // 1 byte

	CallableStale = unsafe.Offsetof(Callable{}.stale) // 1 byte

	// SliceLen and SliceCap follow a slice's pointer.
	SliceLen, SliceCap = 8, 16
)

// Masks for the byte at HeaderFlags.
const (
	MaskFrozen     = int64(frozen)
	MaskUnwritable = int64(unwritable)
	MaskKeywords   = int64(keywordsFlag)
	MaskCodeRange  = int64(codeRangeMask)
	// What is under MaskCodeRange once a String has been scanned.
	RangeSevenBit = int64(charset.SevenBit) << codeRangeShift
	RangeValid    = int64(charset.Valid) << codeRangeShift
)

// SmallHash is the most entries that a Hash has with no index.
const SmallHash = smallHash

// KindClasses returns the table behind [Space.KindClass].
func (s *Space) KindClasses() *[256]*Class { return &s.kindClasses }

// FlagBits returns the byte at HeaderFlags.
func (h *Header) FlagBits() int64 { return int64(h.flags) }
