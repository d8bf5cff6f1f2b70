package cli

import (
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// options are the switches of the command line, of RUBYOPT and of the script's #! line, read.
type options struct {
	code     []string // from -e
	loadPath []string
	requires []string

	verbose       *object.Value // nil if no switch sets $VERBOSE
	warningsOn    vm.WarningCategory
	warningsOf    vm.WarningCategory // the categories that a switch has set, either way
	debug         bool
	debugLiterals bool
	features      map[string]bool // from --enable and --disable

	external, internal, source string // the names of encodings

	loop, print, chomp, split bool
	fieldSeparator            *string
	recordSeparator           *object.Value
	lineEnd                   *object.Value // what -0 had set when -l came
	inPlace                   *string       // the suffix of backups

	directories    []string // from -C and -x, to enter in turn
	scriptSwitches bool     // -s
	searchPath     bool     // -S
	embedded       bool     // -x
	backtraceLimit *int

	check, dump bool
	help        bool
	banner      string // what to print first
	stopEarly   bool   // print the banner and run nothing
	needsScript bool   // with no script, end rather than read standard input

	tuning   tuning
	operands []string

	fromEnvironment bool // RUBYOPT allows only switches that make sense for any program
}

// parse reads switches as ruby does: short ones may be run together, and the first operand ends them.
func (o *options) parse(args []string) (err error) {
	o.operands = args
	for err == nil && len(o.operands) > 0 && strings.HasPrefix(o.operands[0], "-") && o.operands[0] != "-" {
		arg := o.operands[0]
		if o.operands = o.operands[1:]; arg == "--" {
			break
		}
		if strings.HasPrefix(arg, "--") {
			err = o.long(arg)
			continue
		}
		for letters := arg[1:]; letters != "" && err == nil; {
			letters, err = o.short(letters[0], letters[1:])
		}
	}
	return err
}

// argument returns the value of a switch: the rest of its word, or else the next word.
func (o *options) argument(name, rest string) (string, error) {
	if rest != "" {
		return rest, nil
	}
	if len(o.operands) == 0 && name == "-e" {
		return "", fmt.Errorf("no code specified for -e")
	} else if len(o.operands) == 0 {
		return "", fmt.Errorf("missing argument for %s", name)
	}
	rest, o.operands = o.operands[0], o.operands[1:]
	return rest, nil
}

// short reads one letter, and returns the letters after it that are further switches.
func (o *options) short(letter byte, rest string) (_ string, err error) {
	name := "-" + string(letter)
	if o.fromEnvironment && strings.IndexByte("0CFSXacehilnpsxy", letter) >= 0 {
		return "", fmt.Errorf("invalid switch in RUBYOPT: %s", name)
	}
	if strings.IndexByte("CEIXer", letter) >= 0 {
		if rest, err = o.argument(name, rest); err != nil {
			return "", err
		}
	}
	switch letter {
	case 'e':
		o.code = append(o.code, rest)
	case 'I':
		o.loadPath = append(o.loadPath, filepath.SplitList(rest)...)
	case 'r':
		o.requires = append(o.requires, rest)
	case 'C', 'X':
		o.directories = append(o.directories, rest)
	case 'x':
		if o.embedded = true; rest != "" {
			o.directories = append(o.directories, rest)
		}
	case 'E':
		err = o.setEncodings(name, rest)
	case 'F':
		o.fieldSeparator = &rest
	case 'i':
		o.inPlace = &rest
	case '0':
		return o.readRecordSeparator(rest), nil
	case 'K':
		return o.readKanjiCode(rest), nil
	case 'W':
		return o.readWarningLevel(rest), nil
	default:
		return rest, o.flag(letter)
	}
	return "", err
}

// flag reads a switch that takes no value.
func (o *options) flag(letter byte) error {
	switch letter {
	case 'a':
		o.split = true
	case 'c':
		o.check = true
	case 'd':
		o.debug, o.verbose = true, new(object.True)
	case 'h':
		o.help = true
	case 'l':
		o.chomp, o.lineEnd = true, o.recordSeparator
	case 'n':
		o.loop = true
	case 'p':
		o.loop, o.print = true, true
	case 's':
		o.scriptSwitches = true
	case 'S':
		o.searchPath = true
	case 'U':
		return setEncoding(&o.internal, "default_internal", "UTF-8")
	case 'v':
		o.banner, o.needsScript = versionBanner(), true
		o.setVerbose(object.True)
	case 'w':
		o.setVerbose(object.True)
	default:
		return fmt.Errorf("invalid option -%c  (-h will show valid options)", letter)
	}
	return nil
}

// readRecordSeparator reads the octal digits after -0: -00 is paragraphs, and -0777 whole files.
func (o *options) readRecordSeparator(text string) (rest string) {
	digits := text[:min(3, len(text)-len(strings.TrimLeft(text, "01234567")))]
	code, _ := strconv.ParseUint("0"+digits, 8, 16)
	switch {
	case code > 0xff:
		o.recordSeparator = new(object.Nil)
	case code == 0 && digits != "":
		o.recordSeparator = new(object.Str("").Freeze())
	default:
		o.recordSeparator = new(object.Str(string([]byte{byte(code)})).Freeze())
	}
	return text[len(digits):]
}

func (o *options) readKanjiCode(text string) (rest string) {
	if text == "" {
		return ""
	}
	names := map[string]string{"e": "EUC-JP", "s": "Windows-31J", "u": "UTF-8", "n": "BINARY", "a": "BINARY"}
	if name, ok := names[strings.ToLower(text[:1])]; ok {
		if o.source = name; o.external == "" {
			o.external = name
		}
	}
	return text[1:]
}

func (o *options) readWarningLevel(text string) (rest string) {
	if name, ok := strings.CutPrefix(text, ":"); ok {
		name, off := strings.CutPrefix(name, "no-")
		for category := vm.WarnDeprecated; category <= vm.WarnStrictUnusedBlock; category <<= 1 {
			if category.String() == name {
				o.setWarnings(category, !off)
				return ""
			}
		}
		complain("warning: unknown warning category: '%s'", name)
		return ""
	}
	level := object.True
	if text != "" && '0' <= text[0] && text[0] <= '7' {
		level, text = []object.Value{object.Nil, object.False, object.True}[min(text[0]-'0', 2)], text[1:]
	}
	o.setVerbose(level)
	return text
}

func (o *options) setVerbose(level object.Value) {
	o.verbose = &level
	if o.setWarnings(vm.WarnDeprecated, level.Truthy()); level != object.False {
		o.setWarnings(vm.WarnExperimental, level.Truthy())
	}
}

func (o *options) setWarnings(categories vm.WarningCategory, on bool) {
	if o.warningsOf, o.warningsOn = o.warningsOf|categories, o.warningsOn&^categories; on {
		o.warningsOn |= categories
	}
}

func (o *options) setEncodings(name, value string) error {
	parts := append(strings.SplitN(value, ":", 3), "", "")
	if parts[2] != "" {
		return fmt.Errorf("extra argument for %s: %s", name, parts[2])
	}
	if err := setEncoding(&o.external, "default_external", parts[0]); err != nil {
		return err
	}
	return setEncoding(&o.internal, "default_internal", parts[1])
}

func setEncoding(setting *string, role, name string) error {
	if name != "" && *setting != "" && !strings.EqualFold(*setting, name) {
		return fmt.Errorf("%s already set to %s", role, *setting)
	} else if name != "" {
		*setting = name
	}
	return nil
}
