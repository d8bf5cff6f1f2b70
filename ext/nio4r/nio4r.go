// Package nio4r is the extension of the nio4r gem: a selector over IO.select.
//
// The gem has such a selector of its own, but on Linux that one never sleeps again after a wakeup.
package nio4r

import (
	"embed"

	"github.com/garv-vm/garv/internal/stdlib"
)

//go:embed lib
var sources embed.FS

func init() { stdlib.Register(stdlib.Extension{Gem: "nio4r", Feature: "nio4r_ext", Ruby: sources}) }
