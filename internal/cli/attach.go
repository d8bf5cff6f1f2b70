package cli

import (
	"bufio"
	"fmt"
	"os"
	"strings"

	"golang.org/x/term"

	"github.com/garv-vm/garv/internal/attach"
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
	input, prompts, source := bufio.NewReader(os.Stdin), term.IsTerminal(int(os.Stdin.Fd())), ""
	for {
		if prompts {
			fmt.Print(map[bool]string{true: ">> ", false: ".. "}[source == ""])
		}
		line, _ := input.ReadString('\n')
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
