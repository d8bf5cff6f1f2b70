package stdlib

import (
	"io/fs"

	"github.com/garv-vm/garv/internal/core/kernel"
	"github.com/garv-vm/garv/vm"
)

// An Extension takes the place of a gem's C extension. The gem's Ruby half runs unchanged.
type Extension struct {
	Gem     string // as in a Gemfile
	Feature string // what the gem requires, such as "puma/puma_http11"
	// Install defines what is written in Go. It may be nil.
	Install func(t *vm.Thread) error
	// Ruby, which may be nil, has lib/FEATURE.rb, which runs after Install, and any files that this requires.
	Ruby fs.FS
}

// gemExtensions is complete once package initialisation ends.
var gemExtensions []Extension

// Register lets every VM require e. A package under ext calls it from init.
func Register(e Extension) { gemExtensions = append(gemExtensions, e) }

func findExtension(name string) (library kernel.Library, found bool) {
	for _, e := range gemExtensions {
		if e.Feature == name {
			library.Install = e.Install
		}
		if e.Ruby != nil && library.Source == nil {
			library.Source, _ = fs.ReadFile(e.Ruby, "lib/"+name+".rb") // most are not this gem's
		}
	}
	return library, library.Install != nil || library.Source != nil
}
