// Package stdlib is what require finds inside the binary.
//
// A library such as "json" is a Go function that defines classes, a Ruby file
// lib/json.rb, or both: then the function runs first. Nothing is loaded until
// it is required.
package stdlib

import (
	"embed"

	"github.com/garv-vm/garv/internal/core/kernel"
	"github.com/garv-vm/garv/internal/core/thread"
	"github.com/garv-vm/garv/internal/stdlib/bigdecimal"
	"github.com/garv-vm/garv/internal/stdlib/console"
	"github.com/garv-vm/garv/internal/stdlib/coverage"
	"github.com/garv-vm/garv/internal/stdlib/csv"
	"github.com/garv-vm/garv/internal/stdlib/date"
	"github.com/garv-vm/garv/internal/stdlib/digest"
	"github.com/garv-vm/garv/internal/stdlib/errormark"
	"github.com/garv-vm/garv/internal/stdlib/escape"
	"github.com/garv-vm/garv/internal/stdlib/json"
	"github.com/garv-vm/garv/internal/stdlib/objspace"
	"github.com/garv-vm/garv/internal/stdlib/openssl"
	"github.com/garv-vm/garv/internal/stdlib/platform"
	"github.com/garv-vm/garv/internal/stdlib/psych"
	"github.com/garv-vm/garv/internal/stdlib/ripper"
	"github.com/garv-vm/garv/internal/stdlib/socket"
	"github.com/garv-vm/garv/internal/stdlib/stringio"
	"github.com/garv-vm/garv/internal/stdlib/strscan"
	"github.com/garv-vm/garv/internal/stdlib/zlib"
	"github.com/garv-vm/garv/vm"
)

//go:embed lib
var sources embed.FS

// Install lets a VM require the standard library.
func Install(m *vm.VM) {
	kernel.LoaderOf(m).Embedded = find
	preload(m)
}

func find(name string) (kernel.Library, bool) {
	library := kernel.Library{Install: extensions[name]}
	source, err := sources.ReadFile("lib/" + name + ".rb")
	if err != nil {
		source = partSource(name)
	}
	library.Source = source
	if source == nil && library.Install == nil {
		return findExtension(name)
	}
	return library, true
}

// extensions are the libraries, or parts of them, that are written in Go.
var extensions = map[string]func(*vm.Thread) error{
	"bigdecimal":  bigdecimal.Install,
	"zlib":        zlib.Install,
	"garv/escape": escape.Install,
	"digest":      digest.Install,
	"csv":         csv.Install,
	"pp":          installPP,
	"psych":       psych.Install,
	"date":        date.Install,
	"json":        json.Install,
	"strscan":     strscan.Install,
	"stringio":    stringio.Install,
	"rbconfig":    installRbConfig,

	"socket":             socket.Install,
	"openssl/primitives": openssl.Install,

	"error_highlight":  errormark.Install,
	"garv/syntax_tree": errormark.InstallOutline,

	"coverage":     coverage.Install,
	"did_you_mean": installDidYouMean,
	"garv/gems":    installGems,
	"etc":          platform.InstallEtc,
	"fcntl":        platform.InstallFcntl,
	"io/console":   console.Install,
	"monitor":      thread.InstallMonitor,
	"objspace":     objspace.Install,
	"pty":          console.InstallPTY,
	"ripper/core":  ripper.Install,
}
