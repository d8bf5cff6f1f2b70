// Garv runs Ruby programs.
package main

import (
	"os"

	"github.com/garv-vm/garv/internal/cli"
)

func main() { os.Exit(cli.Main(os.Args[1:])) }
