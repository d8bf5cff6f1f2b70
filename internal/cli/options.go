package cli

import (
	"fmt"
	"strings"

	"github.com/garv-vm/garv/object"
)

const usage = `Usage: garv [options] [--] [FILE] [arguments]

Runs a Ruby program. With no FILE, or with -, it reads one from standard input.

  -e CODE        run CODE; give it again for each further line
  -I DIR         add DIR to $LOAD_PATH
  -r LIBRARY     require LIBRARY first
  -c             check the syntax only
  -w             turn on all warnings
  -v             print the version, and turn on all warnings
  --version      print the version
  --dump=insns   list the program's instructions
  -h, --help     show this text
` + tuningUsage

// options are the command line, read.
type options struct {
	code      []string // from -e
	loadPath  []string
	requires  []string
	verbose   object.Value
	check     bool
	dump      bool
	help      bool
	version   bool // print it
	stopEarly bool // and run nothing
	tuning    tuning
	operands  []string
}

// parse reads switches as ruby does: short ones may be run together, and the first operand ends them.
func (o *options) parse(args []string) error {
	for len(args) > 0 && strings.HasPrefix(args[0], "-") && args[0] != "-" {
		arg := args[0]
		if args = args[1:]; arg == "--" {
			break
		}
		if strings.HasPrefix(arg, "--") {
			if err := o.long(arg); err != nil {
				return err
			}
			continue
		}
		for letters := arg[1:]; letters != ""; {
			letter := letters[0]
			letters = letters[1:]
			list := map[byte]*[]string{'e': &o.code, 'I': &o.loadPath, 'r': &o.requires}[letter]
			switch {
			case list != nil && letters != "":
				*list, letters = append(*list, letters), ""
			case list != nil && len(args) > 0:
				*list, args = append(*list, args[0]), args[1:]
			case list != nil:
				return fmt.Errorf("missing argument for -%c", letter)
			case letter == 'c':
				o.check = true
			case letter == 'h':
				o.help = true
			case letter == 'v' || letter == 'w':
				o.verbose, o.version = object.True, o.version || letter == 'v'
			default:
				return fmt.Errorf("invalid option -%c  (-h will show valid options)", letter)
			}
		}
	}
	o.operands = args
	return nil
}

func (o *options) long(arg string) error {
	if known, err := o.tuning.read(arg); known {
		return err
	}
	switch arg {
	case "--help":
		o.help = true
	case "--version":
		o.version, o.stopEarly = true, true
	case "--dump=insns":
		o.dump = true
	case "--disable-gems", "--disable=gems": // there is no RubyGems to boot
	default:
		return fmt.Errorf("invalid option %s  (-h will show valid options)", arg)
	}
	return nil
}
