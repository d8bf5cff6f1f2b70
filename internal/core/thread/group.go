package thread

import (
	"cmp"

	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// group is an instance of ThreadGroup. Each thread knows its own.
type group struct {
	object.Header
	enclosed bool
}

var groupType = object.NewType[group]()

func defineGroup(c *vm.Methods) {
	c.Define("add", vm.Fixed1(groupAdd))
	c.Define("enclose", vm.Fixed0(groupEnclose))
	c.Define("enclosed?", vm.Fixed0(groupEnclosed))
	c.Define("list", vm.Fixed0(groupList))
}

func (g *group) checkOpen(t *vm.Thread, direction string) error {
	switch {
	case g == nil:
	case g.Frozen():
		return threadError(t, "can't move %s the frozen thread group", direction)
	case g.enclosed:
		return threadError(t, "can't move %s the enclosed thread group", direction)
	}
	return nil
}

func groupAdd(t *vm.Thread, self *group, v Value) (Value, error) {
	th, err := toThread(t, v)
	if err == nil {
		err = cmp.Or(self.checkOpen(t, "to"), th.group.checkOpen(t, "from"))
	}
	if err == nil {
		th.group = self
	}
	return self.Value(), err
}

func groupEnclose(_ *vm.Thread, self *group) (Value, error) {
	self.enclosed = true
	return self.Value(), nil
}

func groupEnclosed(_ *vm.Thread, self *group) (Value, error) { return object.Bool(self.enclosed), nil }
func groupList(t *vm.Thread, self *group) (Value, error)     { return living(t, self), nil }
