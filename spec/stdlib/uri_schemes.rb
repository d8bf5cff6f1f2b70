require "uri"
def t
  p yield
rescue URI::Error, ArgumentError => e
  p [e.class, e.message]
end
%w[http://[::1]:81/a?b#c http://[::1::]/ //h/p ftp://h//a;type=a ldap://h/o=X?cn?sub mailto:a@b.test?cc=c file://localhost/a x:y?z].each do |text|
  t { URI(text).then { |uri| [uri, uri.select(*uri.component)] } }
end
t { URI::FTP.build(["me:pw", "h", nil, "/a", "i"]) }
t { URI::LDAP.build(host: "h", dn: "/o=X", scope: "sub").tap { |uri| uri.filter = "(a=b)" } }
t { URI::MailTo.build(to: "a@b.test", headers: { "subject" => "a%20b", "body" => "c" }).to_mailtext }
t { URI::File.build(path: "/a").tap { |uri| uri.user = "me" } }
t { URI("http://me:pw@h/a/b").then { |uri| [uri + "../c", uri + "//other/d", uri.route_to("http://me:pw@h/e"), uri.tap { uri.host = "i" }] } }
t { URI.decode_www_form("first&_charset_=sjis&a=%82%A0", isindex: true, use__charset_: true).map { |_, value| value.encode("UTF-8") } }
t { URI.encode_www_form({ a: [1, 2], "é" => "˚ " }, "windows-1252") }
t { URI::RFC2396_PARSER.extract("see http://a.test/b, or (mailto:c@d.test)") }
t { %w[192.0.2.1 198.51.100.1 127.0.0.1].map { URI("http://#{_1}").find_proxy("http_proxy" => "http://p.test", "no_proxy" => "192.0.2.0/24") } }

require "cgi/escape"
require "ipaddr"
require "yaml"
bytes = (0..255).to_a.pack("C*")
p CGI.escape(bytes), CGI.escapeURIComponent("a é+"), CGI.unescape(CGI.escape(bytes)).b == bytes, CGI.unescape("%+%4%zz%41%4"), CGI.unescapeURIComponent("+%41")
p Marshal.dump(IPAddr.new("10.0.0.0/8")), YAML.load([URI("http://a/b")].to_yaml, permitted_classes: [URI::HTTP])
puts URI("mailto:a@b.test?cc=c").to_yaml
