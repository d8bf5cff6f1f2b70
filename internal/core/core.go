// Package core is the library that Ruby has without a require. Each family of
// classes has a package of its own below this one.
package core

import (
	"github.com/garv-vm/garv/internal/core/collection"
	"github.com/garv-vm/garv/internal/core/kernel"
	"github.com/garv-vm/garv/internal/core/marshal"
	"github.com/garv-vm/garv/internal/core/numeric"
	"github.com/garv-vm/garv/internal/core/objectspace"
	"github.com/garv-vm/garv/internal/core/rubyvm"
	"github.com/garv-vm/garv/internal/core/system"
	"github.com/garv-vm/garv/internal/core/text"
	"github.com/garv-vm/garv/internal/core/thread"
	"github.com/garv-vm/garv/internal/core/twin"
	"github.com/garv-vm/garv/vm"
)

// Install adds the core library to a VM that is starting.
func Install(m *vm.VM) {
	twin.Install(m)
	numeric.Install(m)
	text.Install(m)
	collection.Install(m)
	kernel.Install(m)
	thread.Install(m)
	system.Install(m)
	rubyvm.Install(m)
	marshal.Install(m)
	objectspace.Install(m)
}
