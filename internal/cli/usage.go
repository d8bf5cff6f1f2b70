package cli

import (
	"fmt"
	"strings"
)

const switchesUsage = `Usage: garv [options] [--] [FILE] [arguments]

Runs a Ruby program. With no FILE, or with -, it reads one from standard input.
FILE may also be compiled, or bytecode in a .yarv file.

The program:
  -e CODE             run CODE; give it again for each further line
  -S                  look for FILE in RUBYPATH and PATH
  -x[DIR]             skip the text before the #!ruby line, and enter DIR
  -C DIR              enter DIR first
  -I DIR              add DIR to $LOAD_PATH
  -r LIBRARY          require LIBRARY first
  -s                  turn -name=value after FILE into $name
  -c                  check the syntax only
  --dump=insns        list the program's instructions

Filters:
  -n                  run the program for each line of input, which is in $_
  -p                  as -n, and print $_ after each line
  -a                  split each line into $F
  -FPATTERN           split at PATTERN
  -l                  chomp each line, and end each print with a newline
  -0[OCTAL]           end records at this byte; -00 reads paragraphs, -0777 whole files
  -i[SUFFIX]          replace each input file with the output, and keep a backup under SUFFIX

Settings:
  -E EXT[:INT]        set the default external and internal encodings
  -w, -W[0|1|2]       turn on all warnings, or set their level
  -W:[no-]CATEGORY    switch deprecated, experimental, performance or strict_unused_block warnings
  -d                  set $DEBUG
  --enable=LIST       turn on gems, did_you_mean, error_highlight, rubyopt, frozen-string-literal or all
  --disable=LIST      turn them off
  --backtrace-limit=N show N lines of a backtrace
  -v                  print the version, and turn on all warnings
  --version           print the version
  -h, --help          show this text
`

func usage() string {
	var text strings.Builder
	text.WriteString(switchesUsage + tuningUsage)
	for i, command := range subcommands() {
		if i == 0 {
			text.WriteString("\nCommands:\n")
		}
		fmt.Fprintf(&text, "  garv %-14s %s\n", command.name, command.summary)
	}
	return text.String()
}
