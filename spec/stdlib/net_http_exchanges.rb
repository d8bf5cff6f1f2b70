require "net/http"
require "open-uri"
require "stringio"
require "zlib"

# Gives each request the next reply. A reply of :close drops the connection.
def serve(*replies)
  server = TCPServer.new("127.0.0.1", 0)
  port = server.addr[1]
  log = []
  thread = Thread.new do
    loop do
      client = server.accept
      log << :connection
      while (head = client.gets("\r\n\r\n"))
        client.write("HTTP/1.1 100 Continue\r\n\r\n") if head.include?("100-continue")
        body = head.include?("chunked") ? client.gets("0\r\n\r\n") : client.read(head[/^content-length: (\d+)/i, 1].to_i)
        log << (head.gsub(/^(Accept|User-Agent|Accept-Encoding): .*\n/, "") + body)
        reply = replies.shift
        break if reply == :close

        client.write(reply || "HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nok")
        break if reply&.include?("Connection: close")
      end
      client.close
    end
  end
  result = begin
    yield port
  rescue StandardError => e
    e
  end
  puts [result, *log].map { _1.inspect.gsub(port.to_s, "PORT") }
ensure
  thread.kill.join
  server.close
end

def session(*replies, **options, &block) = serve(*replies) { |port| Net::HTTP.start("127.0.0.1", port, nil, **options, &block) }
def reply(fields, body) = "HTTP/1.1 200 OK\r\n#{fields}\r\nContent-Length: #{body.bytesize}\r\n\r\n".b + body.b

session(nil, :close) { |http| [http.get("/a").body, http.get("/b").body] }
session(:close) { |http| http.post("/", "x").body }
session(nil, keep_alive_timeout: 0) { |http| [http.delete("/").code, http.propfind("/").code] }
session(continue_timeout: 5) { |http| http.post("/", "x", "Expect" => "100-continue").code }
session("HTTP/1.1 103 Early Hints\r\n\r\nHTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\nA: 1\r\n 2\r\n\r\n1\r\na\r\n2\r\nbc\r\n0\r\nT: 1\r\n\r\n") do |http|
  http.get("/").then { [_1.body, _1["a"]] }
end
session("HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: 9\r\n\r\nshort", ignore_eof: true) { _1.get("/").body }
session(reply("Content-Encoding: gzip", Zlib.gzip("a" * 40_000))) { |http| http.get("/").then { [_1.body.size, _1.to_hash] } }
session(reply("Content-Type: text/html", "<meta charset='euc-jp'>"), response_body_encoding: true) { _1.get("/").body.encoding }
session do |http|
  request = Net::HTTP::Post.new("/")
  request.set_form([%w[a b], ["f", StringIO.new("data"), { filename: 'x"y' }]], "multipart/form-data", boundary: "B")
  http.request(request).code
end
session do |http|
  http.request(Net::HTTP::Put.new("/", "Transfer-Encoding" => "chunked").tap { _1.body_stream = StringIO.new("data") }).code
end
serve { |port| Net::HTTP.Proxy("127.0.0.1", port, "me", "pw").start("a.test") { _1.get("/p").body } }
serve("HTTP/1.1 407 No\r\nContent-Length: 0\r\n\r\n") { |port| Net::HTTP.start("a.test", 443, "127.0.0.1", port, "me", "pw", use_ssl: true) }
serve("HTTP/1.1 302 Found\r\nLocation: /b\r\nContent-Length: 0\r\n\r\n", reply('Content-Type: text/plain; charset="EUC-JP"', "a" * 20_000)) do |port|
  URI.open("http://127.0.0.1:#{port}/a", http_basic_authentication: %w[me pw], request_specific_fields: ->(uri) { { "X" => uri.path } }) do |io|
    [io.class, io.base_uri, io.status, io.charset, io.read.then { [_1.size, _1.encoding] }]
  end
end

request = Net::HTTP::Get.new("/")
[5, -5, 1..2, 1...3, 4..-1].each { |span| p request.tap { request.range = span }.then { [_1["range"], _1.range] } }
request["Content-Range"] = "bytes 2-5/9"
p request.content_range, request.range_length
require "net/http/status"
p Net::HTTP::STATUS_CODES, Net::HTTPResponse::CODE_TO_OBJ.sort.to_h

wire = StringIO.new
p Net::InternetMessageIO.new(wire).write_message_by_block { |out| out << "a\r" << "\n.b\nc" }, wire.string
Net::InternetMessageIO.new(StringIO.new(wire.string)).each_message_chunk { p _1 }
