package stdlib

import (
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// Disable turns off a feature that --disable names: "gems", "did_you_mean" or "error_highlight".
func Disable(m *vm.VM, feature string) {
	if feature == "gems" {
		m.Classes.Object.SetOwnConstant(object.Intern("Gem"), nil)
	}
}
