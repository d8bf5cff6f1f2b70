//go:build unix

package garv_test

import (
	"fmt"
	"testing"

	"github.com/garv-vm/garv"
)

const refusal = `begin; %s; rescue SecurityError; :refused; end`

func TestSocketsNeedTheNetworkGrant(t *testing.T) {
	vm := newVM(t)
	expect(t, vm, `require "socket"`, "true")
	for _, code := range []string{
		`TCPServer.new("127.0.0.1", 0)`, `UDPSocket.new`, `UNIXSocket.pair`, `Socket.for_fd(0)`, `Addrinfo.ip("localhost")`,
		`Socket.getifaddrs`, `Socket.gethostname`, `Socket.getservbyport(80)`,
	} {
		expect(t, vm, fmt.Sprintf(refusal, code), ":refused")
	}
}

func TestDescriptorsAndPathsNeedTheFilesGrant(t *testing.T) {
	vm := newVM(t, garv.Allow(garv.Network))
	expect(t, vm, `require "socket"; $near, $far = UNIXSocket.pair; $near.sendmsg("ab")`, "2")
	for _, code := range []string{
		`$near.send_io(1)`, `$far.recv_io`, `$far.recvmsg(scm_rights: true)`, `Socket.for_fd($near.fileno)`,
		fmt.Sprintf(`UNIXServer.new(%q)`, t.TempDir()+"/s"),
	} {
		expect(t, vm, fmt.Sprintf(refusal, code), ":refused")
	}
}

const selfSigned = `require "openssl"
	$key, $cert = OpenSSL::PKey.generate_key("ED25519"), OpenSSL::X509::Certificate.new
	$cert.subject = $cert.issuer = OpenSSL::X509::Name.parse("/CN=127.0.0.1")
	$cert.public_key, $cert.not_before, $cert.not_after = $key, Time.now - 60, Time.now + 600
	$store = OpenSSL::X509::Store.new.tap(&:set_default_paths).add_cert($cert.sign($key, nil))
	$store.verify($cert)`

func TestCryptographyNeedsNoGrant(t *testing.T) {
	expect(t, newVM(t), selfSigned, "true", `OpenSSL::Cipher.new("aes-256-gcm").encrypt.random_key.size`, "32")
}

func TestHTTPSNeedsOnlyTheNetworkGrant(t *testing.T) {
	expect(t, newVM(t, garv.Allow(garv.Network)), selfSigned, "true", `require "open-uri"
		context = OpenSSL::SSL::SSLContext.new.add_certificate($cert, $key)
		server = OpenSSL::SSL::SSLServer.new(TCPServer.new("127.0.0.1", 0), context)
		Thread.new { peer = server.accept; peer.gets("\r\n\r\n"); peer.write("HTTP/1.1 200 OK\r\n\r\n", "a" * 50_000); peer.close }
		URI("https://127.0.0.1:#{server.addr[1]}/").read(ssl_verify_mode: OpenSSL::SSL::VERIFY_NONE).size`, "50000")
}
