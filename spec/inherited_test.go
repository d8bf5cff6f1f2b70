//go:build linkname

package spec

import (
	"os/exec"
	"testing"
)

func TestASignalThatTheParentIgnoresStaysIgnored(t *testing.T) {
	command := garvCommand(t, ".", "-e", "%w[TERM USR1 QUIT].each { Process.kill(it, $$) }; sleep 0.05; print trap('TERM', 'DEFAULT')")
	shell, err := exec.LookPath("sh")
	if err != nil {
		t.Fatal(err)
	}
	command.Path, command.Args = shell, append([]string{"sh", "-c", `trap "" TERM USR1 QUIT; exec "$@"`, "sh"}, command.Args...)
	if got, err := command.Output(); string(got) != "IGNORE" {
		t.Errorf("got %q, %v", got, err)
	}
}
