//go:build unix

package platform

import (
	"testing"

	"github.com/garv-vm/garv/internal/host"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// Only macOS comes here from Ruby, but every Unix has a root to look up.
func TestAskSystem(t *testing.T) {
	thread := vm.New(func(m *vm.VM) { host.Of(m).GrantAll() })
	field := func(database string, key vm.Value, i int) string {
		v, err := etcAskSystem(thread, object.Nil, object.Intern(database).Value(), key)
		if row, ok := v.AsArray(); ok && err == nil {
			text, _ := row.At(i).AsString()
			return text.String()
		}
		return "none"
	}
	got := [...]string{field("passwd", object.Int(0), 0), field("passwd", object.Str("root"), 2), field("group", object.Int(0), 2), field("passwd", object.Str("no such user"), 0)}
	if want := [...]string{"root", "0", "0", "none"}; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
