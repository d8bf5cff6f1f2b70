package cli

import "os"

// A subcommand is a tool that the first argument names, as in "garv irb".
type subcommand struct {
	name    string
	summary string                  // one line of --help
	run     func(args []string) int // gets the arguments after the name, and returns the exit status
}

func subcommands() []subcommand {
	return []subcommand{
		{"irb", "read and run Ruby interactively", irbCommand},
		{"gem", "run RubyGems, which is installed on first use", packagerCommand("gem")},
		{"bundle", "run Bundler, likewise", packagerCommand("bundle")},
		{"trace", "print each instruction as it runs", traceCommand},
		{"step", "step through a run in the terminal", stepCommand},
		{"explore", "write a web page that steps through a run", exploreCommand},
		{"compile", "write a program's instruction sequences to a file", compileCommand},
		{"build", "make a program into one executable", buildCommand},
		{"attach", "open the live console of a Go program", attachCommand},
		{"help", "show this text", func([]string) int { return Main([]string{"--help"}) }},
	}
}

// findSubcommand returns the tool called name, unless a file has that name: ruby would run the file.
func findSubcommand(name string) (subcommand, bool) {
	for _, command := range subcommands() {
		if command.name == name {
			info, err := os.Stat(name)
			return command, err != nil || info.IsDir()
		}
	}
	return subcommand{}, false
}
