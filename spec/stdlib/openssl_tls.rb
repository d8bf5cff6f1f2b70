require "openssl"
require "tmpdir"
SSL = OpenSSL::SSL
X509 = OpenSSL::X509
Thread.report_on_exception = false

def issue(name, issuer = nil, life: -60..600, key: OpenSSL::PKey::EC.generate("prime256v1"), digest: "SHA256", **extensions)
  cert = X509::Certificate.new
  cert.version, cert.serial, cert.public_key, cert.subject = 2, name.sum, key, X509::Name.parse("/CN=#{name}")
  cert.not_before, cert.not_after = Time.now + life.begin, Time.now + life.end
  signer, signing_key = issuer || [cert, key]
  cert.issuer = signer.subject
  extensions.each { |oid, value| cert.add_extension(X509::ExtensionFactory.new(signer, cert).create_extension(oid.to_s, value)) }
  [cert.sign(signing_key, digest), key]
end

def context(**settings) = SSL::SSLContext.new.tap { |made| settings.each { |name, value| made.public_send(:"#{name}=", value) } }
def authority(name, issuer = nil, **) = issue(name, issuer, basicConstraints: "critical,CA:TRUE", **)

ROOT = authority("root")
STORE = X509::Store.new.add_cert(ROOT[0])
SITE = issue("site", ROOT, subjectAltName: "DNS:*.a.test,IP:127.0.0.1")

# Yields both ends of a connection.
def connect(label, site = SITE, *chain, host: "www.a.test", server: {}, **client)
  near, far = UNIXSocket.pair
  served = SSL::SSLSocket.new(far, context(cert: site[0], key: site[1], extra_chain_cert: chain.map(&:first), **server))
  accepting = Thread.new { served.accept rescue far.close }
  socket = SSL::SSLSocket.new(near, context(verify_mode: SSL::VERIFY_PEER, verify_hostname: true, cert_store: STORE, **client))
  socket.hostname = host
  socket.connect
  accepting.join
  puts "#{label}: #{(block_given? ? yield(socket, served) : :trusted).inspect}"
rescue SSL::SSLError => e
  puts "#{label}: #{e.message[/certificate verify failed.*/] || "refused"}"
ensure
  accepting.join
  [near, far].each(&:close)
end

def leaf(issuer, **) = issue("leaf", issuer, subjectAltName: "DNS:www.a.test", **)

connect("plain") { |socket| [socket.ssl_version, socket.peer_cert.subject, socket.verify_result, socket.post_connection_check("127.0.0.1")] }
connect("deeper name", host: "x.www.a.test")
connect("no store", cert_store: nil)
connect("self-signed", issue("www.a.test"))
connect("expired", leaf(ROOT, life: -60..-30))
connect("forged", leaf([ROOT[0], SITE[1]]))
connect("for clients", leaf(ROOT, extendedKeyUsage: "clientAuth"))
connect("unknown extension", leaf(ROOT, "1.2.3": "critical,DER:05:00"))
connect("leaf as issuer", leaf(SITE), SITE)
middle = authority("middle", ROOT)
connect("intermediate", leaf(middle), middle)
connect("missing intermediate", leaf(middle))
connect("intermediate as root", leaf(middle), cert_store: X509::Store.new.add_cert(middle[0]))
connect("too deep", leaf(middle), middle, verify_depth: 0)
last = issue("last", ROOT, basicConstraints: "CA:TRUE,pathlen:0")
beyond = authority("beyond", last)
connect("path length", leaf(beyond), beyond, last)
%w[permitted;DNS:a.test permitted;DNS:b.test excluded;DNS:a.test].each do |rule|
  authority("limited", ROOT, nameConstraints: "critical,#{rule}").then { |limited| connect(rule, leaf(limited), limited) }
end
calls = []
connect("callback", host: "b.test", verify_callback: ->(passed, check) { (calls << [passed, check.error_depth, check.error]) && true }) { calls }
connect("unverified", issue("any"), verify_mode: SSL::VERIFY_NONE, verify_hostname: false) { |socket| socket.verify_result }
connect("cipher", max_version: :TLS1_2, ciphers: "ECDHE+AESGCM:!AES256") { |socket| socket.cipher }
connect("no shared cipher", max_version: :TLS1_2, ciphers: "AES128-GCM-SHA256")
connect("no shared version", max_version: :TLS1_2, server: { min_version: :TLS1_3 })
connect("alpn", alpn_protocols: %w[h2 x], server: { alpn_select_cb: :last.to_proc }) { |*ends| ends.map(&:alpn_protocol) }
other = leaf(ROOT)
connect("sni", server: { servername_cb: proc { |_, name| context(cert: other[0], key: other[1]) if name == "www.a.test" } }) do |socket, served|
  [socket.peer_cert.subject, served.hostname]
end
strict = { verify_mode: SSL::VERIFY_PEER | SSL::VERIFY_FAIL_IF_NO_PEER_CERT, cert_store: STORE, client_ca: [ROOT[0]] }
connect("client", server: strict, client_cert_cb: proc { issue("me", ROOT) }) { |socket, served| [served.peer_cert.subject, socket.client_ca] }
connect("no client", server: strict, max_version: :TLS1_2)
connect("keys") { |*ends| ends.map { _1.export_keying_material("label", 16) }.uniq.size }
connect("streams") do |socket, served|
  idle = socket.read_nonblock(1, exception: false)
  sent = 0
  until (size = socket.write_nonblock("a" * 10_000, exception: false)) == :wait_writable
    sent += size
  end
  reader = Thread.new { served.read.size }
  socket.write("a" * 10_000)
  socket.close_write
  [idle, reader.value - sent]
end
connect("lines") do |socket, served|
  served.puts "one", "two"
  served.print "three"
  served.close
  [socket.gets(chomp: true), socket.getc, socket.readpartial(2), socket.readlines, socket.eof?, socket.read(1), socket.read]
end
connect("cut short") { |socket, served| served.to_io.close || socket.read }

near, far = UNIXSocket.pair
ends = [SSL::SSLSocket.new(near, context(verify_mode: SSL::VERIFY_NONE)), SSL::SSLSocket.new(far, context(cert: SITE[0], key: SITE[1]))]
p ends[0].connect_nonblock(exception: false)
nil until [ends[1].accept_nonblock(exception: false), ends[0].connect_nonblock(exception: false)].none?(Symbol)
p ends[0].write("hi"), ends[1].read(2), ends[0].context.frozen?
Dir.mktmpdir do |folder|
  File.write(File.join(folder, format("%08x.0", ROOT[0].subject.hash)), ROOT[0].to_pem)
  connect("hashed folder", cert_store: nil, ca_path: folder)
  File.write(junk = File.join(folder, "junk"), "junk")
  p((X509::Store.new.add_file(junk) rescue $!.class))
end
