// Garv runs Ruby programs.
//
//go:debug updatemaxprocs=0
package main

import (
	"os"

	"github.com/garv-vm/garv/internal/cli"
	_ "github.com/garv-vm/garv/internal/cli/prefault"
)

func main() { os.Exit(cli.Main(os.Args[1:])) }
