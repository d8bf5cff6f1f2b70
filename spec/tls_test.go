package spec

import (
	"compress/gzip"
	"crypto/x509"
	"encoding/pem"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestTLSVerifiesCertificates(t *testing.T) {
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Encoding", "gzip")
		packed := gzip.NewWriter(w)
		io.WriteString(packed, strings.Repeat("secret", 50_000))
		packed.Close()
	}))
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()
	directory := t.TempDir()
	key, _ := x509.MarshalPKCS8PrivateKey(server.TLS.Certificates[0].PrivateKey)
	for name, block := range map[string]*pem.Block{"cert.pem": {Type: "CERTIFICATE", Bytes: server.Certificate().Raw}, "key.pem": {Type: "PRIVATE KEY", Bytes: key}} {
		if err := os.WriteFile(filepath.Join(directory, name), pem.EncodeToMemory(block), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for code, want := range map[string]string{
		`Net::HTTP.get(uri)`:                     "certificate verify failed",
		`uri.read`:                               "certificate verify failed",
		`uri.read(ssl_ca_cert: "cert.pem").size`: "300000",
		`uri.read(ssl_verify_mode: OpenSSL::SSL::VERIFY_NONE).size`:                                                                   "300000",
		`Net::HTTP.start(uri.host, uri.port, use_ssl: true, ca_file: "cert.pem") { |h| h.get("/").body.size + h.get("/").body.size }`: "600000",
		`Net::HTTP.start("other.test", uri.port, nil, ipaddr: uri.host, use_ssl: true, ca_file: "cert.pem") { }`:                      "certificate verify failed",
		`context = OpenSSL::SSL::SSLContext.new
		 context.cert, context.key = OpenSSL::X509::Certificate.new(File.read("cert.pem")), OpenSSL::PKey.read(File.read("key.pem"))
		 server = OpenSSL::SSL::SSLServer.new(TCPServer.new("127.0.0.1", 0), context)
		 Thread.new { peer = server.accept; peer.write(peer.gets.upcase * 50_000); peer.close }
		 trust = OpenSSL::SSL::SSLContext.new.tap { it.set_params(ca_file: "cert.pem") }
		 client = OpenSSL::SSL::SSLSocket.new(TCPSocket.new("127.0.0.1", server.addr[1]), trust).connect
		 client.puts "hi"
		 [client.gets, client.read.size]`: `["HI\n", 149997]`,
	} {
		got := garv(t, directory, "", "-ropen-uri", "-e", "uri = URI(ARGV[0]); p(("+code+"))", server.URL)
		if !strings.Contains(got.Stdout+got.Stderr, want) {
			t.Errorf("%s: no %q in %+v", code, want, got)
		}
	}
}
