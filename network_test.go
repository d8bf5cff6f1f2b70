//go:build unix

package garv_test

import (
	"fmt"
	"testing"
)

func TestSocketsNeedTheNetworkGrant(t *testing.T) {
	const refusal = `begin; %s; rescue SecurityError; :refused; end`
	vm := newVM(t)
	expect(t, vm, `require "socket"`, "true")
	for _, code := range []string{`TCPServer.new("127.0.0.1", 0)`, `UDPSocket.new`, `UNIXSocket.pair`, `Socket.for_fd(0)`, `Addrinfo.ip("localhost")`} {
		expect(t, vm, fmt.Sprintf(refusal, code), ":refused")
	}
}
