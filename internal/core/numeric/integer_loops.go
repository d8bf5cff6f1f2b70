package numeric

import (
	"github.com/garv-vm/garv/internal/core/twin"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

func defineIntegerLoops(c *vm.Methods) {
	c.Define("downto", vm.Fixed1(integerDownto).Twin(twin.Always))
	c.Define("times", vm.Fixed0(integerLoop).Twin(twin.Always))
	c.Define("upto", vm.Fixed1(integerUpto).Twin(twin.Always))
}

func integerLoop(t *vm.Thread, self Value) (Value, error) {
	if !t.BlockGiven() {
		return t.Enumerator(timesSize)
	}
	return self, count(t, zero, IntSub(self, one), 1)
}

func integerUpto(t *vm.Thread, self, limit Value) (Value, error) {
	if !t.BlockGiven() {
		return t.Enumerator(uptoSize, limit)
	}
	return self, count(t, self, limit, 1)
}

func integerDownto(t *vm.Thread, self, limit Value) (Value, error) {
	if !t.BlockGiven() {
		return t.Enumerator(downtoSize, limit)
	}
	return self, count(t, self, limit, -1)
}

// count yields each Integer from first to limit; step is 1 or -1.
func count(t *vm.Thread, first, limit Value, step int) error {
	block := t.Block()
	if isFixnum(first) && isFixnum(limit) {
		for i := first.Int(); (limit.Int()-i)*step >= 0; i += step {
			if _, err := t.CallBlock(block, object.Int(i)); err != nil {
				return err
			}
		}
		return nil
	}
	beyond := Greater
	if step < 0 {
		beyond = Less
	}
	for i := first; ; i = IntAdd(i, object.Int(step)) {
		if done, err := beyond(t, i, limit); err != nil || done {
			return err
		}
		if _, err := t.CallBlock(block, i); err != nil {
			return err
		}
	}
}

func timesSize(_ *vm.Thread, n Value, _ []Value) (Value, error) {
	if IntSign(n) < 0 {
		return zero, nil
	}
	return n, nil
}

func uptoSize(t *vm.Thread, first Value, args []Value) (Value, error) {
	if empty, err := Greater(t, first, args[0]); err != nil || empty {
		return zero, err
	}
	return spanSize(t, first, args[0])
}

func downtoSize(t *vm.Thread, first Value, args []Value) (Value, error) {
	if empty, err := Less(t, first, args[0]); err != nil || empty {
		return zero, err
	}
	return spanSize(t, args[0], first)
}

func spanSize(t *vm.Thread, low, high Value) (Value, error) {
	c := calculation{t: t}
	span := c.sub(high, low)
	if span.IsFloat() && !isFinite(span.Float()) {
		return span, nil
	}
	return c.result(c.add(c.apply(FloorDiv, span, one), one))
}
