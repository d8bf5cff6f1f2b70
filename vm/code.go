package vm

import (
	"math"
	"unsafe"

	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/iseq"
	"github.com/garv-vm/garv/object"
)

// Code is one VM's form of an ISeq: its operations and their inline caches.
// They are made when it first runs.
type Code struct {
	Start     *Op
	FrameSize int // self, locals and stack; too large for any frame until decoded
	Locals    int
	Lead      int
	// directYields has bit n set if a block can take n arguments just as they are.
	DirectYields uint8
	Simple       bool // it has only required parameters
	Autosplat    bool // as a block, it spreads a lone Array over its parameters
	// builtin marks a core method written in Ruby. Backtraces show it as a Go
	// method, and redefinitions do not reach its operators.
	Builtin       bool
	ruby2Keywords bool
	blockWarned   bool // it has been reported for ignoring a block
	Shared        bool // code that it calls could assign its variables
	Entry         EntryPoint

	ISeq     *iseq.ISeq
	encoding charset.Encoding
	Ops      []Op
	Entries  []*Op // where to start, by the number of optional arguments given
	catchers []catcher
	Keywords []*object.Symbol
	Defaults []Value // of the optional keywords; Undef if the code computes it
	Depths   []int32 // the stack depth before each instruction
	flow     []Flow  // for each op, if there is a tier
	Profile  Profile // nil until the tier has seen an op
	starts   []int32 // for each op, the first instruction whose events it reports
}

// MaxDirectYield is the most arguments that any frame has room for, whatever its block takes.
const MaxDirectYield = 4

func newCode(source *iseq.ISeq) *Code {
	return &Code{ISeq: source, FrameSize: math.MaxInt, encoding: encodingNamed(source.Encoding)}
}

func encodingNamed(name iseq.Encoding) charset.Encoding {
	switch name {
	case iseq.UTF8, "":
		return charset.UTF8
	case iseq.USASCII:
		return charset.USASCII
	}
	enc, _ := charset.Find(string(name))
	return enc
}

func (c *Code) symbol(name string) *object.Symbol { return object.InternIn(name, c.encoding) }

// prepare decodes c if it has not run before.
func (t *Thread) prepare(c *Code) error {
	if c.Start != nil {
		return nil
	}
	return t.decode(c)
}

// IndexOf returns the position of o in Ops.
func (c *Code) IndexOf(o *Op) int {
	return int((uintptr(unsafe.Pointer(o)) - uintptr(unsafe.Pointer(&c.Ops[0]))) / uintptr(opSize))
}

// FlowAt returns what is known of the paths through o.
func (c *Code) FlowAt(o *Op) *Flow { return &c.flow[c.IndexOf(o)] }

// depthAt returns how many stack slots may be in use while o runs.
func (c *Code) depthAt(o *Op) int {
	return max(int(c.Depths[o.At]), int(o.Dst/ValueSize)-c.Locals)
}

// Covered returns the range of instructions whose events o reports.
func (c *Code) Covered(o *Op) (from, to int32) {
	i := c.IndexOf(o)
	return c.starts[i], c.starts[i+1]
}
