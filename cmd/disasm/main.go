// Disasm lists the YARV instructions of a Ruby program, as ruby --dump=insns does, and explains them.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/term"

	"github.com/garv-vm/garv/internal/tools/listing"
)

const usage = `Usage: disasm [options] [FILE | -e CODE]
       disasm --insn NAME

Lists the YARV instructions of a Ruby program, as ruby --dump=insns does.
FILE is source, a compiled file or a .yarv file.
With none, or with -, it reads standard input.

  -e CODE         list CODE; give it again for each further line
  --only LABEL    show only the method, class body or block called LABEL
  --no-opt        show the code as it is before any optimisation
  --color=WHEN    always, never or auto: on a terminal, unless NO_COLOR is set
  -h, --help      show this text

Give at most one of these:
  --explain       add the source, stack effects and a sentence for each instruction
  --passes        show what each optimisation changes
  --notation=2.1  use the notation of Ruby 2.1, as books and articles do
  --asm           write assembly, which garv runs from a .yarv file
  --ast           show the syntax tree
  --json          write JSON
  --cfg           write the flow graph for Graphviz
  --insn NAME     explain one instruction
`

// A request is a command line.
type request struct {
	view   string // the option that chose it, or "" for CRuby's listing
	insn   string
	only   string
	noOpt  bool
	colour string
	lines  []string // from -e
	files  []string
}

func main() { os.Exit(run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr)) }

func run(args []string, stdin io.Reader, stdout, stderr io.Writer) (status int) {
	r, err := parse(args)
	if errors.Is(err, flag.ErrHelp) {
		fmt.Fprint(stdout, usage)
		return 0
	}
	if err != nil {
		fmt.Fprintf(stderr, "disasm: %v\n\n%s", err, usage)
		return 2
	}
	text, err := r.render(stdin)
	if err == nil {
		_, err = io.WriteString(stdout, r.decorate(text, stdout))
	}
	if err != nil {
		fmt.Fprint(stderr, listing.ForTerminal("disasm: "+strings.ReplaceAll(err.Error(), "\t", " "), false))
		return 1
	}
	return 0
}

func parse(args []string) (*request, error) {
	r := &request{colour: "auto"}
	flags := r.flags()
	for len(args) > 0 { // options may follow the file
		if err := flags.Parse(args); err != nil {
			return nil, err
		}
		args = flags.Args()
		n := min(len(args), 1)
		r.files, args = append(r.files, args[:n]...), args[n:]
	}
	programs := len(r.files) + min(len(r.lines), 1)
	switch {
	case programs > 1:
		return nil, errors.New("give one FILE or -e")
	case r.view == "insn" && programs > 0:
		return nil, errors.New("--insn takes no program")
	case r.only != "" && (r.view == "asm" || r.view == "ast" || r.view == "insn"):
		return nil, fmt.Errorf("--only does not go with --%s", r.view)
	case r.noOpt && (r.view == "passes" || r.view == "insn"):
		return nil, fmt.Errorf("--no-opt does not go with --%s", r.view)
	case r.colour != "auto" && r.colour != "always" && r.colour != "never":
		return nil, errors.New("--color takes always, never or auto")
	}
	return r, nil
}

func (r *request) flags() *flag.FlagSet {
	flags := flag.NewFlagSet("disasm", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.Func("e", "", func(code string) error {
		r.lines = append(r.lines, code+"\n")
		return nil
	})
	flags.StringVar(&r.only, "only", "", "")
	flags.StringVar(&r.colour, "color", r.colour, "")
	flags.BoolVar(&r.noOpt, "no-opt", false, "")
	flags.BoolVar(&r.noOpt, "no-optimize", false, "")
	for _, view := range []string{"explain", "passes", "asm", "ast", "json", "cfg"} {
		flags.BoolFunc(view, "", func(string) error { return r.choose(view) })
	}
	flags.Func("insn", "", func(name string) error {
		r.insn = name
		return r.choose("insn")
	})
	flags.Func("notation", "", func(version string) error {
		switch version {
		case "2.1":
			return r.choose("notation")
		case "4.0":
			return nil
		}
		return errors.New("the notations are 2.1 and 4.0")
	})
	return flags
}

func (r *request) choose(view string) error {
	if r.view != "" && r.view != view {
		return fmt.Errorf("it does not go with --%s", r.view)
	}
	r.view = view
	return nil
}

// decorate readies text for a terminal. A pipe or a file gets it as it is.
func (r *request) decorate(text string, out io.Writer) string {
	file, ok := out.(*os.File)
	terminal := ok && term.IsTerminal(int(file.Fd()))
	if !terminal && r.colour != "always" {
		return text
	}
	wanted := r.colour == "always" || r.colour == "auto" && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
	return listing.ForTerminal(text, wanted && r.view != "json" && r.view != "cfg" && r.view != "asm")
}
