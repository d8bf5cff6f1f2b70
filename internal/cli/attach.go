package cli

import (
	"bufio"
	"fmt"
	"os"
	"strings"

	"github.com/garv-vm/garv/internal/tools/attach"
	"github.com/garv-vm/garv/internal/tools/lineedit"
	"github.com/garv-vm/garv/internal/tools/repl"
)

func attachCommand(args []string) int {
	if len(args) != 1 || strings.HasPrefix(args[0], "-") {
		complain("usage: garv attach SOCKET")
		return 2
	}
	client, err := attach.Dial(args[0])
	if err != nil {
		complain("%s", err)
		return 1
	}
	defer client.Close()
	read, source := entryReader(), ""
	for {
		line := read()
		if line == "" || source == "" && strings.TrimSpace(line) == "exit" {
			return 0
		}
		reply, err := client.Evaluate(source+line, os.Stdout)
		switch source += line; {
		case err != nil:
			complain("%s", err)
			return 1
		case reply.Incomplete:
			continue
		case reply.Error != "":
			fmt.Println(reply.Error)
		default:
			fmt.Println("=>", reply.Result)
		}
		source = ""
	}
}

// entryReader returns a function that reads a whole entry from a terminal, or a line from a pipe, and "" at the end.
func entryReader() func() string {
	if !lineedit.IsTerminal(os.Stdin) || !lineedit.IsTerminal(os.Stdout) {
		input := bufio.NewReader(os.Stdin)
		return func() string {
			line, _ := input.ReadString('\n')
			return line
		}
	}
	editor := lineedit.New(os.Stdin, os.Stdout)
	editor.Unfinished = func(text string) bool { return repl.Unfinished(text) }
	return func() string {
		for {
			entry, err := editor.Read(">> ", ".. ")
			if err != nil && err != lineedit.ErrInterrupt {
				return ""
			}
			if err == nil && entry != "" {
				return entry + "\n"
			}
		}
	}
}
