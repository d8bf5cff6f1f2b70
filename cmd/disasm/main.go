// Disasm lists the YARV instructions of a Ruby program, as ruby --dump=insns does.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/garv-vm/garv/compiler"
	"github.com/garv-vm/garv/disasm"
)

const usage = `Usage: disasm [--no-optimize] [FILE | -e CODE]

Lists the YARV instructions of a Ruby program, as ruby --dump=insns does.
With no FILE, or with -, it reads the program from standard input.

  -e CODE         list CODE; give it again for each further line
  --no-optimize   show the code as it is before any optimisation
  -h, --help      show this text
`

func main() { os.Exit(run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr)) }

func run(args []string, stdin io.Reader, stdout, stderr io.Writer) (status int) {
	var lines []string
	flags := flag.NewFlagSet("disasm", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.Func("e", "", func(code string) error {
		lines = append(lines, code+"\n")
		return nil
	})
	plain := flags.Bool("no-optimize", false, "")
	err := flags.Parse(args)
	if errors.Is(err, flag.ErrHelp) {
		fmt.Fprint(stdout, usage)
		return 0
	}
	if err == nil && flags.NArg()+min(len(lines), 1) > 1 {
		err = errors.New("give one FILE or -e, after any options")
	}
	if err != nil {
		fmt.Fprintf(stderr, "disasm: %v\n\n%s", err, usage)
		return 2
	}

	opts := compiler.Options{Path: flags.Arg(0)}
	if *plain {
		opts.Disable = compiler.AllPasses
	}
	var source []byte
	switch {
	case lines != nil:
		source, opts.Path, opts.Inline = []byte(strings.Join(lines, "")), "-e", true
	case flags.NArg() == 0 || opts.Path == "-":
		opts.Path = "-"
		source, err = io.ReadAll(stdin)
	default:
		source, err = os.ReadFile(opts.Path)
	}
	if err == nil {
		err = list(source, opts, stdout)
	}
	if err != nil {
		fmt.Fprintln(stderr, "disasm:", strings.TrimSuffix(err.Error(), "\n"))
		return 1
	}
	return 0
}

func list(source []byte, opts compiler.Options, out io.Writer) error {
	result, err := compiler.Compile(source, opts)
	if err == nil {
		_, err = io.WriteString(out, disasm.Text(result.ISeq))
	}
	return err
}
