require "puma/puma_http11"

# Gives the parser a request in pieces of a size, as Puma would.
def parse(request, size)
  parser, env, buffer, read = Puma::HttpParser.new, {}, "".b, 0
  request.b.chars.each_slice(size) { |piece| read = parser.execute(env, buffer << piece.join, read) unless parser.finished? }
  [env, (read if parser.finished?), (parser.body if size > 1)]
rescue Puma::HttpParserError => e
  [e.message[0, 100], (env.keys unless e.message.include?("longer"))]
end

[
  "GET / HTTP/1.1\r\n\r\n", "POST /a%20b;c?x=1&y=[é]?#f HTTP/1.0\r\nContent-Length: 2\r\nContent-Type:a/b\r\n\r\nhi",
  "GET /? HTTP/1.1\r\nX-A: 1\r\nx-a: \t2 \r\nX_A: 3\r\nEmpty:\r\n\r\n", "OPTIONS * HTTP/1.1\r\n\r\n", "GET http://a.test/p?q HTTP/1.1\r\n\r\n",
  "GET / HTTP/1.1\r\nHost: a", "get / HTTP/1.1\r\n\r\n", "GET a HTTP/1.1\r\n\r\n", "GET / HTTP/1\r\n\r\n", "GET / HTTP/1.1\n\n",
  "GET / HTTP/1.1\r\nA : b\r\n\r\n", "GET / HTTP/1.1\r\nA: b\r\n c\r\n\r\n", "GET / HTTP/1.1\r\nA: b\0\r\n\r\n", "\x16\x03\x01",
  "GET /a?b<c HTTP/1.1\r\n\r\n", "GET /<a HTTP/1.1\r\n\r\n"
].each { |request| p parse(request, 1000), parse(request, 1).first(2) }
["GET /#{"a" * 9000} HTTP/1.1\r\n", "GET /?#{"a" * 11_000} HTTP/1.1\r\n", "GET / HTTP/1.1\r\n#{"a" * 300}: b\r\n\r\n"].each { p parse(_1, 4096) }
