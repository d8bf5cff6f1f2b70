require "resolv"
require "tempfile"
DNS = Resolv::DNS
IN = DNS::Resource::IN
def name(text) = DNS::Name.create(text)
def t
  p yield
rescue Resolv::ResolvError, DNS::DecodeError, ArgumentError => e
  puts "#{e.class}: #{e.message.sub(/\A\/\S+/, "FILE")}"
end

ZONE = {
  "a.test" => [IN::A.new("192.0.2.1"), IN::AAAA.new("2001:db8::1"), IN::MX.new(10, name("mail.a.test.")), IN::TXT.new("x", "y"),
               IN::SRV.new(1, 2, 3, "s.a.test."), IN::CAA.new(128, "issue", "ca.test"), IN::SOA.new(name("n.test."), name("r.test."), 1, 2, 3, 4, 5),
               IN::HTTPS.new(1, "h.test.", [DNS::SvcParam::Port.new(8443), DNS::SvcParam::ALPN.new(%w[h2]), DNS::SvcParam::IPv4Hint.new(%w[192.0.2.9])]),
               IN::LOC.new("\0", "1m", "20m", "3m", "1 2 3.500 N", "4 5 6.250 E", "7m")],
  "alias.test" => [IN::CNAME.new(name("a.test."))], "big.test" => (1..60).map { IN::A.new("192.0.2.#{_1}") },
  "1.2.0.192.in-addr.arpa" => [IN::PTR.new(name("a.test."))]
}
def answer(bytes, limit)
  query = DNS::Message.decode(bytes)
  reply = DNS::Message.new(query.id)
  reply.qr = 1
  query.each_question do |asked, type|
    reply.add_question(asked, type)
    reply.rcode = DNS::RCode::NXDomain unless ZONE[asked.to_s]
    [asked, *ZONE[asked.to_s]&.grep(IN::CNAME)&.map(&:name)].each do |owner|
      ZONE[owner.to_s]&.each { |data| reply.add_answer(owner, 60, data) if data.is_a?(type) || data.is_a?(IN::CNAME) }
    end
  end
  reply.tc = 1 if reply.encode.bytesize > limit
  reply.encode.byteslice(0, limit)
end
tcp = TCPServer.new("127.0.0.1", 0)
udp = UDPSocket.new.tap { _1.bind("127.0.0.1", tcp.addr[1]) }
Thread.new { loop { udp.recvfrom(512).then { |bytes, from| udp.send(answer(bytes, 512), 0, from[3], from[1]) } } }
Thread.new { loop { tcp.accept.then { |peer| answer(peer.read(peer.read(2).unpack1("n")), 65_535).then { peer.write([_1.size, _1].pack("na*")) } } } }

DNS.open(nameserver_port: [["127.0.0.1", tcp.addr[1]]], search: %w[none test], ndots: 1, use_ipv6: true) do |dns|
  t { dns.getaddresses("a").map(&:to_s).sort }
  t { dns.getresources("alias.test", IN::A).map { [_1.address, _1.ttl] } }
  t { dns.getresources("big.test", IN::A).size }
  t { dns.getname("192.0.2.1") }
  t { dns.getaddress("missing.test.") }
  t { dns.getresource("a.test", IN::MX).then { [_1.preference, _1.exchange] } }
  t { [IN::TXT, IN::SRV, IN::CAA, IN::SOA].map { ZONE["a.test"].include?(dns.getresource("a.test", _1)) } }
  t { dns.getresource("a.test", IN::HTTPS).then { [_1.target, _1.params[:port].port, _1.params[1].protocol_ids, _1.params[:ipv4hint].addresses] } }
  t { dns.getresource("a.test", IN::LOC).then { [_1.hprecision, _1.latitude, _1.longitude, _1.altitude].map(&:to_s) } }
  Tempfile.create do |file|
    file.tap { file.puts "# hosts", "192.0.2.7 one two # note", "192.0.2.8 one" }.flush
    hosts = Resolv::Hosts.new(file.path)
    t { [hosts.getaddresses("one"), hosts.getnames("192.0.2.7")] }
    t { hosts.getaddress("three") }
    t { %w[two 192.0.2.99].map { Resolv.new([hosts, dns]).getaddress(_1) } << Resolv.new([hosts, dns]).getname("192.0.2.1") }
  end
end
silent = UDPSocket.new.tap { _1.bind("127.0.0.1", 0) }
t { DNS.new(nameserver_port: [["127.0.0.1", silent.addr[1]]], raise_timeout_errors: true).tap { _1.timeouts = 0.01 }.getresources("a.test.", IN::A) }
t { DNS::Message.new(1).tap { |message| ZONE["a.test"].first(8).each { message.add_answer("a.test.", 1, _1) } }.encode }
t { DNS::Message.decode("\0\1\0\0\0\1\0\0\0\0\0\0\xC0\x0C\0\1\0\1".b) }
t { [name("A.test.") == name("a.TEST."), name("a.b.test").subdomain_of?(name("test")), Resolv::IPv6.create("1:0:0:2:0:0:0:3").then { [_1, _1.to_name] }] }
t { %w[::1 fe80::1%eth0 1.2.3.4 1.2.3.256 01.2.3.4 ::ffff:1.2.3.4 a.test].map { Resolv::AddressRegex.match?(_1) } }
