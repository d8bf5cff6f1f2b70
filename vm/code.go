package vm

import (
	"math"

	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/iseq"
	"github.com/garv-vm/garv/object"
)

// code is one VM's form of an ISeq: its operations and their inline caches.
// They are made when it first runs.
type code struct {
	start     *op
	frameSize int // self, locals and stack; too large for any frame until decoded
	locals    int
	lead      int
	// directYields has bit n set if a block can take n arguments just as they are.
	directYields uint8
	simple       bool // it has only required parameters
	autosplat    bool // as a block, it spreads a lone Array over its parameters
	// builtin marks a core method written in Ruby. Backtraces show it as a Go
	// method, and redefinitions do not reach its operators.
	builtin       bool
	ruby2Keywords bool
	blockWarned   bool // it has been reported for ignoring a block
	shared        bool // code that it calls could assign its variables
	escapes       bool // its env has been captured or given special variables, so it is not to be inlined
	entry         entryPoint

	iseq     *iseq.ISeq
	encoding charset.Encoding
	ops      []op
	entries  []*op // where to start, by the number of optional arguments given
	catchers []catcher
	keywords []*object.Symbol
	defaults []Value // of the optional keywords; Undef if the code computes it
	depths   []int32 // the stack depth before each instruction
	notes    []note  // for each op, if the native tier is on
	starts   []int32 // for each op, the first instruction whose events it reports
}

func newCode(source *iseq.ISeq) *code {
	return &code{iseq: source, frameSize: math.MaxInt, encoding: encodingNamed(source.Encoding)}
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

func (c *code) symbol(name string) *object.Symbol { return object.InternIn(name, c.encoding) }

// prepare decodes c if it has not run before.
func (t *Thread) prepare(c *code) error {
	if c.start != nil {
		return nil
	}
	return t.decode(c)
}

// depthAt returns how many stack slots may be in use while o runs.
func (c *code) depthAt(o *op) int {
	return max(int(c.depths[o.at]), int(o.dst/valueSize)-c.locals)
}

// covered returns the range of instructions whose events o reports.
func (c *code) covered(o *op) (from, to int32) {
	i := c.indexOf(o)
	return c.starts[i], c.starts[i+1]
}
