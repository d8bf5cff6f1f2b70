require_relative "fixture"
%w[uri ipaddr socket net/http openssl].each { |library| require library }

PEM = <<~TEXT
  -----BEGIN CERTIFICATE-----
  MIIBTTCB9KADAgECAgEHMAoGCCqGSM49BAMCMCUxDTALBgNVBAoMBEdhcnYxFDAS
  BgNVBAMMC3N0b3JlZC50ZXN0MCAXDTIwMDEwMTAwMDAwMFoYDzIxMjAwMTAxMDAw
  MDAwWjAlMQ0wCwYDVQQKDARHYXJ2MRQwEgYDVQQDDAtzdG9yZWQudGVzdDBZMBMG
  ByqGSM49AgEGCCqGSM49AwEHA0IABFiro8xYPptvJTgkW+NAqSWAHnc/+kPLAFUp
  5i76+3+HqAuxf/p1GNEx9DECqnR/xs4f/Lezm5XpByjaM0YSdDejEzARMA8GA1Ud
  EwEB/wQFMAMBAf8wCgYIKoZIzj0EAwIDSAAwRQIhAMCAh6qwvjpora50BM5XtGP+
  Z+uQMpM2BVpl9o88ZDJkAiAHpmA17nvk6geZO6PsU+FiTkWH177sgtpAPihYElR8
  SA==
  -----END CERTIFICATE-----
  -----BEGIN EC PRIVATE KEY-----
  MHcCAQEEID7iLacUswuAL4T85Nf4EYc+jHyhnj1iGnggbeVGI3GioAoGCCqGSM49
  AwEHoUQDQgAEWKujzFg+m28lOCRb40CpJYAedz/6Q8sAVSnmLvr7f4eoC7F/+nUY
  0TH0MQKqdH/Gzh/8t7OblekHKNozRhJ0Nw==
  -----END EC PRIVATE KEY-----
TEXT

uris, ips, addresses, option, http, request, response, error, certificate, keys, store, context = fixture do
  post = Net::HTTP::Post.new(URI("http://a.test/p?q"), "X-Name" => "v").tap { |made| made.body = "text" }
  reply = Net::HTTPNotFound.new("1.1", "404", "Not Found").tap { |made| made["Content-Type"] = "text/plain" }
  [[*%w[https://u:p@a.test:81/b/c?q#f ftp://a.test/d/f;type=i ldap://a.test/o=X?cn?sub mailto:a@b.test?subject=s file:///a ws://a.test/s
        urn:x:y ../r].map { |text| URI(text) }, URI::RFC2396_PARSER.parse("http://a.test/old")],
   [IPAddr.new("10.0.0.0/8"), IPAddr.new("fe80::1%eth0")], [Addrinfo.tcp("127.0.0.1", 80), Addrinfo.udp("::1", 53), Addrinfo.unix("/s")],
   Socket::Option.int(:INET, :SOCKET, :KEEPALIVE, 1), Net::HTTP.new("a.test", 81, "p.test", 3128, "me", "pw"), post, reply,
   Net::HTTPClientException.new("404", reply), OpenSSL::X509::Certificate.new(PEM), [OpenSSL::PKey.read(PEM), OpenSSL::PKey::EC.new(PEM)],
   OpenSSL::X509::Store.new.add_cert(OpenSSL::X509::Certificate.new(PEM)),
   OpenSSL::SSL::SSLContext.new.tap { |made| made.verify_mode = OpenSSL::SSL::VERIFY_PEER }]
end
uris.each { |uri| p [uri.to_s, uri.select(*uri.component), uri == URI(uri.to_s)] }
p uris[0] + "../d", uris[1] + "g", uris[3].tap { |uri| uri.to = "c@d.test" }, uris[2].tap { |uri| uri.scope = "one" }
p uris[8].tap { |uri| uri.path = "/new" }
p ips, ips[0].include?("10.1.2.3"), ips[0].succ, ips[0].mask(4), ips[1].zone_id, ips[0].eql?(IPAddr.new("10.0.0.0/8"))
p addresses, addresses.map(&:pfamily), addresses[0].ip_unpack, option, option.bool
p http, [http.proxy?, http.proxy_address, http.proxy_port, http.proxy_user, http.proxy_pass, http.read_timeout, http.use_ssl?]
p request, request.to_hash.sort, request.body, request.path, request.request_body_permitted?, request.response_body_permitted?
p response, response.content_type, error.response.code
p certificate.subject, certificate.serial.to_i, certificate.not_after, keys.map { |key| certificate.check_private_key(key) }
p keys.map { |key| certificate.public_key.verify("SHA256", key.sign("SHA256", "text"), "text") }
p store.verify(certificate), context.verify_mode, context.setup
